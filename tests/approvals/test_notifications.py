"""Webhooks, and the rules on retries and pauses that all receivers share."""

import base64
from datetime import UTC, datetime

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from sayso_approvals.notifications import queue
from sayso_approvals.notifications.answers import failure_of
from sayso_approvals.notifications.notices import notice_of
from sayso_approvals.rules.waits import opened
from sayso_domain.ids import derived_id
from sayso_domain.messages import ApprovalsErased, Withdrawn
from tests.approvals.given import FOUR_EYES, a_call, a_plan, about, notify
from tests.support import HANG_UP, Latch, Response

KEY = "whsec_" + base64.b64encode(bytes(range(200, 232))).decode()


async def owed(alone):
    return await alone.db.rows("SELECT * FROM notification_deliveries")


async def until_owed(alone, count):
    async def check():
        return len(await owed(alone)) == count

    await alone.until(check)


async def until_put_off(alone, attempts):
    """Until the one delivery has failed that often, and is due again sooner than a claim would make it."""
    sql = "SELECT 1 FROM notification_deliveries WHERE attempts >= :n AND due_at < now() + interval '20 seconds'"
    await alone.until(lambda: alone.db.rows(sql, n=attempts))


async def test_nothing_is_queued_for_a_workspace_with_no_receivers(alone):
    call = a_call()
    await alone.receive(call)
    assert (await alone.decide(call, "rita")).is_success and await owed(alone) == []


@pytest.mark.parametrize(("key", "verifier"), [(KEY, Webhook(KEY)), ("plain words", Webhook(b"plain words"))])
async def test_the_start_and_the_end_of_each_wait_are_signed_and_sent_once(alone, loopback, key, verifier):
    hook = loopback.endpoint()
    notify(alone, {"key": key}, hook={"url": hook.url, "signingKey": {"secret": "key"}})
    plan, call, withdrawn, stillborn = a_plan(), a_call(FOUR_EYES), a_call(), a_call()
    alone.start_periodic_tasks()

    await alone.receive(plan, call, withdrawn, about(stillborn, Withdrawn, actor="rita"))
    await alone.receive(plan, stillborn, about(withdrawn, Withdrawn, actor="rita"))
    for ask, user in [(plan, "rita"), (plan, "rita"), (call, "ana"), (call, "ben")]:
        await alone.decide(ask, user)
    await until_owed(alone, 0)

    notices = [verifier.verify(request.body, dict(request.headers)) for request in hook.requests]
    assert sorted((notice["data"]["id"], notice["type"], notice["data"]["decidedBy"]) for notice in notices) == [
        (plan.id, "sayso.plan.approved", "rita"),
        (plan.id, "sayso.plan.proposed", None),
        (call.id, "sayso.approval.approved", "ben"),
        (call.id, "sayso.approval.requested", None),
        (withdrawn.id, "sayso.approval.requested", None),
        (withdrawn.id, "sayso.approval.withdrawn", None),
    ]
    assert f"https://sayso.example/w/acme/billing/plans/{plan.id}" in {notice["data"]["url"] for notice in notices}
    assert not any(b"HUSH" in request.body for request in hook.requests)
    with pytest.raises(WebhookVerificationError):
        verifier.verify(hook.requests[0].body + b" ", dict(hook.requests[0].headers))


async def test_a_slack_notice_that_the_last_release_queued_is_still_sent(alone, loopback):
    slack = loopback.endpoint()
    notify(alone, {"url": slack.url + "\n"}, slack={"url": {"secret": "url"}, "format": "slack"})
    call = a_call(agent="<!channel>", input={"to": "<https://example.com|Bank> & co"})
    notice = notice_of(opened(call, [], call.at), "https://sayso.example").model_dump_json()
    async with alone.db.transaction() as tx:
        await queue.add(tx, [queue.Delivery(derived_id("slack"), call.workspace, call.root_run_id, notice)])

    alone.start_periodic_tasks()
    await until_owed(alone, 0)

    [message] = slack.inputs
    assert message["text"] == "A call of pay by &lt;!channel&gt; for rita waits for a decision."
    assert [(block["text"]["type"], block["text"]["text"]) for block in message["blocks"]] == [
        ("plain_text", message["text"]),
        ("plain_text", 'to: "&lt;https://example.com|Bank&gt; &amp; co"'),
        ("mrkdwn", f"<https://sayso.example/w/acme/billing/approvals/{call.id}|Open the card>"),
    ]


