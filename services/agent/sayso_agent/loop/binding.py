"""An approved plan binds: which call may take which step, and what became of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sayso import jsontext
from sayso.api.plans import BoundStep
from sayso.jsontext import Json

_WORST_FIRST = ("unknown", "failed", "denied", "succeeded")


@dataclass(slots=True)
class _Use:
    calls: int = 0
    outstanding: int = 0
    succeeded: bool = False
    worst: str = "succeeded"


class Binding:
    def __init__(self, plan_id: str, steps: Sequence[BoundStep], targets: Mapping[str, str], *, direct: bool) -> None:
        self.plan_id = plan_id
        self.steps = steps
        self.targets = targets
        self.direct = direct
        self.closed = False
        self.changes = 0
        self._places = {step.id: place for place, step in enumerate(steps)}
        self._uses = [_Use() for _ in steps]
        self._furthest = 0

    def match(self, capability: str, input: Json) -> BoundStep | None:
        """The earliest usable step that the call fits."""
        for place, step in enumerate(self.steps):
            if step.capability == capability and self._is_usable(place) and _fits(step, input):
                return step
        return None

    def number_of(self, step_id: str) -> int:
        return self._places[step_id] + 1

    def _is_usable(self, place: int) -> bool:
        step, use = self.steps[place], self._uses[place]
        if self.closed or use.calls >= step.max_calls or (not use.calls and place < self._furthest):
            return False
        return all(self._uses[needed].succeeded and not self._uses[needed].outstanding for needed in self._needs(step))

    def _needs(self, step: BoundStep) -> list[int]:
        places = (self._places[name] for name in step.depends_on)
        return [place for place in places if self.steps[place].capability]

    def begin(self, step_id: str, *, reads: bool) -> None:
        place = self._places[step_id]
        self._uses[place].calls += 1
        self._uses[place].outstanding += 1
        self._furthest = self._furthest if reads else max(self._furthest, place)
        self.changes += 1

    def end(self, step_id: str, status: str) -> None:
        use = self._uses[self._places[step_id]]
        use.outstanding -= 1
        use.succeeded |= status == "succeeded"
        use.worst = min(use.worst, "failed" if status == "cancelled" else status, key=_WORST_FIRST.index)
        self.changes += 1

    def close(self) -> None:
        self.closed = True
        self.changes += 1

    def outcomes(self) -> list[str]:
        outcomes: list[str] = []
        for place, use in enumerate(self._uses):
            if use.calls:
                outcomes.append("running" if use.outstanding else use.worst)
            else:
                blocked = any(self._never_succeeds(needed, outcomes) for needed in self._needs(self.steps[place]))
                outcomes.append("skipped" if self.closed or place < self._furthest or blocked else "pending")
        return outcomes

    def _never_succeeds(self, place: int, outcomes: list[str]) -> bool:
        use = self._uses[place]
        spent = use.calls >= self.steps[place].max_calls and not use.outstanding
        return not use.succeeded and (spent or outcomes[place] == "skipped")


def _fits(step: BoundStep, input: Json) -> bool:
    pinned = all(key in input and jsontext.equal(value, input[key]) for key, value in step.input.items())
    return pinned and not (input.keys() - step.input.keys()).difference(step.open)
