"""`sayso skills`."""

import io
import sys
import zipfile
from itertools import starmap
from pathlib import Path
from typing import Annotated, Literal

import typer

from sayso.api.catalog import Imported
from sayso.cli import skill_access, skill_versions
from sayso.cli.output import AsJson, brief, facts, print_json, say, show, show_table, status, warn
from sayso.cli.skill_files import STRICTLY, Outcome, Reader, SkillName, conclude, each, find, report
from sayso.cli.skill_imports import Importer
from sayso.cli.text import counted, prose
from sayso.client import Client
from sayso.errors import Conflict, Invalid, NotFound
from sayso.skillmd import slug

commands = typer.Typer()
skills = typer.Typer(no_args_is_help=True)
commands.add_typer(skills, name="skills")
skills.add_typer(skill_versions.commands)
skills.add_typer(skill_access.commands)

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="A SKILL.md, a zip, or a folder of any depth.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")]
Strict = Annotated[bool, typer.Option("--strict", help="A file with a warning fails.")]


@skills.command()
def validate(paths: Paths, strict: Strict = False, json: AsJson = False) -> None:
    """Check skills, with no server."""

    reader = Reader()

    def check(path: Path, outcome: Outcome) -> None:
        reader.read(path, outcome)
        if strict and outcome.warnings:
            raise Invalid(STRICTLY)
        outcome.change = "valid"

    found, skipped = find(paths)
    conclude(skipped + each(found, check), json=json, strict=strict)


@skills.command("import")
def import_skills(
    paths: Paths,
    update: Annotated[bool, typer.Option("--update", help="Update a skill whose name is taken.")] = False,
    private: Annotated[bool, typer.Option("--private", help="Keep each new skill to yourself.")] = False,
    dry_run: DryRun = False,
    strict: Strict = False,
    json: AsJson = False,
) -> None:
    """Import skills, with their bundled files."""
    found, skipped = find(paths)
    with Client() as client:
        importer = Importer(client, update=update, private=private, dry_run=dry_run, strict=strict)
        outcomes = report((outcome for outcome, _ in importer.run(found)), len(found))
    conclude(skipped + outcomes, json=json, dry_run=dry_run, strict=strict)


@skills.command()
def sync(
    folder: Annotated[Path, typer.Argument(metavar="DIR", exists=True, file_okay=False)],
    source: Annotated[str | None, typer.Option(help="Marks what this sync brings. Default: PARENT/DIR.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Deprecate what this source no longer has.")] = False,
    dry_run: DryRun = False,
    strict: Strict = False,
    grant: Annotated[list[str] | None, typer.Option(metavar="AGENT", help="Grant each skill to this agent.")] = None,
    json: AsJson = False,
) -> None:
    """Make the workspace's skills match a folder. Unchanged content makes no new version."""
    (paths, skipped), source = find([folder]), source or "/".join(folder.resolve().parts[-2:])
    with Client() as client:
        earlier = {skill.name.casefold(): skill for skill in client.skills.list(source=source)}
        granted = _grants_of(client, grant or [])

        def finish(outcome: Outcome, imported: Imported | None) -> Outcome:
            if imported is None:
                return outcome
            name = imported.skill_name.casefold()
            if (before := earlier.get(name)) and before.status != "Active":
                advice = f"the skill stays {before.status}. To use it again: sayso skills activate {before.id}"
                outcome.warnings.append(outcome.located(advice))
            with outcome.catching():
                for agent, names in granted.items():
                    # A grant that someone has revoked stays revoked.
                    if imported.skill_id and not dry_run and name not in names:
                        warn(client.skills.grant(imported.skill_id, agent).warnings)
            return outcome

        importer = Importer(client, update=True, source=source, dry_run=dry_run, strict=strict)
        outcomes = skipped + report(starmap(finish, importer.run(paths)), len(paths))
        present = {outcome.name and outcome.name.casefold() for outcome in outcomes}
        gone = {old.name: old.id for name, old in earlier.items() if name not in present and old.status == "Active"}

        def deprecate(name: str, outcome: Outcome) -> None:
            if not dry_run:
                client.skills.update(gone[name], {"status": "Deprecated"})
            outcome.name, outcome.change = name, "deprecated"

        if prune and gone and None in present:
            unread = ", ".join(outcome.path for outcome in outcomes if outcome.name is None)
            say((f"Nothing is pruned, since what was not read may be any skill: {unread}", "yellow"), stderr=True)
        elif prune:
            outcomes += each(list(gone), deprecate)
    if not json:
        for outcome in outcomes:
            if outcome.change not in ("unchanged", "failed", "skipped"):
                say(status(outcome.change), f" {outcome.name}")
    conclude(outcomes, json=json, dry_run=dry_run, strict=strict)


