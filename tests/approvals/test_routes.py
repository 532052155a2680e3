"""Reading, listing and deciding, and what each decision sends."""

import asyncio
import uuid

import pytest

from sayso.api.approvals import ApproverGroup
from sayso.serialization.jsontext import MASK
from sayso_approvals.recorder import DecisionRecorder
from sayso_domain.ids import new_id
from tests.approvals.given import FOUR_EYES, LEGAL, USERS, a_call, a_plan, pays


async def test_an_approved_plan_resumes_its_run_once(alone):
    plan = a_plan()
    await alone.receive(plan)

    first, again = [await alone.decide(plan, "rita", note="Fine") for _ in range(2)]

    assert first.json() == again.json() == await alone.card(plan, "rita")
    assert (first.json()["status"], first.json()["estimatedCredits"]) == ("approved", 2)
    [resume] = await alone.resumes()
    expected = {"id": plan.id, "digest": plan.digest, "decision": "approved", "voters": [USERS["rita"].id]}
    assert resume.items() >= (expected | {"decidedBy": "rita", "note": "Fine", "revision": 1, "steps": None}).items()


async def test_a_quorum_is_audited_vote_by_vote(alone):
    call = a_call(FOUR_EYES)
    await alone.receive(call)

    answers = [(await alone.decide(call, user)).json()["resolution"] for user in ("ana", "ana", "ben")]

    assert answers == [None, None, "approved"]
    assert (await alone.audited())[1:] == [("approval.voted", "ana"), ("approval.approved", "ben")]
    assert [resume["voters"] for resume in await alone.resumes()] == [[USERS["ana"].id, USERS["ben"].id]]


async def test_of_decisions_made_at_once_one_wins_for_each_call(alone):
    calls = [a_call(ApproverGroup(roles=["finance"])) for _ in range(5)]
    await alone.receive(*calls)
    tries = [(call, *vote) for vote in [("ana", "approved"), ("ben", "denied"), ("rita", "approved")] for call in calls]

    answers = await asyncio.gather(*(alone.decide(*each) for each in tries * 2))

    assert sorted(answer.status_code for answer in answers) == [200] * 10 + [409] * 20
    winners = {(call.id, *vote) for (call, *vote), answer in zip(tries * 2, answers, strict=True) if answer.is_success}
    assert sorted((r["id"], r["decidedBy"], r["decision"]) for r in await alone.resumes()) == sorted(winners)


async def test_an_amendment_keeps_a_hidden_value_and_may_be_repeated(alone):
    plan = a_plan()
    await alone.receive(plan)
    [as_read] = (await alone.card(plan))["steps"]
    assert as_read["input"] == {"cents": 5, "token": MASK}
    as_read["input"]["cents"] = 4

    first, again = [await alone.decide(plan, "rita", "amend", amendedSteps=[as_read], approve=True) for _ in range(2)]
    other = await alone.decide(plan, "rita", "amend", amendedSteps=[pays(cents=3)], approve=True)

    assert first.json() == again.json() and "HUSH" not in first.text and other.status_code == 409
    [resume] = await alone.resumes()
    assert (resume["revision"], resume["steps"][0]["input"]) == (2, {"cents": 4, "token": "HUSH"})
    assert (await alone.audited())[1:] == [("plan.amended", "rita"), ("plan.approved", "rita")]
    old = await alone.card(plan, revision=1)
    assert (old["status"], old["steps"][0]["input"]) == ("superseded", {"cents": 5, "token": MASK})
    assert (await alone.read(plan, revision=3)).status_code == 404


