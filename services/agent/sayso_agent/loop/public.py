"""Runs and steps as the API shows them."""

from datetime import datetime
from typing import Any

from pydantic import Field

from sayso.api import runs as api
from sayso.serialization.wire import Problem, Wire, empty
from sayso_agent.loop.records import Request, WaitOpened
from sayso_agent.loop.state import ModelUse, Run, RunTree, Step
from sayso_agent.loop.transition import datetime_of


class Progress(Wire):
    """The part of a run that changes.

    It is stored beside the request, so that a run can be read without its journal.
    """

    tags: list[str] = empty(list)
    """Set on root runs only. It must be the first field: a search checks how the stored text begins to tell whether
    release 0.1.0 wrote it.
    """
    status: str = "queued"
    plan_mode: bool = False
    output: Any = None
    error: Problem | None = None
    waiting_on: list[api.Wait] = empty(list)
    usage: api.Usage = Field(default_factory=api.Usage)
    by_model: dict[str, ModelUse] = empty(dict, is_added=True)
    calls: api.CallCounts | None = None
    cancelled_by: str | None = None
    not_undoable: list[api.NotUndoable] = empty(list, is_added=True)
    finished_at: datetime | None = None


def progress_of(tree: RunTree, run: Run) -> Progress:
    waits = [(wait, tree.steps[wait.step]) for wait in tree.waits.values() if wait.step]
    usage = {"input_tokens": run.input_tokens, "output_tokens": run.output_tokens}
    # This is built for every commit, and one validation of plain values costs less than three constructors.
    return Progress.model_validate(
        {
            "tags": list(tree.tags) if run is tree.root else [],
            "status": run.status,
            "plan_mode": tree.plan_mode and run is tree.root,
            "output": run.output,
            "error": run.error,
            "waiting_on": [wait_view(wait, step) for wait, step in waits if run in step.run.lineage()],
            "usage": usage | {"credits": run.credits, "cost": run.cost},
            "by_model": run.by_model if run.ended else {},
            "calls": dict(run.call_counts),
            "cancelled_by": run.cancelled_by,
            "not_undoable": tree.undo_request.not_undoable if tree.undo_request else [],
            "finished_at": datetime_of(run.finished_at) if run.finished_at else None,
        }
    )


def wait_view(wait: WaitOpened, step: Step) -> api.Wait:
    for_client = wait.on == "clientTool"
    return api.Wait(
        kind=wait.on,
        id=wait.id,
        run_id=step.run.id,
        question=step.input["question"] if wait.on == "question" else None,
        name=wait.connection.name if wait.connection else step.name if for_client else None,
        url=wait.connection.url if wait.connection else None,
        input=step.input if for_client else None,
        expires_at=datetime_of(wait.deadline) if wait.deadline else None,
    )


def request_of(tree: RunTree, run: Run) -> Request:
    """Returns the run's request. A sub-run's has no context, because it shares its root's."""
    root = tree.request
    if run is tree.root:
        return root
    who = {"workspace": root.workspace, "user_id": root.user_id, "user": root.user}
    return Request(**who, agent=run.agent, input=run.input, created_at=datetime_of(run.created_at))


def run_view(
    run_id: str, version: int, request: Request, progress: Progress, root: Request, parent_id: str | None
) -> api.Run:
    return api.Run(
        id=run_id,
        version=version,
        request_id=request.request_id,
        agent=request.agent,
        action=request.action,
        user=request.user,
        # An action's input may hold `writeOnly` values; its step shows it masked.
        input=request.input if request.agent else None,
        session=request.session,
        conversation_id=root.conversation_id,
        context=root.context,
        parent_run_id=parent_id,
        undoes=request.undoes,
        created_at=request.created_at,
        **vars(progress) | ({} if version else {"calls": api.CallCounts()}),
    )


def step_view(step: Step) -> api.Step:
    began, reply = step.began, step.reply
    return api.Step(
        id=step.id,
        run_id=step.run.id,
        seq=step.seq,
        type=step.type,
        status=step.status,
        name=began.name,
        input=began.input,
        output={"text": reply.text, "calls": [call.name for call in reply.calls]} if reply else step.output,
        reason=began.reason,
        skills=[step.run.skills[skill_id].use for skill_id in began.skills] if began.skills else None,
        plan_step_id=began.plan_step,
        undoes=began.undoes,
        child_run_id=step.child_run.id if step.child_run else None,
        parent_step_id=began.parent,
        wait_id=step.last_wait_id,
        attempts=step.attempts.count if step.attempts else None,
        cause=step.attempts.unknown_cause if step.attempts else None,
        started_at=datetime_of(began.at),
        finished_at=datetime_of(step.finished_at) if step.finished_at else None,
    )
