import jsonschema_rs
import pytest

from sayso.api.audit import AuditItem, Head
from sayso.chain import ChainCheck
from tests.support import eventually
from tests.support.manual import blocks

GUARDED = ("/audit", "/audit/verify", "/audit/summary")


def at_least(caller, count):
    eventually(lambda: len(caller.items("/audit")) >= count, f"{count} events")
    return caller.items("/audit", raw="true", limit=2)


def test_the_audit_is_for_admins_and_auditors(ws):
    ws.apply(roles=[{"name": "auditors", "canAudit": True}])
    member, auditor = ws.user("ana"), ws.user("bo", roles=["auditors"])
    for caller, status in [(ws.admin, 200), (auditor, 200), (member, 403)]:
        assert [caller.request("GET", path).status_code for path in GUARDED] == [status] * 3
    assert member.get("/audit/schemas")["schemas"]


def test_an_export_checks_offline_and_matches_the_published_schemas(ws):
    for name in ("a", "b", "c"):
        ws.apply(roles=[{"name": name}])
    items = at_least(ws.admin, 3)

    check = ChainCheck()
    for item in map(AuditItem.model_validate, items):
        assert check.add(item.sequence, item.hash, item.value.encode())
    head = check.finish().head
    assert head != Head() and ws.admin.get("/audit/verify", **head.model_dump())["ok"]
    assert ws.admin.get("/audit/verify", sequence=1, hash=head.hash)["brokenAt"] == 1

    schemas = ws.admin.get("/audit/schemas")["schemas"]
    for event in (item["event"] for item in items):
        assert [name for name, schema in schemas.items() if jsonschema_rs.is_valid(schema, event)] == [event["type"]]


def test_the_manuals_check_of_an_export_works(ws):
    ws.apply(roles=[{"name": "a"}])
    items, names = at_least(ws.admin, 2), {}
    exec(blocks("audit.md", "python")[0], names)

    assert ws.admin.get("/audit/verify", **names["head_of"](items))["ok"]
    with pytest.raises(ValueError, match="event 2"):
        names["head_of"]([items[0], items[1] | {"value": "{}"}])


def test_times_may_have_any_offset_and_are_utc_without_one(ws):
    ws.apply(roles=[{"name": "a"}])
    first = at_least(ws.admin, 1)[0]
    time = first["event"]["time"].removesuffix("Z")
    for since, found in [(time, True), (f"{time}+01:00", True), (f"{time}-01:00", False), ("2020-01-01", True)]:
        assert bool(ws.admin.items("/audit", since=since)) == found
    assert len(ws.admin.get("/audit/summary")["periods"]) == 7


def test_a_bad_parameter_is_named(ws):
    for path, name, value in [
        ("/audit", "runId", "nonsense"),
        ("/audit", "since", "yesterday"),
        ("/audit", "until", "0001-01-01T00:00:00+10:00"),
        ("/audit", "cursor", "x"),
        ("/audit/verify", "sequence", "3"),
        ("/audit/verify", "hash", "abc"),
        ("/audit/summary", "by", "week"),
        ("/audit/summary", "since", "1980-01-01"),
    ]:
        response = ws.admin.request("GET", path, query={name: value})
        assert response.status_code == 422 and name in response.json()["error"]["message"], (path, name)
