"""What a standing approval is, and which calls it approves."""

from datetime import datetime, timedelta

from pydantic import BaseModel

from sayso.api.approvals import Standing, StandingApproval
from sayso.api.events import StandingApprovalData
from sayso.catalog.conditions import compile_condition
from sayso.errors import Invalid
from sayso.serialization.jsontext import Json
from sayso_approvals.rules.deciding import Vote, decide
from sayso_approvals.rules.events import Decided, Event, Granted
from sayso_approvals.rules.waits import CallWait, StandingApprovalRef, UtcDatetime
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.checks.conditions import unknown_in
from sayso_domain.rules import access

_VARIABLES = ("input", "context", "user", "agent")


class StandingRecord(BaseModel):
    """Its fields are the columns of its table."""

    id: str
    workspace: str
    root_run_id: str
    user_id: str
    user_name: str
    requester_id: str
    requester: str
    agent: str | None
    action: str
    action_id: str
    target: str | None
    condition: str | None
    seconds: float
    max_calls: int | None
    calls: int = 0
    created_at: UtcDatetime
    expires_at: UtcDatetime
    ended_at: UtcDatetime | None = None
    ended_by: str | None = None

    def status(self, now: datetime) -> str:
        if self.ended_at:
            return "ended"
        if self.max_calls is not None and self.calls >= self.max_calls:
            return "used"
        return "active" if now < self.expires_at else "expired"

    def may_be_read_by(self, user: UserRecord, workspace: Workspace) -> bool:
        return workspace.name == self.workspace and (self.may_be_ended_by(user) or access.may_audit(workspace, user))

    def may_be_ended_by(self, user: UserRecord) -> bool:
        return user.admin or user.id in (self.user_id, self.requester_id)


def check_terms(terms: Standing) -> None:
    """A condition that could never be evaluated would cover nothing, so it is refused at once."""
    if terms.when is None:
        return
    try:
        variables = compile_condition(terms.when).variables()
    except Invalid as error:
        raise Invalid(f"standing.when: {error.message}") from None
    names, functions = unknown_in(terms.when)
    if unknown := [*names, *({"calls"} & set(variables))]:
        raise Invalid(f"standing.when: it uses the name {unknown[0]!r}, and can use only {', '.join(_VARIABLES)}.")
    if functions:
        raise Invalid(f"standing.when: it calls the unknown function {functions[0]!r}.")


def granted(call: CallWait, event: Granted) -> StandingRecord:
    vote, terms = event.cast_vote, event.terms
    return StandingRecord(
        id=call.id,
        workspace=call.workspace,
        root_run_id=call.root_run_id,
        user_id=vote.user_id,
        user_name=vote.user,
        requester_id=call.user_id,
        requester=call.user_name,
        agent=call.agent,
        action=call.capability_name,
        action_id=call.capability_id,
        target=call.target,
        condition=terms.when,
        seconds=terms.seconds,
        max_calls=terms.max_calls,
        created_at=vote.at,
        expires_at=vote.at + timedelta(seconds=terms.seconds),
    )


def may_be_covered(call: CallWait) -> bool:
    """A call that is asked about for a second time always goes to a person."""
    return bool(call.max_standing_seconds) and call.previous_id is None and call.status == "pending"


def applies(standing: StandingRecord, call: CallWait, now: datetime) -> bool:
    """Checks everything except the standing approval's condition and its approver's current rights."""
    same = (standing.workspace, standing.action_id, standing.target, standing.agent, standing.requester_id) == (
        call.workspace,
        call.capability_id,
        call.target,
        call.agent,
        call.user_id,
    )
    is_allowed = may_be_covered(call) and standing.seconds <= (call.max_standing_seconds or 0)
    return same and is_allowed and standing.status(now) == "active"


def variables_of(call: CallWait) -> Json:
    """The input is the masked one, so that a condition cannot be used to guess a hidden value."""
    return {"input": call.input, "context": call.context or {}, "user": call.user_name, "agent": call.agent or ""}


def cover(standing: StandingRecord, call: CallWait, workspace: Workspace, now: datetime) -> list[Event]:
    """Approves a matching call in the approver's name. Returns no events if their vote alone is not enough."""
    user = workspace.active_user(standing.user_id)
    if not (user and applies(standing, call, now) and call.may_be_decided_by(user, workspace, now)):
        return []
    events = decide(
        call,
        Vote("approved", under=StandingApprovalRef(id=standing.id, seconds=standing.seconds)),
        user,
        workspace,
        now,
    )
    return events if any(isinstance(event, Decided) for event in events) else []


def view(standing: StandingRecord, now: datetime) -> StandingApproval:
    return StandingApproval(
        **dict(standing), user=standing.user_name, when=standing.condition, status=standing.status(now)
    )


def audit_data(standing: StandingRecord, actor: str) -> StandingApprovalData:
    return StandingApprovalData(
        **dict(standing),
        actor=actor,
        standing_approval_id=standing.id,
        user=standing.user_name,
        has_condition=standing.condition is not None,
    )
