"""Commits the decisions of many runs in one transaction, and rebuilds a run's state from its journal."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from sqlalchemy import func, select

from sayso.api import runs as api
from sayso.serialization import jsontext
from sayso_agent import tables
from sayso_agent.leases import BatchWrite
from sayso_agent.loop.public import Progress, progress_of, request_of, run_view
from sayso_agent.loop.records import Record, Request, Sealed, SubRunOpened, dump_records, load_records
from sayso_agent.loop.skills import skills_kept
from sayso_agent.loop.state import Run, RunTree, evolve
from sayso_agent.loop.transition import Decision
from sayso_agent.tables import runs
from sayso_agent.work import schedule
from sayso_agent.work.schedule import Advance
from sayso_agent.work.sealing import unsealed_request
from sayso_agent.work.spans import traced, traced_update
from sayso_agent.work.updates import update_envelope
from sayso_domain.keyring import Keyring
from sayso_domain.outgoing import Outgoing
from sayso_platform.postgres.database import Database, Row, columns
from sayso_platform.postgres.sql import one_of
from sayso_platform.service import Runtime
from sayso_platform.tasks import Batcher
from sayso_platform.timeslice import yield_if_due

# The batch commit is written by hand. It is the statement that runs most often, and it does the work of a whole
# transaction in one round trip, so measure any change with `make bench`.
_COMMIT = f"""
    {schedule.ADVANCE}, journaled AS (
        INSERT INTO journal
        SELECT * FROM allowed, unnest(CAST(:roots AS uuid[]), CAST(:seqs AS int[]), CAST(:records AS text[]))
    ), moves AS (
        SELECT id, version, status, finished_at, progress, string_to_array(readers, chr(10)) AS readers, skills_kept
        FROM allowed, unnest(CAST(:ids AS uuid[]), CAST(:versions AS int[]), CAST(:statuses AS text[]),
                             CAST(:finished AS timestamptz[]), CAST(:progress AS text[]), CAST(:readers AS text[]),
                             CAST(:kept AS text[]))
             AS m (id, version, status, finished_at, progress, readers, skills_kept)
    ), moved AS (
        UPDATE runs r SET version = m.version, status = m.status, finished_at = m.finished_at, progress = m.progress,
                          readers = m.readers, skills_kept = m.skills_kept
        FROM moves m WHERE r.id = m.id AND r.id = ANY(:ids)
    )
"""
# A statement cannot update the rows that it inserts, so a new sub-run is inserted with its current status.
_OPEN_SUB_RUNS = """
    opened AS (
        INSERT INTO runs (id, root_id, parent_id, workspace, user_id, agent, request,
                          version, status, finished_at, progress, readers, skills_kept)
        SELECT * FROM unnest(CAST(:sub_ids AS uuid[]), CAST(:sub_roots AS uuid[]), CAST(:parents AS uuid[]),
                             CAST(:workspaces AS text[]), CAST(:users AS uuid[]), CAST(:agents AS text[]),
                             CAST(:requests AS text[])) AS new (id, root, parent, workspace, user_id, agent, request)
        JOIN moves USING (id)
    )
"""
_entries = select(tables.journal.c.records).where(tables.journal.c.root_id == runs.c.id).order_by(tables.journal.c.seq)
_LOAD = select(runs.c.id, runs.c.request, func.array(_entries.scalar_subquery()).label("entries")).where(
    one_of(runs.c.id, "ids")
)


class Fenced(Exception):
    """This process may write no more for the run: another holds the lease, or a commit's outcome is unknown."""


@cache
def _commit_with(*queries: str) -> str:
    return ", ".join([_COMMIT, *queries])


class Moved(NamedTuple):
    run: Run
    progress: Progress
    text: str
    """The progress as it is stored."""


@dataclass
class Entry:
    """One run's part of a commit. The tree does not change until the commit has ended.

    Its texts are made when the batch is written. The same work for many runs in a row makes better use of the CPU's
    caches than if each driver did its own.
    """

    tree: RunTree
    advance: Advance
    decision: Decision
    records: Sequence[Record | Sealed]
    """The decision's records, with their secrets sealed."""
    stored_progress: dict[str, str] = field(default_factory=dict)
    """Each run's progress as last written, by run id. The driver keeps this dict from one commit to the next."""
    writes: list[tuple[BatchWrite, NamedTuple]] = field(default_factory=list)

    @cached_property
    def moved(self) -> list[Moved]:
        """The runs whose progress has changed. Working them out also updates `stored_progress`."""
        moved = []
        for run in {each for touched in self.decision.touched.values() for each in touched.lineage()}:
            if (text := jsontext.dumps(progress := progress_of(self.tree, run))) != self.stored_progress.get(run.id):
                moved.append(Moved(run, progress, text))
        self.stored_progress.update((each.run.id, each.text) for each in moved)
        return moved

    def view(self, run: Run, progress: Progress) -> api.Run:
        parent_id = run.parent.id if run.parent else None
        request = request_of(self.tree, run)
        return run_view(run.id, self.advance.next_seq, request, progress, self.tree.request, parent_id)


