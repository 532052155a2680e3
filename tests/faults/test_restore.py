"""A backup is taken under load, work goes on, and the backup is restored. The tools' ledger is the judge."""

import asyncio
import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from sayso.client import Client
from sayso.errors import SetupError
from sayso_host.backups import steps
from sayso_host.backups.programs import run_program
from sayso_platform.settings import Settings
from tests.support import Latch, Run, call, databases, eventually, say

pytestmark = pytest.mark.long

STEPS = ("reserve", "pay", "ship")
UNDO = {"action": "release", "input": {"order": "undone"}}


def shop(ws):
    """Each run of `bot` makes three calls, of which `pay` asks. Gives the ledger's tools."""
    tools = {name: ws.tool(name) for name in ("release", "pay", "ship")} | {"reserve": ws.tool("reserve", undo=UNDO)}

    def turn(name):
        return lambda prompt: call(name, order=prompt.said_by("user")[0])

    ws.chat_agent("bot", *map(turn, STEPS), say("Done"), actions=list(STEPS))
    rule = {"name": "asks", "action": "pay", "requiresApproval": True, "standing": {"maxSeconds": 3600}}
    ws.apply(toolPolicy=[rule])
    return tools


def ledger(tools):
    return Counter((name, request.input["order"]) for name, tool in tools.items() for request in tool.requests)


def pending(ws):
    with Client(ws.admin.url("/agent").removesuffix("/agent"), ws.admin.key) as client:
        return list(client.approvals.list())


def unfinished(ws):
    return [run for run in ws.admin.items("/runs") if not run["finishedAt"]]


def approve_as_they_come(ws, approves, until):
    """Decides every open approval until the condition holds. Gives the cards."""
    cards = {}

    def decide_and_look():
        for card in pending(ws):
            cards[card.id] = card
            decision = {"approvalId": card.id, "decision": "approved" if approves(card) else "denied"}
            ws.admin.request("POST", "/agent/approvals/resolve", decision)
        return until()

    eventually(decide_and_look, timeout=120)
    return list(cards.values())


def test_after_a_restore_no_call_is_repeated_unasked_and_every_run_ends(deploy, workspace_on, postgres, tmp_path):
    site, file = deploy(kafka=True, replicas={"agent": 2}), tmp_path / "sayso.dump"
    ws = workspace_on(site)
    tools = shop(ws)
    ws.user("orders", viaKafka=True), ws.user("ana")
    ana = ws.key("ana")
    ws.admin.decide_approval(
        (given := ana.start("bot", "standing")).waits_on("approval")["id"], standing={"seconds": 600}
    )
    given.ends("succeeded")
    routine = ana.post("/routines", {"name": "r", "cron": "0 0 1 1 *", "agent": "bot", "input": "routine"})
    # Whatever the timing of the load, the backup holds a call in flight, an open approval and a routine that is due.
    tools["ship"].answer = lambda request: latch if request.input["order"] == "in flight" else {}
    latch, in_flight = Latch(), ana.start("bot", "in flight")
    latch.wait_for_callers()
    site.kill("conversations")
    site.sql("UPDATE conversations.routines SET next_due_at = now() WHERE id = $1", routine["id"])
    ws.admin.start("bot", "open").waits_on("approval")

    backed_up = threading.Event()

    def load():
        for n in itertools.takewhile(lambda _: not backed_up.is_set(), itertools.count()):
            ws.admin.start("bot", f"order {n}").waits_on("approval")
            for card in (card for card in pending(ws) if card.input["order"] != "open"):
                ws.admin.request("POST", "/agent/approvals/resolve", {"approvalId": card.id, "decision": "approved"})

    with ThreadPoolExecutor() as threads:
        loading = threads.submit(load)
        eventually(lambda: ("ship", "order 1") in ledger(tools))
        done = site.cli("backup", str(file))
        backed_up.set()
        loading.result()
    assert done.returncode == 0, done.stderr

    # Life goes on: all of that finishes, a run is undone, a request comes over Kafka, and a workspace is made.
    latch.open()
    site.start("conversations")
    request = {"org": ws.org, "workspace": ws.name, "user": "orders", "agent": "bot"}
    site.topics.write("run-requests", request | {"requestId": "early", "input": "kafka"})
    undoing = Run(ana, ana.post(f"/runs/{given.id}/undo")["id"])
    ana.decide_plan(undoing.waits_on("plan")["id"])
    expected = {("ship", "routine"), ("ship", "kafka"), ("release", "undone")}
    approve_as_they_come(ws, lambda _: True, lambda: expected <= ledger(tools).keys() and not unfinished(ws))
    later = workspace_on(site)
    ws.apply(roles=[{"name": "later"}])
    assert "Stop them first" in site.cli("restore", "--finish").stderr
    site.kill()
    # The producer repeats its request, as Kafka would if the last offsets had not been committed.
    site.topics.write("run-requests", request | {"requestId": "early", "input": "kafka"})
    before = ledger(tools)
    assert set(before.values()) == {1}

    site.database_url = databases.create_database(postgres.url)
    for env in (site.env, *(replica.env for replica in site.replicas)):
        env["SAYSO_DATABASE_URL"] = site.database_url
    # The operator forgets SAYSO_KAFKA, and then follows the warning.
    done = site.cli("restore", str(file), env={"SAYSO_KAFKA": ""})
    assert done.returncode == 0 and "SAYSO_KAFKA is not set" in done.stderr, done.stdout + done.stderr
    done = site.cli("restore", "--finish")
    assert done.returncode == 0 and f"now gone: {later.path}" in done.stdout, done.stdout + done.stderr
    assert "SAYSO_KAFKA" not in done.stderr
    # The agents start before the catalog service could repair anything.
    site.start("agent")
    (fresh := ws.admin.start("bot", "fresh")).waits_on("pause")
    assert later.admin.request("GET", "/runs").status_code == 401
    site.start()
    assert ws.admin.get("/pause")["workspace"] and ws.admin.get("/catalog")["roles"] == []
    assert ws.admin.items("/agent/standing-approvals") == [] and ledger(tools) == before

    ws.admin.post("/resume")
    undoing = Run(ana, ana.post(f"/runs/{given.id}/undo")["id"])
    ana.decide_plan(undoing.waits_on("plan")["id"])
    site.topics.write("run-requests", request | {"requestId": "late", "input": "fresh kafka"})

    def all_have_ended():
        runs = ws.admin.items("/runs")
        return {"routine", "kafka", "fresh kafka"} <= {run["input"] for run in runs} and not unfinished(ws)

    # The approver pays no heed to the ledger, except for one repeat that is approved on purpose. Others are denied.
    repeated = ("ship", "in flight")
    cards = approve_as_they_come(
        ws, lambda card: card.kind == "call" or (card.capability_name, card.input["order"]) == repeated, all_have_ended
    )

    new = {(name, order): 1 for name in STEPS for order in ("fresh", "fresh kafka")}
    assert ledger(tools) - before == {repeated: 1} | new
    retries = [card for card in cards if card.kind == "retry"]
    assert {"in flight", "open", "routine", "kafka", "undone"} <= {card.input["order"] for card in retries}
    assert all("restored from a backup" in str(card.reasons[-1]) for card in retries)
    assert in_flight.ends("succeeded") and fresh.ends("succeeded") and ws.admin.get("/audit/verify")["ok"]
    assert len(ws.admin.items("/audit", type="sayso.workspace.restored")) == 2


