"""An external agent's calls, through the gateway's routes."""

import asyncpg
import httpx2
import pytest

from sayso import Client
from tests.support import Latch, Run, eventually, race, say
from tests.support.background import complete
from tests.support.outside import Outside, asks, has_let_go

PIN = {"type": "object", "properties": {"pin": {"type": "string", "writeOnly": True}}}


def test_calls_pass_the_gate_and_form_one_audited_run(ws):
    read, hidden = (
        ws.tool("read", {"rows": 3}, inputSchema={"type": "object", "required": ["table"]}),
        ws.tool("hidden"),
    )
    outside = Outside(ws, actions=["read"], limits={"maxTurns": 1, "maxRefusals": 1})

    made = [
        outside.call("read", {"table": "t"}),
        outside.call("read"),
        outside.call("hidden"),
        outside.call("ask_user"),
    ]

    assert [call["reason"] for call in made] == [None, "invalid_input", "unknown_tool", "unknown_tool"]
    assert (made[0]["status"], made[0]["result"], made[0]["message"]) == ("succeeded", {"rows": 3}, '{"rows":3}')
    assert (read.inputs, hidden.inputs) == ([{"table": "t"}], [])
    run = outside.end()
    assert {call["runId"] for call in made} == {run["id"]}
    assert (run["status"], run["session"], run["calls"]["succeeded"], run["calls"]["refused"]) == (
        "succeeded",
        "",
        1,
        3,
    )
    assert [step["type"] for step in Run(ws.admin, run["id"]).steps()] == ["Actions", "Retry", "Retry", "Retry"]
    types = ["run.started", "action.started", "action.succeeded", *["step.refused"] * 3, "run.succeeded"]

    def audited():
        return sorted(
            item["event"]["type"].removeprefix("sayso.") for item in ws.admin.items("/audit", runId=run["id"])
        )

    eventually(lambda: audited() == sorted(types))


def test_a_session_is_named_by_its_key_and_its_name_and_begins_anew_after_an_end(ws):
    ws.tool("read")
    outside, other = Outside(ws, actions=["read"]), Outside(ws, actions=["read"])

    first = race(*[lambda n=n: outside.call("read", {"n": n}) for n in range(4)])
    named, of_another_key = outside.call("read", session="b"), other.call("read")
    outside.end()

    assert len({call["runId"] for call in first}) == 1
    assert len({call["runId"] for call in (first[0], named, of_another_key, outside.call("read"))}) == 4
    assert other.caller.request("GET", f"/gateway/coder/calls/{named['id']}").status_code == 404


def test_asking_again_joins_the_call_until_its_answer_has_been_sent(ws):
    pay, read = ws.tool("pay", {"receipt": 1}), ws.tool("read")
    asks(ws, "pay")
    outside = Outside(ws, actions=["pay", "read"])

    made = race(*[lambda: outside.call("pay", {"cents": 5}, wait=0, note="For the late order.")] * 4)
    assert len({call["id"] for call in made}) == 1
    asked = outside.waits_on(made[0])
    assert outside.call("read")["status"] == "succeeded" and read.inputs == [{}]
    approval = ws.admin.get(f"/agent/approvals/{asked}")
    assert (approval["agentNote"], approval["task"], approval["context"]) == ("For the late order.", None, None)
    ws.admin.decide_approval(asked)
    eventually(lambda: pay.inputs, "the approved call, with no caller there")
    has_let_go(ws, made[0])

    again = outside.call("pay", {"cents": 5.0})
    assert (again["id"], again["result"]) == (made[0]["id"], {"receipt": 1})
    assert outside.waits_on(outside.call("pay", {"cents": 5}, wait=0)) != asked
    assert pay.inputs == [{"cents": 5}]


