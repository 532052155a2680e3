"""Runs that a past release left paused can be finished by this one."""

import re
import subprocess
from contextlib import ExitStack
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.chaos.forking import forking
from tests.formats import paused, paused_since_0_2
from tests.support import Caller, Deployment, Run, databases, eventually
from tests.support.deployment import ROOT

DUMPS = sorted(Path(__file__).with_name("dumps").glob("*.sql"))
SINCE_0_2 = [dump for dump in DUMPS if dump.stem != "0.1.0"]


def take_lines(ledger):
    """The effects since the last look. One that came of merely opening the dump thus fails the first test."""
    lines = ledger.read_text().splitlines()
    ledger.write_text("")
    return lines


def test_this_release_has_its_dump():
    assert version("sayso") in [dump.stem for dump in DUMPS], "Run: make dump"


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("shared/pyproject.toml", r'version = "(.+)"'),
        ("deploy/kustomization.yaml", r"newTag: ([\w.]+)"),
        ("docs/deployment.md", r"/sayso:([\w.]+)"),
        ("docs/api/openapi.json", r'"version": "(.+)"'),
    ],
)
def test_the_version_is_the_same_everywhere(path, pattern):
    assert set(re.findall(pattern, (ROOT / path).read_text())) == {version("sayso")}


@pytest.fixture(scope="module")
def opened(postgres, tmp_path_factory):
    """`opened(dump)` gives a deployment on that dump, and its ledger. Each dump is opened once."""
    with ExitStack() as stack:

        @cache
        def opened(dump):
            url, folder = databases.create_database(postgres.url), tmp_path_factory.mktemp("dump")
            restore = [postgres.binaries / "psql", "--no-psqlrc", "--quiet", "-v", "ON_ERROR_STOP=1", "-f", dump, url]
            subprocess.run(restore, check=True, stdout=subprocess.DEVNULL)
            (ledger := folder / "ledger").touch()
            return stack.enter_context(forking(Deployment(url, folder, env=paused.environment(ledger)))), ledger

        yield opened


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_dump_is_migrated_and_its_runs_finish(dump, opened):
    site, ledger = opened(dump)
    admin = Caller(site, paused.WORKSPACE, paused.KEY)
    runs = {run["agent"]: Run(admin, run["id"]) for run in admin.items("/runs", status="waiting")}
    waits = {name: runs[name].waits_on(kind) for name, kind in paused.WAITS.items()}
    approvals = {name: admin.get(f"/agent/approvals/{waits[name]['id']}") for name in ("call", "retry", "parent")}
    assert [approval["kind"] for approval in approvals.values()] == ["call", "retry", "call"]
    assert approvals["parent"]["runId"] != runs["parent"].id
    assert {each["expiresAt"][:4] for each in (*approvals.values(), waits["client"])} == {"3000"}
    head = admin.get("/audit/verify")["head"]

    admin.decide_plan(waits["plan"]["id"])
    for approval in approvals.values():
        admin.decide_approval(approval["id"])
    for name in ("question", "client"):
        runs[name].answer(waits[name]["id"], "Ana")

    assert {run.ends("succeeded")["output"] for run in runs.values()} == {"Done"}
    assert sorted(take_lines(ledger)) == sorted(paused.WAITS)
    eventually(lambda: len(admin.items("/conversations/plan/messages")) == 2)
    eventually(lambda: len(admin.items("/audit", type="sayso.run.succeeded")) == len(runs) + 1)
    assert admin.get("/audit/verify", **head)["ok"]


@pytest.mark.parametrize("name", paused_since_0_2.CASES)
@pytest.mark.parametrize("dump", SINCE_0_2, ids=lambda dump: dump.stem)
def test_each_newer_kind_of_paused_run_has_its_remaining_effects_once(dump, name, opened):
    site, ledger = opened(dump)
    admin = Caller(site, paused_since_0_2.WORKSPACE, paused_since_0_2.KEY)
    head = admin.get("/audit/verify")["head"]
    effects = paused_since_0_2.CASES[name](admin).finish()
    assert take_lines(ledger) == effects
    assert admin.get("/audit/verify", **head)["ok"]


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_dump_holds_no_write_only_value(dump):
    # The model's script is part of the catalog, and has to hold the value.
    tables = dump.read_text().split("\nCOPY ")[1:]
    assert not [table.split()[0] for table in tables if paused.HIDDEN in table and not table.startswith("catalog.")]
