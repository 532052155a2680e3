"""A wait is a plan or a call that was put to people. Its fields are the columns of its table."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, field_serializer, field_validator

from sayso.api.approvals import ApproverGroup, Reason
from sayso.api.plans import BoundStep, OnFailure, PlanSkill
from sayso.catalog.document import WorkspaceSettings
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import empty
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.messages import CallAsked, PlanAsked
from sayso_domain.rules import access, approvers, plans
from sayso_domain.rules.approvers import Electorate, Votes
from sayso_domain.rules.plans import Capability

Verdict = Literal["approved", "rejected", "denied"]
Via = Literal["slack", "email"]
Status = Literal["pending", "approved", "rejected", "denied", "expired", "withdrawn"]
# Postgres returns a time in the session's time zone, so it is converted to UTC.
UtcDatetime = Annotated[datetime, AfterValidator(lambda moment: moment.astimezone(UTC))]

ADMINS = "admins"
_HIDDEN_GROUPS = "groups"
_PREVIEW_LENGTH = 200
_PREVIEW_VALUE_LENGTH = 60


class StandingApprovalRef(BaseModel):
    """The standing approval that cast a vote."""

    id: str
    seconds: float


class CastVote(BaseModel):
    user: str
    user_id: str
    decision: Verdict
    note: str | None = None
    at: datetime
    on_behalf_of: str | None = None
    on_behalf_of_id: str | None = None
    under: StandingApprovalRef | None = None
    via: Via | None = None
    granted: str | None = None
    """A keyed digest of the standing approval that was given with this vote, used to recognise a duplicate."""


class Amendment(BaseModel):
    """Who made the latest revision. Both digests are keyed, and `steps_digest` is empty for a call."""

    user_id: str
    request_digest: str
    steps_digest: str


class Wait(BaseModel):
    family: ClassVar[Literal["plan", "approval"]]
    contents: ClassVar[dict[str, Any]] = {"task": None, "agent_note": None, "context": None, "note": None}
    """The fields that erasure clears, each with the value that it is set to."""

    id: str
    workspace: str
    root_run_id: str
    run_id: str
    execution_step_id: str
    user_name: str
    user_id: str
    agent: str | None
    parent_agents: list[str] = empty(list)
    task: str | None
    agent_note: str | None = None
    context: Json | None = None
    digest: str
    approvers: list[ApproverGroup]
    readers: list[str]
    """The tags of all who may decide anything in the root run."""
    deciders: list[str]
    """The approvers as tags, for lists. `self_deciders` are those that count for the requester."""
    self_deciders: list[str]
    timeout_seconds: float | None
    status: Status = "pending"
    revision: int = 1
    votes: list[CastVote] = empty(list)
    note: str | None = None
    created_at: UtcDatetime
    expires_at: UtcDatetime | None
    resolved_at: UtcDatetime | None = None
    resolved_by_user_id: str | None = None
    traceparent: str | None = None
    escalates_at: UtcDatetime | None = None
    """When the next of its groups escalates."""
    amendment: Amendment | None = None

    def approving_votes(self) -> Votes:
        return {vote.user_id: vote.on_behalf_of_id for vote in self.votes if vote.decision == "approved"}

    def standing_approval(self) -> StandingApprovalRef | None:
        """Returns the standing approval under which this wait was approved, if any."""
        return self.votes[-1].under if self.votes else None

    def is_paused(self, workspace: Workspace) -> bool:
        return workspace.pauses([self.agent, *self.parent_agents])

    def electorate(self, workspace: Workspace, now: datetime) -> Electorate:
        return Electorate(workspace, self.approvers, self.user_id, now)

    def may_be_decided_by(self, user: UserRecord, workspace: Workspace, now: datetime) -> bool:
        return bool(self.electorate(workspace, now).capacities(user))

    def may_be_read_by(self, user: UserRecord, workspace: Workspace, now: datetime) -> bool:
        return workspace.name == self.workspace and (
            user.id == self.user_id
            or access.may_audit(workspace, user)
            or not {*self.readers, *self.deciders}.isdisjoint(listing_tags(workspace, user, now))
        )

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def erased(self) -> Self:
        return self.but(**self.contents, votes=[vote.model_copy(update={"note": None}) for vote in self.votes])


class PlanWait(Wait):
    family = "plan"
    contents = Wait.contents | {"title": "", "rationale": None, "steps": [], "capabilities": {}}

    title: str
    rationale: str | None
    skills: list[PlanSkill]
    steps: list[BoundStep]
    capabilities: dict[str, Capability]
    on_failure: OnFailure = "model"
    allow_open_inputs: bool = True

    @property
    def needs_newer_release(self) -> bool:
        return plans.needs_newer_release(self.steps, self.on_failure) or not self.allow_open_inputs

    @field_serializer("approvers", when_used="json")
    def _hide_approvers(self, groups: list[ApproverGroup]) -> list[Any]:
        """Hides the approvers from release 0.1.0, which would show this plan without its expressions.

        It sees an empty group.
        """
        return [{_HIDDEN_GROUPS: groups}] if self.needs_newer_release else groups

    @field_validator("approvers", mode="before")
    @classmethod
    def _reveal_approvers(cls, groups: Any) -> Any:
        return groups[0].get(_HIDDEN_GROUPS, groups) if groups and isinstance(groups[0], dict) else groups


class CallWait(Wait):
    family = "approval"
    contents = (
        Wait.contents
        | dict.fromkeys(["input", "input_preview", "tool_call_id", "sealed_input", "original_input", "amended_input"])
        | {"reasons": [], "bound_keys": []}
    )

    kind: Literal["call", "retry"]
    tool_call_id: str | None
    message_id: str | None
    capability_name: str
    capability_id: str
    description: str
    input: Json | None = None
    input_preview: str | None
    input_digest: str
    risk_level: str
    reasons: list[Reason] = []
    target: str | None = None
    amendable: bool = False
    bound_keys: list[str] = []
    sealed_input: str | None = None
    """The input that was first asked for, encrypted, if it has masked values."""
    original_input: Json | None = None
    """The input that was first asked for, masked. It is set once `input` has been amended."""
    amended_input: str | None = None
    """The latest amendment's whole input, encrypted."""
    max_standing_seconds: float | None = None
    previous_id: str | None = None
    reopened_by: str | None = None


