import asyncio
import subprocess
import sys
from contextlib import asynccontextmanager

import psutil
import pytest
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import PlainTextResponse

from sayso_agent.tools.call import Call
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.catalog.records import McpServerRecord
from sayso_platform.outbound.mcp_connections import McpConnections, McpFailure
from tests.outbound import mcp_server
from tests.outbound.world import CONTEXT, KEYRING, action, serving, until, workspace
from tests.support import npm
from tests.support.loopback import HANG_UP, Response
from tests.support.ports import free_port

pytestmark = pytest.mark.slow

STDIO = McpServerRecord(id="1", name="server", stdio="it")


@pytest.fixture
def commands():
    return {"it": [sys.executable, mcp_server.__file__]}


@pytest.fixture
async def connections(egress, commands):
    connections = McpConnections(egress, KEYRING, commands, idle_seconds=0.2)
    yield connections
    await connections.close()


@pytest.fixture
def call(tools):
    def call(server, tool, input=None, *, seconds=60, name="acme/ops", token="Bearer first-token"):
        target = action(mcp={"server": "server", "tool": tool}, timeout_seconds=seconds)
        return tools.send(Call(workspace(name, servers=[server], token=token), target, input or {}, CONTEXT))

    return call


class HttpServer:
    def __init__(self):
        self.port, self.calls, self.status, self.released = free_port(), [], None, asyncio.Event()
        url, headers = f"http://127.0.0.1:{self.port}/mcp", {"Authorization": {"secret": "token"}}
        self.record = McpServerRecord(id="1", name="server", url=url, headers=headers)

    async def _on_call(self, context, params):
        self.calls.append((params.name, context.request.headers["Authorization"], context.meta))
        if params.name == "hang":
            await self.released.wait()
        return f"{params.arguments} with {self.calls[-1][1]}"

    @asynccontextmanager
    async def up(self):
        manager = StreamableHTTPSessionManager(mcp_server.build(self._on_call))

        async def app(scope, receive, send):
            if scope["type"] == "http":
                handle = PlainTextResponse("No.", self.status) if self.status else manager.handle_request
                await handle(scope, receive, send)

        async with manager.run(), serving(app, self.port):
            yield self


async def test_http_calls_and_their_outcomes(call, connections):
    async with HttpServer().up() as server:
        assert await call(server.record, "echo", {"a": 1}) == Outcome("succeeded", "{'a': 1} with [secret]")
        assert server.calls[0][1] == "Bearer first-token"
        assert server.calls[0][2]["sayso/idempotency-key"] == "key-1"
        assert await call(server.record, "refuse") == Outcome("failed", "{} with [secret]")
        assert (await call(server.record, "hang", seconds=0.3)).kind == "unknown"
        for server.status, kind in [(502, "unknown"), (504, "unknown"), (500, "failed"), (401, "failed")]:
            outcome = await call(server.record, "echo")
            assert (outcome.kind, f"HTTP {server.status}" in outcome.value) == (kind, True)
        assert await call(server.record, "echo") == Outcome("unsent", "The MCP server could not be reached: HTTP 401")
        server.status = None
        listed = await connections.list_tools(workspace(token="t"), server.record)
        assert [(tool.name, tool.read_only_hint) for tool in listed] == [(f"tool{n}", None) for n in range(3)]
        assert [name for name, *_ in server.calls] == ["echo", "refuse", "hang"]


async def test_a_new_secret_gets_a_new_connection_and_calls_in_flight_finish(call):
    async with HttpServer().up() as server:
        slow = asyncio.create_task(call(server.record, "hang"))
        await until(lambda: server.calls)
        await call(server.record, "echo", token="Bearer second-token")
        server.released.set()
        assert (await slow).kind == "succeeded"
        assert [token for _, token, _ in server.calls] == ["Bearer first-token", "Bearer second-token"]


async def test_an_http_server_that_was_down_is_reached_again(call):
    server = HttpServer()
    for _ in range(2):
        outcome = await call(server.record, "echo")
        assert outcome.kind == "unsent", outcome.value
        async with server.up():
            assert (await call(server.record, "echo")).kind == "succeeded"


async def test_a_forgotten_session_is_opened_again_but_a_lost_call_is_not_repeated(call, loopback):
    sessions, ran = [], []

    def older_protocol(request):
        message = request.json if request.body else {}

        def answer(result, **headers):
            return Response(body={"jsonrpc": "2.0", "id": message["id"], "result": result}, headers=headers)

        if message.get("method") == "initialize":
            sessions.append(f"session-{len(ran)}")
            about = {"protocolVersion": "2025-11-25", "capabilities": {}, "serverInfo": {"name": "old", "version": "1"}}
            return answer(about, **{"Mcp-Session-Id": sessions[-1]})
        if message.get("method") != "tools/call":
            return Response(400 if "id" in message else 202 if message else 405)
        if request.headers["Mcp-Session-Id"] not in sessions:
            return Response(404)
        ran.append(message["params"]["name"])
        return HANG_UP if ran[-1] == "drop" else answer({"content": [], "structuredContent": {"n": len(ran)}})

    server = McpServerRecord(id="1", name="server", url=loopback.endpoint(older_protocol).url)
    assert await call(server, "count") == Outcome("succeeded", {"n": 1})
    sessions.clear()
    assert await call(server, "count") == Outcome("succeeded", {"n": 2})
    assert (await call(server, "drop")).kind == "unknown"
    assert ran == ["count", "count", "drop"]


