"""Routes an external agent's requests to the process that holds its session, and returns the answers."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sayso.api.gateway import Call, CallRequest
from sayso.errors import Conflict, NotFound, TooManyRequests, Unavailable
from sayso.serialization import jsontext
from sayso_agent.gateway import store
from sayso_agent.gateway.driver import HeldSessions
from sayso_agent.loop.external import MOST_UNSETTLED
from sayso_agent.loop.session import Receipt
from sayso_agent.loop.signals import CallRequested, EndRequested, ResultReported, SessionRequest
from sayso_agent.runs.admission import session_request
from sayso_agent.runs.reading import LOOK_AGAIN_SECONDS
from sayso_agent.tools.outcomes import Outcome
from sayso_agent.work.sealing import sealed_mail
from sayso_agent.work.worker import Worker
from sayso_domain.ids import new_id
from sayso_platform import faults
from sayso_platform.faults import Fault
from sayso_platform.http.routing import Identity
from sayso_platform.postgres.wakeups import Watch
from sayso_platform.service import Runtime

_AGAIN_SECONDS = 0.02
_STOPPING_SECONDS = 3
_NO_RECEIPT = "The session has not taken this request yet. It may still do so. Ask again: that repeats nothing."


class Requester(NamedTuple):
    """The sender of one HTTP request."""

    identity: Identity
    agent: str
    has_left: Callable[[], Awaitable[bool]]

    @property
    def owner(self) -> bytes:
        return store.owner_of(self.identity.key.id, self.agent)

    def session_id(self, name: str) -> bytes:
        return store.session_id(self.identity.key.id, self.agent, name)

    async def must_be_waiting(self) -> None:
        """A caller that gave up may have asked again, been answered and ended its session. Its old request must then
        start neither a call nor a run.
        """
        if await self.has_left():
            raise Unavailable("The caller has closed the connection.")


class Sessions:
    def __init__(self, runtime: Runtime, worker: Worker, held: HeldSessions) -> None:
        self._runtime, self._worker, self._held = runtime, worker, held
        # This is long enough for another replica to take over from one that has died.
        self._receipt_seconds = runtime.settings.lease_seconds + 15

    async def call(self, requester: Requester, asked: CallRequest, wait: float) -> Call:
        """Passes the call through the gate, and then waits up to `wait` seconds for it to be allowed or settled."""
        deadline, fingerprint = _now() + wait, self._runtime.keyring.digest([asked.tool, asked.input])
        request = CallRequested("", asked.tool, jsontext.dumps(asked.input), fingerprint, asked.call_id, asked.note)
        give_up, run_id = deadline + self._receipt_seconds, None
        while _now() < give_up:
            request = replace(request, id=new_id())
            with self._runtime.wakeups.watch(f"call {request.id}") as watch:
                receipt = await self._send(requester, run_id or await self._run_of(requester, asked.session), request)
                _refuse_if_rejected(receipt)
                if receipt.call is None or receipt.verdict == "again":
                    await asyncio.sleep(_AGAIN_SECONDS)
                    continue
                until = 0 if receipt.verdict == "allowed" else deadline
                if receipt.call == request.id:
                    call = await self._follow(requester, receipt.call, watch, until)
                else:
                    call = await self.read(requester, receipt.call, until - _now())
            if receipt.verdict == "allowed":
                faults.reach(Fault.INTENT_COMMITTED_BUT_NOT_SENT, "agent")
                return _allowed(call, receipt)
            if call.status != "ready":
                return call
            request, run_id = replace(request, joins=call.id), call.run_id
        raise Unavailable(_NO_RECEIPT)

    async def read(self, requester: Requester, call_id: str, wait: float) -> Call:
        """Returns the call once it is ready or settled, or in its current state after `wait` seconds."""
        with self._runtime.wakeups.watch(f"call {call_id}") as watch:
            return await self._follow(requester, call_id, watch, _now() + wait)

    async def report(self, requester: Requester, call_id: str, outcome: Outcome) -> Call:
        call, was_taken = await self._stored(requester, call_id)
        if not was_taken:
            raise Conflict("Only a caller action takes a result, and only after an answer has said `allowed`.")
        if not call.settled:
            await self._send_until_taken(requester, call.run_id, ResultReported("", call_id, outcome))
        return await self.read(requester, call_id, 0)

    async def end(self, requester: Requester, session: str) -> str:
        """Ends the session, and returns the id of its run."""
        if (latest := await store.latest_run(self._runtime.db, requester.session_id(session))) is None:
            raise NotFound("There is no such session. A session begins with its first call.")
        if not latest.ended:
            await self._send_until_taken(requester, latest.run_id, EndRequested(""))
        return str(latest.run_id)

    async def deliver(self, requester: Requester, call: Call, send: Callable[[], Awaitable[None]]) -> None:
        """Sends a settled call's answer, and records that it was sent. Until then an identical request joins the call.

        The record is written after the answer, so a crash between them repeats an answer and never a side effect. The
        caller's next request can arrive before that record. The session's holder knows what it has sent, and any other
        replica first marks the call as being sent, which makes an identical request wait.
        """
        db = self._runtime.db
        if not ((driver := self._held.by_run.get(call.run_id)) and driver.takes_requests):
            await store.mark_sending(db, call.id)
        faults.reach(Fault.CALL_SETTLED_BUT_NOT_ANSWERED, "agent")
        if await requester.has_left():
            return
        await send()
        faults.reach(Fault.ANSWERED_BUT_NOT_RECORDED, "agent")
        if (driver := self._held.by_run.get(call.run_id)) and driver.takes_requests:
            driver.note_sent(call.id)
        else:
            with suppress(Unavailable):
                await store.mark_sent(db, [call.id])

    async def _run_of(self, requester: Requester, session: str) -> str:
        """Returns the id of the session's run, starting one if there is none."""
        db, session_id = self._runtime.db, requester.session_id(session)
        if (driver := self._held.by_session.get(session_id)) and driver.takes_requests:
            return driver.tree.root.id
        while (latest := await store.latest_run(db, session_id)) is None or latest.ended:
            await requester.must_be_waiting()
            who, run_id = requester.identity, new_id()
            request = session_request(who.workspace, who.user, who.key, requester.agent, session)
            if await store.begin_run(db, session_id, run_id, request, latest.run_id if latest else None):
                return run_id
        return str(latest.run_id)

    async def _send_until_taken(self, requester: Requester, run_id: str, request: SessionRequest) -> None:
        while (await self._send(requester, run_id, replace(request, id=new_id()))).verdict == "again":
            await asyncio.sleep(_AGAIN_SECONDS)

    async def _send(self, requester: Requester, run_id: str, request: SessionRequest) -> Receipt:
        if isinstance(request, CallRequested):
            await requester.must_be_waiting()
        receipt = self._held.waiting[request.id] = asyncio.Future[Receipt]()
        try:
            async with asyncio.timeout(self._receipt_seconds):
                if (driver := self._held.by_run.get(run_id)) and driver.takes_requests:
                    driver.submit(request)
                    return await receipt
                return await self._send_as_mail(run_id, request, receipt)
        except TimeoutError:
            raise Unavailable(_NO_RECEIPT) from None
        finally:
            del self._held.waiting[request.id]

    async def _send_as_mail(self, run_id: str, request: SessionRequest, receipt: asyncio.Future[Receipt]) -> Receipt:
        """If nobody holds the session, this process takes it. Otherwise its holder leaves the receipt in a table."""
        runtime, sent_at = self._runtime, _now()
        with runtime.wakeups.watch(f"receipt {request.id}") as watch:
            receipt.add_done_callback(watch.receive)
            if not await self._worker.deliver([(run_id, sealed_mail(runtime.keyring, request))]):
                return Receipt(request.id, "ended", request.joins if isinstance(request, CallRequested) else None)
            while not (runtime.stopping.is_set() and _now() > sent_at + _STOPPING_SECONDS):
                await watch.wait(LOOK_AGAIN_SECONDS / 4)
                if receipt.done():
                    return receipt.result()
                if text := await store.take_receipt(runtime.db, request.id):
                    return Receipt(**jsontext.loads(runtime.keyring.unsealed_object(text)))
        raise Unavailable(_NO_RECEIPT)

    async def _follow(self, requester: Requester, call_id: str, watch: Watch, deadline: float) -> Call:
        heard = watch.take()
        while True:
            # In the process that holds the session, the wakeup carries the call, which saves a query.
            call = heard[-1] if heard and isinstance(heard[-1], Call) else (await self._stored(requester, call_id))[0]
            if call.settled or call.status == "ready" or _now() >= deadline or self._runtime.stopping.is_set():
                return call
            heard = await watch.wait(min(deadline - _now(), LOOK_AGAIN_SECONDS))

    async def _stored(self, requester: Requester, call_id: str) -> tuple[Call, bool]:
        """The call, and whether its caller has taken it."""
        if (row := await store.read_call(self._runtime.db, requester.owner, call_id)) is None:
            raise NotFound("There is no such call.")
        return Call.model_validate_json(self._runtime.keyring.unsealed_object(row.body)), row.was_taken


def _now() -> float:
    return asyncio.get_running_loop().time()


def _refuse_if_rejected(receipt: Receipt) -> None:
    if receipt.verdict == "conflict":
        raise Conflict("That callId already names a call of this session, with another tool or input.")
    if receipt.verdict == "too_many":
        raise TooManyRequests(f"The session has {MOST_UNSETTLED} unsettled calls. Wait for some of them, or end it.")


def _allowed(call: Call, receipt: Receipt) -> Call:
    told = "This call is allowed. Carry it out once, with this input, and then report its result."
    allowed = {"status": "allowed", "input": receipt.input, "message": told, "waiting_on": []}
    # If the call timed out before this answer could be sent, the caller may no longer carry it out.
    return call.model_copy(update=allowed) if call.status == "running" else call