def test_a_restore_overwrites_nothing_keeps_the_roles_and_must_be_finished_before_serving(
    deploy, workspace_on, tmp_path
):
    old, new, file = deploy(start=False), deploy(start=False), tmp_path / "sayso.dump"
    assert "no tables of sayso" in old.cli("backup", str(file)).stderr
    databases.create_roles(old.database_url)
    old.migrate()
    ws = workspace_on(old)
    assert old.cli("backup", str(file)).returncode == 0 and file.stat().st_mode & 0o777 == 0o600
    assert "overwrites nothing" in old.cli("restore", str(file)).stderr

    databases.create_roles(new.database_url)
    (cut := tmp_path / "cut.dump").write_bytes(file.read_bytes()[:-2000])
    assert "pg_restore failed" in new.cli("restore", str(cut)).stderr
    assert "another SAYSO_SECRET" in new.cli("restore", str(file)).stderr
    assert "has not finished" in new.cli("serve", "--port", "0").stderr
    done = new.cli("restore", "--finish", env={"SAYSO_SECRET": old.secret})
    assert f"paused: {ws.path}" in done.stdout and "SAYSO_KAFKA" not in done.stderr
    [owner] = new.sql("SELECT nspowner::regrole::text FROM pg_namespace WHERE nspname = 'audit'")[0]
    assert owner == "sayso_audit"


def test_a_dump_of_a_whole_database_does_not_overwrite_another_programs_tables(deploy, tmp_path):
    site, file = deploy(start=False), tmp_path / "whole.dump"
    site.sql("CREATE TABLE public.orders AS SELECT 'old' AS state")
    run_program(
        "pg_dump", int(site.sql("SHOW server_version_num")[0][0]) // 10_000, site.database_url, "-Fc", f"-f{file}"
    )
    site.sql("UPDATE public.orders SET state = 'new'")

    settings = Settings.model_construct(database_url=site.database_url, secret=[site.secret])
    with pytest.raises(SetupError, match='"orders" already exists'):
        asyncio.run(steps.load(settings, file, keeps_owners=True))
    assert site.sql("SELECT state FROM public.orders")[0][0] == "new"
