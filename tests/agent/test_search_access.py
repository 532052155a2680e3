import pytest

from sayso.errors import Invalid
from sayso_agent.search.access import may_search, principal_in_run
from tests.rules.given import record

ANA = record("users", "ana", roles=["staff"])
OWN, OWN_NONE = {"user": "ana"}, {"user": "ana", "access": "None"}
ROLE, ROLE_NONE = {"role": "staff"}, {"role": "staff", "access": "None"}
ALL, NONE, SILENT = {"searchScopeAccess": "All"}, {"searchScopeAccess": "None"}, {}
HERE, ELSEWHERE = ({"searchScopeAccess": "Assigned", "searchScopes": [name]} for name in ("wiki", "other"))


@pytest.mark.parametrize(
    ("agent", "skill", "grants", "allowed"),
    [
        (NONE, ALL, [OWN], False),
        (ALL, NONE, [OWN], False),
        (ELSEWHERE, ALL, [OWN], False),
        (ALL, ELSEWHERE, [OWN], False),
        (ALL, ALL, [ROLE, OWN_NONE], False),
        (HERE, SILENT, [ROLE_NONE, OWN], True),
        (HERE, SILENT, [ROLE], True),
        (ALL, SILENT, [ROLE_NONE], True),
        (HERE, ALL, [], True),
        (HERE, HERE, [{"user": "ben"}, {"role": "other"}], False),
        (None, SILENT, [], False),
        (None, SILENT, [OWN], True),
    ],
)
def test_the_first_rule_that_matches_decides(agent, skill, grants, allowed):
    scope, actor = record("searchScopes", "wiki", grants=grants), agent and record("agents", "bot", **agent)
    assert may_search(scope, ANA, actor, record("skills", "Legal", **skill)) == allowed


def test_the_principal_comes_from_the_run():
    legal, sales = record("skills", "Legal"), record("skills", "Sales")
    assert principal_in_run([legal, legal], None) is legal
    assert principal_in_run([legal, sales], None) is None
    assert principal_in_run([legal, sales], "Sales") is sales
    with pytest.raises(Invalid, match="INVALID_PARAM"):
        principal_in_run([legal], "Sales")
