"""Slack's messages and buttons, against a stand-in on loopback."""

import asyncio
import json

import pytest

from sayso.api.approvals import ApproverGroup, Reason
from sayso.api.plans import BoundStep
from sayso_domain.messages import ApprovalsErased
from tests.approvals.given import FOUR_EYES, LEGAL, WORKSPACE, a_call, a_plan, notify, pays, refunds
from tests.support import Response
from tests.support.slack import (
    CHANNEL,
    DEADLINE_SECONDS,
    SIGNING_SECRET,
    TOKEN,
    Slack,
    labels_of,
    parts,
    signed,
    text_of,
)

FINANCE = ApproverGroup(roles=["finance"])
SECRETS = {"token": f"{TOKEN}\n", "signing": f"{SIGNING_SECRET}\n"}


def app(slack, **fields):
    secrets = {"botToken": {"secret": "token"}, "signingKey": {"secret": "signing"}}
    return {"format": "slack-app", "url": slack.url, "channel": CHANNEL, **secrets, **fields}


@pytest.fixture
def slack(alone, loopback):
    slack = Slack(loopback)
    notify(alone, SECRETS, chat=app(slack))
    return slack


async def posted(alone, slack, *asks):
    await alone.receive(*asks)
    await alone.deliver()
    return slack.messages[-1]


async def send(alone, request, receiver="chat"):
    async with asyncio.timeout(DEADLINE_SECONDS):
        return (await alone.http.post(f"/v1/{WORKSPACE}/agent/slack/{receiver}", **request)).status_code


async def told(alone, slack, request, receiver="chat"):
    """What the person who clicks is told in private."""
    before = len(slack.private)
    assert await send(alone, request, receiver) == 200
    return (await alone.until(lambda: asyncio.sleep(0, slack.private[before:])))[0]["text"]


async def rows(alone):
    return await alone.db.rows("SELECT * FROM notification_messages")


async def test_forty_refunds_make_one_message_and_one_click_decides_them(alone, slack):
    calls = refunds(40, FINANCE, reasons=[Reason(rule="refunds", cause="condition", detail="input.cents > 0")])
    await alone.receive(*calls[:20])
    message = await posted(alone, slack, *calls[20:])

    assert message["text"] == "40 calls of refund by bot for rita wait for a decision."
    lines = text_of(message).splitlines()
    assert [line for line in lines if line[0].isdigit() and "order" in line] == [
        f'{n}. order: "A-{n}", cents: {100 * n}' for n in range(1, 41)
    ]
    assert {'In every call, currency: "EUR"', "Total cents: 82,000"} < set(lines)
    assert "The condition of the rule refunds holds: input.cents > 0" in lines
    assert labels_of(message) == ["Approve all 40", "Deny all 40"]

    assert await send(alone, slack.click(message, "Approve", "UANA")) == 200
    await alone.until(lambda: alone.db.rows("SELECT 1 FROM approval_requests WHERE status = 'approved' OFFSET 39"))
    await alone.deliver()

    assert [resume["decision"] for resume in await alone.resumes()] == ["approved"] * 40
    assert slack.methods == ["chat.postMessage", "chat.update"] and labels_of(slack.messages[0]) == []
    assert slack.messages[0]["text"] == "40 calls of refund by bot for rita were approved by ana."
    assert {(data["actor"], data["via"]) for data in await alone.audit_data("approval.approved")} == {("ana", "slack")}
    [sent] = await alone.audit_data("notification.sent")
    assert (sent["receiver"], sent["approvalIds"]) == ("chat", [call.id for call in calls])
    assert (await alone.card(calls[0]))["votes"][0]["via"] == "slack" and await rows(alone) == []
    assert "out of date" in await told(alone, slack, slack.click(message, "Deny", "UBEN"))


async def test_a_message_holds_one_runs_calls_and_never_a_later_call_or_a_retry(alone, slack):
    first, second, late = refunds(3, FINANCE)
    root = {"root_run_id": first.root_run_id}
    await posted(alone, slack, first, second, a_call(FINANCE, **root), a_call(retry=True, **root), a_call())
    await posted(alone, slack, late)

    assert sorted(message["text"] for message in slack.messages) == [
        "3 calls of refund and pay by bot for rita wait for a decision.",
        "A call of pay by bot for rita that may already have happened waits for a decision.",
        "A call of pay by bot for rita waits for a decision.",
        "A call of refund by bot for rita waits for a decision.",
    ]
    [group] = [message for message in slack.messages if message["text"].startswith("3 calls")]
    assert await send(alone, slack.click(group, "Deny", "UANA")) == 200
    await alone.until(alone.resumes)
    assert [(await alone.card(call))["resolution"] for call in (first, late)] == ["denied", None]


