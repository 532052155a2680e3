"""`sayso up`: every service in one process, with nothing to set up."""

import shlex
import signal
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated

import httpx2
import typer

from sayso.cli.output import say
from sayso.client import AsyncClient
from sayso.errors import Conflict, SetupError, Unauthenticated
from sayso_host.cli import gated_servers, operate
from sayso_host.cli.data_folder import DataFolder
from sayso_host.cli.mcp_config import Servers
from sayso_host.embedded.postgres import EmbeddedPostgres
from sayso_host.embedded.supervision import kept_running
from sayso_host.model_choice import ModelChoice, ModelName, ModelUrl, choose_model
from sayso_platform.settings import Settings, load_settings

commands = typer.Typer()

ADDRESS = "127.0.0.1"
ORG, WORKSPACE = "local", "default"
LOOPBACK = ["127.0.0.0/8", "::1"]
_ASSISTANT = {
    "name": "assistant",
    "description": "A general assistant that can use every skill.",
    "model": "default",
    "instructions": "You are a careful, helpful assistant.",
    "acceptsSkills": "All",
    "skillActivationMode": "Auto",
}


@commands.command()
def up(
    data: Annotated[Path, typer.Option(metavar="DIR", help="Where everything is kept.")] = Path(".sayso"),
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 takes any that is free.")] = 8700,
    model: ModelName = None,
    model_url: ModelUrl = None,
    mcp_config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An assistant's mcpServers JSON, to put behind the gate.")
    ] = None,
) -> None:
    """Run everything in one process, on embedded Postgres unless SAYSO_DATABASE_URL is set.

    The first start creates the workspace local/default, and writes its admin's key to DIR/admin.key. With --model
    there is also an agent, `assistant`. The provider's key is never stored, so pass --model at each start.
    """
    folder, choice, given = DataFolder(data), choose_model(model, model_url), load_settings()
    model_keys = choice.keys(given.model_keys) if choice else given.model_keys
    stop_cleanly_on_signals()
    with folder.owned(), ExitStack() as stack:
        servers = gated_servers.load(folder, mcp_config)
        secret, port = given.secret or folder.secret(), free_port(port)
        settings = operate.prepare(
            database_url=given.database_url or stack.enter_context(postgres(folder.postgres)),
            secret=secret,
            allowed_hosts=[*given.allowed_hosts, *LOOPBACK],
            public_url=given.public_url or f"http://{ADDRESS}:{port}",
            model_keys=model_keys,
            mcp_commands={**given.mcp_commands, **(servers.commands if servers else {})},
        )
        operate.run(_serve(settings, folder, port, choice, servers))


def sign_in_link(url: str, key: str) -> str:
    return f"{url}/sign-in#workspace={ORG}/{WORKSPACE}&key={key}"


def free_port(wanted: int = 0) -> int:
    try:
        with socket.create_server((ADDRESS, wanted)) as probe:
            return int(probe.getsockname()[1])
    except OSError:
        raise SetupError(f"Port {wanted} is taken or not allowed. Choose another --port.") from None


def stop_cleanly_on_signals() -> None:
    """Otherwise a closed terminal, or a stop during the start, would leave Postgres running."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


@contextmanager
def postgres(folder: Path) -> Iterator[str]:
    server = EmbeddedPostgres(folder)
    try:
        # Importing the server takes about as long as Postgres takes to start.
        with ThreadPoolExecutor(1) as thread:
            starting = thread.submit(server.start)
            import_module("sayso_host.host")
            starting.result()
        with kept_running(server):
            yield server.url
    finally:
        server.stop()


async def _serve(
    settings: Settings, folder: DataFolder, port: int, choice: ModelChoice | None, servers: Servers | None
) -> None:
    from sayso_catalog.bootstrap import create_workspace
    from sayso_host import host, migrating
    from sayso_platform.postgres import schema

    await migrating.migrate(settings)
    key = folder.key_to_create_with()
    with suppress(Conflict):
        await create_workspace(settings, ORG, WORKSPACE, key=key)
    # The key is written before the server starts, because a script that waits for /readyz reads the file next.
    is_new = folder.confirm_key()
    welcome = partial(_welcome, settings, folder, key, is_new, choice, servers)
    await host.serve(settings, schema.SERVICES, ADDRESS, port, welcome)


async def _welcome(
    settings: Settings,
    folder: DataFolder,
    key: str,
    is_new: bool,
    choice: ModelChoice | None,
    servers: Servers | None,
    url: str,
) -> None:
    direct = httpx2.AsyncClient(trust_env=False, timeout=60)
    async with AsyncClient(f"{url}/v1/{ORG}/{WORKSPACE}", key, http=direct) as client:
        try:
            agents = [agent.name async for agent in client.catalog.agents()]
        except Unauthenticated:
            if is_new:
                folder.admin_key.unlink()
            say(f"sayso is up at {client.url}. {folder.admin_key} has no key that works there, so use your own.")
            say(f"If you have none: sayso init {ORG}/{WORKSPACE} --recover --data {shlex.quote(str(folder.path))}")
            if choice:
                say(("Without that key, --model has added no model or agent.", "yellow"))
            if servers:
                say(("Without that key, the tools of the MCP servers have not been imported.", "yellow"))
            return
        if choice:
            # An existing `assistant` is not replaced, since it may have been edited.
            new_agents = [] if _ASSISTANT["name"] in agents else [_ASSISTANT]
            await client.catalog.apply({"models": [choice.record("default")], "agents": new_agents})
        if servers:
            await gated_servers.set_up(client, direct, folder, servers)
    say(("sayso is up.", "bold green"), f" Its data is in {folder.path}. Stop it with Ctrl-C.")
    say()
    say("In another terminal:")
    say((f"  export SAYSO_URL={client.url} SAYSO_KEY=$(cat {shlex.quote(str(folder.admin_key))})", "cyan"))
    first_step = (
        "run assistant 'What can you do?'" if choice else "approvals list" if servers else "apply YOUR-FILE.yaml"
    )
    say((f"  sayso {first_step}", "cyan"))
    say()
    say("The console, signed in as the admin:")
    say((f"  {sign_in_link((settings.public_url or url).rstrip('/'), key)}", "cyan"))
