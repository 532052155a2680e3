"""What the people and the tools know, beside what sayso says."""

import json
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from tests.chaos.checks import Broken, judge
from tests.chaos.shop import Call
from tests.chaos.spending import BUDGET
from tests.chaos.traffic import Timeline, Traffic
from tests.chaos.trips import Trip
from tests.support.deployment import http

Json = dict[str, Any]
SCHEMAS = ("catalog", "agent", "approvals", "conversations", "audit")


@dataclass
class Evidence:
    timelines: list[Timeline]
    ledger: list[Call]
    trips: list[Trip]
    roles_written: list[str]
    failures: Counter[tuple[int | str, str]]

    runs: list[Json]
    resolutions: dict[str, str | None]
    """Of every plan and approval, by id."""
    roles: list[str]
    messages: dict[str, list[str]]
    """The roles of each conversation's messages."""
    updates: list[Json]
    audit: list[Json]
    verification: Json
    published: dict[int, str]
    """The hashes on the public audit topic, by sequence."""
    parked: list[str]
    budget_use: dict[str, int]
    exits: list[str] = field(default_factory=list)
    """Processes that ended when nobody had told them to."""
    recoveries: dict[str, float] = field(default_factory=dict)
    """The seconds until work was moving again, after the loss of each server."""


def verdict(traffic: Traffic, patience: float = 60) -> tuple[Evidence, Broken]:
    """Once the traffic has settled. Reads across services may lag, so a fault counts only if it stays."""
    give_up = time.monotonic() + patience
    while True:
        evidence = gather(traffic)
        if not (broken := judge(evidence)) or time.monotonic() > give_up:
            return evidence, broken
        time.sleep(2)


def gather(traffic: Traffic) -> Evidence:
    ws, admin, topics = traffic.ws, traffic.ws.admin, traffic.ws.deployment.topics
    source = f"/{ws.path}"
    headers = [dict(record.headers) for record in topics.records("audit") if record.key == source.encode()]
    parked = " UNION ALL ".join(f"SELECT topic, cause, payload FROM {schema}.parked" for schema in SCHEMAS)
    return Evidence(
        timelines=traffic.timelines,
        ledger=list(traffic.ledger),
        trips=traffic.trips.all if traffic.trips else [],
        roles_written=traffic.roles,
        failures=traffic.proxy.failures,
        runs=admin.items("/runs", limit=1000),
        resolutions={plan["id"]: plan["status"] for plan in admin.items("/agent/plans", limit=1000)}
        | {approval["id"]: approval["resolution"] for approval in admin.items("/agent/approvals", limit=1000)},
        roles=[role["name"] for role in admin.get("/catalog")["roles"]],
        messages={
            timeline.conversation_id: _roles(traffic, timeline)
            for timeline in traffic.timelines
            if timeline.conversation_id
        },
        updates=topics.events("run-updates", source=source),
        audit=admin.items("/audit", limit=1000, raw="true"),
        verification=http.get(admin.url("/audit/verify"), headers=admin.headers, timeout=600).json(),
        published={int(each["sayso-sequence"]): each["sayso-hash"].decode() for each in headers},
        budget_use={row["per"]: row["used"] for row in admin.items(f"/budgets/{BUDGET['name']}")},
        parked=[
            f"{row['topic']}: {row['cause']}"
            for row in ws.deployment.sql(parked)
            if json.dumps(ws.path).encode() in row["payload"]
        ],
    )


def _roles(traffic: Traffic, timeline: Timeline) -> list[str]:
    response = traffic.ws.admin.request("GET", f"/conversations/{timeline.conversation_id}/messages")
    return [message["role"] for message in response.json().get("items", ())]
