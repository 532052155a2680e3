"""Plans: as proposed, as shown on the card, and decisions on them."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator
from pydantic.alias_generators import to_camel, to_snake

from sayso.api.approvals import ApproverGroup, Note, Vote
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input, Wire, added, empty

MOST_STEPS = 100
MOST_UNDO_STEPS = 1000
"""The plan of an undoing run has one step for each call."""
EXPRESSION_FIELDS = ("computed", "for_each", "when", "constraint")
OnFailure = Literal["model", "undo"]

StepId = Annotated[str, Field(min_length=1, max_length=100, coerce_numbers_to_str=True)]


class ProposedStep(Input):
    """The descriptions of these fields are what a model reads in the schema of `propose_plan`."""

    id: StepId | None = Field(default=None, description='Defaults to "1", "2" and so on.')
    summary: str = Field(
        min_length=1, description="What the step does and why, in one sentence, for the person who decides."
    )
    capability: str | None = Field(
        default=None, description="The name of the action or sub-agent. Leave it out for a step that calls nothing."
    )
    input: Json | None = Field(default=None, description="The arguments that you know now. For a sub-agent: {task}.")
    open: list[str] = Field(
        default=[], description="The names of the arguments that you will decide later. Prefer `computed`."
    )
    depends_on: list[StepId] = Field(default=[], description="The ids of earlier steps that must succeed first.")
    max_calls: int = Field(default=1, ge=1, le=10_000, description="How many calls the step may make. Defaults to 1.")
    computed: dict[str, str] | None = Field(
        default=None, description="Arguments that come from earlier results: each one's name and its CEL expression."
    )
    for_each: str | None = Field(
        default=None, description="A CEL list. The step makes one call for each `item` of it. Set maxCalls too."
    )
    when: str | None = Field(default=None, description="A CEL condition. If it is false, the step is skipped.")
    constraint: str | None = Field(
        default=None, description="A CEL condition that each call's whole `input` must meet."
    )

    @model_serializer(mode="wrap")
    def _without_unset_expressions(self, handler: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        """In an amendment, null removes an expression. So one that was never set is left out instead of written as
        null.
        """
        unset = set(EXPRESSION_FIELDS) - self.model_fields_set
        return {key: value for key, value in handler(self).items() if to_snake(key) not in unset}


class AmendedStep(ProposedStep):
    """A step of an amendment, in the form in which it was proposed or in which the API returned it."""

    @model_validator(mode="before")
    @classmethod
    def _drop_what_the_server_works_out(cls, step: Any) -> Any:
        worked_out = set(map(to_camel, PlanStep.model_fields.keys() - ProposedStep.model_fields.keys()))
        return {key: step[key] for key in step if key not in worked_out} if isinstance(step, dict) else step


class PlanProposal(Input):
    title: Annotated[str, Field(min_length=1, max_length=1000)]
    rationale: str | None = Field(default=None, description="Why this is the right way.")
    skills: list[str] = Field(
        default=[],
        max_length=100,
        description="Skills that are not active yet and that the steps need. Approval activates them.",
    )
    steps: Annotated[list[ProposedStep], Field(min_length=1, max_length=MOST_STEPS)]
    on_failure: OnFailure = Field(
        default="model", description="With `undo`, a step that fails stops the plan, and its earlier calls are undone."
    )


class BoundStep(Wire):
    """A step that has passed validation. An approval holds the run to these steps."""

    id: str
    summary: str
    capability: str | None = None
    input: Json = empty(dict)
    open: list[str] = empty(list)
    depends_on: list[str] = empty(list)
    max_calls: int = 1
    computed: dict[str, str] = empty(dict, is_added=True)
    """A CEL expression for each key. Once it is evaluated, the value is fixed in the same way as one in `input`."""
    for_each: str | None = added(None)
    when: str | None = added(None)
    constraint: str | None = added(None)
    undoes: str | None = added(None)
    """In the plan of an undoing run: the id of the run's step that this one undoes."""

    @property
    def must_be_worked_out(self) -> bool:
        """Whether its calls depend on expressions that are evaluated before the first of them."""
        return bool(self.computed or self.for_each or self.when)

    @property
    def has_expressions(self) -> bool:
        return self.must_be_worked_out or bool(self.constraint)


