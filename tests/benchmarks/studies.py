"""One function for each question. Each gives rows of figures by name."""

import math
import os
import statistics
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from functools import partial

import httpx2
import psutil

from tests.benchmarks import workload
from tests.benchmarks.deciding import decide_a_thousand
from tests.benchmarks.filling import fill
from tests.benchmarks.gateway import gateway, hook_start, long_sessions
from tests.benchmarks.importing import import_skills
from tests.benchmarks.load import CASES, Server
from tests.benchmarks.policy import budget_checks, policy_trial
from tests.benchmarks.rig import cpu_seconds, in_turns, medians
from tests.benchmarks.usage import usage
from tests.support import free_port
from tests.support.deployment import SAYSO, http
from tests.support.loopback import Loopback, Response
from tests.support.upgrades import RELEASE

PEERS = ("langgraph", "dbos")


def _megabytes(replica):
    return round(psutil.Process(replica.process.pid).memory_info().rss / 1e6)


def peers(ground, rounds):
    """Runs a second, and from approval to the first tool, beside the last release, LangGraph and DBOS."""
    with ground.sayso() as cluster, ground.sayso(kafka=False) as local, ground.sayso(released=True) as released:
        cluster.ws.apply(**workload.direct_agent("direct"))
        systems = {
            "sayso over Kafka": cluster.measure,
            f"sayso {RELEASE} over Kafka": released.measure,
            "sayso, requests on Kafka too": partial(cluster.measure, over_kafka=True),
            "sayso, local delivery": local.measure,
        }
        for measure in systems.values():
            measure(1000, 64)  # Until the JVM has compiled its hot paths.
        measures = {}
        for in_flight, own_runs, peer_runs in ((64, 1000, 384), (256, 1500, 512), (1, 100, 100)):
            for name, measure in systems.items():
                measures[f"{name} ({in_flight})"] = partial(measure, own_runs, in_flight)
                if in_flight == 1 and name.endswith("over Kafka"):
                    measures[f"{name} (1, approved at once)"] = partial(measure, own_runs, 1, at_once=True)
            if in_flight > 1:
                direct = partial(cluster.measure, own_runs, in_flight, agent="direct")
                measures[f"sayso over Kafka, one direct plan ({in_flight})"] = direct
            for name in PEERS:
                processes = min(in_flight, os.cpu_count())
                measures[f"{name} ({in_flight})"] = partial(
                    ground.peer, name, runs=peer_runs, concurrency=in_flight, processes=processes
                )
        figures = in_turns(rounds, measures)
        rate = max(row["runs_per_s"] for name, row in figures.items() if name.startswith(PEERS))
        paced = {
            f"{name} ({rate:.0f}/s)": partial(measure, int(rate * 5), rate=rate) for name, measure in systems.items()
        }
        return figures | in_turns(rounds, paced)


def quick(ground, rounds):
    """Runs a second beside the last release. `change` is in percent, and `margin` is two standard errors of it."""
    names, rates = ("sayso", RELEASE), defaultdict(list)
    for turn in range(rounds):
        # Two processes of the same code can differ by a twentieth, so each round has its own.
        with ground.sayso() as today, ground.sayso(released=True) as released:
            order = list(zip(names, (today, released), strict=True))[:: -1 if turn % 2 else 1]
            for _, rig in order:
                rig.measure(400 if turn else 1500, 64)  # The first round also waits for the JVM to compile.
            for runs, in_flight in ((400, 64), (600, 256), (25, 1)):
                pair = defaultdict(list)
                # In the order A, B, B, A, a drift in the machine's speed falls on both alike.
                for name, rig in order + order[::-1]:
                    pair[name].append(rig.measure(runs, in_flight)["runs_per_s"])
                rates[in_flight].append([statistics.geometric_mean(pair[name]) for name in names])
                print(f"Round {turn + 1} of {rounds}, {in_flight} in flight: {rates[in_flight][-1]}", file=sys.stderr)
    return {f"{in_flight} in flight": _compared(pairs) for in_flight, pairs in rates.items()}


def _compared(pairs):
    today, released = (statistics.geometric_mean(each) for each in zip(*pairs, strict=True))
    figures = {"sayso": today, RELEASE: released, "change": 100 * (today / released - 1)}
    if len(pairs) > 1:
        figures["margin"] = 200 * statistics.stdev(math.log(new / old) for new, old in pairs) / math.sqrt(len(pairs))
    return {name: round(value, 1) for name, value in figures.items()}


