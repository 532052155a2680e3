"""`POST /skills/import-many` gives each skill the result that it would get alone, in fewer writes."""

from base64 import b64encode

import pytest

from sayso import Client, limits
from tests.catalog.given import action, names, refusal, skill, skill_md, upload, zipped
from tests.support import eventually


def body(contents):
    return {
        "items": [
            {"format": "zip" if content.startswith(b"PK") else "markdown", "base64": b64encode(content).decode()}
            for content in contents
        ]
    }


def folder(name, **files):
    return zipped({"SKILL.md": skill_md(name)} | files)


FILES = [
    skill_md("new", "actions: [pay, unknown]"),
    b"No header.",
    folder("bundle", notes="One."),
    skill_md("mine", body="Changed."),
    skill_md("same"),
    skill_md("theirs"),
    skill_md("hidden"),
    skill_md("0198c0de-0000-7000-8000-000000000000"),
    b"PK, but not a zip.",
    skill_md("new", body="Again, without its action."),
    skill_md("bundle", body="Again, without its folder."),
    skill_md("bundle", body="Again, without its folder."),
]


def furnished(ws):
    ana = ws.user("ana")
    ws.apply(actions=[action("pay")], skills=[skill("theirs"), skill("hidden", visibility="private")])
    for content in (skill_md("mine", "category: Old"), skill_md("same")):
        assert upload(ana, content).is_success
    ana.patch("/skills/mine", {"actions": ["pay"]})
    return ana


def comparable(result):
    """Ids differ between workspaces, and so do the tags that are made from them."""
    if imported := result.get("imported"):
        return imported | {key: imported[key] is not None for key in ("skillId", "replaces")}
    return result["error"]


def state(ws):
    """The skills, their history, and the changes in each of their audit events."""
    skills = [ws.admin.get(f"/skills/{each['id']}") for each in ws.admin.items("/skills", sort="name")]
    history = ws.admin.items("/catalog/history", list="skills")

    def audited():
        events = [each["event"]["data"] for each in ws.admin.items("/audit", type="sayso.catalog.changed")]
        by_event = [(e["actor"], [each for each in e["changes"] if each["list"] == "skills"]) for e in events]
        return sum(len(changes) for _, changes in by_event) == len(history) and by_event

    return (
        [{key: value for key, value in each.items() if key not in ("id", "etag")} for each in skills],
        [(each["actor"], each["name"], each["change"], each["fields"]) for each in history],
        eventually(audited),
    )


@pytest.mark.parametrize(
    "query", [{}, {"update": True}, {"update": True, "source": "handbook"}, {"update": True, "dryRun": True}], ids=str
)
def test_many_at_once_end_as_one_after_another(ws, workspace_on, query):
    other = workspace_on(ws.deployment)
    ana, twin = furnished(ws), furnished(other)
    together = ana.post("/skills/import-many", body(FILES), query=query)["items"]
    answers = [upload(twin, content, **query) for content in FILES]
    alone = [{"imported": answer.json()} if answer.is_success else answer.json() for answer in answers]

    assert list(map(comparable, together)) == list(map(comparable, alone))
    assert state(ws) == state(other)
    if query == {"update": True}:
        assert [each["error"]["code"] if each["error"] else each["imported"]["change"] for each in together] == [
            *("created", "invalid", "created", "updated", "unchanged", "forbidden", "name_taken", "invalid", "invalid"),
            *("updated", "updated", "unchanged"),
        ]


def test_new_skills_take_one_write_and_can_be_private(ws):
    ana, sent = ws.user("ana"), body(skill_md(f"skill-{n}") for n in range(3))
    sent["items"].insert(1, {"format": "zip", "base64": "not base64!"})
    results = ana.post("/skills/import-many", sent, query={"private": True})["items"]

    assert results[1]["error"]["message"].startswith("base64: this is not the base64 of a file")
    assert [each["visibility"] for each in ana.items("/skills")] == ["private"] * 3
    assert len({each["version"] for each in ws.admin.items("/catalog/history", list="skills")}) == 1


def test_a_request_past_a_limit_stores_nothing(ws):
    for contents, status, cause in [
        ([skill_md(f"skill-{n}") for n in range(limits.SKILLS_AT_ONCE + 1)], 422, "250"),
        ([folder(name, zeros=bytes(11 * limits.MB)) for name in "ab"], 413, "20 MB unpacked"),
        ([zipped({"SKILL.md": "No header.", "zeros": bytes(11 * limits.MB)})] * 2, 413, "20 MB unpacked"),
        ([folder(name, **dict.fromkeys(map(str, range(401)), "")) for name in "abcde"], 413, "2,000 bundled files"),
    ]:
        answer = refusal(ws.admin.request("POST", "/skills/import-many", body(contents)))
        assert answer[0] == status and cause in answer[1]
    assert ws.admin.items("/skills") == []


def test_the_client_splits_what_one_request_cannot_hold(ws):
    large = [folder(name, zeros=bytes(11 * limits.MB)) for name in "ab"]
    small = [skill_md(f"skill-{n}") for n in range(limits.SKILLS_AT_ONCE)]
    with Client(ws.admin.url(), ws.admin.key) as client:
        results = client.skills.import_files([*large, b"No header.", *small], dry_run=True).items

    expected = ["a", "b", "invalid", *(f"skill-{n}" for n in range(limits.SKILLS_AT_ONCE))]
    assert [each.error.code if each.error else each.imported.skill_name for each in results] == expected
    assert names(ws.admin.items("/skills")) == []
