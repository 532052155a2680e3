"""What a call costs under a budget, whether it fits, and when a rule refuses it."""

from decimal import Decimal

import pytest

from sayso.serialization.jsontext import MASK
from sayso_domain import checks
from sayso_domain.rules.budgets import charge_of, overrun_of
from sayso_domain.rules.policy import refusing_rule
from tests.rules.given import catalog, record
from tests.support.evaluating import HERE, result_of

DAILY = {"action": "refund", "limit": 1000, "windowSeconds": 86_400}
SCHEMA = {"type": "object", "properties": {"cents": {"type": "integer"}, "to": {}}, "additionalProperties": False}


def facts_of(input):
    """`card` is the one key that is `writeOnly`."""

    def facts(_condition, *, masked=False):
        shown = input | {"card": MASK} if masked and "card" in input else input
        return {"input": shown, "context": {}, "user": "ana", "agent": "bot", "calls": []}

    return facts


def cost(input, **fields):
    return result_of(charge_of(HERE, record("budgets", "daily", **DAILY | fields), facts_of(input)))


@pytest.mark.parametrize(
    ("fields", "per", "amount"),
    [
        ({}, None, 1),
        ({"amount": 5}, None, 5),
        ({"per": "input.to", "amount": "input.cents"}, "a", 300),
        ({"per": "[user, input.to]", "amount": "double(input.cents) / 1000.0"}, ["ana", "a"], Decimal("0.3")),
        ({"amount": "input.big"}, None, 2**70 + 1),
    ],
)
def test_a_charge_has_the_values_of_the_expressions(fields, per, amount):
    charge = cost({"to": "a", "cents": 300, "big": 2**70 + 1}, **fields)
    assert (charge.shown_per, charge.amount) == (per, amount)


def test_another_spelling_of_a_value_does_not_open_another_account():
    assert len({cost({"to": to}, per="input.to").per for to in (42, 42.0, "42")}) == 1


@pytest.mark.parametrize(
    ("input", "cause", "words"),
    [
        ({"to": "a"}, "error", "`amount` fails, because there is no field 'cents'"),
        ({"cents": 1}, "error", "`per` fails, because there is no field 'to'"),
        *(({"to": "a", "cents": cents}, "error", "does not give a number") for cents in ("5", True, None, [1])),
        ({"to": "a", "cents": -0.5}, "budget", "negative"),
    ],
)
def test_a_call_without_a_usable_amount_is_not_covered(input, cause, words):
    overrun = cost(input, per="input.to", amount="input.cents")
    assert overrun.cause == cause and words in overrun.detail


@pytest.mark.parametrize(
    ("used", "amount", "limit", "detail"),
    [
        ("700", 300, 1000, None),
        ("701", 300, 1000, 'it needs 300, and 299 of 1000 is left for "a"'),
        ("0.2", 0.1, 0.3, None),
        ("5000", 1, 1000, 'it needs 1, and 0 of 1000 is left for "a"'),
        ("5000", 0, 1000, None),
    ],
)
def test_a_charge_fits_up_to_the_limit_itself(used, amount, limit, detail):
    charge = cost({"to": "a", "cents": amount}, per="input.to", amount="input.cents", limit=limit)
    overrun = overrun_of(charge, Decimal(used))
    assert (overrun and overrun.detail) == detail


@pytest.mark.parametrize(
    "fields",
    [
        {"per": "input.card"},
        {"per": "string(input.card) + '!'"},
        {"per": "input"},
        {"per": "{'a': 1}[string(input.card)]"},
        {"amount": "input.card"},
        {"amount": "input.card * 1"},
    ],
)
def test_no_reason_and_no_account_shows_a_value_that_is_write_only(fields):
    found = cost({"card": 4242}, limit=0, **fields)
    shown = (overrun_of(found, Decimal(0)).detail, found.shown_per) if hasattr(found, "amount") else found.detail
    assert "4242" not in str(shown)


def test_a_secret_beside_the_values_that_are_read_hides_nothing():
    charge = cost({"card": 4242, "to": "a", "cents": 5}, per="input.to + ''", amount="input.cents * 2")
    assert (charge.shown_per, charge.hides_amount) == ("a", False)


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("input.cents > 500", None),
        ("input.cents > 499", "`input.cents > 499` is true"),
        ("input.amount > 1", "could not be evaluated, because there is no key 'amount'"),
        ("input.cents", "neither true nor false"),
        ("int(input.card) > 1", "could not be evaluated"),
    ],
)
def test_a_rule_refuses_unless_its_condition_is_false(condition, cause):
    workspace = catalog(toolPolicy={"lax": {"action": "refund"}, "cap": {"action": "ref*", "refuseWhen": condition}})
    found = result_of(refusing_rule(HERE, workspace, "refund", facts_of({"cents": 500, "card": "x4242"})))
    assert found is None if cause is None else found[0] == "cap" and cause in found[1] and "4242" not in found[1]


@pytest.mark.parametrize(
    ("kind", "fields", "warning"),
    [
        ("budgets", DAILY | {"per": "input.to", "amount": "input.cents"}, None),
        ("budgets", DAILY | {"action": "Ref*"}, "limits nothing"),
        ("budgets", DAILY | {"amount": "input.cent"}, "`amount` reads input.cent, which input lacks"),
        (
            "budgets",
            DAILY | {"per": "to"},
            "`per` uses the unknown name 'to', so the expression fails and every call is",
        ),
        ("budgets", DAILY | {"approvers": {"users": ["ana"]}}, "ignores `approvers`"),
        ("budgets", DAILY | {"over": "ask", "approvers": {"users": ["ana"], "quorum": 2}}, "Nothing can be approved"),
        ("toolPolicy", {"action": "refund", "refuseWhen": "input.cents > 5"}, None),
        ("toolPolicy", {"action": "refund", "refuseWhen": "cents > 5"}, "fails and every call is refused"),
    ],
)
def test_an_item_that_cannot_do_what_it_says_gets_a_warning(kind, fields, warning):
    workspace = catalog(users={"ana": {}}, actions={"refund": {"inputSchema": SCHEMA}}, **{kind: {"it": fields}})
    found = [each.message for each in checks.warnings_about(workspace, kind, "it")]
    assert len(found) == 1 and warning in found[0] if warning else found == []
