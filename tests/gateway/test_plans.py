"""An external agent's plans."""

from tests.support import Latch, Response, Run, step
from tests.support.outside import Outside, asks, has_let_go


def approved(outside, *steps, **fields):
    proposed = outside.call("propose_plan", {"title": "Go", "steps": list(steps)} | fields, wait=0)
    outside.ws.admin.decide_plan(outside.waits_on(proposed))
    return proposed


def told(call):
    return [(each["step"], each["tool"], each["status"]) for each in call["planResults"]]


def test_an_approved_plan_binds_the_session_after_it_has_been_idle(ws):
    pay = ws.tool("pay")
    outside = Outside(ws, actions=["pay"], requirePlanMode=True)

    assert outside.call("pay", {"cents": 5})["reason"] == "plan_required"
    proposed = outside.call("propose_plan", {"title": "Pay", "steps": [step("pay", cents=5) | {"maxCalls": 2}]}, wait=0)
    ws.admin.decide_plan(outside.waits_on(proposed))
    assert outside.read(proposed)["status"] == "succeeded"
    reasons = [outside.call("pay", {"cents": cents})["reason"] for cents in (6, 5)]
    has_let_go(ws, proposed)
    reasons += [outside.call("pay", {"cents": 5})["reason"] for _ in range(2)]

    assert (reasons, pay.inputs) == (["plan_drift", None, None, "plan_drift"], [{"cents": 5}] * 2)


def test_a_plan_that_sayso_runs_gives_its_results_and_hands_back_a_caller_step(ws):
    ws.tool("pay", {"receipt": 1})
    ws.apply(actions=[{"name": "shell", "caller": True}])
    outside = Outside(ws, actions=["pay", "shell"], planExecution="direct")

    proposed = outside.call("propose_plan", {"title": "Go", "steps": [step("pay"), step("shell", line="ls")]}, wait=0)
    ws.admin.decide_plan(outside.waits_on(proposed))

    results = outside.read(proposed)["result"]["results"]
    assert results == [{"step": "1", "tool": "pay", "status": "succeeded", "result": {"receipt": 1}, "input": None}]
    assert [outside.call("shell", {"line": line})["status"] for line in ("rm", "ls")] == ["refused", "allowed"]


def test_a_denied_plan_ends_the_session_and_a_repeat_still_gets_that_answer(ws):
    ws.tool("pay")
    outside, plan = Outside(ws, actions=["pay"]), {"title": "Pay", "steps": [step("pay")]}

    proposed = outside.call("propose_plan", plan, wait=0)
    ws.admin.decide_plan(outside.waits_on(proposed), "deny", note="Not today.")
    Run(ws.admin, proposed["runId"]).ends("denied")

    again = outside.call("propose_plan", plan)
    assert (again["id"], again["status"]) == (proposed["id"], "denied") and "Not today." in again["message"]
    assert len(ws.admin.items("/agent/plans")) == 1
    assert outside.call("propose_plan", plan, wait=0)["runId"] != proposed["runId"]


def test_a_later_proposal_withdraws_the_one_that_waits_and_the_calls_of_an_earlier_plan(ws):
    ws.apply(actions=[{"name": "shell", "caller": True}])
    asks(ws, "shell")
    outside = Outside(ws, actions=["shell"])
    outside.read(approved(outside, step("shell", n=1)))
    waiting = outside.call("shell", {"n": 1}, wait=0)
    ws.admin.decide_approval(outside.waits_on(waiting))
    assert outside.read(waiting)["status"] == "ready"

    second = outside.call("propose_plan", {"title": "Go", "steps": [step("shell", n=2)]}, wait=0)
    outside.read(approved(outside, step("shell", n=3)))

    assert outside.read(second)["reason"] == "withdrawn"
    assert [outside.call("shell", {"n": n})["reason"] for n in (1, 2)] == ["plan_drift"] * 2


