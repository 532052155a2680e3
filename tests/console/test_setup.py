"""Managing a workspace in the console: its items, its secrets and its history."""

import html
import json

from playwright.sync_api import expect

from tests.console.forms import parsed, submit
from tests.console.shop import open_shop
from tests.console.test_item_forms import GENERIC
from tests.console.visitors import go, press, send, serious_violations, sign_in, small_targets
from tests.outbound.mcp_server import handwritten
from tests.support import call, say


def stored(ws, list_name, name):
    return ws.admin.get(f"/catalog/{list_name}/{name}")["item"]


def field(page, path):
    """A label includes its hint, which may mention other fields, so a control is found by its path."""
    return page.locator(f'[name="{path}"]')


def test_a_newcomer_gets_from_an_empty_workspace_to_an_approved_call(ws, page, loopback):
    tool = loopback.endpoint({"refunded": True})
    sign_in(page, ws, ws.admin)
    press(page, "Set it up", "link")

    press(page, "Add a model", "link")
    page.get_by_label("Name", exact=True).fill("main")
    field(page, "provider").select_option("scripted")
    page.get_by_text("More settings", exact=True).click()
    field(page, "turns").fill(json.dumps([call("refund", cents=500), say("Refunded.")]))
    press(page, "Save")

    press(page, "Add your tool", "link")
    page.get_by_label("Name", exact=True).fill("refund")
    field(page, "http.url").fill("shop.example/refund")
    for number, name in enumerate(("cents", "reason"), 1):
        page.get_by_role("group", name=f"Input, row {number}", exact=True).get_by_label("Field").fill(name)
    cents = page.get_by_role("group", name="Input, row 1", exact=True)
    cents.get_by_label("Type").select_option("integer")
    cents.get_by_label("Required").check()
    page.get_by_role("link", name="New secret").click()
    page.get_by_label("Name", exact=True).fill("shop")
    page.get_by_label("Value").fill("Bearer hush ")
    press(page, "Add the secret")
    # Unlike a person, the test could type before the page is drawn, and the draft would then replace its text.
    expect(field(page, "http.url")).to_have_value("shop.example/refund")
    header = page.get_by_role("group", name="Headers, row 1", exact=True)
    header.get_by_label("Header").fill("Authorization")
    header.get_by_label("Or a secret").select_option("shop")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("An HTTP request > URL: an address starts with http://")
    page.set_viewport_size({"width": 390, "height": 800})
    assert serious_violations(page) == [] and small_targets(page) == []
    field(page, "http.url").fill(tool.url)
    press(page, "Save")

    press(page, "Make it ask", "link")
    press(page, "Save rule")
    press(page, "Give it to an agent", "link")
    page.get_by_label("Name", exact=True).fill("support")
    field(page, "model").select_option("main")
    page.get_by_role("checkbox", name="refund", exact=True).check()
    press(page, "Save")

    press(page, "Try it in the chat", "link")
    send(page, "Refund the lamp.")
    expect(page.get_by_role("button", name="Approve", exact=True)).to_be_enabled()
    assert tool.inputs == []
    press(page, "Approve")
    expect(page.get_by_role("log")).to_contain_text("Refunded.")
    assert tool.inputs == [{"cents": 500}] and tool.requests[0].headers["authorization"] == "Bearer hush"
    assert stored(ws, "actions", "refund")["inputSchema"] == {
        "type": "object",
        "properties": {"cents": {"type": "integer"}, "reason": {"type": "string"}},
        "required": ["cents"],
    }
    for path in ("/setup", "/setup/actions", "/history"):
        go(page, ws, path)
        assert serious_violations(page) == [] and small_targets(page) == []
        expect(page.get_by_role("region", name="First steps")).to_have_count(0)


