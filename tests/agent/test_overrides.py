"""What an operator changes without a fork: plug-ins and templates."""

import pytest

from sayso.errors import SetupError
from sayso_agent.prompts.templates import Templates
from tests.support import Deployment, call, databases, propose, say, step

AUTO = {"acceptsSkills": "All", "skillActivationMode": "Auto"}


@pytest.fixture(scope="module")
def customised(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("customised")
    (folder / "prompts").mkdir()
    (folder / "prompts/skill_activated.j2").write_text("<skill name='{{ name }}'>{{ instructions }}</skill>")
    env = {"SAYSO_PLUGINS": "tests.agent.plugins", "SAYSO_TEMPLATES": str(folder)}
    with Deployment(databases.create_database(postgres.url), folder / "logs", env=env) as deployment:
        yield deployment


@pytest.fixture
def ws(customised, workspace_on):
    ws = workspace_on(customised)
    names = ("Alpha", "Beta", "Gamma")
    ws.apply(skills=[{"name": name, "instructions": f"Do {name}.", "activationMode": "Auto"} for name in names])
    return ws


def reasons(run):
    return [each["reason"] for each in run.steps() if each["reason"]]


def test_a_template_replaces_its_own_section_only(ws):
    model = ws.chat_agent("bot", call("activate_skills", skills=[{"name": "Beta"}]), **AUTO)
    ws.admin.start("bot", requestedSkills=["Alpha"]).ends("succeeded")
    assert "<skill name='Alpha'>Do Alpha.</skill>" in model.prompts[0].system
    assert "# How you work" in model.prompts[0].system
    assert model.prompts[1].results == ["<skill name='Beta'>Do Beta.</skill>"]


def test_a_template_that_does_not_compile_is_named_at_the_start(tmp_path):
    (tmp_path / "prompts").mkdir()
    (tmp_path / "prompts/system.j2").write_text("{% if %}")
    with pytest.raises(SetupError, match=r"system\.j2 in SAYSO_TEMPLATES"):
        Templates(tmp_path)


def test_a_filter_narrows_at_each_purpose_and_keeps_nothing_when_it_fails(ws):
    model = ws.chat_agent("bot", call("activate_skills", skills=[{"name": "Gamma"}]), **AUTO)
    withheld = {"requested": ["Alpha"], "catalog": ["Beta"], "auto-activation": ["Gamma"]}
    run = ws.admin.start("bot", requestedSkills=["Alpha"], context=withheld)
    run.ends("succeeded")
    assert reasons(run) == ["skill_refused", "skill_unavailable"]
    assert [name in model.prompts[0].system for name in ("Alpha", "Beta", "Gamma")] == [True, False, True]

    run = ws.admin.start("bot", requestedSkills=["Beta"], context={"broken": True})
    run.ends("succeeded")
    assert (reasons(run), "activate_skills" in model.prompts[-1].tools) == (
        ["skill_refused", "skill_unavailable"],
        False,
    )
    assert "The skill filter licensed failed" in ws.deployment.logs()


def test_plug_ins_require_a_plan_and_send_back_a_models_or_a_persons(ws):
    pay, context = ws.tool("pay"), {"careful": True, "most": 10}
    plans = propose(step("pay", cents=11)), propose(step("pay", cents=10))
    model = ws.chat_agent("bot", call("pay", cents=10), *plans, call("pay", cents=10), say("Done"), actions=["pay"])
    run = ws.admin.start("bot", context=context)
    plan = run.waits_on("plan")
    assert reasons(run) == ["plan_required", "invalid_plan"]
    assert "over the budget" in model.prompts[-1].results[-1]

    amendment = {"planId": plan["id"], "decision": "amend", "amendedSteps": [step("pay", cents=11)], "approve": True}
    assert ws.admin.request("POST", "/agent/plans/resolve", amendment).status_code == 422
    ws.admin.decide_plan(plan["id"])
    assert (run.ends("succeeded")["context"], pay.inputs) == (context, [{"cents": 10}])
