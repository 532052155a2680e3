"""Commands in processes of their own."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support import eventually
from tests.support.deployment import SAYSO


def environment(**more):
    own = {name: value for name, value in os.environ.items() if not name.startswith("SAYSO_")}
    return own | {"PATH": f"{Path(SAYSO).parent}:{own['PATH']}"} | more


@contextmanager
def serving(script, folder, **env):
    """Runs a script that ends with `sayso up`, and gives its process once that says it is up."""
    log = folder / "up.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            ["bash", "-ec", script], cwd=folder, env=environment(**env), stdout=output, stderr=output, process_group=0
        )
    try:
        eventually(lambda: "sign-in#" in log.read_text() or process.poll() is not None, "sayso up", timeout=120)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait(90)
