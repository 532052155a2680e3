"""Lines and tables for people, and JSON for scripts."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Annotated, Any

import typer
from pydantic_core import to_jsonable_python
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from sayso.cli.text import visible

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Limit = Annotated[int, typer.Option(min=1, help="The most to list, newest first.")]

_WIDTH_OF_A_PIPE = 160
_STYLES = {
    **dict.fromkeys(["succeeded", "approved", "created", "added", "Active", "low"], "green"),
    **dict.fromkeys(["waiting", "pending", "unknown", "rejected", "updated", "changed", "undone", "medium"], "yellow"),
    **dict.fromkeys(["failed", "denied", "expired", "deleted", "deprecated", "high"], "red"),
    **dict.fromkeys(["cancelled", "withdrawn", "skipped", "unchanged", "Deprecated"], "dim"),
}


def console(*, stderr: bool = False) -> Console:
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _WIDTH_OF_A_PIPE
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def styled(*parts: str | tuple[str, str] | Text) -> Text:
    """Joins parts, each of which is text or a pair of text and style. A `Text` has already been made safe to print."""
    made = Text(overflow="fold")
    for part in parts:
        if isinstance(part, tuple):
            made.append(visible(part[0]), part[1])
        else:
            made.append(part if isinstance(part, Text) else visible(part))
    return made


def say(*parts: str | tuple[str, str] | Text, stderr: bool = False) -> None:
    """One line, left for the terminal to wrap, so that it can be copied whole."""
    console(stderr=stderr).print(styled(*parts), soft_wrap=True)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        say(("warning ", "yellow"), str(warning), stderr=True)


def show(renderable: RenderableType) -> None:
    console().print(renderable)


def status(word: str) -> Text:
    return styled((word, _STYLES.get(word, "")))


def format_time(time: datetime | None) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M:%S}" if time else ""


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def brief(value: Any, length: int = 60) -> str:
    text = "" if value is None else value if isinstance(value, str) else as_json(value)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def print_json(value: Any) -> None:
    print(json.dumps(to_jsonable_python(value), indent=2))


def show_table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]], *, empty: str = "None.") -> None:
    # An id is never broken, since the next command needs it.
    columns = [Column(heading, no_wrap=heading == "Id", overflow="fold") for heading in headings]
    table = Table(*columns, box=None, pad_edge=False, header_style="bold")
    for row in rows:
        table.add_row(*map(styled, row))
    show(table if table.row_count else styled((empty, "dim")))


def facts(rows: Iterable[tuple[str, str | Text | None]]) -> Table:
    """Builds a table of names and values, leaving out those with no value."""
    table = Table.grid(Column(style="dim", overflow="fold"), Column(overflow="fold"), padding=(0, 2))
    for name, value in rows:
        if value:
            table.add_row(styled(name), styled(value))
    return table
