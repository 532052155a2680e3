"""Reads the history that a run gets from its conversation.

It is never copied, so erasing a run also removes it here.
"""

from datetime import UTC, datetime

from pydantic import TypeAdapter
from sqlalchemy import bindparam, func, select

from sayso import limits
from sayso.api.runs import Step
from sayso.serialization import jsontext
from sayso.serialization.jsontext import as_text
from sayso_agent.events.store import EventStore
from sayso_agent.loop.public import Progress
from sayso_agent.loop.records import Request
from sayso_agent.loop.state import RunTree
from sayso_agent.tables import runs
from sayso_domain.messages import SkillKept
from sayso_platform.postgres.database import Database
from sayso_platform.postgres.sql import matches

# The limits on the history that a run reads from its conversation.
MOST_RUNS = 200
MOST_BYTES = 512 * limits.KB
# For earlier runs that did not succeed, these limit how many runs have their calls listed, how many calls, and how much
# of each value.
_MOST_RUNS_WITH_CALLS = 10
_MOST_CALLS = 50
_VALUE_BYTES = 300
_KEPT = TypeAdapter(list[SkillKept])

_run = runs.c
_others_in_conversation = (
    select(runs)
    .where(matches(_run.user_id, _run.conversation_id), _run.id != bindparam("id"))
    .order_by(_run.id.desc())
    .limit(MOST_RUNS)
)
_LATEST = _others_in_conversation.with_only_columns(_run.skills_kept, _run.finished_at)
_size = func.sum(func.octet_length(_run.request) + func.octet_length(_run.progress)).over(order_by=_run.id.desc())
_ended = (
    _others_in_conversation.with_only_columns(_run.id, _run.request, _run.progress, _size.label("size"))
    .where(_run.finished_at <= bindparam("until"))
    .subquery()
)
_ENDED = select(_ended).where(_ended.c.size <= MOST_BYTES).order_by(_ended.c.id.desc())


async def read_at_start(db: Database, tree: RunTree) -> tuple[list[SkillKept], float]:
    """Returns the skills that recent runs saved to the conversation, and the end time of the last run that ended."""
    rows = await db.rows(_LATEST, **_conversation(tree))
    skills = [kept for row in rows[:20] if row.skills_kept for kept in _KEPT.validate_json(row.skills_kept)]
    return skills, max((row.finished_at.timestamp() for row in rows if row.finished_at), default=0)


async def read_history(db: Database, events: EventStore, tree: RunTree) -> list[tuple[str, str]]:
    """The inputs and outputs of the runs that had ended when this one began, oldest first."""
    # Release 0.1.0 did not record that point, and the run's first turn is close to it.
    until = tree.root.turns[0].began.at if tree.history_until is None else tree.history_until
    if tree.request.conversation_id is None or not until:
        return []
    history, listed = [], 0
    for row in await db.rows(_ENDED, **_conversation(tree), until=datetime.fromtimestamp(until, UTC)):
        progress = Progress.model_validate_json(row.progress)
        if progress.status == "succeeded":
            output = as_text(progress.output)
        elif (listed := listed + 1) <= _MOST_RUNS_WITH_CALLS:
            await events.catch_up(row.id)
            output = _unfinished(
                progress, list(map(Step.model_validate_json, await events.last_calls(row.id, _MOST_CALLS)))
            )
        else:
            output = _unfinished(progress, [])
        history.append((Request.model_validate_json(row.request).input, output))
    return history[::-1]


def _conversation(tree: RunTree) -> dict[str, str | None]:
    return {"user_id": tree.request.user_id, "conversation_id": tree.request.conversation_id, "id": tree.root.id}


def _unfinished(progress: Progress, calls: list[Step]) -> str:
    """Describes a run that did not succeed. Its calls are listed, or the model would make them a second time."""
    lines = [f"[That run ended as {progress.status}."]
    if progress.calls and (counts := progress.calls.in_words):
        lines.append(f"Its calls: {counts}.")
    if made := [call for call in calls if call.status != "cancelled"]:
        lines.append(
            "What succeeded has happened, and what is running or unknown may have. Do not do it again unless the user "
            f"asks for it a second time. These are its {'last ' if len(calls) == _MOST_CALLS else ''}calls, as data:"
        )
    for call in made:
        values = {"input": jsontext.cut(call.input, _VALUE_BYTES), "result": jsontext.cut(call.output, _VALUE_BYTES)}
        lines.append(jsontext.dumps({"action": call.name, "status": call.status, **values}))
    return "\n".join(lines) + "]"
