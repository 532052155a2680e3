"""The gate, approvals of single calls, and what is checked again after a wait."""

import pytest

from sayso.serialization import jsontext
from sayso.serialization.jsontext import MASK
from sayso_agent.loop.signals import Answered, Cancelled
from sayso_domain.messages import CallAsked, Withdrawn
from tests.agent.scene import ASKS, CENTS, Scene, delegate
from tests.support.script import call, propose, say, step

OFF = {"off": {"action": "p*", "enabled": False}}
ELSEWHERE = {"pay": {"http": {"url": "https://elsewhere.example"}}}


@pytest.mark.parametrize(
    ("name", "policy", "plan_mode", "reason"),
    [
        ("pry", OFF, True, "unknown_tool"),
        ("pay", OFF, True, "tool_disabled"),
        ("pay", {}, True, "plan_required"),
        ("pay", {}, False, "invalid_input"),
    ],
)
@pytest.mark.parametrize("arguments", ['{"cents": "5"}', '{"cents": ', "[]"])
def test_the_first_reason_to_refuse_is_given(name, policy, plan_mode, reason, arguments):
    scene = Scene({"planMode": plan_mode}, toolPolicy=policy)
    scene.model(call(name, arguments))
    assert (scene.refusals, scene.sent, scene.cards) == ([reason], [], [])
    assert reason in scene.told


def test_invalid_comes_before_denied_and_denied_before_drift():
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5))
    scene.decides("denied", note="Not today")
    assert "Not today" in scene.told
    scene.model(propose(step("mail")))
    scene.decides()
    scene.model(call("pay", cents="5"), call("pay", cents=5.0), call("pay", cents=6))
    assert scene.refusals == ["invalid_input", "already_denied", "plan_drift"]


@pytest.mark.parametrize(
    "arguments",
    ['{"a": "' + "x" * 270_000 + '"}', '{"a": [' + "1e15," * 40_000 + "1]}", '{"a": "\\u0000"}', '{"a": "\\ud800"}'],
    ids=["long", "longer once stored", "NUL", "surrogate"],
)
def test_input_that_cannot_be_kept_exactly_is_refused(arguments):
    scene = Scene()
    scene.model(call("mail", arguments))
    assert scene.refusals == ["invalid_input"]


def test_input_survives_the_journal_exactly():
    given = {"none": None, "deep": {"none": None}, "one": 1.0, "big": 2**70, "yes": True}
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", given))
    scene.crash()
    scene.decides()
    assert jsontext.dumps(scene.sent) == jsontext.dumps([("pay", given)])


def test_calls_of_a_turn_run_side_by_side_and_each_of_the_rest_asks():
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=1), call("mail"), call("pay", cents=2), call("look"))
    assert (scene.sent, scene.root.status) == ([("mail", {}), ("look", {})], "running")
    scene.settle()
    assert scene.root.status == "waiting"
    scene.decides(card=scene.cards[1])
    scene.decides("expired")
    scene.settle()
    assert scene.sent[2:] == [("pay", {"cents": 2})]
    assert [result.failed for result in scene.prompt().messages[-4:]] == [True, False, False, False]


def test_only_a_resume_with_the_digest_decides_and_only_once():
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5))
    [card] = scene.cards
    scene.signal(Answered(card.id, "approved"))
    scene.decides(digest="another")
    assert (scene.sent, scene.cards) == ([], [card])
    scene.decides(card=card)
    scene.decides(card=card)
    assert scene.sent == [("pay", {"cents": 5})]


def test_an_expired_call_may_be_asked_again():
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5))
    scene.decides("expired")
    scene.model(call("pay", cents=5))
    assert (len(scene.cards), scene.refusals) == (1, [])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"actions": {"pay": None}}, "unknown_tool"),
        ({"actions": {"pay": {"status": "Deprecated"}}}, "unknown_tool"),
        ({"agents": {"bot": {"actions": []}}}, "unknown_tool"),
        ({"toolPolicy": OFF}, "tool_disabled"),
        ({"actions": ELSEWHERE}, "tool_changed"),
        ({"agents": {"bot": {"requirePlanMode": True}}}, "plan_required"),
        ({"actions": {"pay": {"inputSchema": CENTS | {"required": ["to"]}}}}, "invalid_input"),
    ],
)
def test_everything_is_checked_again_on_resume(change, reason):
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5, pin="HUSH"))
    scene.change(**change)
    scene.decides()
    assert (scene.sent, scene.refusals) == ([], [reason])
    assert reason in scene.told
    assert "HUSH" not in jsontext.dumps([scene.steps(), scene.messages, scene.events])


def test_a_denial_also_stops_a_twin_that_was_already_waiting():
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5), call("pay", cents=5))
    scene.decides("denied")
    scene.decides("approved")
    assert (scene.sent, scene.refusals) == ([], ["already_denied"])