class Journal:
    def __init__(self, runtime: Runtime) -> None:
        self._db, self._wakeups = runtime.db, runtime.wakeups
        self._commits: Batcher[Entry, list[str]] = Batcher(self._write)

    async def commit(self, entry: Entry) -> list[str]:
        """Returns the run's unread mail. Raises Fenced if the lease has been lost."""
        return await self._commits.submit(entry)

    async def _write(self, entries: list[Entry]) -> list[list[str] | Exception]:
        mail = await self._write_those_held(entries)
        for entry in entries:
            if entry.decision.records and entry.advance[:2] in mail:
                self._wake_readers(entry)
        return [mail[entry.advance[:2]] if entry.advance[:2] in mail else Fenced() for entry in entries]

    async def _write_those_held(self, entries: Sequence[Entry]) -> dict[tuple[str, str], list[str]]:
        """Returns the unread mail of each run that was written, keyed by run id and lease token."""
        while entries:
            rows = await self._write_if_all_held(entries)
            mail = {(root_id, token): unread for root_id, token, unread, *_ in rows}
            if rows and rows[0].allowed:
                return mail
            entries = [entry for entry in entries if entry.advance[:2] in mail]
        return {}

    async def _write_if_all_held(self, entries: Sequence[Entry]) -> Sequence[Row]:
        """Writes nothing if any lease has been lost. In both cases, returns a row for each run that is still held."""
        written, outgoing = [entry for entry in entries if entry.decision.records], Outgoing()
        for entry in entries:
            # A plan's progress that was kept back is reported without any record.
            if entry.decision.records or entry.decision.messages:
                _announce(outgoing, entry)
        sub_runs, writes = _sub_run_rows(written), dict[BatchWrite, list[NamedTuple]]()
        for write, row in (each for entry in entries for each in entry.writes):
            writes.setdefault(write, []).append(row)
        queries = [_OPEN_SUB_RUNS] if sub_runs["sub_ids"] else []
        return await self._db.commit_at_once(
            _commit_with(*queries, *sorted(write.query for write in writes)),
            outgoing,
            **columns([entry.advance for entry in entries], *Advance._fields),
            **_journal_rows(written),
            **_run_rows(written),
            **sub_runs,
            **{name: values for rows in writes.values() for name, values in columns(rows, *rows[0]._fields).items()},
        )

    def _wake_readers(self, entry: Entry) -> None:
        self._wakeups.send(f"steps {entry.tree.root.id}", urgent=False)
        for run, progress, _ in entry.moved:
            # A long poll returns only when the run ends or waits. Passing it the run saves it a query.
            if run.ended or run.status == "waiting":
                self._wakeups.send(f"run {run.id}", entry.view(run, progress))


def _journal_rows(entries: Sequence[Entry]) -> dict[str, list[object]]:
    rows = [(e.tree.root.id, e.advance.next_seq, dump_records(e.records)) for e in entries]
    return columns(rows, "roots", "seqs", "records")


def _run_rows(entries: Sequence[Entry]) -> dict[str, list[object]]:
    rows = [
        (
            run.id,
            entry.advance.next_seq,
            progress.status,
            progress.finished_at,
            text,
            "\n".join(sorted(entry.tree.readers)) or None if run is entry.tree.root else None,
            jsontext.dumps(kept) if run.skills and (kept := skills_kept(run)) else None,
        )
        for entry in entries
        for run, progress, text in entry.moved
    ]
    return columns(rows, "ids", "versions", "statuses", "finished", "progress", "readers", "kept")


def _sub_run_rows(entries: Sequence[Entry]) -> dict[str, list[object]]:
    rows = []
    for entry in entries:
        tree, root = entry.tree, entry.tree.request
        for run in [tree.runs[record.run] for record in entry.decision.records if isinstance(record, SubRunOpened)]:
            parent_id, request = run.parent and run.parent.id, jsontext.dumps(request_of(tree, run))
            rows.append((run.id, tree.root.id, parent_id, root.workspace, root.user_id, run.agent, request))
    return columns(rows, "sub_ids", "sub_roots", "parents", "workspaces", "users", "agents", "requests")


def _announce(outgoing: Outgoing, entry: Entry) -> None:
    tree, workspace = entry.tree, entry.tree.request.workspace
    for message in entry.decision.messages:
        outgoing.send(traced(message, tree))
    for type, data in entry.decision.events:
        outgoing.audit(workspace, type, data, root_run_id=tree.root.id)
    for run, progress, _ in entry.moved if tree.request.via_kafka else ():
        if run is tree.root and (run.ended or run.status == "waiting"):
            outgoing.publish(traced_update(update_envelope(workspace, entry.view(run, progress)), tree))


async def read_journals(db: Database, root_ids: Sequence[str]) -> dict[str, Row]:
    return {row.id: row for row in await db.rows(_LOAD, ids=root_ids)}


async def fold(keyring: Keyring, journal: Row) -> RunTree:
    tree = RunTree(journal.id, unsealed_request(keyring, Request.model_validate_json(journal.request)))
    for entry in journal.entries:
        await yield_if_due()
        for record in load_records(entry, keyring.unseal):
            evolve(tree, record)
    return tree
