"""What a run learns from its conversation's earlier runs. It is read, never copied, so erasing a run removes it."""

from pydantic import TypeAdapter

from sayso import limits
from sayso.jsontext import as_text
from sayso.messages import SkillKept
from sayso.runtime.database import Database, Row
from sayso.runtime.tasks import patiently
from sayso_agent.loop.public import Progress
from sayso_agent.loop.records import Request
from sayso_agent.loop.state import Tree

_MOST_RUNS = 200
_MOST_BYTES = 512 * limits.KB
_KEPT = TypeAdapter(list[SkillKept])

_IN_CONVERSATION = "user_id = :user_id AND conversation_id = :conversation_id AND id <> :id"
_ENDED_RUNS = f"""
    SELECT request, progress FROM (
        SELECT id, request, progress,
               sum(octet_length(request) + octet_length(progress)) OVER (ORDER BY id DESC) AS size
        FROM runs WHERE {_IN_CONVERSATION} AND finished_at IS NOT NULL ORDER BY id DESC LIMIT {_MOST_RUNS}) AS newest
    WHERE size <= {_MOST_BYTES} ORDER BY id
"""
_RECENT_SKILLS = f"SELECT skills_kept FROM runs WHERE {_IN_CONVERSATION} ORDER BY id DESC LIMIT 20"


async def _read(db: Database, sql: str, tree: Tree) -> list[Row]:
    request = tree.request
    if request.conversation_id is None:
        return []
    where = {"user_id": request.user_id, "conversation_id": request.conversation_id, "id": tree.root.id}
    return list(await patiently(lambda: db.rows(sql, **where)))


async def read_history(db: Database, tree: Tree) -> list[tuple[str, str]]:
    """Inputs and outputs, oldest first."""
    history = []
    for row in await _read(db, _ENDED_RUNS, tree):
        progress = Progress.model_validate_json(row.progress)
        output = (
            as_text(progress.output) if progress.status == "succeeded" else f"[That run ended as {progress.status}.]"
        )
        history.append((Request.model_validate_json(row.request).input, output))
    return history


async def read_recent_skills(db: Database, tree: Tree) -> list[SkillKept]:
    rows = await _read(db, _RECENT_SKILLS, tree)
    return [kept for row in rows if row.skills_kept for kept in _KEPT.validate_json(row.skills_kept)]