def test_a_form_that_is_saved_as_it_was_drawn_changes_nothing(ws, admin):
    open_shop(ws)
    ws.admin.put("/secrets/hush", {"value": "x"})
    approvers = {"roles": ["finance"], "escalateAfterSeconds": 0.5, "escalateTo": {"excludeRequester": False}}
    ws.apply(
        settings={"defaultApprovers": approvers, "retentionDays": 1.5},
        notifications=[{"name": "a/b <c>", "url": {"secret": "hush"}}],
        searchScopes=[{"name": "docs", "grants": [{"role": "support", "access": "None"}]}],
        mcpServers=[{"name": "git", "url": "https://git.example", "headers": {"A": {"secret": "hush"}, "B": "</td>"}}],
        actions=[{"name": "find", "builtin": "scoped_search", "description": "\nOne\r\ntwo </textarea> "}],
    )
    before, forms = ws.admin.get("/catalog"), 0

    for list_name in GENERIC:
        for each in ws.admin.items(f"/catalog/{list_name}"):
            page = admin.read(f"/setup/{list_name}/edit", name=each["name"])
            address, fields = parsed(page).forms[-1]
            answer = admin.http.post(address, data=fields, headers={"sayso-script": "1"})
            assert answer.json()["notice"] == "Nothing was changed.", (list_name, each["name"])
            forms += 1

    assert forms > 15 and ws.admin.get("/catalog") == before


def test_a_save_neither_ends_nor_brings_back_a_pause_or_a_stand_in(ws, admin):
    ws.user("ana"), ws.user("bo")
    ws.agent("bot", say("Hi"))
    forms = [
        ("settings", "settings", "maxQueuedRuns"),
        ("agents", "bot", "maxListedSkills"),
        ("users", "ana", "subject"),
    ]

    def set_live_fields(paused, stand_in):
        bot, ana = stored(ws, "agents", "bot") | {"paused": paused}, stored(ws, "users", "ana") | {"standIn": stand_in}
        ws.apply(settings={"paused": paused}, agents=[bot], users=[ana])

    for number, is_set in enumerate((True, False), 70):
        pages = [admin.read(f"/setup/{kind}/edit", name=name) for kind, name, _ in forms]
        set_live_fields(is_set, {"user": "bo", "until": "2099-01-01T00:00:00Z"} if is_set else None)
        for page, (kind, name, field) in zip(pages, forms, strict=True):
            assert submit(admin, page, {field: str(number)}).status_code == 303
            item = stored(ws, kind, name)
            assert float(item[field]) == number and bool(item.get("paused") or item.get("standIn")) == is_set


def test_a_save_keeps_someone_elses_change_and_a_clash_keeps_both_texts(ws, admin):
    ws.agent("bot", say("Hi"), instructions="First.")
    page = admin.read("/setup/agents/edit", name="bot")
    theirs = stored(ws, "agents", "bot") | {"instructions": "Theirs.", "paused": True, "limits": {"maxTurns": 7}}
    ws.apply(agents=[theirs])

    assert submit(admin, page, {"limits.maxDepth": "2"}).status_code == 303
    agent = stored(ws, "agents", "bot")
    assert (agent["instructions"], agent["limits"]["maxTurns"], agent["limits"]["maxDepth"]) == ("Theirs.", 7, 2)
    assert agent["paused"]

    clash = submit(admin, page, instructions="Mine.")
    assert clash.status_code == 409 and "Theirs." in clash.text and stored(ws, "agents", "bot") == agent
    assert submit(admin, clash.text).status_code == 303
    assert stored(ws, "agents", "bot") == agent | {"instructions": "Mine."}

    ws.admin.delete("/catalog/agents/bot")
    gone = submit(admin, page, instructions="Still mine.")
    assert "Someone has deleted this" in gone.text and parsed(gone.text).forms[-1][1]["instructions"] == "Still mine."


def test_grants_approvers_and_permissions_are_set_and_a_warning_asks_first(ws, admin):
    ws.apply(roles=[{"name": "finance"}], skills=[{"name": "Paying", "instructions": "Pay."}])
    ws.agent("bot", say("Hi"), permissions=[{"user": "admin", "canRun": True}])
    fields = {"skillGrants.0.skill": "Paying", "planApprovers": "on", "planApprovers.users": ["admin"]}
    fields |= {"permissions.0.remove": "on", "permissions.1.role": "finance", "permissions.1.canView": "on"}

    warned = submit(admin, admin.read("/setup/agents/edit", name="bot"), fields)
    assert "Nothing is saved yet" in warned.text and stored(ws, "agents", "bot")["skillGrants"] == []
    assert submit(admin, warned.text, acceptsSkills="Limited").status_code == 303

    agent = stored(ws, "agents", "bot")
    assert agent["skillGrants"] == [{"skill": "Paying", "status": "Active"}]
    assert agent["planApprovers"]["users"] == ["admin"]
    assert [(row["role"], row["canView"], row["canRun"]) for row in agent["permissions"]] == [("finance", True, False)]


