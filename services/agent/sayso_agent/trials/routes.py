"""The routes under /policy-trials."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from sayso import limits
from sayso.api.events import TrialData
from sayso.api.policy import PolicyTrial, TrialProgress, TrialRequest
from sayso.errors import Invalid, SaysoError, Unavailable
from sayso.serialization import jsontext
from sayso.serialization.wire import Problem
from sayso_agent.trials.running import TrialRunner
from sayso_domain.ids import utcnow
from sayso_platform.http.routing import Caller, Identity, api_router, intake, json_response
from sayso_platform.http.scopes import for_scopes
from sayso_platform.service import Runtime

_SECONDS_BETWEEN_REPORTS = 0.25
_STREAM = "text/event-stream"


def routes(runtime: Runtime) -> APIRouter:
    router = api_router(runtime, tag="policy trials", scopes=for_scopes("manage"))
    turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run_and_audit(caller: Identity, request: TrialRequest, runner: TrialRunner) -> PolicyTrial:
        # A workspace's trials take turns, so that several cost a process no more than one does.
        async with turns[caller.workspace.name]:
            trial = await runner.run()
        tried = TrialData(
            actor=caller.user.name,
            tool_policy=[rule.name for rule in request.tool_policy],
            budgets=[budget.name for budget in request.budgets],
            since=request.since,
            calls=trial.calls,
            changed=sum(total.calls for total in trial.totals),
        )
        async with runtime.db.transaction() as tx:
            tx.audit(caller.workspace.name, "policy.tried", tried)
        return trial

    async def reports(
        caller: Identity, request: TrialRequest, runner: TrialRunner
    ) -> AsyncGenerator[TrialProgress | PolicyTrial]:
        """Yields the progress a few times a second, and then the result. Closing the generator stops the trial."""
        work = asyncio.create_task(run_and_audit(caller, request, runner))
        try:
            while not work.done():
                if runtime.stopping.is_set():
                    raise Unavailable("This process is stopping. Start the trial again.")
                yield runner.progress
                await asyncio.wait([work], timeout=_SECONDS_BETWEEN_REPORTS)
            yield work.result()
        finally:
            work.cancel()

    @router.post("/policy-trials", response_model=PolicyTrial, responses={200: {"content": {_STREAM: {}}}})
    @intake(most_bytes=limits.DOCUMENT_BYTES, for_readers=True, model=TrialRequest)
    async def try_policy(caller: Caller, trial: TrialRequest, request: Request) -> Response:
        """Judges past calls as if these items had been applied, and changes nothing.

        With `Accept: text/event-stream` it sends `progress` events, and then a `result` or an `error`.
        """
        caller.must_be_admin("try a policy")
        if trial.since and trial.since > utcnow():
            raise Invalid("since: this time is in the future, so no call has been made since.")
        coming = reports(caller, trial, TrialRunner(runtime, caller.workspace, trial))
        if _STREAM in request.headers.get("accept", ""):
            headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
            return StreamingResponse(_as_events(coming), media_type=_STREAM, headers=headers)
        async with aclosing(coming):
            async for report in coming:
                if isinstance(report, PolicyTrial):
                    return json_response(report)
                if await request.is_disconnected():
                    break
        raise ClientDisconnect

    return router


async def _as_events(reports: AsyncGenerator[TrialProgress | PolicyTrial]) -> AsyncIterator[str]:
    try:
        async with aclosing(reports):
            async for report in reports:
                yield _event("result" if isinstance(report, PolicyTrial) else "progress", report)
    except SaysoError as error:
        yield _event("error", Problem.of(error))


def _event(name: str, data: object) -> str:
    return f"event: {name}\ndata: {jsontext.dumps(data)}\n\n"
