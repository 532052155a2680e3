"""The gateway's routes."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from sayso import limits
from sayso.api.gateway import Call, CallRequest, CallResult, GatewayTools, SessionEnd
from sayso.api.runs import Run
from sayso.errors import Invalid
from sayso_agent.gateway.answers import with_message
from sayso_agent.gateway.driver import HeldSessions
from sayso_agent.gateway.sessions import Requester, Sessions
from sayso_agent.gateway.tools import tools_for
from sayso_agent.runs.admission import runnable_agent
from sayso_agent.runs.reading import Reader
from sayso_agent.tools.results import failure_outcome, succeeded
from sayso_agent.work.effects import Effects
from sayso_agent.work.worker import Worker
from sayso_platform.http.fast_path import fast_path
from sayso_platform.http.routing import Caller, Identity, api_router, intake, json_response, known_id
from sayso_platform.http.scopes import GATEWAY

CallWait = Annotated[float, Query(ge=0, le=60, description="Hold the answer until the call is allowed or settled.")]
ReadWait = Annotated[float, Query(ge=0, le=60, description="Hold the answer until the call is ready or settled.")]
# The first limit fits the largest plan. A result that is larger than a step can hold is accepted and cut, like any
# tool's.
_CALL_BYTES = limits.MB
_RESULT_BYTES = 8 * limits.MB


class _CallResponse(Response):
    """Records that a settled answer reached a connected caller. After that, an identical request starts a new call."""

    def __init__(self, sessions: Sessions, requester: Requester, call: Call) -> None:
        super().__init__(to_json(with_message(call)), media_type="application/json")
        self._sessions, self._requester, self._call = sessions, requester, call

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def respond() -> None:
            await Response.__call__(self, scope, receive, send)

        await (self._sessions.deliver(self._requester, self._call, respond) if self._call.settled else respond())


def routes(effects: Effects, worker: Worker, held: HeldSessions) -> APIRouter:
    runtime = effects.runtime
    router = api_router(runtime, tag="gateway", scopes=GATEWAY)
    sessions, reader = Sessions(runtime, worker, held), Reader(runtime)

    def requester_of(caller: Identity, agent: str, request: Request) -> Requester:
        return Requester(caller, agent, request.is_disconnected)

    @router.get("/gateway/{agent}/tools")
    async def list_gateway_tools(
        caller: Caller, agent: str, request: Request, session: Annotated[str, Query(max_length=200)] = ""
    ) -> GatewayTools:
        _must_be_external(caller, agent)
        return await tools_for(effects, requester_of(caller, agent, request), session)

    @router.post("/gateway/{agent}/calls", response_model=Call)
    @intake(most_bytes=_CALL_BYTES)
    @fast_path
    async def make_call(
        caller: Caller, agent: str, call: CallRequest, request: Request, wait: CallWait = 0
    ) -> Response:
        """Asking again is safe: the request joins the earlier call until that has settled and been answered."""
        requester = requester_of(caller, agent, request)
        _must_be_external(caller, agent)
        return _CallResponse(sessions, requester, await sessions.call(requester, call, wait))

    @router.get("/gateway/{agent}/calls/{id}", response_model=Call)
    @fast_path
    async def read_call(caller: Caller, agent: str, id: str, request: Request, wait: ReadWait = 0) -> Response:
        requester = requester_of(caller, agent, request)
        return _CallResponse(sessions, requester, await sessions.read(requester, known_id(id, "call"), wait))

    @router.post("/gateway/{agent}/calls/{id}/result", response_model=Call)
    @intake(most_bytes=_RESULT_BYTES)
    @fast_path
    async def report_result(caller: Caller, agent: str, id: str, report: CallResult, request: Request) -> Response:
        """Reports the result of a `caller` action that was allowed."""
        requester = requester_of(caller, agent, request)
        outcome = succeeded(report.result) if report.error is None else failure_outcome("failed", report.error)
        return _CallResponse(sessions, requester, await sessions.report(requester, known_id(id, "call"), outcome))

    @router.post("/gateway/{agent}/end", response_model=Run)
    async def end_session(caller: Caller, agent: str, request: Request, end: SessionEnd | None = None) -> Response:
        """Ends the session's run, and withdraws what still waits."""
        run_id = await sessions.end(requester_of(caller, agent, request), end.session if end else "")
        return json_response((await reader.find(caller, run_id)).run)

    return router


def _must_be_external(caller: Identity, name: str) -> None:
    agent = runnable_agent(caller.workspace, caller.user, name)
    if agent.type != "external":
        raise Invalid(f"{name} is a {agent.type} agent. The gateway is for agents with `type: external`.")
