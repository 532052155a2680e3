"""A crash in every named gap, in every service that has it."""

import signal
import time
from collections import Counter
from functools import partial

import pytest

from sayso_platform.faults import Fault
from tests.chaos.evidence import verdict
from tests.chaos.traffic import Traffic
from tests.faults.given import gated_wire, pending
from tests.faults.test_budgets import CHARGE_GAP
from tests.faults.test_outside_callers import ANSWER_GAPS
from tests.faults.traps import Trap
from tests.support import Response, eventually, propose, race, say, step

SENDING = [Fault.BEFORE_COMMIT, Fault.COMMITTED_BUT_NOT_PUBLISHED, Fault.PUBLISHED_BUT_NOT_CLEARED]
RECEIVING = [Fault.RECEIVED_BUT_NOT_HANDLED, Fault.HANDLED_BUT_NOT_ACKNOWLEDGED]
MESSAGE_GAPS = {
    "catalog": SENDING,  # It subscribes to nothing.
    **dict.fromkeys(["agent", "approvals", "conversations", "audit"], SENDING + RECEIVING),
}
MODEL_GAPS = [Fault.MODEL_REPLIED_BUT_NOT_RECORDED]
# With the number of calls that the tool has seen by then.
CALL_GAPS = {Fault.INTENT_COMMITTED_BUT_NOT_SENT: 0, Fault.CALL_RETURNED_BUT_NOT_RECORDED: 1}
PLAN_GAPS = [Fault.LATER_ITEM_RETURNED_BUT_NOT_RECORDED, Fault.UNDOING_RETURNED_BUT_NOT_RECORDED]


def test_every_fault_point_is_crashed_at():
    message_gaps = (gap for gaps in MESSAGE_GAPS.values() for gap in gaps)
    assert {*message_gaps, *MODEL_GAPS, *CALL_GAPS, *ANSWER_GAPS, *PLAN_GAPS, CHARGE_GAP} == set(Fault)


def crashed(trap):
    replica = eventually(trap.caught, "a replica to reach the fault point", timeout=120)
    assert replica.wait_for_exit() == -signal.SIGKILL
    return replica


@pytest.mark.timeout(600)
def test_a_crash_between_a_commit_a_publish_and_an_acknowledgement_loses_and_repeats_nothing(ws):
    """Each service crashes at its points in turn, and the services side by side, under a steady flow of runs."""
    site, crashing = ws.deployment, set(MESSAGE_GAPS)

    def crash_in_turn(service):
        try:
            for gap in MESSAGE_GAPS[service]:
                crashed(Trap(site, service, gap)).start()
        finally:
            crashing.discard(service)

    def keep_runs_coming():
        while crashing:
            traffic.release(3)
            time.sleep(1)

    with Traffic(ws) as traffic:
        race(keep_runs_coming, *(partial(crash_in_turn, service) for service in MESSAGE_GAPS))
        traffic.settle()
        evidence, broken = verdict(traffic)
    assert broken == {}
    assert evidence.ledger


@pytest.mark.parametrize("gap", MODEL_GAPS)
def test_a_reply_lost_in_a_crash_is_asked_for_again_and_acted_on_once(ws, gap):
    wire = gated_wire(ws)
    trap = Trap(ws.deployment, "agent", gap)
    run = ws.admin.start("bot")
    crashed(trap).start(wait=False)

    ws.admin.decide_approval(pending(ws, run)["id"])
    run.ends("succeeded")
    assert (wire.inputs, len(ws.admin.items("/agent/approvals"))) == ([{"cents": 5}], 1)


