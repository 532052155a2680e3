"""The `sayso` command. A command's module is imported only when it is called, so that `--help` answers at once."""

import io
import sys
from functools import cache
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from sayso.cli import exits
from sayso.cli.text import visible
from sayso.errors import SaysoError, SetupError

# Each module has a Typer named `commands`, which holds these commands or groups.
COMMANDS = {
    "apply": ("sayso.cli.documents", "Apply a workspace file."),
    "validate": ("sayso.cli.documents", "Check workspace files, with no server."),
    "export": ("sayso.cli.documents", "Print the workspace as a file."),
    "history": ("sayso.cli.history", "List who changed what in the catalog."),
    "run": ("sayso.cli.runs", "Run an agent, and decide on what it asks."),
    "runs": ("sayso.cli.runs", "List, show, follow, cancel, undo and erase runs."),
    "plans": ("sayso.cli.plans", "List, show and decide on plans."),
    "approvals": ("sayso.cli.approvals", "List, show, amend and decide on calls."),
    "stand-in": ("sayso.cli.stand_ins", "Let someone else decide in your place for a while."),
    "budgets": ("sayso.cli.policy", "List the budgets, and show what has been used."),
    "notifications": ("sayso.cli.notifications", "Check and test the receivers of notifications."),
    "pause": ("sayso.cli.pausing", "Stop the workspace or an agent, and drop nothing."),
    "resume": ("sayso.cli.pausing", "End a pause."),
    "skills": ("sayso.cli.skills", "Import, export, share, grant and explain skills."),
    "mcp": ("sayso.cli.imports", "Turn an MCP server's tools into actions."),
    "openapi": ("sayso.cli.imports", "Turn a REST API's operations into actions."),
    "connections": ("sayso.cli.connections", "List, add and remove your OAuth connections."),
    "secrets": ("sayso.cli.workspace", "Set, list and delete secrets."),
    "keys": ("sayso.cli.keys", "Create, list and revoke keys."),
    "connect": ("sayso.cli.connect", "Make a key for an external agent, and print its client's settings."),
    "hook": ("sayso.cli.hook", "Gate Claude Code's tools. Claude Code runs this as a hook."),
    "audit": ("sayso.cli.audit", "List, verify and export the audit trail."),
    "usage": ("sayso.cli.usage", "Show tokens, credits and cost by user, agent, model or day."),
    "schema": ("sayso.cli.workspace", "Print the JSON Schema of the workspace file."),
}
_STARTS_A_SERVER = ("up", "demo", "serve")


@cache
def all_commands() -> dict[str, tuple[str, str]]:
    """Returns all commands, including the server's if it is installed. The client never imports the server by name."""
    from importlib.metadata import entry_points

    added = [entry_point.load() for entry_point in entry_points(group="sayso.commands")]
    return {name: command for table in (*added, COMMANDS) for name, command in table.items()}


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(all_commands())

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        found = COMMANDS.get(cmd_name) or all_commands().get(cmd_name)
        return found and TyperCommand(cmd_name, help=found[1])

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in _STARTS_A_SERVER and args[0] not in all_commands():
            raise SetupError(
                f"`sayso {args[0]}` needs the servers, and only the client is installed. "
                "To get both, run `pip install .` at the top of sayso's repository."
            )
        if args[0] not in COMMANDS:  # Typer suggests a near name from the commands that have been added.
            for each, (_, summary) in all_commands().items():
                self.add_command(TyperCommand(each, help=summary))
        name, _, rest = super().resolve_command(ctx, args)
        if name is None:
            return None, None, rest
        module, summary = COMMANDS.get(name) or all_commands()[name]
        holder = typer.Typer(rich_markup_mode=None)
        holder.add_typer(import_module(module).commands)
        command = typer.main.get_group(holder).commands[name]
        command.help = command.help or summary
        return name, command, rest

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (SetupError, SaysoError, OSError) as error:
            cause = (
                f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
            )
            typer.echo(f"sayso: {visible(cause)}", err=True)
            raise typer.Exit(exits.for_error(error)) from None


# Rich's help would take longer to import than all the rest.
app = typer.Typer(cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import distributions

        # The client can be installed without the servers, and then has another name.
        for installed in (*distributions(name="sayso"), *distributions(name="sayso-client"))[:1]:
            typer.echo(f"{installed.name} {installed.version}")
        raise typer.Exit


@app.callback(epilog=exits.HELP)
def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """LLM agents that act only on someone's say-so.

    Clients of the API read SAYSO_URL and SAYSO_KEY, which `sayso up` prints.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names and inputs can hold any character, and the locale's encoding may not.
        sys.stdout.reconfigure(encoding="utf-8")
    app(prog_name="sayso")
