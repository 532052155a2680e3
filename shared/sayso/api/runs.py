"""Runs and their steps."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from sayso.catalog.document import Description, JsonSchema
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input, Name, Problem, Seconds, Wire, added, empty

ENDED = frozenset({"succeeded", "failed", "denied", "cancelled"})

ConversationId = Annotated[str, Field(pattern=r"^[A-Za-z0-9._:-]{1,200}$")]
RequestId = Annotated[str, Field(min_length=1, max_length=200)]
RequestedSkills = Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=100)]
Purpose = Literal["catalog", "auto-activation", "requested"]
"""Why skills are being listed. A skill filter is told this."""


class ClientTool(Input):
    name: Name
    description: Description = ""
    input_schema: JsonSchema = {"type": "object"}
    timeout_seconds: Seconds = 30


class RunRequest(Input):
    agent: Name
    input: str
    plan_mode: bool = False
    requested_skills: RequestedSkills = empty(list)
    conversation_id: ConversationId | None = None
    context: Json | None = None
    client_tools: Annotated[list[ClientTool], Field(max_length=100)] = empty(list)
    request_id: RequestId | None = None


class KafkaRunRequest(RunRequest):
    """The value on `run-requests`."""

    org: Name
    workspace: Name
    user: Name
    request_id: RequestId


class Invocation(Input):
    action: Name
    input: Json = {}
    request_id: RequestId | None = None


class Answer(Input):
    id: str
    answer: Any


class Wait(Wire):
    kind: str
    """`plan`, `approval`, `question`, `clientTool`, `connection` or `pause`."""
    id: str
    run_id: str
    question: str | None = None
    name: str | None = None
    input: Any = None
    expires_at: datetime | None = None
    """Set for a question, a client tool or a connection. For a plan or an approval, read the expiry from that
    object.
    """
    url: str | None = added(None)
    """For a connection: the page on which to sign in to the credential that `name` names."""


class CancelledRuns(Wire):
    """`POST /runs/cancel`, which takes the filters of `GET /runs`."""

    count: int
    """The unfinished root runs that matched. With `dryRun`, they were only counted."""


class Usage(Wire):
    input_tokens: int = 0
    output_tokens: int = 0
    credits: int | float = 0
    cost: float | None = None
    """In US dollars, where the model's price is known."""


class CallCounts(Wire):
    """How the calls of a run and its sub-runs ended. A run can succeed although some of its calls did not."""

    succeeded: int = 0
    failed: int = 0
    denied: int = 0
    """The calls that a person denied, or that nobody decided in time."""
    refused: int = 0
    """The calls that the gate refused."""
    unknown: int = 0
    """The calls that may or may not have happened."""

    @property
    def unsuccessful(self) -> dict[str, int]:
        """The counts other than `succeeded` that are not zero."""
        return {outcome: count for outcome, count in self if count and outcome != "succeeded"}

    @property
    def in_words(self) -> str:
        """Such as "2 succeeded, 1 failed". It is empty if there were no calls."""
        return ", ".join(f"{count} {outcome}" for outcome, count in self if count)


class NotUndoable(Wire):
    """A call that an undoing run leaves as it is."""

    step_id: str
    name: str
    reason: str
    """`no_undo`, `unknown_outcome`, `other_credential`, `blocked` or `too_many`."""
    message: str = ""


class Run(Wire):
    id: str
    version: int
    request_id: str | None = None
    agent: str | None = None
    """None for a call through the Actions API."""
    action: str | None = None
    user: str
    input: Any = None
    session: str | None = None
    """For the run of an `external` agent: the name of its session, which may be empty."""
    conversation_id: str | None = None
    context: Json | None = None
    parent_run_id: str | None = None
    undoes: str | None = None
    """For an undoing run: the id of the run whose calls it undoes."""
    not_undoable: list[NotUndoable] = empty(list)
    status: str
    plan_mode: bool = False
    output: Any = None
    error: Problem | None = None
    waiting_on: list[Wait] = empty(list)
    cut: list[str] = empty(list)
    """On a Kafka topic, the fields that were too large to include. Read them over HTTP."""
    usage: Usage = Usage()
    calls: CallCounts | None = None
    """None if the run was last written by release 0.1.0."""
    cancelled_by: str | None = None
    """A user's name, or `sayso`."""
    created_at: datetime
    finished_at: datetime | None = None

    @property
    def ended(self) -> bool:
        return self.status in ENDED


class Rejection(Wire):
    """The data of `sayso.run.rejected`."""

    request_id: str
    user: str | None = None
    context: Any = None
    error: Problem


class Provenance(Wire):
    agent_accepts_skills: str
    skill_activation_mode: str
    agent_skill_activation_mode: str
    requested_by: str


class SkillUse(Wire):
    skill_id: str
    skill_name: str
    version: int
    activation_type: str
    provenance: Provenance
    reason: str | None = None


class Step(Wire):
    id: str
    run_id: str
    seq: int
    type: str
    status: str
    name: str | None = None
    input: Any = None
    output: Any = None
    reason: str | None = None
    skills: list[SkillUse] | None = None
    plan_step_id: str | None = None
    undoes: str | None = None
    """For an undoing call: the id of the step that it undoes."""
    child_run_id: str | None = None
    parent_step_id: str | None = None
    """The model's turn, loop or plan that the step belongs to."""
    wait_id: str | None = None
    """The last plan, approval or question that the step waited on."""
    attempts: int | None = None
    """For a call: how often it was sent. Every attempt has the step's id as its idempotency key."""
    cause: str | None = None
    """For a call: why the outcome of an attempt is unknown, if one is."""
    started_at: datetime
    finished_at: datetime | None = None


class TextDelta(Wire):
    """The `text` event of `/events`: a piece of what the model is writing."""

    run_id: str
    step_id: str
    text: str
    attempt: int = 1
    """When a reply breaks off, the model is asked again, and the next attempt's text replaces what came before."""
    offset: int | None = None
    """How many characters of the attempt's text come before this piece. A server on release 0.1.0 does not send it."""


class SearchDocument(Input):
    title: Annotated[str, Field(max_length=1000)]
    text: str
    skills: Annotated[list[Name], Field(max_length=100)] = []


class RealtimeRequest(Input):
    agent: Name
    requested_skills: RequestedSkills = []


class RealtimeSession(Wire):
    instructions: str
    skills: list[SkillUse]
    session: Json
    """The session in the form that OpenAI's Realtime API takes."""
    client_secret: Json | None = None
