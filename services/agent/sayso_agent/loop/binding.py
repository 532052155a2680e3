"""Tracks an approved plan: which of its steps a call may use, and the outcome of each step."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sayso.api.plans import BoundStep, StepCounts
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_agent.loop.records import Draft, PlanApproved, PlanStepMoved
from sayso_domain.rules.plans import runs_directly

_WORST_FIRST = ("unknown", "failed", "denied")


@dataclass(slots=True)
class _Counts:
    """The fields of `StepCounts`. They change with every call, and setting a field of a pydantic model is slow."""

    total: int | None = None
    succeeded: int = 0
    failed: int = 0
    undone: int = 0


@dataclass(slots=True)
class StepUse:
    """The calls made for one step of a plan. A call's id is the id of its run step."""

    calls: list[str] = field(default_factory=list)
    outstanding: dict[str, tuple[Json, list[str]]] = field(default_factory=dict)
    """For each unfinished call: its input, and the failed calls that it retries."""
    failures: dict[str, dict[str, str]] = field(default_factory=dict)
    """The statuses of the failed calls that have not been retried successfully, by their input as canonical JSON, and
    then by call id.
    """
    counts: _Counts = field(default_factory=_Counts)
    values: list[Json] | None = None
    """The computed values of each call, once the step's expressions have been evaluated."""
    items: list[Any] | None = None
    """The items of a `forEach`, if its constraint reads them."""
    is_looping: bool = False
    is_stopped: bool = False
    """The step was blocked, the gate refused a call that sayso made for it, or its `forEach` ended early."""
    is_skipped: bool = False
    is_done: bool = False
    """The model replied without a call, which means that it will make no more calls for this step."""

    @property
    def is_touched(self) -> bool:
        return bool(self.calls) or self.is_stopped or self.counts.total is not None

    @property
    def has_failed(self) -> bool:
        return bool(self.failures) or self.is_stopped

    @property
    def succeeded(self) -> bool:
        return self.is_touched and not (self.outstanding or self.is_looping or self.has_failed)

    @property
    def outcome(self) -> str:
        if self.outstanding or self.is_looping:
            return "running"
        statuses = {status for calls in self.failures.values() for status in calls.values()}
        if self.has_failed:
            return min(statuses, key=_WORST_FIRST.index, default="failed")
        return "undone" if 0 < self.counts.succeeded == self.counts.undone else "succeeded"


