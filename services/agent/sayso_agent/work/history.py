"""Reads the history that a run gets from its conversation.

It is never copied, so erasing a run also removes it here.
"""

from datetime import UTC, datetime

from pydantic import TypeAdapter

from sayso.api.runs import Step
from sayso.serialization import jsontext
from sayso.serialization.jsontext import as_text
from sayso_agent.events.store import EventStore
from sayso_agent.loop.public import Progress
from sayso_agent.loop.records import Request
from sayso_agent.loop.state import RunTree
from sayso_agent.runs import store
from sayso_domain.messages import SkillKept
from sayso_platform.postgres.database import Database

# For earlier runs that did not succeed, these limit how many runs have their calls listed, how many calls, and how much
# of each value.
_MOST_RUNS_WITH_CALLS = 10
_MOST_CALLS = 50
_VALUE_BYTES = 300
_KEPT = TypeAdapter(list[SkillKept])


async def read_at_start(db: Database, tree: RunTree) -> tuple[list[SkillKept], float]:
    """Returns the skills that recent runs saved to the conversation, and the end time of the last run that ended."""
    rows = await store.latest_in_conversation(db, tree)
    skills = [kept for row in rows[:20] if row.skills_kept for kept in _KEPT.validate_json(row.skills_kept)]
    return skills, max((row.finished_at.timestamp() for row in rows if row.finished_at), default=0)


async def read_history(db: Database, events: EventStore, tree: RunTree) -> list[tuple[str, str]]:
    """The inputs and outputs of the runs that had ended when this one began, oldest first."""
    # Release 0.1.0 did not record that point, and the run's first turn is close to it.
    until = tree.root.turns[0].began.at if tree.history_until is None else tree.history_until
    if tree.request.conversation_id is None or not until:
        return []
    history, listed = [], 0
    for row in await store.ended_in_conversation(db, tree, datetime.fromtimestamp(until, UTC)):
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
