"""What makes a plan's steps valid, whether a model proposed them or a person amended them, and what the card shows."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from sayso import limits
from sayso.api.plans import MOST_STEPS, BoundStep, OnFailure, PlanProposal, PlanStep, ProposedStep
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Wire, added
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.rules.plan_expressions import check_expressions
from sayso_domain.schemas.validation import Schema, compile_schema


class Capability(Wire):
    """An action or a sub-agent, as it stood when a plan was proposed."""

    input_schema: Json
    risk_level: str
    credits: int | float = 0
    requires_approval: bool = False
    reach: list[str] | None = None
    read_only: bool = added(False)
    undo: str | None = added(None)
    by_caller: bool = added(False)
    """The external agent carries the action out itself."""

    @cached_property
    def input_rules(self) -> Schema:
        return compile_schema(self.input_schema)


async def check_steps(
    evaluator: Evaluator,
    steps: Sequence[ProposedStep],
    capabilities: Mapping[str, Capability],
    *,
    allow_open_inputs: bool = True,
) -> list[BoundStep]:
    """Raises Invalid, naming the step and the cause."""
    if len(steps) > MOST_STEPS:
        raise Invalid(f"A plan may have {MOST_STEPS} steps at most.")
    checked: dict[str, BoundStep] = {}
    for number, proposed in enumerate(steps, 1):
        step = _as_bound(proposed, proposed.id or str(number))
        if step.id in checked:
            raise Invalid(f"Two steps have the id {step.id!r}.")
        if later := [name for name in step.depends_on if name not in checked]:
            raise Invalid(f"Step {step.id} depends on {later[0]!r}, which is not the id of an earlier step.")
        step.open = await _open_keys(evaluator, step, capabilities)
        step.depends_on = list(dict.fromkeys([*step.depends_on, *check_expressions(step, checked)]))
        if step.capability:
            _check_what_is_left_open(step, capabilities[step.capability], allow_open_inputs)
        checked[step.id] = step
    bound = list(checked.values())
    if len(jsontext.dumps(bound).encode()) > limits.PLAN_BYTES:
        raise Invalid(f"A plan may be {limits.PLAN_BYTES // limits.KB} KB at most.")
    return bound


def _as_bound(step: ProposedStep, step_id: str) -> BoundStep:
    """Models often send an empty text or object for a field that they do not use."""
    given = {name: value for name, value in vars(step).items() if value}
    return BoundStep(**given | {"id": step_id})


async def _open_keys(evaluator: Evaluator, step: BoundStep, capabilities: Mapping[str, Capability]) -> list[str]:
    """Returns the keys that the step lists as open, and the required keys for which it has no value."""
    if not step.capability:
        if step.input or step.open or step.has_expressions:
            raise Invalid(f"Step {step.id} has an input or an expression, but no capability to give it to.")
        return []
    if (capability := capabilities.get(step.capability)) is None:
        raise Invalid(
            f"Step {step.id} names {step.capability[:200]!r}, which this plan cannot use. "
            f"It can use: {', '.join(sorted(capabilities)) or 'nothing'}."
        )
    if both := [key for key in step.open if key in step.input]:
        raise Invalid(f"Step {step.id} has {both[0]!r} both pinned in `input` and listed in `open`.")
    if both := [key for key in step.computed if key in step.input or key in step.open]:
        raise Invalid(f"Step {step.id} has {both[0]!r} in `computed`, and also in `input` or `open`. Give it once.")
    if len(jsontext.dumps(step.input).encode()) > limits.CALL_INPUT_BYTES:
        raise Invalid(f"The input of step {step.id} is larger than {limits.CALL_INPUT_BYTES // limits.KB} KB.")
    rules = capability.input_rules
    missing, error = await rules.check_part(evaluator, step.input, undecided=frozenset([*step.open, *step.computed]))
    if error:
        raise Invalid(f"The input of step {step.id} does not fit {step.capability}: {error}.")
    if unknown := await rules.unexpected_keys(evaluator, dict.fromkeys(step.computed)):
        raise Invalid(f"Step {step.id} computes {unknown[0]!r}, which {step.capability} does not take.")
    return [key for key in dict.fromkeys([*step.open, *missing]) if key not in step.computed]


def _check_what_is_left_open(step: BoundStep, capability: Capability, allow_open_inputs: bool) -> None:
    remedy = "Pin it in `input`, or give its expression in `computed`."
    if step.for_each and step.open:
        raise Invalid(f"Step {step.id} has forEach, so it cannot leave {step.open[0]!r} open. {remedy}")
    if step.for_each and capability.by_caller:
        raise Invalid(f"Step {step.id} cannot have forEach, because you carry out {step.capability} yourself.")
    if not allow_open_inputs and step.open:
        raise Invalid(f"Step {step.id} leaves {step.open[0]!r} open, and this agent's plans may not. {remedy}")
    if not allow_open_inputs and capability.reach is not None:
        raise Invalid(f"Step {step.id} delegates, and this agent's plans may not, since they must bind every call.")


def runs_directly(steps: Sequence[BoundStep], on_failure: str) -> bool:
    """Whether sayso runs the plan itself, whatever the agent's `planExecution` says."""
    return on_failure == "undo" or any(step.must_be_worked_out or step.undoes for step in steps)


def needs_newer_release(steps: Sequence[BoundStep], on_failure: str) -> bool:
    """Whether release 0.1.0 would ignore part of the plan, and so must be kept from acting on it."""
    return runs_directly(steps, on_failure) or any(step.constraint for step in steps)


def card_step(step: BoundStep, capabilities: Mapping[str, Capability], outcome: str = "pending") -> PlanStep:
    """The step as people see it, with `writeOnly` values masked."""
    if step.capability is None:
        return PlanStep(**vars(step), outcome=outcome)
    capability = capabilities[step.capability]
    return PlanStep(
        **vars(step) | {"input": capability.input_rules.masked(step.input)},
        risk_level=capability.risk_level,
        credits=capability.credits * step.max_calls,
        requires_approval=capability.requires_approval,
        input_schema=capability.input_schema,
        reach=capability.reach,
        read_only=capability.read_only,
        undo=capability.undo,
        outcome=outcome,
    )


def as_proposal(
    title: str, rationale: str | None, skills: list[str], steps: Sequence[BoundStep], on_failure: OnFailure = "model"
) -> PlanProposal:
    """Checked steps in the form that plan validators take. The plan of an undoing run may have more than 100."""
    proposed = [ProposedStep(**{name: getattr(step, name) for name in ProposedStep.model_fields}) for step in steps]
    return PlanProposal.model_construct(
        title=title, rationale=rationale, skills=skills, steps=proposed, on_failure=on_failure
    )
