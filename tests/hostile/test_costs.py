"""Conditions and schemas may be as costly as their authors like, so the costly ones run in the sandbox."""

import asyncio
import os
import random
import signal

import psutil
import pytest
import pytest_asyncio

from sayso.catalog.conditions import compile_condition
from sayso.errors import Invalid
from sayso.serialization.jsontext import MASK
from sayso_domain.expressions.cel import holds
from sayso_domain.expressions.evaluation import Job
from sayso_domain.schemas.validation import Schema
from sayso_platform.expressions.sandbox import Sandbox
from tests.support import call, say

ONES, TEXT = [1] * 100_000, "".join(random.Random(1).choices("ab", k=240_000))
SLOW_PATTERN = "(?:[ab]*a[ab]{100}){100}[^ab]"
TEN = list(range(10))

pytestmark = pytest.mark.slow
on_one_loop = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def sandbox():
    yield (sandbox := Sandbox())
    await sandbox.close()


def nested(levels, wrap, core):
    for _ in range(levels):
        core = wrap(core)
    return core


def doubling(levels, keyword):
    steps = {f"d{n}": {keyword: [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": steps | {f"d{levels}": {"required": ["x"]}}}


@pytest.mark.parametrize(
    ("condition", "result"),
    [
        ("result.all(x, !(2 in result))", ONES),
        ("size(result.map(x, result + result)) > 0", ONES),
        (f"size({'+'.join(['result'] * 280)}) > 0", ONES),
        (f"result.matches('{SLOW_PATTERN}')", TEXT),
        ("result.text.matches(result.pattern)", {"text": TEXT, "pattern": SLOW_PATTERN}),
        (nested(12, lambda inner: f"result.all(x, {inner})", "true"), TEN),
        (nested(12, lambda inner: f"{TEN}.all // of them\n(x, {inner})", "true"), None),
        (nested(40, lambda inner: f"[result + result].all(result, {inner})", "true"), "ab"),
    ],
    ids=["macro", "copies", "sum", "pattern", "given-pattern", "nested", "literal", "doubling"],
)
@on_one_loop
async def test_a_costly_condition_has_no_value(sandbox, condition, result):
    compile_condition(condition)
    assert await holds(sandbox, condition, {"result": result}) is None


@pytest.mark.parametrize(
    ("condition", "result", "value"),
    [
        ("result.matches('^(a+)+$')", "a" * 5000 + "!", False),
        ("result.matches('^[a-z]+@example[.]com$')", "ana@example.com", True),
        (f"result.matches('{SLOW_PATTERN}')", "ab", False),
        ("result.exists(x, x == 2)", [1] * 5000 + [2], True),
        ("result.all(x, result.exists(y, x + y == 9))", TEN, True),
        ("1+" * 990 + "1 > 0", None, True),
        ("result / 0 == 1", 1, None),
        ("result + 1 > 0", 2**63 - 1, None),
        ("result % -1 == 0", -(2**63), None),
        ("result[-1] == 1", [1], None),
        ("Thing{a: 1} == result", 1, None),
        ("result.matches('(')", "a", None),
    ],
    ids=range(12),
)
@on_one_loop
async def test_other_conditions_have_their_value_or_fail_quietly(sandbox, condition, result, value):
    assert await holds(sandbox, condition, {"result": result}) is value


@pytest.mark.parametrize(
    "condition", ["(" * 990 + "1" + ")" * 990, "[" * 1999, "1 +", r'"\ud800"', "1" * 2001], ids=len
)
def test_a_condition_that_is_too_deep_too_long_or_broken_is_refused(condition):
    with pytest.raises(Invalid):
        compile_condition(condition)


def python(source):
    return Job(str, source, eval, (), "ended")


@on_one_loop
@pytest.mark.parametrize("source", ["len(b'x' * 2**31)", "1 / 0", "exit(0)", "sum(iter(int, 1))"])
async def test_a_job_that_passes_a_limit_or_raises_gives_its_fallback_and_harms_no_other(sandbox, source):
    assert await sandbox.run(python(source)) == "ended"
    assert await sandbox.run(python("{'é': [1]}")) == {"é": [1]}


@on_one_loop
async def test_workers_last_and_are_replaced_when_killed(sandbox):
    pid = python("__import__('os').getpid()")
    first = await sandbox.run(pid)
    assert await sandbox.run(pid) == first != os.getpid()

    child = psutil.Process(first)
    for process in (child.parent(), child):
        process.send_signal(signal.SIGKILL)
    assert await sandbox.run(pid) not in (first, "ended")


@on_one_loop
async def test_a_cancelled_job_leaves_its_answer_to_no_other(sandbox):
    job = asyncio.create_task(sandbox.run(python("'first'")))
    await asyncio.sleep(0)
    job.cancel()
    assert await asyncio.gather(*(sandbox.run(python(str(n))) for n in range(4))) == [0, 1, 2, 3]


@on_one_loop
async def test_one_workspaces_jobs_do_not_queue_ahead_of_anothers(sandbox):
    answered = []

    async def run(workspace):
        answered.append(await sandbox.run(python(repr(workspace)), workspace))

    await asyncio.gather(*map(run, ["busy"] * 50 + ["other"]))
    assert answered.index("other") < 25


@on_one_loop
async def test_a_schema_that_is_costly_to_compile_is_refused(sandbox):
    with pytest.raises(Invalid, match=r"here: .*too long"):
        await Schema({"allOf": [{"pattern": f"{SLOW_PATTERN}{n}"} for n in range(20_000)]}).check(sandbox, "here")


@on_one_loop
async def test_a_pattern_may_look_around_and_refer_back(sandbox):
    address = Schema({"pattern": r"^(?!\.)(?!.*\.\.)[\w.]+@[\w.]+$"})
    assert await address.validation_error(sandbox, "ana@example.com") is None
    assert await address.validation_error(sandbox, "a..b@example.com")
    assert await Schema({"pattern": r"^(a)\1$"}).validation_error(sandbox, "aa") is None


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ({"properties": {"a": {"pattern": SLOW_PATTERN}}}, {"a": TEXT}),
        ({"patternProperties": {SLOW_PATTERN: {"writeOnly": True}}, "required": ["x"]}, {TEXT: 1}),
        (nested(30, lambda inner: {"allOf": [inner], "unevaluatedProperties": False}, {}), {"a": 1}),
        (doubling(40, "allOf"), {}),
        (doubling(40, "anyOf"), {}),
        (
            {"anyOf": [{"properties": {"a": {"$ref": "#"}}, "type": "object"}] * 2},
            nested(50, lambda inner: {"a": inner}, 1),
        ),
        ({"properties": {"a": {"not": {"pattern": r"^((?=a)a|a)*\1b|c$"}}}}, {"a": "a" * 60 + "c"}),
    ],
    ids=["pattern", "key-pattern", "unevaluated", "allOf", "anyOf", "recursion", "backtracking"],
)
@on_one_loop
async def test_a_costly_check_ends_and_objects(sandbox, source, value):
    schema = Schema(source)
    assert await schema.validation_error(sandbox, value)
    missing, error = await schema.check_part(sandbox, value)
    assert set(missing) <= {"x"} and (missing or error)


@on_one_loop
async def test_a_schema_that_might_be_costly_still_judges_and_masks(
    sandbox,
):
    schema = Schema({"properties": {"pin": {"writeOnly": True}}, "required": ["pin"], "unevaluatedProperties": False})
    assert await schema.validation_error(sandbox, {"pin": 1}) is None
    assert "other" in await schema.validation_error(sandbox, {"pin": 1, "other": 2})
    assert await schema.check_part(sandbox, {}) == (["pin"], None)
    assert schema.masked({"pin": 1, "other": 2.5}) == {"pin": MASK, "other": 2.5}


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef", "$schema"])
def test_no_schema_is_fetched(ws, loopback, keyword):
    remote = loopback.endpoint({"type": "object"})
    schema = {keyword: f"{remote.url}/schema.json"}
    ws.agent("bot", say("Done"))
    action = {"name": "a", "http": {"url": remote.url}, "inputSchema": schema}
    tool = {"name": "t", "inputSchema": schema}

    answers = [
        ws.admin.request("PUT", "/catalog", {"actions": [action]}),
        ws.admin.request("PUT", "/catalog", {"agents": [{"name": "b", "model": "bot-model", "outputSchema": schema}]}),
        ws.admin.request("POST", "/runs", {"agent": "bot", "input": "Go", "clientTools": [tool]}),
    ]

    assert [answer.status_code for answer in answers] == [422] * 3
    assert remote.requests == []


def test_a_server_refuses_what_it_cannot_check_and_asks_when_it_cannot_decide(ws):
    checked = ws.tool("checked", inputSchema={"properties": {"a": {"pattern": SLOW_PATTERN}}})
    poll, pay = ws.tool("poll", TEN * 10_000), ws.tool("pay")
    repeat = call("repeat_while", action="poll", input={}, condition="result.all(x, !(10 in result))")
    ws.agent("bot", call("checked", a=TEXT), repeat, call("pay", to=TEXT), actions=["checked", "poll", "pay"])
    when = f"input.to.matches('{SLOW_PATTERN}')"
    ws.apply(toolPolicy=[{"name": "odd", "action": "pay", "requiresApproval": True, "when": when}])

    run = ws.admin.start("bot")
    run.waits_on("approval")

    assert [step["reason"] for step in run.steps("Retry")] == ["invalid_input"]
    assert "takes too long" in run.steps("Retry")[0]["output"]
    assert "could not be evaluated" in run.steps("While")[0]["output"]["stoppedBecause"]
    assert (len(checked.requests), len(poll.requests), len(pay.requests)) == (0, 1, 0)


def test_a_schema_that_is_costly_and_broken_is_refused_wherever_it_arrives(ws):
    schema = {"unevaluatedProperties": False, "$ref": "#/nowhere"}
    ws.agent("bot", say("Done"))
    action = {"name": "a", "http": {"url": "https://example.com"}, "inputSchema": schema}

    answers = [
        ws.admin.request("PUT", "/catalog", {"actions": [action]}),
        ws.admin.request("PUT", "/catalog", {"agents": [{"name": "b", "model": "bot-model", "outputSchema": schema}]}),
        ws.admin.request(
            "POST", "/runs", {"agent": "bot", "input": "Go", "clientTools": [{"name": "t", "inputSchema": schema}]}
        ),
    ]

    places = [answer.json()["error"]["message"].partition(": not a usable")[0] for answer in answers]
    assert places == ["actions[0].inputSchema", "agents[0].outputSchema", "clientTools[0].inputSchema"]


def test_a_schema_that_is_too_costly_to_follow_hides_everything():
    wide = {"allOf": [{"additionalProperties": {"title": str(n)}} for n in range(1000)]}
    value = {str(n): n for n in range(1000)}
    assert Schema(wide | {"properties": {"pin": {"writeOnly": True}}}).masked(value) == dict.fromkeys(value, MASK)
