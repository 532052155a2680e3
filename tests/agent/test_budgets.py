"""Budgets and `refuseWhen`, on every way to a tool. tests/faults/test_budgets.py has the crashes."""

import json
from collections import Counter
from functools import partial

from sayso.serialization.jsontext import MASK
from tests.support import HANG_UP, Response, call, eventually, free_port, propose, race, say, step
from tests.support.outside import Outside
from tests.support.spending import DAILY, card, invoke, outcome, used

ASKS = DAILY | {"over": "ask"}
RULE = {"name": "asks", "action": "refund", "requiresApproval": True}


def reasons(approval):
    return [(reason["rule"], reason["cause"]) for reason in approval["reasons"]]


def age(ws, seconds):
    """Makes the workspace's charges older."""
    ours = "budget_id IN (SELECT id FROM agent.budgets WHERE workspace = $1)"
    ws.deployment.sql(f"UPDATE agent.budget_charges SET at = at - interval '{seconds} s' WHERE {ours}", ws.path)


def test_calls_that_race_on_two_replicas_fill_a_budget_exactly(cluster_ws):
    ws, replicas = cluster_ws, cluster_ws.deployment.of("agent")
    refund = ws.tool("refund")
    ws.apply(budgets=[DAILY, {"name": "count", "action": "ref*", "limit": 15, "windowSeconds": 60}])
    assert len(replicas) == 2

    runs = race(*(partial(invoke, ws, 100, "ab"[n // 20], via=replicas[n % 2]) for n in range(40)))

    assert Counter(map(outcome, runs)) == {"succeeded": 15, "over_budget": 25}
    sent = Counter(each["customer"] for each in refund.inputs)
    assert max(sent.values()) <= 10 and used(ws, "count") == {None: 15}
    # A call that one budget refuses adds nothing to the other.
    assert used(ws) == {customer: 100 * calls for customer, calls in sent.items()}


def test_a_refusal_tells_the_model_and_the_audit_which_rule_or_budget_it_was(ws):
    refund = ws.tool("refund")
    ws.apply(budgets=[DAILY], toolPolicy=[RULE | {"when": "input.cents > 9999", "refuseWhen": "input.cents > 5000"}])
    calls = [call("refund", customer="a", cents=cents) for cents in (10_000, 900, 101)]
    model = ws.chat_agent("bot", *calls, say("Done"), actions=["refund"])

    run = ws.admin.start("bot")

    run.ends("succeeded")
    assert [each["reason"] for each in run.steps("Retry")] == ["policy_refused", "over_budget"]
    assert 'it needs 101, and 100 of 1000 is left for "a"' in run.steps("Retry")[1]["output"]
    assert (len(refund.inputs), len(model.prompts), ws.admin.items("/agent/approvals")) == (1, 4, [])

    def audited(type, field):
        return [item["event"]["data"][field] for item in ws.admin.items("/audit", runId=run.id, type=f"sayso.{type}")]

    eventually(lambda: audited("step.refused", "rule") == ["asks", "daily"])
    assert audited("action.started", "budgets") == [["daily"]]


def test_only_a_call_that_failed_or_was_not_sent_gives_its_amount_back(ws):
    ws.tool("refund", lambda request: {1: Response(status=400), 20: HANG_UP}.get(request.input["cents"], {}))
    nowhere = {"name": "refund_unsent", "http": {"url": f"http://127.0.0.1:{free_port()}"}}
    ws.apply(actions=[nowhere], budgets=[DAILY | {"action": "refund*"}])

    assert outcome(invoke(ws, 1)) == outcome(invoke(ws, 1000, action="refund_unsent")) == "action_failed"
    assert used(ws) == {}
    unknown = invoke(ws, 20)
    assert outcome(invoke(ws, 980)) == "succeeded"
    # The repeat is the same call, so it needs no room of its own.
    ws.admin.decide_approval(card(unknown)["id"])
    ws.admin.decide_approval(card(unknown)["id"], "denied")

    assert (outcome(unknown), used(ws)) == ("action_unknown", {"a": 1000})


def test_a_repeat_that_fails_leaves_the_attempt_that_may_have_happened_counted(ws):
    answers = iter([HANG_UP, Response(status=400)])
    ws.tool("refund", lambda _: next(answers), idempotent=True)
    ws.apply(budgets=[DAILY])

    assert (outcome(invoke(ws, 600)), used(ws)) == ("action_failed", {"a": 600})


def test_the_next_call_of_a_run_has_the_room_that_a_failure_has_just_made(ws):
    refund = ws.tool("refund", lambda request: Response(status=400) if request.input["cents"] == 999 else {})
    ws.apply(budgets=[DAILY])
    calls = [call("refund", customer="a", cents=cents) for cents in (999, 1000)]
    ws.agent("bot", *calls, say("Done"), actions=["refund"])

    ws.admin.start("bot").ends("succeeded")

    assert (len(refund.inputs), used(ws)) == (2, {"a": 1000})


def test_calls_leave_the_window_and_a_deleted_budget_leaves_nothing(ws):
    ws.tool("refund")
    ws.apply(budgets=[DAILY])
    invoke(ws, 600), invoke(ws, 5, "b")
    age(ws, 86_000)
    assert (outcome(invoke(ws, 400)), outcome(invoke(ws, 1))) == ("succeeded", "over_budget")

    age(ws, 400)
    assert (outcome(invoke(ws, 601)), outcome(invoke(ws, 600))) == ("over_budget", "succeeded")
    assert used(ws) == {"a": 1000}
    ws.apply(budgets=[DAILY | {"windowSeconds": 300, "limit": 2000}])
    assert ws.admin.items("/budgets/daily") == [{"per": "a", "used": 600, "limit": 2000, "calls": 1}]

    [(budget_id,)] = ws.deployment.sql("SELECT id FROM agent.budgets WHERE workspace = $1", ws.path)
    ws.admin.delete("/catalog/budgets/daily")
    eventually(lambda: not ws.deployment.sql("SELECT FROM agent.budgets WHERE id = $1", budget_id))
    for table in ("accounts", "charges", "reservations"):
        assert not ws.deployment.sql(f"SELECT FROM agent.budget_{table} WHERE budget_id = $1", budget_id)


def test_past_the_limit_the_budgets_approvers_decide_and_the_call_is_counted(ws):
    ws.tool("refund")
    cfo = ws.user("cfo")
    ws.apply(budgets=[ASKS | {"approvers": {"users": ["cfo"]}}])
    invoke(ws, 900)
    over, negative = invoke(ws, 200), invoke(ws, -500)

    asked = card(over)
    assert asked["reasons"] == [
        {"rule": "daily", "cause": "budget", "detail": 'it needs 200, and 100 of 1000 is left for "a"'}
    ]
    decision = {"approvalId": asked["id"], "decision": "approved"}
    assert ws.admin.request("POST", "/agent/approvals/resolve", decision).status_code == 403
    assert cfo.request("POST", "/agent/approvals/resolve", decision | {"standing": {"seconds": 9}}).status_code == 422
    assert used(ws) == {"a": 900}
    cfo.decide_approval(asked["id"]), cfo.decide_approval(card(negative)["id"])

    assert (outcome(over), outcome(negative), used(ws)) == ("succeeded", "succeeded", {"a": 1100})


def test_an_approval_that_did_not_mention_the_budget_does_not_pass_it(ws):
    refund = ws.tool("refund")
    ws.apply(budgets=[ASKS], toolPolicy=[RULE])
    first, second = invoke(ws, 900), invoke(ws, 900)
    cards = [card(first), card(second)]
    assert reasons(cards[1]) == [("asks", "always")]

    ws.admin.decide_approval(cards[0]["id"])
    first.ends("succeeded")
    ws.admin.decide_approval(cards[1]["id"])

    again = card(second)
    assert (reasons(again), len(refund.inputs)) == ([("asks", "always"), ("daily", "budget")], 1)
    ws.admin.decide_approval(again["id"])
    assert (outcome(second), used(ws)) == ("succeeded", {"a": 1800})


def test_a_budgets_approvers_answer_for_a_rule_that_names_none(ws):
    ws.tool("refund")
    cfo = ws.user("cfo")
    ws.apply(budgets=[ASKS | {"approvers": {"users": ["cfo"]}}], toolPolicy=[RULE])
    run = invoke(ws, 1001)

    cfo.decide_approval(card(run)["id"])

    assert outcome(run) == "succeeded"


def test_an_amended_call_is_counted_as_amended_and_may_be_refused(ws):
    ws.tool("refund")
    ws.apply(budgets=[DAILY], toolPolicy=[RULE])
    moved, raised = invoke(ws, 900), invoke(ws, 5)

    ws.admin.decide_approval(card(moved)["id"], amendedInput={"customer": "b", "cents": 700})
    ws.admin.decide_approval(card(raised)["id"], amendedInput={"customer": "a", "cents": 1001})

    assert (outcome(moved), outcome(raised), used(ws)) == ("succeeded", "over_budget", {"b": 700})


def test_a_new_session_of_an_outside_agent_does_not_escape_the_budget(ws):
    ws.tool("refund")
    ws.apply(actions=[{"name": "refund_by_hand", "caller": True}], budgets=[DAILY | {"action": "refund*"}])
    coder = Outside(ws, actions=["refund", "refund_by_hand"])
    six = {"customer": "a", "cents": 600}

    taken = coder.call("refund_by_hand", six)
    assert (taken["status"], coder.call("refund", six, session="two")["reason"]) == ("allowed", "over_budget")
    coder.report(taken, error="It failed")

    assert coder.call("refund", six, session="three")["status"] == "succeeded"
    assert coder.call("refund_by_hand", six, session="four")["reason"] == "over_budget"


def test_a_caller_action_is_counted_when_it_is_taken_and_not_while_it_is_ready(ws):
    ws.apply(actions=[{"name": "refund", "caller": True}], budgets=[DAILY], toolPolicy=[RULE])
    coder = Outside(ws, actions=["refund"])
    inputs = [{"customer": "a", "cents": cents} for cents in (600, 700)]
    for waiting in [coder.call("refund", input, wait=0) for input in inputs]:
        ws.admin.decide_approval(coder.waits_on(waiting))
        assert coder.read(waiting)["status"] == "ready"
    assert used(ws) == {}

    answers = [coder.call("refund", input) for input in inputs]

    assert [(each["status"], each["reason"]) for each in answers] == [("allowed", None), ("refused", "over_budget")]


def test_undoing_calls_are_counted_and_refused_like_any_other(ws):
    refund = ws.tool("refund")
    ws.tool("charge", undo={"action": "refund", "computed": {"customer": "input.customer", "cents": "input.cents"}})
    ws.tool("ship", Response(status=400))
    ws.apply(budgets=[DAILY])
    steps = [step("charge", customer="a", cents=cents) for cents in (600, 700)]
    plan = propose(*steps, step("ship"), onFailure="undo")
    ws.agent("bot", plan, say("Done"), actions=["charge", "ship"], requirePlanMode=True)
    run = ws.admin.start("bot")

    ws.admin.decide_plan(run.waits_on("plan")["id"])

    run.ends()
    assert ([each["cents"] for each in refund.inputs], used(ws)) == ([700], {"a": 700})
    assert [each["reason"] for each in run.steps("Retry")] == ["over_budget"]


def test_write_only_values_have_accounts_of_their_own_and_stay_masked(ws):
    secret = {"writeOnly": True}
    ws.tool("refund", inputSchema={"type": "object", "properties": {"customer": secret, "cents": secret}})
    ws.apply(budgets=[ASKS])
    assert outcome(invoke(ws, 917, "card-one")) == outcome(invoke(ws, 917, "card-two")) == "succeeded"

    asked = card(invoke(ws, 917, "card-one"))

    assert asked["reasons"][0]["detail"] == f'it would exceed the limit of 1000 for "{MASK}"'
    assert ws.admin.items("/budgets/daily") == [{"per": MASK, "used": None, "limit": 1000, "calls": 1}] * 2
    assert "card-" not in str(ws.deployment.sql("SELECT * FROM agent.budget_accounts")) + json.dumps(asked)


def test_use_is_listed_in_pages_or_by_size_and_can_be_searched(ws):
    ws.tool("refund")
    ws.apply(budgets=[DAILY, DAILY | {"name": "idle/one", "action": "other*"}])
    for customer, cents in {"Ana": 0.1, "ben": 30, "banana": 20}.items():
        invoke(ws, cents, customer)

    def listed(**query):
        return [row["per"] for row in ws.admin.items("/budgets/daily", **query)]

    assert sorted(listed(limit=1)) == ["Ana", "banana", "ben"]
    assert (listed(sort="used", limit=2), listed(sort="used", q="ANA")) == (["ben", "banana"], ["banana", "Ana"])
    assert [(each["name"], each["mostUsed"]) for each in ws.admin.items("/budgets")] == [
        ("daily", {"per": "ben", "used": 30, "limit": 1000, "calls": 1}),
        ("idle/one", None),
    ]
    assert used(ws, "idle/one") == {} and ws.admin.request("GET", "/budgets/none").status_code == 404


def test_a_budget_must_name_what_exists_and_keeps_it_from_being_deleted(ws):
    ws.tool("refund")
    assert "budgets" not in ws.admin.get("/catalog")
    late = {"over": "ask", "approvers": {"escalateAfterSeconds": 9999, "escalateTo": {}}}
    for wrong in ({"action": "refnud"}, {"approvers": {"roles": ["none"]}}, {"amount": "1 +"}, {"limit": -1}, late):
        assert ws.admin.request("PUT", "/catalog", {"budgets": [DAILY | wrong]}).status_code == 422

    ws.apply(budgets=[DAILY])

    assert ws.admin.request("DELETE", "/catalog/actions/refund").status_code == 409
    assert ws.apply(**ws.admin.get("/catalog"))["changes"] == []
