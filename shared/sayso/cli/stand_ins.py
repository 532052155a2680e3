"""`sayso stand-in`."""

from datetime import datetime
from typing import Annotated

import typer

from sayso.cli.output import AsJson, format_time, print_json, say, show_table
from sayso.cli.times import time_of
from sayso.client import Client

commands = typer.Typer()
stand_in = typer.Typer(no_args_is_help=True)
commands.add_typer(stand_in, name="stand-in")

OnBehalfOf = Annotated[str | None, typer.Option("--for", metavar="USER", help="For admins: whose stand-in it is.")]


@stand_in.command("set")
def set_stand_in(
    user: str,
    until: Annotated[datetime, typer.Option(parser=time_of, metavar="TIME", help="Local, unless it names a zone.")],
    on_behalf_of: OnBehalfOf = None,
    json: AsJson = False,
) -> None:
    """Let USER decide the plans and calls that you may decide, including those that are pending."""
    with Client() as client:
        made = client.stand_ins.set(user, until, on_behalf_of=on_behalf_of)
    if json:
        return print_json(made)
    return say(f"{made.user} stands in for {made.on_behalf_of} until {format_time(made.until)}.")


@stand_in.command()
def end(on_behalf_of: OnBehalfOf = None) -> None:
    """End the stand-in now. Their votes on what is still pending no longer count."""
    with Client() as client:
        changed = client.stand_ins.end(on_behalf_of=on_behalf_of).changes
    say("It has ended." if changed else "There was no stand-in.")


@stand_in.command("list")
def list_stand_ins(json: AsJson = False) -> None:
    """List who stands in for whom."""
    with Client() as client:
        found = client.stand_ins.list.all()
    if json:
        return print_json(found)
    rows = [(each.user, each.on_behalf_of, format_time(each.until)) for each in found]
    return show_table(["Stand-in", "For", "Until"], rows, empty="No stand-ins.")
