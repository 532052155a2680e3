"""Schemathesis, on the OpenAPI document that a running sayso serves.

Only the catalog can give sayso an address to connect to. Every PUT /catalog here is a dry run, so the workspace keeps
the one address that it starts with, a tool on loopback, and has no issuer, MCP server or model to call.
"""

import re
from itertools import count

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from tests.catalog.given import skill_md, upload, zipped
from tests.support.deployment import http
from tests.support.furnished import furnish
from tests.support.outside import Outside

pytestmark = pytest.mark.long

EXAMPLES = 5
YEARLY = "0 0 29 2 *"
SETTINGS = settings(
    derandomize=True, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
schemathesis.serializer.alias(["text/markdown", "application/zip"], "application/octet-stream")


def in_workspace(document, ws):
    """The test gives the workspace and the key, so that no effort goes into requests that end at 401."""
    for operations in document["paths"].values():
        for operation in operations.values():
            operation.pop("security", None)
            operation["parameters"] = [
                p for p in operation.get("parameters", ()) if p["name"] not in ("org", "workspace")
            ]
    paths = {path.replace("{org}/{workspace}", ws.path): each for path, each in document["paths"].items()}
    return document | {"paths": paths}


def more_to_find(ws):
    """Adds what some routes need beyond `furnish`, and returns the ids. Only its owner finds a routine or a call."""
    ids = furnish(ws)
    bundle = zipped({"SKILL.md": skill_md("Bundle", "actions: [wire]"), "notes.md": "Notes."})
    assert upload(ws.admin, bundle).is_success
    routine = {"name": "own", "cron": YEARLY, "agent": "bot", "input": "Go"}
    return ids | {
        "routine": ws.admin.post("/routines", routine)["id"],
        "call": Outside(ws).call("none")["id"],
        "step": ws.admin.items(f"/runs/{ids['ended']}/steps")[0]["id"],
    }


def real_values(route, ids):
    """Names of things that exist, and text of the right form. Without them most requests would end at 404 or 422."""
    usual = {"agent": "bot", "action": "wire", "user": "owner", "skill": "Bundle", "scope": "docs", "id": "chat"}
    usual |= {"planId": ids["plan"], "approvalId": ids["approval"], "runId": ids["ended"], "stepId": ids["step"]}
    usual |= {"version": 1, "path": "notes.md", "member": "wire", "cron": YEARLY, "timezone": "UTC"}
    by_route = {
        "/answer": {"id": ids["waiting"]},
        "POST .*/runs/{id}/cancel": {"id": ids["cancellable"]},
        "/runs": {"id": ids["ended"]},
        "/plans": {"id": ids["plan"]},
        "/standing-approvals": {"id": ids["standing"]},
        "/reopen": {"id": ids["reopenable"]},
        "/approvals": {"id": ids["approval"]},
        "/keys": {"id": ids["key"]},
        "/routines": {"id": ids["routine"]},
        "/realtime": {"agent": "voice"},
        "/gateway": {"agent": "coder", "id": ids["call"], "session": "", "tool": "none"},
        "/budgets": {"name": "daily"},
        "/secrets": {"name": "spare"},
        "/catalog/{list}": {"list": "roles", "name": "spare"},
        "/stand-in": {"until": "2099-01-01T00:00:00Z"},
        "DELETE .*/skills/{skill}": {"skill": "Spare"},
    }
    return usual | next((values for pattern, values in by_route.items() if re.search(pattern, route)), {})


def efforts(operation):
    """How many valid and invalid requests to make. Where all input is free text, none can be invalid."""
    definition = operation.definition.raw
    if "application/json" in definition.get("requestBody", {}).get("content", {}):
        return dict.fromkeys(GenerationMode, 2 * EXAMPLES)
    query = [each for each in definition.get("parameters", ()) if each["in"] == "query"]
    if any(word in str(query) for word in ("'integer'", "'boolean'", "'enum'")):
        return dict.fromkeys(GenerationMode, EXAMPLES)
    return {GenerationMode.POSITIVE: EXAMPLES if operation.query or len(operation.path_parameters) else 1}


def cases(operation, mode):
    """Text in a path cannot be made invalid, so for invalid requests the path is given."""
    path = {"path_parameters": {each.name: "1" for each in operation.path_parameters}}
    return operation.as_strategy(generation_mode=mode, **(path if mode == GenerationMode.NEGATIVE else {}))


def aim(case, real):
    case.query = dict(case.query or {})
    for part in (case.path_parameters, case.query, case.body):
        if isinstance(part, dict):
            part.update({name: value for name, value in real.items() if type(part.get(name)) is type(value)})
    if real:
        case.query.pop("cursor", None)
        if case.path.endswith("/stand-ins/{user}"):
            case.path_parameters["user"] = "admin"  # Nobody can stand in for themselves.
        if case.media_type in ("text/markdown", "application/zip"):
            text = getattr(case.body, "data", case.body)
            case.media_type, case.body = "text/markdown", skill_md(case.operation.path.rpartition("/")[2]) + text
    if "/runs/" in case.path and "wait" in case.query:
        case.query["wait"] = case.query["wait"] if real else 0
    if case.method == "PUT" and "/catalog" in case.path:
        case.query["dryRun"] = "true"


@pytest.mark.timeout(400)
def test_no_request_makes_the_server_fail(ws):
    ids, [server] = more_to_find(ws), ws.deployment.replicas
    document = in_workspace(http.get(f"{server.url}/openapi.json").json(), ws)
    operations = [each.ok() for each in schemathesis.openapi.from_dict(document).get_all_operations()]
    # Deleting and cancelling come last, so that the other routes still find something.
    operations.sort(key=lambda operation: operation.label.startswith("DELETE") or "/runs/cancel" in operation.label)
    runner = ws.key(scopes=["run"])
    before, turns, answers = ws.admin.get("/catalog"), count(), []

    def send(case):
        aim(case, real_values(case.operation.label, ids) if next(turns) % 3 else {})
        caller = runner if "/gateway/" in case.path else ws.admin
        response = case.call(base_url=server.url, session=session, headers=caller.headers, allow_redirects=False)
        answers.append((response.status_code, case.operation.label, case))

    with requests.Session() as session:
        session.trust_env = False
        for operation in operations:
            for mode, examples in efforts(operation).items():
                try:
                    settings(SETTINGS, max_examples=examples)(given(cases(operation, mode))(send))()
                except Unsatisfiable:
                    # For some routes the generator finds no invalid request. Every route must get valid ones.
                    assert mode == GenerationMode.NEGATIVE, operation.label

    failures = {
        label: (case.path_parameters, case.query, case.body) for status, label, case in answers if status >= 500
    }
    assert failures == {}
    assert {label for _, label, _ in answers} == {operation.label for operation in operations}
    succeeded = {label for status, label, _ in answers if status < 300}
    assert len(succeeded) > len(operations) * 0.7, sorted({label for _, label, _ in answers} - succeeded)
    assert {label for status, label, _ in answers if status == 401} == set()
    after = ws.admin.get("/catalog")
    assert all(after.get(part) == before.get(part) for part in ("settings", "models", "actions", "mcpServers"))
