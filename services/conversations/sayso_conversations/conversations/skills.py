"""The skills that a conversation carries from run to run.

A row's `settled_at` is the time of its latest activation or end. An activation from before that time is ignored.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Text, bindparam, cast, func, null, select, update
from sqlalchemy.dialects.postgresql import distinct_on

from sayso.api.conversations import ConversationSkill
from sayso.api.events import SkillData
from sayso_conversations.tables import conversation_skills
from sayso_domain.ids import is_id
from sayso_domain.messages import SkillKept
from sayso_platform.http.routing import Identity
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import batch, insert_from, matches, one_of, upsert

_kept = conversation_skills.c
_ACTIVATION = ("conversation", "skill_id", "skill_name", "activated_by_run_id", "activated_at")

_new = batch(*_kept[_ACTIVATION])
_insert = insert_from(
    conversation_skills,
    select(_new, _new.c.activated_at.label("settled_at"))
    .ext(distinct_on(_new.c.conversation, _new.c.skill_id))
    .order_by(_new.c.conversation, _new.c.skill_id, _new.c.activated_at.desc()),
)
_is_news = _insert.excluded.settled_at > _kept.settled_at
_ACTIVATE = upsert(_insert, *_ACTIVATION[2:], "settled_at", ended_at=null(), where=_is_news)

_ids = func.array_agg(cast(_kept.skill_id, Text)).aggregate_order_by(_kept.activated_at, _kept.skill_id)
_ACTIVE = (
    select(_kept.conversation, _ids.label("ids"))
    .where(one_of(_kept.conversation, "conversations"), _kept.ended_at.is_(None))
    .group_by(_kept.conversation)
)
_ALL = select(conversation_skills).where(matches(_kept.conversation))
_LOCK_ONE = (
    _ALL.where(matches(_kept.skill_id) | matches(_kept.skill_name))
    .order_by(matches(_kept.skill_id).desc(), _kept.activated_at.desc())
    .limit(1)
    .with_for_update()
)
# `settled_at` is updated even if the skill has already ended, so that a delayed, earlier activation is ignored.
_END = (
    update(conversation_skills)
    .where(matches(_kept.conversation, _kept.skill_id))
    .values(ended_at=func.coalesce(_kept.ended_at, bindparam("now")))
    .values(settled_at=func.greatest(_kept.settled_at, bindparam("now")))
    .returning(conversation_skills)
)


async def activate(tx: Transaction, activations: Sequence[tuple[str, SkillKept]]) -> None:
    """Each activation comes with its conversation's key."""
    rows = [(key, skill.skill_id, skill.skill_name, skill.run_id, skill.at) for key, skill in activations]
    await tx.rows(_ACTIVATE, **columns(rows, *_ACTIVATION))


async def active_ids(tx: Transaction, conversations: list[str]) -> dict[str, list[str]]:
    return {row.conversation: row.ids for row in await tx.rows(_ACTIVE, conversations=conversations)}


async def all_of(db: Database, conversation: str) -> list[ConversationSkill]:
    return [_public(row) for row in await db.rows(_ALL, conversation=conversation)]


async def end(db: Database, caller: Identity, conversation: str, skill: str, now: datetime) -> ConversationSkill | None:
    """None if there is no such row. A skill that was renamed or deleted is still found by the name on its row."""
    known = caller.workspace.skill(skill)
    skill_id = known.id if known else skill.lower() if is_id(skill.lower()) else None
    async with db.transaction() as tx:
        if not (row := await tx.one(_LOCK_ONE, conversation=conversation, skill_id=skill_id, skill_name=skill)):
            return None
        [ended] = await tx.rows(_END, conversation=conversation, skill_id=row.skill_id, now=now)
        if row.ended_at is None:
            run_id = row.activated_by_run_id
            data = SkillData(actor=caller.user.name, run_id=run_id, skill_id=row.skill_id, skill_name=row.skill_name)
            tx.audit(caller.workspace.name, "skill.ended", data, root_run_id=run_id)
    return _public(ended)


def _public(row: Row) -> ConversationSkill:
    return ConversationSkill(**row, status="Ended" if row.ended_at else "Active")
