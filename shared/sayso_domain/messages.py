"""Messages between services. They arrive at least once and in any order, signed.

A field may be added, with a default. A reader parks a `kind` or `format` that it does not know, and tries it again.
"""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from sayso.api.approvals import ApproverGroup, Reason
from sayso.api.plans import BoundStep, Drift, OnFailure, PlanSkill, StepCounts, StepValues
from sayso.api.runs import RunRequest
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Wire, added, empty
from sayso_domain.rules.approvers import Consent
from sayso_domain.rules.plans import Capability


class Topic(StrEnum):
    """Names without the prefix."""

    RUN_REQUESTS = "run-requests"
    RUN_UPDATES = "run-updates"
    AUDIT = "audit"
    DEAD_LETTERS = "dead-letters"
    APPROVAL_COMMANDS = "approval-commands"
    RUN_RESUMES = "run-resumes"
    CONVERSATION_COMMANDS = "conversation-commands"
    RUN_COMMANDS = "run-commands"
    CATALOG = "catalog"
    CATALOG_CONTENT = "catalog-content"
    TOOL_LISTS = "tool-lists"
    AUDIT_INTAKE = "audit-intake"


PUBLIC_TOPICS = frozenset({Topic.RUN_REQUESTS, Topic.RUN_UPDATES, Topic.AUDIT, Topic.DEAD_LETTERS})


class Message(Wire):
    topic: ClassVar[Topic]
    format: Literal[1] = 1
    workspace: str

    @property
    def key(self) -> str:
        return self.workspace


class AboutRun(Message):
    root_run_id: str

    @property
    def key(self) -> str:
        return self.root_run_id


class Asked(AboutRun):
    topic = Topic.APPROVAL_COMMANDS
    id: str
    """The wait's id, which becomes the plan's or the approval's."""
    run_id: str
    step_id: str
    user: str
    user_id: str
    agent: str | None
    parent_agents: list[str] = empty(list, is_added=True)
    """The agents of the runs above a sub-run. A pause of any of them also keeps this wait from expiring."""
    task: str | None
    agent_note: str | None = None
    """What an external agent said about its call."""
    context: Json | None
    approvers: list[ApproverGroup]
    digest: str
    """A keyed digest of the request and its target. The resume must carry the same digest."""
    timeout_seconds: float | None
    at: datetime
    traceparent: str | None = None
    """The span of the step that asks, if the run is traced."""


class PlanAsked(Asked):
    kind: Literal["plan", "newerPlan"] = "plan"
    """Release 0.1.0 parks a `newerPlan`. That kind is used if the plan has fields that it would ignore."""
    on_failure: OnFailure = added("model")
    allow_open_inputs: bool = added(True)
    title: str
    rationale: str | None
    skills: list[PlanSkill]
    steps: list[BoundStep]
    """The steps, with their `writeOnly` values unmasked, since an amendment must be able to keep them."""
    capabilities: dict[str, Capability]
    """The capabilities that the model proposed. An amendment may use only these."""


class CallAsked(Asked):
    kind: Literal["call"] = "call"
    retry: bool
    tool_call_id: str | None
    message_id: str | None
    """The step of the model's turn that made the call."""
    action: str
    action_id: str
    description: str
    input: Json
    """With `writeOnly` values masked."""
    input_digest: str
    risk_level: str
    reasons: list[Reason] = []
    target: str | None = None
    """The digest of where the call goes."""
    amendable: bool = False
    bound_keys: list[str] = []
    sealed_input: str | None = None
    """The real input, encrypted, if some of `input` is masked. An amendment is checked with the hidden values."""
    exact_input: Annotated[Json | None, Field(exclude=True)] = None
    """The real input, which the agent service encrypts into `sealed_input`. It is never serialised."""
    max_standing_seconds: float | None = None
    previous_id: str | None = None


class Withdrawn(AboutRun):
    topic = Topic.APPROVAL_COMMANDS
    kind: Literal["withdrawn"] = "withdrawn"
    id: str
    actor: str


class PlanProgressed(AboutRun):
    """Every step's outcome, in the order of the approved steps. The highest `seq` is the latest."""

    topic = Topic.APPROVAL_COMMANDS
    kind: Literal["progressed"] = "progressed"
    id: str
    seq: int
    outcomes: list[str]
    counts: dict[str, StepCounts] = empty(dict, is_added=True)
    """By step id, for the steps with a `forEach` or with calls that were undone."""


class PlanValuesKnown(AboutRun):
    """The values of a step's expressions.

    They are sent once, separately from progress, which is sent for every call.
    """

    topic = Topic.APPROVAL_COMMANDS
    kind: Literal["values"] = "values"
    id: str
    step_id: str
    values: StepValues


