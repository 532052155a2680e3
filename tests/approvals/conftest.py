"""The approvals service alone, in the test's process and on real Postgres. The test plays the other services."""

import asyncio
import json
import time

import httpx2
import pytest

from sayso.plugins import Plugins
from sayso_approvals.notifications import queue
from sayso_approvals.notifications.delivery import DeliveryWorker
from sayso_approvals.notifications.senders import Senders
from sayso_approvals.service import build
from sayso_domain.catalog.records import COMPLETE, Entry, KeyRecord, Manifest, fingerprint, key_hash, manifest_digest
from sayso_domain.envelopes import Signer
from sayso_domain.ids import utcnow
from sayso_domain.keyring import Keyring
from sayso_domain.messages import PlanAsked, Topic
from sayso_host.migrating import migrate
from sayso_platform.expressions.sandbox import Sandbox
from sayso_platform.http.app import make_app
from sayso_platform.messaging.bus import LocalBus
from sayso_platform.messaging.catalog import Catalog
from sayso_platform.postgres.database import Database
from sayso_platform.postgres.wakeups import Wakeups
from sayso_platform.rates import Rates
from sayso_platform.service import Runtime
from sayso_platform.settings import Settings
from sayso_platform.tasks import Background, every
from tests.approvals.given import ROLES, USERS, WORKSPACE
from tests.support import databases
from tests.support.background import complete

TABLES = [
    "agent_plans",
    "agent_plan_revisions",
    "agent_plan_progress",
    "agent_plan_drift",
    "approval_requests",
    "standing_approvals",
    "root_runs",
    "listings",
    "notification_deliveries",
    "notification_messages",
    "notification_receivers",
    "outbox",
]


class Alone:
    def __init__(self, settings):
        keyring, bus = Keyring(settings.secret), LocalBus()
        catalog, db = Catalog(bus, Signer(keyring, "test")), Database(settings, "approvals")
        wakeups = Wakeups("approvals", None)
        # With no relay, what the service sends stays in its outbox.
        self.runtime = Runtime(
            settings, keyring, Plugins(), catalog, bus, db, None, wakeups, Rates(), Sandbox(), asyncio.Event()
        )
        self.service, self.db, self.periodic_tasks = build(self.runtime), db, Background()
        app = make_app(self.service.routers, lambda: True)
        self.http = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://approvals")
        self._version = 0
        self.senders = Senders(self.runtime)

    def set_catalog(self, workspace=WORKSPACE, **lists):
        keys = [
            KeyRecord(id=name, name=name, hash=key_hash(f"sayso_{name}"), user_id=user.id, created_at=utcnow())
            for name, user in USERS.items()
        ]
        self._version = version = self._version + 1
        entries = [
            Entry(workspace=workspace, list=kind, name=item.name, version=version, item=item.model_dump())
            for kind, items in ({"roles": ROLES, "users": USERS.values(), "keys": keys} | lists).items()
            for item in items
        ]
        digest = manifest_digest(fingerprint(entry.list, entry.name, version) for entry in entries)
        for record in [
            *entries,
            Manifest(workspace=workspace, version=version, floor=version, digest=digest),
            COMPLETE,
        ]:
            self.runtime.catalog.view.apply(record)

    def start_periodic_tasks(self):
        for periodic_task in self.service.periodic_tasks:
            self.periodic_tasks.spawn(every(*periodic_task))

    async def receive(self, *commands):
        await self.service.subscriptions[0].handle(list(commands))

    async def request(self, user, /, method, path, body=None, workspace=WORKSPACE, **query):
        url, headers = f"/v1/{workspace}/agent/{path}", {"Authorization": f"Bearer sayso_{user}"}
        return await self.http.request(method, url, json=body, params=query, headers=headers)

    async def read(self, ask, user="admin", **query):
        path = f"{'plans' if isinstance(ask, PlanAsked) else 'approvals'}/{ask.id}"
        return await self.request(user, "GET", path, **query)

    async def card(self, ask, user="admin", **query):
        return (await self.read(ask, user, **query)).raise_for_status().json()

    async def decide(self, ask, user, decision=None, workspace=WORKSPACE, **fields):
        if isinstance(ask, PlanAsked):
            path, body = "plans/resolve", {"planId": ask.id, "decision": decision or "approve"}
        else:
            path, body = "approvals/resolve", {"approvalId": ask.id, "decision": decision or "approved"}
        return await self.request(user, "POST", path, body | fields, workspace)

    async def listed(self, user, path="approvals", /, **query):
        """The ids, through pages of two."""
        page = (await self.request(user, "GET", path, limit=2, **query)).raise_for_status().json()
        rest = await self.listed(user, path, **query | {"cursor": page["nextCursor"]}) if page["nextCursor"] else []
        return [item["id"] for item in page["items"]] + rest

    async def resumes(self):
        return await self._sent(Topic.RUN_RESUMES)

    async def audited(self):
        return [(event["type"].removeprefix("sayso."), event["data"]["actor"]) for event in await self._audit_events()]

    async def audit_data(self, type_):
        return [event["data"] for event in await self._audit_events() if event["type"] == f"sayso.{type_}"]

    async def _audit_events(self):
        return [event for batch in await self._sent(Topic.AUDIT_INTAKE) for event in batch["events"]]

    async def everything_stored(self):
        rows = [await self.db.rows(f"SELECT * FROM {table}") for table in TABLES if table != "outbox"]
        return "\n".join(repr(tuple(row)) for table in rows for row in table)

    async def deliver(self):
        """Makes one attempt at each message that is owed, without waiting for it to come due."""
        await self.db.rows("UPDATE notification_messages SET due_at = now() WHERE sent IS NULL OR outdated")
        for receiver_id in await queue.receivers_due(self.db):
            await DeliveryWorker(self.runtime, self.senders).serve(receiver_id)

    async def until(self, check):
        give_up = time.monotonic() + 30
        while not (found := await check()):
            assert time.monotonic() < give_up, "It never came true."
            await asyncio.sleep(0.02)
        return found

    async def _sent(self, topic):
        rows = await self.db.rows("SELECT topics, payloads FROM outbox ORDER BY id")
        return [json.loads(value) for row in rows for on, value in zip(*row, strict=True) if on == topic]


@pytest.fixture(scope="session")
def approvals_settings(postgres):
    settings = Settings(
        database_url=databases.create_database(postgres.url),
        secret=["s" * 32],
        kafka=None,
        allowed_hosts=["127.0.0.1"],
        public_url="https://sayso.example/",
    )
    complete(migrate(settings, ["approvals"]))
    return settings


@pytest.fixture
async def alone(approvals_settings):
    alone = Alone(approvals_settings)
    await alone.db.rows(f"TRUNCATE {', '.join(TABLES)}")
    alone.set_catalog()
    await alone.runtime.catalog.catch_up()
    yield alone
    await alone.periodic_tasks.finish()
    await alone.service.stop()
    await alone.senders.close()
    await alone.db.close()
