"""`sayso budgets`, and the trial that `sayso apply --trial` shows."""

import sys
import time
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer
from rich.progress import Progress

from sayso.api.policy import BudgetUse, PolicyTrial, TrialProgress
from sayso.cli.output import AsJson, brief, console, format_time, print_json, say, show_table, warn
from sayso.cli.text import counted
from sayso.cli.times import spelled_out
from sayso.client import Client
from sayso.serialization.jsontext import Json

commands = typer.Typer()
budgets = typer.Typer(no_args_is_help=True)
commands.add_typer(budgets, name="budgets")

_MOST_CALLS_SHOWN = 10
_SECONDS_BETWEEN_LINES = 5


@budgets.command("list")
def list_budgets(json: AsJson = False) -> None:
    """List the budgets, each with the most that has been used of it."""
    with Client() as client:
        found = client.budgets.list.all()
    rows = [
        (
            *(budget.name, budget.action, budget.per or "", budget.amount or "1"),
            f"{budget.limit:,} in {spelled_out(budget.window_seconds)}",
            budget.over,
            _most_used(budget.most_used),
        )
        for budget in found
    ]
    headings = ["Name", "Action", "Per", "Amount", "Limit", "Past it", "Most used"]
    return print_json(found) if json else show_table(headings, rows, empty="No budgets.")


@budgets.command("show")
def show_budget(
    name: str,
    search: Annotated[str | None, typer.Option(help="A part of the value of `per`.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most to list.")] = 50,
    json: AsJson = False,
) -> None:
    """Show what has been used in the budget's window, the most used first."""
    with Client() as client:
        found = client.budgets.use.all(name, q=search, sort="used", limit=limit)
    rows = [
        ("all calls" if use.per is None else brief(use.per), _used(use), _left(use), f"{use.calls:,}") for use in found
    ]
    empty = "Nothing matches." if search else "Nothing has been used."
    return print_json(found) if json else show_table(["Per", "Used", "Left", "Calls"], rows, empty=empty)


def _most_used(use: BudgetUse | None) -> str:
    return "0" if use is None else _used(use) + ("" if use.per is None else f" by {brief(use.per, 30)}")


def _used(use: BudgetUse) -> str:
    return "hidden" if use.used is None else f"{use.used:,}"


def _left(use: BudgetUse) -> str:
    return "hidden" if use.left is None else f"{use.left:,}"


def run_trial(client: Client, document: Json, seconds: float) -> PolicyTrial:
    """Tries the document's rules and budgets, and shows the progress on standard error."""
    now = datetime.now(UTC)
    since = now - timedelta(seconds=min(seconds, now.timestamp()))
    rules = document.get("toolPolicy") or document.get("tool_policy") or ()
    reports = client.policy_trials.follow(rules, budgets=document.get("budgets") or (), since=since)
    is_terminal, last_line_at = sys.stderr.isatty(), time.monotonic()
    with Progress(console=console(stderr=True), transient=True, disable=not is_terminal) as bar:
        task = bar.add_task("Judging past calls", total=None)
        while isinstance(report := next(reports), TrialProgress):
            bar.update(task, completed=report.runs, total=report.total_runs)
            if not is_terminal and report.total_runs and time.monotonic() - last_line_at > _SECONDS_BETWEEN_LINES:
                say(f"Read {report.runs:,} of {counted(report.total_runs, 'run')}.", stderr=True)
                last_line_at = time.monotonic()
    return report


def show_trial(trial: PolicyTrial, seconds: float) -> None:
    changed = sum(total.calls for total in trial.totals)
    if trial.unread_runs:
        warn([f"The trial left out {counted(trial.unread_runs, 'run')} that a later release wrote."])
    judged = f"{counted(trial.calls, 'call')} in the last {spelled_out(seconds)}"
    say()
    say(f"Of {judged}, {changed:,} would be judged differently.")
    if changed:
        totals = [(total.action, total.before, total.after, f"{total.calls:,}") for total in trial.totals]
        show_table(["Action", "Today", "With this file", "Calls"], totals)
        say()
        say("The latest of them, each with the id of its run:")
        latest = trial.changed[: -_MOST_CALLS_SHOWN - 1 : -1]
        rows = [(call.run_id, format_time(call.at), call.action, call.before, call.after) for call in latest]
        show_table(["Id", "Time", "Action", "Today", "With this file"], rows)
