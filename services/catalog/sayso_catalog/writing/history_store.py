"""The history's table. A write adds its entries in its own transaction, so the history misses no change."""

import asyncio
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import bindparam, select

from sayso import limits
from sayso.api.history import HistoryEntry, ItemChange
from sayso.serialization import jsontext
from sayso.serialization.wire import Page
from sayso_catalog import session_keys
from sayso_catalog.tables import history
from sayso_catalog.writing.draft import Draft
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import Selection, batch, insert_from, matches, typed

if TYPE_CHECKING:
    from sayso_platform.http.paging import Window

_VALUE_BYTES = 32 * limits.KB

_entry = history.c
_OF_THE_WRITE = map(typed, (_entry.workspace, _entry.version, _entry.actor, _entry.via))
_ADD = insert_from(history, select(batch(_entry.list, _entry.name, _entry.change, _entry.fields), *_OF_THE_WRITE))


class Filters(NamedTuple):
    list: str | None = None
    name: str | None = None
    actor: str | None = None
    since: datetime | None = None
    until: datetime | None = None


async def add(tx: Transaction, draft: Draft, changes: list[ItemChange], *, version: int, actor: str) -> None:
    def as_rows() -> list[tuple[str, ...]]:
        return [(c.list, c.name, c.change, _stored_fields(c)) for c in changes if not _is_session(draft, c)]

    if rows := await asyncio.to_thread(as_rows):
        write = {"workspace": draft.base.name, "version": version, "actor": actor, "via": draft.via}
        await tx.rows(_ADD, **write, **columns(rows, "list", "name", "change", "fields"))


async def page(db: Database, workspace: str, filters: Filters, window: "Window") -> Page[HistoryEntry]:
    given = {name: value for name, value in filters._asdict().items() if value is not None}
    query = window.select(_filtered(tuple(given)), _entry.id)
    rows = await db.rows(query, workspace=workspace, after=window.after(numbered=True), **given)
    return window.page(await asyncio.to_thread(list, map(_as_entry, rows)), lambda entry: entry.id)


@cache
def _filtered(names: tuple[str, ...]) -> Selection:
    times = {"since": _entry.at >= bindparam("since"), "until": _entry.at < bindparam("until")}
    conditions = [times[name] if name in times else matches(_entry[name]) for name in names]
    return select(history).where(matches(_entry.workspace), *conditions)


def _is_session(draft: Draft, change: ItemChange) -> bool:
    """Sign-ins and sign-outs are left out of the history, where they would crowd out real changes.

    The audit has both.
    """
    return change.list == "keys" and session_keys.is_session(
        draft.get("keys", change.name) or draft.before("keys", change.name)
    )


def _stored_fields(change: ItemChange) -> str:
    return jsontext.dumps([{name: jsontext.cut(value, _VALUE_BYTES) for name, value in each} for each in change.fields])


def _as_entry(row: Row) -> HistoryEntry:
    values = {name: getattr(row, name) for name in HistoryEntry.model_fields}
    return HistoryEntry.model_validate(values | {"fields": jsontext.loads(row.fields)})
