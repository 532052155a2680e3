"""Evaluates the inputs of a plan's steps, and matches each call to its step."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import Any

from sayso import limits
from sayso.api.plans import BoundStep, StepValues
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_agent.loop.binding import Binding
from sayso_agent.loop.gate import Refuse
from sayso_agent.loop.records import PlanStepMoved
from sayso_agent.loop.toolbox import shown_input
from sayso_agent.loop.transition import Place, Transition
from sayso_domain.expressions.values import NoValue, paths_read, values_of
from sayso_domain.messages import PlanValuesKnown
from sayso_domain.rules.plan_expressions import results_read

_MOST_SHOWN_CALLS = 100
_MOST_SHOWN_BYTES = 256 * limits.KB


class _Blocked(Exception):
    """The step's inputs cannot be evaluated. The message names the expression and the cause."""


def place_in_plan(transition: Transition, binding: Binding, step: BoundStep) -> Place:
    """Returns the place in the run of the call or loop that sayso makes for this step."""
    return Place(transition.tree.root, transition.tree.steps[binding.plan_step], binding.number_of(step.id) - 1)


async def step_for(transition: Transition, place: Place, name: str, input: Json | Refuse) -> BoundStep | None:
    """Returns the step of the approved plan that this call may use.

    For a model's call, that is the earliest usable one.
    """
    binding, (run, parent, slot) = transition.tree.binding, place
    if not binding or run is not transition.tree.root or isinstance(input, Refuse):
        return None
    if parent and parent.binding is binding and binding.runs_to_the_end and slot is not None:
        is_item = parent.type == "ForEach"
        step = binding.step(parent.began.plan_step or "") if is_item else binding.steps[slot]
        # `evaluate_inputs` has checked the constraint of each input that sayso sends itself.
        return step if binding.is_usable(step) and binding.fits(step, input, slot if is_item else 0) else None
    for step in binding.usable_steps(name):
        if step.for_each or (step.must_be_worked_out and not await evaluate_inputs(transition, binding, step)):
            continue
        if await meets_step(transition, binding, step, input):
            return step
    return None


async def meets_step(transition: Transition, binding: Binding, step: BoundStep, input: Json, index: int = 0) -> bool:
    """Whether the input has the step's bound values and meets its constraint. `index` is that of a `forEach` item."""
    if not binding.fits(step, input, index):
        return False
    items = binding.use_of(step.id).items
    try:
        await _check_constraint(transition, binding, step, [input], [{"item": items[index]} if items else {}])
    except _Blocked:
        return False
    return True


async def evaluate_inputs(transition: Transition, binding: Binding, step: BoundStep) -> bool:
    """Evaluates the step's expressions, unless that has been done. Returns False if the step is skipped or blocked."""
    if not step.has_expressions or binding.use_of(step.id).values is not None:
        return True
    place = place_in_plan(transition, binding, step)
    try:
        if step.when and not await _holds(transition, binding, step.when):
            transition.record(PlanStepMoved(plan_step=step.id, to="skipped"), place.run)
            told = f"Step {step.id} was skipped, because `{step.when}` is false. So are the steps that depend on it."
            transition.note(place, "plan_step_skipped", told, step.capability)
            return False
        rows = [{"item": item} for item in await _items(transition, binding, step)] if step.for_each else [{}]
        values = await _computed(transition, binding, step, rows)
        await _check_inputs(transition, binding, step, [step.input | each for each in values], rows)
    except _Blocked as cause:
        why = f"Step {step.id} of the plan sent nothing. {cause}."
        transition.refuse(place, step.capability or "", Refuse("plan_blocked", why))
        _tell_card(transition, binding, step, StepValues(cause=f"{cause}."))
        return False
    reads_item = step.constraint and any(path[0] == "item" for path in paths_read(step.constraint))
    items = [row["item"] for row in rows] if reads_item else None
    moved = PlanStepMoved(plan_step=step.id, to="ready", capability=step.capability, values=values, items=items)
    transition.record(moved, place.run)
    if step.computed:
        _tell_card(transition, binding, step, StepValues(inputs=_shown(transition, step, values), calls=len(values)))
    return True


async def _items(transition: Transition, binding: Binding, step: BoundStep) -> list[Any]:
    [items] = await _evaluate(transition, binding, "forEach", step.for_each or "", [{}])
    if not isinstance(items, list):
        raise _Blocked(f"{_named('forEach', step.for_each)} does not give a list")
    if len(items) > step.max_calls:
        raise _Blocked(f"{_named('forEach', step.for_each)} gives {len(items)} items, and maxCalls is {step.max_calls}")
    return items


