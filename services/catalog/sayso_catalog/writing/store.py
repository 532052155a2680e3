"""Stores a workspace. Whatever is stored is published in the same transaction, under the workspace's lock.

An item's row keeps the version that last changed it. On the topic, the item has that version or the version of the last
republish (the floor), whichever is higher. A removed item stays as a row with no `item` until the next republish, so
that a writer can catch up from any version.
"""

import asyncio
import base64
import logging
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import (
    bindparam,
    delete,
    func,
    select,
    true,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from sayso import limits
from sayso.api.events import CatalogData, Change
from sayso.api.history import ItemChange
from sayso.errors import Invalid, NotFound, Unavailable
from sayso.serialization import jsontext
from sayso_catalog.tables import (
    items,
    workspaces,
)
from sayso_catalog.writing import differences, history_store, pause_events, skill_store
from sayso_catalog.writing.draft import Draft
from sayso_domain.catalog.records import RECORD_TYPES, Entry, Manifest, SecretRecord, fingerprint, manifest_digest
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.keyring import Keyring
from sayso_domain.messages import ContentPart
from sayso_platform.messaging.catalog import catalog_envelope
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import batch, insert_from, matches, parameters, typed, upsert
from sayso_platform.timeslice import map_in_slices, yield_if_due

log = logging.getLogger(__name__)

_PART_BYTES = 700 * limits.KB  # Base64 makes this a third larger.
_CHANGES_AN_EVENT = 200
_MANY_EDITS = 500

# With thousands of items, the work between two statements can outlast the usual limit on a busy machine.
_ALLOW_LONG_PAUSES = select(func.set_config("idle_in_transaction_session_timeout", "120s", true()))

_HEADS = select(workspaces).order_by(workspaces.c.name)
_HEAD = select(workspaces).where(matches(workspaces.c.name))
_LOCK = _HEAD.with_for_update(key_share=True)  # This is FOR NO KEY UPDATE.
_CREATE = insert(workspaces).values(parameters("name", "keyring")).on_conflict_do_nothing().returning(workspaces)
_ADVANCE = (
    update(workspaces)
    .where(workspaces.c.name == bindparam("workspace"))
    .values(parameters("version", "floor", "digest", "keyring"))
)

_item = items.c
_SINCE = select(_item.list, _item.name, _item.item).where(
    matches(_item.workspace), _item.version > bindparam("version")
)
_FORGET_REMOVED = delete(items).where(matches(_item.workspace), _item.item.is_(None))
_new = select(batch(_item.list, _item.name, _item.item)).cte("new")
_written = select(_new, typed(_item.workspace), typed(_item.version))
# The query sees the table as it was before the statement, so it gives the versions that are being replaced.
_old = (
    select(_item.version)
    .where(matches(_item.workspace), _item.list == _new.c.list, _item.name == _new.c.name, _item.item.is_not(None))
    .limit(1)
    .lateral("old")
)
_PUT = select(_new.c.list, _new.c.name, _old.c.version).add_cte(
    upsert(insert_from(items, _written), "version", "item").cte()
)


async def create(tx: Transaction, name: str, keyring: Keyring) -> Row | None:
    """The new workspace's row, or None if the name is taken."""
    return await tx.one(_CREATE, name=name, keyring=keyring.fingerprint)


async def heads(db: Database | Transaction) -> Sequence[Row]:
    """Every workspace's row, by name."""
    return await db.rows(_HEADS)


async def head_of(db: Database, name: str) -> Row:
    return await db.one(_HEAD, name=name)


async def lock(tx: Transaction, name: str) -> Row:
    if (head := await tx.one(_LOCK, name=name)) is None:
        raise NotFound(f"There is no workspace {name}.")
    return head


async def load(tx: Transaction, head: Row, seen: Workspace | None = None) -> Workspace:
    """The workspace as of its locked row. Only what has changed since `seen` is read."""
    if seen and seen.version > head.version:
        raise Unavailable("The catalog's tables are older than its topic, and are being republished. Try again.")
    if seen and seen.version == head.version:
        return seen
    if seen is None or seen.version < head.floor:
        seen = Workspace(head.name, 0, {})
    rows = await tx.rows(_SINCE, workspace=head.name, version=seen.version)
    edited: dict[str, dict[str, Any]] = {kind: dict(seen.lists.get(kind, {})) for kind in {row.list for row in rows}}
    for row in rows:
        await yield_if_due()
        if row.item is None:
            edited[row.list].pop(row.name, None)
        else:
            edited[row.list][row.name] = RECORD_TYPES[row.list].model_validate_json(row.item)
    return Workspace(head.name, head.version, {**seen.lists, **edited})


async def commit(tx: Transaction, head: Row, draft: Draft, *, actor: str) -> None:
    if not draft.edits:
        return
    workspace, version = head.name, head.version + 1
    if len(draft.edits) > _MANY_EDITS:
        await tx.rows(_ALLOW_LONG_PAUSES)
    await skill_store.save(tx, draft)
    # Content goes first, so that whoever sees a skill can get its instructions.
    for digest, content in skill_store.contents_to_publish(draft).items():
        for part in content_parts(workspace, digest, content):
            tx.send(part)
            await yield_if_due()
    entries = await map_in_slices(
        lambda at: Entry(workspace=workspace, list=at[0], name=at[1], version=version, item=draft.edits[at].item),
        draft.edits,
    )
    replaced = await _put(tx, workspace, version, entries)
    leaving = [fingerprint(row.list, row.name, max(row.version, head.floor)) for row in replaced]
    digest = manifest_digest([int(head.digest, 16), *leaving, *_fingerprints(entries)])
    manifest = Manifest(workspace=workspace, version=version, floor=head.floor, digest=digest)
    await _publish(tx, entries, manifest, head.keyring)
    detailed = await asyncio.to_thread(differences.of_draft, draft)
    await history_store.add(tx, draft, detailed, version=version, actor=actor)
    every_change = await asyncio.to_thread(_audited_changes, draft, detailed)
    per_event = 1 if draft.is_batch else _CHANGES_AN_EVENT
    for start in range(0, len(every_change), per_event):
        changes = every_change[start : start + per_event]
        tx.audit(workspace, "catalog.changed", CatalogData(actor=actor, version=version, changes=changes))
    for event, data in pause_events.of_draft(draft, actor):
        tx.audit(workspace, event, data)


async def republish(tx: Transaction, head: Row, keyring: Keyring, *, above: int = 0) -> None:
    """Publishes every live item again, which supersedes everything on the topic, and re-encrypts the secrets."""
    workspace, version = head.name, max(head.version, above) + 1
    await tx.rows(_FORGET_REMOVED, workspace=workspace)
    entries = await map_in_slices(
        lambda r: Entry(workspace=workspace, list=r.list, name=r.name, version=version, item=jsontext.loads(r.item)),
        await tx.rows(_SINCE, workspace=workspace, version=0),
    )
    if secrets := [entry for entry in entries if entry.list == "secrets"]:
        for entry in secrets:
            entry.item = _resealed(workspace, SecretRecord.model_validate(entry.item), keyring).model_dump()
        await _put(tx, workspace, version, secrets)
    manifest = Manifest(
        workspace=workspace, version=version, floor=version, digest=manifest_digest(_fingerprints(entries))
    )
    await _publish(tx, entries, manifest, keyring.fingerprint)


def content_parts(workspace: str, digest: str, content: bytes) -> Iterator[ContentPart]:
    starts = range(0, max(len(content), 1), _PART_BYTES)
    for part, start in enumerate(starts):
        text = base64.b64encode(content[start : start + _PART_BYTES]).decode()
        yield ContentPart(workspace=workspace, digest=digest, part=part, parts=len(starts), base64=text)


def _audited_changes(draft: Draft, detailed: list[ItemChange]) -> list[Change]:
    """Returns the changes for the audit.

    It holds no contents, and a full path could reveal some, so paths are cut to their first part.
    """
    changes = draft.changes
    for change, detail in zip(changes, detailed, strict=True):
        if change.change == "updated":
            change.fields = list(dict.fromkeys(each.field.partition(".")[0] for each in detail.fields))
    return changes


def _resealed(workspace: str, secret: SecretRecord, keyring: Keyring) -> SecretRecord:
    try:
        return SecretRecord(name=secret.name, sealed=keyring.seal(keyring.unseal(secret.sealed)))
    except Invalid:
        # The secret is left as it is, so that listing the old SAYSO_SECRET again makes it readable.
        log.error("The secret %r of %s was sealed under a SAYSO_SECRET that is not listed.", secret.name, workspace)
        return secret


def _fingerprints(entries: list[Entry]) -> list[int]:
    return [fingerprint(entry.list, entry.name, entry.version) for entry in entries if entry.item is not None]


async def _put(tx: Transaction, workspace: str, version: int, entries: list[Entry]) -> list[Row]:
    """Stores the entries, and returns the rows of the live items that they replace."""
    rows = await map_in_slices(lambda e: (e.list, e.name, None if e.item is None else jsontext.dumps(e.item)), entries)
    return list(await tx.rows(_PUT, workspace=workspace, version=version, **columns(rows, "list", "name", "item")))


async def _publish(tx: Transaction, entries: list[Entry], manifest: Manifest, keyring: str) -> None:
    await tx.rows(_ADVANCE, **manifest.model_dump(exclude={"kind"}), keyring=keyring)
    await map_in_slices(lambda entry: tx.publish(catalog_envelope(entry)), entries)
    tx.publish(catalog_envelope(manifest))
