"""How a route changes the catalog."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from typing import Annotated, TypeVar

from fastapi import Depends, Query

from sayso.api.catalog import Changes
from sayso.errors import Forbidden
from sayso_catalog.writing import lockout, store
from sayso_catalog.writing.draft import Draft
from sayso_domain import checks
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import utcnow
from sayso_platform.http.routing import Caller, Identity
from sayso_platform.postgres.database import Transaction
from sayso_platform.service import Runtime

T = TypeVar("T")

_TRIES_WITHOUT_THE_LOCK = 3


async def _admin(caller: Caller) -> Identity:
    caller.must_be_admin("do this")
    return caller


Admin = Annotated[Identity, Depends(_admin)]
"""Requires an admin. As a dependency, it refuses the request before the body is validated."""
DryRun = Annotated[bool, Query(alias="dryRun")]


@asynccontextmanager
async def write(runtime: Runtime, seen: Workspace, user: UserRecord, *, dry_run: bool = False) -> AsyncIterator[Draft]:
    """Yields a draft of the latest workspace. When the block ends, its edits have been stored and published."""
    async with write_in_transaction(runtime, seen, user, dry_run=dry_run) as (draft, _):
        yield draft


@asynccontextmanager
async def write_in_transaction(
    runtime: Runtime, seen: Workspace, user: UserRecord, *, dry_run: bool = False
) -> AsyncIterator[tuple[Draft, Transaction]]:
    """As `write`, for a route that also uses the tables while it holds the workspace's lock."""
    async with runtime.db.transaction() as tx:
        head = await store.lock(tx, seen.name)
        base = await store.load(tx, head, seen)
        actor = base.active_user(user.id)
        if actor is None or (user.admin and not actor.admin) or (actor.read_only and not user.read_only):
            raise Forbidden("Your rights were taken away while this request waited.")
        draft = Draft(base, actor)
        yield draft, tx
        lockout.refuse(draft, utcnow())
        if not dry_run:
            await store.commit(tx, head, draft, actor=actor.name)
    # Flush even if nothing changed, because this may be the retry of a write that was stored but not published.
    await runtime.relay.flush()


async def write_prepared(
    runtime: Runtime,
    seen: Workspace,
    user: UserRecord,
    edit: Callable[[Draft], T],
    *,
    reads: Collection[str],
    dry_run: bool = False,
) -> T:
    """As `write`, for an `edit` that can take seconds. It may only put and remove items, and read the lists in `reads`.

    It runs before the lock is taken, since it would hold up other writes, and Postgres ends a transaction that is idle
    for long. If one of those lists has changed in the meantime it runs again, and in the end under the lock.
    """
    for _ in range(_TRIES_WITHOUT_THE_LOCK):
        prepared = Draft(seen, user)
        result = await asyncio.to_thread(edit, prepared)
        async with write(runtime, seen, user, dry_run=dry_run) as draft:
            if all(draft.base.lists.get(kind, {}) == seen.lists.get(kind, {}) for kind in reads):
                draft.edits = prepared.edits
                return result
            seen = draft.base
    async with write(runtime, seen, user, dry_run=dry_run) as draft:
        return await asyncio.to_thread(edit, draft)


async def outcome(draft: Draft, named: Collection[tuple[str, str]] = ()) -> Changes:
    """An admin's write, with the warnings that it causes and those about the items that it `named`."""

    def compute() -> Changes:
        warnings = checks.warnings_of_write(draft.base, draft.result(), named)
        return Changes(changes=draft.changes, warnings=[*lockout.warnings(draft, utcnow()), *warnings])

    return await asyncio.to_thread(compute)