async def test_calls_that_have_no_input_are_listed_too(alone, slack):
    [refund] = refunds(1, FINANCE)
    root = {"root_run_id": refund.root_run_id}
    wipes = [a_call(FINANCE, action="wipe", input={}, **root) for _ in range(2)]
    message = await posted(alone, slack, refund, a_call(FINANCE, **root), *wipes)

    assert message["text"] == "4 calls of 3 actions by bot for rita wait for a decision."
    assert "wipe · High risk · 2 calls\nThe calls have no input." in text_of(message)


async def test_the_message_follows_decisions_that_are_made_elsewhere(alone, slack):
    calls = refunds(3, FINANCE)
    before = await posted(alone, slack, *calls)

    await alone.decide(calls[0], "ben", "denied")
    await alone.deliver()
    [message] = slack.messages
    assert "2 wait for a decision and 1 was denied by ben" in message["text"]
    assert "A-1" not in text_of(message) and labels_of(message) == ["Approve all 2", "Deny all 2"]

    answer = await told(alone, slack, slack.click(before, "Approve", "UANA"))
    assert "counted on 2 of the 3 calls" in answer and "already denied by ben" in answer


async def test_only_a_fresh_click_with_slacks_signature_is_taken(alone, slack):
    message = await posted(alone, slack, a_call(FINANCE))
    good = slack.click(message, "Approve", "USAM")
    refused = [
        slack.click(message, "Approve", "UANA", secret="another"),
        slack.click(message, "Approve", "UANA", age=301),
        slack.click(message, "Approve", "UANA", age=-(10**400)),
        good | {"content": good["content"].replace("USAM", "UANA")},
        good | {"content": b"\xff"},
        good | {"headers": {}},
    ]
    malformed = ["", "payload=[", "payload={}", good["content"].replace("%2C1", "%2Cx")]

    assert [await send(alone, request) for request in refused] == [401] * len(refused)
    assert [await send(alone, signed(body)) for body in malformed] == [422] * len(malformed)
    assert await send(alone, signed("ssl_check=1")) == 200 and await send(alone, good, "other") == 404
    assert await alone.resumes() == []


async def test_anyone_who_may_not_decide_is_told_why_in_private(alone, slack):
    other = app(slack, users=["lena"], signingKey={"secret": "other"})
    notify(alone, SECRETS | {"other": SIGNING_SECRET}, {"ben": {"status": "Disabled"}}, chat=app(slack), other=other)
    message = await posted(alone, slack, a_call(FOUR_EYES))

    for member, receiver, why in [
        ("UNOBODY", "chat", "no sayso user has the slackId UNOBODY"),
        ("UBEN", "chat", "disabled"),
        ("USAM", "chat", "not among those who may decide"),
        ("URITA", "chat", "but not rita, who asked"),
        ("UANA", "other", "out of date"),
    ]:
        assert why in await told(alone, slack, slack.click(message, "Deny", member), receiver)
    assert await alone.resumes() == [] and len(slack.messages) == 1


async def test_one_person_counts_once_towards_a_quorum(alone, slack):
    message = await posted(alone, slack, call := a_call(FOUR_EYES))
    for _ in range(2):
        assert "It needs more" in await told(alone, slack, slack.click(message, "Approve", "UANA"))
    await alone.decide(call, "ana")
    await alone.deliver()
    assert "Approved so far by ana." in text_of(slack.messages[0]) and await alone.resumes() == []

    await send(alone, slack.click(message, "Approve", "UBEN"))
    assert [len(resume["voters"]) for resume in await alone.until(alone.resumes)] == [2]


async def test_a_click_does_not_approve_a_revision_that_its_message_did_not_show(alone, slack):
    before = await posted(alone, slack, plan := a_plan(FINANCE))
    (await alone.decide(plan, "ben", "amend", amendedSteps=[pays(cents=7)])).raise_for_status()

    assert "amended" in await told(alone, slack, slack.click(before, "Approve", "UANA"))
    await alone.deliver()
    assert "cents: 7" in text_of(slack.messages[0]) and await alone.resumes() == []
    await send(alone, slack.click(slack.messages[0], "Approve", "UANA"))
    assert [resume["revision"] for resume in await alone.until(alone.resumes)] == [2]


