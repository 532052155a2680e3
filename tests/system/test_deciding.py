"""The ways to decide, through every service."""

import pytest

from sayso.serialization.jsontext import MASK
from tests.support import HANG_UP, Run, call, eventually, propose, race, say, step

FOR_EVER = "2099-01-01T00:00:00Z"
PAYMENT = {"properties": {"cents": {"type": "integer"}, "pin": {"type": "integer", "writeOnly": True}}}


def asks(ws, **fields):
    ws.apply(toolPolicy=[{"name": "payments", "action": "pay", "requiresApproval": True, **fields}])


def invoke(caller, **input):
    return Run(caller, caller.post("/invocations", {"action": "pay", "input": input})["id"])


def card(caller, run):
    return caller.get(f"/agent/approvals/{run.waits_on('approval')['id']}")


def resolve(caller, approval, decision="approved", **more):
    body = {"approvalId": approval["id"], "decision": decision, **more}
    return caller.request("POST", "/agent/approvals/resolve", body)


def audited(ws, type):
    return eventually(lambda: [entry["event"]["data"] for entry in ws.admin.items("/audit", type=f"sayso.{type}")])


def test_the_card_and_the_audit_say_why_a_call_asks(ws):
    ws.tool("pay")
    asks(ws, when="input.euros > 5")

    reasons = card(ws.admin, invoke(ws.admin, cents=1))["reasons"]

    assert reasons == [{"rule": "payments", "cause": "error", "detail": "there is no key 'euros'"}]
    assert audited(ws, "approval.requested")[0]["reasons"] == [{"rule": "payments", "cause": "error"}]


def test_default_approvers_decide_the_plans_and_calls_that_name_none(ws):
    pay = ws.tool("pay")
    ws.apply(roles=[{"name": "ops"}], settings={"defaultApprovers": {"roles": ["ops"], "excludeRequester": True}})
    asks(ws)
    rita, ana = ws.user("rita", roles=["ops"]), ws.user("ana", roles=["ops"])
    ws.agent("bot", propose(step("pay", cents=5)), call("pay", cents=5), say("Done"), actions=["pay"])

    run = rita.start("bot", planMode=True)
    plan_id = run.waits_on("plan")["id"]
    assert [who.get(f"/agent/plans/{plan_id}")["canDecide"] for who in (rita, ws.admin, ana)] == [False, False, True]
    ana.decide_plan(plan_id, "approve")
    approval = card(ana, run)
    assert [resolve(who, approval).status_code for who in (rita, ws.admin, ana)] == [403, 403, 200]

    run.ends("succeeded")
    assert pay.inputs == [{"cents": 5}]


def test_many_are_decided_in_order_and_one_refusal_stops_no_other(ws):
    pay = ws.tool("pay", inputSchema=PAYMENT)
    asks(ws)
    ws.agent(
        "bot", call("for_each", action="pay", inputs=[{"cents": n} for n in range(5)]), say("Done"), actions=["pay"]
    )
    run = ws.admin.start("bot")
    ids = [
        approval["id"]
        for approval in sorted((card(ws.admin, run) for _ in range(5)), key=lambda a: a["input"]["cents"])
    ]
    items = [
        {"approvalId": ids[0], "decision": "denied"},
        {"approvalId": ids[0], "decision": "approved"},
        {"approvalId": "nonsense", "decision": "approved"},
        {"approvalId": ids[1], "decision": "approved", "amendedInput": {"cents": "many"}},
        {"approvalId": ids[2], "decision": "approved", "amendedInput": {"cents": 22}},
        *({"approvalId": ids[n], "decision": "approved"} for n in (1, 3, 4)),
    ]

    results = ws.admin.post("/agent/approvals/resolve-many", {"items": items})["items"]

    assert [each["approvalId"] for each in results] == [item["approvalId"] for item in items]
    outcomes = [each["resolution"] or each["error"]["code"] for each in results]
    assert outcomes == ["denied", "conflict", "not_found", "invalid", *["approved"] * 4]
    run.ends("succeeded")
    assert sorted(sent["cents"] for sent in pay.inputs) == [1, 3, 4, 22]
    assert ws.admin.request("POST", "/agent/approvals/resolve-many", {"items": items[:1] * 1001}).status_code == 422