def test_an_answer_is_not_sent_to_a_caller_that_has_left(ws):
    latch = Latch()
    pay = ws.tool("pay", latch)
    outside = Outside(ws, actions=["pay"])

    with pytest.raises(httpx2.ReadTimeout):
        url, body = outside.caller.url("/gateway/coder/calls?wait=30"), {"tool": "pay"}
        httpx2.post(url, json=body, headers=outside.caller.headers, timeout=2)
    eventually(lambda: pay.inputs)
    latch.open()
    eventually(lambda: ws.admin.items("/runs")[0]["calls"]["succeeded"])

    assert outside.call("pay")["status"] == "succeeded" and len(pay.inputs) == 1


def test_a_request_whose_caller_has_left_does_not_begin_an_ended_session_again(ws):
    ws.tool("pay")
    outside = Outside(ws, actions=["pay"])
    outside.call("pay", session="old")
    outside.end(session="old")

    locker = complete(asyncpg.connect(ws.deployment.database_url))
    try:
        complete(locker.execute("BEGIN; LOCK TABLE agent.sessions"))
        with pytest.raises(httpx2.ReadTimeout):
            body = {"tool": "pay", "session": "old"}
            httpx2.post(
                outside.caller.url("/gateway/coder/calls"), json=body, headers=outside.caller.headers, timeout=1
            )
        outside.caller.get("/me")  # By its answer, the server has seen that the connection was closed.
    finally:
        complete(locker.close())

    outside.call("pay", session="new")
    assert [run["session"] for run in ws.admin.items("/runs")] == ["old", "new"]


