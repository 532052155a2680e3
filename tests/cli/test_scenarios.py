"""`sayso test` and `sayso runs export-test`. One server plays all the scenarios, since it takes seconds to start."""

import os
import shlex
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from sayso.scenarios.matching import Observed, mismatches, take_answer
from sayso.scenarios.scenario import Call, Expected, ToolAnswer
from sayso_host.scenarios.files import paths_in
from tests.support import call, propose, say, step, together
from tests.support.deployment import ROOT, SAYSO
from tests.support.manual import blocks

ASKS = {"name": "ask", "action": "pay", "requiresApproval": True}
SECRET = {"type": "object", "properties": {"pin": {"type": "string", "writeOnly": True}}}
PAYS = {"workspace": "../workspace.yaml", "agent": "bot", "input": "Pay", "tools": {"pay": {"result": "ok"}}}
PAYS |= {"script": {"bot": [call("pay", cents=5), say("Paid")]}, "decisions": [{"approve": "pay"}]}
FAULTY = {
    "wrong-input": ({"expect": {"calls": [{"action": "pay", "input": {"cents": 6}}]}}, 'and got pay {"cents":5}'),
    "no-answer": ({"tools": {}}, "nothing answers the call pay"),
    "no-decision": ({"decisions": []}, "none is left for the call pay"),
    "spare-decision": ({"decisions": [{"approve": "pay", "times": 2}]}, "the run never asked for"),
    "wrong-person": ({"decisions": [{"approve": "pay", "by": "bo"}]}, "a decision on the approval was refused"),
    "unreadable": ({"expect": {"call": []}}, "expect.call"),
    "no-such-agent": ({"agent": "nobody", "name": "<odd> \x01 name"}, "nobody"),
}


def past_run(ws):
    """Gives a run with a sub-agent, a refusal, a question, a rejected plan, and an amended plan and call."""
    tools = [ws.tool("look", {"rows": [1, 2]}, readOnly=True), ws.tool("pay", inputSchema=SECRET)]
    ws.admin.put("/secrets/token", {"value": "for the tool"})
    ws.tool("unused", http={"headers": {"Authorization": {"secret": "token"}}})
    ws.apply(toolPolicy=[ASKS])
    ws.user("bo")
    ws.agent("clerk", call("for_each", action="look", inputs=[{"n": 1}, {"n": 2}]), say("Seen"), actions=["look"])
    steps = [step("clerk", task="Look"), step("pay") | {"open": ["cents", "pin"]}]
    turns = [together(call("pay", cents=1), call("ask_user", question="How much?")), propose(step("pay", cents=99))]
    turns += [propose(*steps, step("look")), call("delegate", agent="clerk", task="Look")]
    ws.agent(
        "bot", *turns, call("pay", cents=7, pin="hidden-pin"), say("Paid"), actions=["look", "pay"], subAgents=["clerk"]
    )

    run = ws.admin.start("bot", planMode=True)
    run.answer(run.waits_on("question")["id"], "Five")
    ws.admin.decide_plan(run.waits_on("plan")["id"], "reject", note="Too much")
    ws.admin.decide_plan(run.waits_on("plan")["id"], "amend", amendedSteps=steps, approve=True)
    ws.admin.decide_approval(run.waits_on("approval")["id"], amendedInput={"cents": 5, "pin": "••••••"})
    run.ends("succeeded")
    return run, tools