async def test_of_two_amendments_of_one_revision_one_stands(alone):
    plan = a_plan(FOUR_EYES)
    await alone.receive(plan)

    answers = await asyncio.gather(
        *(alone.decide(plan, user, "amend", amendedSteps=[pays(by=user)]) for user in ("ana", "ben"))
    )

    [won] = [answer.json() for answer in answers if answer.status_code != 409]
    assert (await alone.card(plan))["steps"] == won["steps"] and won["revision"] == 2


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([pays(cents="many")], "cents"),
        ([{"summary": "Wipe", "capability": "wipe"}], "wipe"),
        ([pays(cents=1), pays(token=MASK)], "Step 2: input.token"),
        ([pays(cents=900)], "Too much for rita."),
        ([], "amendedSteps"),
    ],
)
async def test_a_bad_amendment_is_refused_and_leaves_the_plan_pending(alone, steps, cause):
    def validator(plan, run):
        return f"Too much for {run.user}." if plan.steps[0].input["cents"] > 100 else None

    alone.runtime.plugins.plan_validators.append(validator)
    plan = a_plan()
    await alone.receive(plan)
    before = await alone.card(plan)

    refused = await alone.decide(plan, "rita", "amend", amendedSteps=steps, approve=True)

    assert refused.status_code == 422 and cause in refused.json()["error"]["message"]
    assert await alone.card(plan) == before and await alone.resumes() == []


async def test_a_young_id_is_waited_for(alone):
    call = a_call()
    early = asyncio.gather(alone.read(call), alone.decide(call, "rita"))
    done, _ = await asyncio.wait([early], timeout=0.2)
    assert not done

    await alone.receive(call)

    assert [answer.status_code for answer in await early] == [200, 200]


async def test_what_is_hidden_and_what_never_was_look_the_same_and_are_not_waited_for(alone):
    call = a_call()
    await alone.receive(call)
    alone.set_catalog("acme/other")
    alone.runtime.stopping.set()  # Any request that did wait would now get 503.
    old, foreign, young = (a_call(id=id_) for id_ in ("017" + new_id()[3:], str(uuid.uuid4()), new_id()))

    answers = [await alone.read(call, "sam"), await alone.decide(call, "sam")]
    answers += [await alone.read(call, workspace="acme/other"), await alone.decide(call, "admin", None, "acme/other")]
    answers += [await alone.read(ask) for ask in (old, foreign, a_call(id="nonsense"))]

    assert {(each.status_code, each.json()["error"]["message"]) for each in answers} == {
        (404, "There is no such approval.")
    }
    assert (await alone.read(young)).status_code == 503


async def test_a_touch_puts_the_expiry_off(alone):
    call = a_call()
    await alone.receive(call)
    before = await alone.card(call)

    refused, touched = [await alone.request(user, "POST", f"approvals/{call.id}/touch") for user in ("audrey", "rita")]

    assert refused.status_code == 403
    assert touched.json()["expiresAt"] > before["expiresAt"] and touched.json()["input"] == call.input


async def test_a_late_decision_is_refused_before_any_sweep_and_replicas_expire_each_wait_once(alone):
    overdue = [make(timeout_seconds=1e-6) for make in [a_plan, *[a_call] * 450]]
    await alone.receive(*overdue, a_call(), a_plan(timeout_seconds=None))

    late = await alone.decide(overdue[0], "rita")
    assert late.status_code == 409 and "expired" in late.text
    await asyncio.gather(*(DecisionRecorder(alone.runtime).escalate_and_expire() for _ in range(3)))

    assert sorted((r["id"], r["decision"]) for r in await alone.resumes()) == [(ask.id, "expired") for ask in overdue]
    assert (await alone.audited()).count(("approval.expired", "sayso")) == 450
    assert [step["outcome"] for step in (await alone.card(overdue[0]))["steps"]] == ["skipped"]


