"""`sayso skills versions`, `file` and `restore`."""

import sys
from typing import Annotated

import typer

from sayso.cli.output import AsJson, Limit, format_time, print_json, say, show_table, warn
from sayso.cli.skill_files import SkillName
from sayso.cli.text import prose
from sayso.client import Client
from sayso.skillmd.skill import SKILL_MD

commands = typer.Typer()


@commands.command()
def versions(name: SkillName, limit: Limit = 20, json: AsJson = False) -> None:
    """List a skill's versions, and what each one changed."""
    with Client() as client:
        found = list(client.skills.versions(name, order="desc", limit=limit))
    rows = [
        (
            str(each.version),
            format_time(each.created_at),
            each.created_by,
            ", ".join(f"{c.name} {c.change}" for c in each.changes),
        )
        for each in found
    ]
    return print_json(found) if json else show_table(["Version", "Made", "By", "Changes"], rows)


@commands.command("file")
def print_file(
    name: SkillName,
    path: Annotated[str, typer.Argument(help=f"A bundled file, or {SKILL_MD} for the instructions.")] = SKILL_MD,
    version: Annotated[int | None, typer.Option(min=1, help="Default: the newest.")] = None,
) -> None:
    """Print one file of a skill, as it is or was."""
    with Client() as client:
        number = version or client.skills.get(name).version
        if path == SKILL_MD:
            content = f"{client.skills.version(name, number).instructions}\n".encode()
        else:
            content = client.skills.file(name, number, path)
    sys.stdout.buffer.write(prose(content.decode(errors="replace")).encode() if sys.stdout.isatty() else content)


@commands.command()
def restore(name: SkillName, version: Annotated[int, typer.Argument(min=1)]) -> None:
    """Make a new version with the content of a past one."""
    with Client() as client:
        restored = client.skills.restore(name, version)
    warn(restored.warnings)
    say(f"Version {restored.version} of {restored.skill_name} has the content of version {version}.")