def test_equal_calls_in_a_row_each_run_whichever_replica_they_come_to(cluster_ws):
    count = cluster_ws.tool("count")
    outside, replicas = Outside(cluster_ws, actions=["count"]), cluster_ws.deployment.of("agent")

    made = [outside.call("count", via=replicas[n // 2 % len(replicas)]) for n in range(12)]

    assert len(replicas) > 1 and {call["status"] for call in made} == {"succeeded"}
    assert len({call["id"] for call in made}) == len(count.inputs) == 12


def test_a_call_id_names_one_call_for_the_whole_session(ws):
    pay = ws.tool("pay")
    outside = Outside(ws, actions=["pay"])

    first = outside.call("pay", {"n": 1}, callId="x")
    assert outside.call("pay", {"n": 1}, callId="y")["id"] != first["id"]
    has_let_go(ws, first)

    assert outside.call("pay", {"n": 1}, callId="x") == first
    assert outside.ask("pay", {"n": 2}, callId="x").status_code == 409
    outside.end()
    assert outside.call("pay", {"n": 2}, callId="x")["status"] == "succeeded"
    assert pay.inputs == [{"n": 1}, {"n": 1}, {"n": 2}]


def test_a_caller_action_is_allowed_once_with_its_secret_in_that_answer_alone(ws):
    ws.apply(actions=[{"name": "shell", "caller": True, "inputSchema": PIN}])
    asks(ws, "shell")
    outside, input = Outside(ws, actions=["shell"]), {"pin": "hush-hush"}

    made = outside.call("shell", input, wait=0)
    assert outside.report(made, result="early").status_code == 409
    ws.admin.decide_approval(outside.waits_on(made))
    assert outside.read(made)["status"] == "ready"
    answers = race(*[lambda: outside.call("shell", input, wait=0)] * 3)
    has_let_go(ws, made)

    assert sorted((each["status"], each["input"] == input) for each in answers) == [
        ("allowed", True),
        *[("running", False)] * 2,
    ]
    assert outside.report(made).status_code == 422
    assert [outside.report(made, result=text).json()["result"] for text in ("a.txt", "b.txt")] == ["a.txt"] * 2
    for table in ("journal", "session_calls", "sessions", "session_receipts", "schedule"):
        assert not ws.deployment.sql(f"SELECT 1 FROM agent.{table} t WHERE CAST(t AS text) LIKE '%hush-hush%'")


def test_the_caller_learns_the_input_that_an_approver_amended(ws):
    pay = ws.tool("pay", {"receipt": 1})
    ws.apply(actions=[{"name": "shell", "caller": True}])
    asks(ws, "*")
    outside = Outside(ws, actions=["pay", "shell"])

    for tool in ("pay", "shell"):
        ws.admin.decide_approval(outside.waits_on(outside.call(tool, {"n": 9}, wait=0)), amendedInput={"n": 1})
    paid, allowed = outside.call("pay", {"n": 9}), outside.call("shell", {"n": 9})

    assert (paid["result"], paid["input"], pay.inputs) == ({"receipt": 1}, {"n": 1}, [{"n": 1}])
    assert "amended" in paid["message"] and (allowed["status"], allowed["input"]) == ("allowed", {"n": 1})


def test_a_held_request_takes_a_caller_action_as_soon_as_it_is_approved(ws):
    ws.apply(actions=[{"name": "shell", "caller": True}])
    asks(ws, "shell")
    outside = Outside(ws, actions=["shell"])

    def approve():
        ws.admin.decide_approval(eventually(lambda: ws.admin.items("/agent/approvals"))[0]["id"])

    made, _ = race(lambda: outside.call("shell", wait=40), approve)

    assert made["status"] == "allowed"
    assert outside.report(made, error="No such file.").json()["status"] == "failed"


def test_a_caller_action_with_no_result_in_time_has_an_unknown_outcome(ws):
    ws.apply(actions=[{"name": "shell", "caller": True, "timeoutSeconds": 0.2}])
    outside = Outside(ws, actions=["shell"])

    late, lost = outside.call("shell", {"n": 1}), outside.call("shell", {"n": 2})
    questions = [ws.admin.get(f"/agent/approvals/{outside.waits_on(call)}") for call in (late, lost)]

    assert [question["kind"] for question in questions] == ["retry", "retry"]
    assert outside.report(late, result="done").json()["status"] == "succeeded"
    ws.admin.decide_approval(questions[1]["id"], "denied")
    assert outside.read(lost)["status"] == "unknown"


def test_ending_a_session_withdraws_what_waits_and_still_takes_a_result(ws):
    pay = ws.tool("pay")
    ws.apply(actions=[{"name": "shell", "caller": True}])
    asks(ws, "pay")
    outside = Outside(ws, actions=["pay", "shell"])
    waiting, taken = outside.call("pay", wait=0), outside.call("shell")
    asked = outside.waits_on(waiting)

    assert outside.end()["status"] == "succeeded"

    assert outside.call("pay", wait=0)["runId"] != waiting["runId"]
    assert (outside.read(waiting)["status"], outside.read(waiting)["reason"]) == ("refused", "withdrawn")
    eventually(lambda: ws.admin.get(f"/agent/approvals/{asked}")["resolution"] == "withdrawn")
    assert outside.report(taken, result=1).json()["status"] == "succeeded" and pay.inputs == []


def test_an_idle_session_ends_unless_it_holds_an_unsent_answer(ws):
    latch = Latch()
    ws.tool("read")
    ws.tool("slow", latch)
    outside = Outside(ws, actions=["read", "slow"], idleSeconds=0.2)
    unsent = outside.call("slow", session="unsent", wait=0)
    latch.open()

    Run(ws.admin, outside.call("read")["runId"]).ends("succeeded")
    kept_open = f"SELECT 1 FROM agent.journal WHERE root_id = '{unsent['runId']}' AND records LIKE '%keptOpen%'"
    eventually(lambda: ws.deployment.sql(kept_open))

    assert outside.call("slow", session="unsent")["id"] == unsent["id"]
    Run(ws.admin, unsent["runId"]).ends("succeeded")


def test_policy_sees_the_earlier_calls_and_denials_of_a_session_that_was_idle(ws):
    ws.tool("read"), ws.tool("mail")
    outside = Outside(ws, actions=["read", "mail"])
    has_let_go(ws, outside.call("read", {"table": "salaries"}))
    asks(ws, "mail", when="calls.exists(c, c.input.table == 'salaries')")

    made = outside.call("mail", wait=0)
    ws.admin.decide_approval(outside.waits_on(made), "denied")
    assert outside.read(made)["status"] == "denied"
    has_let_go(ws, made)

    assert outside.call("mail")["reason"] == "already_denied"


def test_a_new_session_leaves_a_rules_count_behind_and_not_a_budget(ws):
    ws.apply(
        actions=[{"name": "shell", "caller": True}],
        toolPolicy=[{"name": "once", "action": "shell", "refuseWhen": "size(calls) > 0"}],
        budgets=[{"name": "twice", "action": "shell", "limit": 2, "windowSeconds": 3600}],
    )
    outside = Outside(ws, actions=["shell"])
    outside.report(first := outside.call("shell"), result="Done.")
    has_let_go(ws, first)

    later = [outside.call("shell", session=session) for session in ("", "second", "third")]

    assert [call["reason"] or call["status"] for call in later] == ["policy_refused", "allowed", "over_budget"]


def test_a_skills_actions_are_listed_from_the_start_and_refused_until_it_is_active(ws):
    refund = ws.tool("refund")
    ws.agent("helper", say("Helped."))
    ws.apply(skills=[{"name": "Refunds", "instructions": "Be kind.", "activationMode": "Auto", "actions": ["refund"]}])
    outside = Outside(ws, acceptsSkills="All", skillActivationMode="Auto", subAgents=["helper"], instructions="Hello.")

    listed = outside.tools()
    assert [tool["name"] for tool in listed["items"]] == ["refund", "delegate", "propose_plan", "activate_skills"]
    assert "'Refunds'" in listed["items"][0]["description"] and listed["instructions"].startswith("Hello.")
    assert "activate_skills" in outside.call("refund")["message"] and refund.inputs == []

    assert "Be kind." in outside.call("activate_skills", {"skills": [{"name": "Refunds"}]})["message"]
    assert outside.call("refund")["status"] == "succeeded"
    assert outside.call("delegate", {"agent": "helper", "task": "Help"})["result"] == "Helped."
    assert (
        "Be kind." in outside.tools()["instructions"] and "Be kind." not in outside.tools(session="b")["instructions"]
    )


def test_external_agents_and_caller_actions_are_for_the_gateway_alone(ws):
    ws.apply(actions=[{"name": "shell", "caller": True}])
    outside = Outside(ws)
    model = ws.chat_agent("bot", say("Done."), actions=["shell"], subAgents=["coder"])

    refused = [
        ws.admin.request("POST", "/runs", {"agent": "coder", "input": "Go"}),
        ws.admin.request("POST", "/invocations", {"action": "shell"}),
        ws.admin.request("POST", "/routines", {"name": "r", "cron": "0 0 * * *", "agent": "coder", "input": "Go"}),
        outside.caller.request("POST", "/gateway/bot/calls", {"tool": "shell"}),
    ]
    ws.admin.start("bot").ends("succeeded")

    assert [answer.status_code for answer in refused] == [422] * 4
    assert not {"shell", "delegate"} & set(model.prompts[0].tools)
    warnings = str(ws.admin.get("/catalog/warnings"))
    assert "only an external agent" in warnings and "cannot delegate" in warnings


def test_the_client_has_a_method_for_each_route(ws):
    ws.apply(actions=[{"name": "shell", "caller": True}])
    caller = Outside(ws, actions=["shell"]).caller

    with Client(caller.url(), caller.key) as client:
        gate = client.gateway("coder", session="a/b")
        assert [(tool.name, tool.caller) for tool in gate.tools().items] == [("shell", True), ("propose_plan", False)]
        good, bad = gate.call("shell", {"snake_case": 1}), gate.call("shell", call_id="2", note="Why not?")
        assert (good.status, good.input, gate.get(good.id).status) == ("allowed", {"snake_case": 1}, "running")
        assert (gate.report_result(good.id, None).status, gate.report_error(bad.id, "No.").message) == (
            "succeeded",
            "No.",
        )
        assert gate.end().session == "a/b"
