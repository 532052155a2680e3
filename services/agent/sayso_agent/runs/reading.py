"""Reading runs: who may, one at a time or as a list, and waiting for one to change."""

import asyncio
from dataclasses import dataclass

from sayso.api.runs import ENDED, Run
from sayso.errors import NotFound
from sayso.serialization.wire import Page
from sayso_agent.loop.public import Progress, run_view
from sayso_agent.loop.records import Request
from sayso_agent.runs import store
from sayso_agent.runs.filters import RunFilters
from sayso_domain.ids import utcnow
from sayso_domain.rules.access import may_audit
from sayso_domain.rules.approvers import tags_for
from sayso_domain.rules.keys import must_cover_agent
from sayso_platform.http.paging import Window
from sayso_platform.http.routing import Identity
from sayso_platform.postgres.database import Row
from sayso_platform.postgres.wakeups import Watch
from sayso_platform.service import Runtime
from sayso_platform.tasks import Batcher

# A wakeup is lost if its Postgres connection drops, so a long poll also reads the run this often.
LOOK_AGAIN_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Found:
    run: Run
    root_id: str
    requester_id: str


def _view(row: Row) -> Run:
    request = Request.model_validate_json(row.request)
    root = Request.model_validate_json(row.root_request) if row.root_request else request
    return run_view(row.id, row.version, request, Progress.model_validate_json(row.progress), root, row.parent_id)


def _may_read(caller: Identity, row: Row) -> bool:
    if row.workspace != caller.workspace.name:
        return False
    user = caller.user
    if row.user_id == user.id or may_audit(caller.workspace, user):
        return True
    return not set(row.readers or ()).isdisjoint(tags_for(caller.workspace, user, utcnow()))


def _is_settled(run: Run | Row, after: int) -> bool:
    return run.status in ENDED or (run.status == "waiting" and run.version > after)


class Reader:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._reads: Batcher[str, Row | None] = Batcher(self._read)

    async def _read(self, ids: list[str]) -> list[Row | None]:
        by_id = await store.read(self._runtime.db, ids)
        return [by_id.get(run_id) for run_id in ids]

    async def _readable(self, caller: Identity, run_id: str) -> Row:
        row = await self._reads.submit(run_id)
        if row is None or not _may_read(caller, row):
            raise NotFound("There is no such run.")
        if caller.key.agents is not None:
            must_cover_agent(caller.key, Request.model_validate_json(row.root_request or row.request).agent)
        return row

    async def find(self, caller: Identity, run_id: str) -> Found:
        row = await self._readable(caller, run_id)
        return Found(_view(row), row.root_id, row.user_id)

    async def poll(self, caller: Identity, run_id: str, seconds: float, after: int = -1) -> Run:
        """Returns the run once it has ended or has begun a new wait, or in its current state when the time is up."""
        with self._runtime.wakeups.watch(f"run {run_id}") as watch:
            row = await self._readable(caller, run_id)
            if _is_settled(row, after):
                return _view(row)
            return await self.follow(caller, run_id, watch, seconds, max(after, row.version)) or _view(row)

    async def follow(self, caller: Identity, run_id: str, watch: Watch, seconds: float, after: int = -1) -> Run | None:
        """Like `poll`, for a run that is known not to be settled. Returns None if it has learnt nothing newer."""
        clock = asyncio.get_running_loop().time
        deadline, run = clock() + seconds, None
        while clock() < deadline and not self._runtime.stopping.is_set():
            heard = await watch.wait(min(deadline - clock(), LOOK_AGAIN_SECONDS))
            # A wakeup may carry an older version than the one that was last read.
            is_news = heard and isinstance(heard[-1], Run) and heard[-1].version > after
            run = heard[-1] if is_news else (await self.find(caller, run_id)).run
            if _is_settled(run, after):
                break
            after = max(after, run.version)
        return run

    async def page(self, caller: Identity, window: Window, parent_id: str | None, filters: RunFilters) -> Page[Run]:
        """Root runs, or the sub-runs of one."""
        if parent_id:
            await self.find(caller, parent_id)
        reader = None if parent_id or may_audit(caller.workspace, caller.user) else caller.user
        rows = await store.page(self._runtime.db, caller.workspace, window, parent_id, filters, reader)
        return window.page([_view(row) for row in rows], lambda run: run.id)
