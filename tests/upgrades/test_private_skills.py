"""A replica of the last release reads a private skill as closed."""

from sayso import Client
from tests.catalog.given import names, skill_md
from tests.support import say


def test_an_old_replica_gives_a_private_skill_to_its_owner_alone(mixed_ws):
    ws = mixed_ws(old=["agent"], both=["catalog"])
    old, new = ws.deployment.old("catalog"), ws.deployment.new("catalog")
    ana, eve = ws.user("ana"), ws.user("eve")
    ws.agent("bot", say("Done"), acceptsSkills="All")
    diary = {"name": "diary", "instructions": "Keep it.", "visibility": "private"}
    assert ana.request("POST", "/skills", diary, via=old).status_code == 422
    ana.post("/skills", diary, via=new)
    ana.patch("/skills/diary", {"description": "Edited on the old replica."}, via=old)

    for replica in (old, new):
        assert [who.request("GET", "/skills/diary", via=replica).status_code for who in (ana, eve)] == [200, 404]
    for who, activations in ((ana, 1), (eve, 0)):
        run = who.start("bot", requestedSkills=["diary"])
        run.ends("succeeded")
        assert sum(bool(step["skills"]) for step in run.steps("Skill")) == activations


def test_many_skills_are_imported_through_an_old_replica_but_never_left_open(mixed_ws):
    ws = mixed_ws(old=["agent"], both=["catalog"])
    with Client(ws.admin.url(via=ws.deployment.old("catalog")), ws.admin.key) as client:
        results = client.skills.import_files([skill_md("one"), b"No header.", skill_md("two")]).items
        private = client.skills.import_files([skill_md("diary"), skill_md("notes")], private=True).items

    assert [each.error.code if each.error else each.imported.change for each in results] == [
        "created",
        "invalid",
        "created",
    ]
    assert all(each.error for each in private)
    assert names(ws.admin.items("/skills")) == ["one", "two"]