def many_decisions(ground, rounds):
    """One request that approves 1,000 calls: the time to its answer, and to the end of their run."""
    with ground.sayso() as cluster, ground.sayso(kafka=False) as local:
        systems = {"sayso over Kafka": cluster, "sayso, local delivery": local}
        return in_turns(rounds, {name: partial(decide_a_thousand, rig) for name, rig in systems.items()})


def long_runs(ground, rounds):
    """Time and bytes for each step, in runs of 30 steps and of 300."""
    with ground.sayso() as rig:

        def per_step(steps, runs):
            before = rig.stored_bytes()
            figures = rig.measure(runs, 1, agent=f"steps-{steps}", steps=steps)
            stored = (rig.stored_bytes() - before) / runs
            return {
                "ms_per_step": 1000 / figures["runs_per_s"] / steps,
                "bytes_per_step": stored / steps,
                "bytes_per_run": stored,
            }

        for steps in (30, 300):
            rig.ws.apply(**workload.agent(f"steps-{steps}", steps))
        rig.measure(300, 16)
        return in_turns(rounds, {"30 steps": partial(per_step, 30, 20), "300 steps": partial(per_step, 300, 2)})


def full_tables(ground, rounds):
    """With 100,000 paused runs and 1,000,000 ended ones, beside an empty system."""
    with ground.sayso() as empty, ground.sayso() as full:
        fill(empty, paused=100, ended=0)  # Enough for the inbox's first page.
        fill(full, paused=100_000, ended=1_000_000)

        def first_page(rig):
            began = time.monotonic()
            assert len(rig.ws.admin.get("/agent/plans", status="pending", limit=50)["items"]) == 50
            return (time.monotonic() - began) * 1000

        def measure(rig):
            throughput = rig.measure(1500, 64)["runs_per_s"]
            return {"runs_per_s": throughput, "agent_mb": _megabytes(rig.deployment.of("agent")[0])}

        for rig in (empty, full):
            rig.measure(2000, 64)
        figures = in_turns(rounds, {"empty": partial(measure, empty), "full": partial(measure, full)})
        pages = [{"empty": first_page(empty), "full": first_page(full)} for _ in range(50 * rounds)]
        return {name: figures[name] | {"inbox_ms": inbox_ms} for name, inbox_ms in medians(pages).items()}


def slow_model(ground, _rounds):
    """2,000 runs in flight in one agent process, on a model that takes 2 s a turn."""
    with ground.sayso() as rig:
        rig.ws.apply(**workload.agent("slow", turn_seconds=2))
        peaks, done = defaultdict(int), threading.Event()
        held = "SELECT count(*) FROM agent.schedule"
        connections = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'sayso agent'"

        def watch():
            while not done.wait(0.5):
                now = {"agent_mb": _megabytes(rig.deployment.of("agent")[0])}
                now |= {
                    name: rig.deployment.sql(sql)[0][0]
                    for name, sql in (("in_flight", held), ("connections", connections))
                }
                peaks.update({name: max(peaks[name], value) for name, value in now.items()})

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            figures = rig.measure(4000, 2000, agent="slow")
        finally:
            done.set()
            watcher.join()
        return {"2,000 in flight": {"runs_per_s": round(figures["runs_per_s"], 1), **peaks}}


def scale_out(ground, _rounds):
    """1, 2 and 4 agent replicas, each held to 20 runs at once, on a model that takes 1 s a turn."""
    figures = {}
    # The model is slow enough that four replicas wait on it, and not on the cores that they share.
    for count in (1, 2, 4):
        with ground.sayso(replicas={"agent": count}, env={"SAYSO_MAX_RUNS": "20"}) as rig:
            rig.ws.apply(**workload.agent("slow", turn_seconds=1))
            rig.measure(100, 40)
            throughput = rig.measure(120 * count, 40 * count, agent="slow")["runs_per_s"]
            figures[f"{count} agent replicas"] = {"runs_per_s": round(throughput, 1)}
    return figures


