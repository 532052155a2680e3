"""Processes many skills on disk. One bad file does not stop the others."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from sayso import skillmd
from sayso.api.catalog import Imported
from sayso.cli.exits import Code
from sayso.cli.output import console, print_json, say, styled, warn
from sayso.client.skills import ABOUT_ONE_SKILL
from sayso.errors import Invalid
from sayso.skillmd.skill import SKILL_MD

T = TypeVar("T")
SkillName = Annotated[str, typer.Argument(metavar="SKILL", help="Its name or id.")]

STRICTLY = "with --strict, a warning fails the file."

_SERVERS_NAME = re.compile(r"^(The zip: )?([^:]*skill\.md[:,] )?", re.IGNORECASE)


@dataclass
class Outcome:
    path: str
    name: str | None = None
    """None if the file could not be read."""
    change: str = "failed"
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    notes: list[str] = field(default_factory=list)

    def add(self, imported: Imported) -> None:
        """The server reads the file too, and repeats some warnings and notes under another file name."""
        for known, given in ((self.warnings, imported.warnings), (self.notes, imported.notes)):
            causes = [_SERVERS_NAME.sub("", text) for text in given]
            known += [self.located(cause) for cause in causes if not any(text.endswith(cause) for text in known)]

    def fail(self, cause: str) -> None:
        self.change, self.error = "failed", self.located(cause)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Records an error that concerns only this skill. Any other stops the command."""
        try:
            yield
        except ABOUT_ONE_SKILL as error:
            self.fail(error.message)

    def located(self, text: str) -> str:
        return text if text.startswith(self.path) else f"{self.path}: {text}"


def find(roots: Sequence[Path]) -> tuple[list[Path], list[Outcome]]:
    """Returns the skills under the roots, and an outcome for each path that may be a skill but was skipped."""
    found = list(dict.fromkeys(path for root in roots for path in skillmd.find_skills(root)))
    passed_over = {
        each.path: each for root in roots for each in skillmd.find_passed_over(root) if each.path not in found
    }
    skipped = [Outcome(str(path), name, "skipped", [f"{path}: {why}."]) for path, why, name in passed_over.values()]
    warn(warning for outcome in skipped for warning in outcome.warnings)
    if not found:
        raise Invalid(f"There is no {SKILL_MD} in or under {', '.join(map(str, roots))}.")
    return found, skipped


class Reader:
    """Reads the files of one command, and refuses a second skill with the same name."""

    def __init__(self) -> None:
        self._first_with_name: dict[str, Path] = {}

    def read(self, path: Path, outcome: Outcome) -> skillmd.SkillFile:
        skill = skillmd.read_path(path)
        outcome.name, outcome.warnings, outcome.notes = skill.name, list(skill.warnings), list(skill.notes)
        if (first := self._first_with_name.setdefault(skill.name.casefold(), path)) != path:
            raise Invalid(f"the name {skill.name!r} is also that of {first}. Rename one.")
        return skill


def each(items: Sequence[T], work: Callable[[T, Outcome], None]) -> list[Outcome]:
    def process(item: T) -> Outcome:
        outcome = Outcome(str(item))
        with outcome.catching():
            work(item, outcome)
        return outcome

    return report(map(process, items), len(items))


def report(outcomes: Iterable[Outcome], total: int) -> list[Outcome]:
    """Collects the outcomes, with a progress bar and a line on standard error for each warning, note and failure."""
    collected, errors = [], console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=errors, transient=True, disable=not sys.stderr.isatty()) as progress:
        for outcome in progress.track(outcomes, total):
            collected.append(outcome)
            for warning in outcome.warnings:
                errors.print(styled(("warning ", "yellow"), warning), soft_wrap=True)
            for note in outcome.notes:
                errors.print(styled(("note ", "dim"), note), soft_wrap=True)
            if outcome.error:
                errors.print(styled(("failed ", "red"), outcome.error), soft_wrap=True)
    return collected


def conclude(outcomes: Sequence[Outcome], *, json: bool, dry_run: bool = False, strict: bool = False) -> None:
    if json:
        print_json(outcomes)
    else:
        totals = [f"{count:,} {change}" for change, count in Counter(o.change for o in outcomes).items()]
        warned = sum(bool(outcome.warnings) for outcome in outcomes)
        remarks = f"{f'; {warned:,} with warnings' if warned else ''}.{' This was a dry run.' if dry_run else ''}"
        say(f"{', '.join(totals) or 'No skills'}{remarks}")
    if any(outcome.error or (strict and outcome.warnings) for outcome in outcomes):
        raise typer.Exit(Code.INVALID)
