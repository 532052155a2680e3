"""Starts the run that undoes an ended run. No call is undone twice, even if several people ask at once."""

from sayso.errors import Conflict, Forbidden
from sayso.serialization.jsontext import Json
from sayso_agent.loop import undo_runs
from sayso_agent.loop.records import DatabaseRestored, Request, UndoRequested, dump_records
from sayso_agent.loop.state import RunTree
from sayso_agent.loop.transition import Decision
from sayso_agent.runs import store
from sayso_agent.runs.admission import runnable_agent
from sayso_agent.runs.restores import latest_restore, predates
from sayso_agent.work.journal import fold, read_journals
from sayso_agent.work.sealing import sealed_records
from sayso_domain.ids import new_id, utcnow
from sayso_domain.rules.access import may_invoke
from sayso_domain.rules.keys import context_under
from sayso_platform.http.routing import Identity
from sayso_platform.service import Runtime
from sayso_platform.telemetry import tracing


async def start_undoing(runtime: Runtime, caller: Identity, run_id: str) -> str:
    """Returns the id of the new run, which is queued. Raises Conflict or Forbidden."""
    db, workspace, user = runtime.db, caller.workspace, caller.user
    earlier_ids = await store.undoing_runs_of(db, run_id)
    journals = await read_journals(db, [run_id, *earlier_ids])
    if len(journals) <= len(earlier_ids):
        raise Conflict("An earlier undoing of this run was erased, so nobody can tell what is left to undo.")
    ended, *earlier = [await fold(runtime.keyring, journals[each]) for each in (run_id, *earlier_ids)]
    if not _is_over(ended):
        raise Conflict("The run, or one of its calls, is still under way. Cancel it or let it end, and then undo it.")
    if under_way := next((tree for tree in earlier if not _is_over(tree)), None):
        raise Conflict(f"The run {under_way.root.id} is undoing this one. Let that end first.")
    undoings = undo_runs.undoings_in([ended, *earlier])
    requested = await undo_runs.request_for(runtime.evaluator(workspace.name), workspace, ended, undoings, user.id)
    if not requested.steps:
        raise Conflict(_nothing_left(requested), code="nothing_to_undo")
    if ended.request.agent:
        # The agent must still be available, because its `planApprovers` decide.
        runnable_agent(workspace, user, ended.request.agent)
    elif not may_invoke(user, workspace.actions[ended.request.action or ""]):
        raise Forbidden(f"Only admins and its invokers may undo a call of {ended.request.action}.")
    request = Request(
        workspace=workspace.name,
        user_id=user.id,
        user=user.name,
        agent=ended.request.agent,
        action=ended.request.action,
        input=f"Undo run {run_id}",
        context=_context(caller, ended),
        undoes=run_id,
        created_at=utcnow(),
        traceparent=tracing.current(),
    )
    first = Decision(records=[requested])
    # A restore may have forgotten an earlier undoing of the same run.
    if ended.predates_restore or predates(ended.request.created_at, await latest_restore(db)):
        first.records.append(DatabaseRestored())
    undoing_id, entry = new_id(), dump_records(await sealed_records(runtime, workspace, request, first))
    stored = request.model_dump_json(exclude_defaults=True)
    async with db.transaction() as tx:
        if not await store.add_undoing_run(tx, run_id, len(earlier) + 1, undoing_id):
            raise Conflict("Another run has just begun to undo this one. Let that end first.")
        await store.add(tx, [store.NewRun(undoing_id, workspace.name, user.id, request.agent, None, stored, None, 0)])
        await store.add_first_entry(tx, undoing_id, entry)
    return undoing_id


def _context(caller: Identity, ended: RunTree) -> Json | None:
    """Policy trusts a run's context, so a key with a fixed one cannot start a run with the context of another."""
    try:
        return context_under(caller.key, ended.request.context)
    except Forbidden as error:
        raise Forbidden("Your key has a fixed context, and this run has another.", code=error.code) from None


def _is_over(tree: RunTree) -> bool:
    return tree.root.ended and not tree.in_flight


def _nothing_left(requested: UndoRequested) -> str:
    causes = dict.fromkeys(
        f"{left.name}: {left.message}" if left.reason != "no_undo" else left.message for left in requested.not_undoable
    )
    return " ".join(["Nothing of this run is left to undo.", *list(causes)[:10]])
