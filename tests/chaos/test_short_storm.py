"""A short `make chaos`, with every trouble once. Its evidence is then spoilt in turn for each check to find."""

from copy import deepcopy
from dataclasses import replace

import pytest

from tests.chaos import checks, spending, trips, troubles
from tests.chaos.storm import storm

SEED = 1
pytestmark = [pytest.mark.slow, pytest.mark.timeout(900), pytest.mark.long]


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    evidence, _ = storm(tmp_path_factory.mktemp("chaos"), seed=SEED, runs=160, rounds=4, tell=print)
    return evidence


def test_the_promises_hold(real):
    assert checks.judge(real) == {}
    assert len(real.runs) == 160
    assert spending.refused_runs(real) and spending.LIMIT in real.budget_use.values()


def test_a_seed_fixes_the_troubles_and_four_rounds_have_them_all():
    assert troubles.schedule(SEED, 10) == troubles.schedule(SEED, 10) != troubles.schedule(SEED + 1, 10)
    struck = {trouble for pair in troubles.schedule(SEED, 4) for trouble in pair}
    assert struck == {*troubles.OF_PROCESSES, *troubles.OF_SERVERS}


def smooth(evidence, agent):
    """A run that was approved and made one call, with that call."""
    for timeline in evidence.timelines:
        calls = [call for call in evidence.ledger if call.run_id == timeline.run_id]
        results = [item["event"]["type"] for item in evidence.audit if item["event"].get("subject") == timeline.run_id]
        if timeline.agent == agent and len(calls) == 1 and "sayso.action.unknown" not in results:
            return timeline, calls[0]
    raise AssertionError(f"No run of {agent} went smoothly")


def first(evidence, type):
    return next(item for item in evidence.audit if item["event"]["type"] == f"sayso.{type}")


def call_again(evidence, agent, times=1, **changes):
    evidence.ledger += [replace(smooth(evidence, agent)[1], **changes)] * times


def change_call(evidence, agent, **changes):
    _, call = smooth(evidence, agent)
    evidence.ledger[evidence.ledger.index(call)] = replace(call, **changes)


def ask_again(evidence):
    timeline, _ = smooth(evidence, "asker")
    timeline.decisions *= 2


def pay_for_every_run(evidence):
    call = next(call for call in evidence.ledger if call.tool == spending.TOOL)
    evidence.ledger += [replace(call, run_id=timeline.run_id) for timeline in evidence.timelines]


def undone_trip(evidence):
    return next(trip for trip in evidence.trips if not trip.unknown_calls and trip.calls[-1].tool == "cancel")


SPOILERS = {
    checks.work_moves_again_soon: {"slow": lambda e: e.recoveries.update({"the primary": 31})},
    trips.every_input_is_what_its_expression_gives: {
        "another value": lambda e: undone_trip(e).calls[0].input.update(cents=-1),
        "before the approval": lambda e: setattr(undone_trip(e), "approved_at", None),
    },
    trips.no_item_is_sent_or_undone_twice: {
        "undone twice": lambda e: undone_trip(e).calls.append(replace(undone_trip(e).calls[-1], key="new")),
        "sent twice": lambda e: undone_trip(e).calls.extend(undone_trip(e).calls[:1] * 5),
    },
    trips.a_trip_is_booked_whole_or_undone_whole: {
        "nothing left": lambda e: undone_trip(e).calls.clear(),
        "stuck": lambda e: e.trips[0].statuses.clear(),
    },
    checks.the_budget_is_exact: {
        "overspent": pay_for_every_run,
        "a call not counted": lambda e: e.budget_use.popitem(),
        "counted for nothing": lambda e: e.budget_use.update(nobody=spending.CENTS),
    },
    checks.no_accepted_run_is_lost_or_doubled: {
        "lost": lambda e: e.runs.pop(),
        "doubled": lambda e: e.runs.append(e.runs[0] | {"id": "another"}),
    },
    checks.no_accepted_decision_is_lost: {
        "overturned": lambda e: e.resolutions.update({smooth(e, "planner")[0].decisions[0].id: "denied"}),
        "asked again": ask_again,
        "never acted on": lambda e: e.ledger.remove(smooth(e, "asker")[1]),
    },
    checks.no_call_lacks_its_approval: {
        "no run": lambda e: call_again(e, "asker", run_id="nobody's"),
        "another tool": lambda e: change_call(e, "planner", tool="wire"),
        "too early": lambda e: change_call(e, "asker", at=0),
        "not as amended": lambda e: change_call(e, "amended", input={"cents": 5}),
        "denied": lambda e: setattr(smooth(e, "asker")[0].decisions[0], "approved", False),
        "one gate of two": lambda e: smooth(e, "careful")[0].decisions.pop(),
    },
    checks.no_call_is_repeated_in_silence: {
        "twice": lambda e: call_again(e, "asker"),
        "idempotent, four times": lambda e: call_again(e, "repeater", times=3),
        "idempotent, with a new key": lambda e: call_again(e, "repeater", key="new"),
        "by an external agent, twice": lambda e: call_again(e, "doer"),
    },
    checks.asking_again_makes_no_second_call: {
        "another call": lambda e: smooth(e, "outsider")[0].answers.append({"id": "another"}),
        "an unseen call": lambda e: next(run for run in e.runs if run["session"])["calls"].update(refused=1),
    },
    checks.every_run_ends: {
        "stuck": lambda e: setattr(e.timelines[0], "status", None),
        "failed": lambda e: e.runs[0].update(status="failed"),
        "unannounced": lambda e: e.updates.clear(),
        "a card left open": lambda e: e.resolutions.update(card=None),
    },
    checks.the_audit_is_complete: {
        "no start": lambda e: e.audit.remove(first(e, "run.started")),
        "no approval": lambda e: e.audit.remove(first(e, "approval.approved")),
        "an approval twice": lambda e: e.audit.append(first(e, "plan.approved")),
        "a call off the record": lambda e: call_again(e, "repeater", times=3),
    },
    checks.the_audit_has_no_gap_and_verifies: {
        "a gap": lambda e: e.audit.pop(5),
        "an edit": lambda e: e.audit[5].update(value="{}"),
        "an event twice": lambda e: e.audit[5].update(event=e.audit[4]["event"]),
        "not verified": lambda e: e.verification.update(ok=False),
        "not published": lambda e: e.published.popitem(),
    },
    checks.no_catalog_write_or_message_is_lost: {
        "a role": lambda e: e.roles.pop(),
        "a message": lambda e: next(iter(e.messages.values())).pop(),
    },
    checks.an_outage_is_never_taken_for_a_bug: {
        "a 500": lambda e: e.failures.update([(500, "POST /runs")]),
        "parked": lambda e: e.parked.append("run-resumes"),
        "an exit": lambda e: e.exits.append("agent-0"),
    },
}


@pytest.mark.parametrize("check", checks.CHECKS)
def test_each_check_can_fail(real, check):
    for name, spoil in SPOILERS[check].items():
        spoilt = deepcopy(real)
        spoil(spoilt)
        assert set(check(spoilt)) - set(check(real)), name
