"""A run as people follow it: its steps and its cards, in the order in which they came."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from sayso.api.approvals import Approval
from sayso.api.plans import Plan
from sayso.api.runs import Run, Step
from sayso.ids import utcnow
from sayso_console.api import Api, path
from sayso_console.pages.approvals import ApprovalCard, read_approval
from sayso_console.pages.plans import PlanCard, card_of, read_plan

STEPS_SHOWN = 200
# A plan's last outcomes reach the approvals service a moment after the run has ended.
_SETTLING = timedelta(seconds=10)


@dataclass(frozen=True)
class Story:
    run: Run
    steps: list[Step]
    earlier: str | None
    """The cursor of the steps before these."""
    plans: list[PlanCard]
    approvals: list[ApprovalCard]

    @property
    def entries(self) -> list[Step | PlanCard | ApprovalCard]:
        cards: list[PlanCard | ApprovalCard] = [*self.plans, *self.approvals]
        cards.sort(key=lambda card: card.at, reverse=True)
        entries: list[Step | PlanCard | ApprovalCard] = []
        for step in self.steps:
            while cards and cards[-1].at < step.started_at:
                entries.append(cards.pop())
            entries.append(step)
        return entries + cards[::-1]

    @property
    def moving(self) -> bool:
        if self.run.finished_at is None:
            return True
        unsettled = any(card.moving for card in self.plans) or any(not c.approval.resolution for c in self.approvals)
        return unsettled and utcnow() - self.run.finished_at < _SETTLING


async def read_run(api: Api, run_id: str) -> Run:
    return await api.get(Run, path("runs", run_id))


async def story_of(api: Api, run: Run, cursor: str = "") -> Story:
    page = await api.page(Step, path("runs", run.id, "steps"), limit=STEPS_SHOWN, order="desc", cursor=cursor)
    asked = run.waiting_on or page.next_cursor or any(step.wait_id or step.child_run_id for step in page.items)
    plans, approvals = await asyncio.gather(_plans(api, run), _approvals(api, run)) if asked else ([], [])
    return Story(run, page.items[::-1], page.next_cursor, plans, approvals)


# The lists may lag, but whatever a run says that it waits on can be read at once.


async def _plans(api: Api, run: Run) -> list[PlanCard]:
    plans = (await api.page(Plan, "/agent/plans", runId=run.id, order="desc", limit=20)).items
    plans += [await read_plan(api, wanted) for wanted in _missing(run, "plan", {plan.id for plan in plans})[:1]]
    return [await card_of(api, plan) for plan in plans]


async def _approvals(api: Api, run: Run) -> list[ApprovalCard]:
    found = (await api.page(Approval, "/agent/approvals", runId=run.id, order="desc", limit=50)).items
    missing = _missing(run, "approval", {approval.id for approval in found})[:20]
    found += await asyncio.gather(*(read_approval(api, wanted) for wanted in missing))
    return [ApprovalCard(approval) for approval in found]


def _missing(run: Run, kind: str, known: set[str]) -> list[str]:
    return [wait.id for wait in run.waiting_on if wait.kind == kind and wait.id not in known]
