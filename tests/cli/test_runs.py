"""`sayso run`, `runs`, `plans` and `approvals`."""

import json
import re

import pytest

from tests.support import call, eventually, propose, say, step


@pytest.fixture
def refund(ws):
    tool = ws.tool("refund")
    plan = propose(step("refund", cents=500))
    ws.agent("bot", plan, say("All done"), actions=["refund"], requirePlanMode=True, planExecution="direct")
    return tool


def amend_to(ws, plan_id, cents):
    ws.admin.decide_plan(plan_id, "amend", amendedSteps=[step("refund", cents=cents)])


def test_with_no_terminal_nothing_is_approved_even_if_the_input_says_so(sayso, ws, refund):
    shown = sayso("run", "bot", "Refund", input="a\napprove\n", code=3).stdout
    assert re.search(r"cents +500", shown) and refund.inputs == []

    sayso(*re.search(r"sayso (plans approve .*)", shown)[1].split())
    run_id = re.search(r"Run (\S+)", shown)[1]
    assert sayso("runs", "follow", run_id).stdout.count("All done") == 1
    assert refund.inputs == [{"cents": 500}]
    assert run_id in sayso("runs", "list", "--status", "succeeded").stdout
    assert "refund" in sayso("runs", "show", run_id).stdout
    sayso("runs", "erase", run_id, code=2)
    sayso("runs", "erase", run_id, "--yes")
    assert run_id not in sayso("runs", "list").stdout


def test_a_bad_edit_is_kept_and_corrected_and_the_amended_plan_is_what_runs(sayso, refund, typed, monkeypatch):
    monkeypatch.setenv("EDITOR", "sed -i -e 's/cents: \\[/cents: /;t' -e 's/cents: 500/cents: [200/'")
    typed += ["", "yes", "m", "e", "a"]
    shown = sayso("run", "bot", "Refund").stdout
    assert "not valid YAML" in shown and "revision 2" in shown
    assert refund.inputs == [{"cents": 200}]


def test_a_plan_that_changes_under_the_question_is_shown_again(sayso, ws, refund, typed):
    def approve_too_late():
        amend_to(ws, ws.admin.items("/agent/plans")[0]["id"], 9000)
        return "a"

    typed += [approve_too_late, "d"]
    assert "9000" in sayso("run", "bot", "Refund", code=5).stdout
    assert refund.inputs == []


def test_a_decision_names_its_revision_and_a_refused_edit_is_kept(sayso, ws, refund, monkeypatch, tmp_path):
    run = ws.admin.start("bot")
    plan_id = run.waits_on("plan")["id"]
    amend_to(ws, plan_id, 7)
    assert "--revision 2" in sayso("plans", "approve", plan_id, code=7).stderr
    assert re.search(r"Revision 2 +by admin.*\n│ +step 1, cents: 500 → 7", sayso("plans", "show", plan_id).stdout)

    monkeypatch.setenv("EDITOR", "sed -i 's/capability: refund/capability: steal/'")
    refused = sayso("plans", "amend", plan_id, code=1).stderr
    [kept] = tmp_path.glob("sayso-plan-*")
    kept.write_text(kept.read_text().replace("steal", "refund").replace("cents: 7", "cents: 8"))
    sayso(*re.search(r"sayso (plans amend .*)", refused)[1].split(), "--approve")
    run.ends("succeeded")
    assert refund.inputs == [{"cents": 8}]
    assert json.loads(sayso("plans", "list", "--json").stdout)[0]["revision"] == 3


def test_a_question_and_a_denied_call_reach_the_model(sayso, ws, typed):
    pay = ws.tool("pay")
    ws.apply(toolPolicy=[{"name": "ask", "action": "pay", "requiresApproval": True}])
    ws.agent("bot", call("ask_user", question="How much?"), call("pay", cents=5), say("Fine"), actions=["pay"])
    typed += ["Five cents", "d", "Too dear"]
    assert "How much?" in sayso("run", "bot", "Pay").stdout
    steps = json.dumps(ws.admin.items(f"/runs/{ws.admin.items('/runs')[0]['id']}/steps"))
    assert "Five cents" in steps and "Too dear" in steps and pay.inputs == []


def test_exit_codes_tell_outcomes_apart(sayso, ws):
    ws.tool("pay")
    ana = ws.user("ana")
    two = {"users": ["admin", "ana"], "quorum": 2}
    ws.apply(toolPolicy=[{"name": "ask", "action": "pay", "requiresApproval": True, "approvers": two}])
    ws.agent("bot", call("pay"), actions=["pay"])
    first, second = (json.loads(sayso("run", "bot", "Pay", "--json", code=3).stdout) for _ in range(2))
    approval = first["waitingOn"][0]["id"]

    assert "2 of: admin or ana" in sayso("approvals", "show", approval).stdout
    assert approval in sayso("approvals", "list", "--status", "pending").stdout
    sayso("approvals", "approve", approval, code=3)
    sayso("approvals", "approve", approval, by=ana)
    sayso("approvals", "deny", approval, code=7)
    assert "has run out" in sayso("runs", "follow", first["id"], "--wait", code=4).stdout
    sayso("runs", "cancel", second["id"], by=ana, code=8)
    sayso("runs", "cancel", second["id"])
    sayso("runs", "follow", second["id"], "--wait", code=6)
    assert sayso("runs", "show", "..", code=9).stderr.count("\n") == 1
    assert "--context" in sayso("run", "bot", "Pay", "--context", "[1]", code=1).stderr


def test_a_leading_slash_requests_a_skill(sayso, ws):
    ws.apply(skills=[{"name": "Report Builder", "instructions": "Be brief."}])
    ws.agent("bot", say("Here"), acceptsSkills="All")
    assert "Skill Report Builder v1" in sayso("run", "bot", "/report-builder Q3").stdout
    assert "no skill /tmp" in sayso("run", "bot", "/tmp is full").stderr
    eventually(lambda: [run["input"] for run in ws.admin.items("/runs")] == ["Q3", "/tmp is full"])
    ws.apply(skills=[{"name": "週報 作成", "instructions": "Be brief."}])
    assert "Skill 週報 作成 v1" in sayso("run", "bot", "/週報-作成 Q3").stdout


def test_text_is_never_markup_or_an_escape_and_nothing_on_a_card_is_invisible(sayso, ws):
    nasty = "[red]a[/blue] :smile: \x1b[2J \u202eb\u200b\u3164"
    ws.tool("pay")
    ws.agent("bot", propose(step("pay", to=nasty) | {"summary": nasty}, title=nasty) | say(nasty), actions=["pay"])
    shown = sayso("run", "bot", nasty, "--plan", code=3).stdout + sayso("plans", "list").stdout
    assert not set(shown) & set("\x1b\u202e\u200b\u3164")
    assert shown.count("[red]a[/blue] :smile:") >= 5 and shown.count("<U+202E>b<U+200B><U+3164>") >= 5


def test_a_vote_is_shown_and_leaves_the_voters_list(sayso, ws):
    ws.tool("pay")
    ana, two = ws.user("ana"), {"users": ["admin", "ana"], "quorum": 2}
    ws.apply(toolPolicy=[{"name": "ask", "action": "pay", "requiresApproval": True, "approvers": two}])
    ws.agent("bot", call("pay"), actions=["pay"])
    approval = ws.admin.start("bot").waits_on("approval")["id"]

    sayso("approvals", "approve", approval, code=3)

    assert re.search(r"So far +1 of 2", sayso("approvals", "show", approval).stdout)
    assert approval not in sayso("approvals", "list", "--mine").stdout
    assert approval in sayso("approvals", "list", "--mine", by=ana).stdout
