"""`sayso skills`: sharing, granting, and what an import passes over."""

import json
from pathlib import Path

from sayso import limits
from tests.support import say


def write_skill(path, name, text="Do it."):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"---\nname: {name}\ndescription: A skill.\n---\n{text}\n")


def test_a_skill_is_shared_granted_and_taken_back(sayso, ws):
    ana = ws.user("ana")
    ws.agent("bot", say("Done"))
    write_skill("tone/SKILL.md", "tone")
    sayso("skills", "import", "tone", "--private")
    assert ana.items("/skills") == []

    sayso("skills", "share", "tone", "--user", "ana")
    why = sayso("skills", "explain", "tone", "--agent", "bot", by=ana, code=1)
    assert "Ask an admin to give the skill to bot." in why.stdout
    sayso("skills", "grant", "tone", "bot")
    sayso("skills", "explain", "tone", "--agent", "bot", by=ana)
    sayso("skills", "revoke", "tone", "bot")
    assert ana.items("/skills", agent="bot") == []

    assert "Only admin and admins" in sayso("skills", "share", "tone", "--user", "ana", "--can", "nothing").stdout
    assert ana.items("/skills") == []


def test_what_is_passed_over_is_named_and_not_pruned(sayso, ws):
    write_skill("all/one/SKILL.md", "one", "Run scripts/make.py.")
    write_skill("all/two/SKILL.md", "two")
    assert "never runs: scripts/make.py" in sayso("skills", "sync", "all").stderr

    Path("all/two/SKILL.md").rename("all/two/two.md")
    assert "two.md: only a file named SKILL.md is a skill" in sayso("skills", "sync", "all", "--prune").stderr
    assert ws.admin.get("/skills/two")["status"] == "Active"

    Path("all/two/two.md").unlink()
    sayso("skills", "sync", "all", "--prune")
    assert ws.admin.get("/skills/two")["status"] == "Deprecated"


def test_a_folder_goes_in_few_writes_and_each_failure_is_named(sayso, ws, monkeypatch):
    monkeypatch.setattr(limits, "SKILLS_AT_ONCE", 4)
    ws.apply(skills=[{"name": "c", "instructions": "Taken."}])
    for name in "abcdefg":
        write_skill(f"all/{name}/SKILL.md", name)
    Path("all/b/SKILL.md").write_text("No header.")
    Path("all/e/SKILL.md").write_text("---\nname: e\nactions: [unknown]\n---\nDo it.")

    outcomes = json.loads(sayso("skills", "import", "all", "--strict", "--json", code=1).stdout)
    causes = {Path(each["path"]).name: each["error"] for each in outcomes if each["change"] == "failed"}
    assert list(causes) == ["b", "c", "e"]
    assert "no header" in causes["b"] and "--update" in causes["c"] and "--strict" in causes["e"]
    writes = {each["name"]: each["version"] for each in ws.admin.items("/catalog/history", list="skills")}
    assert set(writes) == set("acdfg") and writes["a"] == writes["d"] != writes["f"] == writes["g"]

    reader = ws.key(scopes=["read"])
    assert sayso("skills", "import", "all/a", "all/d", "--update", by=reader, code=1).stdout == "2 failed.\n"
