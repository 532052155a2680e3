"""Advances one root run while this process holds its lease. A call is sent only after its decision has committed."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sayso.api.plans import PlanProposal
from sayso.errors import Unavailable
from sayso.serialization import jsontext
from sayso_agent.budgets.ledger import RunLedger
from sayso_agent.leases import Lease
from sayso_agent.loop.decide import decide, left_behind, next_deadline, report_progress
from sayso_agent.loop.environment import Archive, Environment
from sayso_agent.loop.public import progress_of
from sayso_agent.loop.records import UnknownFormat
from sayso_agent.loop.signals import Aborted, CallReturned, Mail, Signal, TimePassed, TurnFailed, load_mail
from sayso_agent.loop.state import RunTree
from sayso_agent.loop.transition import Decision, SendCall, TakeTurn
from sayso_agent.prompts.builder import Prompter
from sayso_agent.tools.outcomes import Outcome
from sayso_agent.work import pauses, schedule
from sayso_agent.work.effects import Effects
from sayso_agent.work.history import read_at_start
from sayso_agent.work.journal import Entry, Fenced, Journal
from sayso_agent.work.plugin_results import ask_plugins, run_context
from sayso_agent.work.schedule import Advance
from sayso_agent.work.sealing import sealed_records, unsealed_mail
from sayso_agent.work.spans import write_spans
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import new_id
from sayso_platform import faults
from sayso_platform.faults import Fault
from sayso_platform.tasks import Background, Batcher, retry_on_outage
from sayso_platform.telemetry import tracing
from sayso_platform.timeslice import yield_if_due

log = logging.getLogger(__name__)

UNREADABLE_PAUSE_SECONDS = 2
"""How long a run that this release cannot read stays out of the queue before any replica may try it again."""
_PROGRESS_SECONDS = 1
"""While a plan makes one call after another, its steps' outcomes go to the approvals service only this often."""
_NOT_SENT = Outcome("unsent", "the run was handed over or ended first")
_PAUSED = Outcome("unsent", "the run was paused first")


@dataclass(frozen=True)
class DriverContext:
    """What all the drivers of a process share."""

    effects: Effects
    journal: Journal
    post: Callable[[str, Mail], asyncio.Future[None]]
    renewals: "Batcher[Driver, None]"


