"""Checks amendments. They are written against the masked card, so a mask that is sent back keeps its hidden value."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sayso import limits
from sayso.api.plans import EXPRESSION_FIELDS, BoundStep, ProposedStep
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import MASK, Json
from sayso_approvals.rules.waits import CallWait, PlanWait
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.rules.plans import card_step, check_steps


async def amended_steps(evaluator: Evaluator, plan: PlanWait, steps: Sequence[ProposedStep]) -> list[BoundStep]:
    """Raises Invalid, naming the step and the cause."""
    earlier = {step.id: step for step in plan.steps}
    if any(step.undoes for step in plan.steps):
        return _undoing_steps_kept(plan, steps)
    unmasked = []
    for number, step in enumerate(steps, 1):
        step_id = step.id or str(number)
        old = earlier.get(step_id)
        # Hidden values are kept only for the same capability. Otherwise one could go to the wrong tool, or show on the
        # card.
        if old and old.capability == step.capability:
            kept = _unmask(step.input, card_step(old, plan.capabilities).input, old.input, f"Step {step_id}: input")
            step = _with_omitted_expressions(step, old)
        else:
            kept = _unmask(step.input, None, None, f"Step {step_id}: input")
        unmasked.append(step.model_copy(update={"input": kept}))
    return await check_steps(evaluator, unmasked, plan.capabilities, allow_open_inputs=plan.allow_open_inputs)


def _with_omitted_expressions(step: ProposedStep, old: BoundStep) -> ProposedStep:
    """An older client does not send these fields, so leaving one out must not remove it. Only null does."""
    omitted = {name: getattr(old, name) for name in EXPRESSION_FIELDS if name not in step.model_fields_set}
    computed = omitted.get("computed", step.computed) or {}
    # Pinning a key takes it out of `computed`, unless the amendment itself gives the key a new expression too.
    still = {
        key: text for key, text in computed.items() if key not in (step.input or {}) or text != old.computed.get(key)
    }
    return step.model_copy(update=omitted | {"computed": still})


def _undoing_steps_kept(plan: PlanWait, steps: Sequence[ProposedStep]) -> list[BoundStep]:
    remaining, kept = iter(plan.steps), []
    for number, step in enumerate(steps, 1):
        old = next((each for each in remaining if each.id == (step.id or str(number))), None)
        if old is None or not _is_unchanged(step, old, plan):
            raise Invalid(
                f"Step {step.id or number} is new, moved or changed. An amendment of an undoing can only remove steps, "
                "so send the others as they are, with their ids."
            )
        kept.append(old)
    return kept


def _is_unchanged(step: ProposedStep, old: BoundStep, plan: PlanWait) -> bool:
    has_more = (
        step.open or step.depends_on or step.max_calls > 1 or any(getattr(step, name) for name in EXPRESSION_FIELDS)
    )
    shown = card_step(old, plan.capabilities).input
    return not has_more and step.capability == old.capability and jsontext.equal(step.input or {}, shown)


async def amended_input(
    evaluator: Evaluator, workspace: Workspace, call: CallWait, real: Json, sent: Json
) -> tuple[Json, Json]:
    """Returns the call's new input, masked and unmasked. `real` is its current unmasked input. Raises Invalid."""
    if call.kind == "retry":
        raise Invalid("amendedInput: this call may already have happened, so it can only be repeated as it is.")
    if not call.amendable:
        raise Invalid("amendedInput: this call can only be approved as it is, or denied.")
    if (action := workspace.gated.get(call.capability_name)) is None:
        raise Invalid(f"amendedInput: the action {call.capability_name} no longer exists.")
    shown = call.input or {}
    # The comparison is with what the card shows, so that a refusal does not tell whether a guess at a secret is right.
    for key in call.bound_keys:
        if (key in sent) != (key in shown) or not jsontext.equal(sent.get(key), shown.get(key)):
            raise Invalid(f"amendedInput.{key[:300]}: the approved plan binds this value. Send it back as it is.")
    kept: Json = _unmask(sent, shown, real, "amendedInput")
    if len(jsontext.dumps(kept).encode()) > limits.CALL_INPUT_BYTES:
        raise Invalid(f"amendedInput: an input may be {limits.CALL_INPUT_BYTES // limits.KB} KB at most.")
    if error := await action.input_rules.validation_error(evaluator, kept):
        raise Invalid(f"amendedInput does not fit the schema of {action.name}: {error}.")
    return action.input_rules.masked(sent), kept


def _unmask(sent: Any, shown: Any, real: Any, place: str) -> Any:
    """Replaces each mask in `sent` with its value from `real`. `shown` is `real` as the card showed it."""
    if sent == MASK:
        if shown != MASK:
            raise Invalid(f"{place[:300]} is the mask of a hidden value, and there is none to keep. Give the value.")
        return real
    if isinstance(sent, dict):
        shown, real = (shown, real) if isinstance(shown, dict) else ({}, {})
        return {key: _unmask(item, shown.get(key), real.get(key), f"{place[:300]}.{key}") for key, item in sent.items()}
    if isinstance(sent, list):
        shown, real = (shown, real) if isinstance(shown, list) else ([], [])
        # If the list has no hidden values, its items need not be matched to their old positions.
        origins = _origins(sent, shown) if shown != real else range(len(sent))
        was_shown, was_real = dict(enumerate(shown)), dict(enumerate(real))
        return [
            _unmask(sent[n], was_shown.get(at), was_real.get(at), f"{place[:300]}[{n}]") for n, at in enumerate(origins)
        ]
    return sent


def _origins(sent: list[Any], shown: list[Any]) -> list[int]:
    """Returns each item's earlier index, or -1, so that an item that moved keeps its own hidden values."""
    places = defaultdict(list)
    for n, item in enumerate(shown):
        places[jsontext.canonical(item)].append(n)
    twins = [places.get(jsontext.canonical(item), []) for item in sent]
    origins = [found[0] if len(found) == 1 else -1 for found in twins]
    unmoved = len(sent) == len(shown) and all(at in (n, -1) for n, at in enumerate(origins))
    return list(range(len(sent))) if unmoved else origins
