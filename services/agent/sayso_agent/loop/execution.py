"""Runs a plan that passes data between steps or can be undone.

sayso makes the plan's calls itself, and asks the model only for steps that leave it a choice.
"""

from sayso.api.plans import BoundStep
from sayso_agent.loop import calls, undoing
from sayso_agent.loop.binding import Binding
from sayso_agent.loop.records import PlanStepMoved
from sayso_agent.loop.state import Run
from sayso_agent.loop.step_inputs import evaluate_inputs, place_in_plan
from sayso_agent.loop.toolbox import shown_input
from sayso_agent.loop.transition import Transition


async def advance(transition: Transition, binding: Binding) -> bool:
    """Takes the plan one step further. Returns False if sayso has nothing to do, so that it is the model's turn."""
    if undoing.stop_if_failed(transition, binding) or binding.is_undoing:
        return await undoing.undo_next(transition, binding)
    if binding.closed or binding.has_failed or not (steps := _steps_ahead(binding)):
        return False
    step = steps[0]
    if binding.use_of(step.id).is_touched or not binding.is_usable(step):
        return False
    if not await evaluate_inputs(transition, binding, step):
        return True
    place, name = place_in_plan(transition, binding, step), step.capability or ""
    if step.for_each:
        items = len(binding.use_of(step.id).values or ())
        transition.begin(place, "ForEach", name, input={"items": items}, plan_step=step.id)
    elif _is_left_to_the_model(transition, step):
        _hand_to_the_model(transition, binding, step)
        return False
    else:
        await calls.call_capability(transition, place, name, binding.bound_input(step) or {})
    return True


def goes_on_after_text(transition: Transition, run: Run) -> bool:
    """Handles a reply with no call. Returns True if it only ends the model's step, and the plan has more steps."""
    binding = transition.tree.binding
    if (
        not (binding and binding.runs_to_the_end and run is transition.tree.root)
        or binding.closed
        or binding.has_failed
    ):
        return False
    steps = _steps_ahead(binding)
    if len(steps) < 2 or not binding.use_of(steps[0].id).succeeded:
        return False
    transition.record(PlanStepMoved(plan_step=steps[0].id, to="done"), run)
    return True


def _steps_ahead(binding: Binding) -> list[BoundStep]:
    """Returns the steps that can still make a call."""

    def is_over(step: BoundStep) -> bool:
        use = binding.use_of(step.id)
        is_spent = bool(step.for_each) or len(use.calls) >= step.max_calls
        return use.succeeded and (is_spent or use.is_done or binding.is_passed(step.id))

    outcomes = zip(binding.steps, binding.outcomes(), strict=True)
    return [step for step, outcome in outcomes if step.capability and outcome != "skipped" and not is_over(step)]


def _is_left_to_the_model(transition: Transition, step: BoundStep) -> bool:
    action = transition.workspace.actions.get(step.capability or "")
    return bool(step.open or step.max_calls > 1 or (action and action.caller))


def _hand_to_the_model(transition: Transition, binding: Binding, step: BoundStep) -> None:
    place, name = place_in_plan(transition, binding, step), step.capability or ""
    assert place.parent
    if place.slot in place.parent.children:
        return
    bound = binding.bound_input(step) or {}
    shown = shown_input(transition.workspace, name, bound)
    # An external agent has no way to reply without a call.
    to_stop = "propose an updated plan" if transition.tree.session else "reply with no call"
    told = [
        f"Step {step.id} of the plan is yours: call {name}.",
        f"You decide {', '.join(step.open)}." if step.open else "",
        f"Its input must meet `{step.constraint}`." if step.constraint else "",
        f"You may call it {step.max_calls} times; to stop sooner, {to_stop}." if step.max_calls > 1 else "",
        "The later steps are run for you.",
    ]
    # Anyone who can read the run can see this text, so the real values, which may be secrets, are added only in the
    # prompt.
    note = transition.begin(
        place, "Note", name, reason="plan_step_open", input=shown, exact=None if shown is bound else bound
    )
    transition.end(note, "succeeded", " ".join(filter(None, told)))
