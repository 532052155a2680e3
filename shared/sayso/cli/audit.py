"""`sayso audit`."""

import json as jsonlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from sayso import limits
from sayso.api.audit import AuditItem, Checkpoint, Head, Verification
from sayso.api.events import AuditEvent
from sayso.chain import ChainCheck
from sayso.cli.exits import Code
from sayso.cli.output import AsJson, format_time, print_json, say, show_table
from sayso.cli.text import counted
from sayso.cli.times import Time
from sayso.client import Client
from sayso.errors import Conflict, Invalid, NotFound
from sayso.serialization import jsontext
from sayso.serialization.ids import is_id
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input

commands = typer.Typer()
audit = typer.Typer(no_args_is_help=True)
commands.add_typer(audit, name="audit")

_SUBJECTS = ("action", "skillName", "skillNames", "tool", "reason", "errorCode", "capabilities")
_LONGEST_LINE = 8 * limits.MB


class _Line(Input):
    """A line of an export. The console's also has the event as JSON, which no hash covers."""

    sequence: int
    hash: str
    value: str
    event: Json | None = None

    def is_consistent(self) -> bool:
        """Whether `event` says just what the hashed text says, with or without the fields that have defaults."""
        if self.event is None:
            return True
        copies = jsontext.loads(self.value), AuditEvent.model_validate_json(self.value).model_dump(mode="json")
        return any(jsontext.equal(self.event, copy) for copy in copies)


class _CheckpointLine(Input):
    """The first line of an export, if the chain's oldest events have been removed."""

    checkpoint: Checkpoint


def _head(text: str) -> Head:
    if not (parts := re.fullmatch(r"([1-9][0-9]{0,16}):([0-9a-f]{64})", text.strip())):
        raise typer.BadParameter("a head is SEQUENCE:HASH, as `sayso audit verify` prints it")
    return Head(sequence=int(parts[1]), hash=parts[2])


@audit.command("list")
def list_events(
    run: Annotated[str | None, typer.Option(help="The id of a run or a sub-run, or a part of it.")] = None,
    type: Annotated[str | None, typer.Option(help="Such as plan.approved.")] = None,
    actor: str | None = None,
    since: Time = None,
    until: Time = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to list.")] = 50,
    json: AsJson = False,
) -> None:
    """List the latest events, in order."""
    type = type and f"sayso.{type.removeprefix('sayso.')}"
    with Client() as client:
        latest = client.audit.list(
            run_id=run and _root_id(client, run),
            type=type,
            actor=actor,
            since=since,
            until=until,
            order="desc",
            limit=limit,
        )
        found = list(latest)[::-1]
    return print_json(found) if json else show_events(found)


@audit.command()
def export() -> None:
    """Print the whole chain as JSON Lines, which `sayso audit verify --file` checks offline."""
    with Client() as client:
        checkpoint = client.audit.checkpoint()
        if checkpoint.sequence:
            print(_CheckpointLine(checkpoint=checkpoint).model_dump_json())
        for expected, item in enumerate(client.audit.list(raw=True), checkpoint.sequence + 1):
            if item.sequence != expected and client.audit.checkpoint().sequence >= expected:
                raise Conflict("auditRetentionDays removed events while they were being exported. Export again.")
            print(jsonlib.dumps({"sequence": item.sequence, "hash": item.hash, "value": item.value}))


@audit.command()
def verify(
    file: Annotated[
        Path | None, typer.Option(help="Check an export, from here or from the console, with no server.")
    ] = None,
    head: Annotated[
        Head | None, typer.Option(parser=_head, metavar="SEQUENCE:HASH", help="A head that you saved earlier.")
    ] = None,
    json: AsJson = False,
) -> None:
    """Check the hash chain. To detect a truncated or rebuilt chain, give a head that you saved earlier."""
    if file:
        verification = _verify_export(file, head)
    else:
        with Client() as client:
            verification = client.audit.verify(head)
    if json:
        print_json(verification)
    elif verification.ok:
        say(("The chain holds", "green"), f": {counted(verification.count, 'event')}.")
        if start := verification.checkpoint:
            proof = "Only the server can check its signature." if file else "Its signature is valid."
            say(f"The events up to {start.sequence} have been removed, and a checkpoint stands for them. {proof}")
        say(f"Head: {verification.head.sequence}:{verification.head.hash}")
    else:
        say((f"The chain is broken at event {verification.broken_at}.", "red"), f" {verification.reason or ''}")
    if not verification.ok:
        raise typer.Exit(Code.INVALID)


def show_events(items: Iterable[AuditItem]) -> None:
    rows = [
        (
            str(i.sequence),
            format_time(i.event.time),
            i.event.type.removeprefix("sayso."),
            i.event.data["actor"],
            _about(i),
        )
        for i in items
    ]
    show_table(["#", "Time", "Event", "Actor", "About"], rows, empty="No events.")


def _about(item: AuditItem) -> str:
    data = item.event.data
    if "changes" in data:
        return counted(len(data["changes"]), "change")
    names = [data[key] for key in _SUBJECTS if data.get(key)] or [data.get("agent") or ""]
    return " ".join(", ".join(name) if isinstance(name, list) else name for name in names)


def _root_id(client: Client, text: str) -> str:
    """Returns the id of the root run, under which audit events are stored."""
    found = [run.id for run in client.runs.list(q=text, order="desc", limit=5)]
    if len(found) == 1:
        return found[0]
    if is_id(text.lower()):  # The events of an erased run are kept, so its id is still valid here.
        return text
    if found:
        raise Invalid(f"--run: several runs match, such as {', '.join(found)}. Give more of the id.")
    raise NotFound("--run: no run matches. One that was erased is found only by its whole id.")


def _checkpoint_in(text: str) -> Checkpoint | None:
    try:
        return _CheckpointLine.model_validate_json(text).checkpoint
    except ValueError:
        return None


def _verify_export(file: Path, saved: Head | None) -> Verification:
    check, number, removed = ChainCheck(saved), 0, 0
    with file.open(encoding="utf-8-sig", errors="replace", newline="\n") as opened:
        for text in iter(lambda: opened.readline(_LONGEST_LINE), ""):
            if not text.strip():
                continue
            if not (number or removed) and (checkpoint := _checkpoint_in(text)):
                check, removed = ChainCheck(saved, checkpoint), checkpoint.sequence
                continue
            number += 1
            try:
                line = _Line.model_validate_json(text)
                if not line.is_consistent():
                    check.refuse_next(f"The `event` of entry {number} is not what its hashed `value` says.")
            except ValueError:
                check.refuse_next(f"Entry {number} of {file} is not a line of an export as JSON Lines, in UTF-8.")
                break
            if line.sequence > (expected := removed + number):
                check.refuse_next(f"Event {expected} is missing. Only an export made with no filters can be checked.")
            if not check.add(line.sequence, line.hash, line.value.encode()):
                break
    if not (number or removed):
        check.refuse_next(f"{file} holds no events.")
    return check.finish()
