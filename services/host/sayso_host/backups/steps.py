"""`sayso backup` and `sayso restore`. A backup is one snapshot of every service's schema, in `pg_dump`'s format."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from sayso.errors import SetupError
from sayso_agent.runs.restores import mark_restored
from sayso_approvals.standing.ending import end_all
from sayso_catalog import restoring
from sayso_domain.keyring import Keyring
from sayso_host.backups.programs import run_program
from sayso_host.migrating import migrate
from sayso_platform.postgres.connector import Connection, session_connector
from sayso_platform.postgres.database import Database
from sayso_platform.postgres.schema import RESTORING, STATEFUL_SERVICES, reaching_postgres
from sayso_platform.settings import Settings

_MAGIC = b"PGDMP"
_SCHEMAS_WITH_TABLES = "SELECT DISTINCT schemaname FROM pg_tables WHERE schemaname = ANY($1)"
# Release 0.1.0 names its connections `sayso-SERVICE`, and later ones `sayso SERVICE`.
_SERVICES_AT_WORK = """
    SELECT DISTINCT substr(application_name, 7) AS service FROM pg_stat_activity
    WHERE datname = current_database() AND application_name ~ '^sayso[ -]' AND substr(application_name, 7) = ANY($1)
"""


class Restored(NamedTuple):
    workspaces: restoring.Republished
    unfinished_runs: int
    standing_approvals: int
    missed_the_topic: bool


async def back_up(settings: Settings, file: Path) -> None:
    """The services may be at work. The file appears whole or not at all, and only its owner can read it."""
    if file.exists():
        raise SetupError(f"{file} exists already. Choose another name.")
    if not file.parent.is_dir():
        raise SetupError(f"There is no folder {file.parent}.")
    async with _connected(settings) as connection:
        await _must_hold_every_schema(connection)
        major = connection.get_server_version().major
    schemas = [f"--schema={service}" for service in STATEFUL_SERVICES]
    with tempfile.TemporaryDirectory(prefix=f"{file.name}.part-", dir=file.parent) as folder:
        draft = Path(folder, "backup")
        await _run("pg_dump", major, settings, "--format=custom", f"--file={draft}", *schemas)
        draft.chmod(0o600)
        draft.rename(file)


def check_is_backup(file: Path) -> None:
    with file.open("rb") as opened:
        if opened.read(len(_MAGIC)) != _MAGIC:
            raise SetupError(f"{file} is not a backup. It must come from `sayso backup` or `pg_dump --format=custom`.")


async def load(settings: Settings, file: Path, *, keeps_owners: bool) -> None:
    """Puts a backup into a database that has no tables of sayso. No service starts on it until `finish` has run."""
    Keyring(settings.secret)  # Without a secret the restore could not be finished.
    async with _connected(settings) as connection:
        if await connection.fetch(_SCHEMAS_WITH_TABLES, STATEFUL_SERVICES):
            raise SetupError(
                "The database already holds sayso's tables, and a restore overwrites nothing. Restore into a new "
                "database or data folder. If an earlier restore was interrupted, run `sayso restore --finish`."
            )
        # These are the empty schemas that deploy/postgres/roles.sql makes, and the backup makes them again.
        # pg_restore's own `--clean` would also drop another program's tables, if the dump holds those too.
        await connection.execute(f"DROP SCHEMA IF EXISTS {', '.join(STATEFUL_SERVICES)}")
        await connection.execute(f"CREATE SCHEMA IF NOT EXISTS {RESTORING}")
        major = connection.get_server_version().major
        options = ["--single-transaction", *([] if keeps_owners else ["--no-owner", "--no-acl"])]
        try:
            await _run("pg_restore", major, settings, *options, str(file.resolve()))
        except SetupError:
            if not await connection.fetch(_SCHEMAS_WITH_TABLES, STATEFUL_SERVICES):
                await connection.execute(f"DROP SCHEMA {RESTORING}")
            raise


async def finish(settings: Settings, *, has_old_secret: bool = True) -> Restored:
    """Makes a restored database safe to serve, however it was restored. It is safe to repeat."""
    async with AsyncExitStack() as stack:
        connection = await stack.enter_async_context(_connected(settings))
        await _must_hold_every_schema(connection)
        if at_work := sorted(row["service"] for row in await connection.fetch(_SERVICES_AT_WORK, STATEFUL_SERVICES)):
            raise SetupError(f"These services are connected to the database: {', '.join(at_work)}. Stop them first.")
        await connection.execute(f"CREATE SCHEMA IF NOT EXISTS {RESTORING}")
        await migrate(settings)
        catalog, agent, approvals = databases = [Database(settings, name) for name in ("catalog", "agent", "approvals")]
        for db in databases:
            stack.push_async_callback(db.close)
        if has_old_secret and (unreadable := await restoring.unreadable_workspaces(catalog, settings)):
            raise SetupError(
                f"{unreadable[0]} was written under another SAYSO_SECRET. List that one too, and run `sayso restore "
                "--finish`. If it is lost, add --secret-is-lost, and then set the workspaces' secrets again."
            )
        runs, standing = await mark_restored(agent), await end_all(approvals)
        workspaces = await restoring.pause_and_republish(catalog, settings)
        missed_the_topic = await restoring.misses_the_topic(catalog, settings)
        await connection.execute(f"DROP SCHEMA {RESTORING}")
    return Restored(workspaces, runs, standing, missed_the_topic)


@asynccontextmanager
async def _connected(settings: Settings) -> AsyncIterator[Connection]:
    connector = session_connector(settings)
    with reaching_postgres(connector.setting):
        connection = await connector.connect("sayso")
        try:
            yield connection
        finally:
            connection.terminate()


async def _must_hold_every_schema(connection: Connection) -> None:
    found = {row["schemaname"] for row in await connection.fetch(_SCHEMAS_WITH_TABLES, STATEFUL_SERVICES)}
    if missing := [service for service in STATEFUL_SERVICES if service not in found]:
        raise SetupError(f"The database has no tables of sayso's {missing[0]} service. Check SAYSO_DATABASE_URL.")


async def _run(program: str, major: int, settings: Settings, *arguments: str) -> None:
    url = settings.database_direct_url or settings.database_url or ""
    await asyncio.to_thread(run_program, program, major, url, *arguments)