class Driver:
    def __init__(self, context: DriverContext, tree: RunTree, lease: Lease) -> None:
        self.tree, self.lease = tree, lease
        self._context, self._runtime = context, context.effects.runtime
        self._signals: deque[Signal] = deque()
        self._woken = asyncio.Event()
        self._mail_announced = False
        self._mail_read = 0
        self._pending = Decision()
        self._stored = {run.id: jsontext.dumps(progress_of(tree, run)) for run in tree.live.values() if lease.seq}
        self._reported_at = time.time()
        self._prompters: dict[str, Prompter] = {}
        self._turns: dict[str, asyncio.Task[None]] = {}
        self._has_new_turn = False
        self._calls = Background()
        # If this process gives up the lease, the next holder must be told of results that were not committed, and of
        # calls that were committed but not sent.
        self._unsaved: dict[str, CallReturned] = {}
        self._decided: list[str] = []
        self._leaving = False
        self._evaluator = self._runtime.evaluator(tree.request.workspace)
        self._archive: Archive | None = None
        self._ledger = RunLedger(context.effects.budgets, lease)

    def look_for_mail(self, _detail: object = None) -> None:
        self._mail_announced = True
        self._woken.set()

    def reconsider(self) -> None:
        self._signals.append(TimePassed())
        self._woken.set()

    async def run(self, mail: Sequence[str], *, catalog_is_fresh: bool) -> None:
        final_mail: Aborted | None = None
        pause_seconds = 0
        try:
            with self._runtime.wakeups.listening(f"mail {self.lease.root_id}", self.look_for_mail):
                if await self._drive(mail, catalog_is_fresh):
                    return
        except Fenced:
            log.warning("Run %s is no longer this process's.", self.lease.root_id)
        except UnknownFormat as error:
            log.warning("Run %s is left for another replica. %s", self.lease.root_id, error.message)
            pause_seconds = UNREADABLE_PAUSE_SECONDS
        except Exception as error:
            log.exception("Run %s cannot go on.", self.lease.root_id)
            # The pause prevents a tight loop if the attempt to mark the run as failed also fails.
            final_mail, pause_seconds = Aborted(type(error).__name__), 1
        finally:
            for turn in self._turns.values():
                turn.cancel()
        await self._hand_over(final_mail, pause_seconds)

    async def _drive(self, mail: Sequence[str], catalog_is_fresh: bool) -> bool:
        """Returns True once the run is suspended or has ended, and False if the process is stopping."""
        orphans = left_behind(self.tree)
        if orphans and (binding := self.tree.binding):
            self._pending.progressed[binding.plan_id] = binding  # The last holder may not have reported it.
        if not catalog_is_fresh:
            await retry_on_outage(self._runtime.catalog.catch_up)
        # Mail is read first, because it may hold the result of a call that would otherwise count as an unknown outcome.
        await self._read_mail(mail)
        self._signals += [*orphans, TimePassed()]
        while True:
            await self._decide_all()
            has_news = self._pending.records or self._pending.receipts or self._mail_read or self._mail_announced
            if (suspends := self._should_suspend()) or has_news:
                if await self._commit_and_call(suspends=suspends):
                    return True
            elif self._runtime.stopping.is_set():
                return False
            else:
                await self._wait_for_signal()

    async def _decide_all(self) -> None:
        while self._signals and not self._runtime.stopping.is_set():
            await self._decide(self._signals.popleft())
            if self._has_new_turn and not self._signals and not self._pending.calls:
                # Yield once, so that a model reply that is ready immediately goes into the same commit.
                self._has_new_turn = False
                await asyncio.sleep(0)
            elif self._signals:
                await yield_if_due()

    async def _decide(self, signal: Signal) -> None:
        """A model turn that the decision asks for starts at once. It need not wait for the commit, because repeating it
        is harmless.
        """
        runtime, tree = self._runtime, self.tree
        workspace = await self._workspace()
        plugin_results = await ask_plugins(runtime.plugins, tree, signal, workspace)
        if tree.root.status == "queued" and tree.request.conversation_id:
            recent_skills, until = await retry_on_outage(lambda: read_at_start(runtime.db, tree))
            plugin_results = replace(plugin_results, recent_skills=recent_skills, history_until=until)
        validate_plan = self._validate_plan if runtime.plugins.plan_validators else None
        awaited = (self._evaluator, validate_plan, self._archive, self._ledger)
        env = Environment(workspace, time.time(), plugin_results, new_id, runtime.keyring.digest, *awaited)
        decision = await decide(tree, signal, env)
        self._pending.absorb(decision)
        for call in decision.calls:
            self._unsaved[call.attempt_id] = CallReturned(call.step.id, call.attempt_id, _NOT_SENT)
        for step_id in [step_id for step_id in self._turns if tree.steps[step_id].finished_at is not None]:
            self._turns.pop(step_id).cancel()
        for turn in decision.turns:
            self._turns[turn.step.id] = asyncio.create_task(self._take_turn(turn, workspace))
        if isinstance(signal, CallReturned):
            self._decided.append(signal.attempt_id)
        self._has_new_turn |= bool(decision.turns)

    async def _validate_plan(self, plan: PlanProposal) -> str | None:
        return await self._runtime.plugins.object_to(plan, run_context(self.tree, self.tree.root))

    async def _workspace(self) -> Workspace:
        try:
            return self._context.effects.workspace(self.tree.request.workspace)
        except Unavailable:
            return await retry_on_outage(self._current_workspace)

    async def _current_workspace(self) -> Workspace:
        return self._context.effects.workspace(self.tree.request.workspace)

    async def _read_mail(self, mail: Sequence[str]) -> None:
        # An abort is handled first, because one of the other items may be what caused it.
        for mail_item in sorted(map(load_mail, mail), key=lambda mail_item: not isinstance(mail_item, Aborted)):
            await self._decide(unsealed_mail(self._runtime.keyring, mail_item))
            await yield_if_due()
        self._mail_read = len(mail)

    def _should_suspend(self) -> bool:
        return self.tree.at_rest

    async def _before_commit(self, entry: Entry) -> None:
        """A hook for `SessionDriver`, which adds its own writes to the entry."""

    def _after_commit(self, entry: Entry, *, suspended: bool) -> None:
        """A hook for `SessionDriver`, which answers its callers."""

    async def _commit_and_call(self, *, suspends: bool = False) -> bool:
        """Returns True if the run was suspended or has ended."""
        tree, lease, decision, decided = self.tree, self.lease, self._pending, self._decided
        self._pending, self._decided, self._mail_announced = Decision(), [], False
        if decision.progressed:
            self._report_or_keep(decision)
        workspace = await self._workspace()
        records = await retry_on_outage(lambda: sealed_records(self._runtime, workspace, tree.request, decision))
        # An external agent may still report on a call after its session has ended.
        over = tree.root.ended and not tree.in_flight
        deadline = next_deadline(tree, workspace) if suspends and not over else None
        advance = Advance(
            root_id=lease.root_id,
            token=lease.token,
            seq=lease.seq,
            next_seq=lease.seq + bool(decision.records),
            mail_read=self._mail_read,
            suspends=suspends,
            over=over,
            sleep_seconds=deadline and deadline - time.time(),
        )
        writes = [*self._ledger.take_writes(), *pauses.writes_for(tree, workspace)]
        entry = Entry(tree, advance, decision, records, self._stored, writes)
        await self._before_commit(entry)
        mail = await retry_on_outage(lambda: self._context.journal.commit(entry))
        lease.seq, self._mail_read = advance.next_seq, 0
        write_spans(self._runtime, tree, decision.records)
        self._after_commit(entry, suspended=suspends and not mail)
        for attempt_id in decided:
            self._unsaved.pop(attempt_id, None)
        if mail:
            # Mail is read before the calls are sent, because a cancel that committed first must stop them.
            await retry_on_outage(self._runtime.catalog.catch_up)
            await self._read_mail(mail)
        for call in decision.calls:
            del self._unsaved[call.attempt_id]
            self._calls.spawn(self._send(call))
        if decision.unfinished:
            self._signals.append(TimePassed())
        return suspends and not mail

    def _report_or_keep(self, decision: Decision) -> None:
        """A report can wait for a later commit if the run is only waiting for calls, which may return at once."""
        now = time.time()
        if self._turns or self.tree.at_rest or self.tree.root.ended or now >= self._reported_at + _PROGRESS_SECONDS:
            report_progress(self.tree, decision)
            self._reported_at = now
        else:
            self._pending.progressed = decision.progressed

    async def _wait_for_signal(self) -> None:
        deadline = next_deadline(self.tree, await self._workspace())
        if self._pending.progressed:
            deadline = min(deadline or math.inf, self._reported_at + _PROGRESS_SECONDS)
        if self._signals or self._mail_announced or self._runtime.stopping.is_set():
            return
        self._woken.clear()
        timer = deadline and asyncio.get_running_loop().call_later(max(0, deadline - time.time()), self._woken.set)
        try:
            await self._woken.wait()
        finally:
            if timer:
                timer.cancel()
        if not (self._signals or self._mail_announced):
            # The deadline has come. Commit first, which reads the mailbox, so that a timely answer is not seen as late.
            await self._commit_and_call()
            self._signals.append(TimePassed())

    async def _take_turn(self, turn: TakeTurn, workspace: Workspace) -> None:
        try:
            signal = await self._context.effects.take_turn(self.tree, turn, workspace, self._prompters)
        except Exception as error:
            log.exception("The prompt of run %s could not be built.", turn.step.run.id)
            signal = TurnFailed(turn.step.id, f"The prompt could not be built ({type(error).__name__}).")
        faults.reach(Fault.MODEL_REPLIED_BUT_NOT_RECORDED, "agent")
        self._signals.append(signal)
        self._woken.set()

    async def _send(self, call: SendCall) -> None:
        attempts, outcome = call.step.attempts, _NOT_SENT
        if attempts and attempts.count > 1:
            await asyncio.sleep(min(0.25 * attempts.count, 2))
        faults.reach(Fault.INTENT_COMMITTED_BUT_NOT_SENT, "agent")
        may_send = await self._holds_lease() and not call.step.run.ended
        if may_send and self._context.effects.is_paused(self.tree, call.step.run):
            outcome = _PAUSED  # The commit of the intent can take any time, and a pause may have begun meanwhile.
        elif may_send:
            with tracing.inside(self.tree.request.traceparent, call.step.id):
                outcome = await self._context.effects.send(self.tree, call)
            faults.reach(Fault.CALL_RETURNED_BUT_NOT_RECORDED, "agent")
            if call.step.began.undoes:
                faults.reach(Fault.UNDOING_RETURNED_BUT_NOT_RECORDED, "agent")
            elif call.step.parent and call.step.parent.type == "ForEach" and call.step.began.slot:
                faults.reach(Fault.LATER_ITEM_RETURNED_BUT_NOT_RECORDED, "agent")
        returned = CallReturned(call.step.id, call.attempt_id, outcome)
        if self._leaving:
            await self._post(returned)
        else:
            self._unsaved[call.attempt_id] = returned
            self._signals.append(returned)
            self._woken.set()

    async def _holds_lease(self) -> bool:
        if time.monotonic() >= self.lease.good_until:
            await retry_on_outage(lambda: self._context.renewals.submit(self))
        return time.monotonic() < self.lease.good_until

    async def _post(self, mail_item: Mail) -> None:
        await retry_on_outage(lambda: self._context.post(self.lease.root_id, mail_item))

    async def _hand_over(self, final_mail: Aborted | None, pause_seconds: float) -> None:
        """Leaves every result in the mailbox for the next holder, so that none becomes an unknown outcome."""
        self._leaving = True
        for returned in list(self._unsaved.values()):
            await self._post(returned)
        if final_mail:
            await self._post(final_mail)
        await self._calls.finish(None)
        with suppress(Unavailable):
            await schedule.release(self._runtime.db, self.lease, after_seconds=pause_seconds)
            self._runtime.wakeups.send("queued")