@skills.command()
def export(
    names: Annotated[list[str] | None, typer.Argument(metavar="[SKILL]...", help="Default: all you may view.")] = None,
    to: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a folder for each skill here.")] = None,
    dialect: Annotated[Literal["native", "standard"], typer.Option(help="standard: Agent Skills.")] = "native",
    zipped: Annotated[bool, typer.Option("--zip", help="Write a zip for each skill instead.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Write over files that exist.")] = False,
    json: AsJson = False,
) -> None:
    """Export skills with their bundled files. Without --to, print one skill's SKILL.md."""
    if to is None:
        if not names or len(names) > 1 or zipped:
            raise typer.BadParameter("name one skill to print, or give --to DIR")
        return _print_markdown(names[0], dialect)
    written: set[Path] = set()
    with Client() as client:
        ids = dict.fromkeys(names, "") if names else {skill.name: skill.id for skill in client.skills.list()}

        def write(name: str, outcome: Outcome) -> None:
            skill = client.skills.get(ids[name] or name)
            target = to / f"{slug(skill.name)}{'.zip' if zipped else ''}"
            if target in written:
                raise Conflict(f"another skill has just been written to {target}. Export this one elsewhere.")
            if target.exists() and not force:
                raise Conflict(f"{target} exists. To write over it, pass --force.")
            packed = client.skills.export(skill.id, dialect=dialect, format="zip")
            to.mkdir(parents=True, exist_ok=True)
            if zipped:
                target.write_bytes(packed)
            else:
                zipfile.ZipFile(io.BytesIO(packed)).extractall(to)
            written.add(target)
            outcome.path, outcome.name, outcome.change = str(target), skill.name, "exported"

        return conclude(each(list(ids), write), json=json)


@skills.command("list")
def list_skills(
    agent: Annotated[str | None, typer.Option(help="Only those that you may request of this agent.")] = None,
    search: Annotated[str | None, typer.Option(help="Words of the name, description or category.")] = None,
    source: str | None = None,
    sort: Literal["name", "category", "owner", "created"] = "name",
    json: AsJson = False,
) -> None:
    """List the skills that you may view."""
    with Client() as client:
        found = list(client.skills.list(agent=agent, q=search, source=source, sort=sort))
    if json:
        return print_json(found)
    rows = [
        (s.name, str(s.version), status(s.status), s.activation_mode, s.visibility or "", brief(s.description))
        for s in found
    ]
    show_table(["Name", "Version", "Status", "Mode", "Visibility", "Description"], rows, empty="No skills.")
    return say((f"{counted(len(found), 'skill')}.", "dim"), stderr=True) if found else None


@skills.command("show")
def show_skill(name: SkillName, json: AsJson = False) -> None:
    """Show a skill and its instructions."""
    with Client() as client:
        skill = client.skills.get(name)
    if json:
        return print_json(skill)
    actions = [f"{action} (code only)" if action in skill.code_only_actions else action for action in skill.actions]
    about = [
        ("Name", f"{skill.name}, version {skill.version}"),
        ("Description", skill.description),
        ("Status", f"{skill.status}, {skill.activation_mode}, for one {skill.activation_scope.lower()}"),
        ("Category", skill.category),
        ("Owner", skill.owner),
        ("Visibility", skill_access.audience(skill)),
        ("Source", skill.source),
        ("Actions", ", ".join(actions)),
        ("Sub-agents", ", ".join(skill.sub_agents)),
        ("Files", ", ".join(skill.files)),
        ("Id", skill.id),
    ]
    show(facts(about))
    return print(f"\n{prose(skill.instructions)}")


@skills.command()
def activate(name: SkillName) -> None:
    """Make a deprecated skill Active again."""
    with Client() as client:
        say(f"{client.skills.update(name, {'status': 'Active'}).name} is Active.")


def _print_markdown(name: str, dialect: Literal["native", "standard"]) -> None:
    with Client() as client:
        skill = client.skills.get(name)
        markdown = client.skills.export(skill.id, dialect=dialect)
    if skill.files:
        say(("The skill has bundled files too. To get them, pass --to DIR.", "yellow"), stderr=True)
    sys.stdout.buffer.write(prose(markdown.decode()).encode() if sys.stdout.isatty() else markdown)


def _grants_of(client: Client, agents: list[str]) -> dict[str, set[str]]:
    """For each agent, the names of the skills for which it has a grant of any status."""
    known = {agent["name"]: agent for agent in client.catalog.get().get("agents", [])} if agents else {}
    if unknown := [name for name in agents if name not in known]:
        raise NotFound(f"There is no agent named {unknown[0]!r}.")
    return {name: {row["skill"].casefold() for row in known[name].get("skillGrants", [])} for name in agents}