W = TypeVar("W", bound=Wait)
KINDS: tuple[type[Wait], ...] = (PlanWait, CallWait)


def deadline(timeout_seconds: float | None, now: datetime) -> datetime | None:
    return None if timeout_seconds is None else now + timedelta(seconds=timeout_seconds)


def opened(ask: PlanAsked | CallAsked, readers: list[str], now: datetime) -> Wait:
    """Builds a new wait. Its time-out starts now, so that a delay in delivering the request does not shorten it."""
    timeout = ask.timeout_seconds
    if timeout is None and isinstance(ask, CallAsked):
        timeout = WorkspaceSettings().approval_timeout_seconds
    common: Json = {
        "id": ask.id,
        "workspace": ask.workspace,
        "root_run_id": ask.root_run_id,
        "run_id": ask.run_id,
        "execution_step_id": ask.step_id,
        "user_name": ask.user,
        "user_id": ask.user_id,
        "agent": ask.agent,
        "parent_agents": ask.parent_agents,
        "task": ask.task,
        "agent_note": ask.agent_note,
        "context": ask.context,
        "digest": ask.digest,
        **asking(ask.approvers),
        "readers": readers,
        "escalates_at": deadline(next_escalation(ask.approvers), now),
        "timeout_seconds": timeout,
        "created_at": ask.at,
        "traceparent": ask.traceparent,
        "expires_at": deadline(timeout, now),
    }
    if isinstance(ask, PlanAsked):
        return PlanWait(
            **common,
            title=ask.title,
            rationale=ask.rationale,
            skills=ask.skills,
            steps=ask.steps,
            capabilities=ask.capabilities,
            on_failure=ask.on_failure,
            allow_open_inputs=ask.allow_open_inputs,
        )
    return CallWait(
        **common,
        kind="retry" if ask.retry else "call",
        tool_call_id=ask.tool_call_id,
        message_id=ask.message_id,
        capability_name=ask.action,
        capability_id=ask.action_id,
        description=ask.description,
        input=ask.input,
        input_preview=preview(ask.input),
        input_digest=ask.input_digest,
        risk_level=ask.risk_level,
        reasons=ask.reasons,
        target=ask.target,
        amendable=ask.amendable and not ask.retry,
        bound_keys=ask.bound_keys,
        sealed_input=ask.sealed_input,
        max_standing_seconds=None if ask.retry else ask.max_standing_seconds,
        previous_id=ask.previous_id,
    )


def asking(groups: list[ApproverGroup]) -> Json:
    """The fields of a wait that say who decides it."""
    in_force = approvers.in_force(groups)
    for_requester = [group for group in in_force if not group.exclude_requester]
    return {"approvers": groups, "deciders": _tags(in_force), "self_deciders": _tags(for_requester)}


def next_escalation(groups: Iterable[ApproverGroup]) -> float | None:
    """Returns when the next group escalates, in seconds after the wait opened."""
    return min((g.escalate_after_seconds for g in groups if g.escalate_after_seconds and not g.escalated), default=None)


def _tags(groups: list[ApproverGroup]) -> list[str]:
    named = {tag for group in groups for tag in approvers.member_tags(group)}
    return sorted(named | {ADMINS for group in groups if group.admins})


def own_tags(user: UserRecord) -> list[str]:
    return [*approvers.tags_of(user), ADMINS] if user.admin else approvers.tags_of(user)


def listing_tags(workspace: Workspace, user: UserRecord, now: datetime) -> list[str]:
    """The tags under which a user finds waits: their own, and those of the users for whom they stand in."""
    return [tag for each in (user, *approvers.principals_of(workspace, user, now)) for tag in own_tags(each)]


def of_kind(kind: type[W], waits: Iterable[Wait]) -> list[W]:
    return [wait for wait in waits if isinstance(wait, kind)]


def preview(input: Json) -> str:
    """Summarises an input in one short line. Each value is clipped, so that a long one does not hide the others."""
    parts = (
        f"{one_line(key, _PREVIEW_VALUE_LENGTH)}: {one_line(jsontext.dumps(value), _PREVIEW_VALUE_LENGTH)}"
        for key, value in list(input.items())[:_PREVIEW_LENGTH]
    )
    return one_line(", ".join(parts), _PREVIEW_LENGTH) or "(no input)"


def one_line(text: str, length: int) -> str:
    """Shortens the text, and replaces line breaks and other control characters with spaces."""
    clipped = text if len(text) <= length else f"{text[: length - 1]}…"
    return "".join(letter if letter.isprintable() else " " for letter in clipped)