async def test_a_click_is_answered_in_time_while_its_vote_is_held_up(alone, slack):
    message = await posted(alone, slack, a_call(FINANCE))
    async with alone.db.transaction() as tx:
        await tx.rows("SELECT 1 FROM approval_requests FOR UPDATE")
        assert await send(alone, slack.click(message, "Approve", "UANA")) == 200
        assert await alone.resumes() == []
    assert [resume["decision"] for resume in await alone.until(alone.resumes)] == ["approved"]


async def test_a_plan_shows_its_steps_in_the_cards_words(alone, slack):
    find = BoundStep(id="late", summary="Find them", capability="mail", input={"status": "late"})
    pay = BoundStep(
        id="pay",
        summary="Refund each",
        capability="pay",
        input={"token": "HUSH"},
        open=["memo"],
        depends_on=["late"],
        max_calls=50,
        computed={"order": "item.id", "cents": "item.shipping * 2"},
        for_each="results.late.orders.filter(o, o.shipping > 0)",
        when="size(results.late.orders) > 0",
        constraint="input.cents <= 2000",
    )
    message = await posted(alone, slack, a_plan(steps=[find, pay], on_failure="undo"))

    lines = text_of(message).splitlines()
    assert "If a step fails, the earlier calls are undone." in lines and "HUSH" not in json.dumps(message)
    assert [line for line in lines[lines.index("Step pay") + 1 : -1] if not line.startswith("token: ")] == [
        "Refund each",
        "pay · Medium risk · up to 50 calls · cannot be undone · runs after step late",
        "Only if the length of the `orders` from step late is more than `0`",
        "Once for each item of the `orders` from step late where its `shipping` is more than `0`",
        "Limit: `cents` is at most `2000`",
        "order: the `id` of each item from step late",
        "cents: `item.shipping * 2`",
        "memo: Open: the agent decides later",
    ]


async def test_peoples_text_makes_no_mention_link_or_line_of_its_own(alone, slack):
    input = {"to": "<!channel> <@U1> <https://bank.example|Bank> ```", "a\nb": "x\u202ey\ncents: 1"}
    message = await posted(alone, slack, call := a_call(agent="<!here>", task="*See*\nwww.bank.example", input=input))

    assert message["text"] == "A call of pay by &lt;!here&gt; for rita waits for a decision."
    assert (message["mrkdwn"], message["unfurl_links"]) == (False, False)
    assert [part["text"] for part in parts(message, "mrkdwn", "link", "user", "broadcast")] == [
        f"<https://sayso.example/w/acme/billing/approvals/{call.id}|Open in the console>"
    ]
    assert {
        r"*See*\nwww[.]bank.example",
        'to: "<!channel> <@U1> <https[:]//bank.example|Bank> ```"',
        r'"a\nb": "x<U+202E>y\ncents: 1"',
    } < set(text_of(message).splitlines())


@pytest.mark.parametrize(
    "asks",
    [
        lambda: [a_call(input={"memo": "x" * 12_000})],
        lambda: [a_call(input={"memo": "語" * 5000})],
        lambda: [a_call(input={str(n): hash(str(n)) for n in range(20_000)})],
        lambda: [a_plan(steps=[BoundStep(id=str(n), **pays(cents=n)) for n in range(100)])],
        lambda: refunds(1000),
    ],
)
async def test_what_does_not_fit_whole_gets_only_a_link(alone, slack, asks):
    message = await posted(alone, slack, *asks())

    assert slack.methods == ["chat.postMessage"] and labels_of(message) == []
    assert "not shown here" in text_of(message) and "sayso.example" in json.dumps(message)


async def test_blocks_that_slack_refuses_are_replaced_by_a_link(alone, slack):
    slack.most_block_characters = 2000
    message = await posted(alone, slack, a_call(input={"memo": "x" * 3000}))

    assert slack.methods == ["chat.postMessage"] * 2 and labels_of(message) == []


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"ok": False, "error": "not_in_channel"}, "Slack answered not_in_channel. Invite the app to the channel."),
        (Response(body="<html>"), "Its answer was not one of Slack's API. Check the receiver's `url`."),
        (Response(429, {"ok": False, "error": "ratelimited"}, {"Retry-After": "600"}), "It answered 429."),
    ],
)
async def test_a_refusal_is_shown_to_admins_and_the_message_is_sent_again(alone, slack, trouble, cause):
    slack.troubles.append(trouble)
    await alone.receive(a_call())
    await alone.deliver()

    [status] = (await alone.request("admin", "GET", "notifications")).json()["items"]
    assert (status["queued"], status["lastFailure"], status["lastSentAt"]) == (1, cause, None)
    if "429" in cause:
        await alone.deliver()
        assert status["pausedUntil"] and slack.messages == []
        await alone.db.rows("UPDATE notification_receivers SET paused_until = now()")
    await alone.deliver()
    [status] = (await alone.request("admin", "GET", "notifications")).json()["items"]
    assert len(slack.messages) == 1 and status["queued"] == 0 and status["lastSentAt"]


