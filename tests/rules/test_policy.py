import pytest

from sayso.serialization.jsontext import MASK
from sayso_domain.rules.policy import ask_for, grounds_to_ask, is_enabled
from tests.rules.given import catalog
from tests.support.evaluating import HERE, result_of

ASKS = {"requiresApproval": True}


def under(*rules, risk="low"):
    policy = {str(n): {"action": "pay", **rule} for n, rule in enumerate(rules)}
    workspace = catalog(actions={"pay": {"riskLevel": risk}}, toolPolicy=policy)
    return workspace, workspace.actions["pay"]


def ask(*rules, **more):
    workspace, action = under(*rules, **more)
    return ask_for(workspace, "ana", result_of(grounds_to_ask(HERE, workspace, action, facts)))


def facts(condition, masked=False):
    return {"input": {"cents": 5, "pin": MASK if masked else "HUSH"}}


@pytest.mark.parametrize(
    ("risk", "rules", "enabled"),
    [
        ("medium", [], True),
        ("low", [{}, {"action": "p?y", "enabled": False}], False),
        ("low", [{"action": "PAY", "enabled": False}], True),
        ("high", [], False),
        ("high", [{"action": "*"}], False),
        ("high", [{}], True),
        ("high", [{}, {"action": "*", "enabled": False}], False),
    ],
)
def test_what_is_enabled(risk, rules, enabled):
    assert is_enabled(*under(*rules, risk=risk)) == enabled


@pytest.mark.parametrize(
    ("when", "asks"),
    [(None, True), ("input.cents > 4", True), ("input.cents > 5", False), ("input.euros > 5", True), ("0", True)],
)
def test_a_rule_asks_unless_its_condition_is_false(when, asks):
    assert (ask({}, ASKS | {"when": when}) is not None) == asks


def test_approvers_and_the_time_come_from_the_rules_that_ask():
    silent = ASKS | {"when": "false", "approvers": {"users": ["cy"]}, "timeoutSeconds": 1}
    rules = silent, ASKS | {"approvers": {"users": ["ben"]}, "timeoutSeconds": 60}, ASKS | {"timeoutSeconds": 30}
    assert ([group.users for group in ask(*rules).approvers], ask(*rules).timeout_seconds) == ([["ben"]], 30)
    assert ask(ASKS).timeout_seconds == 1800


def test_a_high_risk_always_asks_the_approvers_of_every_rule():
    asked = ask({"when": "false"}, {"action": "*", "approvers": {"users": ["cy"]}}, risk="high")
    assert [group.users for group in asked.approvers] == [["cy"]]


@pytest.mark.parametrize(
    ("when", "risk", "cause", "detail"),
    [
        (None, "low", "always", None),
        ("input.cents > 4", "low", "condition", "input.cents > 4"),
        ("input.euros > 4", "low", "error", "there is no key 'euros'"),
        ("input.cents", "low", "error", "its value is neither true nor false"),
        ("input[input.pin]", "low", "error", f"there is no key '{MASK}'"),
        ("input.pin != 'HUSH' || input.euros > 4", "low", "error", "it fails on a hidden value"),
        ("false", "high", "risk", None),
    ],
)
def test_a_reason_names_its_rule_and_cause_and_shows_no_secret(when, risk, cause, detail):
    [reason] = ask(ASKS | {"when": when}, risk=risk).reasons
    assert (reason.rule, reason.cause, reason.detail) == ("0", cause, detail)
