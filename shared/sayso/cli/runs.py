"""`sayso run` and `sayso runs`."""

import re
import sys
from typing import Annotated

import typer
from rich.text import Text

from sayso import limits
from sayso.api.runs import Run
from sayso.cli import exits, terminal
from sayso.cli.interactive import InteractiveRun, is_stuck
from sayso.cli.options import json_object
from sayso.cli.output import (
    AsJson,
    Limit,
    as_json,
    brief,
    facts,
    format_time,
    print_json,
    say,
    show,
    show_table,
    status,
    warn,
)
from sayso.cli.progress import ending, step_line
from sayso.cli.text import counted
from sayso.cli.times import Time
from sayso.client import Client
from sayso.client.runs import RunFilters
from sayso.errors import Invalid
from sayso.scenarios import exporting
from sayso.serialization import yamlwriting
from sayso.skillmd.standard import slug, typed_name

commands = typer.Typer()
runs = typer.Typer(no_args_is_help=True)
commands.add_typer(runs, name="runs")

_WORKSPACE = ["workspace.yaml"]

RunId = Annotated[str, typer.Argument(metavar="RUN")]
KeepWaiting = Annotated[bool, typer.Option("--wait", help="With no terminal, stay until someone else has decided.")]
Strict = Annotated[bool, typer.Option("--strict", help="Exit with code 4 if any call did not succeed.")]


@commands.command("run")
def start(
    agent: str,
    task: Annotated[str, typer.Argument(metavar="INPUT", help="May begin with /skill-name. - reads standard input.")],
    plan: Annotated[bool, typer.Option("--plan", help="Ask for a plan before anything is done.")] = False,
    skill: Annotated[list[str] | None, typer.Option(help="Request a skill. May be repeated.")] = None,
    conversation: Annotated[str | None, typer.Option(help="Carry on the conversation of this name.")] = None,
    context: Annotated[str | None, typer.Option(metavar="JSON", help="An object that policy can trust.")] = None,
    request_id: Annotated[str | None, typer.Option(help="The same one gives the same run.")] = None,
    wait: KeepWaiting = False,
    strict: Strict = False,
    json: AsJson = False,
) -> None:
    """Run an agent, show its steps as they happen, and ask for each decision.

    With no terminal, or with --json, it approves nothing: it says what waits, and exits with code 3.
    """
    if task == "-":
        task = sys.stdin.read(limits.REQUEST_BYTES + 1)
    with Client() as client:
        named, task = _leading_skills(client, agent, task)
        run = client.runs.start(
            agent,
            task,
            plan_mode=plan,
            requested_skills=[*(skill or ()), *named],
            conversation_id=conversation,
            context=json_object(context, "--context"),
            request_id=request_id,
        )
        _follow(client, run.id, keep_waiting=wait, strict=strict, json=json)


@runs.command("list")
def list_runs(
    words: Annotated[str | None, typer.Argument(help="Words of the input, or a part of an id.")] = None,
    status_: Annotated[str | None, typer.Option("--status")] = None,
    agent: str | None = None,
    user: str | None = None,
    conversation: str | None = None,
    parent: Annotated[str | None, typer.Option(help="List this run's sub-runs.")] = None,
    action: Annotated[str | None, typer.Option(help="Runs that called this action.")] = None,
    skill: Annotated[str | None, typer.Option(help="Runs that activated this skill.")] = None,
    since: Time = None,
    until: Time = None,
    limit: Limit = 20,
    json: AsJson = False,
) -> None:
    """List runs, newest first, or search them."""
    with Client() as client:
        found = list(
            client.runs.list(
                status=status_,
                agent=agent,
                user=user,
                conversation_id=conversation,
                parent_run_id=parent,
                q=words,
                action=action,
                skill=skill,
                since=since,
                until=until,
                order="desc",
                limit=limit,
            )
        )
    if json:
        return print_json(found)
    rows = [(r.id, status(r.status), _name(r), r.user, format_time(r.created_at), brief(r.input, 40)) for r in found]
    return show_table(["Id", "Status", "Agent", "User", "Started", "Input"], rows, empty="No runs.")