async def test_a_message_that_fails_for_a_day_is_given_up_in_the_audit(alone, slack):
    notify(alone, SECRETS, chat=app(slack, channel="C02"))
    await alone.receive(plan := a_plan())
    await alone.deliver()
    await alone.db.rows("UPDATE notification_messages SET first_tried_at = now() - interval '25 hours'")
    await alone.deliver()

    assert [data["planId"] for data in await alone.audit_data("notification.failed")] == [plan.id]
    assert await rows(alone) == []


async def test_a_message_that_was_deleted_in_slack_is_left_alone(alone, slack):
    await posted(alone, slack, call := a_call())
    slack.messages.clear()
    await alone.decide(call, "rita")
    await alone.deliver()

    assert slack.methods == ["chat.postMessage", "chat.update"] and await rows(alone) == []


async def test_a_decision_during_the_first_attempt_is_not_missed(alone, slack):
    call, loop = a_call(), asyncio.get_running_loop()

    def decide_meanwhile(request):
        asyncio.run_coroutine_threadsafe(alone.decide(call, "rita"), loop).result()
        slack.messages.append(request.json | {"ts": "1.0"})
        return {"ok": True, "channel": CHANNEL, "ts": "1.0"}

    slack.troubles.append(decide_meanwhile)
    await posted(alone, slack, call)
    alone.start_periodic_tasks()

    await alone.until(lambda: asyncio.sleep(0, "approved by rita" in slack.messages[0]["text"]))


async def test_erasing_a_run_clears_its_open_message_and_sends_no_new_one(alone, slack):
    first, second = refunds(2)
    await posted(alone, slack, first)
    await alone.receive(second)
    await alone.receive(ApprovalsErased(workspace=WORKSPACE, root_run_id=first.root_run_id))
    await alone.deliver()

    [message] = slack.messages
    assert "withdrawn" in message["text"] and "A-1" not in json.dumps(message) and await rows(alone) == []


async def test_each_channel_gets_what_its_people_may_decide_and_hears_of_escalations_to_them(alone, loopback):
    finance, legal, hook = Slack(loopback), Slack(loopback), loopback.endpoint()
    receivers = {"finance": app(finance, roles=["finance"]), "legal": app(legal, users=["lena"])}
    notify(alone, SECRETS, **receivers, hook={"url": hook.url, "users": ["lena"]})
    await alone.receive(*refunds(40, ApproverGroup(roles=["finance"], escalate_after_seconds=600, escalate_to=LEGAL)))
    await alone.deliver()
    assert (len(finance.messages), legal.messages, hook.inputs) == (1, [], [])

    await alone.db.rows("UPDATE approval_requests SET escalates_at = now()")
    await alone.service.periodic_tasks[0].run()
    await alone.deliver()

    escalated = "40 calls of refund by bot for rita have been escalated, and still wait for a decision."
    assert [message["text"] for message in finance.messages + legal.messages] == [escalated] * 2
    assert [notice["type"] for notice in hook.inputs] == ["sayso.approval.escalated"] * 40
    # The two receivers share one app, whose request URL names the first.
    await send(alone, legal.click(legal.messages[0], "Approve", "ULENA"), "finance")
    await alone.until(lambda: alone.db.rows("SELECT 1 FROM approval_requests WHERE status = 'approved' OFFSET 39"))
    await alone.deliver()
    assert all("approved by lena" in message["text"] for message in finance.messages + legal.messages)


async def test_an_incoming_webhook_gets_two_messages_for_forty_refunds(alone, slack):
    earlier = a_call()
    notify(alone)
    await alone.receive(earlier)
    notify(alone, chat={"format": "slack", "url": f"{slack.url}/incoming"})
    await posted(alone, slack, *(calls := refunds(40)))

    for call in [*calls, earlier]:
        await alone.decide(call, "rita", "denied" if call is calls[0] else "approved")
        await alone.deliver()

    assert [message["text"] for message in slack.messages] == [
        "40 calls of refund by bot for rita wait for a decision.",
        "40 calls of refund by bot for rita were asked about: 39 were approved by rita and 1 was denied by rita.",
        "A call of pay by bot for rita was approved by rita.",
    ]
    assert labels_of(slack.messages[0]) == [] and await rows(alone) == []
