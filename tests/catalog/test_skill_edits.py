"""Who may change what in a skill, who bundled each member, and what makes a version."""

import pytest

from sayso.errors import Forbidden
from sayso_catalog.skills import edits
from tests.catalog.given import MODEL, action, after, agent, draft_on, skill, workspace_with

SHOP = workspace_with(
    roles=[{"name": "sharers", "canShareSkills": True}],
    users=[{"name": "ana"}, {"name": "sam", "roles": ["sharers"]}],
    models=[MODEL],
    actions=[action(name) for name in ("query", "pdf", "wire")],
    skills=[skill("reports", owner="ana", actions=["query", "pdf"], codeOnlyActions=["pdf"])],
    agents=[agent("bot", skillGrants=[{"skill": "reports", "status": "Pending"}])],
    searchScopes=[{"name": "docs"}],
)


def edited(workspace, user, instructions=None, **fields):
    draft, old = draft_on(workspace, user), workspace.skills["reports"]
    edits.save(draft, old, edits.outline_with(old, **fields), edits.Content(instructions))
    return after(draft)


WITH_WIRE = {"actions": ["query", "pdf", "wire"]}


@pytest.mark.parametrize(
    ("steps", "vouched"),
    [
        ([("ana", {"description": "New."})], ["pdf", "query"]),
        ([("ana", WITH_WIRE)], ["pdf", "query"]),
        ([("ana", {"sub_agents": ["bot"]})], ["pdf", "query"]),
        ([("admin", WITH_WIRE), ("ana", {"description": "New."})], ["pdf", "query", "wire"]),
        ([("ana", WITH_WIRE), ("admin", WITH_WIRE | {"description": "New."})], ["pdf", "query"]),
        ([("ana", {"code_only_actions": []})], ["query"]),
        ([("admin", {"code_only_actions": []})], ["pdf", "query"]),
        ([("ana", {"actions": ["pdf"]}), ("ana", {"actions": ["pdf", "query"]})], ["pdf"]),
        (
            [("ana", WITH_WIRE | {"code_only_actions": ["pdf", "wire"]}), ("admin", {"code_only_actions": ["pdf"]})],
            ["pdf", "query", "wire"],
        ),
    ],
)
def test_who_bundled_a_member_is_kept_through_edits(steps, vouched):
    workspace = SHOP
    for user, fields in steps:
        workspace = edited(workspace, user, **fields)
    assert workspace.skills["reports"].vouched == vouched


@pytest.mark.parametrize(
    ("fields", "allowed"),
    [
        ({"status": "Deprecated"}, {"ana", "sam", "admin"}),
        ({"activation_mode": "Auto"}, {"sam", "admin"}),
        ({"permissions": [{"user": "sam", "canRun": True}]}, {"sam", "admin"}),
        ({"owner": "sam"}, {"admin"}),
        ({"search_scope_access": "All"}, {"admin"}),
        ({"search_scopes": ["docs"]}, {"admin"}),
    ],
)
def test_some_fields_take_more_than_the_right_to_edit(fields, allowed):
    for user in allowed:
        assert edited(SHOP, user, **fields).skills["reports"].model_dump() != SHOP.skills["reports"].model_dump()
    for user in {"ana", "sam"} - allowed:
        with pytest.raises(Forbidden):
            edited(SHOP, user, **fields)


def test_an_editor_may_leave_alone_what_an_admin_set():
    set_up = edited(SHOP, "admin", activation_mode="Auto", search_scopes=["docs"], permissions=[{"user": "sam"}])
    assert edited(set_up, "ana", description="New.").skills["reports"].activation_mode == "Auto"


@pytest.mark.parametrize(
    ("fields", "version"),
    [
        ({"instructions": "Otherwise."}, 2),
        ({"description": "New."}, 2),
        ({"code_only_actions": []}, 2),
        ({"instructions": "How to reports."}, 1),
        ({"status": "Deprecated", "color": "red", "activation_mode": "Auto"}, 1),
    ],
)
def test_content_makes_a_version_and_authority_does_not(fields, version):
    assert edited(SHOP, "admin", **fields).skills["reports"].version == version


def test_grants_follow_a_new_name():
    assert SHOP.agents["bot"].granted_skills == frozenset()
    renamed = edited(SHOP, "ana", name="summaries")
    assert [(s.name, s.id, s.version) for s in renamed.skills.values()] == [("summaries", SHOP.skills["reports"].id, 2)]
    assert [(grant.skill, grant.status) for grant in renamed.agents["bot"].skill_grants] == [("summaries", "Pending")]
