"""docs/data-flow.md on a whole sayso: amending such a plan, its card, and undoing a run."""

import pytest

import sayso
from sayso.api.plans import ProposedStep
from tests.support import Latch, Response, Run, eventually, propose, race, say, step
from tests.support.late_orders import late_orders, run_to_the_end


def test_the_page_runs_and_its_card_shows_the_values(ws):
    shop = late_orders(ws)

    run, plan_id = run_to_the_end(ws)

    assert sorted(shop.inputs("refund"), key=str) == [{"cents": 500, "order": "A-1"}, {"cents": 900, "order": "A-3"}]
    assert len(shop.inputs("post")) == 1 and len(run.steps("Prompt")) == 3
    eventually(lambda: ws.admin.get(f"/agent/plans/{plan_id}")["steps"][2]["outcome"] == "succeeded")
    pay = eventually(lambda: (each := ws.admin.get(f"/agent/plans/{plan_id}")["steps"][1])["values"] and each)
    assert pay["values"]["inputs"] == [{"order": "A-1", "cents": 500}, {"order": "A-3", "cents": 900}]
    assert (pay["counts"]["succeeded"], pay["counts"]["total"], pay["undo"]) == (2, 2, "take_back")

    ws.admin.delete(f"/runs/{run.id}")
    eventually(lambda: not ws.deployment.sql(f"SELECT 1 FROM approvals.agent_plan_values WHERE plan_id = '{plan_id}'"))


def test_an_amendment_keeps_the_expressions_that_it_omits_and_lists_those_that_it_changes(ws):
    late_orders(ws)
    client = sayso.Client(ws.admin.url(""), ws.admin.key)
    plan = client.plans.get(ws.admin.start("support").waits_on("plan")["id"])
    find, pay = plan.steps[0], {"id": "pay", "summary": "Pay", "capability": "refund", "maxCalls": 50}

    assert client.plans.amend(plan, plan.steps).steps == plan.steps
    kept = client.plans.amend(client.plans.get(plan.id), [find, ProposedStep(**pay, input={"cents": 1})])
    for loosening in ({"open": ["order"]}, {"forEach": None}, {"computed": {"order": "item."}}):
        with pytest.raises(sayso.errors.Invalid):
            client.plans.amend(kept, [find, pay | loosening])
    removed = client.plans.amend(kept, [find, pay | {"input": {"cents": 1}, "constraint": None}])

    assert (kept.steps[1].computed, kept.steps[1].constraint) == ({"order": "item.id"}, "input.cents <= 2000")
    assert (removed.steps[1].for_each, removed.steps[1].constraint) == (plan.steps[1].for_each, None)
    changes = {(c.what, c.before, c.after) for each in client.plans.amendments(plan.id) for c in each.changes}
    assert {("cents", "computed as item.shipping", "1"), ("limit", "input.cents <= 2000", "nothing")} <= changes


def test_a_run_is_undone_in_parts_and_no_call_twice(ws):
    shop = late_orders(ws)
    run, _ = run_to_the_end(ws)

    answers = race(*[lambda: ws.admin.request("POST", f"/runs/{run.id}/undo")] * 4)
    assert sorted(answer.status_code for answer in answers) == [201, 409, 409, 409]
    first = Run(ws.admin, next(answer for answer in answers if answer.is_success).json()["id"])
    card = ws.admin.get(f"/agent/plans/{first.waits_on('plan')['id']}")
    newest, oldest = card["steps"]
    for steps in ([oldest, newest], [newest | {"input": {"refund": "other"}}], [newest | {"maxCalls": 2}]):
        body = {"planId": card["id"], "decision": "amend", "amendedSteps": steps}
        assert ws.admin.request("POST", "/agent/plans/resolve", body).status_code == 422
    ws.admin.decide_plan(card["id"], "amend", amendedSteps=[oldest], approve=True)
    ended = first.ends("succeeded")
    assert [(left["name"], left["reason"]) for left in ended["notUndoable"]] == [("post", "no_undo")]

    for decision, status in (("reject", "denied"), ("approve", "succeeded")):
        again = Run(ws.admin, ws.admin.post(f"/runs/{run.id}/undo")["id"])
        ws.admin.decide_plan(again.waits_on("plan")["id"], decision)
        again.ends(status)

    assert shop.inputs("take-back") == [{"reason": "undone", "refund": f"R-{order}"} for order in ("A-1", "A-3")]
    assert [ws.admin.request("POST", f"/runs/{each.id}/undo").status_code for each in (run, first)] == [409, 409]
    events = eventually(lambda: ws.admin.items("/audit", runId=first.id, type="sayso.action.succeeded"))
    assert events[0]["event"]["data"]["undoes"] == oldest["undoes"]
    ws.admin.delete(f"/runs/{first.id}")
    assert "erased" in ws.admin.request("POST", f"/runs/{run.id}/undo").text


