"""Following a run from a replica that does not hold it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.support import Latch, call, say
from tests.support.deployment import http


@contextmanager
def following(caller, run_id, via, headers=None):
    """Gives the stream's blocks, each as a dict of its fields."""

    def blocks(lines):
        block = {}
        for line in lines:
            name, _, value = line.partition(": ")
            if line:
                block[name] = json.loads(value) if name == "data" else value
            else:
                yield from [block] if "event" in block else []
                block = {}

    url = caller.url(f"/runs/{run_id}/events", via)
    with http.stream("GET", url, headers=caller.headers | (headers or {})) as response:
        assert response.headers["Content-Type"].startswith("text/event-stream")
        yield blocks(response.iter_lines())


def test_a_long_poll_ends_when_the_run_waits_anew_or_ends(cluster_ws):
    ws, (here, there) = cluster_ws, cluster_ws.deployment.of("agent")
    ws.agent("bot", call("ask_user", question="Which?"), call("ask_user", question="Sure?"), say("Done"))
    run = ws.admin.post("/runs?wait=60", {"agent": "bot", "input": "Help"}, via=here)
    path = f"/runs/{run['id']}"
    assert ws.admin.get(path, wait=0.05, after=run["version"]) == run

    seen = []
    with ThreadPoolExecutor() as threads:
        for _ in range(2):
            poll = threads.submit(ws.admin.request, "GET", path, query={"wait": 60, "after": run["version"]}, via=there)
            ws.admin.post(f"{path}/answer", {"id": run["waitingOn"][0]["id"], "answer": "Yes"}, via=here)
            run = poll.result().json()
            seen.append((run["status"], [wait["question"] for wait in run["waitingOn"]]))
    assert seen == [("waiting", ["Sure?"]), ("succeeded", [])]


def test_events_bring_live_text_and_carry_on_from_the_last_id(cluster_ws):
    ws, (here, there) = cluster_ws, cluster_ws.deployment.of("agent")
    ws.tool("look")
    ws.chat_agent("bot", call("look"), latch := Latch(say("All is well.\n\ndata: é")), actions=["look"])
    run = ws.admin.post("/runs", {"agent": "bot", "input": "Help"}, via=here)
    latch.wait_for_callers()

    with following(ws.admin, run["id"], there) as stream:
        first = [next(stream)]
        latch.open()
        events = [*first, *stream]
    assert "".join(each["data"]["text"] for each in events if each["event"] == "text") == "All is well.\n\ndata: é"
    lasting = [each for each in events if each["event"] != "text"]
    steps = {each["data"]["id"]: each["data"] for each in lasting if each["event"] == "step"}
    assert list(steps.values()) == ws.admin.items(f"/runs/{run['id']}/steps")
    assert lasting[-1]["data"] == ws.admin.get(f"/runs/{run['id']}")

    cut = next(n for n, each in enumerate(lasting) if "id" in each)
    with following(ws.admin, run["id"], here, {"Last-Event-ID": lasting[cut]["id"]}) as stream:
        assert list(stream) == lasting[cut + 1 :]
