"""An undoing run, which has no model: it shows the calls that undo an ended run as a plan, and then makes them."""

from collections.abc import Iterable, Mapping, Sequence

from sayso import limits
from sayso.api.plans import MOST_UNDO_STEPS, BoundStep
from sayso.api.runs import NotUndoable
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.wire import Problem
from sayso_agent.loop import execution, planning
from sayso_agent.loop.lifecycle import end_run, fail_run
from sayso_agent.loop.records import PlanModeOn, UndoRequested
from sayso_agent.loop.state import RunTree, Step
from sayso_agent.loop.transition import Place, Transition
from sayso_domain.catalog.credentials import per_user_credential
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.expressions.values import NoValue
from sayso_domain.rules.undo import undoing_input

# This leaves room in the plan's message for the actions' schemas, and for encryption.
_MOST_BYTES = limits.PLAN_BYTES // 2 + limits.CALL_INPUT_BYTES // 2


class _CannotUndo(Exception):
    """Its arguments are the `reason` and the `message` of a call that is not undone."""


def undoings_in(trees: Iterable[RunTree]) -> dict[str, str]:
    """Returns the status of each undoing call that has or may have happened, by the id of the step that it undoes."""
    calls = (call for tree in trees for call in tree.calls)
    return {
        call.began.undoes: call.status
        for call in calls
        if call.began.undoes and call.status in ("succeeded", "unknown")
    }


async def request_for(
    evaluator: Evaluator, workspace: Workspace, ended: RunTree, undoings: Mapping[str, str], user_id: str
) -> UndoRequested:
    """What this user can still undo of an ended run and its sub-runs, newest first."""
    steps, not_undoable, size = list[BoundStep](), list[NotUndoable](), 0
    for call in reversed(ended.calls):
        action = workspace.actions.get(call.name)
        only_read = call.began.reads and not (action and action.undo)
        if call.status not in ("succeeded", "unknown") or call.began.undoes or only_read:
            continue
        if undoings.get(call.id) == "succeeded":
            continue
        try:
            if call.status == "unknown" or call.id in undoings:
                whose = "Its outcome" if call.status == "unknown" else "The outcome of an earlier undoing"
                raise _CannotUndo("unknown_outcome", f"{whose} is unknown.")
            step = await _undoing_step(evaluator, workspace, call, len(steps) + 1, user_id != ended.request.user_id)
            if (size := size + len(jsontext.dumps(step).encode())) > _MOST_BYTES or len(steps) == MOST_UNDO_STEPS:
                raise _CannotUndo("too_many", "It does not fit in this plan. Undo the run again afterwards.")
            steps.append(step)
        except _CannotUndo as left:
            not_undoable.append(NotUndoable(step_id=call.id, name=call.name, reason=left.args[0], message=left.args[1]))
    return UndoRequested(steps=steps, not_undoable=not_undoable)


async def _undoing_step(
    evaluator: Evaluator, workspace: Workspace, call: Step, number: int, is_anothers: bool
) -> BoundStep:
    action = workspace.actions.get(call.name)
    if not (action and action.undo and (undoing := workspace.actions.get(action.undo.action))):
        raise _CannotUndo("no_undo", f"{call.name} has no undo.")
    if undoing.status != "Active":
        raise _CannotUndo("no_undo", f"{undoing.name}, which undoes it, is deprecated.")
    if undoing.caller:
        raise _CannotUndo("no_undo", f"{undoing.name}, which undoes it, can only be carried out by an external agent.")
    # The step says which credential the call used, since the action may have been given another one since then.
    if is_anothers and (personal := call.began.own_credential or per_user_credential(workspace, undoing)):
        raise _CannotUndo("other_credential", f"It needs the {personal} account of the run's user, who must undo it.")
    try:
        input = await undoing_input(evaluator, action, undoing, call.input, call.output)
    except NoValue as error:
        raise _CannotUndo("blocked", f"Its {error}.") from None
    if len(jsontext.dumps(input).encode()) > limits.CALL_INPUT_BYTES:
        raise _CannotUndo("blocked", f"The input for {undoing.name} is too large.")
    if cause := await undoing.input_rules.validation_error(evaluator, input):
        raise _CannotUndo("blocked", f"The input does not fit {undoing.name}: {cause}.")
    summary = f"Undo {call.name} {jsontext.cut(jsontext.dumps(call.began.input), 200)}"
    return BoundStep(id=str(number), summary=summary, capability=undoing.name, input=input, undoes=call.id)


async def advance(transition: Transition, request: UndoRequested) -> None:
    """Advances an undoing run that has no open step."""
    root, binding = transition.tree.root, transition.tree.binding
    if not root.steps:
        await _show(transition, request.steps)
    elif binding is None:
        end_run(transition, root, "denied", error=Problem(code="plan_rejected", message="The plan was not approved."))
    elif not await execution.advance(transition, binding):
        _end(transition, list(transition.tree.steps[binding.plan_step].children.values()))


async def _show(transition: Transition, steps: Sequence[BoundStep]) -> None:
    root = transition.tree.root
    if not transition.tree.plan_mode:
        transition.record(PlanModeOn(), root)
    try:
        await planning.show_undoing(transition, Place(root), list(steps))
    except Invalid as error:
        fail_run(transition, root, "invalid_plan", error.message)


def _end(transition: Transition, made: Sequence[Step]) -> None:
    root, undone = transition.tree.root, sum(step.status == "succeeded" for step in made)
    told = f"{undone} {'call was' if undone == 1 else 'calls were'} undone."
    if undone == len(made):
        end_run(transition, root, "succeeded", told)
    else:
        last = made[-1]
        message = f"{told} The undoing stopped at {last.name}: {jsontext.as_text(last.output)[:1000]}"
        problem = Problem(code=last.began.reason or f"action_{last.status}", message=message)
        end_run(transition, root, "denied" if last.status == "denied" else "failed", error=problem)