def test_scenarios_pass_and_fail_for_their_own_reasons_and_reach_no_tool(ws, sayso, tmp_path):
    run, (look, pay) = past_run(ws)
    hook = ws.loopback.endpoint()
    document = ws.admin.get("/catalog") | {"notifications": [{"name": "hook", "url": hook.url}]}
    (tmp_path / "workspace.yaml").write_text(yaml.safe_dump(document))
    (folder := tmp_path / "scenarios").mkdir()
    exported = sayso("runs", "export-test", run.id, "--workspace", "../workspace.yaml").stdout
    (folder / "exported.yaml").write_text(exported)
    (folder / "pays.yaml").write_text(
        yaml.safe_dump(PAYS | {"expect": {"approvals": ["pay"], "outputContains": "Paid"}})
    )
    for name, (changes, _) in FAULTY.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(PAYS | changes))
    (tmp_path / "examples").symlink_to(ROOT / "examples")

    command = [SAYSO, *shlex.split(blocks("testing.md", "sh")[0])[1:], "scenarios"]
    elsewhere = os.environ | {"SAYSO_KAFKA": "127.0.0.1:1", "SAYSO_DATABASE_URL": "postgresql://127.0.0.1:1/none"}
    done = subprocess.run(command, capture_output=True, text=True, env=elsewhere, timeout=240)

    assert (done.returncode, done.stdout.splitlines()[-1:]) == (1, ["13 scenarios: 6 passed, 7 failed."]), done
    suite = ElementTree.parse(tmp_path / "report.xml").find("testsuite")
    failed = {case.get("file"): case[0].text for case in suite if len(case)}
    assert failed.keys() == {f"scenarios/{name}.yaml" for name in FAULTY}
    assert all(words in failed[f"scenarios/{name}.yaml"] for name, (_, words) in FAULTY.items()), failed
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("13", "5", "2")
    assert (len(look.inputs), len(pay.inputs), hook.inputs) == (2, 1, [])
    expected = yaml.safe_load(exported)["expect"]
    assert expected["calls"][-1] == {"action": "pay", "input": {"cents": 5}}
    assert expected["refusals"] == [{"action": "pay", "reason": "plan_required"}]
    assert "hidden-pin" not in exported


def test_the_scenario_in_the_manual_is_the_shops():
    assert blocks("testing.md", "yaml") == [(ROOT / "examples/shop/scenarios/large-refund-asks.yaml").read_text()]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"script": {"bott": []}}, "script: its workspace files have nothing of that kind named 'bott'"),
        ({"expect": {"call": []}}, "expect.call"),
        ({"decisions": [{"approve": "pay", "deny": "pay"}]}, "exactly one of"),
        ({"workspace": "missing.yaml"}, "missing.yaml: No such file"),
    ],
)
def test_a_bad_scenario_is_reported_as_an_error(offline, tmp_path, changes, cause):
    (tmp_path / "workspace.yaml").write_text("{agents: [{name: bot, model: m}], actions: [{name: pay, python: pay}]}")
    (tmp_path / "bad.yaml").write_text(yaml.safe_dump(PAYS | {"workspace": "workspace.yaml"} | changes))

    assert cause in offline("test", "bad.yaml", "--junit", "report.xml", code=1).stdout
    assert cause in ElementTree.parse("report.xml").find("testsuite/testcase/error").text


def test_two_plugin_files_of_one_name_are_refused_since_only_one_would_be_imported(offline, tmp_path):
    (tmp_path / "workspace.yaml").write_text("{agents: [{name: bot, model: m}], actions: [{name: pay, python: pay}]}")
    for team in ("sales", "support"):
        (tmp_path / team).mkdir()
        (tmp_path / team / "team_tools.py").touch()
        (tmp_path / team / "pays.yaml").write_text(yaml.safe_dump(PAYS | {"plugins": "team_tools.py"}))

    assert "have the same name" in offline("test", "sales", "support", code=1).stderr


def test_a_folder_gives_its_scenario_files_and_nothing_hidden(tmp_path):
    folder = tmp_path / ".ci"
    for name in ("a.yaml", "old.yaml/b.YML", ".draft.yaml", ".vscode/settings.json", "notes.txt"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()

    assert [*paths_in([folder])] == [folder / "a.yaml", folder / "old.yaml/b.YML"]


@pytest.mark.parametrize(
    ("expected", "passes"),
    [
        ({}, True),
        ({"calls": None}, False),
        ({"calls": ["pay", "look"]}, False),
        ({"calls": ["pay"], "ignore": "look"}, False),
        ({"calls": ["pay", "pay"], "ignore": "look"}, True),
        ({"calls": ["pay", {"action": "pay", "input": {"to": {"id": 1}}}, "look"], "anyOrder": True}, True),
        ({"calls": ["pay", {"action": "pay", "input": {"to": {"id": True}}}, "look"], "anyOrder": True}, False),
        ({"status": "denied"}, False),
    ],
)
def test_what_is_expected_must_be_complete(expected, passes):
    calls = [Call(action="look"), Call(action="pay", input={"to": {"id": 1, "bank": "x"}}), Call(action="pay")]

    assert (not [*mismatches(Expected(**expected), Observed("succeeded", calls=calls))]) == passes


def test_answers_are_used_in_turn_and_the_last_that_fits_stays():
    answers = [ToolAnswer(result="busy"), ToolAnswer(input={"id": 2}, result="other"), ToolAnswer(result="done")]

    assert [take_answer(answers, {"id": 1}).result for _ in range(3)] == ["busy", "done", "done"]