def test_an_amended_call_keeps_its_hidden_values_and_needs_every_vote_again(ws):
    pay = ws.tool("pay", inputSchema=PAYMENT)
    ana, ben = ws.user("ana"), ws.user("ben")
    asks(ws, approvers={"users": ["ana", "ben"], "quorum": 2})
    model = ws.chat_agent("bot", call("pay", cents=900, pin=918273645), say("Done"), actions=["pay"])
    run = ws.admin.start("bot")
    approval = card(ana, run)

    resolve(ana, approval)
    assert resolve(ben, approval, amendedInput={"cents": 800, "pin": MASK}).json()["resolution"] is None
    assert resolve(ana, approval).status_code == 409
    assert resolve(ana, approval, amendedInput={"cents": 777, "pin": MASK}, revision=2).json()["resolution"] is None
    amended = ben.get(f"/agent/approvals/{approval['id']}")
    assert (amended["revision"], amended["amendedBy"], amended["voteCounts"]) == (3, "ana", [1])
    assert (amended["originalInput"], amended["input"]) == ({"cents": 900, "pin": MASK}, {"cents": 777, "pin": MASK})
    assert resolve(ben, approval, revision=3).json()["resolution"] == "approved"

    run.ends("succeeded")
    assert pay.inputs == [{"cents": 777, "pin": 918273645}]
    assert run.steps("Actions")[0]["input"] == amended["input"]
    assert "777" in model.prompts[-1].messages[-1]["content"]
    assert audited(ws, "action.started")[0]["inputDigest"] == amended["inputDigest"] != approval["inputDigest"]
    assert [data["actor"] for data in audited(ws, "approval.amended")] == ["ben", "ana"]
    for table in ("approvals.approval_requests", "agent.journal"):
        assert not ws.deployment.sql(f"SELECT 1 FROM {table} t WHERE t::text LIKE '%918273645%'")

    ws.admin.delete(f"/runs/{run.id}")
    left = "SELECT coalesce(sealed_input, amended_input, original_input::text) FROM approvals.approval_requests"
    eventually(lambda: ws.deployment.sql(f"{left} WHERE id = '{approval['id']}'")[0][0] is None)


def test_an_amendment_that_needs_other_approvers_goes_to_them(ws):
    pay = ws.tool("pay")
    cfo = ws.user("cfo")
    asks(ws)
    ws.apply(
        toolPolicy=[{"name": "large", "action": "pay", "when": "input.cents > 99", "approvers": {"users": ["cfo"]}}]
    )
    run = invoke(ws.admin, cents=5)
    first = card(ws.admin, run)

    resolve(ws.admin, first, amendedInput={"cents": 500})

    second = card(cfo, run)
    assert (second["input"], second["previousApprovalId"], pay.inputs) == ({"cents": 500}, first["id"], [])
    resolve(cfo, second)
    run.ends("succeeded")
    assert pay.inputs == [{"cents": 500}]


def test_an_amendment_stays_within_the_plan(ws):
    pay = ws.tool("pay")
    asks(ws)
    planned = step("pay", to="ana") | {"open": ["cents"]}
    ws.agent("bot", propose(planned), call("pay", to="ana", cents=5), say("Done"), actions=["pay"])
    run = ws.admin.start("bot", planMode=True)
    ws.admin.decide_plan(run.waits_on("plan")["id"])
    approval = card(ws.admin, run)

    assert approval["boundKeys"] == ["to"]
    for input in ({"to": "ben", "cents": 5}, {"cents": 5}):
        assert "the approved plan binds" in resolve(ws.admin, approval, amendedInput=input).json()["error"]["message"]
    assert resolve(ws.admin, approval, amendedInput={"to": "ana", "cents": 5, "cc": "ben"}).is_success

    run.ends("succeeded")
    assert (pay.inputs, [each["reason"] for each in run.steps("Retry")]) == ([], ["plan_drift"])


