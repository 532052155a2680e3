"""`make dump` writes dumps/VERSION.sql. Run it before each release, and keep the older ones."""

import re
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

from sayso_catalog.bootstrap import create_workspace
from sayso_host.embedded.postgres import EmbeddedPostgres
from sayso_platform.postgres.schema import STATEFUL_SERVICES
from tests.formats import paused, paused_since_0_2
from tests.support import Caller, Deployment, call, databases, eventually, propose, say, step
from tests.support.background import complete

# No setting puts these deadlines far enough off, so they are moved to the year 3000.
POSTPONE = [
    "UPDATE approvals.approval_requests SET expires_at = '3000-01-01Z'",
    "UPDATE approvals.standing_approvals SET expires_at = '3000-01-01Z'",
    "UPDATE agent.budget_charges SET at = '3000-01-01Z'",
    "UPDATE agent.schedule SET due_at = '3000-01-01Z' WHERE due_at IS NOT NULL",
    """UPDATE agent.journal
       SET records = regexp_replace(records, '"deadline":[0-9.]+', '"deadline":32503680000', 'g')""",
    r"""UPDATE agent.runs
        SET progress = regexp_replace(progress, '("expires(_a|A)t":)"[^"]+"', '\1"3000-01-01T00:00:00Z"', 'g')""",
]


def workspace():
    turns = {
        "plan": [propose(step("wire", to="plan")), call("wire", to="plan")],
        "call": [call("wire", to="call")],
        "retry": [call("wire", to="retry")],
        "question": [call("ask_user", question="To whom?"), call("wire", to="question")],
        "client": [call("locate"), call("wire", to="client")],
        "child": [call("wire", to="parent")],
        "parent": [call("delegate", agent="child", task="Wire it")],
    }
    own = {"plan": {"requirePlanMode": True}, "parent": {"subAgents": ["child"]}, "child": {"actions": ["wire"]}}
    when = "input.to in ['call', 'parent']"
    return {
        "actions": [{"name": "wire", "python": "wire", "timeoutSeconds": 600}],
        "toolPolicy": [{"name": "asks", "action": "wire", "requiresApproval": True, "when": when}],
        "skills": [
            {"name": "Wires", "instructions": "Be exact.", "actions": ["wire"], "activationScope": "Conversation"}
        ],
        "models": [{"name": name, "provider": "scripted", "turns": [*turns[name], say("Done")]} for name in turns],
        "agents": [{"name": name, "model": name, "acceptsSkills": "All", **own.get(name, {})} for name in turns],
    }


def pause_runs_since_0_2(site):
    complete(create_workspace(site.settings(), *paused_since_0_2.WORKSPACE.split("/"), key=paused_since_0_2.KEY))
    admin = Caller(site, paused_since_0_2.WORKSPACE, paused_since_0_2.KEY)
    admin.put("/catalog", paused_since_0_2.workspace())
    for case in paused_since_0_2.CASES.values():
        case(admin).pause()
    wait_until_at_rest(site)


def wait_until_at_rest(site):
    """A run that still had a lease or mail would be postponed with the others, and so would never go on."""
    eventually(lambda: not site.sql("SELECT FROM agent.schedule WHERE token IS NOT NULL OR mail <> '{}'"))
    for service in (*STATEFUL_SERVICES, "audit"):
        eventually(lambda service=service: not site.sql(f"SELECT FROM {service}.outbox"))


def pause_runs(site, ledger):
    complete(create_workspace(site.settings(), *paused.WORKSPACE.split("/"), key=paused.KEY))
    admin = Caller(site, paused.WORKSPACE, paused.KEY)
    admin.put("/catalog", workspace())
    admin.put("/secrets/token", {"value": "unused"})
    tools = {"client": [{"name": "locate", "timeoutSeconds": 3600}]}
    runs = {
        name: admin.start(name, requestedSkills=["Wires"], conversationId=name, clientTools=tools.get(name, []))
        for name in paused.WAITS
    }
    eventually(ledger.exists, "the call whose outcome will be unknown")
    site.restart()
    for name, run in runs.items():
        run.waits_on(paused.WAITS[name])
    wait_until_at_rest(site)
    site.replicas[0].terminate()


def main():
    with tempfile.TemporaryDirectory() as name, EmbeddedPostgres(Path(name, "pg"), databases.SETTINGS) as postgres:
        url, ledger = databases.create_database(postgres.url), Path(name, "ledger")
        with Deployment(url, Path(name), env=paused.environment(ledger) | {paused.HANGS: "1"}) as site:
            pause_runs_since_0_2(site)
            ledger.unlink()
            pause_runs(site, ledger)
        for statement in POSTPONE:
            databases.sql(url, statement)
        command = [postgres.binaries / "pg_dump", "--no-owner", "--no-privileges", "--encoding=UTF8", url]
        dump = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    path = Path(__file__).with_name("dumps") / f"{version('sayso')}.sql"
    lean = re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", dump)
    path.write_text(f"-- Written by `python -m {__spec__.name}`.\n{lean}", encoding="utf-8")
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
