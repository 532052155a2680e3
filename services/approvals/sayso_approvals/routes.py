"""The routes under /agent/plans and /agent/approvals."""

import asyncio
from dataclasses import replace
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Response

from sayso import limits
from sayso.api.approvals import (
    Approval,
    ApprovalDecision,
    ApprovalDecisions,
    ApprovalResolution,
    DecisionResult,
    DecisionResults,
)
from sayso.api.plans import Plan, PlanAmendment, PlanDecision
from sayso.errors import Invalid, NotFound, SaysoError
from sayso.serialization.wire import Page, Problem
from sayso_approvals.recorder import DecisionRecorder
from sayso_approvals.rules import cards
from sayso_approvals.rules.deciding import Reopen, Touch, Vote
from sayso_approvals.rules.waits import CallWait, PlanWait, Status, Verdict
from sayso_approvals.storage import history, reading
from sayso_approvals.storage.reading import Filters
from sayso_approvals.upgrading import for_any_replica
from sayso_domain.ids import is_id, utcnow
from sayso_platform.http.fast_path import fast_path
from sayso_platform.http.paging import Paging
from sayso_platform.http.routing import Caller, Identity, api_router, intake, json_response, known_id
from sayso_platform.http.scopes import for_scopes
from sayso_platform.service import Runtime

_VERDICTS: dict[str, Verdict] = {"approve": "approved", "reject": "rejected", "deny": "denied"}
_READING = for_scopes("run", "decide", checks_agents=True)


async def _filters(
    caller: Caller,
    status: Status | None = None,
    run_id: Annotated[str | None, Query(alias="runId", description="A root run. Its sub-runs are included.")] = None,
    user: Annotated[str | None, Query(description="The requester's name.")] = None,
    agent: str | None = None,
    decidable: Annotated[bool, Query(description="Only those that have the caller among their approvers.")] = False,
    voted: Annotated[bool | None, Query(description="Only those on which the caller has, or has not, voted.")] = None,
) -> Filters:
    if run_id is not None and not is_id(run_id := run_id.lower()):
        raise Invalid("runId: give the id of a run.")
    return Filters(status, run_id, user, agent, decidable=decidable, voted=voted, among_agents=caller.key.agents)


Filtering = Annotated[Filters, Depends(_filters)]


def plan_routes(runtime: Runtime, recorder: DecisionRecorder) -> APIRouter:
    router = api_router(runtime, tag="plans", scopes=for_scopes("decide", checks_agents=True))

    async def answer_with(plan: PlanWait, caller: Identity, progress: cards.Progress | None = None) -> Response:
        card = cards.plan_card(plan, caller.user, caller.workspace, utcnow(), progress)
        [shown] = await for_any_replica(runtime.db, [card])
        return json_response(shown)

    @router.post("/agent/plans/resolve", response_model=Plan)
    @fast_path
    async def resolve_plan(body: PlanDecision, caller: Caller) -> Response:
        """Approve, amend, reject or deny a plan. The decision names the revision that was read."""
        id_ = known_id(body.plan_id, "plan")
        if body.decision == "amend":
            plan = await recorder.amend(id_, body, caller)
        else:
            plan = await recorder.decide(
                PlanWait, id_, Vote(_VERDICTS[body.decision], body.revision, body.note), caller
            )
        return await answer_with(plan, caller)

    @router.get("/agent/plans", response_model=Page[Plan])
    @_READING
    async def list_plans(caller: Caller, filters: Filtering, window: Paging) -> Response:
        """Lists the plans of the runs that the caller may read."""
        found = await reading.search(runtime.db, PlanWait, caller.workspace, caller.user, filters, window)
        plans = [cards.plan_card(each.wait, caller.user, caller.workspace, utcnow(), each.progress) for each in found]
        page = window.page(plans, lambda plan: plan.id)
        return json_response(
            Page(items=list(await for_any_replica(runtime.db, page.items)), next_cursor=page.next_cursor)
        )

    @router.get("/agent/plans/{id}", response_model=Plan)
    @_READING
    async def get_plan(
        id: str, caller: Caller, revision: Annotated[int | None, Query(ge=1, le=10**6)] = None
    ) -> Response:
        """A plan with its steps' outcomes and its drift. An earlier revision has the status `superseded`."""
        found = await recorder.read(PlanWait, known_id(id, "plan"), caller)
        plan = found.wait
        if revision is None or revision == plan.revision:
            return await answer_with(plan, caller, found.progress)
        if (past := (await history.revisions(runtime.db, plan.id, revision, revision)).get(revision)) is None:
            raise NotFound(f"The plan has no revision {revision}. Its latest is {plan.revision}.")
        return json_response(cards.superseded_card(plan, past, caller.user, caller.workspace, utcnow()))

    @router.get("/agent/plans/{id}/amendments")
    @_READING
    async def list_amendments(id: str, caller: Caller, window: Paging) -> Page[PlanAmendment]:
        """Who made each revision after the first, and what they changed."""
        plan = (await recorder.read(PlanWait, known_id(id, "plan"), caller)).wait
        page = window.page_of_all(range(2, plan.revision + 1), int, numbered=True)
        past = await history.revisions(runtime.db, plan.id, min(page.items, default=0) - 1, max(page.items, default=0))
        made = [cards.amendment(plan, past[n - 1], past.get(n), caller.workspace) for n in page.items if n - 1 in past]
        return Page(items=made, next_cursor=page.next_cursor)

    return router


