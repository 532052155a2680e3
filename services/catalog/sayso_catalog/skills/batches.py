"""Imports many skill files in one catalog write, with the same result for each as if it were imported alone."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sayso import limits, skillmd
from sayso.api.catalog import ImportResult, SkillUpload
from sayso.errors import Invalid, SaysoError, TooLarge
from sayso.serialization import jsontext
from sayso.serialization.wire import Problem
from sayso.skillmd import archive
from sayso_catalog.skills import files, reimport
from sayso_catalog.writing.draft import Draft
from sayso_domain.catalog.workspace import Workspace


class Readable(NamedTuple):
    file: skillmd.SkillFile
    zipped: bool


Item = Readable | Problem


def read(uploads: Sequence[SkillUpload]) -> list[Item]:
    """Parses each upload. Raises TooLarge as soon as they unpack to more than one request may hold."""
    items: list[Item] = []
    size = bundled = 0
    for upload in uploads:
        raw = b""
        try:
            raw = _decoded(upload)
            file = skillmd.parse_zip(raw) if upload.format == "zip" else skillmd.parse_markdown(raw)
        except SaysoError as error:
            items.append(Problem.of(error))
            # A zip may be refused only after it has been unpacked, and that work counts too.
            size += archive.unpacked_bytes(raw) if upload.format == "zip" else 0
        else:
            items.append(Readable(file, upload.format == "zip"))
            size, bundled = size + _unpacked_bytes(file), bundled + len(file.files)
        if size > limits.SKILLS_UNPACKED_BYTES or bundled > limits.SKILLS_BUNDLED_FILES:
            raise TooLarge(
                f"The skills of one request may hold {limits.SKILLS_UNPACKED_BYTES // limits.MB} MB unpacked, and "
                f"{limits.SKILLS_BUNDLED_FILES:,} bundled files. Nothing was imported. Send fewer at a time."
            )
    return items


def split(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Yields the items of each write. A name that comes again starts a new write, so that it sees the earlier one."""
    batch: list[Item] = []
    names: set[str] = set()
    for item in items:
        if isinstance(item, Readable):
            if item.file.name in names:
                yield batch
                batch, names = [], set()
            names.add(item.file.name)
        batch.append(item)
    if batch:
        yield batch


def namesake_ids(workspace: Workspace, batch: Sequence[Item]) -> list[str]:
    namesakes = (workspace.skills.get(item.file.name) for item in batch if isinstance(item, Readable))
    return [skill.id for skill in namesakes if skill]


def import_all(
    draft: Draft,
    batch: Sequence[Item],
    last_imports: Mapping[str, reimport.Values],
    options: files.Options,
    *,
    update: bool,
) -> tuple[list[ImportResult], dict[str, reimport.Values]]:
    """Returns the result of each item, and what each imported file gave, by its skill's id."""
    results, given = [], {}
    for item in batch:
        if isinstance(item, Problem):
            results.append(ImportResult(error=item))
            continue
        # Each skill has a draft of its own, so that one that is refused halfway leaves nothing behind.
        own = Draft(draft.base, draft.actor)
        try:
            old = files.target(own, item.file, None, by_name=update)
            imported = files.import_file(own, old, item.file, last_imports, replace(options, zipped=item.zipped))
        except SaysoError as error:
            results.append(ImportResult(error=Problem.of(error)))
            continue
        draft.include(own)
        results.append(ImportResult(imported=imported))
        if imported.skill_id:
            given[imported.skill_id] = reimport.values_of(item.file)
    return results, given


def _decoded(upload: SkillUpload) -> bytes:
    try:
        return base64.b64decode("".join(upload.base64.split()), validate=True)
    except ValueError as error:
        raise Invalid(f"base64: this is not the base64 of a file ({error}).") from None


def _unpacked_bytes(file: skillmd.SkillFile) -> int:
    header = [file.name, file.description, file.category, file.actions, file.code_only_actions, file.sub_agents]
    return len(jsontext.dumps([header, file.extra])) + len(file.instructions) + sum(map(len, file.files.values()))
