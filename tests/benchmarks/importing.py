"""The study of `sayso skills import`."""

import io
import os
import random
import resource
import subprocess
import time
import zipfile
from functools import partial
from pathlib import Path

from tests.benchmarks.rig import in_turns
from tests.support import Workspace
from tests.support.deployment import SAYSO
from tests.support.upgrades import RELEASE, released_sayso

SKILLS = 1000
_WORDS = (
    "account amount approve before check confirm customer date each figure first invoice ledger list manager never "
    "note order owner policy record refund reply report request review send source state summary table the then ticket "
    "total unless when with write"
)


def write_folders(root: Path) -> Path:
    """Each SKILL.md has about 4 KB, and every fourth skill has a reference file of about 8 KB. No two are alike."""
    choices, words = random.Random(0).choices, _WORDS.split()

    def sentence():
        return " ".join(choices(words, k=12)).capitalize() + "."

    def sections(count):
        return "\n".join(
            f"## Part {part}\n\n{sentence()} {sentence()}\n\n" + "".join(f"{n}. {sentence()}\n" for n in range(1, 9))
            for part in range(1, count + 1)
        )

    for n in range(SKILLS):
        folder = root / f"team-{n % 20}" / f"skill-{n}"
        folder.mkdir(parents=True, exist_ok=True)
        header = f"name: skill-{n}\ndescription: {sentence()} {sentence()}\nlicense: MIT\nmetadata:\n  team: t{n % 20}"
        (folder / "SKILL.md").write_text(f"---\n{header}\n---\n# Skill {n}\n\n{sections(5)}")
        if n % 4 == 0:
            (folder / "references").mkdir(exist_ok=True)
            (folder / "references" / "details.md").write_text(sections(10))
    return root


def _import_into_a_new_workspace(rig, root, sayso=SAYSO):
    """Fails unless every skill is there, and the last one that has a reference file is whole."""
    admin = Workspace(rig.deployment, None).admin
    env = os.environ | {"SAYSO_URL": admin.url(via=rig.deployment.of("catalog")[0]), "SAYSO_KEY": admin.key}
    before, cli_before, began = rig.cpu(), _cpu_of_ended_children(), time.monotonic()
    done = subprocess.run([sayso, "skills", "import", root], env=env, capture_output=True, text=True)
    seconds, cli, spent = time.monotonic() - began, _cpu_of_ended_children() - cli_before, rig.cpu() - before

    assert done.returncode == 0, done.stdout + done.stderr
    if sayso == SAYSO:
        assert done.stdout == f"{SKILLS:,} created.\n", done.stdout
    assert {skill["name"] for skill in admin.items("/skills", limit=SKILLS)} == {f"skill-{n}" for n in range(SKILLS)}
    [reference] = root.glob(f"*/skill-{SKILLS - 4}/references/details.md")
    exported = admin.request("GET", f"/skills/skill-{SKILLS - 4}/export?format=zip").content
    with zipfile.ZipFile(io.BytesIO(exported)) as archive:
        assert archive.read(f"skill-{SKILLS - 4}/references/details.md") == reference.read_bytes()
    return {"seconds": seconds, "cpu_s": cli + spent.total(), "cpu_s_cli": cli} | {
        f"cpu_s_{who}": each for who, each in spent.items() if who != "driver"
    }


def _cpu_of_ended_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def import_skills(ground, rounds):
    """`sayso skills import` of 1,000 skill folders into an empty workspace, from the command's start to its exit."""
    root = write_folders(ground.folder / "skills")
    with ground.sayso() as cluster, ground.sayso(kafka=False) as local, ground.sayso(released=True) as released:
        measures = {
            "sayso over Kafka": partial(_import_into_a_new_workspace, cluster, root),
            "sayso, local delivery": partial(_import_into_a_new_workspace, local, root),
            f"sayso {RELEASE} over Kafka": partial(_import_into_a_new_workspace, released, root, released_sayso()),
        }
        return in_turns(rounds, measures)
