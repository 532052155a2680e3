"""Keeps pending plans amendable through any replica, during an upgrade from release 0.1.0.

A program may send a plan's steps back as it read them, and that release refuses a step with an unknown field.
"""

from collections.abc import Sequence

from sayso.api.plans import EXPRESSION_FIELDS, Plan
from sayso.serialization.jsontext import Json
from sayso_domain.rules.plans import needs_newer_release
from sayso_platform.postgres.database import Database
from sayso_platform.postgres.releases import first_release_is_running

_NEWER_FIELDS = {"steps": {"__all__": {*EXPRESSION_FIELDS, "read_only", "undo", "counts", "values"}}}


async def for_any_replica(db: Database, plans: Sequence[Plan]) -> Sequence[Plan | Json]:
    """While that release is running, leaves the newer fields out of the steps of each plan that it could amend."""
    if not (any(map(_suits_first_release, plans)) and await first_release_is_running(db)):
        return plans
    return [plan.model_dump(exclude=_NEWER_FIELDS) if _suits_first_release(plan) else plan for plan in plans]


def _suits_first_release(plan: Plan) -> bool:
    is_newer = needs_newer_release(plan.steps, plan.on_failure) or any(step.undo for step in plan.steps)
    return plan.status == "pending" and not is_newer
