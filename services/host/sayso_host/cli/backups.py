"""`sayso backup` and `sayso restore`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from sayso.cli.output import warn
from sayso.cli.text import counted
from sayso.errors import SetupError
from sayso_host.cli.operate import prepare, run

commands = typer.Typer()

Data = Annotated[Path | None, typer.Option(metavar="DIR", help="Use the data folder of a `sayso up`.")]

_WITHOUT_KAFKA = (
    "This database was used with Kafka, but SAYSO_KAFKA is not set. The catalog's topic still holds the later catalog, "
    "so services that use it could start unpaused. Before you start them, run `sayso restore --finish` with their "
    "SAYSO_KAFKA and SAYSO_TOPIC_PREFIX. If they no longer use Kafka, there is nothing to do."
)


@commands.command()
def backup(file: Path, data: Data = None) -> None:
    """Write one consistent snapshot of the database to FILE. The services may go on working."""
    from sayso_host.backups import steps
    from sayso_host.cli.data_folder import DataFolder

    with ExitStack() as stack:
        run(steps.back_up(prepare(**stack.enter_context(DataFolder(data).as_settings()) if data else {}), file))
    secret = f"{data / 'secret'}" if data else "SAYSO_SECRET"
    print(f"Wrote {file}. A restore also needs {secret}, which is not in it.")


@commands.command()
def restore(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]")] = None,
    finish: Annotated[
        bool, typer.Option("--finish", help="The database has been restored by other means. Do the rest.")
    ] = False,
    data: Data = None,
    no_owner: Annotated[
        bool, typer.Option("--no-owner", help="Give the tables to the connecting role, not to their old owners.")
    ] = False,
    secret_is_lost: Annotated[
        bool, typer.Option("--secret-is-lost", help="Go on without the SAYSO_SECRET of the backup.")
    ] = False,
) -> None:
    """Restore a backup into an empty database, and leave every workspace paused. Stop the services first.

    What happened after the backup is forgotten, so a call that may have been made since then asks a person first.
    """
    from sayso_host.backups import steps

    if finish == (file is not None):
        raise typer.BadParameter("give either a FILE or --finish")
    if file:
        steps.check_is_backup(file)
    with ExitStack() as stack:
        settings = prepare(**_of_folder(stack, data, secret_is_lost=secret_is_lost) if data else {})
        if file:
            run(steps.load(settings, file, keeps_owners=not (no_owner or data)))
        done = run(steps.finish(settings, has_old_secret=not secret_is_lost))
    print(f"Restored and paused: {', '.join(done.workspaces.paused) or 'no workspace'}.")
    if done.workspaces.forgotten:
        print(f"Made after the backup, and now gone: {', '.join(done.workspaces.forgotten)}.")
    print(f"Ended {counted(done.standing_approvals, 'standing approval')}.")
    print(
        f"Found {counted(done.unfinished_runs, 'unfinished run')}. Their calls will ask first, unless they only read."
    )
    print("Start the services. Repeat any change made since the backup, such as revoking a key. Then `sayso resume`.")
    if done.missed_the_topic:
        warn([_WITHOUT_KAFKA])


def _of_folder(stack: ExitStack, data: Path, *, secret_is_lost: bool) -> dict[str, Any]:
    from sayso_host.cli.data_folder import DataFolder
    from sayso_platform.settings import load_settings

    folder = DataFolder(data)
    if not (load_settings().secret or (folder.path / "secret").exists() or secret_is_lost):
        raise SetupError(f"Copy the files `secret` and `admin.key` of the old data folder into {folder.path} first.")
    stack.enter_context(folder.owned())
    return stack.enter_context(folder.as_settings())