@runs.command("show")
def show_run(run_id: RunId, json: AsJson = False) -> None:
    """Show a run and its steps."""
    with Client() as client:
        run, steps = client.runs.get(run_id), list(client.runs.steps(run_id))
    if json:
        return print_json(run.model_dump() | {"steps": steps})
    about: list[tuple[str, str | Text | None]] = [
        ("Status", status(run.status)),
        ("Agent", f"{_name(run)}, for {run.user}"),
        ("Input", brief(run.input, 2000)),
        ("Context", as_json(run.context) if run.context else None),
        ("Conversation", run.conversation_id),
        ("Parent", run.parent_run_id),
        ("Started", format_time(run.created_at)),
        ("Ended", format_time(run.finished_at)),
        *(("Waits on", f"{wait.kind} {wait.id} {wait.question or wait.url or ''}") for wait in run.waiting_on),
        ("Calls", (run.calls and run.calls.in_words) or None),
        ("Cancelled by", run.cancelled_by),
        ("Output", brief(run.output, 2000)),
        ("Error", f"{run.error.code}: {run.error.message}" if run.error else None),
    ]
    show(facts(about))
    say()
    for step in steps:
        show(step_line(step))
    return None


@runs.command()
def follow(run_id: RunId, wait: KeepWaiting = False, strict: Strict = False, json: AsJson = False) -> None:
    """Follow a run, as `sayso run` does."""
    with Client() as client:
        _follow(client, run_id, keep_waiting=wait, strict=strict, json=json)


@runs.command()
def answer(run_id: RunId, question_id: str, answer: str) -> None:
    """Answer the agent's question."""
    with Client() as client:
        client.runs.answer(run_id, question_id, answer)
    say("Answered.")


