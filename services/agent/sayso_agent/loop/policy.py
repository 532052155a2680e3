"""Applies tool policy and budgets to a call that has passed the gate. It is refused, needs approval, or may be sent."""

from collections.abc import Sequence
from dataclasses import dataclass

from sayso_agent.loop.asking import approval_needed, facts_of
from sayso_agent.loop.environment import BudgetCheck, Ledger
from sayso_agent.loop.gate import Refuse
from sayso_agent.loop.state import Step
from sayso_agent.loop.toolbox import Tool
from sayso_agent.loop.transition import Transition, datetime_of
from sayso_domain.rules.budgets import Charge, Overrun, charge_of
from sayso_domain.rules.policy import Ask, Facts, refusing_rule


@dataclass(frozen=True, slots=True)
class Cleared:
    budgets: Sequence[str] = ()
    """The ids of the budgets that count the call."""


async def judge(transition: Transition, step: Step, tool: Tool, attempt_id: str | None) -> Refuse | Ask | Cleared:
    """With an `attempt_id`, a call that is cleared has been counted, and so must be sent or given back."""
    attempts, evaluator, workspace = step.attempts, transition.env.evaluator, transition.workspace
    assert attempts
    facts = await facts_of(transition, step)
    if found := await refusing_rule(evaluator, workspace, step.name, facts):
        return _refused_by_rule(*found)
    if not (budgets := workspace.budgets_for(step.name)):
        return await _unanswered_ask(transition, step, tool, facts, ()) or Cleared()
    costs = [await charge_of(evaluator, budget, facts) for budget in budgets]
    charges = [cost for cost in costs if isinstance(cost, Charge)]
    overruns = faults = [cost for cost in costs if isinstance(cost, Overrun)]
    # The first round assumes that every charge fits. Each later one knows what the ledger found in the round before.
    ledger_has_answered = False
    while not (refusing := next((each for each in overruns if each.budget.over == "refuse"), None)):
        ask = await _unanswered_ask(transition, step, tool, facts, overruns)
        if not charges or (ask and ledger_has_answered):
            return ask or Cleared()
        approved = {each.budget.id for each in overruns}
        check = BudgetCheck(charges, None if ask else attempt_id, approved, list(filter(None, attempts.unknown_causes)))
        overruns, ledger_has_answered = [*faults, *await _ledger(transition).check(workspace, check)], True
        if not ask and all(each.budget.id in approved for each in overruns):
            return Cleared([charge.budget.id for charge in charges])
    return _refused_by_budget(refusing)


async def _unanswered_ask(
    transition: Transition, step: Step, tool: Tool, facts: Facts, overruns: Sequence[Overrun]
) -> Ask | None:
    assert step.attempts
    ask = await approval_needed(transition, step, tool, facts, [each.ground for each in overruns])
    consent, requester_id = step.attempts.consent, transition.request.user_id
    is_met = ask and ask.is_met_by(consent, transition.workspace, requester_id, datetime_of(transition.now))
    return None if is_met else ask


def give_back(transition: Transition, attempt_id: str, budget_ids: Sequence[str]) -> None:
    """Returns an attempt's amount to its budgets, because it failed or was not sent.

    An earlier attempt that may have happened stays counted.
    """
    if budget_ids:
        _ledger(transition).give_back(attempt_id, budget_ids)


def budget_names(transition: Transition, step: Step) -> list[str] | None:
    """Returns the names of the budgets that count the step's latest attempt."""
    assert step.attempts
    if not (counted := step.attempts.budgets):
        return None
    return [each.name for each in transition.workspace.budgets_for(step.name) if each.id in counted] or None


def _ledger(transition: Transition) -> Ledger:
    assert transition.env.ledger
    return transition.env.ledger


def _refused_by_rule(rule: str, cause: str) -> Refuse:
    why = f"The policy rule {rule} does not allow this call: {cause}. Go on without it, or say so."
    return Refuse("policy_refused", why, rule)


def _refused_by_budget(overrun: Overrun) -> Refuse:
    name = overrun.budget.name
    why = f"The budget {name} does not cover this call: {overrun.detail}. Go on without it, or say so."
    return Refuse("over_budget", why, name)
