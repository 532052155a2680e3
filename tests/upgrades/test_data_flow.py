"""A replica of the last release neither decides nor runs a plan whose expressions it would miss."""

from tests.support import call, eventually, propose, say, step

LIMITED = step("pay") | {"open": ["cents"], "constraint": "input.cents < 10"}


def test_an_old_approvals_replica_lists_such_a_plan_and_cannot_decide_it(mixed_ws):
    ws = mixed_ws()
    pay = ws.tool("pay")
    ws.agent("bot", propose(LIMITED), call("pay", cents=99), call("pay", cents=9), say("Done"), actions=["pay"])
    run = ws.admin.start("bot")
    plan_id = run.waits_on("plan")["id"]
    ws.admin.get(f"/agent/plans/{plan_id}")
    ws.deployment.switch(both=["approvals"])
    old, new = ws.deployment.old("approvals"), ws.deployment.new("approvals")
    [listed] = ws.admin.request("GET", "/agent/plans", via=old).json()["items"]

    for decision in ({"decision": "approve"}, {"decision": "amend", "amendedSteps": [step("pay", cents=99)]}):
        assert (
            ws.admin.request("POST", "/agent/plans/resolve", {"planId": plan_id} | decision, via=old).status_code == 403
        )
    ws.admin.post("/agent/plans/resolve", {"planId": plan_id, "decision": "approve"}, via=new)

    run.ends("succeeded")
    assert (listed["canDecide"], pay.inputs) == (False, [{"cents": 9}])


def test_an_old_agent_replica_never_gets_an_amendment_that_adds_a_constraint(mixed_ws):
    ws = mixed_ws(old=["agent"])
    pay = ws.tool("pay")
    loose = step("pay") | {"open": ["cents"]}
    ws.agent("bot", propose(loose), call("pay", cents=99), call("pay", cents=9), say("Done"), actions=["pay"])
    run = ws.admin.start("bot")

    ws.admin.decide_plan(run.waits_on("plan")["id"], "amend", amendedSteps=[LIMITED], approve=True)
    eventually(lambda: ws.deployment.parked("agent", ws))
    ws.deployment.switch()

    run.ends("succeeded", timeout=120)
    assert pay.inputs == [{"cents": 9}]


def test_steps_that_a_new_replica_gave_can_be_sent_back_to_an_old_one(mixed_ws):
    ws = mixed_ws(both=["approvals"])
    ws.tool("look", readOnly=True), ws.tool("pay")
    ws.agent("bot", propose(step("look"), step("pay", cents=1)), say("Done"), actions=["look", "pay"])
    plan_id = ws.admin.start("bot").waits_on("plan")["id"]
    old, new = ws.deployment.old("approvals"), ws.deployment.new("approvals")
    steps = ws.admin.get(f"/agent/plans/{plan_id}", via=new)["steps"]
    assert ws.admin.get("/agent/plans", via=new)["items"][0]["steps"] == steps

    for revision, replica in enumerate((old, new, old), 1):
        steps[1]["input"]["cents"] += 1
        amendment = {"planId": plan_id, "decision": "amend", "amendedSteps": steps, "revision": revision}
        steps = ws.admin.post("/agent/plans/resolve", amendment, via=replica)["steps"]
    ws.deployment.switch()

    assert steps[1]["input"] == {"cents": 4}
    eventually(lambda: "undo" in ws.admin.get(f"/agent/plans/{plan_id}")["steps"][0], "the newer fields")
