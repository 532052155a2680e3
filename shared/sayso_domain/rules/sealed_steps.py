"""Encrypts the `writeOnly` values inside a plan's steps, before they are sent or stored."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sayso.api.plans import BoundStep
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import MASK
from sayso_domain.keyring import Keyring
from sayso_domain.rules.plans import Capability, card_step

_PREFIX = "sayso-sealed:"


class StepSealer:
    """Encrypts values for one plan. Each names its plan, so it cannot be copied into another to have it decrypted."""

    def __init__(self, keyring: Keyring, plan_id: str) -> None:
        self._keyring, self._plan_id = keyring, plan_id
        # A value that was decrypted here gets the same ciphertext again, so that revisions differ only where their
        # values do.
        self._sealed: dict[str, str] = {}

    def seal(self, steps: Sequence[BoundStep], capabilities: Mapping[str, Capability]) -> list[BoundStep]:
        return _with_inputs(steps, lambda step: self._seal(step.input, card_step(step, capabilities).input))

    def unseal(self, steps: Sequence[BoundStep]) -> list[BoundStep]:
        """Raises Invalid."""
        return _with_inputs(steps, lambda step: self._unseal(step.input))

    def _seal(self, value: Any, shown: Any) -> Any:
        if shown == MASK:
            text = jsontext.dumps([self._plan_id, value])
            return self._sealed.get(text) or _PREFIX + self._keyring.seal(text)
        if isinstance(value, dict) and value is not shown:
            return {key: self._seal(item, shown[key]) for key, item in value.items()}
        if isinstance(value, list) and value is not shown:
            return list(map(self._seal, value, shown))
        return value

    def _unseal(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._unseal(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._unseal, value))
        if not (isinstance(value, str) and value.startswith(_PREFIX + "gAAAAA")):
            return value
        text = self._keyring.unseal(value.removeprefix(_PREFIX))
        if not text.startswith(f'["{self._plan_id}",'):
            raise Invalid("A step holds a sealed value that belongs to something else. Give the value itself.")
        self._sealed[text] = value
        return jsontext.loads(text)[1]


def _with_inputs(steps: Sequence[BoundStep], input_of: Callable[[BoundStep], Any]) -> list[BoundStep]:
    return [step.model_copy(update={"input": input_of(step)}) for step in steps]
