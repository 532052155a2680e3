"""Tool policy: every rule that matches an action applies, and the strictest wins."""

from collections.abc import Callable
from dataclasses import dataclass

from sayso.api.approvals import ApproverGroup
from sayso.catalog.records import ActionRecord, PolicyRuleRecord
from sayso.catalog.workspace import Workspace
from sayso.conditions import holds
from sayso.jsontext import Json
from sayso.rules.approvers import groups_for

Facts = Callable[[str], Json]
"""Gives the variables that a condition needs."""


@dataclass(frozen=True)
class Ask:
    approvers: list[ApproverGroup]
    timeout_seconds: float


def is_enabled(workspace: Workspace, action: ActionRecord) -> bool:
    rules = workspace.rules_for(action.name)
    if not all(rule.enabled for rule in rules):
        return False
    return action.risk_level != "high" or any(rule.action == action.name for rule in rules)


def may_ask(workspace: Workspace, action: ActionRecord) -> bool:
    return action.risk_level == "high" or any(rule.requires_approval for rule in workspace.rules_for(action.name))


def approval_needed(workspace: Workspace, action: ActionRecord, requester: str, facts: Facts) -> Ask | None:
    rules = workspace.rules_for(action.name)
    if action.risk_level == "high":
        return _ask(workspace, rules, requester)
    # A condition that cannot be evaluated asks.
    asking = [r for r in rules if r.requires_approval and (not r.when or holds(r.when, facts(r.when)) is not False)]
    return _ask(workspace, asking, requester) if asking else None


def approval_in_doubt(workspace: Workspace, action: ActionRecord, requester: str, facts: Facts) -> Ask:
    """Whom to ask after an unknown outcome: those whom the call had, or would have had if its rules had asked."""
    could_ask = [rule for rule in workspace.rules_for(action.name) if rule.requires_approval]
    return approval_needed(workspace, action, requester, facts) or _ask(workspace, could_ask, requester)


def _ask(workspace: Workspace, rules: list[PolicyRuleRecord], requester: str) -> Ask:
    timeouts = [rule.timeout_seconds for rule in rules if rule.timeout_seconds]
    return Ask(
        approvers=groups_for((rule.approvers for rule in rules), requester),
        timeout_seconds=min(timeouts, default=workspace.settings.approval_timeout_seconds),
    )
