"""`sayso keys`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from sayso.api.catalog import SCOPES, Key
from sayso.cli.options import json_object
from sayso.cli.output import AsJson, brief, format_time, print_json, say, show_table, status, warn
from sayso.client import Client

commands = typer.Typer()
keys = typer.Typer(no_args_is_help=True)
commands.add_typer(keys, name="keys")

Days = Annotated[int | None, typer.Option(min=1, max=36_500, help="How long the key lasts. Default: for good.")]
Context = Annotated[str | None, typer.Option(metavar="JSON", help="The context of every run that the key starts.")]


def expiry_in(days: int | None) -> datetime | None:
    return datetime.now(UTC) + timedelta(days=days) if days else None


@keys.command("create")
def create_key(
    user: Annotated[str | None, typer.Argument(help="Default: yourself.")] = None,
    name: Annotated[str | None, typer.Option(help="What it is for.")] = None,
    days: Days = None,
    scope: Annotated[
        list[str] | None, typer.Option(help=f"One of {', '.join(SCOPES)}. Repeatable. Default: all that the user can.")
    ] = None,
    agent: Annotated[list[str] | None, typer.Option(help="Limit the key to this agent. Repeatable.")] = None,
    context: Context = None,
    json: AsJson = False,
) -> None:
    """Create a key. Only the key goes to standard output."""
    fixed = json_object(context, "--context")
    with Client() as client:
        user = user or client.catalog.me().name
        key = client.keys.create(
            user, name=name, expires_at=expiry_in(days), scopes=scope or None, agents=agent or None, context=fixed
        )
    if json:
        return print_json(key)
    limits = f" ({described})" if (described := _limits(key)) else ""
    say(f"Key {key.id} of {key.user}{limits}. It is not shown again:", stderr=True)
    return say(key.key)


@keys.command("list")
def list_keys(user: str | None = None, json: AsJson = False) -> None:
    """List your keys, or as an admin everyone's."""
    with Client() as client:
        found = list(client.keys.list(user=user))
    if json:
        return print_json(found)
    rows = [
        (
            key.id,
            key.user,
            key.name or "",
            format_time(key.created_at),
            format_time(key.expires_at),
            _limits(key),
            status(state),
        )
        for key in found
        for state in ["expired" if key.expired else "in use here" if key.current else ""]
    ]
    return show_table(["Id", "User", "Name", "Created", "Expires", "Limits", "State"], rows)


@keys.command()
def revoke(key_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Revoke a key, unless it is the last with which an admin can sign in."""
    with Client() as client:
        warn(client.keys.revoke(key_id).warnings)
    say("Revoked.")


def _limits(key: Key) -> str:
    limits = {
        "scopes": ", ".join(key.scopes or ()),
        "agents": ", ".join(key.agents or ()),
        "context": brief(key.context),
    }
    return "; ".join(f"{name}: {value}" for name, value in limits.items() if value)
