"""The pages of skills, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.catalog.given import action, skill, skill_md, upload, zipped
from tests.console.visitors import go, press, sign_in
from tests.support import say


def open_skill(page, ws, caller, name, view=""):
    sign_in(page, ws, caller)
    go(page, ws, f"/skills/{caller.get(f'/skills/{name}')['id']}{view}")


def choose(page, label):
    page.get_by_role("radio", name=label).check()


def import_file(page, content):
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": content}
    )
    press(page, "Import")


def test_a_new_skill_starts_private_and_anyone_may_hide_their_own(ws, page):
    ana, eve = ws.user("ana"), ws.user("eve")
    sign_in(page, ws, ana)
    go(page, ws, "/skills/new")
    expect(page.get_by_role("radio", name="These people")).to_be_disabled()
    page.get_by_label("Name", exact=True).fill("Diary")
    page.get_by_label("Instructions").fill("  ")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_have_text("Instructions: may not be empty")
    page.get_by_label("Instructions").fill("Keep it short.")
    press(page, "Save")
    expect(page.get_by_text("Its owner and admins")).to_be_visible()

    go(page, ws, "/skills/import")
    import_file(page, skill_md("Filed"))
    expect(page.locator(".note.good")).to_contain_text("Filed was created")
    opened = ana.post("/skills", skill("Open"))["id"]
    assert [each["name"] for each in eve.items("/skills")] == ["Open"]

    go(page, ws, f"/skills/{opened}/permissions")
    choose(page, "Only me")
    press(page, "Save permissions")
    expect(page.get_by_role("status")).to_contain_text("Only its owner and admins")
    assert eve.items("/skills") == []


def test_removing_the_only_share_gives_the_skill_to_nobody(ws, page):
    ben, eve = ws.user("ben"), ws.user("eve")
    sign_in(page, ws, ws.admin)
    go(page, ws, "/skills/new")
    page.get_by_label("Name", exact=True).fill("Books")
    page.get_by_label("Instructions").fill("Close them.")
    choose(page, "These people")
    page.get_by_label("ben", exact=True).check()
    press(page, "Save")
    press(page, "Permissions", "link")
    assert (len(ben.items("/skills")), eve.items("/skills")) == (1, [])

    page.get_by_label("Remove: ben").check()
    press(page, "Save permissions")
    expect(page.get_by_role("radio", name="Only me")).to_be_checked()
    assert ben.items("/skills") == eve.items("/skills") == []

    choose(page, "Everyone")
    press(page, "Save permissions")
    expect(page.get_by_role("status")).to_contain_text("Everyone may")
    assert len(eve.items("/skills")) == 1


@pytest.mark.parametrize("reloads", [False, True])
def test_saving_a_skill_changes_only_what_the_person_changed(ws, page, reloads):
    ws.apply(actions=[action("pay")], skills=[skill("tone")])
    open_skill(page, ws, ws.admin, "tone", "/edit")
    page.get_by_label("Description").fill("My words")
    theirs = {"status": "Deprecated", "instructions": "Theirs.", "actions": ["pay"]}
    ws.admin.patch("/skills/tone", theirs)
    if reloads:
        page.reload()
        expect(page.get_by_text("changes that you have not saved yet")).to_be_visible()
    press(page, "Save")

    expect(page.get_by_role("status")).to_have_text("Skill saved.")
    saved = ws.admin.get("/skills/tone")
    assert saved == saved | theirs | {"description": "My words"}
    press(page, "Edit", "link")
    expect(page.get_by_label("Instructions")).to_have_value("Theirs.")


def test_two_changes_of_one_field_are_both_shown_before_either_is_lost(ws, page):
    ws.apply(skills=[skill("tone")])
    open_skill(page, ws, ws.admin, "tone", "/edit")
    mine = page.get_by_role("textbox", name="Instructions")
    mine.fill("Mine.")
    ws.admin.patch("/skills/tone", {"instructions": "Theirs.", "status": "Deprecated"})
    press(page, "Save")

    expect(page.get_by_role("alert")).to_contain_text("Theirs.")
    expect(mine).to_have_value("Mine.")
    assert ws.admin.get("/skills/tone")["instructions"] == "Theirs."
    press(page, "Save")
    expect(page.get_by_role("status")).to_have_text("Skill saved.")
    saved = ws.admin.get("/skills/tone")
    assert (saved["instructions"], saved["status"]) == ("Mine.", "Deprecated")


def test_a_skill_that_has_changed_is_not_deleted_unread(ws, page):
    ws.apply(skills=[skill("tone")])
    open_skill(page, ws, ws.admin, "tone")
    page.on("dialog", lambda dialog: dialog.accept())
    ws.admin.patch("/skills/tone", {"instructions": "A day's work."})
    press(page, "Delete")
    expect(page.get_by_role("alert")).to_contain_text("Someone has changed the skill")
    assert len(ws.admin.items("/skills")) == 1


def test_an_import_keeps_what_was_set_here_or_says_first_what_goes(ws, page):
    ws.apply(actions=[action("pay")], skills=[skill("desk", actions=["pay"], category="Support")])
    sign_in(page, ws, ws.admin)
    go(page, ws, "/skills/import")
    page.get_by_label("Update the skill").check()
    import_file(page, skill_md("desk"))
    expect(page.locator(".note.plain")).to_contain_text("the category 'Support'; the action 'pay'")

    page.get_by_label("Update the skill").check()
    import_file(page, skill_md("desk", "actions: []"))
    expect(page.get_by_role("alert")).to_contain_text("would remove from desk what was set by hand: the action 'pay'")
    assert ws.admin.get("/skills/desk")["actions"] == ["pay"]
    page.get_by_label("Also remove").check()
    press(page, "Import")
    expect(page.locator(".note.warn")).to_contain_text("This removes the action 'pay'")
    saved = ws.admin.get("/skills/desk")
    assert (saved["actions"], saved["category"]) == ([], "Support")


def test_a_standard_export_comes_back_as_the_same_skill(ws, page):
    ws.apply(actions=[action("pay")], skills=[skill("Refund Desk", actions=["pay"], category="Support")])
    open_skill(page, ws, ws.admin, "Refund Desk")
    with page.expect_download() as download:
        press(page, "Zip, Agent Skills standard", "link")
    assert download.value.suggested_filename == "refund-desk.zip"
    go(page, ws, "/skills/import")
    page.get_by_label("Update the skill").check()
    import_file(page, download.value.path().read_bytes())
    expect(page.locator(".note.good")).to_have_text("Refund Desk was unchanged.")


def test_a_skill_is_given_to_an_agent_and_taken_back(ws, page):
    ws.apply(skills=[skill("tone")])
    ws.agent("bot", say("Done"))
    open_skill(page, ws, ws.admin, "tone", "/agents")
    press(page, "Give to bot")
    expect(page.get_by_text("Has it", exact=True)).to_be_visible()
    assert len(ws.admin.items("/skills", agent="bot")) == 1
    press(page, "Take back from bot")
    expect(page.get_by_text("Does not have it")).to_be_visible()
    assert ws.admin.items("/skills", agent="bot") == []


def test_explain_tells_a_member_whom_to_ask(ws, page):
    ana = ws.user("ana")
    ws.apply(skills=[skill("tone")])
    ws.agent("bot", say("Done"), acceptsSkills="Limited")
    ws.agent("open", say("Done"), acceptsSkills="All")
    open_skill(page, ws, ana, "tone")
    press(page, "Explain", "link")
    expect(page.locator(".note.good")).to_contain_text("ana can use this skill with open.")
    expect(page.locator(".for", has_text="open accepts every skill.")).to_have_count(1)

    page.get_by_label("Agent").select_option("bot")
    press(page, "Explain")
    expect(page.locator(".note.bad")).to_contain_text("ana cannot use this skill with bot.")
    expect(page.get_by_text("Ask an admin to give the skill to bot.")).to_be_visible()
    expect(page.locator(".verdicts button")).to_have_count(0)
    assert "acceptsSkills" not in page.locator("main").text_content()


def test_explain_gives_an_admin_a_working_control_for_every_obstacle(ws, page):
    ana, _ = ws.user("ana"), ws.user("ben")
    ws.apply(actions=[action("wire", status="Deprecated", riskLevel="high")])
    ws.agent("bot", say("Done"), status="Deprecated", permissions=[{"user": "ben", "canView": True}])
    ana.post("/skills", skill("own", actions=["wire"], status="Deprecated", visibility="private"))
    open_skill(page, ws, ws.admin, "own", "/explain?agent=bot&user=ben")

    def apply_remedies(*remedies):
        for remedy in remedies:
            with page.expect_navigation():
                press(page, remedy)

    apply_remedies("Make bot active", "Let ben run bot", "Give the skill to bot", "Make the skill active")
    apply_remedies("Share the skill with ben")
    expect(page.locator(".note.warn")).to_contain_text("ben can use only part of this skill")
    apply_remedies("Make wire active", "Allow wire for everyone who may run the skill")
    apply_remedies("Let agents choose the skill", "Let bot choose skills")
    explain = page.url
    press(page, "Add a rule for wire", "link")
    apply_remedies("Save rule")
    page.goto(explain)
    expect(page.locator(".note.good")).to_contain_text("The agent may also choose it by itself.")


def test_the_library_is_searched_sorted_and_counted(ws, page):
    ws.apply(skills=[skill(f"Tax {n:02}") for n in range(61)] + [skill("Zoo", category="Animals")])
    sign_in(page, ws, ws.admin)
    go(page, ws, "/skills")
    first = page.locator(".gallery b").first
    expect(page.get_by_text("62 skills, 60 on this page")).to_be_visible()
    expect(first).to_have_text("Tax 00")
    page.get_by_label("Sort").select_option("category")
    press(page, "Search")
    expect(first).to_have_text("Zoo")
    press(page, "More", "link")
    expect(page.locator(".gallery b")).to_have_text(["Tax 59", "Tax 60"])
    page.get_by_label("Search skills").fill("animals")
    press(page, "Search")
    expect(page.get_by_text("1 skill found")).to_be_visible()


def test_files_are_read_compared_and_restored(ws, page):
    logo = bytes(range(256))
    upload(ws.admin, zipped({"SKILL.md": skill_md("art"), "notes/é #1.md": "<b>Old</b>", "logo.png": logo}))
    upload(ws.admin, zipped({"SKILL.md": skill_md("art"), "notes/é #1.md": "New"}), update=True)
    open_skill(page, ws, ws.admin, "art")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "notes/é #1.md", "link")
    expect(page.get_by_role("group", name="Content")).to_have_text("New")
    expect(page.locator("del")).to_have_text("-<b>Old</b>")

    press(page, "art, version 2", "link")
    expect(page.locator(".list li").first).to_contain_text("logo.png removed, notes/é #1.md changed")
    page.get_by_role("link", name="Version 1").click()
    press(page, "Restore this version")
    expect(page.get_by_role("status")).to_have_text("Version 3 has the content of version 1.")
    press(page, "logo.png", "link")
    with page.expect_download() as download:
        press(page, "Download", "link")
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == ("logo.png", logo)


def test_an_auditor_reads_the_version_of_a_private_skill_that_a_run_used(ws, page):
    ws.apply(roles=[{"name": "audit", "canAudit": True}], skills=[skill("merger", visibility="private")])
    ws.agent("bot", say("Done"), acceptsSkills="All")
    run = ws.admin.start("bot", requestedSkills=["merger"])
    run.ends("succeeded")
    ws.admin.patch("/skills/merger", {"instructions": "Later."})
    sign_in(page, ws, ws.user("bo", roles=["audit"]))
    go(page, ws, f"/runs/{run.id}?tab=skills")
    page.get_by_role("link", name="version 1").first.click()
    expect(page.get_by_role("group", name="Instructions")).to_have_text("How to merger.")