class Binding:
    def __init__(self, approval: PlanApproved, draft: Draft) -> None:
        self.plan_id = approval.id
        self.plan_step = approval.step
        """The id of the run's step that proposed the plan. The calls that sayso makes for it are its children."""
        self.steps: Sequence[BoundStep] = approval.amended or draft.steps
        self.targets, self.undos, self.on_failure = draft.targets, draft.undos, draft.on_failure
        self.direct = approval.direct
        self.runs_to_the_end = runs_directly(self.steps, self.on_failure)
        """Whether sayso takes over again after a step that it has handed to the model."""
        self.closed = False
        self.is_undoing = False
        self.changes = 0
        self.calls: list[str] = []
        """The ids of all the calls made for this plan, in the order in which they began."""
        self._places = {step.id: place for place, step in enumerate(self.steps)}
        self._uses = [StepUse() for _ in self.steps]
        self._furthest = 0
        self._needed: dict[str, list[int]] = {}
        for step in self.steps:
            self._needed[step.id] = self._find_needs(step)

    def step(self, step_id: str) -> BoundStep:
        return self.steps[self._places[step_id]]

    def use_of(self, step_id: str) -> StepUse:
        return self._uses[self._places[step_id]]

    def number_of(self, step_id: str) -> int:
        return self._places[step_id] + 1

    def is_passed(self, step_id: str) -> bool:
        """Whether a later step has begun."""
        return self._places[step_id] < self._furthest

    @property
    def has_failed(self) -> bool:
        return any(use.has_failed for use in self._uses)

    @property
    def must_stop(self) -> bool:
        return self.on_failure == "undo" and self.has_failed

    @property
    def has_outstanding_calls(self) -> bool:
        return any(use.outstanding or use.is_looping for use in self._uses)

    def usable_steps(self, capability: str) -> Iterator[BoundStep]:
        return (step for step in self.steps if step.capability == capability and self.is_usable(step))

    def is_usable(self, step: BoundStep) -> bool:
        use = self.use_of(step.id)
        if self.closed or use.is_skipped or len(use.calls) >= step.max_calls:
            return False
        if (use.is_stopped and not use.is_looping) or (not use.is_touched and self.is_passed(step.id)):
            return False
        return all(self._uses[needed].succeeded for needed in self._needs(step))

    def bound_input(self, step: BoundStep, index: int = 0) -> Json | None:
        """Returns the pinned and computed values of one call, or None if the step's expressions are not yet
        evaluated.
        """
        if not step.must_be_worked_out:
            return step.input
        values = self.use_of(step.id).values
        return None if values is None else step.input | values[index]

    def fits(self, step: BoundStep, input: Json, index: int = 0) -> bool:
        """Whether the input has exactly the bound values, and no other keys than the open ones."""
        if (bound := self.bound_input(step, index)) is None:
            return False
        has_them = all(key in input and jsontext.equal(value, input[key]) for key, value in bound.items())
        return has_them and not (input.keys() - bound.keys()).difference(step.open)

    def _needs(self, step: BoundStep) -> list[int]:
        """The places of the steps that must succeed before this one."""
        return self._needed[step.id]

    def _find_needs(self, step: BoundStep) -> list[int]:
        places: set[int] = set()
        for name in step.depends_on:
            if self.step(name).capability:
                places.add(self._places[name])
            # To depend on a step with no call is to depend on its dependencies, except in plans that 0.1.0 can run.
            elif self.runs_to_the_end:
                places.update(self._needed[name])
        return sorted(places)

    def _change(self, step_id: str, *, passes_earlier_steps: bool = False) -> StepUse:
        self.changes += 1
        if passes_earlier_steps:
            self._furthest = max(self._furthest, self._places[step_id])
        return self.use_of(step_id)

    def move(self, record: PlanStepMoved) -> None:
        use = self._change(record.plan_step)
        if record.to == "ready":
            use.values, use.items = record.values, record.items
        use.is_skipped |= record.to == "skipped"
        use.is_done |= record.to == "done"

    def begin_loop(self, step_id: str, items: int) -> None:
        use = self._change(step_id)
        use.is_looping, use.counts.total = True, items

    def end_loop(self, step_id: str, status: str) -> None:
        use = self._change(step_id)
        use.is_looping = False
        use.is_stopped |= status != "succeeded"

    def begin(self, step_id: str, call_id: str, input: Json, *, reads: bool) -> None:
        use = self._change(step_id, passes_earlier_steps=not reads)
        use.calls.append(call_id)
        self.calls.append(call_id)
        # Two equal items of a `forEach` are two calls, so the second is no repeat of the first.
        may_repeat = use.failures and not use.is_looping
        use.outstanding[call_id] = (input, list(use.failures.get(jsontext.canonical(input), ())) if may_repeat else [])

    def end(self, step_id: str, call_id: str, status: str) -> None:
        use = self._change(step_id)
        input, repeated = use.outstanding.pop(call_id)
        if status != "succeeded":
            use.counts.failed += 1
            failures = use.failures.setdefault(jsontext.canonical(input), {})
            failures[call_id] = "failed" if status == "cancelled" else status
            return
        use.counts.succeeded += 1
        if repeated and (failures := use.failures.get(text := jsontext.canonical(input), {})):
            for earlier in repeated:
                failures.pop(earlier, None)
            if not failures:
                del use.failures[text]

    def refuse(self, step_id: str, *, is_counted: bool) -> None:
        """Marks the step as stopped. `is_counted` is true if the call had begun, and so already counts as failed."""
        use = self._change(step_id)
        use.is_stopped = True
        use.counts.failed += not is_counted

    def count_undone(self, step_id: str) -> None:
        self._change(step_id).counts.undone += 1

    def close(self) -> None:
        self.closed = True
        self.changes += 1

    def outcomes(self) -> list[str]:
        outcomes: list[str] = []
        for place, use in enumerate(self._uses):
            if use.is_touched:
                outcomes.append(use.outcome)
            else:
                blocked = any(self._never_succeeds(needed, outcomes) for needed in self._needs(self.steps[place]))
                skipped = self.closed or use.is_skipped or place < self._furthest or blocked
                outcomes.append("skipped" if skipped else "pending")
        return outcomes

    def counts(self) -> dict[str, StepCounts]:
        """Returns the call counts of the steps that have a `forEach` or have had calls undone."""
        uses = ((step.id, use.counts) for step, use in zip(self.steps, self._uses, strict=True))
        return {step_id: StepCounts(**asdict(each)) for step_id, each in uses if each.total is not None or each.undone}

    def _never_succeeds(self, place: int, outcomes: list[str]) -> bool:
        use = self._uses[place]
        spent = use.is_stopped or (len(use.calls) >= self.steps[place].max_calls and not use.outstanding)
        return not use.succeeded and (spent or outcomes[place] == "skipped")