def test_a_retry_takes_neither_an_amendment_nor_a_standing_approval(ws):
    pay = ws.tool("pay", HANG_UP)
    asks(ws, standing={"maxSeconds": 600})
    run = invoke(ws.admin, cents=5)
    resolve(ws.admin, card(ws.admin, run), standing={"seconds": 600}).raise_for_status()

    retry = card(ws.admin, run)

    assert (retry["kind"], retry["resolution"], len(pay.inputs)) == ("retry", None, 1)
    assert [reason["cause"] for reason in retry["reasons"]] == ["always", "unknown"]
    for more in ({"amendedInput": {"cents": 6}}, {"standing": {"seconds": 1}}):
        assert resolve(ws.admin, retry, **more).status_code == 422


def test_a_standing_approval_covers_its_own_calls_while_its_giver_may_approve(ws):
    pay = ws.tool("pay")
    ws.apply(roles=[{"name": "finance"}])
    ana, other = ws.user("ana", roles=["finance"]), ws.user("other", admin=True)
    asks(ws, approvers={"roles": ["finance"]}, standing={"maxSeconds": 600})
    ws.apply(toolPolicy=[{"name": "odd", "action": "pay", "when": "input.cents == 13"}])
    first = card(ana, invoke(ws.admin, cents=1))
    for terms in ({"seconds": 601}, {"seconds": 5, "when": "size(calls) < 3"}, {"seconds": 5, "when": "1 +"}):
        assert resolve(ana, first, standing=terms).status_code == 422
    terms = {"seconds": 600, "when": "input.cents < 100"}
    assert [resolve(ana, first, standing=terms).status_code for _ in range(2)] == [200, 200]
    assert resolve(ana, first, standing={"seconds": 5}).status_code == 409

    def is_covered(caller=ws.admin, **input):
        run = invoke(caller, **input)
        [step] = eventually(lambda: [each for each in run.steps("Actions") if each["waitId"]])
        approval = ws.admin.get(f"/agent/approvals/{step['waitId']}")
        return (approval["standingApprovalId"], approval["resolution"]) == (first["id"], "approved")

    assert is_covered(cents=2)
    assert not any([is_covered(cents=100), is_covered(cents=13), is_covered(euros=1), is_covered(other, cents=2)])
    ws.apply(users=[{"name": "ana"}])
    assert not is_covered(cents=3)
    ws.apply(users=[{"name": "ana", "roles": ["finance"]}])
    assert is_covered(cents=4)
    eventually(lambda: sorted(sent["cents"] for sent in pay.inputs) == [1, 2, 4])

    [listed] = ana.items("/agent/standing-approvals")
    assert (listed["user"], listed["requester"], listed["calls"]) == ("ana", "admin", 2)
    assert ana.delete(f"/agent/standing-approvals/{first['id']}")["status"] == "ended"
    assert not is_covered(cents=5)
    assert (ana.items("/agent/standing-approvals"), len(ana.items("/agent/standing-approvals", past=True))) == ([], 1)
    assert audited(ws, "standing_approval.ended")[0]["actor"] == audited(ws, "standing_approval.granted")[0]["actor"]


def test_max_calls_is_exact_across_replicas(cluster_ws):
    ws, pay = cluster_ws, cluster_ws.tool("pay")
    asks(ws, standing={"maxSeconds": 600})
    resolve(ws.admin, card(ws.admin, invoke(ws.admin)), standing={"seconds": 600, "maxCalls": 3})

    race(*[lambda: invoke(ws.admin)] * 12)

    eventually(lambda: len(ws.admin.items("/agent/approvals")) == 13 and len(pay.inputs) == 4)
    assert len(ws.admin.items("/agent/approvals", status="pending")) == 9


@pytest.mark.parametrize("escalate_to", [{"users": ["cfo"]}, {}])
def test_an_escalation_is_announced_and_lets_others_decide(ws, loopback, escalate_to):
    pay, receiver = ws.tool("pay"), loopback.endpoint()
    _, cfo = ws.user("ana"), ws.user("cfo", admin=not escalate_to)
    ws.apply(notifications=[{"name": "hook", "url": receiver.url}])
    asks(ws, approvers={"users": ["ana"], "escalateAfterSeconds": 0.2, "escalateTo": escalate_to})
    run = invoke(ws.admin, cents=5)

    [approval] = eventually(lambda: cfo.items("/agent/approvals", decidable=True))
    assert approval["approvers"][0]["escalated"] and approval["escalatesAt"] is None
    eventually(lambda: "sayso.approval.escalated" in [notice["type"] for notice in receiver.inputs])
    resolve(cfo, approval)

    assert Run(cfo, run.id).ends("succeeded") and pay.inputs == [{"cents": 5}]
    assert len(ws.admin.items("/agent/approvals")) == len(audited(ws, "approval.escalated")) == 1


