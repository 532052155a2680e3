"""Sends skills on disk to the server, many in each request."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sayso import limits, skillmd
from sayso.api.catalog import Imported
from sayso.cli.skill_files import STRICTLY, Outcome, Reader
from sayso.client import Client
from sayso.skillmd.skill import SKILL_MD, choose_skill_md


@dataclass
class _Upload:
    outcome: Outcome
    content: bytes = b""
    imported: Imported | None = None


@dataclass(frozen=True)
class Importer:
    client: Client
    update: bool
    dry_run: bool
    strict: bool
    source: str | None = None
    private: bool = False

    def run(self, paths: Sequence[Path]) -> Iterator[tuple[Outcome, Imported | None]]:
        """Yields each path's outcome in order, with the server's answer unless it failed."""
        for batch in _batches(paths):
            if self.strict:
                for upload in self._send(batch, dry_run=True):
                    if upload.outcome.warnings:
                        upload.outcome.fail(STRICTLY)
            self._send(batch, dry_run=self.dry_run)
            yield from ((upload.outcome, None if upload.outcome.error else upload.imported) for upload in batch)

    def _send(self, batch: list[_Upload], *, dry_run: bool) -> list[_Upload]:
        """Sends those that have not failed, and returns those that the server accepts."""
        batch = [upload for upload in batch if not upload.outcome.error]
        results = self.client.skills.import_files(
            [upload.content for upload in batch],
            update=self.update,
            source=self.source,
            private=self.private,
            dry_run=dry_run,
        )
        for upload, result in zip(batch, results.items, strict=True):
            outcome = upload.outcome
            if result.imported:
                upload.imported, outcome.change = result.imported, result.imported.change
                outcome.add(result.imported)
            elif result.error and result.error.code == "name_taken" and not self.update:
                outcome.fail(f"the name {outcome.name!r} is taken. To update that skill, pass --update.")
            elif result.error:
                outcome.fail(result.error.message)
        return [upload for upload in batch if not upload.outcome.error]


def _batches(paths: Sequence[Path]) -> Iterator[list[_Upload]]:
    """Reads one request's worth of skills at a time, so that memory stays bounded."""
    reader, size = Reader(), 0
    batch: list[_Upload] = []
    for path in paths:
        upload = _Upload(Outcome(str(path)))
        with upload.outcome.catching():
            upload.content = _packed(path, reader.read(path, upload.outcome))
        if len(batch) == limits.SKILLS_AT_ONCE or size + len(upload.content) > limits.SKILLS_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(upload)
        size += len(upload.content)
    yield batch


def _packed(path: Path, skill: skillmd.SkillFile) -> bytes:
    """Returns the file's original bytes, or a zip of the folder's.

    Writing the skill out again would lose the difference between an empty list and none.
    """
    if not path.is_dir():
        return path.read_bytes()
    main = choose_skill_md([entry.name for entry in path.iterdir() if entry.is_file()]) or SKILL_MD
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (skill.files | {SKILL_MD: (path / main).read_bytes()}).items():
            archive.writestr(name, content)
    return packed.getvalue()
