"""The one statement that commits a batch of runs, against Postgres with no process at work on it."""

import asyncio
from types import SimpleNamespace

import pytest

from sayso_agent.loop.signals import Cancelled, load_mail
from sayso_agent.loop.transition import Decision
from sayso_agent.runs import store
from sayso_agent.work import schedule
from sayso_agent.work.journal import Entry, Fenced, Journal
from sayso_agent.work.schedule import Advance
from sayso_domain.envelopes import Envelope
from sayso_domain.ids import new_id
from sayso_domain.outgoing import Outgoing
from sayso_host.migrating import migrate
from sayso_platform.postgres.database import Database, columns
from sayso_platform.settings import Settings
from tests.support import databases, eventually

_BLOCKED = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


@pytest.fixture
async def db(database_url):
    settings = Settings(database_url=database_url, kafka=None)
    await migrate(settings, ["agent"])
    db = Database(settings, "agent")
    yield db
    await db.close()


async def held_run(db, *, suspends=False, over=False):
    """The next commit of a run whose lease is good."""
    ids = {"root": new_id(), "token": new_id()}
    await db.rows("INSERT INTO schedule VALUES (:root, 'acme/shop', gen_random_uuid(), :token, now())", **ids)
    return Advance(ids["root"], ids["token"], 0, 1, 0, suspends, over, None)


def commit_each(db, *advances):
    journal = Journal(SimpleNamespace(db=db, wakeups=None))
    return asyncio.gather(
        *(journal.commit(Entry(None, each, Decision(), [])) for each in advances), return_exceptions=True
    )


async def scheduled(db):
    return {row.root_id: (row.token, row.seq) for row in await db.rows("SELECT * FROM schedule")}


@pytest.mark.parametrize("stale", [{"token": new_id()}, {"seq": 7}])
async def test_a_lost_lease_stops_its_own_run_and_no_other_in_the_batch(db, stale):
    lost, going, suspending, ending = [
        await held_run(db, **how)
        for how in ({"suspends": True, "over": True}, {}, {"suspends": True}, {"suspends": True})
    ]

    fenced, *mail = await commit_each(db, lost._replace(**stale), going, suspending, ending._replace(over=True))

    assert isinstance(fenced, Fenced)
    assert mail == [[], [], []]
    assert await scheduled(db) == {
        lost.root_id: (lost.token, 0),
        going.root_id: (going.token, 1),
        suspending.root_id: (None, 1),
    }


async def test_a_batch_that_is_not_allowed_sends_nothing(db):
    async def outbox_after(*advances):
        outgoing = Outgoing()
        outgoing.publish(Envelope("run-updates", b"key", b"{}"))
        await db.commit_at_once(schedule.ADVANCE, outgoing, **columns(advances, *Advance._fields))
        return [row.payloads for row in await db.rows("SELECT payloads FROM outbox")]

    held, lost = await held_run(db), (await held_run(db))._replace(token=new_id())
    assert await outbox_after(held, lost) == []
    assert await outbox_after(held) == [[b"{}"]]


@pytest.mark.parametrize("over", [False, True])
async def test_a_letter_that_arrives_while_the_commit_waits_keeps_the_run_awake(db, database_url, over):
    run, mail_item = await held_run(db, suspends=True, over=over), Cancelled("admin")

    async with db.transaction() as tx:
        await schedule.post(tx, [(run.root_id, mail_item)])
        committing = commit_each(db, run)
        await asyncio.to_thread(eventually, lambda: databases.sql(database_url, _BLOCKED))

    [mail] = await committing
    assert [load_mail(each) for each in mail] == [mail_item]
    assert await scheduled(db) == {run.root_id: (run.token, 1)}


@pytest.mark.parametrize("is_overtaken", [False, True])
async def test_a_lease_comes_with_its_journal_only_if_that_is_whole(db, database_url, is_overtaken):
    run_id, token = new_id(), new_id()
    await store.add(db, [store.NewRun(run_id, "acme/shop", new_id(), "bot", None, "{}", None, 0)])

    async with db.transaction() as tx:
        await schedule.lock_mailbox(tx, run_id)
        if is_overtaken:
            await store.add_first_entry(tx, run_id, "[]")
        taking = asyncio.create_task(schedule.post_and_take(db, [(run_id, Cancelled("admin"))], token, 15))
        await asyncio.to_thread(eventually, lambda: databases.sql(database_url, _BLOCKED))

    [slot], journals = await taking
    assert (slot.token, slot.seq) == (token, int(is_overtaken))
    assert list(journals) == ([] if is_overtaken else [run_id])
    [held], journals = await schedule.post_and_take(db, [(run_id, Cancelled("admin"))], new_id(), 15)
    assert (held.token, len(held.mail), journals) == (token, 2, {})


async def test_a_lease_that_is_taken_while_the_commit_waits_fences_it(db, database_url):
    run, successor = await held_run(db), new_id()

    async with db.transaction() as tx:
        await tx.rows("UPDATE schedule SET token = :token", token=successor)
        committing = commit_each(db, run)
        await asyncio.to_thread(eventually, lambda: databases.sql(database_url, _BLOCKED))

    assert isinstance((await committing)[0], Fenced)
    assert await scheduled(db) == {run.root_id: (successor, 0)}