def approval_routes(runtime: Runtime, recorder: DecisionRecorder) -> APIRouter:
    router = api_router(runtime, tag="approvals", scopes=for_scopes("decide", checks_agents=True))

    @router.post("/agent/approvals/resolve", response_model=ApprovalResolution)
    @fast_path
    async def resolve_approval(body: ApprovalDecision, caller: Caller) -> Response:
        """Approve, amend or deny one call. The resolution is null while a quorum is short."""
        call = await recorder.resolve_call(body, caller)
        return json_response(ApprovalResolution(approval_id=call.id, resolution=cards.resolution(call)))

    @router.post("/agent/approvals/resolve-many", response_model=DecisionResults)
    @intake(most_bytes=limits.DECISIONS_BYTES)
    async def resolve_approvals(body: ApprovalDecisions, caller: Caller) -> Response:
        """Decide many calls, each as `resolve` would.

        The answers are in the same order, and a refusal affects only its call.
        """

        async def resolve(decision: ApprovalDecision) -> DecisionResult:
            try:
                call = await recorder.resolve_call(decision, caller)
            except SaysoError as refusal:
                error = Problem.of(refusal)
                return DecisionResult(approval_id=decision.approval_id, resolution=None, error=error)
            return DecisionResult(approval_id=call.id, resolution=cards.resolution(call))

        # The recorder commits the decisions that arrive together in a few transactions.
        return json_response(DecisionResults(items=await asyncio.gather(*map(resolve, body.items))))

    @router.get("/agent/approvals", response_model=Page[Approval])
    @_READING
    async def list_approvals(
        caller: Caller,
        filters: Filtering,
        window: Paging,
        action: str | None = None,
        sub_run_id: Annotated[UUID | None, Query(alias="subRunId", description="One sub-run of `runId`.")] = None,
    ) -> Response:
        """Lists the approvals of the runs that the caller may read."""
        if sub_run_id and not filters.root_run_id:
            raise Invalid("subRunId: give the id of its root run too, as runId.")
        filters = replace(filters, action=action, sub_run_id=str(sub_run_id) if sub_run_id else None)
        found = await reading.search(runtime.db, CallWait, caller.workspace, caller.user, filters, window)
        approvals = [cards.approval_card(each.wait, caller.user, caller.workspace, utcnow()) for each in found]
        return json_response(window.page(approvals, lambda approval: approval.id))

    @router.get("/agent/approvals/{id}", response_model=Approval)
    @_READING
    async def get_approval(id: str, caller: Caller) -> Response:
        """An approval, with the whole input that will be sent."""
        found = await recorder.read(CallWait, known_id(id, "approval"), caller)
        card = cards.approval_card(found.wait, caller.user, caller.workspace, utcnow())
        action = caller.workspace.gated.get(card.capability_name)
        if action and card.amendable and card.can_decide and not card.resolution:
            card.input_schema = action.input_schema
        return json_response(card)

    @router.post("/agent/approvals/{id}/touch", response_model=Approval)
    async def touch_approval(id: str, caller: Caller) -> Response:
        """Restart an approval's time-out."""
        await recorder.decide(CallWait, known_id(id, "approval"), Touch(), caller)
        return await get_approval(id, caller)

    @router.post("/agent/approvals/{id}/reopen", response_model=Approval)
    @for_scopes("manage", checks_agents=True)
    async def reopen_approval(id: str, caller: Caller) -> Response:
        """For admins: withdraw a pending approval, so that a new one opens under today's policy."""
        await recorder.decide(CallWait, known_id(id, "approval"), Reopen(), caller)
        return await get_approval(id, caller)

    return router
