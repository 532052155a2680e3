"""`sayso dead-letters`. It works on the database and Kafka themselves, and takes the SAYSO_* settings."""

from pathlib import Path
from typing import Annotated

import typer

from sayso import limits
from sayso.cli.output import AsJson, Limit, brief, format_time, print_json, say, show_table
from sayso.errors import TooLarge
from sayso_host.cli.operate import prepare, run

commands = typer.Typer()
dead_letters = typer.Typer(no_args_is_help=True)
commands.add_typer(dead_letters, name="dead-letters")


@dead_letters.command("list")
def list_dead_letters(
    service: Annotated[list[str] | None, typer.Option(help="Only this service's parked messages.")] = None,
    limit: Limit = 50,
    json: AsJson = False,
) -> None:
    """List the dead letters and each service's parked messages, with their causes."""
    from sayso_host import dead_letters as operations
    from sayso_platform.postgres.schema import STATEFUL_SERVICES

    if unknown := sorted(set(service or ()) - set(STATEFUL_SERVICES)):
        raise typer.BadParameter(f"{unknown[0]} is not one of {', '.join(STATEFUL_SERVICES)}")
    letters = run(operations.list_dead_letters(prepare(), service or STATEFUL_SERVICES, limit))
    if json:
        return print_json(letters)
    rows = [
        (each.id, each.kind, format_time(each.at), each.topic, each.cause, brief(each.value, 40)) for each in letters
    ]
    return show_table(["Id", "Kind", "Since", "Topic", "Cause", "Value"], rows)


@dead_letters.command()
def replay(
    id: Annotated[str, typer.Argument(help="As `sayso dead-letters list` gives it.")],
    value: Annotated[Path | None, typer.Option(help="A file with the corrected request, for a dead letter.")] = None,
) -> None:
    """Send a dead letter back to its topic, or have a parked message tried again now."""
    from sayso_host import dead_letters as operations

    corrected = None
    if value:
        with value.open("rb") as file:
            corrected = file.read(limits.REQUEST_BYTES + 1)
        if len(corrected) > limits.REQUEST_BYTES:
            raise TooLarge(f"{value}: a request may be {limits.REQUEST_BYTES // limits.KB} KB at most.")
    say(run(operations.replay(prepare(), id, corrected)))
