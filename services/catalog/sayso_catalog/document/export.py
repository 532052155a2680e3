"""The workspace as a file that people keep and review: short, in a stable order, and with no live state."""

from collections.abc import Collection, Mapping

from pydantic.alias_generators import to_camel

from sayso.catalog.fields import ITEM_TYPES, LIVE_FIELDS, briefly
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Wire
from sayso_catalog.document.sources import Place
from sayso_domain.catalog.records import ActionRecord, PolicyRuleRecord, SkillRecord
from sayso_domain.catalog.workspace import Workspace

_LIVE = frozenset(map(to_camel, LIVE_FIELDS))


def exported(workspace: Workspace, contents: Mapping[str, bytes], only: Collection[Place] | None = None) -> Json:
    """Returns a document that changes nothing when it is applied to this workspace.

    `contents` holds the skills' instructions.
    """

    def is_wanted(kind: str, name: str) -> bool:
        return only is None or (kind, name) in only

    settings = briefly(workspace.settings).items()
    document: Json = {
        "settings": {key: each for key, each in settings if key not in _LIVE and is_wanted("settings", key)}
    }
    for kind, model in ITEM_TYPES.items():
        keys = [key for info in model.model_fields.values() if (key := info.alias or "") not in _LIVE]
        records = workspace.lists.get(kind, {})
        items = (_fields(records[name], contents) for name in sorted(records) if is_wanted(kind, name))
        document[kind] = [{key: item[key] for key in keys if key in item} for item in items]
    return {key: value for key, value in document.items() if value}


def _fields(record: Wire, contents: Mapping[str, bytes]) -> Json:
    fields: Json = briefly(record)
    match record:
        case SkillRecord():
            fields["instructions"] = contents[record.instructions_digest].decode()
        # These two are always exported, because a value that is left out is inferred, and may not be the default.
        case PolicyRuleRecord() if record.when:
            fields["requiresApproval"] = record.requires_approval
        case ActionRecord() if record.python:
            fields["inputSchema"] = record.input_schema
    return fields
