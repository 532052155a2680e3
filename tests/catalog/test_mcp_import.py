"""How a server's tools become actions, and what a second import changes."""

import pytest

from sayso.api.catalog import McpImport
from sayso_catalog.document import merge
from sayso_catalog.tools.mcp import import_tools
from sayso_domain.rules.policy import may_ask
from sayso_platform.outbound.mcp_connections import McpTool
from tests.catalog.given import URL, action, after, applying, draft_on, workspace_with

EMPTY = workspace_with(mcpServers=[{"name": "git", "url": URL}], actions=[action("taken")])
OBJECT = {"type": "object"}
WITH_PATH = OBJECT | {"required": ["path"]}
HARMLESS = {"read_only_hint": True, "idempotent_hint": True}


def tool(name="log", description="Shows commits.", schema=OBJECT, **annotations):
    return McpTool(name, description, schema, **annotations)


def imported(workspace, *tools, **options):
    report = import_tools(draft := draft_on(workspace), "git", tools, McpImport(**options), {})
    return after(draft), report.model_dump(exclude_defaults=True)


def set_by_admin(workspace, **fields):
    [_, log] = merge.written_out(workspace, {})["actions"]
    return after(applying(workspace, actions=[log | fields]))


def treatment(workspace):
    log = workspace.actions["log"]
    return log.risk_level, log.read_only, log.idempotent


@pytest.mark.parametrize(
    ("imports", "expected"),
    [
        ([({}, False)], ("medium", False, False)),
        ([(HARMLESS, False)], ("medium", False, False)),
        ([(HARMLESS, True)], ("low", True, True)),
        ([({"destructive_hint": True}, False)], ("high", False, False)),
        ([({"destructive_hint": True, "read_only_hint": True}, True)], ("high", False, False)),
        ([({"destructive_hint": True}, False), (HARMLESS, False)], ("high", False, False)),
        ([({}, False), ({"destructive_hint": True}, False)], ("high", False, False)),
        ([(HARMLESS, False), (HARMLESS, True)], ("low", True, True)),
        ([(HARMLESS, True), (HARMLESS, False)], ("low", True, True)),
        ([(HARMLESS, True), ({}, False)], ("medium", False, False)),
    ],
)
def test_hints_lower_nothing_unless_they_are_trusted(imports, expected):
    workspace = EMPTY
    for annotations, trusted in imports:
        workspace, _ = imported(workspace, tool(**annotations), trust_hints=trusted)
    assert treatment(workspace) == expected


def test_a_second_import_reports_what_changed_and_deprecates_what_is_gone():
    first, _ = imported(EMPTY, tool(), tool("diff"), tool("show"), prefix="git_")
    second, report = imported(first, tool(schema=WITH_PATH), tool("diff"), tool("blame"), prefix="git_")
    del report["warnings"]
    assert report == {
        "added": ["git_blame"],
        "changed": [{"name": "git_log", "fields": ["inputSchema"]}],
        "unchanged": ["git_diff"],
        "gone": ["git_show"],
    }
    assert (second.actions["git_show"].status, second.actions["git_log"].input_schema) == ("Deprecated", WITH_PATH)
    assert imported(second, tool("show"))[0].actions["git_show"].status == "Active"


def test_what_an_admin_set_survives():
    narrow = OBJECT | {"maxProperties": 0}
    fields = {"riskLevel": "high", "credits": 3, "status": "Deprecated", "inputSchema": narrow}
    edited = set_by_admin(imported(EMPTY, tool())[0], **fields)
    again, report = imported(edited, tool(description="New.", schema=WITH_PATH, **HARMLESS), trust_hints=True)
    log = again.actions["log"].model_dump()
    assert log.items() >= (fields | {"description": "New."}).items()
    assert "keeps the one that an admin set" in report["skipped"][0]["cause"]


def test_a_tool_that_cannot_be_an_action_is_skipped_with_the_cause():
    tools = [tool("taken"), tool("finish"), tool("odd", schema={"type": "shape"}), tool("a\nb"), tool()]
    _, report = imported(EMPTY, *tools)
    causes = ["is taken", "sayso's own tools", "not a usable JSON Schema", "no control"]
    assert all(cause in skipped["cause"] for cause, skipped in zip(causes, report["skipped"], strict=True))
    assert report["added"] == ["log"]


@pytest.mark.parametrize(
    ("annotations", "rule", "warns"),
    [
        ({}, None, True),
        ({"idempotent_hint": True, "read_only_hint": False}, None, True),
        ({}, {"action": "taken", "requiresApproval": True}, True),
        ({}, {"action": "l*", "requiresApproval": True}, False),
        ({}, {"action": "l*", "enabled": False}, False),
        ({"read_only_hint": True}, None, False),
        ({"destructive_hint": False}, None, False),
        ({"destructive_hint": True}, None, False),
    ],
)
def test_a_tool_that_may_destroy_and_would_run_unasked_gets_a_warning_or_a_rule(annotations, rule, warns):
    workspace = after(applying(EMPTY, toolPolicy=[{"name": "ask-log"} | rule])) if rule else EMPTY
    workspace, report = imported(workspace, tool(**annotations))
    assert ["log: It will run unasked" in each for each in report.get("warnings", [])] == [True] * warns
    workspace, report = imported(workspace, tool(**annotations), ask=True)
    assert report.get("rules", []) == ["ask-log-2" if rule else "ask-log"] * warns
    assert may_ask(workspace, workspace.actions["log"]) or not warns
    assert imported(workspace, tool(**annotations), ask=True)[1] == {"unchanged": ["log"]}


def test_all_that_is_passed_over_is_named_and_nothing_skipped_is_gone():
    first, _ = imported(EMPTY, tool(**HARMLESS), tool("diff"))
    [_, log, _] = sorted(merge.written_out(first, {})["actions"], key=lambda each: each["name"])
    edited = after(applying(first, actions=[log | {"riskLevel": "low"}]))
    tools = [tool(destructive_hint=True), tool("diff", problem="It is odd."), tool("long", "x" * 20_000, **HARMLESS)]
    tools += [tool("twice", **HARMLESS)] * 2 + [tool("corrected", warning="It was corrected.", **HARMLESS)]
    again, report = imported(edited, *tools)
    expected = ["log: The server has another riskLevel", "log: It will run", "long: Its description was cut"]
    expected += ["twice: The server lists this tool more", "corrected: It was corrected."]
    assert all(warning.startswith(start) for warning, start in zip(report["warnings"], expected, strict=True))
    assert (report["skipped"], again.actions["diff"].status) == ([{"name": "diff", "cause": "It is odd."}], "Active")
