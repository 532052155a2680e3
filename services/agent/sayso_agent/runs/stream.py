"""A run's changes as server-sent events. An event's id is the number of the journal entry that caused it."""

from collections.abc import AsyncIterator
from contextlib import suppress

from sayso.api.runs import Run
from sayso.errors import SaysoError
from sayso.serialization import jsontext
from sayso_agent.events.live_text import TextSubscriber
from sayso_agent.events.store import EventStore
from sayso_agent.loop.public import Progress
from sayso_agent.runs.reading import LOOK_AGAIN_SECONDS, Found, Reader
from sayso_platform.http.routing import Identity
from sayso_platform.postgres.database import Row
from sayso_platform.service import Runtime

_PAST_EVERY_PLACE = 2**31 - 1


async def stream(
    runtime: Runtime, reader: Reader, store: EventStore, caller: Identity, found: Found, seen: int
) -> AsyncIterator[str]:
    """Streams until the run ends.

    If the process stops or loses Postgres first, the stream ends and the client reconnects.
    """
    wakeups, root_id, run_id = runtime.wakeups, found.root_id, found.run.id
    entry, place, look = min(seen, _PAST_EVERY_PLACE), _PAST_EVERY_PLACE, True
    live_text = TextSubscriber(wakeups, run_id, resumed=seen > 0)
    with wakeups.watch(f"steps {root_id}") as watch, live_text.subscribed(watch.receive), suppress(SaysoError):
        while _still_authorized(runtime, caller):
            if look:
                await store.catch_up(root_id)
                run = (await reader.find(caller, run_id)).run
                # A batch is read only when the one before has been sent, so a slow client costs one batch of memory.
                while events := await store.after(run_id, entry, place):
                    text, entry, place = "".join(_text(e, run) for e in events), events[-1].entry, events[-1].place
                    del events
                    # Text that came during the read goes first, since these events may end the run.
                    if None in (heard := watch.take()):
                        watch.receive(None)  # The next wait must still return at once.
                    yield _text_events(live_text, heard) + text
                if run.ended and await store.has_ended_by(run_id, entry):
                    return
            heard = await watch.wait(LOOK_AGAIN_SECONDS * 2)
            look = not heard or None in heard
            yield _text_events(live_text, heard) or ": waiting\n\n"


def _text_events(live_text: TextSubscriber, heard: list[str | None]) -> str:
    deltas = live_text.in_order(filter(None, heard))
    return "".join(f"event: text\ndata: {jsontext.dumps(delta)}\n\n" for delta in deltas)


def _text(event: Row, run: Run) -> str:
    # Only an entry's last event carries the id, so a client that is cut off in mid-entry gets the whole entry again.
    end = f"id: {event.entry}\n\n" if event.ends_entry else "\n"
    if event.step_id:
        return f"event: step\ndata: {event.body}\n{end}"
    if event.entry != run.version:
        if event.body is None:
            return end
        then = Progress.model_validate_json(event.body)
        run = Run(**dict(run) | dict(then) | {"version": event.entry})
    return f"event: run\ndata: {jsontext.dumps(run)}\n{end}"


def _still_authorized(runtime: Runtime, caller: Identity) -> bool:
    workspace = runtime.catalog.current(caller.workspace.name)
    signed_in = workspace and workspace.keys.get(caller.key.id) == caller.key and workspace.active_user(caller.user.id)
    return bool(signed_in) and not runtime.stopping.is_set()
