"""A run's changes as server-sent events. An event's id is the number of the journal entry that caused it."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress

from sayso import jsontext
from sayso.errors import SaysoError
from sayso.runtime.http.routing import Identity
from sayso.runtime.service import Runtime
from sayso_agent.loop import records
from sayso_agent.loop.public import progress_of, request_of, run_view, step_view
from sayso_agent.loop.state import Step, Tree, evolve
from sayso_agent.runs.reading import LOOK_AGAIN_SECONDS

_REQUEST = "SELECT request FROM runs WHERE id = :root_id"
_ENTRIES = "SELECT seq, records FROM journal WHERE root_id = :root_id AND seq > :seq ORDER BY seq"


class _Replay:
    """Folds the journal an entry at a time, and says what each changed in one run."""

    def __init__(self, tree: Tree, run_id: str) -> None:
        self.tree, self.seq = tree, 0
        self._run_id = run_id
        self._progress: object = None

    @property
    def is_over(self) -> bool:
        run = self.tree.runs.get(self._run_id)
        return bool(run and run.ended and not run.open)

    def events(self, seq: int, entry: str) -> Iterator[tuple[str, object]]:
        tree, changed = self.tree, dict[str, Step]()
        for record in records.load_records(entry):
            step_id = (
                tree.waits[record.id].step if isinstance(record, records.WaitClosed) else getattr(record, "step", None)
            )
            evolve(tree, record)
            if step_id and tree.steps[step_id].run.id == self._run_id:
                changed[step_id] = tree.steps[step_id]
        self.seq = seq
        for step in sorted(changed.values(), key=lambda step: step.seq):
            yield "step", step_view(step)
        if (run := tree.runs.get(self._run_id)) and (progress := progress_of(tree, run)) != self._progress:
            self._progress, parent_id = progress, run.parent.id if run.parent else None
            yield "run", run_view(run.id, seq, request_of(tree, run), progress, tree.request, parent_id)


async def stream(runtime: Runtime, caller: Identity, root_id: str, run_id: str, seen: int) -> AsyncIterator[str]:
    """Ends with the run. It also ends if the process stops or loses Postgres, and the client then connects again."""
    hints, db = runtime.hints, runtime.db
    with hints.watch(f"steps {root_id}") as watch, hints.listening(f"text {run_id}", watch.hear), suppress(SaysoError):
        if (row := await db.one(_REQUEST, root_id=root_id)) is None:
            return
        replay, look = _Replay(Tree(root_id, records.Request.model_validate_json(row.request)), run_id), True
        while _still_welcome(runtime, caller):
            for entry in await db.rows(_ENTRIES, root_id=root_id, seq=replay.seq) if look else ():
                events = [f"event: {name}\ndata: {jsontext.dumps(data)}\n" for name, data in replay.events(*entry)]
                # Only an entry's last event has the id, so a client that is cut off in between gets them all again.
                if events and entry.seq > seen:
                    yield "\n".join(events) + f"id: {entry.seq}\n\n"
            if replay.is_over:
                return
            heard = await watch.wait(LOOK_AGAIN_SECONDS * 2)
            look = not heard or None in heard
            yield "".join(f"event: text\ndata: {text}\n\n" for text in heard if text) or ": waiting\n\n"


def _still_welcome(runtime: Runtime, caller: Identity) -> bool:
    workspace = runtime.catalog.current(caller.workspace.name)
    signed_in = workspace and caller.key.hash in workspace.keys_by_hash and workspace.active_user(caller.user.id)
    return bool(signed_in) and not runtime.stopping.is_set()
