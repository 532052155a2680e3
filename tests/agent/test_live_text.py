"""The model's text reaches each stream from its start, once."""

import asyncio

import asyncpg

from sayso.api.runs import TextDelta
from sayso.serialization.jsontext import dumps
from sayso_agent.events.live_text import TextPublisher, TextSubscriber
from sayso_platform.postgres.wakeups import Wakeups
from tests.support import Latch, eventually, say
from tests.support.background import complete
from tests.support.deployment import http


async def test_a_late_stream_gets_the_text_so_far_and_a_resumed_one_only_what_is_new():
    wakeups = Wakeups("agent", None)
    publisher = TextPublisher(wakeups, "run", "step")
    early, late, resumed = (TextSubscriber(wakeups, "run", resumed=each) for each in (False, False, True))
    heard = {early: asyncio.Queue(), late: asyncio.Queue(), resumed: asyncio.Queue()}

    async def text_of(subscriber, pieces):
        return "".join(d.text for d in subscriber.in_order([await heard[subscriber].get() for _ in range(pieces)]))

    with early.subscribed(heard[early].put_nowait), publisher.publishing():
        publisher.add("First ")
        assert await text_of(early, 1) == "First "
        with late.subscribed(heard[late].put_nowait), resumed.subscribed(heard[resumed].put_nowait):
            publisher.add("words")
            texts = [await text_of(early, 1), await text_of(late, 2), await text_of(resumed, 1)]

    assert texts == ["words", "First words", "words"]


def test_a_gap_is_asked_for_and_an_overlap_is_cut():
    wakeups, asked = Wakeups("agent", None), []
    subscriber = TextSubscriber(wakeups, "run", resumed=False)
    pieces = [("cd", 2), ("ab", 0), ("abcd", 0), ("cd", 2), ("from an older replica", None)]

    with wakeups.listening("text wanted run", asked.append):
        heard = [dumps(TextDelta(run_id="run", step_id="s", text=text, offset=offset)) for text, offset in pieces]
        assert [delta.text for delta in subscriber.in_order(heard)] == ["ab", "cd", "from an older replica"]

    assert len(asked) == 1


def test_text_that_comes_while_a_stream_reads_the_database_is_sent_before_it_ends(deploy, workspace_on):
    site = deploy()
    ws = workspace_on(site)
    ws.chat_agent("bot", thinking := Latch(say("The last words")))
    run = ws.admin.start("bot")
    thinking.wait_for_callers()
    blocker = complete(asyncpg.connect(site.database_url))
    complete(blocker.execute("BEGIN; LOCK agent.run_events_heads"))
    waiting = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'agent.run_events_heads'::regclass"

    with http.stream("GET", ws.admin.url(f"/runs/{run.id}/events"), headers=ws.admin.headers) as response:
        eventually(lambda: site.sql(waiting), "the stream to wait for the lock")
        thinking.open()
        run.ends("succeeded")
        complete(blocker.close())
        events = response.read().decode().split("\n\n")

    [text] = [event for event in events if event.startswith("event: text")]
    assert "The last words" in text and events[-2].startswith("event: run")
