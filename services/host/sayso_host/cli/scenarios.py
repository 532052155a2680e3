"""`sayso test`: runs scenarios on a server that is thrown away afterwards."""

import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import aclosing
from pathlib import Path
from secrets import token_urlsafe
from typing import Annotated

import typer

from sayso.cli import exits
from sayso.cli.output import say
from sayso.cli.text import counted
from sayso.errors import Invalid, TooLarge
from sayso_host.cli import operate, up
from sayso_host.model_choice import ModelChoice, ModelName, ModelUrl, choose_model
from sayso_host.scenarios.files import ScenarioFile, paths_in, plugin_files, read_scenario
from sayso_host.scenarios.results import Result, junit_xml
from sayso_platform.settings import Settings, load_settings
from sayso_platform.telemetry.logs import configure_logs

commands = typer.Typer()

Secrets = Annotated[
    list[str] | None,
    typer.Option("--secret", metavar="NAME=VARIABLE", help="Take a model's apiKey from that environment variable."),
]


@commands.command("test")
def run_scenarios(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Scenario files, or folders of them.")],
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the results as JUnit XML.")] = None,
    model: ModelName = None,
    model_url: ModelUrl = None,
    secret: Secrets = None,
) -> None:
    """Run scenarios on a throw-away server. No real tool is called, and nobody is notified.

    With --model, every agent uses that model, and scripts are ignored.
    """
    choice, secrets = choose_model(model, model_url), dict(map(_secret, secret or ()))
    files, results = _read_all(list(paths_in(paths)), choice)
    if files:
        plugins = plugin_files(files)
        up.stop_cleanly_on_signals()
        configure_logs("error")
        with tempfile.TemporaryDirectory(prefix="sayso-test-") as folder, up.postgres(Path(folder) / "postgres") as url:
            results += operate.run(_play(_settings(url, files, plugins, choice), files, secrets))
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.write_bytes(junit_xml(results))
    failed = sum(bool(result.problems) for result in results)
    say(f"{counted(len(results), 'scenario')}: {len(results) - failed} passed, {failed} failed.")
    raise typer.Exit(exits.Code.INVALID if failed else exits.Code.DONE)


def _read_all(paths: Sequence[Path], choice: ModelChoice | None) -> tuple[list[ScenarioFile], list[Result]]:
    """Returns the scenarios that can be read, and a result for each of the others."""
    files, unreadable = [], []
    for path in paths:
        try:
            files.append(read_scenario(path, choice))
        except (Invalid, TooLarge, OSError) as error:
            cause = f"{error.filename or path}: {error.strerror}" if isinstance(error, OSError) else error.message
            unreadable.append(result := Result(path.stem, path, 0, [cause], could_run=False))
            _report(result)
    return files, unreadable


def _report(result: Result) -> None:
    verdict = ("failed ", "red") if result.problems else ("passed ", "green")
    say(verdict, result.name, (f" ({result.path}, {result.seconds:.1f} s)", "dim"))
    for problem in result.problems:
        say(f"  {problem}")


def _secret(given: str) -> tuple[str, str]:
    name, _, variable = given.rpartition("=")
    if not name or not os.environ.get(variable):
        # The value is not quoted in the message, since it may be the key itself.
        raise Invalid("--secret takes NAME=VARIABLE, and that environment variable must be set.")
    return name, os.environ[variable]


def _settings(
    database_url: str, files: Sequence[ScenarioFile], plugins: Sequence[Path], choice: ModelChoice | None
) -> Settings:
    """Takes only a few of the user's SAYSO_* settings, since the others may point at a real deployment."""
    given = load_settings()
    sys.path[:0] = dict.fromkeys(str(path.parent) for path in plugins)
    servers = [server for file in files for _, each in file.documents for server in each.mcp_servers]
    names = [server.stdio for server in servers if server.stdio]
    variables = [name for server in servers for name in server.env]
    return Settings.model_construct(
        database_url=database_url,
        secret=[token_urlsafe(32)],
        plugins=list(dict.fromkeys([*given.plugins, *(path.stem for path in plugins)])),
        templates=given.templates,
        model_keys=choice.keys(given.model_keys) if choice else given.model_keys,
        allowed_hosts=[*given.allowed_hosts, *up.LOOPBACK],
        # A workspace may only name a command that is listed. None of them is ever started.
        mcp_commands={name: ["false"] for name in names},
        mcp_env=dict.fromkeys(names, variables),
        shutdown_seconds=1,
    )


async def _play(settings: Settings, files: Sequence[ScenarioFile], secrets: Mapping[str, str]) -> list[Result]:
    from sayso_host.scenarios.server import play_all

    results = []
    async with aclosing(play_all(settings, files, secrets)) as playing:
        async for result in playing:
            results.append(result)
            _report(result)
    return results
