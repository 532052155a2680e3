"""What a skill has beside its record: its versions, and content named by digest."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from sayso import limits
from sayso.errors import NotFound
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_catalog.tables import items, owed_contents, skill_contents, skill_imports, skill_versions
from sayso_catalog.writing.draft import Draft
from sayso_domain.catalog.records import SkillRecord
from sayso_platform.postgres.database import Database, Row, Transaction, columns
from sayso_platform.postgres.sql import batch, insert_batch, insert_from, matches, one_of, typed, upsert

_SLICE_BYTES = 8 * limits.MB

_content, _owed, _version = skill_contents.c, owed_contents.c, skill_versions.c

_ADD_CONTENTS = insert_batch(skill_contents, "skill_id", "digest", "content").on_conflict_do_nothing()
_ADD_VERSIONS = insert_from(
    skill_versions, select(batch(_version.skill_id, _version.version, _version.record), typed(_version.created_by))
)
_DELETE = (
    delete(skill_contents)
    .where(one_of(_content.skill_id, "ids"))
    .add_cte(*(delete(table).where(one_of(table.c.skill_id, "ids")).cte() for table in (skill_versions, skill_imports)))
)
_wanted = batch(_content.skill_id, _content.digest)
_CONTENTS = select(_content.digest, _content.content).where(
    _content.skill_id == _wanted.c.skill_id, _content.digest == _wanted.c.digest
)
_VERSIONS = select(skill_versions).where(
    matches(_version.skill_id), _version.version.between(bindparam("first"), bindparam("last"))
)
_LAST_IMPORTS = select(skill_imports).where(one_of(skill_imports.c.skill_id, "ids"))
_NOTE_IMPORTS = upsert(insert_batch(skill_imports, "skill_id", "given"), "given")

_LIVE_SKILLS = select(items.c.item).where(
    matches(items.c.workspace), items.c.list == "skills", items.c.item.is_not(None)
)
_OWE = insert_from(owed_contents, select(typed(_owed.workspace), _wanted)).on_conflict_do_nothing()
_ANY_OWED = select(owed_contents).limit(1)
_free = select(owed_contents).limit(500).with_for_update(skip_locked=True).cte("free")
_size = func.length(_content.content)
_bytes_before = func.sum(_size).over(order_by=(_content.skill_id, _content.digest)) - _size
_sized = (
    select(skill_contents, _bytes_before.label("bytes_before"))
    .where(_content.skill_id == _free.c.skill_id, _content.digest == _free.c.digest)
    .cte("sized")
)
_TAKE_OWED = (
    delete(owed_contents)
    .where(_owed.skill_id == _sized.c.skill_id, _owed.digest == _sized.c.digest, _sized.c.bytes_before < _SLICE_BYTES)
    .returning(_owed.workspace, _owed.digest, _sized.c.content)
)


class Version(NamedTuple):
    skill: SkillRecord
    created_by: str
    created_at: datetime


def run_digests(skill: SkillRecord) -> set[str]:
    """Returns the digests of the content that a run can need."""
    return {skill.instructions_digest, *skill.files.values()}


def contents_to_publish(draft: Draft) -> dict[str, bytes]:
    needed = {digest for skill in draft.new_versions for digest in run_digests(skill)}
    return {digest: content for (_, digest), content in draft.contents.items() if digest in needed}


async def save(tx: Transaction, draft: Draft) -> None:
    if contents := [(*place, content) for place, content in draft.contents.items()]:
        await tx.rows(_ADD_CONTENTS, **columns(contents, "skill_id", "digest", "content"))
    if versions := [(skill.id, skill.version, skill.model_dump_json()) for skill in draft.new_versions]:
        await tx.rows(_ADD_VERSIONS, created_by=draft.actor.name, **columns(versions, "skill_id", "version", "record"))
    if draft.deleted_skill_ids:
        await tx.rows(_DELETE, ids=draft.deleted_skill_ids)


async def contents(db: Database | Transaction, wanted: Iterable[tuple[str, str]]) -> dict[str, bytes]:
    """Takes pairs of a skill's id and a digest, and returns the content by digest."""
    pairs = list(wanted)
    found = {row.digest: row.content for row in await db.rows(_CONTENTS, **columns(pairs, "skill_id", "digest"))}
    if any(digest not in found for _, digest in pairs):
        raise NotFound("A skill was deleted while it was being read.")
    return found


async def instructions(db: Database, skill: SkillRecord) -> str:
    return (await contents(db, [(skill.id, skill.instructions_digest)]))[skill.instructions_digest].decode()


async def versions(db: Database, skill_id: str, first: int, last: int) -> dict[int, Version]:
    rows = await db.rows(_VERSIONS, skill_id=skill_id, first=first, last=last)
    return {r.version: Version(SkillRecord.model_validate_json(r.record), r.created_by, r.created_at) for r in rows}


async def last_imports(tx: Transaction, skill_ids: list[str]) -> dict[str, Json]:
    """Returns what the last imported file gave each skill, by the skill's id."""
    rows = await tx.rows(_LAST_IMPORTS, ids=skill_ids) if skill_ids else ()
    return {row.skill_id: jsontext.loads(row.given) for row in rows}


async def note_imports(tx: Transaction, given: Mapping[str, Json]) -> None:
    if rows := [(skill_id, jsontext.dumps(values)) for skill_id, values in given.items()]:
        await tx.rows(_NOTE_IMPORTS, **columns(rows, "skill_id", "given"))


async def mark_contents_for_republishing(tx: Transaction, workspace: str) -> None:
    """Notes that the content of the workspace's skills must go to its topic again."""
    skills = [SkillRecord.model_validate_json(row.item) for row in await tx.rows(_LIVE_SKILLS, workspace=workspace)]
    pairs = [(skill.id, digest) for skill in skills for digest in run_digests(skill)]
    await tx.rows(_OWE, workspace=workspace, **columns(pairs, "skill_id", "digest"))


async def is_content_owed(db: Database) -> bool:
    return bool(await db.rows(_ANY_OWED))


async def take_owed(tx: Transaction) -> Sequence[Row]:
    return await tx.rows(_TAKE_OWED)
