"""`sayso apply`, `schema`, `secrets`, `keys`, `skills` and `audit`."""

import json
import shutil
from dataclasses import replace
from importlib.metadata import version

import jsonschema_rs
import pytest

from sayso.cli import all_commands
from sayso.serialization.yamltext import load_document
from tests.support import eventually, say
from tests.support.deployment import ROOT


def write_skill(root, name, header="", body="Do it well."):
    (root / name).mkdir(parents=True, exist_ok=True)
    (root / name / "SKILL.md").write_text(f"---\nname: {name}\n{header}---\n{body}\n")


def statuses(ws):
    return {skill["name"]: skill["status"] for skill in ws.admin.items("/skills")}


@pytest.mark.parametrize("command", all_commands())
def test_every_listed_command_loads(offline, command):
    assert f" {command} " in offline(command, "--help").stdout.splitlines()[0]


def test_the_version_is_shown(offline):
    assert offline("--version").stdout == f"sayso {version('sayso')}\n"


def test_what_is_missing_is_named_in_one_line(offline):
    assert offline("runs", "list", code=1).stderr.startswith("sayso: Set SAYSO_URL")
    assert offline("apply", "absent.yaml", code=1).stderr == "sayso: absent.yaml: No such file or directory\n"


def test_the_schema_takes_the_example_and_refuses_a_typo(offline):
    schema = jsonschema_rs.validator_for(json.loads(offline("schema").stdout))
    schema.validate(load_document((ROOT / "examples/shop/workspace.yaml").read_bytes(), "example"))
    assert not schema.is_valid({"agents": [{"name": "bot", "modle": "m"}]})


def test_apply_secrets_and_keys(sayso, ws):
    ana = "users: [{name: ana}]"
    assert "1 change would be made" in sayso("apply", "-", "--dry-run", input=ana).stdout
    assert "created users ana" in sayso("apply", "-", input=ana).stdout
    assert "users[0].nick" in sayso("apply", "-", input="users: [{name: a, nick: b}]", code=1).stderr

    sayso("secrets", "set", "token", input="s3cret\r\n")
    tool = ws.tool("ping", http={"headers": {"X-Token": {"secret": "token"}}})
    ws.admin.post("/invocations?wait=30", {"action": "ping"})
    assert {name.lower(): value for name, value in tool.requests[0].headers.items()}["x-token"] == "s3cret"

    as_ana = replace(ws.admin, key=sayso("keys", "create", "ana", "--days", 1).stdout.strip())
    [key] = json.loads(sayso("keys", "list", "--json", by=as_ana).stdout)
    sayso("keys", "revoke", key["id"])
    sayso("keys", "list", by=as_ana, code=8)


def test_one_bad_file_stops_no_other_and_an_export_comes_back_unchanged(sayso, ws, tmp_path):
    root = tmp_path / "skills"
    write_skill(root, "empty", body="")
    write_skill(root, "good", "actions: [absent]\nsub_agents: x\n")
    write_skill(root / "other", "good")
    (root / "good/logo.png").write_bytes(b"\x89PNG\0")

    result = sayso("skills", "import", root, code=1)
    assert result.stdout == "2 failed, 1 created; 1 with warnings.\n"
    assert [line.split()[0] for line in result.stderr.splitlines()] == ["failed", "warning", "warning", "failed"]
    assert "--update" in sayso("skills", "import", root / "good", code=1).stderr
    sayso("skills", "validate", root / "good", "--strict", code=1)

    sayso("skills", "export", "--to", tmp_path / "out")
    assert (tmp_path / "out/good/logo.png").read_bytes() == b"\x89PNG\0"
    sayso("skills", "export", "--to", tmp_path / "out", code=1)
    sayso("skills", "export", "good", "--to", tmp_path, "--zip")
    assert sayso("skills", "import", tmp_path / "good.zip", "--update").stdout.startswith("1 unchanged")


def test_sync_prunes_only_what_its_source_has_really_lost(sayso, ws, tmp_path):
    ws.apply(skills=[{"name": "by-hand", "instructions": "Stay."}])
    ws.agent("bot", say("Hi"), acceptsSkills="Limited")
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    for root, name in ((ours, "kept"), (ours, "broken"), (ours, "gone"), (theirs, "foreign")):
        write_skill(root, name)
    sayso("skills", "sync", theirs)
    sayso("skills", "sync", ours, "--grant", "bot")
    sayso("skills", "explain", "kept", "--agent", "bot")
    assert "✗" in sayso("skills", "explain", "foreign", "--agent", "bot", code=1).stdout

    shutil.rmtree(ours / "gone")
    (ours / "broken/SKILL.md").write_text("No header")
    assert "Nothing is pruned" in sayso("skills", "sync", ours, "--prune", code=1).stderr
    write_skill(ours, "broken")
    assert "deprecated gone" in sayso("skills", "sync", ours, "--prune", "--dry-run").stdout
    write_skill(ours, "doubtful", "actions: [absent]\n")
    sayso("skills", "sync", ours, "--strict", code=1)
    shutil.rmtree(ours / "doubtful")
    assert set(statuses(ws).values()) == {"Active"}

    assert "2 unchanged, 1 deprecated" in sayso("skills", "sync", ours, "--prune").stdout
    assert statuses(ws) == dict.fromkeys(["by-hand", "foreign", "kept", "broken"], "Active") | {"gone": "Deprecated"}


def test_an_edited_or_shortened_export_is_caught(sayso, offline, ws, tmp_path):
    for name in ("ana", "bo"):
        ws.apply(users=[{"name": name}])
    eventually(lambda: len(ws.admin.items("/audit")) == 3)
    head = sayso("audit", "verify").stdout.split()[-1]
    sayso("audit", "verify", "--head", head)
    sayso("audit", "verify", "--head", f"3:{'0' * 64}", code=1)
    assert (
        len(json.loads(sayso("audit", "list", "--type", "catalog.changed", "--since", "2020-01-01", "--json").stdout))
        == 3
    )
    export, file = sayso("audit", "export").stdout, tmp_path / "audit.jsonl"
    lines = export.splitlines(keepends=True)

    def broken_at(text, code=1):
        file.write_text(text)
        return json.loads(offline("audit", "verify", "--file", file, "--head", head, "--json", code=code).stdout)[
            "brokenAt"
        ]

    assert broken_at(export, code=0) is None
    assert broken_at(export.replace("ana", "eve")) == 2
    assert broken_at(lines[0] + lines[2]) == 2
    assert broken_at("".join(lines[:2])) == 3
    assert broken_at(export[:-20]) == 3
