"""POST /openapi/import, and the calls of the actions that it makes."""

import asyncio
import json

import asyncpg

from sayso.serialization.jsontext import MASK
from tests.outbound import rest_api
from tests.outbound.world import serving
from tests.support import Run, eventually, free_port
from tests.support.deployment import ROOT

INPUTS = {
    "find": {"tags": ["a,b", "é&"], "DateSent<": "2026-01-01T00:00+01:00", "x-shop": "n", "region": "eu", "limit": 2},
    "styles": {
        **{name: ["é&", "b"] for name in ("simple", "label", "commas", "spaces", "pipes")},
        **{name: {"r": "1", "g": "2"} for name in ("matrix", "spread", "filter")},
        "deep": {"age": {"gt": "3"}},
        "X-List": ["a", "b"],
    },
    "update": {"id": "a b?", "notify": True, "body_id": 7, "status": None, "parent": {"id": 1, "parent": {"id": 2}}},
    "remove": {"id": "7", "hard": True},
    "reorder": {"body": [3, 1]},
    "set_prices": {"body": {"lamp": 4.5}},
    "draft": {},
    "note": {"text": "a&b=c\n", "to": ["x", "y"], "urgent": True},
    "upload": {"file": "é\r\n--", "title": "Notes"},
    "memo": {"body": "plain"},
}


def invoke(ws, action, input):
    return ws.admin.post("/invocations?wait=30", {"action": action, "input": input})


async def test_a_real_application_understands_every_input_as_it_was_given(ws):
    def use(url):
        report = ws.admin.post("/openapi/import", {"document": json.dumps(rest_api.app.openapi()), "baseUrl": url})
        assert sorted(report["added"]) == sorted([*INPUTS, "sign_in"])
        ws.apply(toolPolicy=[{"name": "deletes", "action": "remove"}])
        for name, input in INPUTS.items():
            run = invoke(ws, name, input)
            if name == "remove":
                ws.admin.decide_approval(run["waitingOn"][0]["id"])
            while not run["finishedAt"]:
                run = ws.admin.get(f"/runs/{run['id']}", wait=30, after=run["version"])
            assert (name, run["output"], run["error"]) == (name, input, None)

        run = invoke(ws, "sign_in", {"password": "hush-hush"})
        assert run["output"] == {"length": 9}
        assert ws.admin.items(f"/runs/{run['id']}/steps")[0]["input"] == {"password": MASK}
        for name, input in [("find", {"tags": ["a"], "limit": 0}), ("draft", {"status": "paid"}), ("memo", {"x": 1})]:
            assert ws.admin.request("POST", "/invocations", {"action": name, "input": input}).status_code == 422

    async with serving(rest_api.app, free_port()) as url:
        await asyncio.to_thread(use, url)


def test_sayso_calls_itself_through_its_own_file(ws):
    ws.admin.put("/secrets/own", {"value": f"Bearer {ws.admin.key}"})
    options = {
        "document": (ROOT / "docs/api/openapi.json").read_text(),
        "baseUrl": ws.deployment.route("/catalog").url,
        "headers": {"Authorization": {"secret": "own"}},
    }
    ws.admin.post("/openapi/import", options)
    document = ws.admin.get("/catalog")
    assert ws.admin.put("/catalog", document)["changes"] == []
    assert ws.admin.post("/openapi/import", options)["changed"] == []

    [name] = [a["name"] for a in document["actions"] if a["http"]["url"].endswith("/catalog") and not a["readOnly"]]
    where = {"org": ws.org, "workspace": ws.name}
    run = invoke(ws, name, where | {"roles": [{"name": "made"}]})
    assert run["output"]["changes"] == [{"list": "roles", "name": "made", "change": "created"}]


