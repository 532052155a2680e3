"""Keeps a session's state small, so that the cost of a call does not grow with the number of earlier calls.

The journal keeps everything. The state needs only what is still open, the approved plan, and some totals. A checkpoint
holds the totals and says which of the journal's records to fold for the rest, so it never copies an input or a result.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sayso.serialization.wire import Wire
from sayso_agent.loop import records
from sayso_agent.loop.environment import Environment
from sayso_agent.loop.records import Record, RunStatus
from sayso_agent.loop.session import Session
from sayso_agent.loop.state import RunTree, Step
from sayso_domain.rules.earlier_calls import needs_only_counts

_ALWAYS_NEEDED = (records.SessionOpened, records.DatabaseRestored, records.PlanModeOn)
_IN_THE_TOTALS = (records.CallSettled, records.SessionKeptOpen)
_ROOT_TOTALS = ("status", "moved_at", "worked", "input_tokens", "output_tokens", "credits", "cost")
_SESSION_TOTALS = ("next_slot", "active_at", "kept_open_until")
_NAMES_CALLS = re.compile(r"\bcalls\b")


class Placed(NamedTuple):
    """A record, with the number of its journal entry and its position in that entry."""

    entry: int
    position: int
    record: Record


class Checkpoint(Wire):
    needed: dict[int, list[int]]
    """The positions of the records that are still needed, by entry."""
    status: RunStatus
    moved_at: float
    worked: float
    input_tokens: int
    output_tokens: int
    credits: int | float
    cost: float | None
    call_counts: dict[str, int]
    tags: list[str]
    readers: set[str]
    denied: set[tuple[str, str]]
    unknown_outcomes: set[str]
    next_slot: int
    active_at: float
    kept_open_until: float
    forgotten_calls: dict[str, int]
    last_forgotten_at: float


class Compaction(NamedTuple):
    """What a session can forget at one moment, and what it must keep."""

    checkpoint: Checkpoint
    needed: list[Placed]
    steps: list[Step]
    """The steps to drop from memory."""


def compact(tree: RunTree, session: Session, history: Sequence[Placed]) -> Compaction:
    """Divides the state into what to keep and what to drop.

    `history` holds every record that the tree was built from.
    """
    kept = _needed_steps(tree, session)
    needed = list(_needed_records(tree, session, history, kept))
    dropped = [step for step in tree.steps.values() if step.top not in kept]
    positions: dict[int, list[int]] = {}
    for entry, position, _ in needed:
        positions.setdefault(entry, []).append(position)
    seen_by_policy = [call for call in tree.calls if not _is_kept(tree, call, kept) and call.counts_for_policy]
    checkpoint = Checkpoint(
        needed=positions,
        call_counts=tree.root.call_counts,
        tags=list(tree.tags),
        readers=tree.readers,
        denied=tree.denied,
        unknown_outcomes=tree.unknown_outcomes,
        forgotten_calls=session.forgotten_calls + Counter(call.name for call in seen_by_policy),
        last_forgotten_at=max([session.last_forgotten_at, *(call.began.at for call in seen_by_policy)]),
        **{name: getattr(tree.root, name) for name in _ROOT_TOTALS},
        **{name: getattr(session, name) for name in _SESSION_TOTALS},
    )
    return Compaction(checkpoint, needed, dropped)


def _is_kept(tree: RunTree, step: Step, kept: set[Step]) -> bool:
    return step.id in tree.steps and step.top in kept


def _needed_steps(tree: RunTree, session: Session) -> set[Step]:
    """Returns the top-level steps of all unfinished work, and of the plans that bind that work or the next call."""
    of_unsettled_calls = (step for step in tree.root.steps if not step.parent and step.began.slot in session.calls)
    unfinished = [*tree.root.open.values(), *tree.in_flight.values(), *of_unsettled_calls]
    unfinished += [tree.steps[step_id] for call in session.calls.values() for step_id in call.following[:1]]
    kept = {step.top for step in unfinished}
    bindings = {tree.binding, *(step.binding for step in kept)} - {None}
    return kept | {step.top for step in tree.root.steps if step.binding in bindings}


def _needed_records(tree: RunTree, session: Session, history: Iterable[Placed], kept: set[Step]) -> Iterator[Placed]:
    waits: dict[str, bool] = {}
    plan_is_needed = True
    for placed in history:
        record = placed.record
        step_id, run = getattr(record, "step", None), tree.runs.get(getattr(record, "run", ""))
        if step_id:
            is_needed = tree.steps[step_id].top in kept
        elif run and run.delegation:
            is_needed = run.delegation.top in kept
        elif run:
            is_needed = not isinstance(record, records.RunMoved)
        elif isinstance(record, records.WaitClosed):
            is_needed = waits[record.id]
        elif isinstance(record, records.CallReceived):
            is_needed = record.slot in session.calls
        elif isinstance(record, _ALWAYS_NEEDED + _IN_THE_TOTALS):
            is_needed = isinstance(record, _ALWAYS_NEEDED)
        else:
            is_needed = plan_is_needed  # Any other record belongs to the most recently approved plan.
        if isinstance(record, records.WaitOpened):
            waits[record.id] = is_needed
        elif isinstance(record, records.PlanApproved):
            plan_is_needed = is_needed
        if is_needed:
            yield placed


def forget(tree: RunTree, session: Session, compaction: Compaction) -> None:
    for step in compaction.steps:
        del tree.steps[step.id]
        if step.child_run:
            del tree.runs[step.child_run.id]
    tree.root.steps = [step for step in tree.root.steps if step.id in tree.steps]
    # Once a policy condition has read all the calls, they are kept, because it is likely to read them again.
    if not session.keeps_calls:
        _set_calls(tree, [call for call in tree.calls if call.id in tree.steps])
        session.forgotten_calls = Counter(compaction.checkpoint.forgotten_calls)
    session.last_forgotten_at = compaction.checkpoint.last_forgotten_at


def restore(tree: RunTree, checkpoint: Checkpoint) -> None:
    """Completes a tree that has been folded from the checkpoint's `needed` records."""
    session = tree.session
    assert session
    for name in _ROOT_TOTALS:
        setattr(tree.root, name, getattr(checkpoint, name))
    for name in _SESSION_TOTALS:
        setattr(session, name, getattr(checkpoint, name))
    tree.root.call_counts, tree.tags = Counter(checkpoint.call_counts), dict.fromkeys(checkpoint.tags)
    tree.readers, tree.denied, tree.unknown_outcomes = (
        checkpoint.readers,
        checkpoint.denied,
        checkpoint.unknown_outcomes,
    )
    session.forgotten_calls = Counter(checkpoint.forgotten_calls)
    session.last_forgotten_at = checkpoint.last_forgotten_at


async def recall_calls(tree: RunTree, step: Step, env: Environment) -> None:
    """Reloads the calls that were dropped from memory, if this call's rules or budgets need more than their counts."""
    session = tree.session
    if not (session and session.forgotten_calls and env.archive):
        return
    rules = (*env.workspace.rules_for(step.name), *env.workspace.budgets_for(step.name))
    fields = (value for rule in rules for name, value in vars(rule).items() if name != "name")
    conditions = [text for text in fields if isinstance(text, str) and _NAMES_CALLS.search(text)]
    # A condition sees only the calls that began before its own, and the counts do not say when each began.
    all_are_earlier = session.last_forgotten_at < step.began.at
    if conditions and not (all_are_earlier and all(map(needs_only_counts, conditions))):
        whole = await env.archive.whole_tree()
        uncommitted = [call for call in tree.calls if call.id not in whole.steps]
        _set_calls(tree, [*(tree.steps.get(call.id, call) for call in whole.calls), *uncommitted])
        session.forgotten_calls, session.keeps_calls = Counter(), True


def _set_calls(tree: RunTree, calls: list[Step]) -> None:
    tree.calls = calls
    for place, call in enumerate(calls):
        assert call.attempts
        call.attempts.place = place
