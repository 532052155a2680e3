"""Drives a session.

A request that reaches the process holding the session is decided in memory, without the mailbox.
"""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sayso.api.gateway import Call
from sayso.errors import Unavailable
from sayso.serialization import jsontext
from sayso_agent.gateway import store
from sayso_agent.gateway.answers import WITHDRAWN, Answers, unsettled_view, waits_by_step, waits_of
from sayso_agent.gateway.archive import StoredCalls
from sayso_agent.leases import Lease
from sayso_agent.loop import forgetting
from sayso_agent.loop.forgetting import Placed
from sayso_agent.loop.session import OutsideCall, Receipt
from sayso_agent.loop.signals import Aborted, SessionRequest
from sayso_agent.loop.state import RunTree
from sayso_agent.work.driver import Driver, DriverContext
from sayso_agent.work.journal import Entry

LINGER_SECONDS = 1
"""How long a process keeps a session's lease after a request or an answer, since the next one often follows at once."""
_RECORDS_BETWEEN_CHECKPOINTS = 300


@dataclass
class HeldSessions:
    """The sessions that this process holds, and the requests that it has yet to answer."""

    by_run: dict[str, "SessionDriver"] = field(default_factory=dict)
    by_session: dict[bytes, "SessionDriver"] = field(default_factory=dict)
    waiting: dict[str, asyncio.Future[Receipt]] = field(default_factory=dict)