def test_an_escalation_after_the_time_out_is_refused_whichever_of_the_two_is_changed(ws):
    ws.tool("pay")
    approvers = {"escalateAfterSeconds": 600, "escalateTo": {}}
    asks(ws, approvers=approvers)
    late_rule = {"name": "late", "action": "pay", "approvers": approvers, "timeoutSeconds": 599}

    for document in ({"toolPolicy": [late_rule]}, {"settings": {"approvalTimeoutSeconds": 599}}):
        assert "later than the time-out" in ws.admin.request("PUT", "/catalog", document).json()["error"]["message"]


def test_a_stand_in_decides_pending_plans_and_calls_until_it_is_ended(ws):
    pay = ws.tool("pay")
    ana, ben = ws.user("ana"), ws.user("ben")
    only_ana = {"users": ["ana"], "excludeRequester": True}
    asks(ws, approvers=only_ana)
    turns = propose(step("pay", cents=5)), call("pay", cents=5), say("Done")
    ws.agent("bot", *turns, actions=["pay"], requirePlanMode=True, planApprovers=only_ana)
    run, anas, bens = (who.start("bot") for who in (ws.admin, ana, ben))
    plan_id, *barred = (each.waits_on("plan")["id"] for each in (run, anas, bens))
    assert ben.request("GET", f"/agent/plans/{plan_id}").status_code == 404

    ana.put("/me/stand-in", {"user": "ben", "until": FOR_EVER})
    ws.apply(users=[{"name": "ana"}])

    assert [ben.get(f"/agent/plans/{each}")["canDecide"] for each in barred] == [False, False]
    assert [plan["id"] for plan in ben.items("/agent/plans", decidable=True)] == [plan_id]
    assert ben.items("/stand-ins") == [{"onBehalfOf": "ana", "user": "ben", "until": FOR_EVER}]
    assert ben.decide_plan(plan_id)["votes"][0]["onBehalfOf"] == "ana"
    resolve(ben, card(ben, Run(ben, run.id)))
    run.ends("succeeded")
    assert pay.inputs == [{"cents": 5}] and audited(ws, "approval.approved")[0]["onBehalfOf"] == "ana"

    ws.admin.delete("/stand-ins/ana")
    assert ben.request("GET", f"/agent/plans/{plan_id}").status_code == 404
    assert (audited(ws, "stand_in.set")[0]["actor"], audited(ws, "stand_in.ended")[0]["actor"]) == ("ana", "admin")


def test_deleting_a_user_ends_their_standing_in(ws):
    ana, _ = ws.user("ana"), ws.user("ben")
    ana.put("/me/stand-in", {"user": "ben", "until": FOR_EVER})

    ws.admin.delete("/catalog/users/ben")
    ws.user("ben")

    assert ana.items("/stand-ins") == []


def test_asking_again_uses_todays_policy_and_never_sends_the_call_unasked(ws):
    pay = ws.tool("pay")
    ana, ben = ws.user("ana"), ws.user("ben")
    asks(ws, approvers={"users": ["ana"]})
    run = invoke(ws.admin, cents=5)
    first = card(ana, run)
    asks(ws, approvers={"users": ["ben"]})

    assert ana.request("POST", f"/agent/approvals/{first['id']}/reopen").status_code == 403
    for _ in range(2):
        assert ws.admin.post(f"/agent/approvals/{first['id']}/reopen")["resolution"] == "withdrawn"
    second = card(ben, run)
    assert (second["canDecide"], second["previousApprovalId"]) == (True, first["id"])
    assert "admin asked again" in resolve(ana, first).json()["error"]["message"]

    ws.admin.delete("/catalog/toolPolicy/payments")
    ws.admin.post(f"/agent/approvals/{second['id']}/reopen")
    third = card(ws.admin, run)
    assert pay.inputs == []
    resolve(ws.admin, third)
    run.ends("succeeded")
    assert pay.inputs == [{"cents": 5}] and audited(ws, "approval.reopened")[0]["actor"] == "admin"