def test_a_failed_undoing_can_be_tried_again_and_a_call_of_the_actions_api_can_be_undone(ws):
    answers = iter([Response(500), {}])
    cancel = ws.tool("cancel", lambda request: next(answers))
    ws.tool("book", undo={"action": "cancel", "computed": {"room": "input.room"}})
    booked = ws.admin.post("/invocations?wait=30", {"action": "book", "input": {"room": 7}})

    for status in ("failed", "succeeded"):
        undoing = Run(ws.admin, ws.admin.post(f"/runs/{booked['id']}/undo")["id"])
        ws.admin.decide_plan(undoing.waits_on("plan")["id"], "approve")
        undoing.ends(status)

    assert cancel.inputs == [{"room": 7}] * 2


def test_an_undoing_needs_the_right_to_start_the_run_that_it_undoes(ws):
    ana = ws.user("ana")
    ws.tool("cancel")
    ws.tool("book", undo={"action": "cancel"}, invokers={"users": ["ana"]})
    ours, theirs = (ws.key("ana", context={"tenant": name}) for name in ("ours", "theirs"))
    booked = theirs.post("/invocations?wait=30", {"action": "book", "input": {}})
    undo = f"/runs/{booked['id']}/undo"

    refused = ours.request("POST", undo)
    assert refused.status_code == 403 and "fixed context" in refused.text
    ws.tool("book", undo={"action": "cancel"})
    refused = ana.request("POST", undo)
    assert refused.status_code == 403 and "invokers" in refused.text
    assert ws.key(context={"tenant": "theirs"}).post(undo)["context"] == {"tenant": "theirs"}


def test_a_computed_secret_is_in_no_table_of_the_approvals_and_only_sealed_in_the_journal(ws):
    secret = {"properties": {"pin": {"writeOnly": True}}}
    lock, unlock = ws.tool("lock", inputSchema=secret), ws.tool("unlock", inputSchema=secret)
    ws.apply(
        actions=[
            {
                "name": "lock",
                "http": {"url": lock.url},
                "inputSchema": secret,
                "undo": {"action": "unlock", "computed": {"pin": "input.pin"}},
            }
        ]
    )
    computed = {"pin": "'HU' + 'SH' + string(context.n)"}
    ws.agent("bot", propose(step("lock") | {"computed": computed}), say("Done"), actions=["lock"])
    run = ws.admin.start("bot", context={"n": 1})
    ws.admin.decide_plan(run.waits_on("plan")["id"], "approve")
    run.ends("succeeded")

    undoing = Run(ws.admin, ws.admin.post(f"/runs/{run.id}/undo")["id"])
    ws.admin.decide_plan(undoing.waits_on("plan")["id"], "approve")
    undoing.ends("succeeded")

    assert lock.inputs == unlock.inputs == [{"pin": "HUSH1"}]
    for table in ("agent.journal", "approvals.agent_plans", "approvals.agent_plan_values"):
        assert not ws.deployment.sql(f"SELECT 1 FROM {table} t WHERE t::text LIKE '%HUSH1%'"), table


def test_a_python_actions_return_type_is_its_output_schema():
    @sayso.action(name="typed_result")
    def typed() -> list[int]:
        return []

    assert sayso.plugins.registered.actions.pop("typed_result").output_schema == {
        "items": {"type": "integer"},
        "type": "array",
    }


def test_the_card_shows_how_far_a_plan_is_while_a_call_is_slow(ws):
    ws.tool("quick")
    ws.tool("slow", latch := Latch())
    plan = propose(step("quick"), step("slow"), step("quick"))
    ws.agent("bot", plan, say("Done"), actions=["quick", "slow"], planExecution="direct")
    run = ws.admin.start("bot", planMode=True)
    ws.admin.decide_plan(plan_id := run.waits_on("plan")["id"])

    def outcomes():
        return [each["outcome"] for each in ws.admin.get(f"/agent/plans/{plan_id}")["steps"]]

    eventually(lambda: outcomes() == ["succeeded", "running", "pending"])
    latch.open()
    eventually(lambda: outcomes() == ["succeeded"] * 3)
