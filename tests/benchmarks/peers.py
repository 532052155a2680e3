# /// script
# requires-python = ">=3.11"
# dependencies = [
#   "asyncpg==0.32.0",
#   "dbos==3.9.0",
#   "langchain-core==1.9.6",
#   "langgraph==1.3.6",
#   "langgraph-checkpoint==4.4.2",
#   "langgraph-checkpoint-postgres==3.2.0",
#   "psutil==7.2.2",
#   "psycopg[binary]==3.3.11",
#   "psycopg-pool==3.3.4",
#   "sqlalchemy==2.1.10",
#   "uvloop==0.24.0",
# ]
# ///
"""Times the gated run on LangGraph and DBOS. A script with its own dependencies, which `make bench` runs through uv."""

import argparse
import asyncio
import json
import multiprocessing
import operator
import os
import statistics
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict
from urllib.parse import urlsplit

import asyncpg
import psutil
import uvloop

os.environ.update(LANGSMITH_TRACING="false", LANGSMITH_TRACING_V2="false", LANGCHAIN_TRACING_V2="false")

Message = dict[str, Any]
POOL_SIZE = 16  # connections per process
WARM_UP_RUNS = 16  # per process, not timed


@dataclass
class Workload:
    """The scripted model and the side-effecting tool, the same for every peer."""

    steps: int
    ledger: Path
    first_tool_start: dict[str, float] = field(default_factory=dict)

    def request(self) -> Message:
        return {"from": "user", "content": "Carry out the change once I approve the plan."}

    def model(self, history: Sequence[Message]) -> Message:
        if len(history) == 1:
            return {"from": "assistant", "plan": [f"apply change {n}" for n in range(self.steps)]}
        step = len(history) // 2 - 1
        if step == self.steps:
            return {"from": "assistant", "content": "done"}
        return {"from": "assistant", "step": step, "args": os.urandom(100).hex()}

    async def tool(self, run_id: str, call: Message) -> Message:
        self.first_tool_start.setdefault(run_id, time.perf_counter())
        with self.ledger.open("ab", buffering=0) as ledger:
            ledger.write(f"{run_id} {call['step']}\n".encode())
        return {"from": "tool", "content": os.urandom(512).hex()}


class Peer(NamedTuple):
    start: Callable[[str], Awaitable[None]]  # returns once the run is durably paused
    approve: Callable[[str], Awaitable[Message]]  # returns the final model turn


@asynccontextmanager
async def langgraph_peer(url: str, work: Workload, *, delta: bool = False) -> AsyncIterator[Peer]:
    from langchain_core.runnables import RunnableConfig
    from langgraph.channels import DeltaChannel
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.graph import END, START, StateGraph
    from langgraph.types import Command, interrupt
    from psycopg.rows import dict_row
    from psycopg_pool import AsyncConnectionPool

    def extend(history: list[Message], writes: Sequence[list[Message]]) -> list[Message]:
        return history + [message for write in writes for message in write]

    channel: Any = DeltaChannel(extend) if delta else operator.add

    class State(TypedDict):
        history: Annotated[list[Message], channel]

    async def model(state: State) -> State:
        return {"history": [work.model(state["history"])]}

    async def gate(state: State) -> None:
        if interrupt(state["history"][-1]) != "approve":
            raise RuntimeError("plan not approved")

    async def tool(state: State, config: RunnableConfig) -> State:
        return {"history": [await work.tool(config["configurable"]["thread_id"], state["history"][-1])]}

    async def route(state: State) -> str:
        turn = state["history"][-1]
        return "gate" if "plan" in turn else "tool" if "args" in turn else END

    builder = StateGraph(State).add_node(model).add_node(gate).add_node(tool)
    builder.add_edge(START, "model").add_edge("gate", "model").add_edge("tool", "model")
    graph = builder.add_conditional_edges("model", route).compile()

    async def invoke(run_id: str, value: Any) -> dict[str, Any]:
        # A saver holds one lock around all its queries; a saver per call lets runs share the pool.
        bound = graph.copy({"checkpointer": AsyncPostgresSaver(pool)})
        config: RunnableConfig = {"configurable": {"thread_id": run_id}, "recursion_limit": 2 * work.steps + 10}
        return await bound.ainvoke(value, config, durability="sync")

    async def start(run_id: str) -> None:
        if "__interrupt__" not in await invoke(run_id, {"history": [work.request()]}):
            raise RuntimeError(f"run {run_id} did not pause")

    async def approve(run_id: str) -> Message:
        history: list[Message] = (await invoke(run_id, Command(resume="approve")))["history"]
        return history[-1]

    options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    pool: AsyncConnectionPool[Any] = AsyncConnectionPool(url, min_size=POOL_SIZE, kwargs=options, open=False)
    async with pool:
        await AsyncPostgresSaver(pool).setup()
        yield Peer(start, approve)


