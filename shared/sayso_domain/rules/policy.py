"""Tool policy: every rule that matches an action applies, and the strictest wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from sayso.api.approvals import ApproverGroup, Reason
from sayso.catalog.document import Approvers
from sayso.serialization.jsontext import Json
from sayso_domain.catalog.records import ActionRecord, PolicyRuleRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.expressions.cel import failure_of, holds
from sayso_domain.expressions.evaluation import Evaluator
from sayso_domain.rules.approvers import Consent, groups_for


class Facts(Protocol):
    def __call__(self, condition: str, *, masked: bool = False) -> Json:
        """The variables that a condition needs. With `masked`, they hold no `writeOnly` value."""


@dataclass(frozen=True)
class Ground:
    """One reason to ask about a call, with the terms that its rule sets."""

    reason: Reason
    approvers: Approvers | None = None
    timeout_seconds: float | None = None
    max_standing_seconds: float = 0
    budget_id: str | None = None


@dataclass(frozen=True)
class Ask:
    approvers: list[ApproverGroup]
    timeout_seconds: float
    reasons: list[Reason]
    max_standing_seconds: float
    """The longest standing approval that every ground allows, or 0 if none is allowed."""
    budgets: Sequence[str] = ()
    """The ids of the budgets that do not cover the call."""

    def is_met_by(self, consent: Consent, workspace: Workspace, requester_id: str, now: datetime) -> bool:
        may_stand = (consent.standing_seconds or 0) <= self.max_standing_seconds
        # An approval lets a call exceed a budget only if its approvers were told about that budget.
        was_told = set(self.budgets) <= set(consent.budgets)
        return may_stand and was_told and consent.meets(workspace, self.approvers, requester_id, now)


def is_enabled(workspace: Workspace, action: ActionRecord) -> bool:
    rules = workspace.rules_for(action.name)
    if not all(rule.enabled for rule in rules):
        return False
    return action.risk_level != "high" or any(rule.action == action.name for rule in rules)


def may_ask(workspace: Workspace, action: ActionRecord) -> bool:
    return action.risk_level == "high" or any(rule.requires_approval for rule in workspace.rules_for(action.name))


async def refusing_rule(
    evaluator: Evaluator, workspace: Workspace, action: str, facts: Facts
) -> tuple[str, str] | None:
    """The name of the first rule whose `refuseWhen` is true or cannot be evaluated, and the cause."""
    for rule in workspace.rules_for(action):
        if condition := rule.refuse_when:
            if (value := await holds(evaluator, condition, facts(condition))) is None:
                failure = await masked_failure(evaluator, condition, facts)
                return rule.name, f"`{condition}` could not be evaluated, because {failure}"
            if value:
                return rule.name, f"`{condition}` is true"
    return None


async def grounds_to_ask(
    evaluator: Evaluator, workspace: Workspace, action: ActionRecord, facts: Facts
) -> list[Ground]:
    """Returns the reasons to require approval.

    A condition that cannot be evaluated is one. For a high-risk action, so is every matching rule.
    """
    rules = workspace.rules_for(action.name)
    if action.risk_level == "high":
        grounds = [_ground(rule, Reason(rule=rule.name, cause="risk")) for rule in rules]
        return grounds or [Ground(Reason(cause="risk", detail="The action is high-risk."))]
    return [
        _ground(rule, reason)
        for rule in rules
        if rule.requires_approval and (reason := await _reason_of(evaluator, rule, facts))
    ]


async def _reason_of(evaluator: Evaluator, rule: PolicyRuleRecord, facts: Facts) -> Reason | None:
    if not rule.when:
        return Reason(rule=rule.name, cause="always")
    if (value := await holds(evaluator, rule.when, facts(rule.when))) is None:
        return Reason(rule=rule.name, cause="error", detail=await masked_failure(evaluator, rule.when, facts))
    return Reason(rule=rule.name, cause="condition", detail=rule.when) if value else None


async def masked_failure(evaluator: Evaluator, condition: str, facts: Facts) -> str:
    """Why a condition failed. An error can quote a value, so the condition is run again with secrets masked."""
    return await failure_of(evaluator, condition, facts(condition, masked=True)) or "it fails on a hidden value"


def grounds_without_a_rule(workspace: Workspace, action: ActionRecord, reason: Reason) -> list[Ground]:
    """Returns grounds for a call that needs approval although no rule requires it.

    They name the approvers of every rule that could have required it.
    """
    rules = [rule for rule in workspace.rules_for(action.name) if rule.requires_approval]
    return [Ground(reason, rule.approvers, rule.timeout_seconds) for rule in rules] or [Ground(reason)]


def _ground(rule: PolicyRuleRecord, reason: Reason) -> Ground:
    standing = rule.standing.max_seconds if rule.standing and reason.cause != "risk" else 0
    return Ground(reason, rule.approvers, rule.timeout_seconds, standing)


def ask_for(workspace: Workspace, requester: str, grounds: Sequence[Ground]) -> Ask | None:
    """Combines the grounds into one request for approval. Returns None if there are none."""
    if not grounds:
        return None
    timeouts = [ground.timeout_seconds for ground in grounds if ground.timeout_seconds]
    groups = groups_for(workspace, (ground.approvers for ground in grounds), requester)
    needs_several = any(group.quorum > 1 for group in groups)
    return Ask(
        approvers=groups,
        max_standing_seconds=0 if needs_several else min(ground.max_standing_seconds for ground in grounds),
        timeout_seconds=min(timeouts, default=workspace.settings.approval_timeout_seconds),
        reasons=list({str(ground.reason): ground.reason for ground in grounds}.values()),
        budgets=[ground.budget_id for ground in grounds if ground.budget_id],
    )
