"""A workspace that asks for too much is held back, and holds no other back."""

import json
import time
from datetime import datetime

from tests.hostile.given import KB, count, kafka_request, updates
from tests.support import Latch, call, eventually, race, say, together


def test_what_is_too_large_for_a_topic_is_rejected_or_cut(lone_ws):
    ws, long = lone_ws, "x" * 200 * KB
    ws.agent("fits", say(long))
    ws.agent("talks", say(long * 2))
    ws.agent("asks", together(call("ask_user", question=long), call("ask_user", question=long)))

    def of_size(name, size):
        return json.dumps(kafka_request(ws, name, "fits")).encode().ljust(size)

    requests = [of_size("at", 512 * KB), of_size("past", 512 * KB + 1)]
    ws.deployment.topics.write("run-requests", *requests, *(kafka_request(ws, a, a) for a in ("talks", "asks")))
    eventually(lambda: len(updates(ws, "succeeded")) == 2 and updates(ws, "waiting") and updates(ws, "rejected"))

    ended, waiting = updates(ws, "succeeded"), updates(ws, "waiting")["asks"]
    assert updates(ws, "rejected")["past"]["error"]["code"] == "too_large"
    assert (ended["at"]["output"], ended["at"]["cut"]) == (long, [])
    assert ended["talks"]["cut"] == ["output"]
    assert len(ended["talks"]["output"].encode()) <= 256 * KB
    assert ws.admin.get(f"/runs/{ended['talks']['id']}")["output"] == long * 2
    assert waiting["cut"] == ["waitingOn"]
    assert [wait["question"] for wait in waiting["waitingOn"]] == [None, None]


def test_past_max_queued_runs_http_is_refused_and_kafka_waits(lone_ws):
    ws, latch = lone_ws, Latch()
    ws.tool("hold", latch)
    ws.agent("bot", call("hold"), say("Done"), actions=["hold"])
    runs = [ws.admin.start("bot") for _ in range(2)]
    latch.wait_for_callers(2)
    ws.apply(settings={"maxQueuedRuns": 3})
    runs += [ws.admin.start("bot") for _ in range(3)]

    for path, body in (("/runs", {"agent": "bot", "input": "Go"}), ("/invocations", {"action": "hold"})):
        refused = ws.admin.request("POST", path, body)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert "maxQueuedRuns" in refused.json()["error"]["message"]
    ws.deployment.topics.write("run-requests", kafka_request(ws, "late"))
    eventually(lambda: len(ws.admin.items("/runs", status="queued")) == 4)

    latch.open()
    eventually(lambda: "late" in updates(ws, "succeeded"))
    for run in runs:
        run.ends("succeeded")
    ws.admin.start("bot").ends("succeeded")


def test_past_max_requests_per_second_http_is_refused_and_kafka_waits(lone_ws, workspace_on):
    ws, other = lone_ws, workspace_on(lone_ws.deployment)
    ws.agent("bot", say("Done"))
    ws.apply(settings={"maxRequestsPerSecond": 2})

    began = time.monotonic()
    answers = race(*[lambda: ws.admin.request("GET", "/me")] * 30)
    allowance = 2 + 2 * (time.monotonic() - began)
    refused = [answer for answer in answers if not answer.is_success]
    assert 1 <= len(answers) - len(refused) <= allowance
    assert {(answer.status_code, answer.headers["Retry-After"]) for answer in refused} == {(429, "1")}
    assert all(answer.is_success for answer in race(*[lambda: other.admin.request("GET", "/me")] * 10))

    ws.deployment.topics.write("run-requests", *(kafka_request(ws, str(n)) for n in range(6)))
    eventually(lambda: len(updates(ws, "succeeded")) == 6)
    runs = updates(ws, "succeeded")
    waited = datetime.fromisoformat(runs["5"]["finishedAt"]) - datetime.fromisoformat(runs["0"]["createdAt"])
    assert waited.total_seconds() >= 1.9  # Two at once, and then one each half second.
    assert updates(ws, "rejected") == {}


def test_ten_thousand_queued_runs_do_not_starve_another_workspace(lone_ws, workspace_on):
    """Last in this module, since it leaves most of them queued."""
    busy, lone, latch = lone_ws, lone_ws.deployment, Latch()
    busy.tool("hold", latch, timeoutSeconds=600)
    busy.agent("bot", call("hold"), say("Done"), actions=["hold"])
    quiet = workspace_on(lone)
    quiet.agent("bot", say("Done"))
    lone.topics.write("run-requests", *(kafka_request(busy, str(n)) for n in range(10_002)))
    eventually(lambda: count(lone, "agent.schedule WHERE workspace = $1", busy.path) == 10_002, timeout=120)
    latch.wait_for_callers(2)
    runs = [quiet.admin.start("bot") for _ in range(10)]
    assert {run.read()["status"] for run in runs} == {"queued"}

    latch.open()

    last = max(datetime.fromisoformat(run.ends("succeeded")["finishedAt"]) for run in runs)
    assert count(lone, "agent.runs WHERE workspace = $1 AND finished_at < $2", busy.path, last) < 100