class StepCounts(Wire):
    """The progress of a step's calls."""

    total: int | None = None
    """The number of items of a `forEach`, once its list is known."""
    succeeded: int = 0
    failed: int = 0
    """The calls that failed, were denied, or have an unknown outcome."""
    undone: int = 0
    """The calls that were undone. They are also counted in `succeeded`."""


class StepValues(Wire):
    """The values of a step's expressions."""

    inputs: list[Json] = []
    """The computed values of each call, with `writeOnly` ones masked. A long list holds only the first calls."""
    calls: int = 0
    """How many calls the values are for, whether or not `inputs` holds them all."""
    cause: str | None = None
    """Why the step sent nothing."""


class PlanStep(BoundStep):
    computed: dict[str, str] = empty(dict)
    for_each: str | None = None
    when: str | None = None
    constraint: str | None = None
    risk_level: str | None = None
    credits: int | float = 0
    requires_approval: bool = False
    input_schema: Json | None = None
    reach: list[str] | None = None
    """For a sub-agent: the actions that it could call. The plan binds its task, not those calls."""
    read_only: bool = False
    undo: str | None = None
    """The action that undoes this step's calls."""
    outcome: str = "pending"
    counts: StepCounts | None = None
    values: StepValues | None = None

    @property
    def cannot_be_undone(self) -> bool:
        return bool(self.capability) and not (self.undo or self.read_only or self.undoes)


class PlanSkill(Wire):
    skill_id: str
    skill_name: str
    version: int
    on_approval: bool = False
    """The skill is not active yet: approving the plan activates it."""


class Drift(Wire):
    """A call that was refused because the approved plan has no step for it."""

    step_id: str
    capability: str
    input: Any = None
    at: datetime


class Plan(Wire):
    id: str
    run_id: str
    user: str
    agent: str
    task: str | None = None
    agent_note: str | None = None
    """What an external agent said about the plan, in its own words. It has not been verified."""
    context: Json | None = None
    revision: int
    status: str
    title: str
    rationale: str | None = None
    skills: list[PlanSkill] = empty(list)
    on_failure: str = "model"
    estimated_credits: int | float = 0
    steps: list[PlanStep] = empty(list)
    drift: list[Drift] = empty(list)
    approvers: list[ApproverGroup] = empty(list)
    can_decide: bool = False
    votes: list[Vote] = empty(list)
    vote_counts: list[int] = empty(list)
    """While it is pending: how many of the votes count towards each group of `approvers`, in their order."""
    note: str | None = None
    created_at: datetime
    expires_at: datetime | None = None
    escalates_at: datetime | None = None
    resolved_at: datetime | None = None
    resolved_by_user_id: str | None = None


class PlanChange(Wire):
    """One difference between a revision and the one before, in words."""

    step: str = ""
    """The step's id. Empty for a change to the whole plan."""
    what: str
    """`added`, `removed`, the name of a step's field, or a key of its input."""
    in_input: bool = False
    """Whether `what` is a key of the step's input."""
    before: str | None = None
    after: str | None = None


class PlanAmendment(Wire):
    """`GET /agent/plans/{id}/amendments` gives a page of these, by revision."""

    revision: int
    """The revision that this amendment created."""
    user: str | None
    """Null once that user has been deleted."""
    at: datetime
    note: str | None = None
    changes: list[PlanChange]


class PlanDecision(Input):
    plan_id: str
    decision: Literal["approve", "amend", "reject", "deny"]
    revision: Annotated[int, Field(ge=1, le=10**6)] = 1
    amended_steps: Annotated[list[AmendedStep], Field(min_length=1, max_length=MOST_UNDO_STEPS)] | None = None
    approve: bool = False
    note: Note | None = None

    @model_validator(mode="after")
    def _only_an_amendment_has_steps(self) -> Self:
        amends = self.decision == "amend"
        if amends != (self.amended_steps is not None) or (self.approve and not amends):
            raise ValueError("the decision `amend` needs `amendedSteps`, and no other takes them or `approve`")
        return self