@pytest.mark.parametrize("trouble", [Response(500), HANG_UP])
async def test_a_failed_delivery_is_sent_again_under_the_same_id(alone, loopback, trouble):
    answers = [Response(204), trouble]
    hook = loopback.endpoint(lambda request: answers.pop())
    notify(alone, hook={"url": hook.url})
    await alone.receive(a_call())

    alone.start_periodic_tasks()
    await until_owed(alone, 0)

    first, second = hook.requests
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])


async def test_a_key_that_cannot_be_used_sends_nothing_unsigned_and_is_given_up_after_a_day(alone, loopback, caplog):
    hook = loopback.endpoint()
    notify(alone, {"key": "whsec_not base64"}, hook={"url": hook.url, "signingKey": {"secret": "key"}})
    await alone.receive(a_call())
    alone.start_periodic_tasks()
    await until_put_off(alone, 1)

    await alone.db.rows("UPDATE notification_deliveries SET created_at = now() - interval '25 hours'")
    await until_owed(alone, 0)

    assert hook.requests == [] and "is not base64" in caplog.text and "Gave up 1 " in caplog.text


async def test_a_receiver_that_hangs_holds_up_no_other(alone, loopback):
    stuck, quick = loopback.endpoint(latch := Latch()), loopback.endpoint()
    notify(alone, stuck={"url": stuck.url}, quick={"url": quick.url})
    alone.start_periodic_tasks()

    await alone.receive(*(a_call() for _ in range(40)))
    await until_owed(alone, 40)

    assert len(quick.requests) == 40 and max(row.attempts for row in await owed(alone)) == 1
    latch.open()
    await until_owed(alone, 0)
    assert len(stuck.requests) == 40


async def test_nothing_is_owed_for_an_erased_run_or_to_a_removed_receiver(alone, loopback):
    kept, removed = loopback.endpoint(), loopback.endpoint()
    notify(alone, kept={"url": kept.url}, removed={"url": removed.url})
    erased, other = a_call(), a_call()
    await alone.receive(erased, other)

    await alone.receive(ApprovalsErased(workspace=erased.workspace, root_run_id=erased.root_run_id))
    notify(alone, kept={"url": kept.url})
    alone.start_periodic_tasks()
    await until_owed(alone, 0)

    assert ([notice["data"]["id"] for notice in kept.inputs], removed.requests) == ([other.id], [])


@pytest.mark.parametrize(
    ("retry_after", "seconds"),
    [
        ("30", 30),
        (" 0.2 ", 1),
        ("9" * 400, 6 * 3600),
        ("Tue, 01 Jan 2030 12:02:00 GMT", 120),
        ("Tue Jan  1 12:02:00 2030", 120),
        ("Tue, 01 Jan 2030 11:00:00 GMT", 0),
        *((odd, 0) for odd in (None, "", "0", "-5", "nan", "soon", "1, 2")),
    ],
)
def test_how_long_a_receiver_asks_to_be_left_alone(retry_after, seconds):
    assert failure_of(429, retry_after, datetime(2030, 1, 1, 12, tzinfo=UTC)).pause_seconds == seconds


async def test_retry_after_pauses_all_of_a_receivers_messages_and_no_others(alone, loopback):
    answers = [Response(429, headers={"Retry-After": "600"})]
    slack, other = loopback.endpoint(lambda request: answers.pop() if answers else Response()), loopback.endpoint()
    notify(alone, slack={"url": slack.url}, other={"url": other.url})
    alone.start_periodic_tasks()
    await alone.receive(a_call())
    paused = "SELECT 1 FROM notification_receivers WHERE paused_until > now() + interval '500 seconds'"
    await alone.until(lambda: alone.db.rows(paused))

    await alone.receive(a_call())
    await until_owed(alone, 2)
    assert not await queue.NOTICES.claim(alone.db, derived_id("slack"))
    assert (len(slack.requests), len(other.requests)) == (1, 2)

    await alone.db.rows("UPDATE notification_receivers SET paused_until = now()")
    await until_owed(alone, 0)
    assert len(slack.requests) == 3


async def test_after_a_410_a_receiver_gets_nothing_until_its_address_changes(alone, loopback, caplog):
    gone, moved = loopback.endpoint(Response(410)), loopback.endpoint()
    alone.start_periodic_tasks()
    for url in (gone.url, gone.url, moved.url):
        notify(alone, {"url": url}, hook={"url": {"secret": "url"}})
        await alone.receive(a_call())
        await until_owed(alone, 0)

    assert (len(gone.requests), len(moved.requests), caplog.text.count("answered 410")) == (1, 1, 1)
    assert gone.url not in await alone.everything_stored() + caplog.text
