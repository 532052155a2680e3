"""Conditions and schemas are evaluated on the event loop, so none may take long."""

import random

import pytest

from sayso.conditions import compile_condition, holds
from sayso.contained import contained
from sayso.errors import Invalid
from sayso.schemas import MASK, Schema
from tests.support import call, say

ONES, TEXT = [1] * 100_000, "".join(random.Random(1).choices("ab", k=240_000))
SLOW_PATTERN = "(?:[ab]*a[ab]{100}){100}[^ab]"
TEN = list(range(10))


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
def test_a_costly_condition_has_no_value(condition, result):
    compile_condition(condition)
    assert holds(condition, {"result": result}) is None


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
def test_other_conditions_have_their_value_or_fail_quietly(condition, result, value):
    assert holds(condition, {"result": result}) is value


@pytest.mark.parametrize(
    "condition", ["(" * 990 + "1" + ")" * 990, "[" * 1999, "1 +", r'"\ud800"', "1" * 2001], ids=len
)
def test_a_condition_that_is_too_deep_too_long_or_broken_is_refused(condition):
    with pytest.raises(Invalid):
        compile_condition(condition)


def test_contained_work_may_neither_take_much_memory_nor_raise():
    def panic():
        raise BaseException  # As a panic in Rust is.

    assert contained(lambda: {"é": [1]}, None) == {"é": [1]}
    assert contained(lambda: len(b"x" * 2**31), "ended") == "ended"
    assert contained(panic, "ended") == "ended"


def test_a_schema_that_is_costly_to_compile_is_refused():
    with pytest.raises(Invalid, match="too long"):
        Schema({"allOf": [{"pattern": f"{SLOW_PATTERN}{n}"} for n in range(20_000)]})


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
    ],
    ids=["pattern", "key-pattern", "unevaluated", "allOf", "anyOf", "recursion"],
)
def test_a_costly_check_ends_and_objects(source, value):
    schema = Schema(source)
    assert schema.objection(value)
    assert set(schema.missing(value)) <= {"x"}


def test_a_schema_that_might_be_costly_still_judges_and_masks():
    schema = Schema({"properties": {"pin": {"writeOnly": True}}, "required": ["pin"], "unevaluatedProperties": False})
    assert schema.objection({"pin": 1}) is None
    assert "other" in schema.objection({"pin": 1, "other": 2})
    assert schema.missing({}) == ["pin"]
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
