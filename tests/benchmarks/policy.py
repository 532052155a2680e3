"""What a budget's check costs as its window fills, and what a policy trial costs running work."""

import statistics
import threading
import time
from contextlib import ExitStack
from decimal import Decimal
from functools import partial
from itertools import pairwise
from types import SimpleNamespace

import psutil
import uvloop

from sayso import Client
from sayso.api.policy import PolicyTrial
from sayso_agent.budgets.ledger import Budgets, RunLedger
from sayso_agent.leases import Lease
from sayso_agent.loop.environment import BudgetCheck
from sayso_domain.catalog.records import BudgetRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import new_id
from sayso_domain.keyring import Keyring
from sayso_domain.rules.budgets import Charge
from sayso_host.migrating import migrate
from sayso_platform.postgres.database import Database
from tests.benchmarks.rig import in_turns
from tests.support import Deployment, databases

_DAY = 86_400
_CHECKS = 500
_HOLD = "INSERT INTO agent.schedule (root_id, workspace, user_id, token) VALUES ($1, 'bench/main', $1, $1)"
# The ids rise with time, as real ones do. Each account gets the same share, and the oldest charges are about to expire.
_FILL_WINDOW = f"""
    WITH account AS (SELECT array_agg(id) AS ids, count(*) AS size FROM agent.budget_accounts), charged AS (
        INSERT INTO agent.budget_charges
        SELECT CAST(lpad(to_hex(n), 12, '0') || left(md5(n::text), 20) AS uuid), $1, ids[1 + n % size], 1,
               now() - make_interval(secs => {_DAY}.0 * ($2 - n) / $2)
        FROM account, generate_series(1, $2::int) AS n RETURNING account_id
    )
    UPDATE agent.budget_accounts a SET used = used + more, calls = calls + more
    FROM (SELECT account_id, count(*) AS more FROM charged GROUP BY 1) AS added WHERE a.id = account_id
"""
_COPY_CALL = """
    WITH copy AS (SELECT n, left($1::text, 24) || lpad(to_hex(n), 12, '0') AS id FROM generate_series(1, $2::int) AS n),
    copied AS (
        INSERT INTO agent.runs (id, root_id, workspace, user_id, status, version, finished_at, request, progress)
        SELECT copy.id::uuid, copy.id::uuid, workspace, user_id, status, version, finished_at, request, progress
        FROM agent.runs, copy WHERE runs.id = $1::text::uuid
    )
    INSERT INTO agent.journal
    SELECT copy.id::uuid, seq, replace(replace(records, $1::text, copy.id), '"cents":777', '"cents":' || n % 1000)
    FROM agent.journal, copy WHERE root_id = $1::text::uuid
"""


class _Window:
    """The agent service's ledger in this process, on a database of its own, so that nothing but the check is timed."""

    def __init__(self, ground, loop, calls, accounts):
        self.url = databases.create_database(ground.postgres.url)
        settings = Deployment(self.url, ground.folder / "budgets").settings()
        self._loop, self._accounts, self._db = loop, accounts, Database(settings, "agent")
        loop.run_until_complete(migrate(settings, ["agent"]))
        self._budget = BudgetRecord(id=new_id(), name="daily", action="pay", limit=10**9, window_seconds=_DAY)
        self._workspace, run_id = Workspace("bench/main", 1, {}), new_id()
        budgets = Budgets(SimpleNamespace(db=self._db, keyring=Keyring(["a secret for the benchmark"])))
        self._ledger = RunLedger(budgets, Lease(run_id, run_id, 0, 0))
        databases.sql(self.url, _HOLD, run_id)
        for n in range(accounts):
            loop.run_until_complete(self._check(n))
        databases.sql(self.url, _FILL_WINDOW, self._budget.id, calls - accounts)
        databases.sql(self.url, "VACUUM ANALYZE")
        databases.sql(self.url, "CHECKPOINT")

    async def _check(self, n):
        """Gives the seconds that it took. It is followed by what the commit of the intent would write."""
        per, began = f"customer-{n % self._accounts}", time.monotonic()
        check = BudgetCheck([Charge(self._budget, per, per, Decimal(1))], new_id())
        assert await self._ledger.check(self._workspace, check) == []
        seconds = time.monotonic() - began
        [(write, row)] = self._ledger.take_writes()
        await self._db.rows(f"WITH allowed AS (SELECT), {write.query} SELECT", confirmed_charge=list(row))
        return seconds

    def measure(self):
        async def checks():
            backend = psutil.Process((await self._db.one("SELECT pg_backend_pid() AS pid")).pid)
            own, postgres = time.process_time(), sum(backend.cpu_times()[:2])
            seconds = [await self._check(n) for n in range(_CHECKS)]
            own, postgres = time.process_time() - own, sum(backend.cpu_times()[:2]) - postgres
            return {
                "p50_ms": statistics.median(seconds) * 1000,
                "cpu_ms": (own + postgres) * 1000 / _CHECKS,
                "cpu_ms_postgres": postgres * 1000 / _CHECKS,
            }

        return self._loop.run_until_complete(checks())

    def close(self, postgres):
        self._loop.run_until_complete(self._db.close())
        databases.drop_database(postgres.url, self.url)


