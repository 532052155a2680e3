"""The table of runs that wait for a resume. They hold no lease, so something must wake them when their pause ends.

A run's row commits with its journal. Every replica compares the rows with its catalog, so a resume is never missed,
whichever process was down or behind when it happened.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import delete, select

from sayso.errors import Unavailable
from sayso_agent.leases import BatchWrite
from sayso_agent.loop.pausing import steps_awaiting_resume
from sayso_agent.loop.signals import PauseEnded
from sayso_agent.loop.state import RunTree
from sayso_agent.tables import paused_runs
from sayso_agent.work import schedule
from sayso_agent.work.schedule import Slot
from sayso_domain.catalog.workspace import Workspace
from sayso_platform.postgres.sql import matches, one_of
from sayso_platform.service import Runtime

_WHOLE_WORKSPACE = ""
_RUNS_A_TRANSACTION = 500

# This is a part of the batch commit, which is written by hand.
_ADD = BatchWrite(
    """pauses_noted AS (
        INSERT INTO paused_runs (workspace, agent, root_id)
        SELECT * FROM allowed,
            unnest(CAST(:paused_workspace AS text[]), CAST(:paused_agent AS text[]), CAST(:paused_run AS uuid[]))
        ON CONFLICT DO NOTHING
    )"""
)
_row = paused_runs.c
_PAUSES = select(_row.workspace, _row.agent).distinct()
_RUNS = select(_row.root_id).where(matches(_row.workspace, _row.agent)).limit(_RUNS_A_TRANSACTION)
_REMOVE = delete(paused_runs).where(matches(_row.workspace, _row.agent), one_of(_row.root_id, "roots"))


class _Row(NamedTuple):
    paused_workspace: str
    paused_agent: str
    paused_run: str


def writes_for(tree: RunTree, workspace: Workspace) -> list[tuple[BatchWrite, NamedTuple]]:
    """Returns a row for each pause that the run waits for. The row of a pause that has ended wakes the run at once."""
    if not tree.waits:
        return []
    agents = {
        next((agent for agent in step.run.agents() if agent in workspace.paused_agents), _WHOLE_WORKSPACE)
        for step in steps_awaiting_resume(tree)
    }
    return [(_ADD, _Row(workspace.name, agent, tree.root.id)) for agent in agents]


async def wake_resumed_runs(runtime: Runtime, announce: Callable[[Sequence[Slot]], None]) -> None:
    for name, agent in await runtime.db.rows(_PAUSES):
        while _has_ended(runtime, name, agent) and (rows := await runtime.db.rows(_RUNS, workspace=name, agent=agent)):
            roots = [row.root_id for row in rows]
            async with runtime.db.transaction() as tx:
                # The schedule is locked first, as in a run's commit. The opposite order could deadlock with one.
                slots = await schedule.post(tx, [(root, PauseEnded()) for root in roots])
                await tx.rows(_REMOVE, workspace=name, agent=agent, roots=roots)
            announce(slots)


def _has_ended(runtime: Runtime, name: str, agent: str) -> bool:
    with suppress(Unavailable):
        if workspace := runtime.catalog.current(name):
            return not workspace.pauses([agent])
    return False
