"""The records of a run's journal. They are only ever appended, and the run's state is rebuilt by applying them in
order.

They are stored, so a field may be added, with a default, but never changed or removed. An older release ignores a field
that it does not know, so anything that it must not ignore needs a new kind of record. Times are epoch seconds.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from sayso.api.approvals import ApproverGroup
from sayso.api.plans import BoundStep, OnFailure
from sayso.api.runs import ClientTool, NotUndoable, SkillUse
from sayso.errors import Unavailable
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Problem, Wire, added, empty
from sayso_agent.models.turns import Reply
from sayso_agent.tools.outcomes import NeededConnection

RunStatus = Literal["queued", "running", "waiting", "succeeded", "failed", "denied", "cancelled"]
StepStatus = Literal["running", "waiting", "succeeded", "failed", "denied", "unknown", "cancelled"]
StepType = Literal[
    "Prompt", "Skill", "Plan", "Actions", "Sub-Agent", "Chat", "ClientTools", "ForEach", "While", "Note", "Retry"
]
WaitKind = Literal["plan", "approval", "question", "clientTool", "conversation", "connection", "pause"]


class UnknownFormat(Unavailable):
    """A later release wrote something in this run. The run waits for a replica of that release."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The run uses {what} that this release does not know. Try again on a later one.")


class Request(Wire):
    """What a run was asked to do. It names an agent, or through the Actions API an action."""

    workspace: str
    user_id: str
    user: str
    agent: str | None = None
    action: str | None = None
    input: Any = None
    sealed_input: str | None = None
    """Stored in place of an action's input that may hold a `writeOnly` value."""
    plan_mode: bool = False
    requested_skills: list[str] = empty(list)
    conversation_id: str | None = None
    context: Json | None = None
    client_tools: list[ClientTool] = empty(list)
    request_id: str | None = None
    via_kafka: bool = False
    undoes: str | None = None
    """For an undoing run: the id of the run whose calls it undoes."""
    created_at: datetime
    traceparent: str | None = None
    session: str | None = None
    """For the run of an `external` agent: the name that its caller gave the session, which may be empty."""
    key_id: str | None = None
    """The key that the session belongs to."""


class Activation(Wire):
    """A skill's content at the version that a run activated.

    Its availability is not stored, but checked at each use.
    """

    use: SkillUse
    instructions_digest: str
    files: dict[str, str] = {}
    actions: tuple[str, ...] = ()
    sub_agents: tuple[str, ...] = ()
    vouched: tuple[str, ...] = ()
    kept_at: float | None = None
    """When the skill was saved as one of the conversation's skills, if it was."""


class Draft(Wire):
    """A plan that is waiting for its decision."""

    title: str
    rationale: str | None = None
    skill_ids: list[str] = empty(list)
    steps: list[BoundStep]
    targets: dict[str, str]
    """The digest of each capability's target when the plan was shown."""
    on_failure: OnFailure = added("model")
    undos: dict[str, str] = empty(dict, is_added=True)
    """For each capability that had an `undo` when the plan was shown: a digest of that `undo` and of its action's
    target.
    """


@dataclass(slots=True, kw_only=True)
class RunMoved:
    kind: Literal["run"] = "run"
    run: str
    at: float
    status: RunStatus
    output: Any = None
    error: Problem | None = None
    by: str | None = None  # Who cancelled the run.
    history_until: float | None = None  # The conversation's runs that had ended by then are this run's history.


@dataclass(slots=True, kw_only=True)
class SubRunOpened:
    kind: Literal["subRun"] = "subRun"
    run: str
    step: str
    at: float


@dataclass(slots=True, kw_only=True)
class PlanModeOn:
    kind: Literal["planMode"] = "planMode"
    unasked: bool = False


@dataclass(slots=True, kw_only=True)
class SkillActivated:
    kind: Literal["skill"] = "skill"
    run: str
    activation: Activation


