"""Budgets: what a call costs under each one, and whether it still fits."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sayso.api.approvals import Reason
from sayso.serialization import jsontext
from sayso.serialization.jsontext import MASK
from sayso_domain.catalog.records import BudgetRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.expressions.values import NoValue, part_read, value_of
from sayso_domain.rules.policy import Facts, Ground

_LONGEST_SHOWN_PER = 250


@dataclass(frozen=True, slots=True)
class Charge:
    """What one call adds to one budget. The calls that have the same `per` add to the same account."""

    budget: BudgetRecord
    per: str
    """The value of `per` as text, so that 42 and "42" share an account. It may be a secret."""
    shown_per: Any
    amount: Decimal
    hides_amount: bool = False
    """The amount comes from a `writeOnly` value, which the account's total would give away."""


@dataclass(frozen=True, slots=True)
class Overrun:
    """A budget does not cover a call."""

    budget: BudgetRecord
    detail: str
    cause: str = "budget"

    @property
    def ground(self) -> Ground:
        reason = Reason(rule=self.budget.name, cause=self.cause, detail=self.detail)
        return Ground(reason, self.budget.approvers, self.budget.timeout_seconds, budget_id=self.budget.id)


def budget_may_ask(workspace: Workspace, action: str) -> bool:
    return any(budget.over == "ask" for budget in workspace.budgets_for(action))


async def charge_of(evaluator: Evaluator, budget: BudgetRecord, facts: Facts) -> Charge | Overrun:
    """Returns the call's charge. One that cannot be evaluated, or is negative, is treated as exceeding the limit."""
    try:
        per, hides_per = await _value(evaluator, "per", budget.per, facts) if budget.per else (None, False)
        amount, hides_amount = await _value(evaluator, "amount", budget.amount, facts) if budget.amount else (1, False)
    except NoValue as error:
        return Overrun(budget, str(error), "error")
    if isinstance(amount, bool) or not isinstance(amount, int | float):
        return Overrun(budget, "the budget's `amount` does not give a number for this call", "error")
    if amount < 0:
        return Overrun(budget, "its amount is negative")
    text = per if isinstance(per, str) else jsontext.canonical(per)
    shown = MASK if hides_per else jsontext.cut(per, _LONGEST_SHOWN_PER)
    return Charge(budget, text, shown, exactly(amount), hides_amount)


async def _value(evaluator: Evaluator, field: str, expression: str, facts: Facts) -> tuple[Any, bool]:
    """The expression's value, and whether the expression reads a `writeOnly` value."""
    variables = facts(expression)
    reads_a_secret = part_read(expression, variables) != part_read(expression, facts(expression, masked=True))
    try:
        return await value_of(evaluator, expression, variables), reads_a_secret
    except NoValue as error:
        cause = " on a hidden value" if reads_a_secret else f", because {error}"
        raise NoValue(f"the budget's `{field}` fails{cause}") from None


def overrun_of(charge: Charge, used: Decimal, *, hides_used: bool = False) -> Overrun | None:
    """Returns None if the charge fits within what its account has left."""
    budget, limit = charge.budget, exactly(charge.budget.limit)
    if not charge.amount or used + charge.amount <= limit:
        return None
    account = f" for {jsontext.dumps(charge.shown_per)}" if budget.per else ""
    if charge.hides_amount or hides_used:
        return Overrun(budget, f"it would exceed the limit of {as_number(limit)}{account}")
    left = as_number(max(limit - used, Decimal(0)))
    return Overrun(budget, f"it needs {as_number(charge.amount)}, and {left} of {as_number(limit)} is left{account}")


def exactly(number: float) -> Decimal:
    """The number as it was written, so that three amounts of 0.1 fit a limit of 0.3."""
    return Decimal(repr(number)) if isinstance(number, float) else Decimal(number)


def as_number(amount: Decimal) -> int | float:
    return int(amount) if amount == amount.to_integral_value() else float(amount)
