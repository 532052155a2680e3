"""The routes of runs, and the Actions API."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Header, Path, Query, Response
from fastapi.responses import StreamingResponse

from sayso.api.runs import Answer, Invocation, Run, RunRequest, Step
from sayso.errors import Conflict, Forbidden, Invalid, NotFound, TooManyRequests
from sayso.serialization import jsontext
from sayso.serialization.wire import Page
from sayso_agent.events.store import EventStore
from sayso_agent.loop.public import Progress, run_view
from sayso_agent.loop.records import Request
from sayso_agent.loop.signals import Answered, Cancelled
from sayso_agent.runs import store
from sayso_agent.runs.admission import admit_invocation, admit_run
from sayso_agent.runs.erasure import erase
from sayso_agent.runs.filters import RunFilters
from sayso_agent.runs.intake import Intake, arrival_of
from sayso_agent.runs.reading import Reader
from sayso_agent.runs.stream import stream
from sayso_agent.runs.undo import start_undoing
from sayso_agent.work import schedule
from sayso_agent.work.sealing import sealed_request
from sayso_agent.work.worker import Worker
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.ids import utcnow
from sayso_domain.rules.keys import OUT_OF_SCOPE, context_under, must_cover_agent
from sayso_platform.http.fast_path import fast_path
from sayso_platform.http.paging import Paging
from sayso_platform.http.routing import Caller, Identity, api_router, json_response, known_id
from sayso_platform.http.scopes import for_scopes
from sayso_platform.http.times import UtcTime
from sayso_platform.service import Runtime

WaitSeconds = Annotated[float, Query(ge=0, le=60, description="Hold the answer until the run ends or waits.")]
_CANCEL_SECONDS = 5


def routes(runtime: Runtime, intake: Intake, worker: Worker, events: EventStore) -> APIRouter:
    router = api_router(runtime, tag="runs", scopes=for_scopes("run", checks_agents=True))
    reader = Reader(runtime)

    def evaluator_of(caller: Identity) -> Evaluator:
        return runtime.evaluator(caller.workspace.name)

    async def start(caller: Identity, request: Request, wait: float) -> Response:
        if caller.key.context is not None:
            request = request.model_copy(update={"context": context_under(caller.key, request.context)})
        most = caller.workspace.settings.max_queued_runs
        if most and await schedule.count_queued(runtime.db, request.workspace, most) >= most:
            raise TooManyRequests(f"The workspace has {most} queued runs, which is its maxQueuedRuns.")
        arrival = replace(arrival_of(request), stored=await sealed_request(runtime, request))
        with runtime.wakeups.watch(f"run {arrival.run_id}") as watch:
            if (run_id := await intake.accept(arrival)) != arrival.run_id:
                return json_response(await reader.poll(caller, run_id, wait))
            run = await reader.follow(caller, run_id, watch, wait)
            return json_response(run or run_view(run_id, 0, request, Progress(), request, None), 201)

    @router.post("/runs", response_model=Run, status_code=201, responses={200: {"model": Run}})
    @fast_path
    async def start_run(caller: Caller, request: RunRequest, wait: WaitSeconds = 0) -> Response:
        must_cover_agent(caller.key, request.agent)
        await _must_cover_conversation(runtime, caller, request.conversation_id)
        return await start(caller, await admit_run(evaluator_of(caller), caller.workspace, caller.user, request), wait)

    @router.get("/runs/{id}", response_model=Run)
    @fast_path
    async def read_run(caller: Caller, id: str, wait: WaitSeconds = 0, after: int = -1) -> Response:
        return json_response(await reader.poll(caller, known_id(id, "run"), wait, after))

    @router.post("/invocations", response_model=Run, status_code=201, responses={200: {"model": Run}})
    @for_scopes("run")
    @fast_path
    async def invoke_action(caller: Caller, invocation: Invocation, wait: WaitSeconds = 0) -> Response:
        return await start(
            caller, await admit_invocation(evaluator_of(caller), caller.workspace, caller.user, invocation), wait
        )

    @router.get("/runs")
    async def list_runs(
        caller: Caller,
        window: Paging,
        status: str | None = None,
        agent: str | None = None,
        user: str | None = None,
        conversation_id: Annotated[str | None, Query(alias="conversationId")] = None,
        parent_id: Annotated[str | None, Query(alias="parentRunId")] = None,
        q: Annotated[str | None, Query(max_length=200, description="Words of the input, or a part of an id.")] = None,
        since: Annotated[UtcTime | None, Query(description="Accepted at this time or later.")] = None,
        until: Annotated[UtcTime | None, Query(description="Accepted before this time.")] = None,
        action: Annotated[str | None, Query(description="It or a sub-run had a call of this action let in.")] = None,
        skill: Annotated[str | None, Query(description="It or a sub-run activated this skill.")] = None,
    ) -> Page[Run]:
        """Lists root runs, or with `parentRunId` the sub-runs of one.

        `conversationId` means the caller's, or that of `user`.
        """
        if parent_id and (action or skill):
            raise Invalid("action and skill select root runs, so they cannot be given with parentRunId.")
        user = user or (caller.user.name if conversation_id else None)
        # `Reader.page` checks the key's agents against the parent, and a sub-run's own agent does not matter.
        among = None if parent_id else caller.key.agents
        filters = RunFilters(status, agent, user, conversation_id, q, since, until, action, skill, among)
        return await reader.page(caller, window, parent_id and known_id(parent_id, "run"), filters)

    @router.get("/runs/{id}/steps", response_model=Page[Step])
    async def list_steps(
        caller: Caller,
        id: str,
        window: Paging,
        type: Annotated[str | None, Query(description="Only steps of this type, such as `Actions`.")] = None,
        sub_runs: Annotated[bool, Query(alias="subRuns", description="With the steps of its sub-runs.")] = False,
    ) -> Response:
        found = await reader.find(caller, known_id(id, "run"))
        await events.catch_up(found.root_id)
        page = await events.steps(found.run.id, window, type, sub_runs=sub_runs)
        items = ",".join(step.body for step in page.items)
        return json_response(f'{{"items":[{items}],"nextCursor":{jsontext.dumps(page.next_cursor)}}}'.encode())

    @router.get("/runs/{id}/steps/{stepId}", response_model=Step)
    async def read_step(caller: Caller, id: str, step_id: Annotated[str, Path(alias="stepId")]) -> Response:
        found = await reader.find(caller, known_id(id, "run"))
        await events.catch_up(found.root_id)
        if (step := await events.step(found.run.id, known_id(step_id, "step"))) is None:
            raise NotFound("There is no such step.")
        return json_response(step.encode())

    @router.get("/runs/{id}/events", response_class=StreamingResponse)
    async def follow_run(caller: Caller, id: str, last_event_id: Annotated[int, Header(ge=0)] = 0) -> Response:
        """Server-sent events: `step` and `run` whenever one changes, and the model's `text` as it comes."""
        found = await reader.find(caller, known_id(id, "run"))
        return StreamingResponse(
            stream(runtime, reader, events, caller, found, last_event_id),
            media_type="text/event-stream",
            headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
        )

    @router.post("/runs/{id}/answer")
    async def answer_run(caller: Caller, id: str, answer: Answer) -> Run:
        found = await reader.find(caller, known_id(id, "run"))
        if found.requester_id != caller.user.id:
            raise Forbidden("Only the run's requester may answer it.")
        async with runtime.db.transaction() as tx:
            mail = await schedule.lock_mailbox(tx, found.root_id) or []
            _check_answerable(Progress.model_validate_json(await store.progress_of(tx, found.run.id)), mail, answer.id)
            slots = await schedule.post(tx, [(found.root_id, Answered(answer.id, answer.answer))])
        worker.announce(slots)
        return found.run

    @router.post("/runs/{id}/cancel")
    async def cancel_run(caller: Caller, id: str) -> Run:
        found = await reader.find(caller, known_id(id, "run"))
        if found.requester_id != caller.user.id:
            caller.must_be_admin("cancel another's run")
        _must_be_root(found.run, "cancel")
        if not found.run.ended:
            await worker.post(found.root_id, Cancelled(caller.user.name))
        return await reader.poll(caller, found.root_id, _CANCEL_SECONDS, after=2**31)

    @router.post("/runs/{id}/undo", response_model=Run, status_code=201)
    async def undo_run(caller: Caller, id: str, wait: WaitSeconds = 0) -> Response:
        """Starts a run that proposes a plan to undo this ended run's calls, newest first."""
        found = await reader.find(caller, known_id(id, "run"))
        if found.requester_id != caller.user.id:
            caller.must_be_admin("undo another's run")
        _must_be_root(found.run, "undo")
        undoing_id = await start_undoing(runtime, caller, found.root_id)
        worker.note_queued()
        return json_response(await reader.poll(caller, undoing_id, wait), 201)

    @router.delete("/runs/{id}", status_code=204)
    @for_scopes(checks_agents=True)
    async def erase_run(caller: Caller, id: str) -> None:
        found = await reader.find(caller, known_id(id, "run"))
        caller.must_be_admin("erase a run")
        _must_be_root(found.run, "erase")
        if not found.run.ended:
            raise Conflict(f"The run is {found.run.status}. Cancel it, or let it end, before you erase it.")
        await erase(runtime, [found.root_id], caller.user.name)

    return router