def many_skills(ground, rounds):
    """An agent with 20 skills, in a workspace of 20 and in one of 5,000."""
    with ground.sayso() as rig:
        measures = {}
        for count in (20, 5000):
            ws = rig.workspace()
            skill = {"instructions": "Work carefully. " * 50, "activationMode": "Auto"}
            skills = [
                skill | {"name": f"skill-{n}", "description": f"Handles the cases of kind {n}."} for n in range(count)
            ]
            grants = [{"skill": each["name"]} for each in skills[:20]]
            settings = {"acceptsSkills": "Limited", "skillActivationMode": "Auto", "skillGrants": grants}
            ws.apply(skills=skills, **workload.agent("gated", **settings))
            rig.measure(1000, 64, ws=ws)

            def per_turn(ws=ws):
                figures = rig.measure(1000, 64, ws=ws)
                return {"runs_per_s": figures["runs_per_s"], "agent_cpu_ms_per_turn": figures["cpu_ms_agent"] / 5}

            measures[f"{count} skills"] = per_turn
        return in_turns(rounds, measures)


def idle(ground, _rounds):
    """Each process over ten seconds with nothing to do, after some work."""
    with ground.sayso(replicas={"console": 1}) as cluster, ground.sayso(kafka=False) as local:
        for rig in (cluster, local):
            rig.measure(200, 16)
        replicas = [*cluster.deployment.replicas, *local.deployment.replicas]
        before = [cpu_seconds(replica.process.pid) for replica in replicas]
        time.sleep(10)
        return {
            replica.service: {
                "percent_of_core": round((cpu_seconds(replica.process.pid) - spent) * 10, 1),
                "mb": _megabytes(replica),
            }
            for replica, spent in zip(replicas, before, strict=True)
        }


def providers(ground, _rounds):
    """An agent process's memory as it loads one provider's library after another. A local server refuses each turn."""
    with ground.sayso() as rig, Loopback() as loopback:
        rig.measure(200, 16)
        [agent], server = rig.deployment.of("agent"), loopback.endpoint(Response(400, {"error": {"message": "No."}}))
        figures = {"scripted": {"mb": _megabytes(agent)}}
        for asked, name in enumerate(("openai", "openai-responses", "anthropic", "google", "ollama", "vllm"), 1):
            model = {"name": name, "provider": name, "model": "any", "baseUrl": server.url}
            rig.ws.apply(models=[model], agents=[{"name": name, "model": name}])
            run = rig.ws.admin.post("/runs?wait=60", {"agent": name, "input": "Hello."})
            assert (run["status"], len(server.requests)) == ("failed", asked), run
            figures[f"and {name}"] = {"mb": _megabytes(agent)}
        return figures


def start_up(ground, rounds):
    """`sayso up` on a folder that it has used before, until it is ready."""

    def until_ready():
        port, began = free_port(), time.monotonic()
        command = [SAYSO, "up", "--data", ground.folder / "up", "--port", str(port)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as up:
            try:
                while up.poll() is None:
                    with suppress(httpx2.TransportError):
                        if http.get(f"http://127.0.0.1:{port}/readyz").is_success:
                            return {"seconds": time.monotonic() - began}
                    time.sleep(0.02)
                raise AssertionError("`sayso up` stopped")
            finally:
                up.terminate()

    until_ready()
    return in_turns(rounds, {"second start": until_ready})


def load(ground, rounds):
    """Work that could stall the event loop or fill the memory, at a usual size and at ten times that."""

    def measure(case, size):
        # A new process each time, since memory that one case has taken would serve the next.
        env = {"SAYSO_PLUGINS": "tests.benchmarks.ledger,tests.benchmarks.stalls", "SAYSO_SHUTDOWN_SECONDS": "1"}
        with ground.sayso(kafka=False, env=env) as rig:
            return case(Server(rig), size)

    sized = [
        (name.format(size * times), case, size * times) for name, (case, size) in CASES.items() for times in (1, 10)
    ]
    return in_turns(rounds, {name: partial(measure, case, size) for name, case, size in sized})


STUDIES = (
    peers,
    long_runs,
    gateway,
    long_sessions,
    hook_start,
    many_decisions,
    load,
    many_skills,
    import_skills,
    slow_model,
    scale_out,
    usage,
    idle,
    providers,
    start_up,
    full_tables,
    budget_checks,
    policy_trial,
)