def budget_checks(ground, rounds):
    """One check of a budget, with 1,000 and with 1,000,000 counted calls in its window."""
    with ExitStack() as stack:
        loop, measures = uvloop.new_event_loop(), {}
        stack.callback(loop.close)
        for accounts in (1, 500):
            for calls in (1000, 1_000_000):
                window = _Window(ground, loop, calls, accounts)
                stack.callback(window.close, ground.postgres)
                measures[f"{calls:,} calls in {accounts} accounts"] = window.measure
        return in_turns(rounds, measures)


def policy_trial(ground, rounds):
    """A trial of a rule and a budget on 100,000 past calls, alone and beside gated runs."""
    env = {"SAYSO_PLUGINS": "tests.benchmarks.ledger,tests.benchmarks.stalls"}
    with ground.sayso(kafka=False, env=env) as rig:
        past = rig.workspace()
        past.apply(actions=[{"name": name, "python": name} for name in ("give", "longest_stall")])

        def invoke(action, **input):
            return past.admin.post("/invocations?wait=30", {"action": action, "input": input})

        rig.deployment.sql(_COPY_CALL, invoke("give", cents=777, order="A-1")["id"], 100_000 - 1)
        rig.deployment.sql("VACUUM ANALYZE")
        rule = {"name": "large", "action": "give", "when": "input.cents >= 900"}
        budget = {"name": "daily", "action": "give", "per": "input.order", "amount": "input.cents"}
        budgets = [budget | {"limit": 10**9, "windowSeconds": _DAY}]

        def reports():
            with Client(past.admin.url(), past.admin.key) as client:
                yield from client.policy_trials.follow([rule], budgets=budgets)

        def alone():
            invoke("longest_stall")
            before, times = rig.cpu(), [time.monotonic()]
            for report in reports():
                times.append(time.monotonic())
                if isinstance(report, PolicyTrial):
                    assert report.calls >= 100_000 and [total.calls for total in report.totals] == [10_000]
            return {
                "seconds": times[-1] - times[0],
                "cpu_seconds": (rig.cpu() - before).total(),
                "longest_silence_ms": max(later - earlier for earlier, later in pairwise(times)) * 1000,
                "stall_cpu_ms": invoke("longest_stall")["output"]["stall_cpu_ms"],
            }

        def gated_runs(runs, in_flight):
            figures = rig.measure(runs, in_flight)
            return {name: figures[name] for name in ("runs_per_s", "p50_ms", "p99_ms", "cpu_ms")}

        def beside_a_trial(*size):
            started, done = threading.Event(), threading.Event()

            def keep_trying():
                while not done.is_set():
                    for _ in reports():
                        started.set()
                        if done.is_set():
                            break

            trying = threading.Thread(target=keep_trying)
            trying.start()
            try:
                assert started.wait(60)
                return gated_runs(*size)
            finally:
                done.set()
                trying.join()

        rig.measure(200, 64)
        measures = {}
        for size in ((600, 64), (100, 1)):
            measures[f"gated runs ({size[1]})"] = partial(gated_runs, *size)
            measures[f"gated runs ({size[1]}) beside a trial"] = partial(beside_a_trial, *size)
        return in_turns(rounds, measures) | in_turns(1, {"the trial alone": alone})
