"""The main job, with every service in its own process: from a request on Kafka to its result and its record there."""

import hashlib
import json

from tests.support import call, eventually, propose, say, step


def request(ws, request_id, **fields):
    asked = {"org": ws.org, "workspace": ws.name, "user": "ana", "agent": "bot", "input": "Refund order 7"}
    return asked | {"requestId": request_id} | fields


def updates(ws, type, count=1):
    """Delivery is at least once, and a repeat has the same id."""

    def arrived():
        events = ws.deployment.topics.events("run-updates", source=f"/{ws.path}", type=f"sayso.run.{type}")
        distinct = list({event["id"]: event["data"] for event in events}.values())
        return len(distinct) >= count and distinct

    return eventually(arrived, f"{count} update(s) of type {type}", timeout=60)


def audit_chain(ws, until):
    def arrived():
        records = [each for each in ws.deployment.topics.records("audit") if each.key == f"/{ws.path}".encode()]
        chain = {int(dict(each.headers)["sayso-sequence"]): each for each in records}
        types = {json.loads(each.value)["type"] for each in records}
        return types >= until and len(chain) == max(chain) and [chain[n] for n in sorted(chain)]

    return eventually(arrived, "the audit's events", timeout=60)


def test_a_request_on_kafka_runs_once_its_plan_is_approved(cluster_ws):
    ws, ana = cluster_ws, cluster_ws.user("ana", viaKafka=True)
    refund = ws.tool("refund", {"receipt": "R-1"})
    ws.apply(skills=[{"name": "Refunds", "instructions": "Refund at most {{ 50 }} euros.", "actions": ["refund"]}])
    turns = call("refund", cents=1250), propose(step("refund", cents=1250)), call("refund", cents=1250), say("Refunded")
    model = ws.chat_agent("bot", *turns, acceptsSkills="All")
    asked = request(ws, "ticket-7", planMode=True, requestedSkills=["Refunds"], context={"ticket": 7})

    ws.deployment.topics.write("run-requests", asked, asked)
    [waiting] = updates(ws, "waiting")
    [wait] = waiting["waitingOn"]
    plan = ana.get(f"/agent/plans/{wait['id']}")
    assert (plan["steps"][0]["input"], plan["skills"][0]["skillName"]) == ({"cents": 1250}, "Refunds")
    assert "Refund at most {{ 50 }} euros." in model.prompts[0].system
    assert refund.inputs == []

    ws.admin.decide_plan(plan["id"])
    [run] = updates(ws, "succeeded")
    assert (run["id"], run["requestId"], run["context"]) == (waiting["id"], "ticket-7", {"ticket": 7})
    assert (run["output"], refund.inputs, refund.requests[0].headers["Sayso-User"]) == (
        "Refunded",
        [{"cents": 1250}],
        "ana",
    )
    assert "R-1" in model.prompts[-1].results[-1]
    assert ws.deployment.topics.records("run-resumes")

    story = "run.started skill.activated step.refused plan.proposed plan.approved action.started action.succeeded"
    types = {f"sayso.{name}" for name in [*story.split(), "run.succeeded"]}
    previous, actors = b"", {}
    for record in audit_chain(ws, until=types):
        previous = hashlib.sha256(previous + record.value).hexdigest().encode()
        assert dict(record.headers)["sayso-hash"] == previous
        assert b"cents" not in record.value
        if (event := json.loads(record.value)).get("subject") == run["id"]:
            actors.setdefault(event["type"], []).append(event["data"]["actor"])
    assert {type: actors[type] for type in types} == {type: ["ana"] for type in types} | {
        "sayso.plan.approved": ["admin"]
    }
    assert [each["id"] for each in ana.items("/runs")] == [run["id"]]


def test_bad_requests_are_answered_and_hold_up_nothing(cluster_ws):
    ws, topics = cluster_ws, cluster_ws.deployment.topics
    ws.user("ana", viaKafka=True)
    ws.agent("bot", say("Done"))
    unreadable = [b"\xff not JSON " + ws.name.encode(), json.dumps([ws.name]).encode()]
    unreadable.append(json.dumps(request(ws, None)).encode())
    refused = {
        "who": {"user": "admin"},
        "what": {"agent": "nobody"},
        "how": {"colour": "red", "context": {"ticket": 7}},
    }

    topics.write("run-requests", *unreadable, *(request(ws, id, **fields) for id, fields in refused.items()))
    rejections = {each["requestId"]: each for each in updates(ws, "rejected", 3)}
    assert {id: each["error"]["code"] for id, each in rejections.items()} == {
        "who": "forbidden",
        "what": "not_found",
        "how": "invalid",
    }
    assert ("colour" in rejections["how"]["error"]["message"], rejections["how"]["context"]) == (True, {"ticket": 7})

    # A rejection is final for its requestId, even if the request is corrected.
    topics.write("run-requests", request(ws, "what"), request(ws, "good"))
    updates(ws, "succeeded")
    assert [run["requestId"] for run in ws.admin.items("/runs")] == ["good"]

    def dead_letters():
        letters = {each.value: dict(each.headers) for each in topics.records("dead-letters")}
        return letters.keys() >= set(unreadable) and [letters[value] for value in unreadable]

    for headers in eventually(dead_letters):
        assert headers["sayso-topic"].decode() == topics.name("run-requests")
        assert headers["sayso-error"]