def test_the_call_that_takes_an_open_step_is_told_of_the_steps_that_follow_it(ws):
    ws.tool("find", {"order": 7}, outputSchema={"type": "object"})
    write, send = ws.tool("write", {"draft": "d1"}), ws.tool("send", {"sent": True})
    asks(ws, "send")
    outside = Outside(ws, actions=["find", "write", "send"])
    assert outside.tools()["items"][0]["outputSchema"] == {"type": "object"}
    steps = [
        step("find") | {"id": "find"},
        step("write") | {"id": "write", "computed": {"order": "results.find.order"}, "open": ["text"]},
        step("send") | {"id": "send", "computed": {"draft": "results.write.draft"}},
    ]

    plan = outside.read(approved(outside, *steps))
    assert told(plan) == [("find", "find", "succeeded"), ("write", "write", "open")]
    assert plan["planResults"][1]["input"] == {"order": 7} and '{"order":7}' in plan["message"]
    assert outside.call("write", {"order": 8, "text": "Hi"})["reason"] == "plan_drift"
    written = outside.call("write", {"order": 7, "text": "Hi"}, wait=0)
    asked = outside.waits_on(written)
    has_let_go(ws, written)
    ws.admin.decide_approval(asked)

    written = outside.call("write", {"order": 7, "text": "Hi"})
    assert (written["result"], told(written)) == ({"draft": "d1"}, [("send", "send", "succeeded")])
    assert (len(write.inputs), send.inputs) == (1, [{"draft": "d1"}]) and '{"sent":true}' in written["message"]


def test_a_failed_caller_step_undoes_the_plan_and_its_report_is_told_so(ws):
    unbook = ws.tool("unbook", latch := Latch())
    ws.tool("book", {"id": 3}, undo={"action": "unbook", "computed": {"id": "result.id"}})
    ws.apply(actions=[{"name": "shell", "caller": True}])
    outside = Outside(ws, actions=["book", "shell"])
    assert told(outside.read(approved(outside, step("book"), step("shell"), onFailure="undo")))[1][2] == "open"

    made = outside.call("shell")
    assert outside.report(made, error="No.").json()["status"] == "running"
    assert outside.call("propose_plan", {"title": "Go", "steps": [step("book")]})["reason"] == "invalid_plan"
    latch.open()

    made = outside.read(made)
    assert (made["status"], told(made), unbook.inputs) == ("failed", [(None, "unbook", "succeeded")], [{"id": 3}])
    assert "Undone: book in step 1" in made["message"]


def test_a_for_each_that_fails_in_part_is_told_in_the_plans_answer(ws):
    ws.tool("pay", lambda request: Response(status=400) if request.input["n"] == 2 else {"ok": True})
    ws.apply(actions=[{"name": "shell", "caller": True}])
    outside = Outside(ws, actions=["pay", "shell"])
    loop = {"forEach": "[1, 2, 3]", "maxCalls": 3, "computed": {"n": "item"}}

    assert outside.call("propose_plan", {"title": "Go", "steps": [step("shell") | loop]})["reason"] == "invalid_plan"
    [result] = outside.read(approved(outside, step("pay") | loop))["planResults"]

    assert [item["status"] for item in result["result"]] == ["succeeded", "failed", "succeeded"]


def test_an_ended_session_can_be_undone_with_the_calls_that_it_had_forgotten(ws):
    unbook = ws.tool("unbook")
    ws.tool("book", lambda request: request.input, undo={"action": "unbook", "computed": {"id": "result.id"}})
    ws.apply(actions=[{"name": "shell", "caller": True}])
    outside = Outside(ws, actions=["book", "shell"])
    has_let_go(ws, outside.call("book", {"id": 1}))
    outside.report(outside.call("shell"), result="Done.")
    outside.call("book", {"id": 2})

    undoing = Run(ws.admin, ws.admin.post(f"/runs/{outside.end()['id']}/undo")["id"])
    ws.admin.decide_plan(undoing.waits_on("plan")["id"])

    assert [left["name"] for left in undoing.ends("succeeded")["notUndoable"]] == ["shell"]
    assert unbook.inputs == [{"id": 2}, {"id": 1}]