@dataclass(slots=True, kw_only=True)
class StepBegan:
    kind: Literal["began"] = "began"
    step: str
    run: str
    at: float
    type: StepType
    # A later step in the same slot of the same parent takes the place of the earlier one.
    parent: str | None = None
    slot: int | None = None
    name: str | None = None
    input: Any = None  # The input, with `writeOnly` values masked.
    exact: Any = None  # The unmasked input, if it differs.
    reason: str | None = None
    skills: list[str] | None = None
    target: str | None = None
    own_credential: str | None = None  # The `perUser` credential with which the call is made.
    plan_step: str | None = None
    undoes: str | None = None  # The step that this call undoes, which may be one of another run.
    # The action is read-only, so the call uses a plan's step without skipping the earlier ones.
    reads: bool | None = None


@dataclass(slots=True, kw_only=True)
class StepEnded:
    kind: Literal["ended"] = "ended"
    step: str
    at: float
    status: StepStatus
    output: Any = None
    # After `denied`, the same call is refused for the rest of the run. After `doubted`, which follows an unknown
    # outcome, later calls of the action need approval.
    consequence: Annotated[Literal["denied", "doubted"] | None, Field(alias="lesson")] = None
    content: list[Json] | None = None  # An MCP result's content blocks that `output` does not hold.


@dataclass(slots=True, kw_only=True)
class ModelReplied:
    kind: Literal["replied"] = "replied"
    step: str
    at: float
    reply: Reply
    model: str | None = None


@dataclass(slots=True, kw_only=True)
class CallIntended:
    """A call is about to be sent. This record commits first.

    `attempt_id` distinguishes this attempt from one that a process decided on after it had lost its lease.
    """

    kind: Literal["intent"] = "intent"
    step: str
    at: float
    attempt_id: Annotated[str, Field(alias="ticket")]
    credits: int | float | None = None
    budgets: list[str] | None = None  # The ids of the budgets that count this attempt.


@dataclass(slots=True, kw_only=True)
class CallLost:
    """An attempt gave no result."""

    kind: Literal["lost"] = "lost"
    step: str
    cause: str
    may_have_happened: bool
    needs_say_so: bool = False


@dataclass(slots=True, kw_only=True)
class WaitOpened:
    """A second record with the same id changes the wait's deadline."""

    kind: Literal["wait"] = "wait"
    id: str
    on: WaitKind
    step: str | None = None
    deadline: float | None = None
    digest: str | None = None
    approvers: list[ApproverGroup] | None = None
    draft: Draft | None = None
    connection: NeededConnection | None = None
    budgets: list[str] | None = None  # The ids of the budgets that the approval says the call would exceed.
    is_extended: bool | None = None  # Its deadline came during a pause, so it gets a new one at the resume.


@dataclass(slots=True, kw_only=True)
class WaitClosed:
    kind: Literal["waited"] = "waited"
    id: str
    voters: list[str] | None = None
    on_behalf_of: dict[str, str] | None = None
    escalated: list[ApproverGroup] | None = None
    standing_seconds: float | None = None
    reopened: bool | None = None  # An admin withdrew the approval in order to ask again.


@dataclass(slots=True, kw_only=True)
class CallQueued:
    """An approved item is queued, because its loop has too many calls in flight.

    A second record, with `over`, takes it off the queue.
    """

    kind: Literal["queuedCall"] = "queuedCall"
    step: str
    over: bool | None = None


@dataclass(slots=True, kw_only=True)
class CallAmended:
    """An approver changed the input of a call that was waiting."""

    kind: Literal["amendedCall"] = "amendedCall"
    step: str
    input: Any  # The input, with `writeOnly` values masked.
    exact: Any = None  # The unmasked input, if it differs.


@dataclass(slots=True, kw_only=True)
class PlanApproved:
    kind: Literal["approved"] = "approved"
    id: str
    step: str
    amended: list[BoundStep] | None = None
    direct: bool = False


@dataclass(slots=True, kw_only=True)
class PlanClosed:
    """The approved plan allows no more calls, because it was replaced, it failed and is being undone, or the
    run ended.
    """

    kind: Literal["closed"] = "closed"


@dataclass(slots=True, kw_only=True)
class SessionOpened:
    """A session's first record, stored together with its run.

    Release 0.1.0 cannot read it, and so leaves the run and its mail alone.
    """

    kind: Literal["session"] = "session"


@dataclass(slots=True, kw_only=True)
class CallReceived:
    """An external agent made a call. The call's step has no parent, and has this slot."""

    kind: Literal["received"] = "received"
    id: str
    slot: int
    at: float
    tool: str
    input: Any = None  # The arguments of a built-in tool, with `writeOnly` values masked.
    fingerprint: str  # A keyed digest of the tool and its input.
    call_id: str | None = None
    note: str | None = None


