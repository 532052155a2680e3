import pytest

from sayso.api.plans import ProposedStep
from sayso.errors import Invalid
from sayso.serialization.jsontext import MASK
from sayso_domain.rules.plans import Capability, card_step, check_steps
from tests.support.evaluating import HERE, result_of
from tests.support.script import step

SCHEMA = {"properties": {"cents": {"type": "integer"}, "pin": {"writeOnly": True}}, "required": ["cents", "to"]}
CAPABILITIES = {"pay": Capability(input_schema=SCHEMA, risk_level="high", credits=2, requires_approval=True)}


def checked(*steps):
    return result_of(check_steps(HERE, [ProposedStep(**each) for each in steps], CAPABILITIES))


def test_ids_are_given_and_required_keys_are_left_open():
    first, second = checked({"summary": "Think"}, step("pay", cents=5) | {"open": ["note"], "dependsOn": [1, "1"]})
    assert (first.id, second.id, second.open, second.depends_on) == ("1", "2", ["note", "to"], ["1"])


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([step("pay") | {"id": "2"}, step("pay")], "Two steps"),
        ([step("pay") | {"dependsOn": ["1"]}], "earlier step"),
        ([step("wipe")], "It can use: pay"),
        ([step("pay", cents="5")], 'pay: cents: the value is not of type "integer".$'),
        ([step("pay", cents=5) | {"open": ["cents"]}], "both pinned"),
        ([{"summary": "Think", "input": {"cents": 5}}], "no capability"),
        ([step("pay", to="x" * 270_000)], "256 KB"),
        ([step("pay", to="x" * 200_000)] * 3, "512 KB"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(steps, cause):
    with pytest.raises(Invalid, match=cause):
        checked(*steps)


def test_the_card_is_worked_out_from_the_capability():
    [bound] = checked(step("pay", cents=5, pin="HUSH") | {"maxCalls": 3})
    card = card_step(bound, CAPABILITIES)
    assert (card.input, bound.input["pin"]) == ({"cents": 5, "pin": MASK}, "HUSH")
    assert (card.credits, card.risk_level, card.requires_approval) == (6, "high", True)
