"""The queries on runs and on the `requestId`s that started them. `work/journal.py` stores a run's progress."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from sqlalchemy import (
    Double,
    bindparam,
    case,
    column,
    delete,
    func,
    null,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from sayso.serialization.jsontext import Json
from sayso_agent.runs.filters import RunFilters
from sayso_agent.tables import (
    journal,
    requests,
    runs,
    schedule,
    undoing_runs,
)
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import first_id_at, utcnow
from sayso_domain.rules.approvers import tags_for
from sayso_platform.http.paging import Window
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import (
    Expression,
    Selection,
    batch,
    insert_from,
    matches,
    none_of,
    one_of,
    parameters,
    seconds,
)

_run, _root = runs.c, runs.alias("root")

_keys = batch(*requests.c)
_RESERVE = (
    insert_from(requests, select(_keys).order_by(_keys.c.key)).on_conflict_do_nothing().returning(requests.c.run_id)
)
_RESERVATION = select(requests.c.run_id, requests.c.digest).where(matches(requests.c.key))
_MARK_ERASED = update(requests).where(one_of(requests.c.key, "keys")).values(digest=null())

_given = _run["id", "workspace", "user_id", "agent", "conversation_id", "request"]
_new = select(batch(*_given, schedule.c.token, column("delay", Double))).cte("new")
_root_id, _due_at = _new.c.id.label("root_id"), (func.clock_timestamp() + seconds(_new.c.delay)).label("due_at")
_ADD = insert_from(schedule, select(_root_id, _due_at, *_new.c["workspace", "user_id", "token"])).add_cte(
    insert_from(runs, select(_root_id, *_new.c[*_given.keys()])).cte("stored")
)

_ADD_FIRST_ENTRY = (
    insert(journal)
    .values(root_id=bindparam("run"), seq=1, records=bindparam("entry"))
    .add_cte(update(schedule).where(schedule.c.root_id == bindparam("run")).values(seq=1).cte())
)
_UNDOING_RUNS = select(undoing_runs.c.undoing_id).where(matches(undoing_runs.c.run_id))
_ADD_UNDOING_RUN = (
    insert(undoing_runs)
    .values(parameters(*undoing_runs.c.keys()))
    .on_conflict_do_nothing()
    .returning(undoing_runs.c.number)
)

_with_roots = select(
    *_run["id", "root_id", "parent_id", "workspace", "user_id", "version", "status", "request", "progress"],
    _root.c.readers,
    case((_run.parent_id.is_not(None), _root.c.request)).label("root_request"),
).join_from(runs, _root, _root.c.id == _run.root_id)
_READ = _with_roots.where(one_of(_run.id, "ids"))
_PROGRESS = select(_run.progress).where(matches(_run.id))
_IS_ROOT, _HAS_PARENT = _run.parent_id.is_(None), matches(_run.parent_id)
_scheduled = select(schedule.c.root_id).where(matches(schedule.c.workspace))
_IS_UNFINISHED = one_of(_run.id, _scheduled) & _run.finished_at.is_(None)
_READABLE = (_run.user_id == bindparam("me")) | _run.readers.overlap(bindparam("tags"))

_OTHER_AGENT_IN_CONVERSATION = (
    select(_run.id).where(matches(_run.user_id, _run.conversation_id), _IS_ROOT, none_of(_run.agent, "agents")).limit(1)
)

_EXPIRED = (
    select(_run.id)
    .where(matches(_run.workspace), _IS_ROOT, _run.id < bindparam("older"), _run.finished_at < bindparam("before"))
    .order_by(_run.id)
    .limit(200)
)
_ERASE = (
    delete(runs)
    .where(one_of(_run.id, "roots"))
    .returning(_run.id, _run.request)
    .add_cte(delete(undoing_runs).where(one_of(undoing_runs.c.run_id, "roots")).cte())
    .add_cte(delete(journal).where(one_of(journal.c.root_id, "roots")).cte())
    .add_cte(delete(runs).where(_run.parent_id.is_not(None), one_of(_run.root_id, "roots")).cte())
)


class NewRun(NamedTuple):
    id: str
    workspace: str
    user_id: str
    agent: str | None
    conversation_id: str | None
    request: str
    token: str | None
    """Set if the run starts under a lease."""
    delay: float
    """The seconds until any replica may take the run."""


async def reserve(tx: Transaction, rows: Sequence[tuple[bytes, str, bytes | None]]) -> set[str]:
    """Reserves request keys, each with its run's id and request's digest.

    Returns the run ids of the keys that were new.
    """
    return {row.run_id for row in await tx.rows(_RESERVE, **columns(rows, "key", "run_id", "digest"))}


async def reservation(db: Database, key: bytes | None) -> Row:
    return await db.one(_RESERVATION, key=key)


async def mark_erased(tx: Transaction, keys: list[bytes]) -> None:
    await tx.rows(_MARK_ERASED, keys=keys)


async def add(db: Database | Transaction, new: Sequence[NewRun]) -> None:
    """Stores and schedules root runs."""
    if new:
        await db.rows(_ADD, **columns(new, *NewRun._fields))


async def add_first_entry(tx: Transaction, run_id: str, entry: str) -> None:
    """Starts a new run's journal with an entry that release 0.1.0 cannot read, so that it never starts the run."""
    await tx.rows(_ADD_FIRST_ENTRY, run=run_id, entry=entry)


