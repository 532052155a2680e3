"""`sayso connections`."""

from typing import Annotated

import typer

from sayso.cli.output import AsJson, format_time, print_json, say, show_table
from sayso.client import Client
from sayso.errors import Invalid, NotFound

commands, connections = typer.Typer(), typer.Typer(no_args_is_help=True)
commands.add_typer(connections, name="connections")

Name = Annotated[str, typer.Argument(help="One of the workspace's credentials.")]
Whose = Annotated[str | None, typer.Option(help="For admins: another user's.")]


@connections.command("list")
def list_connections(user: Whose = None, json: AsJson = False) -> None:
    """List the credentials, and which of them you have signed in to."""
    with Client() as client:
        found = list(client.connections.list(user=user))
    rows = [(each.name, each.user or "The workspace", format_time(each.connected_at) or "No") for each in found]
    return print_json(found) if json else show_table(["Name", "For", "Connected"], rows, empty="No credentials.")


@connections.command()
def add(name: Name) -> None:
    """Print the page on which to sign in. Open it in a browser that is signed in to sayso as you."""
    with Client() as client:
        if (found := next((each for each in client.connections.list() if each.name == name), None)) is None:
            raise NotFound(f"There is no credential named {name!r} that you can connect.")
        if found.url is None:
            raise Invalid(f"Nobody signs in to {name!r}. sayso fetches its token with the client's secret.")
        say(full_address(client, found.url))


@connections.command()
def remove(name: Name, user: Whose = None) -> None:
    """Delete a connection's tokens."""
    with Client() as client:
        client.connections.remove(name, user=user)
    say(f"Removed {name}.")


def full_address(client: Client, page: str) -> str:
    """A server with no SAYSO_PUBLIC_URL gives only a page's path."""
    return client.url.rpartition("/v1/")[0] + page if page.startswith("/") else page
