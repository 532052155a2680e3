"""A rolling upgrade: replicas of the last release beside today's, on one database and one set of topics.

    def test_an_old_replica_refuses_a_workspace_that_uses_a_new_field(mixed_ws):
        ws = mixed_ws(both=["agent"])                # The other services run today's code only.
        ws.apply(agents=[{"name": "bot", "model": "m", "someNewField": 1}])
        assert ws.admin.request("GET", "/runs", via=ws.deployment.old("agent")).status_code == 503

    def test_an_old_replica_parks_a_new_kind_of_message(mixed_ws):
        ws = mixed_ws(old=["approvals"])
        ...
        eventually(lambda: ws.deployment.parked("approvals", ws))
        ws.deployment.switch()                       # Everything runs today's code.
        eventually(lambda: not ws.deployment.parked("approvals", ws))

The schemas are today's, so the old replicas run on every migration that was added after their release. They load no
plug-ins, because tests/support/plugins.py is written against today's code.
"""

import subprocess
import sys
import tempfile
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from tests.support.cache import cache_folder
from tests.support.deployment import ROOT, Deployment, Replica
from tests.support.workspace import Workspace

RELEASE = "0.1.0"
RELEASED_COMMIT = "b7958bc"


@cache
def released_sayso() -> str:
    """The release's `sayso` command. It is built once from the repository's history, with the release's own pins."""
    folder = cache_folder() / f"release-{RELEASED_COMMIT}-{sys.implementation.cache_tag}"
    with FileLock(cache_folder() / "release.lock"):
        # The second test fails if the Python that the environment links to has been removed.
        if not ((folder / "complete").exists() and (folder / "bin/python").exists()):
            print(f"Building sayso {RELEASE}, once, into {folder}", file=sys.stderr)
            _build(folder)
            (folder / "complete").touch()
    return str(folder / "bin/sayso")


def _build(folder: Path) -> None:
    archive = subprocess.run(["git", "archive", RELEASED_COMMIT], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, (
        f"The upgrade tests need commit {RELEASED_COMMIT}. Use a full clone, or run `git fetch --unshallow`. "
        f"git said: {archive.stderr.decode(errors='replace')}"
    )
    uv = str(Path(sys.executable).with_name("uv"))
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(["tar", "-x"], input=archive.stdout, cwd=source, check=True)
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, folder], check=True)
        install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", folder / "bin/python"]
        subprocess.run([*install, "--constraint", "constraints.txt", "."], cwd=source, check=True)


class ReleasedDeployment(Deployment):
    """The last release alone, on its own schemas."""

    def __init__(self, database_url: str, logs: Path, **options: Any) -> None:
        super().__init__(database_url, logs, **options)
        for replica in self.replicas:
            replica.sayso = released_sayso()

    def migrate(self) -> None:
        _released_cli(self.env, "migrate")

    def create_workspace(self, org: str, workspace: str) -> str:
        return _released_cli(self.env, "init", f"{org}/{workspace}").split()[-1]


class MixedDeployment(Deployment):
    """Each replica has an old counterpart. `switch` chooses which of the two run."""

    def __init__(self, database_url: str, logs: Path, **options: Any) -> None:
        super().__init__(database_url, logs, **options)
        self._new = list(self.replicas)
        self._old = [
            Replica(new.service, new.log.with_stem(f"old-{new.log.stem}"), _old_env(new.env), sayso=released_sayso())
            for new in self._new
        ]
        self.replicas += self._old

    def old(self, service: str) -> Replica:
        return next(replica for replica in self.of(service) if replica in self._old)

    def new(self, service: str) -> Replica:
        return next(replica for replica in self.of(service) if replica in self._new)

    def old_cli(self, *arguments: str) -> str:
        return _released_cli(self.env, *arguments)

    def switch(self, *, old: Collection[str] = (), both: Collection[str] = ()) -> None:
        """Services in `old` run only the release, those in `both` run each side by side, and the rest only today's."""
        wanted = [replica for replica in self._old if replica.service in {*old, *both}]
        wanted += [replica for replica in self._new if replica.service not in old]
        leaving = [replica for replica in self.replicas if replica.running and replica not in wanted]
        for replica in leaving:
            replica.thaw()
            replica.terminate(wait=False)
        for replica in wanted:
            replica.start(wait=False)
        for replica in leaving:
            assert replica.wait_for_exit() == 0, f"{replica.log.stem} did not stop cleanly"
        for replica in wanted:
            replica.wait_until_ready()

    def forget_the_release(self) -> None:
        """After an upgrade."""
        self.replicas = list(self._new)

    def parked(self, service: str, ws: Workspace) -> list[str]:
        """Why the service has parked each of the workspace's messages."""
        about = f"SELECT cause FROM {service}.parked WHERE position($1 IN payload) > 0"
        return [row["cause"] for row in self.sql(about, ws.path.encode())]


def _released_cli(env: dict[str, str], *arguments: str) -> str:
    """What a command of the release prints. It must succeed."""
    command = [released_sayso(), *arguments]
    return subprocess.run(command, env=_old_env(env), stdout=subprocess.PIPE, text=True, check=True).stdout


def _old_env(env: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name not in ("PYTHONPATH", "SAYSO_PLUGINS")}
