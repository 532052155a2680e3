"""`sayso approvals`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.api.approvals import Approval, ApprovalResolution
from sayso.api.runs import Step
from sayso.call_groups import grouped
from sayso.cli import terminal
from sayso.cli.amending import amend_call_in_editor, read_input
from sayso.cli.call_tables import call_table, decide_together, report
from sayso.cli.cards import approval_card
from sayso.cli.exits import Code, for_code
from sayso.cli.output import AsJson, Limit, brief, format_time, print_json, say, show, show_table, status
from sayso.cli.text import counted
from sayso.cli.times import seconds_of
from sayso.client import Client
from sayso.client.session import fields
from sayso.errors import Conflict, Invalid, NotFound
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json

commands = typer.Typer()
approvals = typer.Typer(no_args_is_help=True)
commands.add_typer(approvals, name="approvals")
standing_approvals = typer.Typer(no_args_is_help=True, help="List and end standing approvals.")
approvals.add_typer(standing_approvals, name="standing")

ApprovalId = Annotated[str, typer.Argument(metavar="APPROVAL")]
ApprovalIds = Annotated[list[str], typer.Argument(metavar="APPROVAL...")]
Revision = Annotated[int, typer.Option(min=1, help="The revision that you read, if the call has been amended.")]
Note = Annotated[str | None, typer.Option(help="Goes with the decision.")]
Mine = Annotated[bool, typer.Option("--mine", help="Only those that wait for your vote.")]


def filters(status: str | None, run_id: str | None, *, mine: bool) -> Json:
    if mine:
        return {"status": status or "pending", "run_id": run_id, "decidable": True, "voted": False}
    return {"status": status, "run_id": run_id}


@approvals.command("list")
def list_approvals(
    status_: Annotated[str | None, typer.Option("--status", help="Such as pending.")] = None,
    run: str | None = None,
    mine: Mine = False,
    limit: Limit = 20,
    json: AsJson = False,
) -> None:
    """List approvals."""
    with Client() as client:
        found = list(client.approvals.list(**filters(status_, run, mine=mine), order="desc", limit=limit))
    if json:
        return print_json(found)
    rows = [(a.id, status(a.resolution or "pending"), a.kind, a.capability_name, a.user, brief(a.input)) for a in found]
    return show_table(["Id", "Status", "Kind", "Action", "User", "Input"], rows, empty="No approvals.")


@approvals.command("show")
def show_approval(approval_id: ApprovalId, json: AsJson = False) -> None:
    """Show an approval's card, and the outcome of the call."""
    with Client() as client:
        approval = client.approvals.get(approval_id)
        return print_json(approval) if json else show(approval_card(approval, call_of(client, approval)))


def call_of(client: Client, approval: Approval) -> Step | None:
    """Returns the step of the approval's call, or None if its run has been erased."""
    try:
        return client.runs.step(approval.run_id, approval.execution_step_id)
    except NotFound:
        return None


@approvals.command()
def review(run: str | None = None, action: str | None = None) -> None:
    """Show the calls that wait for your vote, as a table for each run and action, and decide on them."""
    with Client() as client:
        groups = grouped(client.approvals.list(**filters(None, run, mine=True), action=action))
        if not groups:
            say("Nothing is waiting for you.")
        for group in groups:
            attended = terminal.is_interactive()
            is_alone = len(group.approvals) == 1
            show(approval_card(group.first) if is_alone else call_table(group, with_ids=not attended))
            if attended:
                decide_together(client, group)


@approvals.command()
def approve(
    approval_ids: ApprovalIds,
    note: Note = None,
    revision: Revision = 1,
    standing: Annotated[
        float | None,
        typer.Option(parser=seconds_of, metavar="DURATION", help="Also approve later calls like it, such as for 1h."),
    ] = None,
    max_calls: Annotated[int | None, typer.Option(min=1, help="With --standing: at most this many.")] = None,
    when: Annotated[str | None, typer.Option(help="With --standing: only those that meet this condition.")] = None,
    json: AsJson = False,
) -> None:
    """Let one call run, or several. Exits with code 3 while any needs more votes."""
    if standing is None and (max_calls or when is not None):
        raise typer.BadParameter("--max-calls and --when go with --standing")
    if standing is not None and len(approval_ids) > 1:
        raise typer.BadParameter("--standing goes with one approval")
    with Client() as client:
        if len(approval_ids) > 1:
            return _resolve_many(client, approval_ids, json=json, decision="approved", note=note, revision=revision)
        terms = None if standing is None else fields(seconds=standing, max_calls=max_calls, when=when)
        _report(client.approvals.approve(approval_ids[0], note=note, revision=revision, standing=terms), json=json)
    if terms and not json:
        say(f"Later calls like it are approved too. To stop that: sayso approvals standing end {approval_ids[0]}")
    return None