async def test_lists_show_each_reader_their_own_in_order(alone):
    sams = {"user": "sam", "user_id": USERS["sam"].id}
    calls = [a_call(), a_call(FOUR_EYES), a_call(LEGAL, **sams, action="mail"), a_call(FOUR_EYES, LEGAL, agent="clerk")]
    # The last is of an earlier user who had the same name.
    calls += [a_call(), a_call(LEGAL, user="sam", user_id=new_id())]
    alone.set_catalog("acme/other")
    await alone.receive(*calls, a_call(workspace="acme/other"), a_plan())
    await alone.decide(calls[0], "rita", "denied")
    await alone.decide(calls[2], "lena")

    for user, query, expected in [
        ("admin", {}, [0, 1, 2, 3, 4, 5]),
        ("audrey", {"order": "desc"}, [5, 4, 3, 2, 1, 0]),
        ("rita", {}, [0, 1, 3, 4]),
        ("sam", {}, [2]),
        ("ana", {"order": "desc"}, [3, 1]),
        ("lena", {"status": "pending"}, [3, 5]),
        ("admin", {"status": "denied"}, [0]),
        ("admin", {"user": "sam"}, [2, 5]),
        ("lena", {"user": "rita"}, [3]),
        ("admin", {"agent": "clerk"}, [3]),
        ("admin", {"action": "mail", "status": "approved"}, [2]),
        ("admin", {"runId": calls[1].root_run_id}, [1]),
        ("sam", {"runId": calls[1].root_run_id}, []),
        ("admin", {"decidable": True}, [0, 4]),
        ("rita", {"decidable": True, "status": "pending"}, [4]),
        ("ben", {"decidable": True}, [1, 3]),
        ("audrey", {"decidable": True}, []),
    ]:
        assert await alone.listed(user, **query) == [calls[n].id for n in expected], (user, query)


@pytest.mark.parametrize("query", [{"status": "waiting"}, {"runId": "7"}, {"cursor": "x"}, {"decidable": "maybe"}])
async def test_a_bad_filter_is_named(alone, query):
    refused = await alone.request("admin", "GET", "plans", **query)
    assert refused.status_code == 422 and next(iter(query)) in refused.json()["error"]["message"]


async def test_votes_are_counted_for_each_group_and_leave_the_voters_inbox(alone):
    call, other = a_call(FOUR_EYES, LEGAL), a_call(FOUR_EYES)
    await alone.receive(call, other)

    await alone.decide(call, "ana")

    assert (await alone.card(call))["voteCounts"] == [1, 0]
    inbox = {"status": "pending", "decidable": True}
    assert await alone.listed("ana", **inbox, voted=False) == [other.id]
    assert await alone.listed("ana", **inbox, voted=True) == [call.id]
    assert await alone.listed("ben", **inbox, voted=False) == await alone.listed("ana", **inbox) == [call.id, other.id]
    for user in ("ben", "lena"):
        await alone.decide(call, user)
    assert "approved by ana and ben and lena" in (await alone.decide(call, "ana", "denied")).text


async def test_each_amendment_says_who_changed_what_and_hides_what_is_hidden(alone):
    plan = a_plan()
    await alone.receive(plan)
    step = pays() | {"summary": "PRIVATE step"}
    first, second = (step | {"input": {"cents": 4, "token": token}} for token in (MASK, "OTHER"))
    await alone.decide(plan, "rita", "amend", amendedSteps=[first], note="Less")
    await alone.decide(plan, "admin", "amend", amendedSteps=[second], note="New token", revision=2)

    async def amendments(**query):
        page = (await alone.request("rita", "GET", f"plans/{plan.id}/amendments", **query)).json()
        return [
            (each["revision"], each["user"], each["note"], [(c["what"], c["after"]) for c in each["changes"]])
            for each in page["items"]
        ]

    less = (2, "rita", "Less", [("cents", "4")])
    token = [("token", f'"{MASK}" (another hidden value)')]
    assert await amendments() == [less, (3, "admin", "New token", token)]
    assert await amendments(limit=1) == await amendments(order="desc", cursor=3) == [less]
    await alone.decide(plan, "rita", "deny", revision=3, note="No")
    assert await amendments(cursor=2) == [(3, "admin", None, token)]