@asynccontextmanager
async def dbos_peer(url: str, work: Workload, *, executor_id: str | None = None) -> AsyncIterator[Peer]:
    from dbos import DBOS, SetWorkflowID, WorkflowHandleAsync

    handles: dict[str, WorkflowHandleAsync[Message]] = {}

    @DBOS.step()
    async def model(history: list[Message]) -> Message:
        return work.model(history)

    @DBOS.step()
    async def tool(run_id: str, call: Message) -> Message:
        return await work.tool(run_id, call)

    @DBOS.workflow()
    async def gated_run(run_id: str, request: Message) -> Message:
        history = [request, await model([request])]
        await DBOS.set_event_async("plan", history[-1])
        if await DBOS.recv_async("decision", timeout_seconds=3600) != "approve":
            raise RuntimeError("plan not approved")
        while "args" in (turn := await model(history)):
            history += [turn, await tool(run_id, turn)]
        return turn

    async def start(run_id: str) -> None:
        with SetWorkflowID(run_id):
            handles[run_id] = await DBOS.start_workflow_async(gated_run, run_id, work.request())
        if await DBOS.get_event_async(run_id, "plan") is None:
            raise RuntimeError(f"run {run_id} did not pause")

    async def approve(run_id: str) -> Message:
        await DBOS.send_async(run_id, "approve", "decision")
        # The handle from the start awaits the task itself; a retrieved one polls.
        handle = handles.pop(run_id, None) or await DBOS.retrieve_workflow_async(run_id)
        return await handle.get_result()

    DBOS(
        config={
            "name": "gated-run",
            "system_database_url": url,
            "sys_db_pool_size": POOL_SIZE,
            "max_executor_threads": 8,  # unbounded by default, and the threads then contend for the GIL
            "executor_id": executor_id or str(os.getpid()),
            "application_version": "1",
            "notification_coalesce_sec": 0.001,
            "enable_otlp": False,
            "log_level": "WARNING",
        }
    )
    DBOS.launch()
    try:
        yield Peer(start, approve)
    finally:
        DBOS.destroy()


PEERS: dict[str, Callable[[str, Workload], AbstractAsyncContextManager[Peer]]] = {
    "langgraph": langgraph_peer,
    "langgraph-delta": partial(langgraph_peer, delta=True),
    "dbos": dbos_peer,
}


async def drive(peer: Peer, work: Workload, runs: int, concurrency: int) -> dict[str, float]:
    """Keep `concurrency` runs in flight; return each run's seconds from approval to first tool start."""
    latencies: dict[str, float] = {}
    run_ids = (str(uuid.uuid4()) for _ in range(runs))

    async def slot() -> None:
        for run_id in run_ids:
            await peer.start(run_id)
            approved = time.perf_counter()
            if (await peer.approve(run_id)).get("content") != "done":
                raise RuntimeError(f"run {run_id} did not finish")
            latencies[run_id] = work.first_tool_start.pop(run_id) - approved

    await asyncio.gather(*(slot() for _ in range(concurrency)))
    return latencies


def worker(name: str, url: str, work: Workload, runs: int, concurrency: int, parent: Connection) -> None:
    async def serve() -> None:
        async with PEERS[name](url, work) as peer:
            steps, work.steps = work.steps, 3
            await drive(peer, work, WARM_UP_RUNS, concurrency)
            work.steps = steps
            parent.send("ready")
            await asyncio.to_thread(parent.recv)
            cpu = time.process_time()
            latencies = await drive(peer, work, runs, concurrency)
            parent.send((latencies, time.process_time() - cpu))
            await asyncio.to_thread(parent.recv)  # hold the connections until Postgres is sampled

    uvloop.run(serve())