def test_voters_who_no_longer_meet_the_policy_cause_a_new_approval():
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5))
    scene.change(toolPolicy={"asks": {"approvers": {"roles": ["finance"]}}})
    scene.decides(by=["ana"])
    assert (scene.sent, [group.roles for group in scene.cards[0].approvers]) == ([], [["finance"]])
    scene.decides(by=["ben"])
    assert scene.sent == [("pay", {"cents": 5})]


def test_a_limit_cannot_be_met_by_splitting_across_sub_runs():
    scene = Scene(toolPolicy={"asks": ASKS["asks"] | {"when": "calls.exists(c, c.action == 'pay')"}})
    scene.acts(call("pay", cents=1), delegate())
    scene.model(call("pay", cents=2))
    assert (scene.sent, [card.input for card in scene.cards]) == ([("pay", {"cents": 1})], [{"cents": 2}])


def test_write_only_values_reach_the_tool_and_nobody_else():
    given = {"cents": 5, "pin": "HUSH"}
    scene = Scene({"clientTools": [{"name": "type_in", "inputSchema": CENTS}]}, toolPolicy=ASKS)
    scene.model(
        call("pay", given),
        call("pay", given | {"cents": "five"}),
        call("paay", given),
        call("type_in", given),
        call("for_each", action="pay", inputs=[given]),
        call("repeat_while", action="pay", input=given, condition="false"),
    )
    assert [card.input for card in scene.cards] == [{"cents": 5, "pin": MASK}] * 3
    scene.crash()
    scene.decides()
    assert scene.sent == [("pay", given)]
    assert "HUSH" not in jsontext.dumps([scene.steps(), scene.messages, scene.events])


def test_an_input_that_is_secret_as_a_whole_can_be_asked_about():
    scene = Scene(toolPolicy=ASKS, actions={"pay": {"inputSchema": {"writeOnly": True}}})
    scene.model(call("pay", cents=5))
    assert scene.cards[0].input == {"cents": MASK}


def test_a_cancel_ends_sub_runs_and_withdraws_what_they_wait_for():
    scene = Scene(toolPolicy=ASKS)
    scene.model(delegate(), call("mail"))
    scene.model(call("pay", cents=5))
    [card] = scene.said(CallAsked)
    scene.signal(Cancelled("admin"))
    scene.decides(card=card)
    scene.returns(value="sent")
    assert [run.status for run in scene.tree.runs.values()] == ["cancelled", "cancelled"]
    assert [(each.id, each.actor) for each in scene.said(Withdrawn)] == [(card.id, "admin")]
    assert [(each.name, each.status) for each in scene.steps("Actions")] == [
        ("mail", "succeeded"),
        ("pay", "cancelled"),
    ]
    assert (scene.sent, scene.tree.at_rest) == ([("mail", {})], True)


@pytest.mark.parametrize(
    ("change", "status", "code"),
    [
        ({"users": {"ana": {"status": "Disabled"}}}, "cancelled", "user_disabled"),
        ({"agents": {"bot": None}}, "failed", "agent_unavailable"),
        ({"agents": {"bot": {"permissions": [{"user": "ben", "canRun": True}]}}}, "failed", "agent_unavailable"),
    ],
)
def test_a_run_ends_with_its_authority(change, status, code):
    scene = Scene(toolPolicy=ASKS)
    scene.model(call("pay", cents=5))
    scene.change(**change)
    scene.decides(by=["admin"])
    assert (scene.sent, scene.root.status, scene.root.error.code) == ([], status, code)


def test_a_reply_that_was_cut_off_runs_nothing_and_ends_nothing():
    scene = Scene()
    scene.model(call("mail"), cut_off=True)
    scene.model(say("Half an ans"), cut_off=True)
    assert (scene.sent, scene.root.status, "cut off" in scene.told) == ([], "running", True)


def test_an_output_schema_is_met_through_finish_alone():
    scene = Scene(agents={"bot": {"outputSchema": CENTS}})
    scene.model(say("Five"))
    scene.model(call("finish", cents="5"))
    scene.acts(call("finish", cents=4), call("mail"))
    scene.model(call("finish", cents=5))
    assert (scene.refusals, scene.root.output) == (["invalid_input"] * 2, {"cents": 5})


def test_questions_and_client_tools_time_out_each_in_its_own_time():
    scene = Scene({"clientTools": [{"name": "click"}]}, settings={"questionTimeoutSeconds": 60})
    scene.model(call("ask_user", question="Which?"), call("click"))
    scene.wait(30)
    assert [wait.on for wait in scene.tree.waits.values()] == ["question"]
    scene.wait(30)
    assert "No answer" in scene.told


@pytest.mark.parametrize(("invokers", "status"), [({"users": ["ana"]}, "succeeded"), ({"users": ["ben"]}, "failed")])
def test_an_invocation_is_one_call_through_the_same_gate(invokers, status):
    scene = Scene({"agent": None, "action": "pay", "input": {"cents": 5}}, actions={"pay": {"invokers": invokers}})
    scene.settle()
    assert (scene.root.status, len(scene.sent)) == (status, status == "succeeded")