class SessionDriver(Driver):
    def __init__(
        self, context: DriverContext, tree: RunTree, lease: Lease, history: Sequence[Placed], held: HeldSessions
    ) -> None:
        super().__init__(context, tree, lease)
        assert tree.session
        request = tree.request
        self._session, self._held = tree.session, held
        self._session_id = store.session_id(request.key_id, request.agent, request.session)
        self._owner = store.owner_of(request.key_id, request.agent)
        self._answers = Answers(context.effects.templates, context.effects.content)
        self._calls_stored = StoredCalls(self._runtime, self._session_id, tree.root.id, lambda: self._pending.settled)
        self._archive = self._calls_stored
        self._history, self._records_since_checkpoint = list(history), 0
        self._shown: dict[str, object] = {}
        self._changed_calls()
        self._own_requests: set[str] = set()
        self._asked_here: set[str] = set()  # The unsettled calls that a request to this process made or joined.
        self._timer: asyncio.TimerHandle | None = None
        self._is_letting_go = False
        # These two lists belong to the commit in progress.
        self._views: list[Call] = []
        self._marks: list[str] = []
        self._receipts_here: list[Receipt] = []
        self._compaction: forgetting.Compaction | None = None
        held.by_run[tree.root.id] = self
        if not tree.root.ended:
            held.by_session[self._session_id] = self

    @property
    def takes_requests(self) -> bool:
        return not (self._is_letting_go or self._leaving or self.tree.root.ended or self._runtime.stopping.is_set())

    def submit(self, request: SessionRequest) -> None:
        """Queues a request. Its receipt is delivered through `HeldSessions.waiting`."""
        self._own_requests.add(request.id)
        self._signals.append(request)
        self._linger()
        self._woken.set()

    def note_sent(self, call: str) -> None:
        """Notes that a call's answer was delivered. The next commit stores that, within `LINGER_SECONDS`."""
        self._calls_stored.note_sent(call)
        self._linger()

    def _linger(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(LINGER_SECONDS, self._stop_lingering)

    def _stop_lingering(self) -> None:
        self._timer = None
        self.look_for_mail()

    async def run(self, mail: Sequence[str], *, catalog_is_fresh: bool) -> None:
        try:
            await super().run(mail, catalog_is_fresh=catalog_is_fresh)
        finally:
            self._let_go()

    def _let_go(self) -> None:
        self._is_letting_go = True
        if self._timer:
            self._timer.cancel()
        if self._held.by_run.get(self.tree.root.id) is self:
            del self._held.by_run[self.tree.root.id]
        if self._held.by_session.get(self._session_id) is self:
            del self._held.by_session[self._session_id]
        for request_id in list(self._own_requests):
            self._give(Receipt(request_id, "again"))

    async def _hand_over(self, final_mail: Aborted | None, pause_seconds: float) -> None:
        self._is_letting_go = True
        if self._calls_stored.sent:
            with suppress(Unavailable):
                await store.mark_sent(self._runtime.db, self._calls_stored.sent)
        self._let_go()
        await super()._hand_over(final_mail, pause_seconds)

    def _should_suspend(self) -> bool:
        """Once this returns True, new requests go to the mailbox, so that none is left in memory."""
        pending = self._pending
        answers_here = any(receipt.request_id in self._held.waiting for receipt in pending.receipts)
        answers_here |= any(call.id in self._asked_here for call in pending.settled)
        lingers = (self._timer or self._signals or answers_here) and self.takes_requests
        self._is_letting_go = self.tree.at_rest and not lingers
        return self._is_letting_go

    async def _before_commit(self, entry: Entry) -> None:
        decision, run_id, keyring = entry.decision, self.tree.root.id, self._runtime.keyring
        self._views, self._receipts_here, self._marks = [], [], list(self._calls_stored.sent)
        settled = [(call, await self._answers.settled_view(self.tree, call)) for call in decision.settled]
        for call, view in [*self._changed_calls(), *settled]:
            self._views.append(view)
            entry.writes.append((store.WRITE_CALLS, self._row(call, view)))
        for receipt in decision.receipts:
            if receipt.request_id in self._held.waiting:
                self._receipts_here.append(receipt)
            else:
                text = jsontext.dumps(receipt._asdict())
                row = store.ReceiptRow(receipt.request_id, run_id, keyring.seal(text) if receipt.input else text)
                entry.writes.append((store.WRITE_RECEIPTS, row))
        entry.writes += [(store.MARK_SENT, store.SentRow(call)) for call in self._marks]
        entry.writes += [(store.WRITE_CHECKPOINTS, row) for row in self._checkpoint(entry)]

    def _changed_calls(self) -> list[tuple[OutsideCall, Call]]:
        """Returns the unsettled calls that have changed since this method was last called."""
        session, waits, changed = self._session, waits_by_step(self.tree), []
        for call in session.calls.values():
            step = self.tree.steps[call.step_id]
            shown = (step.began, step.id in session.ready, call.was_taken, bool(call.following), waits_of(call, waits))
            if shown != self._shown.get(call.id):
                self._shown[call.id] = shown
                changed.append((call, unsettled_view(session, call, step, shown[-1])))
        return changed

    def _row(self, call: OutsideCall, view: Call) -> store.CallRow:
        body = view.model_dump_json(exclude_defaults=True)
        # What the agent is told of a plan's steps includes their `writeOnly` values, which its calls must carry.
        body = self._runtime.keyring.seal(body) if view.tool == "propose_plan" or call.following else body
        where = (view.run_id, self._session_id, self._owner)
        # A withdrawn call did nothing, so asking for it again makes a new one.
        state = (call.was_taken, view.settled, view.reason != WITHDRAWN)
        return store.CallRow(call.id, *where, call.received.call_id, call.received.fingerprint, *state, body)

    def _checkpoint(self, entry: Entry) -> Iterator[store.CheckpointRow]:
        tree, seq, records = self.tree, entry.advance.next_seq, entry.decision.records
        self._history += [Placed(seq, position, record) for position, record in enumerate(records)]
        self._records_since_checkpoint += len(records)
        is_due = self._records_since_checkpoint >= (1 if entry.advance.suspends else _RECORDS_BETWEEN_CHECKPOINTS)
        self._compaction = (
            forgetting.compact(tree, self._session, self._history) if is_due and not tree.root.ended else None
        )
        if self._compaction:
            text = self._compaction.checkpoint.model_dump_json()
            entries = f"{{{','.join(map(str, self._compaction.checkpoint.needed))}}}"
            yield store.CheckpointRow(
                tree.root.id, seq, entries, self._runtime.keyring.seal(text) if tree.denied else text
            )

    def _after_commit(self, entry: Entry, *, suspended: bool) -> None:
        wakeups = self._runtime.wakeups
        self._is_letting_go = suspended
        self._calls_stored.sent.difference_update(self._marks)
        self._asked_here |= {each.call for each in self._receipts_here if each.call in self._shown and each.call}
        answers_here = bool(self._receipts_here) or any(call.id in self._asked_here for call in entry.decision.settled)
        for call in entry.decision.settled:
            self._asked_here.discard(call.id)
            self._shown.pop(call.id, None)
            self._calls_stored.note_settled(call)
        for view in self._views:
            wakeups.send(f"call {view.id}", view)
        for receipt in entry.decision.receipts:
            if receipt in self._receipts_here:
                self._give(receipt)
            else:
                wakeups.send(f"receipt {receipt.request_id}")
        if answers_here and not suspended:
            self._linger()
        if self._compaction:
            forgetting.forget(self.tree, self._session, self._compaction)
            self._history, self._records_since_checkpoint = self._compaction.needed, 0
            self._stored = {run_id: each for run_id, each in self._stored.items() if run_id in self.tree.runs}
            self._prompters = {run_id: each for run_id, each in self._prompters.items() if run_id in self.tree.runs}

    def _give(self, receipt: Receipt) -> None:
        self._own_requests.discard(receipt.request_id)
        if (waiter := self._held.waiting.get(receipt.request_id)) and not waiter.done():
            waiter.set_result(receipt)