async def postgres_cpu(db: "asyncpg.Connection[Any]") -> float | None:
    """CPU seconds of the whole server, or None when its processes are not visible from here."""
    with suppress(psutil.Error):
        backend = psutil.Process(db.get_server_pid())
        if (server := backend.parent()) and await db.fetchval("SELECT current_database()") in str(backend.cmdline()):
            return sum(sum(process.cpu_times()[:4]) for process in [server, *server.children()])
    return None


async def measure(args: argparse.Namespace, url: str, ledger: Path) -> dict[str, Any]:
    size = "SELECT sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables"
    db = await asyncpg.connect(url)
    for setting in ("fsync", "synchronous_commit"):
        if await db.fetchval(f"SHOW {setting}") == "off":
            sys.exit(f"Postgres has {setting} off; the figures would not describe durable runs.")

    spawn, work = multiprocessing.get_context("spawn"), Workload(args.steps, ledger)
    workers = []
    for index in range(args.processes):
        runs, concurrency = (len(range(index, total, args.processes)) for total in (args.runs, args.concurrency))
        ours, theirs = spawn.Pipe()
        process = spawn.Process(target=worker, args=(args.peer, url, work, runs, concurrency, theirs), daemon=True)
        process.start()
        theirs.close()
        ours.recv()  # one at a time, so that schema migrations do not race
        workers.append((process, ours))

    ledger.write_bytes(b"")
    size_before, cpu_before, began = await db.fetchval(size), await postgres_cpu(db), time.perf_counter()
    for _, pipe in workers:
        pipe.send("go")
    reports = [pipe.recv() for _, pipe in workers]
    seconds, cpu_after = time.perf_counter() - began, await postgres_cpu(db)
    stored = await db.fetchval(size) - size_before
    for process, pipe in workers:
        pipe.send("stop")
        process.join()
    await db.close()

    latencies = {run_id: latency for report, _ in reports for run_id, latency in report.items()}
    expected = Counter(f"{run_id} {step}" for run_id in latencies for step in range(args.steps))
    seen = Counter(ledger.read_text().splitlines())
    percentiles = statistics.quantiles(latencies.values(), n=100, method="inclusive")
    server_cpu = None if cpu_before is None or cpu_after is None else cpu_after - cpu_before
    return {name: getattr(args, name) for name in ("peer", "runs", "concurrency", "steps", "processes")} | {
        "runs_per_s": round(args.runs / seconds, 3),
        "approval_to_tool_p50_ms": round(percentiles[49] * 1000, 2),
        "approval_to_tool_p99_ms": round(percentiles[98] * 1000, 2),
        "own_cpu_ms_per_run": round(sum(cpu for _, cpu in reports) * 1000 / args.runs, 3),
        "postgres_cpu_ms_per_run": None if server_cpu is None else round(server_cpu * 1000 / args.runs, 3),
        "bytes_per_run": stored // args.runs,
        "duplicated_calls": (seen - expected).total(),
        "lost_calls": (expected - seen).total(),
        "load_average": round(os.getloadavg()[0], 2),
    }


async def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", required=True, metavar="URL", help="its role must be able to create databases")
    parser.add_argument("--peer", required=True, choices=PEERS)
    parser.add_argument("--runs", type=int, default=640, help="timed runs in all (default 640)")
    parser.add_argument("--concurrency", type=int, default=64, help="runs in flight in all (default 64)")
    parser.add_argument("--steps", type=int, default=3, help="tool calls per run (default 3)")
    parser.add_argument("--processes", type=int, default=1, help="worker processes (default 1)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    args = parser.parse_args()
    if not (args.runs >= args.concurrency >= args.processes >= 1 and args.runs >= 2 and args.steps >= 1):
        parser.error("need runs >= concurrency >= processes >= 1, runs >= 2 and steps >= 1")

    database = f"gated_run_{uuid.uuid4().hex[:12]}"
    url = urlsplit(args.postgres)._replace(path=f"/{database}").geturl()
    admin = await asyncpg.connect(args.postgres)
    await admin.execute(f"CREATE DATABASE {database}")
    try:
        with tempfile.TemporaryDirectory() as folder:
            result = await measure(args, url, Path(folder, "ledger"))
    finally:
        await admin.execute(f"DROP DATABASE {database} WITH (FORCE)")
        await admin.close()
    print(json.dumps(result) if args.json else "\n".join(f"{name:26}{value}" for name, value in result.items()))
    return 1 if result["duplicated_calls"] or result["lost_calls"] else 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