@runs.command()
def cancel(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]")] = None,
    status_: Annotated[str | None, typer.Option("--status", help="queued, running or waiting.")] = None,
    agent: str | None = None,
    user: str | None = None,
    conversation: str | None = None,
    words: Annotated[str | None, typer.Option(help="Words of the input.")] = None,
    action: Annotated[str | None, typer.Option(help="Runs that called this action.")] = None,
    skill: Annotated[str | None, typer.Option(help="Runs that activated this skill.")] = None,
    since: Time = None,
    until: Time = None,
    every: Annotated[bool, typer.Option("--all", help="Every unfinished run.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With filters, do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="With filters, only count the runs.")] = False,
    json: AsJson = False,
) -> None:
    """Cancel a run and its sub-runs, or every unfinished run that matches the filters."""
    filters = RunFilters(status=status_, agent=agent, user=user, conversation_id=conversation, q=words)
    filters.update({"action": action, "skill": skill, "since": since, "until": until})
    has_filters = every or any(value is not None for value in filters.values())
    if has_filters == (run_id is not None) or (dry_run and not has_filters):
        raise typer.BadParameter("give either one RUN, or filters such as --agent or --all")
    if run_id is None:
        _cancel_matching(filters, yes=yes, dry_run=dry_run, json=json)
    else:
        _cancel_one(run_id, json=json)


def _cancel_matching(filters: RunFilters, *, yes: bool, dry_run: bool, json: bool) -> None:
    asks_first = not (yes or dry_run)
    if asks_first and (json or not terminal.is_interactive()):
        raise typer.BadParameter("cancelling many runs cannot be undone, so with no terminal it takes --yes")
    with Client() as client:
        found = client.runs.cancel_matching(dry_run=not yes or dry_run, **filters)
        if asks_first and found.count:
            say(f"This would cancel {counted(found.count, 'run')}.")
            if terminal.choose(["[c]ancel them", "[k]eep"]) == "keep":
                return
            found = client.runs.cancel_matching(**filters)
    if json:
        print_json(found)
    elif not found.count:
        say("No unfinished run matches.")
    else:
        say(f"{'This would cancel' if dry_run else 'Cancelling'} {counted(found.count, 'run')}.")


def _cancel_one(run_id: str, *, json: bool) -> None:
    with Client() as client:
        run = client.runs.cancel(run_id)
    if json:
        print_json(run)
    elif run.ended and run.status != "cancelled":
        say("It was too late to cancel. The run ", *ending(run))
    elif run.ended:
        say("The run ", *ending(run))
    else:
        say("The run is being cancelled. No further call will start.")


@runs.command()
def undo(run_id: RunId, wait: KeepWaiting = False, json: AsJson = False) -> None:
    """Undo an ended run's calls. They are shown as a plan first, and nothing is undone until that is approved."""
    with Client() as client:
        run = client.runs.undo(run_id, wait=10)
        for left in run.not_undoable:
            say(("Not undone: ", "yellow"), f"{left.name}. {left.message}", stderr=True)
        _follow(client, run.id, keep_waiting=wait, strict=False, json=json)


@runs.command()
def erase(run_id: RunId, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Remove an ended run's contents, for good. The audit trail stays."""
    if not yes and not terminal.is_interactive():
        raise typer.BadParameter("erasing cannot be undone, so with no terminal it takes --yes")
    if not yes and terminal.choose(["[e]rase for good", "[k]eep"]) == "keep":
        return
    with Client() as client:
        client.runs.erase(run_id)
    say("Erased.")


@runs.command("export-test")
def export_test(
    run_id: RunId,
    workspace: Annotated[list[str], typer.Option(metavar="FILE", help="A workspace file to name in it.")] = _WORKSPACE,
    plugin: Annotated[list[str] | None, typer.Option(metavar="FILE", help="A Python file with its actions.")] = None,
    script: Annotated[bool, typer.Option(help="Keep the model's turns, so that the test needs no model.")] = True,
) -> None:
    """Print a scenario for `sayso test` that repeats an ended run. It holds the run's inputs and results."""
    with Client() as client:
        run = client.runs.get(run_id)
        exporting.must_be_exportable(run)
        plans = list(client.plans.list(run_id=run.id))
        proposals = {plan.id: client.plans.get(plan.id, revision=1) for plan in plans}
        steps, approvals = client.runs.steps(run.id, sub_runs=True), client.approvals.list(run_id=run.id)
        past = exporting.PastRun(run, list(steps), list(approvals), plans, proposals)
    warn(exporting.caveats(past))
    print(yamlwriting.dump(exporting.scenario_of(past, workspace, plugin or [], with_script=script)), end="")


def _follow(client: Client, run_id: str, *, keep_waiting: bool, strict: bool, json: bool) -> None:
    if json:
        run = next(
            run for run in client.runs.follow(run_id) if run.ended or (not keep_waiting and is_stuck(client, run))
        )
        print_json(run)
    else:
        say((f"Run {run_id}", "dim"))
        run = InteractiveRun(client, keep_waiting=keep_waiting).follow(run_id)
    if strict and run.status == "succeeded" and run.calls and run.calls.unsuccessful:
        raise typer.Exit(exits.Code.FAILED)
    raise typer.Exit(exits.for_run(run.status))


def _leading_skills(client: Client, agent: str, task: str) -> tuple[list[str], str]:
    """The ids of the skills that the task names at its start, as in `/report-builder Q3`, and the rest of it."""
    ids: list[str] = []
    available = None
    rest = task
    while command := re.match(r"\s*/([^\s/]+)(\s+|$)", rest):
        available = available or list(client.skills.list(agent=agent))
        matches = [skill for skill in available if slug(skill.name) == slug(command[1])]
        if not matches and (typed := typed_name(command[1])):
            matches = [skill for skill in available if typed_name(skill.name) == typed]
        if len(matches) > 1:
            names = " and ".join(repr(skill.name) for skill in matches)
            raise Invalid(f"/{command[1]} could be {names}. Name one with --skill.")
        if not matches:
            say((f"{agent} has no skill /{command[1]} for you, so that is sent as text.", "yellow"), stderr=True)
            break
        ids.append(matches[0].id)
        rest = rest[command.end() :]
    return ids, rest or task


def _name(run: Run) -> str:
    return run.agent or f"action {run.action}"