class PlanDrifted(AboutRun):
    topic = Topic.APPROVAL_COMMANDS
    kind: Literal["drifted"] = "drifted"
    id: str
    drift: Drift


class ApprovalsErased(AboutRun):
    topic = Topic.APPROVAL_COMMANDS
    kind: Literal["erased"] = "erased"


ApprovalCommand = Annotated[
    PlanAsked | CallAsked | Withdrawn | PlanProgressed | PlanValuesKnown | PlanDrifted | ApprovalsErased,
    Field(discriminator="kind"),
]


class Resume(AboutRun):
    """The resume event: the one final decision on a plan or a call."""

    topic = Topic.RUN_RESUMES
    kind: Literal["resume", "resume-2"] = "resume"
    """Release 0.1.0 parks a `resume-2`. That kind is used for a `sealed_input`, `standing_seconds` or expressions."""
    id: str
    digest: str
    decision: Literal["approved", "rejected", "denied", "expired", "reopened"]
    voters: list[str] = empty(list)
    """The ids of those who approved."""
    on_behalf_of: dict[str, str] = empty(dict)
    """For each voter who was a stand-in, the id of the user for whom they voted."""
    escalated: list[ApproverGroup] = empty(list)
    standing_seconds: float | None = None
    decided_by: str | None = None
    note: str | None = None
    revision: int = 1
    steps: list[BoundStep] | None = None
    """The steps of a plan that was amended."""
    sealed_input: str | None = None
    """The input of a call that was amended, encrypted."""
    amended_input: Annotated[Json | None, Field(exclude=True)] = None
    """The input that the agent service decrypts from `sealed_input`. It is never serialised."""

    @property
    def consent(self) -> Consent:
        votes = {voter: self.on_behalf_of.get(voter) for voter in self.voters}
        return Consent(votes, self.escalated, self.standing_seconds)


class SkillKept(Wire):
    """A `Conversation` skill that a run activated. If the skill was ended, only a later activation restores it."""

    skill_id: str
    skill_name: str
    run_id: str
    at: datetime


class InConversation(AboutRun):
    topic = Topic.CONVERSATION_COMMANDS
    user_id: str
    conversation_id: str


class SkillsWanted(InConversation):
    kind: Literal["wanted"] = "wanted"
    id: str
    recent: list[SkillKept]
    """What the conversation's latest runs activated, since their own messages may still be on their way."""


class SkillsKept(InConversation):
    kind: Literal["kept"] = "kept"
    skills: list[SkillKept]


class MessageAdded(InConversation):
    """A root run's input (`user`), or its output or error (`assistant`)."""

    kind: Literal["message"] = "message"
    id: str
    role: Literal["user", "assistant"]
    agent: str
    content: Any
    status: str | None = None
    at: datetime


class MessagesErased(InConversation):
    kind: Literal["erased"] = "erased"


ConversationCommand = Annotated[SkillsWanted | SkillsKept | MessageAdded | MessagesErased, Field(discriminator="kind")]


class SkillsFound(AboutRun):
    topic = Topic.RUN_COMMANDS
    kind: Literal["found"] = "found"
    id: str
    skill_ids: list[str]


class RoutineDue(Message):
    topic = Topic.RUN_COMMANDS
    kind: Literal["routine"] = "routine"
    user_id: str
    request: RunRequest
    """Its `request_id` names the routine and the due time, so that a repeat starts nothing."""
    due_at: datetime | None = None


class ToolListWanted(Message):
    """The catalog asks for the tools of an MCP server that has a credential, as this user sees them."""

    topic = Topic.RUN_COMMANDS
    kind: Literal["tools"] = "tools"
    id: str
    user_id: str
    server: str
    expires_at: datetime


class ToolListPart(Message):
    """A piece of the answer, which is JSON with `tools` or an `error`."""

    topic = Topic.TOOL_LISTS
    id: str
    part: int
    parts: int
    text: str


RunCommand = Annotated[SkillsFound | RoutineDue | ToolListWanted, Field(discriminator="kind")]


class ContentPart(Message):
    """A piece of a skill's instructions or of a bundled file, named by the digest of the whole."""

    topic = Topic.CATALOG_CONTENT
    digest: str
    part: int
    parts: int
    base64: str

    @property
    def key(self) -> str:
        return f"{self.digest}/{self.part}"


class AuditBatch(Message):
    """The CloudEvents of one transaction."""

    topic = Topic.AUDIT_INTAKE
    events: list[Json]
