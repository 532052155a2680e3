"""The catalog's part in a restore: every workspace is paused, and published in place of what the topic holds."""

from contextlib import AsyncExitStack
from typing import NamedTuple

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

from sayso.api.events import AuditData
from sayso.errors import Unavailable
from sayso_catalog.pausing.edits import set_paused
from sayso_catalog.writing import keyring_store, skill_store, store
from sayso_catalog.writing.draft import OPERATOR, Draft
from sayso_domain.catalog.records import Manifest, UserRecord, manifest_digest
from sayso_domain.catalog.view import CatalogView
from sayso_domain.envelopes import Signer
from sayso_domain.ids import new_id
from sayso_domain.keyring import Keyring
from sayso_platform.messaging.catalog import Catalog, catalog_envelope
from sayso_platform.messaging.outbox import OrderedRelay
from sayso_platform.postgres.database import Database, Transaction
from sayso_platform.settings import Settings

_READING_SECONDS = 60


class Republished(NamedTuple):
    paused: list[str]
    forgotten: list[str]
    """The workspaces that were made after the backup."""


async def unreadable_workspaces(db: Database, settings: Settings) -> list[str]:
    """Those that were written under a SAYSO_SECRET which is not listed."""
    listed = {Keyring([secret]).fingerprint for secret in settings.secret}
    return [head.name for head in await store.heads(db) if head.keyring not in listed]


async def misses_the_topic(db: Database, settings: Settings) -> bool:
    """Whether the deployment has used Kafka, and these settings do not name it."""
    return not settings.kafka and await keyring_store.has_run_with_kafka(db)


async def pause_and_republish(db: Database, settings: Settings) -> Republished:
    """Pauses and republishes every workspace.

    The topic still holds the newer, unpaused catalog from before the restore, which no service may read.
    """
    keyring = Keyring(settings.secret)
    if not settings.kafka:
        return await _write(db, keyring, CatalogView(), sends_content=False)
    from sayso_platform.messaging.kafka.bus import KafkaBus

    signer, bus = Signer(keyring, settings.topic_prefix), KafkaBus(settings)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(bus.close)
        await bus.connect(catalog := Catalog(bus, signer))
        # One look-up gives up after a few seconds, and a long topic takes more to read.
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(Unavailable),
            stop=stop_after_delay(_READING_SECONDS),
            wait=wait_fixed(1),
            reraise=True,
        )
        await retrying(catalog.catch_up)
        done = await _write(db, keyring, catalog.view, sends_content=True)
        await OrderedRelay(db, bus, signer).flush()
    return done


async def _write(db: Database, keyring: Keyring, on_topic: CatalogView, *, sends_content: bool) -> Republished:
    versions, names = on_topic.latest_versions(), [head.name for head in await store.heads(db)]
    for name in names:
        async with db.transaction() as tx:
            await store.republish(tx, await store.lock(tx, name), keyring, above=versions.get(name, 0))
            await _pause(tx, name)
            if sends_content:
                await skill_store.mark_contents_for_republishing(tx, name)
    emptied_before = {workspace.name for workspace in on_topic if not workspace.users}
    forgotten = sorted(versions.keys() - {*names, *emptied_before})
    async with db.transaction() as tx:
        for name in forgotten:
            # Otherwise its keys and agents would go on working, with no tables behind them and no way to pause them.
            version = versions[name] + 1
            tx.publish(
                catalog_envelope(Manifest(workspace=name, version=version, floor=version, digest=manifest_digest([])))
            )
    return Republished(names, forgotten)


async def _pause(tx: Transaction, name: str) -> None:
    head = await store.lock(tx, name)
    draft = Draft(await store.load(tx, head), UserRecord(id=new_id(), name=OPERATOR), via="restore")
    set_paused(draft, None, paused=True)
    tx.audit(name, "workspace.restored", AuditData(actor=OPERATOR))
    await store.commit(tx, head, draft, actor=OPERATOR)
