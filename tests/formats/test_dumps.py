"""Runs that a past release left paused can be finished by this one."""

import subprocess
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.formats import paused
from tests.support import Caller, Run, eventually

DUMPS = sorted(Path(__file__).with_name("dumps").glob("*.sql"))


def test_this_release_has_its_dump():
    assert version("sayso") in [dump.stem for dump in DUMPS], "Run: python -m tests.formats.dump"


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_dump_is_migrated_and_its_runs_finish(dump, postgres, database_url, deploy, tmp_path):
    restore = [postgres.binaries / "psql", "--no-psqlrc", "--quiet", "-v", "ON_ERROR_STOP=1", "-f", dump, database_url]
    subprocess.run(restore, check=True, stdout=subprocess.DEVNULL)
    site = deploy(database_url=database_url, env=paused.environment(tmp_path / "ledger"))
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
    assert sorted((tmp_path / "ledger").read_text().split()) == sorted(paused.WAITS)
    eventually(lambda: len(admin.items("/conversations/plan/messages")) == 2)
    eventually(lambda: len(admin.items("/audit", type="sayso.run.succeeded")) == len(runs) + 1)
    assert admin.get("/audit/verify", **head)["ok"]
