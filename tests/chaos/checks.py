"""The promises. Each check yields a sentence for every breach that it finds in the evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import TYPE_CHECKING

from tests.chaos import trips
from tests.chaos.shop import ERRANDS, IDEMPOTENT, Call
from tests.chaos.spending import refused_runs, the_budget_is_exact
from tests.chaos.traffic import Decision, Timeline

if TYPE_CHECKING:
    from tests.chaos.evidence import Evidence

Broken = dict[str, list[str]]
MOST_ATTEMPTS = 3
MOST_SECONDS_TO_RECOVER = 30


def no_accepted_run_is_lost_or_doubled(evidence: "Evidence") -> Iterator[str]:
    ids = defaultdict(list)
    for run in evidence.runs:
        ids[run["requestId"] or run["session"]].append(run["id"])
    for timeline in evidence.timelines:
        if timeline.accepted and ids[timeline.request_id] != [timeline.run_id]:
            runs = ids[timeline.request_id]
            yield f"{timeline.request_id} was answered with run {timeline.run_id}, and has the runs {runs}."


def no_accepted_decision_is_lost(evidence: "Evidence") -> Iterator[str]:
    unknown = {item["event"]["subject"] for item in evidence.audit if item["event"]["type"] == "sayso.action.unknown"}
    refused = refused_runs(evidence)
    for timeline, calls in _with_calls(evidence):
        for decision in timeline.decisions:
            stored = evidence.resolutions.get(decision.id)
            if decision.accepted and stored != _word(decision):
                yield f"The {decision.gate} {decision.id} was {_word(decision)}, and reads as {stored}."
        for gate, times in Counter(decision.gate for decision in timeline.decisions).items():
            if times > 1 and gate != "retry":
                yield f"Run {timeline.run_id} asked {times} times about its {gate}."
        if timeline.status and _is_cleared(timeline) and not calls and timeline.run_id not in unknown | refused:
            yield f"Run {timeline.run_id} was approved, and ended with no call and no word of an unknown outcome."


def no_call_lacks_its_approval(evidence: "Evidence") -> Iterator[str]:
    timelines = {timeline.run_id: timeline for timeline in evidence.timelines}
    for call in evidence.ledger:
        if not (timeline := timelines.get(call.run_id)) or call.tool != ERRANDS[timeline.agent].tool:
            yield f"Nobody asked for {call}."
            continue
        given = {each.gate for each in timeline.decisions if _allows(each, call)}
        if missing := set(ERRANDS[timeline.agent].gates) - given:
            yield f"{call} came with no approved {' or '.join(sorted(missing))} for that input."


def no_call_is_repeated_in_silence(evidence: "Evidence") -> Iterator[str]:
    for timeline, calls in _with_calls(evidence):
        if len({call.key for call in calls}) > 1:
            yield f"The attempts of run {timeline.run_id} have different idempotency keys."
        for repeats, call in enumerate(calls):
            retries = sum(each.gate == "retry" and each.accepted and _allows(each, call) for each in timeline.decisions)
            if repeats > (MOST_ATTEMPTS - 1 if call.tool in IDEMPOTENT else retries):
                yield f"{call} is repeat {repeats}, after {retries} approved retries."


def asking_again_makes_no_second_call(evidence: "Evidence") -> Iterator[str]:
    counts = {run["id"]: run["calls"] for run in evidence.runs}
    for timeline in (timeline for timeline in evidence.timelines if timeline.answers):
        if len(ids := {answer["id"] for answer in timeline.answers}) > 1:
            yield f"The session {timeline.request_id} asked for one call, and was answered with {sorted(ids)}."
        if timeline.status and sum(counts.get(timeline.run_id, {}).values()) != 1:
            yield f"Session {timeline.request_id} asked for one call, and its run has {counts.get(timeline.run_id)}."


def every_run_ends(evidence: "Evidence") -> Iterator[str]:
    stored = {run["id"]: run["status"] for run in evidence.runs}
    announced = {(update["data"].get("id"), update["type"]) for update in evidence.updates}
    for timeline in evidence.timelines:
        denied = any(decision.gate == "plan" and not decision.approved for decision in timeline.decisions)
        expected = "denied" if denied else "succeeded"
        if not timeline.status == stored.get(timeline.run_id) == expected:
            yield f"{timeline} is {stored.get(timeline.run_id)}, and should have ended as {expected}."
        elif timeline.via_kafka and (timeline.run_id, f"sayso.run.{expected}") not in announced:
            yield f"The end of run {timeline.run_id} is not on run-updates."
    for wait_id, resolution in evidence.resolutions.items():
        if resolution in (None, "pending"):
            yield f"{wait_id} still waits for a decision."


def the_audit_is_complete(evidence: "Evidence") -> Iterator[str]:
    seen: Counter[tuple[str | None, str]] = Counter()
    for event in (item["event"] for item in evidence.audit):
        type = event["type"].removeprefix("sayso.")
        about = {"plan": "planId", "approval": "approvalId"}.get(type.partition(".")[0], "runId")
        seen[event["data"].get(about), type] += 1
    for timeline, calls in _with_calls(evidence):
        once = [(timeline.run_id, "run.started"), (timeline.run_id, f"run.{timeline.status}")]
        for decision in timeline.decisions:
            family, opening = ("plan", "proposed") if decision.gate == "plan" else ("approval", "requested")
            ending = _word(decision) if decision.accepted else "withdrawn"
            once += [(decision.id, f"{family}.{opening}"), (decision.id, f"{family}.{ending}")]
        for about, type in once:
            if seen[about, type] != 1:
                yield f"The audit has {type} {seen[about, type]} times for {about}."
        started = seen[timeline.run_id, "action.started"]
        results = {result: seen[timeline.run_id, f"action.{result}"] for result in ("succeeded", "failed", "unknown")}
        if not results["succeeded"] <= len(calls) <= started <= sum(results.values()):
            yield f"Run {timeline.run_id} made {len(calls)} calls. The audit has {started} started, and {results}."


def the_audit_has_no_gap_and_verifies(evidence: "Evidence") -> Iterator[str]:
    previous = ""
    for expected, item in enumerate(evidence.audit, 1):
        if item["sequence"] != expected or item["hash"] != sha256((previous + item["value"]).encode()).hexdigest():
            yield f"The chain breaks at event {expected}."
            break
        previous = item["hash"]
    if len({item["event"]["id"] for item in evidence.audit}) < len(evidence.audit):
        yield "An event is in the chain twice."
    if not evidence.verification["ok"] or evidence.verification["count"] != len(evidence.audit):
        yield f"Of {len(evidence.audit)} events, the service says {evidence.verification}."
    if evidence.published != {item["sequence"]: item["hash"] for item in evidence.audit}:
        yield f"The public topic's {len(evidence.published)} events are not the chain's {len(evidence.audit)}."


def no_catalog_write_or_message_is_lost(evidence: "Evidence") -> Iterator[str]:
    for role in set(evidence.roles_written) - set(evidence.roles):
        yield f"The catalog has lost {role}."
    for conversation, roles in evidence.messages.items():
        if roles != ["user", "assistant"]:
            yield f"The conversation {conversation} has the messages {roles}."


def an_outage_is_never_taken_for_a_bug(evidence: "Evidence") -> Iterator[str]:
    for (status, what), times in evidence.failures.items():
        # A wait that has not reached the approvals service yet is unknown there.
        if isinstance(status, int) and status != 503 and not (status == 404 and " /agent/" in what):
            yield f"{what} gave {status}, {times} times."
    yield from (f"A message was parked from {parked}" for parked in evidence.parked)
    yield from (f"{process} ended by itself." for process in evidence.exits)


def work_moves_again_soon(evidence: "Evidence") -> Iterator[str]:
    for victim, seconds in evidence.recoveries.items():
        if seconds > MOST_SECONDS_TO_RECOVER:
            yield f"After the loss of {victim}, work took {seconds:.0f} s to move again."


CHECKS = (
    no_accepted_run_is_lost_or_doubled,
    no_accepted_decision_is_lost,
    no_call_lacks_its_approval,
    no_call_is_repeated_in_silence,
    the_budget_is_exact,
    asking_again_makes_no_second_call,
    *trips.CHECKS,
    every_run_ends,
    the_audit_is_complete,
    the_audit_has_no_gap_and_verifies,
    no_catalog_write_or_message_is_lost,
    an_outage_is_never_taken_for_a_bug,
    work_moves_again_soon,
)


def judge(evidence: "Evidence") -> Broken:
    """The breaches, by the name of the check that found them."""
    return {check.__name__: breaches for check in CHECKS if (breaches := list(check(evidence)))}


def _with_calls(evidence: "Evidence") -> Iterator[tuple[Timeline, list[Call]]]:
    calls = defaultdict(list)
    for call in sorted(evidence.ledger, key=lambda call: call.at):
        calls[call.run_id].append(call)
    return ((timeline, calls[timeline.run_id]) for timeline in evidence.timelines)


def _allows(decision: Decision, call: Call) -> bool:
    return decision.approved and decision.sent_at < call.at and decision.input == call.input


def _is_cleared(timeline: Timeline) -> bool:
    return all(decision.approved for decision in timeline.decisions if decision.gate != "retry")


def _word(decision: Decision) -> str:
    return "approved" if decision.approved else "denied"