def test_a_later_import_reports_changes_and_keeps_what_an_admin_set(ws):
    def load(operations, /, title="Shop", **options):
        paths = {f"/{name}": {"post": {"operationId": name, **fields}} for name, fields in operations.items()}
        document = json.dumps({"openapi": "3.1.0", "info": {"title": title}, "paths": paths})
        return ws.admin.post("/openapi/import", {"document": document, "baseUrl": "https://a.example"} | options)

    def item(name):
        return ws.admin.get(f"/catalog/actions/{name}")["item"]

    first = {name: {} for name in ("same", "grows", "edited", "goes")}
    assert load(first, dryRun=True)["added"] == list(first) and ws.admin.items("/actions") == []
    assert load(first, headers={"X-Team": "ops"}, ask=True)["rules"] == [f"ask-{name}" for name in first]
    edited = item("edited")
    ws.apply(actions=[item("grows") | {"riskLevel": "high", "description": "Ours"}])
    ws.apply(actions=[edited | {"http": edited["http"] | {"encoding": "form"}}])

    grown = {"summary": "Theirs", "parameters": [{"name": "q", "in": "query", "schema": {"type": "string"}}]}
    report = load({"same": {}, "grows": grown, "edited": grown, "new": {}})
    assert (report["added"], report["unchanged"], report["gone"]) == (["new"], ["same"], ["goes"])
    assert report["changed"] == [{"name": "grows", "fields": ["inputSchema", "http"]}]
    assert [each["name"] for each in report["skipped"]] == ["edited"]
    grows = item("grows")
    assert (grows["riskLevel"], grows["description"], item("goes")["status"]) == ("high", "Ours", "Deprecated")
    assert (grows["http"]["query"], grows["http"]["headers"]) == (["q"], {"X-Team": "ops"})

    assert load(first, operations=["goes"])["changed"] == [{"name": "goes", "fields": ["status"]}]
    assert "another server" in load({"same": {}}, baseUrl="https://b.example")["skipped"][0]["cause"]
    other = load({"same": {}}, title="Other", baseUrl="https://b.example")
    assert "is taken" in other["skipped"][0]["cause"] and other["gone"] == []


def test_an_import_that_names_no_such_secret_changes_nothing(ws):
    options = {"document": json.dumps(rest_api.app.openapi()), "baseUrl": "https://a.example"}
    refused = ws.admin.request("POST", "/openapi/import", options | {"headers": {"K": {"secret": "none"}}})
    assert (refused.status_code, ws.admin.items("/actions")) == (422, [])
    assert "no secret named 'none'" in refused.text


def one_operation(ws, operation, /, url="https://a.example", root=None, **options):
    document = {"openapi": "3.1.0", "paths": {"/pay": {"post": {"operationId": "pay", **operation}}}, **(root or {})}
    return ws.admin.post("/openapi/import", {"document": json.dumps(document), "baseUrl": url} | options)


def test_an_approved_call_is_not_sent_after_a_later_file_has_moved_its_key(ws):
    api = ws.loopback.endpoint()
    cents = {"name": "cents", "schema": {"type": "integer"}}
    one_operation(ws, {"parameters": [cents | {"in": "query"}]}, api.url, ask=True)
    run = Run(ws.admin, invoke(ws, "pay", {"cents": 5})["id"])
    approval = run.waits_on("approval")
    report = one_operation(ws, {"parameters": [cents | {"in": "header"}]}, api.url)
    assert report["changed"] == [{"name": "pay", "fields": ["http"]}]
    ws.admin.decide_approval(approval["id"])
    assert run.ends("failed")["error"]["code"] == "tool_changed" and api.requests == []


def test_an_import_warns_while_an_operation_lacks_the_key_that_it_needs(ws):
    def warns(operation, **options):
        report = one_operation(ws, operation, root={"security": [{"key": []}]}, **options)
        return any("need a key or a token, and they have none: pay" in each for each in report["warnings"])

    assert warns({}) and not warns({"security": [{"key": []}, {}]})
    assert not warns({}, headers={"X-Key": "k"}) and not warns({})


async def test_an_import_starts_over_if_another_is_stored_before_it(ws):
    blocked = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    holder = await asyncpg.connect(ws.deployment.database_url)
    try:
        await holder.execute("BEGIN")
        await holder.execute("SELECT FROM catalog.workspaces WHERE name = $1 FOR UPDATE", f"{ws.org}/{ws.name}")
        imports = asyncio.gather(*(asyncio.to_thread(one_operation, ws, {}, ask=True) for _ in range(2)))
        await asyncio.to_thread(eventually, lambda: len(ws.deployment.sql(blocked)) >= 2, "both to await the lock")
    finally:
        await holder.close()
    found = [(report["added"], report["unchanged"], report["rules"]) for report in await imports]
    assert sorted(found) == [([], ["pay"], []), (["pay"], [], ["ask-pay"])]