@dataclass(slots=True, kw_only=True)
class CallSettled:
    kind: Literal["settled"] = "settled"
    slot: int
    at: float


@dataclass(slots=True, kw_only=True)
class CallReady:
    """A `caller` action may run, and waits for the external agent to take it."""

    kind: Literal["ready"] = "ready"
    step: str
    deadline: float


@dataclass(slots=True, kw_only=True)
class CallTaken:
    """Follows the intent of a `caller` action. The external agent has until the deadline to report the result."""

    kind: Literal["taken"] = "taken"
    step: str
    deadline: float


@dataclass(slots=True, kw_only=True)
class SessionKeptOpen:
    """The session is idle, but stays open because an answer has not been delivered."""

    kind: Literal["keptOpen"] = "keptOpen"
    until: float


SessionRecord = SessionOpened | CallReceived | CallSettled | CallReady | CallTaken | SessionKeptOpen


@dataclass(slots=True, kw_only=True)
class PlanStepMoved:
    """A step of the approved plan changed state.

    `ready` means that its expressions were evaluated, which happens once.
    """

    kind: Literal["planStep"] = "planStep"
    plan_step: str
    to: Literal["ready", "skipped", "done"]
    capability: str | None = None
    values: list[Json] | None = None  # The computed values of each call.
    items: list[Any] | None = None


@dataclass(slots=True, kw_only=True)
class PlanUndoing:
    """A plan with `onFailure: undo` has stopped. A second record says that the undoing is over."""

    kind: Literal["undoing"] = "undoing"
    is_over: bool = False


@dataclass(slots=True, kw_only=True)
class UndoRequested:
    """An undoing run's first record, stored together with its run."""

    kind: Literal["undoRequested"] = "undoRequested"
    steps: list[BoundStep]
    not_undoable: list[NotUndoable]


@dataclass(slots=True, kw_only=True)
class NewerFormat:
    """A marker that release 0.1.0 cannot read. It keeps that release away from a run whose fields it would ignore."""

    kind: Literal["newerFormat"] = "newerFormat"


@dataclass(slots=True, kw_only=True)
class DatabaseRestored:
    """The run dates from before a restore, so it may have made calls that its journal no longer holds."""

    kind: Literal["restored"] = "restored"


@dataclass(slots=True, kw_only=True)
class CallMayRepeat:
    """In such a run, this call may be one of the forgotten ones. It is treated as one whose outcome is unknown."""

    kind: Literal["mayRepeat"] = "mayRepeat"
    step: str


Record = (
    RunMoved
    | DatabaseRestored
    | CallMayRepeat
    | PlanStepMoved
    | PlanUndoing
    | UndoRequested
    | NewerFormat
    | SubRunOpened
    | PlanModeOn
    | SkillActivated
    | StepBegan
    | StepEnded
    | ModelReplied
    | CallIntended
    | CallLost
    | WaitOpened
    | WaitClosed
    | CallQueued
    | CallAmended
    | PlanApproved
    | PlanClosed
    | SessionRecord
)


@dataclass(slots=True, kw_only=True)
class Sealed:
    """A record that holds a `writeOnly` value, encrypted. The record after it is the same one without its inputs."""

    kind: Literal["sealed"] = "sealed"
    text: str


_RECORDS: TypeAdapter[list[Record | Sealed]] = TypeAdapter(
    list[Annotated[Record | Sealed, Field(discriminator="kind")]]
)


def dump_records(records: Sequence[Record | Sealed]) -> str:
    return _RECORDS.dump_json(list(records), exclude_none=True, by_alias=True).decode()


def load_records(text: str, unseal: Callable[[str], str] | None = None) -> Iterator[Record]:
    """Parses a journal entry. Without `unseal`, secret inputs are missing, so the records are only fit for display.

    Raises UnknownFormat.
    """
    try:
        stored = iter(_RECORDS.validate_json(text))
    except ValidationError:
        raise UnknownFormat("a kind of record") from None
    for record in stored:
        if not isinstance(record, Sealed):
            yield record
        elif unseal:
            yield from load_records(unseal(record.text))
            next(stored)
