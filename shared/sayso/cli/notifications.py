"""`sayso notifications`."""

import json as jsonlib
from typing import Annotated

import typer

from sayso.api.notifications import ReceiverStatus, slack_manifest
from sayso.cli.output import AsJson, format_time, print_json, say, show_table
from sayso.client import Client
from sayso.client.session import segment
from sayso.errors import SaysoError

commands = typer.Typer()
notifications = typer.Typer(no_args_is_help=True)
commands.add_typer(notifications, name="notifications")

Receiver = Annotated[str, typer.Argument(help="The receiver's name in the workspace file.")]


@notifications.command("list")
def list_receivers(json: AsJson = False) -> None:
    """List the receivers, with what is queued for each and why it fails, if it does."""
    with Client() as client:
        found = client.notifications.list.all()
    if json:
        return print_json(found)
    rows = [(each.name, each.format, _audience(each), str(each.queued), _state(each)) for each in found]
    return show_table(["Receiver", "Format", "For", "Queued", "State"], rows, empty="No receivers.")


@notifications.command()
def test(name: Receiver) -> None:
    """Send a test message now. An e-mail goes to your own address."""
    with Client() as client:
        failure = client.notifications.test(name).failure
    if failure:
        raise SaysoError(f"The test message was not delivered. {failure}")
    say("The test message was delivered.")


@notifications.command("slack-manifest")
def print_slack_manifest(name: Receiver) -> None:
    """Print the manifest from which to create the Slack app. SAYSO_URL must be an address that Slack can reach."""
    with Client(anonymous=True) as client:
        typer.echo(jsonlib.dumps(slack_manifest(f"{client.url}/agent/slack/{segment(name)}"), indent=2))


def _audience(receiver: ReceiverStatus) -> str:
    return ", ".join([*receiver.users, *(f"role {role}" for role in receiver.roles)]) or "everyone"


def _state(receiver: ReceiverStatus) -> str:
    if receiver.is_failing:
        paused = f" It is paused until {format_time(receiver.paused_until)}." if receiver.paused_until else ""
        return f"Failed at {format_time(receiver.last_failed_at)}. {receiver.last_failure}{paused}"
    return f"Last sent at {format_time(receiver.last_sent_at)}" if receiver.last_sent_at else "Nothing sent yet"