async def _must_cover_conversation(runtime: Runtime, caller: Identity, conversation_id: str | None) -> None:
    """A run's model is shown the conversation's earlier runs, so the key must be able to read them."""
    agents = caller.key.agents
    if agents and conversation_id and await store.has_other_agents(runtime.db, caller.user.id, conversation_id, agents):
        raise Forbidden(
            f"Your key is only for {', '.join(agents)}, and this conversation has runs of another agent.",
            code=OUT_OF_SCOPE,
        )


def _must_be_root(run: Run, verb: str) -> None:
    if run.parent_run_id:
        raise Conflict(f"This is a sub-run of {run.parent_run_id}. You can only {verb} a root run, with all below it.")


def _check_answerable(progress: Progress, mail: list[str], wait_id: str) -> None:
    wait = next((wait for wait in progress.waiting_on if wait.id == wait_id), None)
    if wait and wait.kind in ("plan", "approval"):
        raise Conflict("That needs a decision, and an answer is never one. Resolve the plan or the approval instead.")
    if wait and wait.kind == "pause":
        raise Conflict("That waits for an admin to end a pause, and not for an answer.")
    if wait and wait.kind == "connection":
        raise Conflict(f"That needs a sign-in, at {wait.url}, and not an answer.")
    # Read as plain JSON, since a later release may have left a kind of mail that this one does not know.
    answered = any(
        mail_item["kind"] == "answered" and mail_item["id"] == wait_id for mail_item in map(jsontext.loads, mail)
    )
    if wait is None or answered or (wait.expires_at and wait.expires_at <= utcnow()):
        raise Conflict("The run is not waiting for that answer: it has one, the time ran out, or the id is wrong.")
