"""One write to a workspace, before it is stored."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import to_json

from sayso import limits
from sayso.api.events import Change, KeyFacts
from sayso.errors import TooLarge
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Wire
from sayso_domain.catalog.records import SkillRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace

OPERATOR = "sayso"
"""The actor of a write that the server's operator makes straight on the database."""

# This leaves room in a Kafka message for the entry's other fields.
_RECORD_BYTES = limits.MESSAGE_BYTES - 2 * limits.KB


def fields_of(record: Wire) -> Json:
    """Returns the fields for building a changed record. `model_copy` would also copy the old record's cached values."""
    return {name: getattr(record, name) for name in type(record).model_fields}


class Edit(NamedTuple):
    """One item's change. Both fields are None for a removal."""

    record: Any
    item: Json | None


class Draft:
    def __init__(self, base: Workspace, actor: UserRecord, *, via: str | None = None) -> None:
        self.base = base
        self.actor = actor
        self.via = via
        """Where the write came from, such as a source or a file's name. The history shows it."""
        self.edits: dict[tuple[str, str], Edit] = {}
        self.contents: dict[tuple[str, str], bytes] = {}
        """The new content of skills, by the skill's id and the digest."""
        self.new_versions: list[SkillRecord] = []
        self.deleted_skill_ids: list[str] = []
        self.is_batch = False
        """Whether it holds independent writes. Each change then gets an audit event of its own."""

    def get(self, kind: str, name: str) -> Any:
        edit = self.edits.get((kind, name))
        return edit.record if edit else self.before(kind, name)

    def records(self, kind: str) -> Iterator[Any]:
        """Yields the list's records as they will be after this write."""
        edited = {name: edit.record for (of, name), edit in self.edits.items() if of == kind}
        return filter(None, {**self.base.lists.get(kind, {}), **edited}.values())

    def result(self) -> Workspace:
        """The workspace as it will be."""
        lists = {kind: dict(self.base.lists.get(kind, {})) for kind in {kind for kind, _ in self.edits}}
        for (kind, name), edit in self.edits.items():
            if edit.record is None:
                lists[kind].pop(name, None)
            else:
                lists[kind][name] = edit.record
        return Workspace(self.base.name, self.base.version + 1, {**self.base.lists, **lists})

    def put(self, kind: str, name: str, record: Wire) -> None:
        """Adds or replaces an item. If it is unchanged, no edit is recorded."""
        item, old = record.model_dump(mode="json"), self.before(kind, name)
        if old is not None and jsontext.equal(old.model_dump(mode="json"), item):
            self.edits.pop((kind, name), None)
            return
        if (size := len(to_json(item))) > _RECORD_BYTES:
            most = _RECORD_BYTES // limits.KB
            raise TooLarge(f"{name!r} in {kind} takes {size // limits.KB} KB, and an item may take {most} KB at most.")
        self.edits[kind, name] = Edit(record, item)

    def remove(self, kind: str, name: str) -> None:
        self.edits[kind, name] = Edit(None, None)

    def include(self, other: "Draft") -> None:
        """Adds an independent write, which has the same base and edits other items."""
        self.is_batch = True
        if other.edits:
            self.edits |= other.edits
            self.contents |= other.contents
            self.new_versions += other.new_versions
            self.deleted_skill_ids += other.deleted_skill_ids

    @property
    def changes(self) -> list[Change]:
        def change(kind: str, name: str, edit: Edit) -> str:
            return "deleted" if edit.item is None else "updated" if self.before(kind, name) else "created"

        return [
            Change(list=kind, name=name, change=change(kind, name, edit), key=self._key_facts(kind, name))
            for (kind, name), edit in self.edits.items()
        ]

    def _key_facts(self, kind: str, name: str) -> KeyFacts | None:
        if kind != "keys" or (key := self.get(kind, name) or self.before(kind, name)) is None:
            return None
        # A workspace's first admin is made in the same write as their key.
        user = self.base.users_by_id.get(key.user_id, self.actor)
        context_keys = None if key.context is None else sorted(key.context)
        return KeyFacts(user=user.name, name=key.name, scopes=key.scopes, agents=key.agents, context_keys=context_keys)

    def before(self, kind: str, name: str) -> Any:
        return self.base.lists.get(kind, {}).get(name)
