"""Puts one run through a whole deployment, by its one address. It needs nothing but Python.

    SAYSO_URL=https://HOST/v1/ORG/WORKSPACE SAYSO_KEY=AN_ADMINS_KEY python3 deploy/story.py

It adds users, a skill and an agent, so give it a workspace of its own.
"""

import json
import os
import re
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from http.client import HTTPResponse
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen

SEARCH = {"scope": "handbook", "query": "damaged"}
RULE = "A damaged item is refunded in full."
ANSWER = "We refund it in full."
SKILL = "---\nname: returns\ndescription: Knows the rules for returns.\n---\nLook in the handbook first.\n"
PLAN = {"title": "Read the handbook", "steps": [{"summary": "Search it", "capability": "search", "input": SEARCH}]}
TURNS = [
    {"calls": [{"name": "propose_plan", "arguments": PLAN}]},
    {"calls": [{"name": "search", "arguments": SEARCH}]},
    {"text": ANSWER},
]
APPROVERS = {"users": ["ben"]}
WORKSPACE = {
    "users": [{"name": "ana"}, {"name": "ben"}],
    "searchScopes": [{"name": "handbook", "grants": [{"user": "ana", "access": "Search"}]}],
    "actions": [{"name": "search", "builtin": "scoped_search"}],
    "toolPolicy": [{"name": "ask-ben", "action": "search", "requiresApproval": True, "approvers": APPROVERS}],
    "models": [{"name": "script", "provider": "scripted", "turns": TURNS}],
    "agents": [
        {
            "name": "support",
            "model": "script",
            "actions": ["search"],
            "acceptsSkills": "All",
            "searchScopeAccess": "All",
            "requirePlanMode": True,
            "planApprovers": APPROVERS,
        }
    ],
}


class Api:
    def __init__(self, url: str, key: str) -> None:
        self.url, self.key = url, key

    def __call__(self, method: str, path: str, body: Any = None, kind: str = "application/json") -> Any:
        data = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": kind}
        headers["Accept"] = "application/json, text/event-stream"
        with urlopen(Request(self.url + path, data, headers, method=method), timeout=90) as response:
            return json.loads(response.read() or "null")

    def for_user(self, name: str) -> "Api":
        return Api(self.url, self("POST", "/keys", {"user": name})["key"])


class Browser:
    def __init__(self, origin: str) -> None:
        self._origin, self._opener = origin, build_opener(HTTPCookieProcessor())

    def open(self, path: str, form: dict[str, str] | None = None) -> HTTPResponse:
        response: HTTPResponse = self._opener.open(self._origin + path, form and urlencode(form).encode(), timeout=90)
        return response

    def read(self, path: str, form: dict[str, str] | None = None) -> str:
        with self.open(path, form) as response:
            return response.read().decode()

    def submit(self, path: str, **fields: str) -> str:
        hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', self.read(path)))
        return self.read(path, hidden | fields)


def events_of(stream: HTTPResponse) -> Iterator[tuple[str, Any]]:
    name = ""
    for line in stream:
        field, _, value = line.decode().strip().partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)


def next_wait(events: Iterator[tuple[str, Any]], kind: str) -> str:
    for name, data in events:
        if name == "run" and (waits := [wait["id"] for wait in data["waitingOn"] if wait["kind"] == kind]):
            return str(waits[0])
    sys.exit(f"FAILED: the stream ended before the run waited on its {kind}.")


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok  {what}", flush=True)


def soon(check: Callable[[], bool]) -> bool:
    """Reads across services may lag by a moment."""
    give_up = time.monotonic() + 60
    while not (holds := check()) and time.monotonic() < give_up:
        time.sleep(0.2)
    return holds


def status_of(url: str) -> int:
    try:
        with urlopen(url, timeout=30) as response:
            return int(response.status)
    except HTTPError as error:
        return error.code


def tell(url: str, admin_key: str) -> None:
    origin, _, workspace = url.partition("/v1/")
    admin, browser, home = Api(url, admin_key), Browser(origin), f"/w/{workspace}"

    admin("PUT", "/catalog", WORKSPACE)
    if "returns" not in [skill["name"] for skill in admin("GET", "/skills")["items"]]:
        admin("POST", "/skills/import", SKILL, "text/markdown")
    admin("PUT", "/search-documents/handbook/returns", {"title": "Returns", "text": RULE})
    ana, ben = admin.for_user("ana"), admin.for_user("ben")

    page = browser.submit("/sign-in", workspace=workspace, key=ben.key)
    styles = re.findall(r'href="(/static/[^"]+\.css[^"]*)"', page)
    expect("/sign-out" in page and styles and browser.read(styles[0]), "ben signs in to the console")

    conversation = str(uuid.uuid4())
    asked = {"agent": "support", "input": "It came damaged.", "requestedSkills": ["returns"]}
    run = ana("POST", "/runs?wait=60", asked | {"conversationId": conversation})
    expect(run["status"] == "waiting", "ana's run proposes a plan, and waits")
    with browser.open(f"{home}/runs/{run['id']}/events") as stream:
        events = events_of(stream)
        browser.submit(f"{home}/plans/{next_wait(events, 'plan')}", decision="approve")
        approval = next_wait(events, "approval")
        print("ok  ben approves it in the console, and the page hears at once that the call asks too", flush=True)
        call = {"name": "agent.approval.resolve", "arguments": {"approvalId": approval, "decision": "approved"}}
        result = ben("POST", "/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})["result"]
        expect(not result.get("isError"), "ben approves the call over MCP")
        ends = [data["output"] for name, data in events if name == "run" and data["status"] == "succeeded"]
        expect(ends == [ANSWER], "the stream ends with the run's answer")

    steps = ana("GET", f"/runs/{run['id']}/steps")["items"]
    results = [step["output"]["results"][0]["text"] for step in steps if step["type"] == "Actions"]
    expect(results == [RULE], "the tool ran once")
    expect(any(step["type"] == "Skill" and step["status"] == "succeeded" for step in steps), "the skill was active")

    def said() -> list[str]:
        known = conversation in [each["id"] for each in ana("GET", "/conversations")["items"]]
        return [m["content"] for m in ana("GET", f"/conversations/{conversation}/messages")["items"]] if known else []

    def audited() -> set[str]:
        return {item["event"]["type"] for item in admin("GET", f"/audit?runId={run['id']}")["items"]}

    expect(soon(lambda: said() == [asked["input"], ANSWER]), "the conversation has both messages")
    wanted = {"sayso.plan.approved", "sayso.approval.approved", "sayso.action.succeeded", "sayso.run.succeeded"}
    expect(soon(lambda: wanted <= audited()) and admin("GET", "/audit/verify")["ok"], "the audit has it all, chained")
    expect(status_of(f"{origin}/metrics") == 404, "metrics are not public")


if __name__ == "__main__":
    if "/v1/" not in os.environ.get("SAYSO_URL", "") or not os.environ.get("SAYSO_KEY"):
        sys.exit(__doc__)
    try:
        tell(os.environ["SAYSO_URL"].rstrip("/"), os.environ["SAYSO_KEY"])
    except HTTPError as error:
        sys.exit(f"FAILED: {error.url} gave {error.code}: {error.read()[:2000].decode(errors='replace')}")
    except URLError as error:
        sys.exit(f"FAILED: SAYSO_URL is out of reach: {error.reason}")
