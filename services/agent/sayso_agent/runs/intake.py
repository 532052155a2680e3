"""Stores admitted requests as runs, many in one transaction. A `requestId` never starts more than one run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from sayso.errors import Conflict
from sayso.serialization import jsontext
from sayso_agent.leases import Lease
from sayso_agent.loop.records import DatabaseRestored, Request, dump_records
from sayso_agent.loop.state import RunTree
from sayso_agent.runs import store
from sayso_agent.work.worker import Worker
from sayso_domain.envelopes import Envelope
from sayso_domain.ids import new_id
from sayso_platform.postgres.database import Database, Transaction
from sayso_platform.service import Runtime
from sayso_platform.tasks import Batcher


@dataclass(frozen=True, slots=True)
class Arrival:
    run_id: str
    key: bytes | None
    outcome: Request | Envelope
    """The admitted request, or the rejection to publish if the key is new."""
    delay_seconds: float = 0
    stored: Request | None = None
    """The request as it is stored, where that differs because its input is sealed."""
    predates_restore: bool = False
    """It may already have started a run, which a restore has forgotten."""


def request_key(workspace: str, user: str | None, request_id: str) -> bytes:
    return hashlib.sha256(jsontext.dumps([workspace, user, request_id]).encode()).digest()


def arrival_of(request: Request, delay_seconds: float = 0) -> Arrival:
    key = request_key(request.workspace, request.user, request.request_id) if request.request_id else None
    return Arrival(new_id(), key, request, delay_seconds)


def _digest(outcome: Request | Envelope) -> bytes | None:
    if not isinstance(outcome, Request):
        return None
    asked = outcome.model_dump(mode="json", exclude={"created_at", "via_kafka", "traceparent"}, exclude_defaults=True)
    return hashlib.sha256(jsontext.canonical(asked).encode()).digest()


class Intake:
    def __init__(self, runtime: Runtime, worker: Worker) -> None:
        self._db, self._worker = runtime.db, worker
        self._arrivals: Batcher[Arrival, bool] = Batcher(self.store)

    async def accept(self, arrival: Arrival) -> str:
        """The id of the new run, or of the one that the same request started before."""
        if await self._arrivals.submit(arrival):
            return arrival.run_id
        earlier = await store.reservation(self._db, arrival.key)
        if earlier.digest is None:
            raise Conflict("That requestId belongs to a run that was erased, or to a request that was rejected.")
        if earlier.digest != _digest(arrival.outcome):
            raise Conflict("That requestId has already started a run, with another body.")
        return str(earlier.run_id)

    async def store(self, arrivals: list[Arrival]) -> list[bool]:
        """Returns whether each request was new. The caller must just have brought the catalog view up to date."""
        worker, token, good_until = self._worker, new_id(), self._worker.good_until()
        with worker.room_for(len(arrivals)) as room:
            if any(arrival.key or arrival.predates_restore for arrival in arrivals):
                async with self._db.transaction() as tx:
                    new = await _reserve(tx, arrivals)
                    taken = await self._insert(tx, new, token, room)
                    for arrival in (arrival for arrival in new if arrival.predates_restore):
                        await store.add_first_entry(tx, arrival.run_id, dump_records([DatabaseRestored()]))
            else:
                new = arrivals
                taken = await self._insert(self._db, new, token, room)
            for run_id, request in taken.items():
                worker.drive(RunTree(run_id, request), Lease(run_id, token, 0, good_until), catalog_is_fresh=True)
        if len(taken) < len(new):
            worker.note_queued()
        stored = {arrival.run_id for arrival in new}
        return [arrival.run_id in stored for arrival in arrivals]

    async def _insert(
        self, db: Database | Transaction, arrivals: Sequence[Arrival], token: str, room: int
    ) -> dict[str, Request]:
        """Inserts the runs, and returns those that start under this process's lease instead of in the queue."""
        rows, taken = [], dict[str, Request]()
        for arrival in arrivals:
            if isinstance(request := arrival.outcome, Request):
                if len(taken) < room and not (arrival.delay_seconds or arrival.predates_restore):
                    taken[arrival.run_id] = request
                due = (token, self._worker.lease_seconds) if arrival.run_id in taken else (None, arrival.delay_seconds)
                where = (arrival.run_id, request.workspace, request.user_id, request.agent, request.conversation_id)
                rows.append(
                    store.NewRun(*where, (arrival.stored or request).model_dump_json(exclude_defaults=True), *due)
                )
        await store.add(db, rows)
        return taken


async def _reserve(tx: Transaction, arrivals: Sequence[Arrival]) -> list[Arrival]:
    first = {arrival.key: arrival for arrival in reversed(arrivals) if arrival.key}
    rows = [(key, arrival.run_id, _digest(arrival.outcome)) for key, arrival in first.items()]
    reserved = await store.reserve(tx, rows)
    new = [arrival for arrival in arrivals if not arrival.key or arrival.run_id in reserved]
    for arrival in new:
        if isinstance(arrival.outcome, Envelope):
            tx.publish(arrival.outcome)
    return new
