"""A deployment under measurement, and the peers beside it on the same Postgres."""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import uvloop

from tests.benchmarks import workload
from tests.benchmarks.driver import at_rate, driving, keep_in_flight
from tests.support import Deployment, Workspace, databases
from tests.support.upgrades import ReleasedDeployment

_STORED = """
    SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables
    WHERE schemaname <> 'audit' AND relname NOT IN ('outbox', 'schedule')
"""


def cpu_seconds(pid):
    """Of a process and all that descend from it."""
    total = 0
    for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


class Ground:
    """One Postgres with `fsync` on and one Kafka, for every system in the sitting."""

    def __init__(self, folder, postgres, kafka):
        self.folder, self.postgres, self.kafka = folder, postgres, kafka
        for setting in ("fsync", "synchronous_commit"):
            assert databases.sql(postgres.url, f"SHOW {setting}")[0][0] == "on"
        self._deployments = 0

    @contextmanager
    def sayso(self, *, kafka=True, replicas=None, env=None, released=False):
        self._deployments += 1
        folder, url = self.folder / f"sayso-{self._deployments}", databases.create_database(self.postgres.url)
        own = {
            "SAYSO_PLUGINS": "tests.benchmarks.ledger",
            "SAYSO_LEASE_SECONDS": "15",
            "BENCH_LEDGER": str(folder / "ledger"),
        }
        servers, kind = self.kafka if kafka else None, ReleasedDeployment if released else Deployment
        with kind(url, folder, kafka=servers, replicas=replicas or {}, env=own | (env or {})) as deployment:
            yield Rig(deployment, folder / "ledger")
        databases.drop_database(self.postgres.url, url)

    def peer(self, name, *, runs, concurrency, steps=3, processes=1):
        options = {"peer": name, "runs": runs, "concurrency": concurrency, "steps": steps, "processes": processes}
        script = [
            Path(sys.executable).with_name("uv"),
            "run",
            "--quiet",
            "--compile-bytecode",
            Path(__file__).with_name("peers.py"),
        ]
        flags = [f"--{flag}={value}" for flag, value in (options | {"postgres": self.postgres.url}).items()]
        done = subprocess.run([*script, "--json", *flags], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        figures = json.loads(done.stdout.splitlines()[-1])
        return {
            "runs_per_s": figures["runs_per_s"],
            "p50_ms": figures["approval_to_tool_p50_ms"],
            "p99_ms": figures["approval_to_tool_p99_ms"],
            "cpu_ms": figures["own_cpu_ms_per_run"] + (figures["postgres_cpu_ms_per_run"] or 0),
        }


class Rig:
    def __init__(self, deployment, ledger):
        self.deployment, self._ledger = deployment, ledger
        self.ws = self.workspace()

    def workspace(self):
        ws = Workspace(self.deployment, None)
        ws.apply(users=[{"name": "admin", "admin": True, "viaKafka": True}], **workload.agent("gated"))
        return ws

    def stored_bytes(self):
        """Audit aside, and less the two queues, whose rows come and go."""
        return self.deployment.sql(_STORED)[0][0]

    def steps_sent(self, run_id):
        lines = (line.split() for line in self._ledger.read_text().splitlines())
        return [int(step) for of, step, _ in lines if of == run_id]

    def cpu(self):
        """Seconds so far, by who spent them."""
        spent = Counter(driver=time.process_time())
        for replica in self.deployment.replicas:
            spent[replica.service] += cpu_seconds(replica.process.pid)
        for child in psutil.Process().children():
            if (name := {"postgres": "postgres", "java": "kafka"}.get(child.name())) and (
                name != "kafka" or self.deployment.kafka
            ):
                spent[name] += cpu_seconds(child.pid)
        return spent

    def measure(
        self, runs, concurrency=None, *, rate=None, agent="gated", steps=3, over_kafka=False, ws=None, at_once=False
    ):
        """The clock stops when the audit has caught up. Fails unless each step of each run is in the ledger once."""
        self._ledger.write_bytes(b"")

        async def timed():
            async with driving(ws or self.ws, agent, over_kafka=over_kafka) as driver:
                # As a person would. With `at_once`, the wait includes the plan's own way to the approvals service.
                driver.reads_plans = concurrency == 1 and not at_once
                target = await _settled(driver) + runs * workload.audit_events(steps)
                before, began = self.cpu(), time.monotonic()
                await (
                    at_rate(driver.one_run, runs, rate) if rate else keep_in_flight(driver.one_run, runs, concurrency)
                )
                async with asyncio.timeout(120):
                    while await driver.audited() < target:
                        await asyncio.sleep(0.02)
                return time.monotonic() - began, self.cpu() - before, driver.approved_at

        seconds, cpu, approved_at = uvloop.run(timed())
        lines = [line.split() for line in self._ledger.read_text().splitlines()]
        expected = Counter((run_id, str(step)) for run_id in approved_at for step in range(steps))
        assert len(approved_at) == runs and Counter((run_id, step) for run_id, step, _ in lines) == expected
        waits = [(float(at) - approved_at[run_id]) * 1000 for run_id, step, at in lines if step == "0"]
        percentiles = statistics.quantiles(waits, n=100, method="inclusive")
        return {
            "runs_per_s": runs / seconds,
            "p50_ms": percentiles[49],
            "p99_ms": percentiles[98],
            "cpu_ms": cpu.total() * 1000 / runs,
            **{f"cpu_ms_{who}": spent * 1000 / runs for who, spent in cpu.items()},
        }


async def _settled(driver):
    """The audit's length, once earlier work has stopped adding to it."""
    seen = -1
    while seen != (seen := await driver.audited()):
        await asyncio.sleep(0.3)
    return seen


def medians(samples):
    return {name: round(statistics.median(sample.get(name, 0) for sample in samples), 2) for name in samples[0]}


def in_turns(rounds, measures):
    """Alternates the measures, so that a slow spell of the machine falls on all alike."""
    samples = defaultdict(list)
    for turn in range(1, rounds + 1):
        for name, measure in measures.items():
            samples[name].append(measure())
            print(f"Round {turn} of {rounds}, {name}: {medians(samples[name][-1:])}", file=sys.stderr)
    return {name: medians(each) for name, each in samples.items()}
