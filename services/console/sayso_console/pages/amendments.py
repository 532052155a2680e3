"""What a person changed in a plan: read from the form, and shown against the revision before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sayso import jsontext
from sayso.api.plans import BoundStep, PlanStep
from sayso.errors import Invalid
from sayso.jsontext import Json
from sayso_console.web.fields import Field, fields_for
from sayso_console.web.forms import Form, as_posted

_OPEN = "left to the agent"
_ABSENT = "not given"


@dataclass(frozen=True)
class Difference:
    step: str
    what: str
    before: str | None
    after: str | None


def fields_of(step: PlanStep) -> list[Field]:
    return fields_for(step.input_schema, step.input, step.open) if step.capability else []


def amended_steps(steps: Sequence[PlanStep], form: Form) -> list[Json]:
    kept: list[Json] = []
    handed_down: dict[str, list[str]] = {}
    for index, step in enumerate(steps):
        # A step that waited for a removed one waits for what that one did, so the order survives.
        depends_on = list(dict.fromkeys(name for own in step.depends_on for name in handed_down.get(own, [own])))
        if f"{index}.remove" in form:
            handed_down[step.id] = depends_on
        else:
            kept.append(_amended(step, form, str(index)) | {"dependsOn": depends_on})
    if not kept:
        raise Invalid("A plan needs at least one step. To stop the run, deny the plan instead.")
    return kept


def _amended(step: PlanStep, form: Form, prefix: str) -> Json:
    place = f"Step {step.id}, "
    pinned, undecided = {}, []
    for index, field in enumerate(fields_of(step)):
        mode = form[f"{prefix}.{index}.mode"]
        if mode == "pinned":
            pinned[field.key] = field.read(form[f"{prefix}.{index}"], place)
        elif mode == "open":
            undecided.append(field.key)
        elif mode != "absent":
            raise Invalid(f"{place}{field.key}: the form did not say whether it is pinned. Reload the page.")
    summary, most_calls = form[f"{prefix}.summary"], form.whole_number(f"{prefix}.maxCalls", f"{place}most calls")
    return {
        "id": step.id,
        "summary": step.summary if summary == as_posted(step.summary) else summary,
        "capability": step.capability,
        "input": pinned,
        "open": undecided,
        "maxCalls": step.max_calls if most_calls is None else most_calls,
    }


def differences(before: Sequence[BoundStep], after: Sequence[BoundStep]) -> list[Difference]:
    old, new = {step.id: step for step in before}, {step.id: step for step in after}
    found = [Difference(step.id, "removed", step.summary, None) for step in before if step.id not in new]
    for step in after:
        found += _within(old[step.id], step) if step.id in old else [Difference(step.id, "added", None, step.summary)]
    old_order, new_order = [name for name in old if name in new], [name for name in new if name in old]
    if old_order != new_order:
        found.append(Difference("", "order of the steps", ", ".join(old_order), ", ".join(new_order)))
    return found


def _within(old: BoundStep, new: BoundStep) -> Iterator[Difference]:
    keys = dict.fromkeys([*old.input, *old.open, *new.input, *new.open])
    pairs: list[tuple[str, Any, Any]] = [
        ("summary", old.summary, new.summary),
        ("capability", old.capability or "none", new.capability or "none"),
        *((key, _state(old, key), _state(new, key)) for key in keys if not _same_value(old, new, key)),
        ("waits for", ", ".join(old.depends_on) or "nothing", ", ".join(new.depends_on) or "nothing"),
        ("most calls", old.max_calls, new.max_calls),
    ]
    return (Difference(new.id, what, str(was), str(now)) for what, was, now in pairs if was != now)


def _same_value(old: BoundStep, new: BoundStep, key: str) -> bool:
    return key in old.input and key in new.input and jsontext.equal(old.input[key], new.input[key])


def _state(step: BoundStep, key: str) -> str:
    return jsontext.dumps(step.input[key]) if key in step.input else _OPEN if key in step.open else _ABSENT
