"""Waves of runs, with troubles striking in the middle of each, on a broker and a Postgres of its own."""

import random
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from sayso_host.embedded.postgres import EmbeddedPostgres
from sayso_host.migrating import migrate
from tests.chaos.checks import Broken, judge
from tests.chaos.evidence import Evidence, verdict
from tests.chaos.forking import forking
from tests.chaos.traffic import Traffic
from tests.chaos.trips import Trips
from tests.chaos.troubles import PARTITIONS, Site, schedule
from tests.support import Deployment, Loopback, Workspace, databases, eventually, race
from tests.support.background import complete
from tests.support.kafka import Broker

REPLICAS = {"agent": 2, "approvals": 2}


def storm(folder: Path, *, seed: int, runs: int, rounds: int, tell: Callable[[str], None]) -> tuple[Evidence, Broken]:
    """The seed fixes the runs, the decisions and the troubles. It cannot fix how the processes are scheduled."""
    began = time.monotonic()
    with ExitStack() as stack:
        broker = stack.enter_context(Broker(folder / "kafka"))
        postgres = stack.enter_context(EmbeddedPostgres(folder / "postgres", databases.SETTINGS))
        deployment = forking(Deployment(postgres.url, folder / "logs", kafka=broker.address, replicas=REPLICAS))
        stack.callback(deployment.kill)
        complete(migrate(deployment.settings().model_copy(update={"kafka_partitions": PARTITIONS})))
        deployment.start()
        workspace = partial(Workspace, deployment, stack.enter_context(Loopback()))
        traffic = stack.enter_context(Traffic(workspace(), seed, as_released=True))
        traffic.widen(Trips(workspace(), seed))
        site = Site(deployment, broker, postgres)
        for number, (of_processes, of_servers) in enumerate(schedule(seed, rounds), 1):
            chance = random.Random(f"{seed} round {number}")
            _release_wave(traffic, runs * number // rounds - len(traffic.timelines), chance)
            names = f"{of_processes.__name__}, {of_servers.__name__}".replace("_", " ")
            tell(f"{time.monotonic() - began:4.0f} s  round {number}, {traffic.busy} in progress: {names}")
            site.note_exits()
            race(*(partial(each, site, random.Random(chance.random())) for each in (of_processes, of_servers)))
        site.note_exits()
        tell(f"{time.monotonic() - began:4.0f} s  calm, {traffic.busy} in progress")
        traffic.settle()
        site.note_exits()
        evidence, _ = verdict(traffic)
        evidence.exits = site.exits
        tell(f"{time.monotonic() - began:4.0f} s  judged")
        return evidence, judge(evidence)


def _release_wave(traffic: Traffic, runs: int, chance: random.Random) -> None:
    """Returns when the wave is under way, with calls at the tools."""
    wanted = len(traffic.ledger) + chance.randint(1, max(1, runs // 3))
    traffic.release(runs, over_seconds=2)
    with suppress(AssertionError):  # If the system is stuck, the checks will say how.
        eventually(lambda: len(traffic.ledger) >= wanted, timeout=60)
