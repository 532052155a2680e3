"""Approvals of single calls."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from sayso import limits
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input, Name, Problem, Seconds, Wire, added, empty

Note = Annotated[str, Field(max_length=10_000)]


class ApproverGroup(Wire):
    """A group of approvers, of whom `quorum` different people must approve.

    If there are several groups, all must be met.
    """

    users: list[str] = empty(list)
    roles: list[str] = empty(list)
    admins: bool = False
    exclude_requester: bool = False
    quorum: int = 1
    escalate_after_seconds: float | None = added(None)
    escalate_to: "ApproverGroup | None" = added(None)
    """Who may decide in this group's place once it has `escalated`."""
    escalated: bool = added(False)


class Vote(Wire):
    user: str
    on_behalf_of: str | None = None
    """The user for whom the voter stood in."""
    decision: str
    note: str | None = None
    at: datetime
    via: str | None = None
    """`slack` or `email`, if the vote was cast from a notification and not with a key."""


class Reason(Wire):
    """Why a call waits for a person."""

    rule: str | None = None
    """The name of the policy rule or the budget that asks. None if no rule does."""
    cause: str
    """`always`, `condition`, `error`, `risk`, `budget`, `unknown` or `restore`."""
    detail: str | None = None
    """The condition that was true, the error of a condition that failed, or what is left of the budget."""

    def __str__(self) -> str:
        sentence = _CAUSES.get(self.cause, "The rule {} asks").format(self.rule) if self.rule else None
        return ": ".join(part for part in (sentence, self.detail) if part) + ("" if self.detail else ".")


_CAUSES = {
    "always": "The rule {} asks about every call",
    "condition": "The condition of the rule {} holds",
    "error": "The policy {} could not be evaluated",
    "risk": "The action is high-risk, so the rule {} always asks",
    "budget": "The budget {} does not cover the call",
}


class Approval(Wire):
    id: str
    kind: str
    """`call`, or `retry` when the call may already have happened."""
    run_id: str
    root_run_id: str
    user: str
    agent: str | None = None
    task: str | None = None
    """The start of what the run was asked to do."""
    agent_note: str | None = None
    """What an external agent said about the call, in its own words. It has not been verified."""
    context: Json | None = None
    execution_step_id: str
    tool_call_id: str | None = None
    message_id: str | None = None
    capability_name: str
    capability_id: str
    description: str = ""
    input: Json | None = None
    input_preview: str | None = None
    input_digest: str
    risk_level: str
    reasons: list[Reason] = []
    revision: int = 1
    """It goes up by one with each amendment."""
    amendable: bool = False
    """Whether the call is of a kind whose input an approver may change."""
    bound_keys: list[str] = []
    """The keys of the input that an approved plan binds, which an amendment must keep."""
    input_schema: Json | None = None
    """The action's input schema. It is included only when an approver reads a single pending, amendable approval."""
    amended_by: str | None = None
    original_input: Json | None = None
    """What was first asked for, if `input` has been amended."""
    max_standing_seconds: float | None = None
    """The longest standing approval that may be given with this one. None if policy allows none."""
    standing_approval_id: str | None = None
    """The standing approval under which this call was approved without asking."""
    previous_approval_id: str | None = None
    """The previous approval for the same call, if there was one."""
    reopened_by: str | None = None
    """The admin who withdrew this approval in order to ask again."""
    approvers: list[ApproverGroup] = []
    can_decide: bool = False
    """Whether the caller is among the approvers."""
    votes: list[Vote] = []
    vote_counts: list[int] = []
    """While it is pending: how many of the votes count towards each group of `approvers`, in their order."""
    note: str | None = None
    created_at: datetime
    expires_at: datetime
    escalates_at: datetime | None = None
    resolved_at: datetime | None = None
    resolution: str | None = None
    resolved_by_user_id: str | None = None


class Standing(Input):
    """A request to also approve later calls with the same action, target, agent and requester."""

    seconds: Seconds
    max_calls: Annotated[int, Field(ge=1, le=10**9)] | None = None
    when: Annotated[str, Field(min_length=1)] | None = None
    """A CEL condition on `input`, `context`, `user` and `agent`, as the card shows them."""


class ApprovalDecision(Input):
    approval_id: str
    decision: Literal["approved", "denied"]
    note: Note | None = None
    revision: Annotated[int, Field(ge=1, le=10**6)] = added(1)
    """The revision that the decider read."""
    amended_input: Json | None = added(None)
    """With `approved`, the whole input to send instead. A masked value that is sent back unchanged keeps its secret."""
    standing: Standing | None = added(None)


class ApprovalResolution(Wire):
    approval_id: str
    resolution: str | None


class ApprovalDecisions(Input):
    items: Annotated[list[ApprovalDecision], Field(max_length=limits.DECISIONS_AT_ONCE)]


class DecisionResult(ApprovalResolution):
    error: Problem | None = None
    """Why this decision was refused, as `resolve` would have answered."""


class DecisionResults(Wire):
    items: list[DecisionResult]


class StandingApproval(Wire):
    id: str
    """The same as the id of the approval with which it was given."""
    user: str
    """The person who gave the standing approval. Later calls are approved in their name."""
    requester: str
    agent: str | None = None
    action: str
    when: str | None = None
    max_calls: int | None = None
    calls: int
    """How many later calls it has approved."""
    status: str
    """`active`, `expired`, `used` (it reached `maxCalls`) or `ended`."""
    created_at: datetime
    expires_at: datetime
    ended_at: datetime | None = None
    ended_by: str | None = None


class StandInRequest(Input):
    user: Name
    until: AwareDatetime


class StandIn(Wire):
    """`user` may decide whatever `on_behalf_of` may decide."""

    on_behalf_of: str
    user: str
    until: datetime