async def test_what_cannot_be_reached_is_unsent(call, commands):
    blocked = await call(McpServerRecord(id="1", name="server", url="http://127.0.0.2:1/mcp"), "echo")
    assert (blocked.kind, "SAYSO_ALLOWED_HOSTS" in blocked.value) == ("unsent", True)
    for commands["it"], cause in [([], "SAYSO_MCP_COMMANDS"), (["sayso-no-such"], "No such"), (["true"], "reached")]:
        outcome = await call(STDIO, "echo")
        assert (outcome.kind, cause in outcome.value) == ("unsent", True), outcome


async def test_a_server_that_never_gets_ready_is_ended_on_close(connections, commands):
    commands["it"] = ["sleep", "987"]
    with pytest.raises(McpFailure, match="not ready in time"):
        await connections.list_tools(workspace(), STDIO, seconds=0.3)
    [child] = [it for it in psutil.Process().children() if it.name() == "sleep"]
    await connections.close()
    assert not child.is_running()


async def test_each_workspace_has_one_process_which_is_replaced_when_dead(call, tools, monkeypatch):
    monkeypatch.setenv("SAYSO_SECRET", "the operator's")
    *ours, theirs = await asyncio.gather(call(STDIO, "pid"), call(STDIO, "pid"), call(STDIO, "pid", name="other/ops"))
    assert ours[0] == ours[1] != theirs
    assert (await call(STDIO, "secret")).value == "unset"
    assert (await call(STDIO, "die")).kind == "unknown"
    psutil.Process(int(theirs.value)).kill()
    # The process is gone a moment before its pipe is seen to close, and a call in between has an unknown outcome.
    await until(lambda: all(each.retired for each in tools._resources.mcp._current.values()))
    again = await asyncio.gather(call(STDIO, "pid"), call(STDIO, "pid", name="other/ops"))
    assert [outcome.kind for outcome in again] == ["succeeded"] * 2
    await tools.close()
    assert not any(psutil.pid_exists(int(outcome.value)) for outcome in again)


async def test_an_idle_connection_closes_quietly(connections, caplog):
    pid = int((await connections.call_tool(workspace(), STDIO, "pid", {})).value)
    await until(lambda: not psutil.pid_exists(pid))
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


async def test_the_git_server(egress, commands, tmp_path):
    def git(*arguments):
        return subprocess.check_output(["git", "-C", tmp_path, *arguments], text=True)

    git("init", "--quiet")
    (tmp_path / "notes.md").write_text("Notes.")
    commands["it"] = [sys.executable, "-m", "mcp_server_git", "--repository", str(tmp_path)]
    connections, here, repo = McpConnections(egress, KEYRING, commands), workspace(), {"repo_path": str(tmp_path)}
    try:
        listed = {tool.name: tool for tool in await connections.list_tools(here, STDIO)}
        assert listed["git_status"].read_only_hint and listed["git_reset"].destructive_hint
        assert "message" in listed["git_commit"].input_schema["required"]
        await connections.call_tool(here, STDIO, "git_add", repo | {"files": ["notes.md"]})
        await connections.call_tool(here, STDIO, "git_commit", repo | {"message": "Add notes"})
        assert git("log", "--format=%s").strip() == "Add notes"
        with pytest.raises(McpFailure) as raised:
            await connections.call_tool(here, STDIO, "git_nonsense", repo)
        assert raised.value.kind == "failed"
    finally:
        await connections.close()


@pytest.fixture
def filesystem_server():
    return npm.node_modules(npm.FILESYSTEM_SERVER) / ".bin/mcp-server-filesystem"


async def test_the_filesystem_server(call, connections, commands, filesystem_server, tmp_path):
    commands["it"] = [str(filesystem_server), str(tmp_path)]
    listed = {tool.name: tool for tool in await connections.list_tools(workspace(), STDIO)}
    assert listed["read_text_file"].read_only_hint and listed["write_file"].destructive_hint
    file = tmp_path / "notes.md"
    assert (await call(STDIO, "write_file", {"path": str(file), "content": "Notes é"})).kind == "succeeded"
    assert file.read_text() == "Notes é"
    assert await call(STDIO, "read_text_file", {"path": str(file)}) == Outcome("succeeded", {"content": "Notes é"})
    assert (await call(STDIO, "read_text_file", {"path": str(tmp_path / "absent")})).kind == "failed"
    file.write_text("x" * 2_000_000)
    assert (await call(STDIO, "read_text_file", {"path": str(file)})).value.endswith("bytes in all]")


async def test_a_command_gets_only_the_variables_that_the_operator_listed(call):
    server = McpServerRecord(id="1", name="server", stdio="it", env={"TOKEN": {"secret": "token"}})
    assert await call(server, "token", token="hush-hush") == Outcome("succeeded", "[secret] has 9 letters")
    assert (await call(server, "token", token="a new value")).value == "[secret] has 11 letters"
    refused = await call(McpServerRecord(id="1", name="server", stdio="it", env={"OTHER": "x"}), "token")
    assert refused == Outcome("unsent", "SAYSO_MCP_ENV does not list OTHER for the command 'it'.")
