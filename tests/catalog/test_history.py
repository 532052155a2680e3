"""Who changed what, and what a write would change."""

import json

import pytest

from sayso_catalog.writing.differences import of_draft
from tests.catalog.given import URL, action, applying, skill, workspace_with
from tests.support import eventually


def changed(draft):
    return [(each.field, each.before, each.after) for change in of_draft(draft) for each in change.fields]


def with_http(**http):
    return {"actions": [action("pay", http={"url": URL} | http)]}


def schema(**properties):
    return {"actions": [action("pay", inputSchema={"type": "object", "properties": properties})]}


def hook(url):
    return {"notifications": [{"name": "chat", "url": url}]}


@pytest.mark.parametrize(
    ("before", "after", "fields"),
    [
        ({}, {"actions": [action("pay", credits=2)]}, [("credits", None, 2), ("http", None, {"url": URL})]),
        (with_http(), with_http(method="PUT"), [("http.method", "POST", "PUT")]),
        ({"users": [{"name": "a"}]}, {"users": [{"name": "a", "readOnly": True}]}, [("readOnly", False, True)]),
        ({}, {"settings": {"defaultApprovers": {"quorum": 2}}}, [("defaultApprovers", None, {"quorum": 2})]),
        (schema(a={"const": 1}), schema(a={"const": True}), [("inputSchema.properties.a.const", 1, True)]),
        (schema(), schema(headers={"type": "string"}), [("inputSchema.properties.headers", None, {"type": "string"})]),
        (
            with_http(headers={"secret": "old"}),
            with_http(headers={"secret": "new", "X.secret": "new"}),
            [("http.headers.secret", "(hidden)", "(hidden)"), ("http.headers.X.secret", None, "(hidden)")],
        ),
        (
            {},
            with_http(url=f"{URL}?key=s3&id={{id}}", headers={"Authorization": "Bearer s3"}),
            [("http", None, {"url": f"{URL}?key=(hidden)&id={{id}}", "headers": {"Authorization": "(hidden)"}})],
        ),
        (hook(f"{URL}/1"), hook(f"{URL}/2"), [("url", *["https://tools.example/(hidden)"] * 2)]),
    ],
)
def test_each_changed_field_is_given_before_and_after_and_no_token_is(before, after, fields):
    assert changed(applying(workspace_with(**before), **after)) == fields


def test_the_history_tells_an_auditor_who_changed_what_and_no_secret(ws):
    ws.apply(roles=[{"name": "audit", "canAudit": True}])
    auditor, ana = ws.user("auditor", roles=["audit"]), ws.user("ana", admin=True)
    ws.admin.put("/secrets/token", {"value": "hunter2"})
    ws.admin.put("/catalog", with_http(headers={"A": {"secret": "token"}}), query={"source": "team"})
    ana.put("/catalog/actions/pay", action("pay", riskLevel="medium"))
    ana.put("/catalog/actions/pay", action("pay", riskLevel="high"), query={"dryRun": True})
    ws.admin.delete("/catalog/actions/pay")
    ws.apply(skills=[skill("Plans", description="A merger", visibility="private")])
    key = ana.post("/keys", {"user": "auditor", "name": "laptop"})

    made, edited, deleted = auditor.items("/catalog/history", list="actions", name="pay", limit=2)
    assert [(each["actor"], each["change"], each["via"]) for each in (made, edited, deleted)] == [
        ("admin", "created", "team"),
        ("ana", "updated", None),
        ("admin", "deleted", None),
    ]
    assert edited["fields"] == [
        {"field": "riskLevel", "before": "low", "after": "medium"},
        {"field": "http.headers.A", "before": {"secret": "token"}, "after": None},
    ]
    latest = auditor.get("/catalog/history", actor="ana", order="desc")["items"][0]
    assert {each["field"]: each["after"] for each in latest["fields"]} == {"user": "auditor", "name": "laptop"}
    assert auditor.items("/catalog/history", since=edited["at"], until=deleted["at"]) == [edited]
    everything = json.dumps(auditor.items("/catalog/history"))
    assert not [text for text in ("hunter2", "gAAAA", "hash", key["key"], "merger", "How to") if text in everything]

    def audited():
        events = (each["event"]["data"] for each in auditor.items("/audit", type="sayso.catalog.changed"))
        return [data["changes"] for data in events if data["version"] == edited["version"]]

    assert eventually(audited, "the event") == [
        [{"list": "actions", "name": "pay", "change": "updated", "fields": ["riskLevel", "http"]}]
    ]