@approvals.command()
def deny(approval_ids: ApprovalIds, note: Note = None, revision: Revision = 1, json: AsJson = False) -> None:
    """Refuse one call, or several. The model reads the note, and the run goes on."""
    with Client() as client:
        if len(approval_ids) > 1:
            return _resolve_many(client, approval_ids, json=json, decision="denied", note=note, revision=revision)
        return _report(client.approvals.deny(approval_ids[0], note=note, revision=revision), json=json)


@approvals.command()
def amend(
    approval_id: ApprovalId,
    set_: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A new value: text if the key holds text, and otherwise JSON."),
    ] = None,
    file: Annotated[Path | None, typer.Option(help="YAML or JSON with the whole `input`.")] = None,
    revision: Annotated[int, typer.Option(min=1, help="With --set or --file: the revision that you read.")] = 1,
    note: Note = None,
    json: AsJson = False,
) -> None:
    """Approve a call with another input, which you write in $EDITOR unless you give --set or --file."""
    with Client() as client:
        approval = client.approvals.get(approval_id)
        if set_ or file:
            input = read_input(file) if file else dict(approval.input or {})
            input |= dict(_assignment(each, approval) for each in set_ or ())
            answer = client.approvals.approve(approval_id, note=note, revision=revision, amended_input=input)
        elif approval.resolution:
            raise Conflict(f"The call is already {approval.resolution}.")
        elif edited := amend_call_in_editor(client, approval, note=note):
            answer = edited
        else:
            raise typer.Exit(Code.WAITING)
    _report(answer, json=json)


def _assignment(text: str, approval: Approval) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise typer.BadParameter(f"--set takes KEY=VALUE, not {text!r}")
    rules = (approval.input_schema or {}).get("properties", {}).get(key)
    declared = rules.get("type") if isinstance(rules, dict) else None
    if declared == "string" or (declared is None and isinstance((approval.input or {}).get(key), str)):
        return key, value
    try:
        return key, jsontext.parse(value)
    except Invalid:
        raise Invalid(f"--set {key}: the value is not JSON. Write text in double quotes.") from None


@approvals.command()
def reopen(approval_id: ApprovalId, json: AsJson = False) -> None:
    """Ask again: withdraw an approval, so that a new one opens under today's policy. For admins."""
    with Client() as client:
        withdrawn = client.approvals.reopen(approval_id)
    if json:
        return print_json(withdrawn)
    return say(f"It is withdrawn. To find the new one: sayso approvals list --run {withdrawn.root_run_id}")


@standing_approvals.command("list")
def list_standing(
    past: Annotated[bool, typer.Option("--past", help="Also those that are over.")] = False,
    limit: Limit = 20,
    json: AsJson = False,
) -> None:
    """List standing approvals."""
    with Client() as client:
        found = client.standing_approvals.list.all(past=past, order="desc", limit=limit)
    if json:
        return print_json(found)
    rows = [
        (
            each.id,
            status(each.status),
            each.user,
            each.action,
            f"{each.agent or 'the Actions API'}, for {each.requester}",
            each.when or "",
            f"{each.calls} of {each.max_calls}" if each.max_calls else str(each.calls),
            format_time(each.ended_at or each.expires_at),
        )
        for each in found
    ]
    headings = ["Id", "Status", "By", "Action", "Agent", "When", "Calls", "Until"]
    return show_table(headings, rows, empty="No standing approvals.")


@standing_approvals.command("end")
def end_standing(standing_id: Annotated[str, typer.Argument(metavar="ID")], json: AsJson = False) -> None:
    """End a standing approval, so that later calls ask again."""
    with Client() as client:
        ended = client.standing_approvals.end(standing_id)
    return print_json(ended) if json else say(f"It is over, after approving {counted(ended.calls, 'later call')}.")


def _resolve_many(client: Client, ids: list[str], *, json: bool, **decision: Any) -> None:
    results = client.approvals.resolve_many(fields(approval_id=id_, **decision) for id_ in ids)
    if json:
        print_json(results)
    else:
        report(results)
    if codes := [result.error.code for result in results if result.error]:
        raise typer.Exit(for_code(codes[0]))
    if not all(result.resolution for result in results):
        raise typer.Exit(Code.WAITING)


def _report(answer: ApprovalResolution, *, json: bool) -> None:
    if json:
        print_json(answer)
    elif answer.resolution:
        say("The call is ", status(answer.resolution), ".")
    else:
        say("Your vote is counted, and the call needs more.")
    if not answer.resolution:
        raise typer.Exit(Code.WAITING)
