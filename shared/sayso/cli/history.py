"""`sayso history`, and how a changed field is shown."""

from typing import Annotated

import typer

from sayso.api.history import ItemChange
from sayso.cli.output import AsJson, Limit, as_json, format_time, print_json, say, status
from sayso.cli.times import Time
from sayso.client import Client
from sayso.line_diff import are_long_texts, changed_lines

commands = typer.Typer()


@commands.command()
def history(
    list_name: Annotated[str | None, typer.Argument(metavar="[LIST]", help="Such as agents or toolPolicy.")] = None,
    name: Annotated[str | None, typer.Argument(help="One item of that list.")] = None,
    actor: Annotated[str | None, typer.Option(help="Only this user's changes.")] = None,
    since: Time = None,
    until: Time = None,
    limit: Limit = 20,
    json: AsJson = False,
) -> None:
    """List who changed what in the catalog, with each field before and after. For admins and auditors."""
    since, until = (time and time.astimezone() for time in (since, until))
    with Client() as client:
        listed = client.catalog.history(
            list_name, name, actor=actor, since=since, until=until, order="desc", limit=limit
        )
        entries = list(listed)
    if json:
        return print_json(entries)
    for entry in entries:
        who = ((format_time(entry.at), "dim"), f" {entry.actor} ", status(entry.change))
        say(*who, (f" {entry.list} ", "dim"), entry.name, (f" via {entry.via}" if entry.via else "", "dim"))
        show_fields(entry)
    return None if entries else say(("No changes.", "dim"))


def show_fields(change: ItemChange) -> None:
    for each in change.fields:
        before, after = (as_json(each.before), "red"), (as_json(each.after), "green")
        if change.change != "updated":
            say(f"  {each.field}: ", after if change.change == "created" else before)
        elif are_long_texts(each.before, each.after):
            say(f"  {each.field}:")
            for line in changed_lines(each.before, each.after):
                say(
                    "    ",
                    ("...", "dim") if line.startswith("@@") else (line, {"+": "green", "-": "red"}.get(line[0], "")),
                )
        else:
            say(f"  {each.field}: ", before, " -> ", after)
