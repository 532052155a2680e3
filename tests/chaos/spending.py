"""The budget in the chaos run. More runs draw on each purse than it can pay for, and they do so at the same time."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tests.chaos.evidence import Evidence

TOOL, CENTS, LIMIT = "spend", 5, 10
BUDGET = {
    "name": "purses",
    "action": TOOL,
    "per": "context.purse",
    "amount": "input.cents",
    "limit": LIMIT,
    "windowSeconds": 86_400,
}


def purse_of(request_id: str) -> str:
    return f"purse-{int(request_id.rpartition('-')[2]) // 30}"


def fails(tool: str, run_id: str) -> bool:
    """The tool turns down every call of one run in four, and those must give their amount back."""
    return tool == TOOL and zlib.crc32(run_id.encode()) % 4 == 0


def refused_runs(evidence: "Evidence") -> set[str]:
    events = (item["event"] for item in evidence.audit)
    return {event["subject"] for event in events if event["data"].get("reason") == "over_budget"}


def the_budget_is_exact(evidence: "Evidence") -> Iterator[str]:
    purses = {timeline.run_id: purse_of(timeline.request_id) for timeline in evidence.timelines}
    paid = {call.run_id for call in evidence.ledger if call.tool == TOOL and not fails(TOOL, call.run_id)}
    for purse, calls in Counter(purses.get(run_id) for run_id in paid).items():
        if calls * CENTS > LIMIT:
            yield f"The tool paid {calls * CENTS} from {purse}, whose limit is {LIMIT}."
    outcomes = defaultdict(set)
    for event in (item["event"] for item in evidence.audit):
        if event["type"].startswith("sayso.action.") and event["data"]["action"] == TOOL:
            outcomes[event["subject"], event["data"]["attempt"]].add(event["type"].rpartition(".")[2])
    # A late result replaces an unknown outcome, so an attempt counts unless it is known to have failed.
    counted = paid | {run_id for (run_id, _), seen in outcomes.items() if "failed" not in seen}
    expected = {purse: calls * CENTS for purse, calls in Counter(purses.get(run_id) for run_id in counted).items()}
    for purse in expected.keys() | evidence.budget_use.keys():
        if (used := evidence.budget_use.get(purse, 0)) != expected.get(purse, 0) or used > LIMIT:
            yield f"The budget has {used} for {purse}, whose calls come to {expected.get(purse, 0)}."
