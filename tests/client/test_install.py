"""The two distributions, built and installed as users do it."""

import json
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.support.deployment import ROOT

UV = str(Path(sys.executable).with_name("uv"))
IMPORT_ALL_WITHOUT_UNIX = """
import importlib, pkgutil, sys
import sayso
sys.modules |= dict.fromkeys(["resource", "termios", "pwd", "grp", "fcntl"])
for module in pkgutil.walk_packages(sayso.__path__, "sayso."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


def output(*command, **options):
    return subprocess.check_output([str(each) for each in command], text=True, **options)


def test_the_client_installs_alone_and_works(ws, tmp_path):
    python, command = tmp_path / "bin" / "python", tmp_path / "bin" / "sayso"
    output(UV, "venv", "--quiet", "--python", sys.executable, tmp_path)
    output(UV, "pip", "install", "-q", "--python", python, "--constraint", ROOT / "constraints.txt", ROOT / "shared")
    (tmp_path / "rules.yaml").write_text("toolPolicy: [{name: large, action: '*', when: input.cents > 1}]")

    installed = json.loads(output(UV, "pip", "list", "--quiet", "--python", python, "--format", "json"))
    output(python, "-c", IMPORT_ALL_WITHOUT_UNIX, cwd=tmp_path)
    output(command, "apply", tmp_path / "rules.yaml", env=ws.admin.env)

    assert len(installed) < 25
    assert [rule["name"] for rule in ws.admin.get("/catalog")["toolPolicy"]] == ["large"]
    assert " serve " not in output(command, "--help")
    up = subprocess.run([command, "up"], capture_output=True, text=True)
    assert up.returncode and "only the client is installed" in up.stderr and "Traceback" not in up.stderr
    assert output(command, "--version").split() == ["sayso-client", version("sayso")]


@pytest.mark.slow
def test_the_wheel_holds_every_package_and_the_servers_commands(tmp_path):
    output(UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        entry_points = archive.read(next(name for name in names if name.endswith("entry_points.txt"))).decode()

    packages = {
        each.parent.name for pattern in ("*/*/py.typed", "services/*/*/py.typed") for each in ROOT.glob(pattern)
    }
    assert packages | {"sayso_examples"} <= {name.split("/")[0] for name in names}
    assert "sayso_host.cli:COMMANDS" in entry_points