async def _computed(transition: Transition, binding: Binding, step: BoundStep, rows: Sequence[Json]) -> list[Json]:
    values: list[Json] = [{} for _ in rows]
    for key, text in step.computed.items() if rows else ():
        for each, value in zip(
            values, await _evaluate(transition, binding, f"computed.{key}", text, rows), strict=True
        ):
            each[key] = value
    return values


async def _check_inputs(
    transition: Transition, binding: Binding, step: BoundStep, inputs: Sequence[Json], rows: Sequence[Json]
) -> None:
    """Checks all of a step's inputs before any is sent.

    An input with open keys is checked again when the model fills it.
    """
    tools, size = transition.tools_of(transition.tree.root), 0
    tool = tools.actions.get(step.capability or "") or tools.agents.get(step.capability or "")
    for number, input in enumerate(inputs, 1):
        which = f"The input for item {number}" if step.for_each else "Its input"
        if (length := len(jsontext.dumps(input).encode())) > limits.CALL_INPUT_BYTES:
            raise _Blocked(f"{which} is larger than {limits.CALL_INPUT_BYTES // limits.KB} KB")
        if (size := size + length) > limits.STEP_INPUTS_BYTES:
            raise _Blocked(f"Its inputs are larger than {limits.STEP_INPUTS_BYTES // limits.MB} MB together")
        # A tool that is gone is refused by the gate, which says why.
        if tool and (
            error := await tool.rules.validation_error(transition.env.evaluator, input, undecided=frozenset(step.open))
        ):
            sources = "".join(f"; {key} is `{text[:200]}`" for key, text in step.computed.items() if key in error)
            raise _Blocked(f"{which} does not fit {step.capability}: {error}{sources}")
    if not step.open:
        await _check_constraint(transition, binding, step, inputs, rows)


async def _check_constraint(
    transition: Transition, binding: Binding, step: BoundStep, inputs: Sequence[Json], rows: Sequence[Json]
) -> None:
    if step.constraint and inputs:
        with_inputs = [row | {"input": input} for row, input in zip(rows, inputs, strict=True)]
        truths = await _evaluate(transition, binding, "constraint", step.constraint, with_inputs)
        if broken := [number for number, truth in enumerate(truths, 1) if truth is not True]:
            which = f"item {broken[0]}" if step.for_each else "its input"
            raise _Blocked(f"{_named('constraint', step.constraint)} is not true of {which}")


async def _holds(transition: Transition, binding: Binding, text: str) -> bool:
    [truth] = await _evaluate(transition, binding, "when", text, [{}])
    if not isinstance(truth, bool):
        raise _Blocked(f"{_named('when', text)} gives neither true nor false")
    return truth


async def _evaluate(transition: Transition, binding: Binding, field: str, text: str, rows: Sequence[Json]) -> list[Any]:
    request = transition.request
    try:
        results = {step_id: _result(transition, binding, step_id) for step_id in results_read(text)}
        variables = {"results": results, "context": request.context or {}, "user": request.user}
        return await values_of(transition.env.evaluator, text, variables, rows)
    except NoValue as error:
        raise _Blocked(f"{_named(field, text)} has no value: {error}") from None


def _result(transition: Transition, binding: Binding, step_id: str) -> Any:
    """Returns the result of a step that has succeeded, as all the dependencies of a usable step have."""
    outputs = [transition.tree.steps[call_id].output for call_id in binding.use_of(step_id).calls]
    if any(map(jsontext.is_cut, outputs)):
        raise NoValue(
            f"the result of step {step_id} was larger than {limits.RESULT_BYTES // limits.KB} KB, and was cut"
        )
    return outputs if binding.step(step_id).for_each else outputs[0]


def _named(field: str, text: str | None) -> str:
    return f"Its {field[:120]} (`{(text or '')[:300]}`)"


def _shown(transition: Transition, step: BoundStep, values: Sequence[Json]) -> list[Json]:
    """Returns the computed values of the first calls, with `writeOnly` values masked."""
    masked = (
        shown_input(transition.workspace, step.capability or "", step.input | each)
        for each in values[:_MOST_SHOWN_CALLS]
    )
    shown = [{key: input[key] for key in step.computed} for input in masked]
    sizes = accumulate(len(jsontext.dumps(each).encode()) for each in shown)
    return shown[: len(list(takewhile(lambda size: size <= _MOST_SHOWN_BYTES, sizes)))]


def _tell_card(transition: Transition, binding: Binding, step: BoundStep, values: StepValues) -> None:
    transition.send(PlanValuesKnown(**transition.about, id=binding.plan_id, step_id=step.id, values=values))
