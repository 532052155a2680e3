"""Steady load through an upgrade from the last release, and then the loss of a leader, the controller and the primary.

The first half of the runs is on the release, and uses only what it has. The second half adds budgets, external agents,
data flow and undo.
"""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.chaos.checks import Broken, judge
from tests.chaos.clusters import KafkaCluster, PostgresPair
from tests.chaos.evidence import Evidence, verdict
from tests.chaos.storm import REPLICAS
from tests.chaos.traffic import Traffic
from tests.chaos.trips import Trips
from tests.chaos.troubles import revive
from tests.support import Loopback, Workspace, eventually
from tests.support.upgrades import MixedDeployment

# More runs in flight make larger batches, and so a shorter study. But they also queue for the cores, and that wait
# would count as time to recover. So there are fewer of them while a server fails.
_IN_FLIGHT, _IN_FLIGHT_AT_A_FAILURE = 1000, 100
_PROBES = 20
_RUNS_BETWEEN_REPORTS = 5000
_LONGEST_WAIT = 600
# The default, which the other tests shorten.
_SETTINGS = {"SAYSO_LEASE_SECONDS": "15"}


def fail_over(folder: Path, *, seed: int, runs: int, tell: Callable[[str], None]) -> tuple[Evidence, Broken]:
    os.environ["SAYSO_TEST_KAFKA_RUNTIME"] = "java"
    began = time.monotonic()
    with ExitStack() as stack:
        kafka, postgres = stack.enter_context(KafkaCluster(folder)), stack.enter_context(PostgresPair(folder))
        logs = folder / "logs"
        deployment = MixedDeployment(postgres.url, logs, kafka=kafka.address, replicas=REPLICAS, env=_SETTINGS)
        stack.callback(deployment.kill)
        deployment.old_cli("migrate")
        services = {replica.service for replica in deployment.replicas}
        deployment.switch(old=services)
        loopback, key = stack.enter_context(Loopback()), deployment.old_cli("init", "acme/shop").split()[-1]
        ws = Workspace(deployment, loopback, name="shop", key=key)
        traffic = stack.enter_context(Traffic(ws, seed, as_released=True, keep_alive=True))
        load = _Load(traffic, lambda text: tell(f"{time.monotonic() - began:5.0f} s  {text}"))

        load.until(runs // 2)
        with load.during("the upgrade"):
            deployment.migrate()
            for service in sorted(services):
                services.remove(service)
                deployment.switch(old=services, both=[service])
                deployment.switch(old=services)
        deployment.forget_the_release()
        traffic.widen(Trips(Workspace(deployment, loopback), seed))

        load.until(runs * 5 // 8)
        # Every process reads the one partition of this topic before it admits anything.
        leader = kafka.leader(deployment.topics, "catalog")
        load.strike("a partition's leader", leader.kill)
        with load.during("that broker's return"):
            kafka.bring_back(leader, deployment.topics)

        load.until(runs * 6 // 8)
        controller = kafka.controller()
        load.strike("the controller", controller.kill)
        with load.during("that broker's return"):
            kafka.bring_back(controller, deployment.topics)

        load.until(runs * 7 // 8)
        load.strike("the primary", postgres.fail_over)
        deployment.database_url = postgres.standby.url

        load.until(runs)
        traffic.settle()
        load.tell(f"{len(traffic.timelines)} runs, of which {traffic.busy} have not ended")
        exits = [replica.log.stem for replica in deployment.replicas if not replica.running]
        revive(deployment.replicas)
        evidence, _ = verdict(traffic, patience=_LONGEST_WAIT if runs > 10_000 else 60)
        evidence.exits, evidence.recoveries = exits, load.recoveries
        load.tell("judged")
        return evidence, judge(evidence)


class _Load:
    """Starts new runs as earlier ones end."""

    def __init__(self, traffic: Traffic, tell: Callable[[str], None]) -> None:
        self.tell = tell
        self.recoveries: dict[str, float] = {}
        self._traffic = traffic

    def until(self, runs: int) -> None:
        while (left := runs - len(self._traffic.timelines)) > 0:
            eventually(lambda: self._traffic.busy < _IN_FLIGHT, "runs to end", timeout=_LONGEST_WAIT)
            self._traffic.release(min(left, _IN_FLIGHT // 4))
            if (begun := len(self._traffic.timelines)) % _RUNS_BETWEEN_REPORTS < _IN_FLIGHT // 4:
                self.tell(f"{begun} runs")

    def _while(self, is_waiting: Callable[[], bool]) -> None:
        give_up = time.monotonic() + _LONGEST_WAIT
        while is_waiting() and time.monotonic() < give_up:
            if self._traffic.busy < _IN_FLIGHT_AT_A_FAILURE:
                self._traffic.release(_IN_FLIGHT_AT_A_FAILURE // 4)
            time.sleep(0.05)

    @contextmanager
    def during(self, what: str) -> Iterator[None]:
        self.tell(f"{len(self._traffic.timelines)} runs: {what}")
        is_under_way = [True]
        with ThreadPoolExecutor(1) as thread:
            loading = thread.submit(self._while, lambda: bool(is_under_way))
            try:
                yield
            finally:
                is_under_way.clear()
            loading.result()

    def _probe(self) -> float:
        """Starts `_PROBES` runs, and returns the seconds until the last of them has ended."""
        began, probes = time.monotonic(), self._traffic.release(_PROBES)
        self._while(lambda: not all(probe.status for probe in probes))
        return time.monotonic() - began

    def strike(self, victim: str, kill: Callable[[], None]) -> None:
        """Work is moving again once the probes, which are asked for after the kill, have all ended."""
        self._while(lambda: self._traffic.busy > 2 * _IN_FLIGHT_AT_A_FAILURE)
        usual = self._probe()
        self.tell(f"{len(self._traffic.timelines)} runs: kill -9 of {victim}, with {self._traffic.busy} in progress")
        killed_at = time.monotonic()
        kill()
        self._probe()
        self.recoveries[victim] = time.monotonic() - killed_at
        self.tell(f"work is moving again after {self.recoveries[victim]:.1f} s; before, probes took {usual:.1f} s")
