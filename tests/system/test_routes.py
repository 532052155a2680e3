"""Every route under /v1, as a stranger, a member, an auditor and an admin. What it acts on is a fourth user's."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from tests.formats.documents import api_routes
from tests.support.deployment import http
from tests.support.furnished import furnish


class Attempt(NamedTuple):
    route: str
    statuses: tuple[int, int, int]
    """For the member, the auditor and the admin, who try in that order."""
    values: str = ""
    """The path's parameters, and after `?` the query. `$name` is an id from `furnish`, and `$me` the caller's name."""
    body: Any = None
    stranger: int = 401


ALL, CREATED, ADMINS, AUDITORS = (200, 200, 200), (201, 201, 201), (403, 403, 200), (403, 200, 200)
READERS, DECIDERS, NOBODY = (404, 200, 200), (404, 403, 200), (404, 404, 404)
CODE = {"code": "c", "codeVerifier": "v", "redirectUri": "r", "nonce": "n"}
STAND_IN = {"user": "owner", "until": "2099-01-01T00:00:00Z"}

ATTEMPTS = [
    # With no `oidc` setting these tell nobody anything, not even that the workspace exists.
    Attempt("GET /sign-in", NOBODY, stranger=404),
    Attempt("POST /sessions", NOBODY, body={"idToken": "t"}, stranger=404),
    Attempt("POST /sessions/code", NOBODY, body=CODE, stranger=404),
    Attempt("GET /me", ALL),
    Attempt("PUT /me/stand-in", ALL, body=STAND_IN),
    Attempt("DELETE /me/stand-in", ALL),
    Attempt("GET /stand-ins", ALL),
    Attempt("PUT /stand-ins/{user}", ADMINS, "member", STAND_IN),
    Attempt("DELETE /stand-ins/{user}", ADMINS, "member"),
    Attempt("GET /pause", ALL),
    Attempt("POST /pause", ADMINS, body={"agent": "voice"}),
    Attempt("POST /resume", ADMINS, body={"agent": "voice"}),
    Attempt("GET /grantees", ADMINS),
    Attempt("GET /keys", ALL),
    Attempt("POST /keys", CREATED, body={"user": "$me"}),
    Attempt("POST /keys", (403, 403, 201), body={"user": "owner"}),
    Attempt("DELETE /keys/{id}", (404, 404, 200), "$key"),
    Attempt("GET /catalog", ADMINS),
    Attempt("PUT /catalog", ADMINS, body={"roles": [{"name": "new"}]}),
    Attempt("GET /catalog/warnings", ADMINS),
    Attempt("GET /catalog/export", ADMINS),
    Attempt("GET /catalog/history", AUDITORS),
    Attempt("GET /catalog/{list}", ADMINS, "roles"),
    Attempt("GET /catalog/{list}/{name}", ADMINS, "roles spare"),
    Attempt("PUT /catalog/{list}/{name}", ADMINS, "roles other", {}),
    Attempt("DELETE /catalog/{list}/{name}", ADMINS, "roles spare"),
    Attempt("GET /secrets", ADMINS),
    Attempt("PUT /secrets/{name}", ADMINS, "new", {"value": "v"}),
    Attempt("DELETE /secrets/{name}", ADMINS, "spare"),
    Attempt("GET /agents", ALL),
    Attempt("PUT /agents/{agent}/skill-grants/{skill}", ADMINS, "bot Open", {"status": "Active"}),
    Attempt("GET /actions", ALL),
    Attempt("GET /tool-policy", ADMINS),
    Attempt("GET /budgets", AUDITORS),
    Attempt("GET /budgets/{name}", AUDITORS, "daily"),
    Attempt("POST /policy-trials", ADMINS, body={}),
    Attempt("POST /mcp-servers/{name}/import", (403, 403, 404), "none", {}),
    Attempt("POST /openapi/import", (403, 403, 422), body={"document": "swagger: '2.0'"}),
    Attempt("GET /skills", ALL),
    Attempt("POST /skills", CREATED, body={"name": "Of $me", "instructions": "Do it."}),
    Attempt("POST /skills/import", ALL, body=b"---\nname: From $me\n---\nDo it."),
    Attempt("POST /skills/import/private", ALL, body=b"---\nname: Only $me\n---\nDo it."),
    Attempt("POST /skills/import-many", ALL, body={"items": []}),
    Attempt("POST /skills/import", ADMINS, "?skillId=Spare", b"---\nname: Spare\n---\nDo it again."),
    *(
        attempt
        for rest, more in [("", ""), ("/versions", ""), ("/versions/{version}", "1"), ("/export", ""), ("/access", "")]
        for attempt in (
            Attempt(f"GET /skills/{{skill}}{rest}", ALL, f"Open {more}"),
            Attempt(f"GET /skills/{{skill}}{rest}", (404, 404, 200), f"Private {more}"),
        )
    ),
    Attempt("GET /skills/{skill}/access", AUDITORS, "Open ?user=owner"),
    Attempt("GET /skills/{skill}/explain", ALL, "Open ?agent=bot"),
    Attempt("GET /skills/{skill}/explain", AUDITORS, "Open ?agent=bot&user=owner"),
    Attempt("GET /skills/{skill}/explain", (404, 404, 200), "Private ?agent=bot"),
    Attempt("GET /skills/{skill}/agents", ALL, "Open"),
    Attempt("GET /skills/{skill}/agents", (404, 404, 200), "Private"),
    Attempt("GET /skills/{skill}/versions/{version}/files/{path}", NOBODY, "Open 1 none.md"),
    Attempt("POST /skills/{skill}/versions/{version}/restore", ADMINS, "Open 1"),
    Attempt("PUT /skills/{skill}/vouched/{member}", (403, 403, 404), "Open none"),
    Attempt("GET /shared-skills", ALL),
    Attempt("GET /shared-skills", AUDITORS, "?user=owner"),
    Attempt("PATCH /skills/{skill}", ADMINS, "Open", {"description": "New"}),
    Attempt("PATCH /skills/{skill}", (404, 404, 200), "Private", {"description": "New"}),
    Attempt("PUT /skills/{skill}/permissions", ADMINS, "Open", {"items": []}),
    Attempt("DELETE /skills/{skill}", ADMINS, "Spare"),
    Attempt("POST /runs", CREATED, body={"agent": "bot", "input": "Go"}),
    Attempt("POST /invocations", (403, 403, 201), body={"action": "wire"}),
    Attempt("POST /realtime-sessions", CREATED, body={"agent": "voice"}),
    Attempt("GET /gateway/{agent}/tools", ALL, "coder"),
    Attempt("POST /gateway/{agent}/end", NOBODY, "coder", {}),
    Attempt("POST /gateway/{agent}/calls", ALL, "coder", {"tool": "none"}),
    Attempt("GET /gateway/{agent}/calls/{id}", NOBODY, "coder $call"),
    Attempt("POST /gateway/{agent}/calls/{id}/result", NOBODY, "coder $call", {"result": 1}),
    Attempt("GET /runs", ALL),
    Attempt("GET /runs/{id}", READERS, "$ended"),
    Attempt("GET /runs/{id}/steps", READERS, "$ended"),
    Attempt("GET /runs/{id}/steps/{stepId}", READERS, "$ended $step"),
    Attempt("GET /runs/{id}/events", READERS, "$ended"),
    Attempt("POST /runs/{id}/answer", (404, 403, 403), "$waiting", {"id": "$question", "answer": "Because"}),
    Attempt("POST /runs/{id}/cancel", DECIDERS, "$cancellable"),
    Attempt("POST /runs/cancel", ALL, "?agent=none"),
    Attempt("POST /runs/cancel", ADMINS, "?agent=none&user=owner"),
    Attempt("POST /runs/{id}/undo", (404, 403, 409), "$ended"),
    Attempt("DELETE /runs/{id}", (404, 403, 204), "$spare"),
    Attempt("PUT /search-documents/{scope}/{id}", (403, 403, 204), "docs new", {"title": "New", "text": "Words"}),
    Attempt("DELETE /search-documents/{scope}/{id}", (403, 403, 204), "docs spare"),
    Attempt("GET /agent/plans", ALL),
    Attempt("GET /agent/plans/{id}", READERS, "$plan"),
    Attempt("GET /agent/plans/{id}/amendments", READERS, "$plan"),
    Attempt("POST /agent/plans/resolve", DECIDERS, body={"planId": "$plan", "decision": "deny"}),
    Attempt("GET /agent/approvals", ALL),
    Attempt("GET /agent/approvals/{id}", READERS, "$approval"),
    Attempt("POST /agent/approvals/{id}/touch", DECIDERS, "$approval"),
    Attempt("POST /agent/approvals/resolve", DECIDERS, body={"approvalId": "$approval", "decision": "denied"}),
    Attempt("POST /agent/approvals/resolve-many", ALL, body={"items": []}),
    Attempt("POST /agent/approvals/{id}/reopen", DECIDERS, "$reopenable"),
    Attempt("GET /agent/notifications", ADMINS),
    Attempt("POST /agent/notifications/{name}/test", (403, 403, 404), "none"),
    # These take Slack's signature or an e-mail's token, and no key opens them.
    Attempt("POST /agent/slack/{name}", NOBODY, "none", stranger=404),
    Attempt("GET /agent/link", NOBODY, stranger=404),
    Attempt("POST /agent/link/resolve", NOBODY, body={"decision": "denied", "items": [{"id": "$plan"}]}, stranger=404),
    Attempt("GET /agent/standing-approvals", ALL),
    Attempt("GET /agent/standing-approvals/{id}", READERS, "$standing"),
    Attempt("DELETE /agent/standing-approvals/{id}", DECIDERS, "$standing"),
    Attempt("GET /usage", AUDITORS),
    Attempt("GET /connections", ALL),
    Attempt("GET /connections", ADMINS, "?user=owner"),
    Attempt("POST /connections", NOBODY, body={"name": "none", "redirectUri": "http://127.0.0.1/callback"}),
    Attempt("POST /connections/callback", (422, 422, 422), body={"state": "s", "code": "c"}),
    Attempt("DELETE /connections/{name}", (403, 403, 404), "none ?user=owner"),
    Attempt("GET /conversations", ALL),
    Attempt("GET /conversations/{id}/messages", ALL, "chat"),
    Attempt("GET /conversations/{id}/skills", ALL, "chat"),
    Attempt("DELETE /conversations/{id}/skills/{skill}", NOBODY, "chat Open"),
    Attempt("GET /routines", ALL),
    Attempt("POST /routines", CREATED, body={"name": "r", "cron": "0 0 29 2 *", "agent": "bot", "input": "Go"}),
    Attempt("GET /routines/{id}", NOBODY, "$routine"),
    Attempt("DELETE /routines/{id}", NOBODY, "$routine"),
    Attempt("GET /audit", AUDITORS),
    Attempt("GET /audit/verify", AUDITORS),
    Attempt("GET /audit/checkpoint", AUDITORS),
    Attempt("GET /audit/summary", AUDITORS),
    Attempt("GET /audit/schemas", ALL),
    Attempt("POST /mcp", ALL, body={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    Attempt("POST /mcp/{agent}", ALL, "coder", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    Attempt("GET /mcp/{agent}", (405, 405, 405), "coder"),
    Attempt("DELETE /mcp/{agent}", (405, 405, 405), "coder"),
    Attempt("GET /mcp", (405, 405, 405)),
    Attempt("DELETE /mcp", (405, 405, 405)),
]


def filled_in(value, names):
    match value:
        case dict():
            return {key: filled_in(item, names) for key, item in value.items()}
        case bytes():
            return filled_in(value.decode(), names).encode()
        case str():
            return re.sub(r"\$(\w+)", lambda name: names[name[1]], value)
    return value


def request_for(attempt, names):
    values, _, query = filled_in(attempt.values, names).partition("?")
    method, path = attempt.route.split()
    path = re.sub(r"\{\w+\}", "{}", path).format(*values.split())
    return method, f"{path}?{query}" if query else path, filled_in(attempt.body, names)


def test_every_route_is_in_the_table():
    assert {attempt.route for attempt in ATTEMPTS} == {f"{route.method} {route.path}" for route in api_routes()}


def test_each_route_answers_each_kind_of_caller_as_the_table_says(ws, workspace_on):
    ids = furnish(ws)
    ids["step"] = ws.admin.items(f"/runs/{ids['ended']}/steps")[0]["id"]
    outsider = replace(workspace_on(ws.deployment).admin, workspace=ws.path)
    callers = [outsider, ws.user("member"), ws.user("auditor", roles=["auditors"]), ws.admin]
    with_run_keys = [outsider, *(ws.key(caller.name, scopes=["run"]) for caller in callers[1:])]
    wrong = []
    for attempt in ATTEMPTS:
        headers = {"Accept": "application/json, text/event-stream"}
        headers |= {"Content-Type": "text/markdown"} if isinstance(attempt.body, bytes) else {}
        method, path, body = request_for(attempt, ids | {"me": "nobody"})
        content = {"content" if isinstance(body, bytes) else "json": body}
        found = [http.request(method, ws.admin.url(path), headers=headers, **content).status_code]
        for caller in with_run_keys if re.search("/(gateway|mcp)/", attempt.route) else callers:
            found.append(caller.request(*request_for(attempt, ids | {"me": caller.name}), headers=headers).status_code)
        if found != (expected := [attempt.stranger, attempt.stranger, *attempt.statuses]):
            wrong.append(f"{attempt.route} {attempt.values}: {found}, not {expected}")
    assert not wrong, "\n".join(wrong)


def test_lists_hold_only_what_the_caller_may_see(ws):
    ids = furnish(ws)
    callers = [ws.user("member"), ws.user("auditor", roles=["auditors"]), ws.admin]
    ws.admin.get(f"/agent/plans/{ids['plan']}"), ws.admin.get(f"/agent/approvals/{ids['approval']}")

    def who_finds(path, wanted=""):
        return [caller.name for caller in callers if any(wanted in str(item) for item in caller.items(path))]

    for path in ("/runs", "/agent/plans", "/agent/approvals", "/agent/standing-approvals"):
        assert who_finds(path) == ["auditor", "admin"]
    for path in ("/conversations", "/conversations/chat/messages", "/routines"):
        assert who_finds(path) == []
    assert who_finds("/keys", ids["key"]) == who_finds("/skills", "Private") == who_finds("/actions") == ["admin"]


# The scopes that open each route, besides `read`, which opens every GET. The first pattern that matches counts, and
# `agents` marks routes that take a key with `agents`. Any other route is closed to all keys with scopes or agents.
SCOPES = {
    "GET /(me|pause|agents|audit/schemas)": "run decide read manage agents",
    "POST /invocations|GET /conversations.*": "run",
    "GET /actions": "run manage",
    "DELETE /runs/{id}": "agents",
    ".* /(runs.*|realtime-sessions|gateway/.*)": "run agents",
    "GET /agent/(plans|approvals).*": "run decide agents",
    "POST /agent/approvals/{id}/reopen": "manage agents",
    "POST /agent/(plans|approvals)/.*": "decide agents",
    ".* /(agent/standing-approvals.*|me/stand-in|stand-ins.*)": "decide",
    ".* /agent/notifications.*": "manage",
    "POST /keys|.* /routines.*": "manage agents",
    ".* /(budgets|policy-trials).*": "manage",
    "POST /(pause|resume)": "manage",
    ".* /(keys|grantees|catalog|secrets|agents/|tool-policy|mcp-servers|openapi|skills|shared-skills).*": "manage",
}


def test_each_route_is_open_to_the_scopes_that_the_table_gives(ws):
    ws.agent("x")
    keys = {scope: ws.key(scopes=[scope]) for scope in ("run", "decide", "read", "manage")}
    keys["agents"] = ws.key(scopes=["run", "decide", "read", "manage"], agents=["x"])
    gateway_keys = keys | {"agents": ws.key(scopes=["run"], agents=["x"])}
    keyless = {attempt.route for attempt in ATTEMPTS if attempt.stranger != 401}
    wrong = []
    # The console's MCP endpoints pass the key on to the API, which checks it.
    for route in (route for route in api_routes() if route.service != "console"):
        if (name := f"{route.method} {route.path}") in keyless:
            continue
        listed = next((scopes for pattern, scopes in SCOPES.items() if re.fullmatch(pattern, name)), "").split()
        expected = {*listed, "read"} if route.method == "GET" else set(listed)
        if expected == {"agents"}:  # It needs a key with no scopes, and this one has them.
            expected = set()
        # The ids name nothing and the body is empty, so a request that is let in changes nothing.
        path, body = re.sub(r"\{\w+\}", "x", route.path), None if route.method == "GET" else []
        callers = gateway_keys if route.path.startswith("/gateway") else keys
        found = {
            scope for scope, key in callers.items() if "out_of_scope" not in key.request(route.method, path, body).text
        }
        if found != expected:
            wrong.append(f"{name} is open to {sorted(found)}, not {sorted(expected)}")
    assert not wrong, "\n".join(wrong)