async def undoing_runs_of(db: Database, run_id: str) -> list[str]:
    return [row.undoing_id for row in await db.rows(_UNDOING_RUNS, run_id=run_id)]


async def add_undoing_run(tx: Transaction, run_id: str, number: int, undoing_id: str) -> bool:
    """Registers an undoing run. Returns False if another has taken that number."""
    return bool(await tx.rows(_ADD_UNDOING_RUN, run_id=run_id, number=number, undoing_id=undoing_id))


async def read(db: Database, ids: list[str]) -> dict[str, Row]:
    return {row.id: row for row in await db.rows(_READ, ids=ids)}


async def progress_of(tx: Transaction, run_id: str) -> str:
    row = await tx.one(_PROGRESS, id=run_id)
    return str(row.progress) if row else "{}"


@lru_cache(maxsize=256)
def _matching(*conditions: Expression) -> Selection:
    return _with_roots.where(matches(_run.workspace), *conditions)


async def page(
    db: Database,
    workspace: Workspace,
    window: Window,
    parent_id: str | None,
    filters: RunFilters,
    reader: UserRecord | None,
) -> Sequence[Row]:
    """Root runs, or the sub-runs of one. With a `reader`, only those that this user asked for or may decide on."""
    conditions = [_HAS_PARENT if parent_id else _IS_ROOT]
    values: Json = {"workspace": workspace.name, "parent_id": parent_id}
    readable = [(_READABLE, {"me": reader.id, "tags": tags_for(workspace, reader, utcnow())})] if reader else []
    for condition, its_values in chain(filters.conditions(workspace), readable):
        conditions.append(condition)
        values.update(its_values)
    return await db.rows(window.select(_matching(*conditions), _run.id), **values, after=window.after())


async def unfinished(db: Database, workspace: Workspace, filters: RunFilters) -> list[str]:
    """The ids of the root runs that match and have not ended, the oldest first."""
    conditions: list[Expression] = [_IS_UNFINISHED]
    values: Json = {"workspace": workspace.name}
    for condition, its_values in filters.conditions(workspace):
        conditions.append(condition)
        values.update(its_values)
    return sorted(row.id for row in await db.rows(_ids_matching(*conditions), **values))


@lru_cache(maxsize=256)
def _ids_matching(*conditions: Expression) -> Selection:
    return select(_run.id).where(*conditions)


async def has_other_agents(db: Database, user_id: str, conversation_id: str, agents: list[str]) -> bool:
    """Whether the conversation has a run of an agent that is not among these."""
    conversation = {"user_id": user_id, "conversation_id": conversation_id}
    return bool(await db.rows(_OTHER_AGENT_IN_CONVERSATION, **conversation, agents=agents))


async def ended_before(db: Database, workspace: str, before: datetime) -> list[str]:
    """The ids of the next few root runs that ended before this time."""
    # Ids sort by age, and a run ends after it begins, so the id narrows the search.
    return [row.id for row in await db.rows(_EXPIRED, workspace=workspace, older=first_id_at(before), before=before)]


async def erase(tx: Transaction, root_ids: Sequence[str]) -> Sequence[Row]:
    """Deletes root runs with their sub-runs and journals. Returns the `id` and `request` of each root run."""
    return await tx.rows(_ERASE, roots=root_ids)