def test_an_emptied_setting_goes_back_to_its_default_and_the_page_names_its_file(ws, admin):
    settings = {"approvalTimeoutSeconds": 60, "retentionDays": 30, "maxQueuedRuns": 5}
    document = {"settings": settings, "toolPolicy": [{"name": "all", "action": "*", "requiresApproval": True}]}
    ws.admin.put("/catalog?file=team.yaml", document | {"skills": [{"name": "Paying", "instructions": "Pay."}]})
    page = admin.read("/setup/settings/edit", name="settings")

    assert submit(admin, page, approvalTimeoutSeconds="", retentionDays="").status_code == 303

    assert [stored(ws, "settings", "settings")[key] for key in settings] == [1800, None, 5]
    for shown in (page, admin.read("/settings/rule", name="all"), admin.read("/skills/Paying/edit")):
        assert "<b>team.yaml</b>" in shown and "will undo an edit" in shown


def test_a_name_in_use_a_stale_delete_and_a_stranger_change_nothing(ws, admin, visitor_of):
    ws.apply(roles=[{"name": "finance"}])
    [_, (address, fields), _] = parsed(admin.read("/setup/roles/edit", name="finance")).forms
    ws.apply(roles=[{"name": "finance", "canAudit": True}])
    ana, new = visitor_of(ws, ws.user("ana")), admin.read("/setup/roles/new", back="https://elsewhere.example/")

    assert "already in use" in submit(admin, new, name="finance").text
    assert admin.http.post(address, data=fields).status_code == 412
    for path in ("/setup", "/setup/roles", "/setup/roles/new", "/setup/secrets", "/history"):
        assert ana.get(path).status_code == 403
    assert ana.post("/setup/roles/new", name="mine").status_code == 403
    assert stored(ws, "roles", "finance")["canAudit"]
    assert submit(admin, new, name="staff").headers["Location"] == f"{admin.home}/setup/roles"


def test_the_history_shows_an_auditor_each_field_and_no_secret(ws, admin, visitor_of):
    ws.apply(roles=[{"name": "audit", "canAudit": True}])
    assert admin.post("/setup/secrets", name="shop", value="first-hush").status_code == 303
    assert admin.post("/setup/secrets", name="shop", value="second-hush").status_code == 409
    for text in ("Be brief.\nBe <kind>.", "Be brief.\nBe exact."):
        ws.agent("bot", say("Hi"), instructions=text)
    auditor = visitor_of(ws, ws.user("auditor", roles=["audit"]))

    everything, agents = auditor.read("/history"), auditor.read("/history", list="agents", name="bot")

    assert "the secret <b>shop</b>" in everything and "hush" not in everything + admin.read("/setup/secrets")
    assert f"<del>-{html.escape('Be <kind>.')}</del><ins>+Be exact.</ins>" in agents and "shop" not in agents


def test_an_mcp_server_is_added_its_tools_imported_and_a_budget_put_on_them(ws, admin, loopback):
    server = loopback.endpoint(handwritten([{"name": "hours", "inputSchema": {"type": "object"}}]))
    assert "No MCP server yet" in admin.read("/setup/mcpServers/import")
    assert submit(admin, admin.read("/setup/mcpServers/new"), name="desk", url=server.url).status_code == 303

    imported = submit(admin, admin.read("/setup/mcpServers/import"), prefix="desk_")
    budget = {"name": "daily", "action": "desk_*", "limit": "2.5", "windowSeconds": "86400"}
    assert submit(admin, admin.read("/setup/budgets/new"), budget).status_code == 303

    assert "<code>desk_hours</code>" in imported.text and "desk_hours" in admin.read("/setup/actions")
    assert [rule["name"] for rule in ws.admin.items("/catalog/toolPolicy")] == ["ask-desk_hours"]
    assert stored(ws, "budgets", "daily")["limit"] == 2.5
