"""Allowed calls of one MCP tool: direct, through FastMCP's proxy, and through sayso's gateway."""

import asyncio
import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import aiohttp
import httpx2
import uvloop

from tests.benchmarks.rig import cpu_seconds, in_turns
from tests.support import eventually, free_port
from tests.support.deployment import SAYSO, Replica, http
from tests.support.outside import Outside

PROTOCOL = "2026-07-28"
_META = {"io.modelcontextprotocol/protocolVersion": PROTOCOL, "io.modelcontextprotocol/clientCapabilities": {}}
_SCHEMA = {"type": "object", "properties": {"args": {"type": "string"}}, "required": ["args"]}
_SESSIONS = itertools.count()


def _mcp_request(tool, arguments):
    params = {"name": tool, "arguments": arguments, "_meta": _META}
    headers = {"Mcp-Protocol-Version": PROTOCOL, "Mcp-Method": "tools/call", "Mcp-Name": tool}
    return {
        "json": {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params},
        "headers": headers | {"Accept": "application/json, text/event-stream"},
    }


def _arguments():
    return {"args": os.urandom(100).hex()}


@contextmanager
def mcp_peer(role, upstream=None):
    """Gives the address of a process of `mcp_peers.py`."""
    port, script = free_port(), Path(__file__).with_name("mcp_peers.py")
    uv = [Path(sys.executable).with_name("uv"), "run", "--quiet", "--compile-bytecode"]
    url, env = f"http://127.0.0.1:{port}/mcp", os.environ | {"FASTMCP_LOG_LEVEL": "WARNING"}

    def answers():
        assert process.poll() is None, f"The {role} process stopped"
        with suppress(httpx2.TransportError):
            return http.post(url, **_mcp_request("count", {})).is_success

    with subprocess.Popen([*uv, script, role, str(port), *([upstream] if upstream else [])], env=env) as process:
        try:
            eventually(answers, f"the {role} process to start", timeout=300)
            yield url
        finally:
            process.terminate()


def calls_so_far(tools_url):
    return http.post(tools_url, **_mcp_request("count", {})).json()["result"]["structuredContent"]["result"]


def over_mcp(url, headers=None):
    """A function that makes one call, as the caller with this name."""

    async def call(client, caller):
        request = _mcp_request("change", _arguments())
        request["headers"] |= (headers or {}) | {"Sayso-Session": caller}
        async with client.post(url, **request) as response:
            answer = json.loads(await response.read())
        assert "result" in answer and not answer["result"].get("isError"), answer

    return call


def behind_the_gate(ws, tools_url):
    """Imports the server's tool, and gives an external agent that has it."""
    ws.apply(
        mcpServers=[{"name": "tools", "url": tools_url}],
        actions=[{"name": "change", "mcp": {"server": "tools", "tool": "change"}, "inputSchema": _SCHEMA}],
    )
    return Outside(ws, actions=["change"])


def over_the_routes(outside):
    """As `over_mcp`. Each caller has a session of its own, and goes to each agent replica in turn."""
    urls = [outside.caller.url("/gateway/coder/calls?wait=60", each) for each in outside.ws.deployment.of("agent")]
    turns = defaultdict(lambda: itertools.cycle(urls))

    async def call(client, caller):
        body = {"tool": "change", "input": _arguments(), "session": caller}
        async with client.post(next(turns[caller]), json=body, headers=outside.caller.headers) as response:
            answer = json.loads(await response.read())
        assert answer.get("status") == "succeeded", answer

    return call


def over_the_endpoint(outside):
    """Where the services run apart, this adds a console, whose API is the agent service."""
    deployment = outside.ws.deployment
    if not deployment.of("console"):
        [agent] = deployment.of("agent")
        env = deployment.env | {"SAYSO_API_URL": agent.url}
        deployment.replicas.append(Replica("console", agent.log.with_name("console.log"), env))
        deployment.start("console")
    return over_mcp(outside.caller.url("/mcp/coder"), outside.caller.headers)


def new_caller():
    return f"caller-{next(_SESSIONS)}"


def with_a_client(work):
    async def run():
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client:
            return await work(client)

    return uvloop.run(run())


async def timed(call, client, caller):
    """In milliseconds."""
    began = time.perf_counter()
    await call(client, caller)
    return (time.perf_counter() - began) * 1000


def measure(call, tools_url, *, callers, seconds):
    """Fails unless the tool has had each call once. A caller's first call opens its session, and is not timed."""

    async def work(client):
        async def one_caller(name):
            while time.perf_counter() < began + seconds:
                times.append(await timed(call, client, name))

        names = [new_caller() for _ in range(callers)]
        await asyncio.gather(*(call(client, name) for name in names))
        cpu, began = cpu_seconds(os.getpid()), time.perf_counter()
        await asyncio.gather(*map(one_caller, names))
        return time.perf_counter() - began, cpu_seconds(os.getpid()) - cpu

    times, before = [], calls_so_far(tools_url)
    took, cpu = with_a_client(work)
    assert calls_so_far(tools_url) - before == callers + len(times)
    return {"p50_ms": statistics.median(times), "calls_per_s": len(times) / took, "cpu_ms": cpu * 1000 / len(times)}


