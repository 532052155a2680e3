"""Plans and approvals as people read them."""

from pydantic import BaseModel

from sayso.api.approvals import Approval, Vote
from sayso.api.plans import BoundStep, Drift, Plan
from sayso.catalog.records import UserRecord
from sayso.rules.plans import card_step
from sayso_approvals.rules.waits import Ballot, CallWait, PlanWait


class Progress(BaseModel):
    """What became of an approved plan."""

    outcomes: list[str] | None = None
    drift: list[Drift] | None = None


class Revision(BaseModel):
    """A plan as it stood until it was amended."""

    revision: int
    steps: list[BoundStep]
    votes: list[Ballot]
    note: str | None


def plan_card(plan: PlanWait, reader: UserRecord, progress: Progress | None = None) -> Plan:
    reported = dict(enumerate(progress.outcomes or ())) if progress else {}
    unreported = "pending" if plan.status in ("pending", "approved") else "skipped"
    steps = [card_step(step, plan.capabilities, reported.get(n, unreported)) for n, step in enumerate(plan.steps)]
    return Plan(
        id=plan.id,
        run_id=plan.run_id,
        user=plan.user_name,
        agent=plan.agent or "",
        task=plan.task,
        context=plan.context,
        revision=plan.revision,
        status=plan.status,
        title=plan.title,
        rationale=plan.rationale,
        skills=plan.skills,
        estimated_credits=sum(step.credits for step in steps),
        steps=steps,
        drift=(progress and progress.drift) or [],
        approvers=plan.approvers,
        can_decide=plan.may_be_decided_by(reader),
        votes=_votes(plan.votes),
        note=plan.note,
        created_at=plan.created_at,
        expires_at=plan.expires_at,
        resolved_at=plan.resolved_at,
        resolved_by_user_id=plan.resolved_by_user_id,
    )


def superseded_card(plan: PlanWait, past: Revision, reader: UserRecord) -> Plan:
    """Whatever was decided later was not decided about these steps."""
    then = plan.but(**dict(past), status="superseded", expires_at=None, resolved_at=None, resolved_by_user_id=None)
    return plan_card(then, reader)


def approval_card(call: CallWait, reader: UserRecord) -> Approval:
    assert call.expires_at, "A call always has a time-out."
    return Approval(
        id=call.id,
        kind=call.kind,
        run_id=call.run_id,
        root_run_id=call.root_run_id,
        user=call.user_name,
        agent=call.agent,
        task=call.task,
        context=call.context,
        execution_step_id=call.execution_step_id,
        tool_call_id=call.tool_call_id,
        message_id=call.message_id,
        capability_name=call.capability_name,
        capability_id=call.capability_id,
        description=call.description,
        input=call.input,
        input_preview=call.input_preview,
        input_digest=call.input_digest,
        risk_level=call.risk_level,
        approvers=call.approvers,
        can_decide=call.may_be_decided_by(reader),
        votes=_votes(call.votes),
        note=call.note,
        created_at=call.created_at,
        expires_at=call.expires_at,
        resolved_at=call.resolved_at,
        resolution=resolution(call),
        resolved_by_user_id=call.resolved_by_user_id,
    )


def resolution(call: CallWait) -> str | None:
    return None if call.status == "pending" else call.status


def _votes(ballots: list[Ballot]) -> list[Vote]:
    return [Vote(user=each.user, decision=each.decision, note=each.note, at=each.at) for each in ballots]