@pytest.mark.parametrize(("gap", "calls"), CALL_GAPS.items())
def test_after_a_crash_around_a_call_only_a_person_has_it_sent_again(ws, gap, calls):
    wire = gated_wire(ws)
    run = ws.admin.start("bot")
    approval = pending(ws, run)
    trap = Trap(ws.deployment, "agent", gap)
    ws.admin.decide_approval(approval["id"])
    crashed(trap).start(wait=False)

    question = pending(ws, run)
    assert (question["kind"], len(wire.requests)) == ("retry", calls)
    ws.admin.decide_approval(question["id"])
    run.ends("succeeded")
    assert wire.inputs == [{"cents": 5}] * (calls + 1)
    assert len({request.headers["Idempotency-Key"] for request in wire.requests}) == 1


def test_the_next_holder_reports_the_progress_that_a_crashed_one_had_kept_back(ws):
    ws.tool("wire")
    ws.agent("bot", propose(step("wire", cents=5)), say("Done"), actions=["wire"], planExecution="direct")
    run = ws.admin.start("bot", planMode=True)
    plan_id = run.waits_on("plan")["id"]
    trap = Trap(ws.deployment, "agent", Fault.INTENT_COMMITTED_BUT_NOT_SENT)
    ws.admin.decide_plan(plan_id)
    crashed(trap).start(wait=False)

    assert pending(ws, run)["kind"] == "retry"
    eventually(lambda: ws.admin.get(f"/agent/plans/{plan_id}")["steps"][0]["outcome"] == "running")


@pytest.mark.parametrize(("gap", "calls"), CALL_GAPS.items())
def test_a_process_frozen_past_its_lease_sends_nothing_and_tells_what_it_knows(ws, gap, calls):
    wire = gated_wire(ws)
    run = ws.admin.start("bot")
    approval = pending(ws, run)
    trap = Trap(ws.deployment, "agent", gap, signal.SIGSTOP)
    ws.admin.decide_approval(approval["id"])
    replica = eventually(trap.caught, timeout=60)
    replica.frozen = True
    question = pending(ws, run)
    assert (question["kind"], len(wire.requests)) == ("retry", calls)

    replica.thaw()
    # Its word that the call was made, or that it never left, settles the question. Only then does a successor send it.
    eventually(lambda: ws.admin.get(f"/agent/approvals/{question['id']}")["resolution"] == "withdrawn", timeout=60)
    run.ends("succeeded")
    assert wire.inputs == [{"cents": 5}]


@pytest.mark.parametrize("gap", PLAN_GAPS)
def test_a_crash_in_a_for_each_or_in_its_undoing_changes_no_call_and_repeats_none_unasked(ws, gap):
    rooms = list(range(25))
    find, cancel = ws.tool("find", lambda request: {"rooms": rooms}), ws.tool("cancel")
    book = ws.tool("book", undo={"action": "cancel", "computed": {"room": "input.room"}})
    ws.tool("charge", lambda request: Response(402))
    each = {"forEach": "results['1'].rooms", "maxCalls": 25, "computed": {"room": "item"}}
    plan = propose(step("find"), step("book") | each, step("charge"), onFailure="undo")
    ws.agent("bot", plan, say("Done"), actions=["find", "book", "charge"])
    run, trap = ws.admin.start("bot"), Trap(ws.deployment, "agent", gap)
    ws.admin.decide_plan(run.waits_on("plan")["id"], "approve")
    crashed(trap).start(wait=False)
    repeats = {}

    def approve_repeats_until_it_ends():
        for approval in ws.admin.items("/agent/approvals", status="pending"):
            assert approval["kind"] == "retry"
            repeats[approval["executionStepId"]] = ws.admin.decide_approval(approval["id"])
        return run.read()["status"] == "succeeded"

    eventually(approve_repeats_until_it_ends, timeout=120)

    assert repeats and len(find.requests) == 1
    for tool in (book, cancel):
        sent = Counter(request.headers["Idempotency-Key"] for request in tool.requests)
        assert len(sent) == 25 and all(count <= 1 + (key in repeats) for key, count in sent.items())
        assert {input["room"] for input in tool.inputs} == set(rooms)
    assert list(dict.fromkeys(input["room"] for input in cancel.inputs)) == rooms[::-1]