def early_and_late(rig, call, *, early, late, samples):
    """The median time of a session's calls from the `early`th and from the `late`th on, which take turns."""
    sessions = {"early": new_caller(), "late": new_caller()}

    def is_idle():
        return not rig.deployment.sql("SELECT 1 FROM agent.schedule WHERE token IS NOT NULL")

    async def work(client):
        for name, count in (("late", late), ("early", early)):
            for _ in range(count - 1):
                await call(client, sessions[name])
        times = {}
        for pace in ("busy", "idle"):
            for turn in range(samples):
                if pace == "idle":
                    await asyncio.to_thread(eventually, is_idle, "every lease to be given up")
                for name in sorted(sessions, reverse=turn % 2):
                    times.setdefault((pace, name), []).append(await timed(call, client, sessions[name]))
        return {key: statistics.median(each) for key, each in times.items()}

    ms = with_a_client(work)
    figures = {f"{pace}_{name}_ms": each for (pace, name), each in ms.items()}
    return figures | {f"{pace}_ratio": ms[pace, "late"] / ms[pace, "early"] for pace in ("busy", "idle")}


def gateway(ground, rounds):
    """An allowed call of an MCP tool, from one caller and from 64, beside a direct call and FastMCP's proxy."""
    with ExitStack() as stack:
        tools = stack.enter_context(mcp_peer("tools"))
        cluster, local = stack.enter_context(ground.sayso()), stack.enter_context(ground.sayso(kafka=False))
        pair = stack.enter_context(ground.sayso(replicas={"agent": 2}))
        on_kafka, in_one = (behind_the_gate(rig.ws, tools) for rig in (cluster, local))
        systems = {
            "direct": over_mcp(tools),
            "FastMCP's proxy": over_mcp(stack.enter_context(mcp_peer("proxy", tools))),
            "FastMCP's proxy, one upstream session": over_mcp(stack.enter_context(mcp_peer("shared-proxy", tools))),
            "sayso's routes, over Kafka": over_the_routes(on_kafka),
            "sayso's routes, two replicas in turn": over_the_routes(behind_the_gate(pair.ws, tools)),
            "sayso's routes, local delivery": over_the_routes(in_one),
            "sayso's MCP endpoint, over Kafka": over_the_endpoint(on_kafka),
            "sayso's MCP endpoint, local delivery": over_the_endpoint(in_one),
        }

        def alone_and_in_a_crowd(call):
            alone = measure(call, tools, callers=1, seconds=2)
            crowd = measure(call, tools, callers=64, seconds=4)
            return {
                "p50_ms": alone["p50_ms"],
                "calls_per_s_at_64": crowd["calls_per_s"],
                "cpu_ms_at_64": crowd["cpu_ms"],
            }

        for call in systems.values():
            measure(call, tools, callers=16, seconds=3)
        figures = in_turns(rounds, {name: partial(alone_and_in_a_crowd, call) for name, call in systems.items()})
        direct = figures["direct"]["p50_ms"]
        return {name: {"added_ms": round(row["p50_ms"] - direct, 2)} | row for name, row in figures.items()}


def long_sessions(ground, rounds):
    """A session's 5,000th call beside its 50th: straight after another call, and after it has been idle."""
    rule = {"name": "after", "action": "change", "when": "calls.exists(c, c.action == 'read_salaries')"}
    with mcp_peer("tools") as tools, ground.sayso() as rig:
        plain, ruled = (behind_the_gate(ws, tools) for ws in (rig.ws, rig.workspace()))
        ruled.ws.apply(toolPolicy=[rule])
        compare = partial(early_and_late, rig, early=50, late=5000, samples=20)
        agents = {"no rule": plain, "a `calls.exists` rule": ruled}
        return in_turns(rounds, {name: partial(compare, over_the_routes(each)) for name, each in agents.items()})


def hook_start(ground, rounds):
    """`sayso hook` from its start to its exit, for a call that is allowed, beside an empty Python program."""
    before_bash = {"hook_event_name": "PreToolUse", "session_id": "a", "tool_name": "Bash"}

    def measure_process(command, expected):
        times = []
        for _ in range(20):
            event = before_bash | {"tool_input": _arguments()}
            began = time.perf_counter()
            done = subprocess.run(command, input=json.dumps(event), env=env, capture_output=True, text=True, check=True)
            times.append((time.perf_counter() - began) * 1000)
            assert expected in done.stdout, done.stdout
        return {"p50_ms": statistics.median(times), "worst_ms": max(times)}

    with ground.sayso(kafka=False) as rig:
        rig.ws.apply(actions=[{"name": "Bash", "caller": True, "timeoutSeconds": 600}])
        env = os.environ | Outside(rig.ws, actions=["Bash"]).caller.env | {"XDG_STATE_HOME": str(ground.folder)}
        programs = {"python": ([sys.executable, "-c", ""], ""), "sayso hook": ([SAYSO, "hook", "coder"], '"allow"')}
        return in_turns(rounds, {name: partial(measure_process, *program) for name, program in programs.items()})
