"""`sayso up --mcp-config`: puts an assistant's MCP servers behind an external agent."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

import httpx2

from sayso.cli.connect import mcp_settings
from sayso.cli.output import print_json, say, warn
from sayso.cli.text import counted
from sayso.client import AsyncClient
from sayso.errors import Conflict, Invalid, SaysoError, Unauthenticated
from sayso.serialization.jsontext import Json
from sayso_host.cli import mcp_config
from sayso_host.cli.data_folder import DataFolder, keep
from sayso_host.cli.mcp_config import Servers

AGENT = "gateway"


def load(folder: DataFolder, file: Path | None) -> Servers | None:
    """Returns the file's servers and those of earlier starts.

    A copy is kept, because users replace them with sayso's entry.
    """
    entries = _entries(folder.mcp_servers) if folder.mcp_servers.exists() else {}
    if file:
        given = _entries(file)
        if not (given or entries):
            raise Invalid(f"{file} names no server other than sayso. Give the file with the servers to put behind it.")
        # Paths in the file are relative to where it was first used, wherever a later start happens.
        entries |= {name: _started_here(entry) for name, entry in given.items()}
    if not entries:
        return None
    servers = mcp_config.servers_of(entries, os.environ)
    keep(folder.mcp_servers, json.dumps({"mcpServers": entries}, indent=2))
    return servers


def _entries(file: Path) -> Json:
    with file.open("rb") as opened:
        return mcp_config.entries_in(opened.read(mcp_config.MOST_BYTES + 1), str(file))


def _started_here(entry: Json) -> Json:
    return entry | {"cwd": str(Path.cwd())} if entry.get("command") and not entry.get("cwd") else entry


async def set_up(client: AsyncClient, http: httpx2.AsyncClient, folder: DataFolder, servers: Servers) -> None:
    warn(servers.warnings)
    for name in servers.names:
        try:
            await _import(client, servers, name)
        except SaysoError as error:
            program = f" ({servers.commands[name].command})" if name in servers.commands else ""
            warn([f"The tools of {name}{program} could not be imported. {error}"])
    document = await client.catalog.get()
    gated = [
        action
        for action in document.get("actions", [])
        if (action.get("mcp") or {}).get("server") in servers.names and action.get("status", "Active") == "Active"
    ]
    await client.catalog.apply({"agents": [_agent(document, gated)], "toolPolicy": _missing_rules(document, gated)})
    read_only = sum(bool(action.get("readOnly")) for action in gated)
    say(f"The agent named {AGENT} has {counted(len(gated), 'tool')}, {read_only} read-only. The others ask first.")
    say(f"Put this in the place of your assistant's servers. They are now kept in {folder.mcp_servers}.")
    print_json(mcp_settings(client.url, AGENT, await _key(client, http, folder)))
    say(f"Keep {folder.path} out of the assistant's reach: the admin's key there can approve its calls.")
    say()


async def _import(client: AsyncClient, servers: Servers, name: str) -> None:
    item: Json = {"stdio": name}
    if remote := servers.remote.get(name):
        # A header usually holds a token, and the catalog shows everything but secrets.
        headers = {header: f"mcp-{name}-{header}" for header in remote.headers}
        for header, secret in headers.items():
            await client.secrets.set(secret, str(remote.headers[header]))
        item = {"url": remote.url, "headers": {header: {"secret": secret} for header, secret in headers.items()}}
    await client.catalog.put("mcpServers", name, item)
    # Two servers may have tools of the same name, and a model must be able to tell them apart.
    prefix = re.sub(r"[^\w-]", "_", name, flags=re.ASCII) + "_" if len(servers.names) > 1 else ""
    report = await client.catalog.import_mcp_tools(name, prefix=prefix, trust_hints=True)
    warn(f"{name}: the tool {tool.name} is left out. {tool.cause}" for tool in report.skipped)


def _agent(document: Json, gated: list[Json]) -> Json:
    """Builds the agent. Its MCP tools come from the file, and anything else that an admin has set is kept."""
    new = {"name": AGENT, "type": "external", "description": "Your own assistant, with its MCP servers."}
    agent: Json = next((each for each in document.get("agents", []) if each["name"] == AGENT), new)
    if agent.get("type") != "external":
        raise Conflict(f"The workspace already has an agent named {AGENT}, and it is not external. Rename it.")
    of_mcp = {action["name"] for action in document.get("actions", []) if action.get("mcp")}
    others = [name for name in agent.get("actions", []) if name not in of_mcp]
    return agent | {"actions": [*others, *(action["name"] for action in gated)]}


def _missing_rules(document: Json, gated: list[Json]) -> list[Json]:
    """Returns only the rules that do not exist yet, since an existing one may have been edited."""
    present = {rule["name"] for rule in document.get("toolPolicy", [])}
    rules = {f"ask-{action['name']}": action["name"] for action in gated if not action.get("readOnly")}
    return [{"name": name, "action": of, "requiresApproval": True} for name, of in rules.items() if name not in present]


async def _key(client: AsyncClient, http: httpx2.AsyncClient, folder: DataFolder) -> str:
    """Returns the agent's key. It is the same at each start, so that the assistant's settings keep working."""
    with suppress(FileNotFoundError, Unauthenticated):
        key = folder.gateway_key.read_text().strip()
        await AsyncClient(client.url, key, http=http).catalog.me()
        return key
    user = (await client.catalog.me()).name
    made = await client.keys.create(user, name="mcp-config", scopes=["run"], agents=[AGENT])
    keep(folder.gateway_key, made.key)
    return made.key
