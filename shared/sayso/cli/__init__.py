"""The `sayso` command. Command modules import little until one of their commands runs."""

import sys

import typer

from sayso.cli import operate
from sayso.errors import SaysoError, SetupError

app = typer.Typer(
    help="LLM agents that act only on someone's say-so.", no_args_is_help=True, pretty_exceptions_enable=False
)
app.add_typer(operate.commands)


def main() -> None:
    try:
        app()
    except (SetupError, SaysoError) as error:
        print(f"sayso: {error}", file=sys.stderr)
        sys.exit(1)
