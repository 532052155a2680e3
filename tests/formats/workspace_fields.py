"""docs/workspace-fields.md, made from the models of the workspace file and the docstrings of their fields."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel

from sayso.catalog.document import Document
from sayso_console.item_forms.wording import field_docstring
from tests.formats.reference import first_paragraph, table
from tests.support.deployment import ROOT

PAGE = ROOT / "docs" / "workspace-fields.md"

_TYPES = {"string": "text", "integer": "whole number", "boolean": "true or false"}
_HEADINGS = ["Field", "Type", "Default", "Meaning"]


def page() -> str:
    sections = (_section(model) for model in models()[1:])
    return f"""# Fields of the workspace file

`make specs` writes this page from the code. [The workspace document](workspace.md) explains how a file is applied, and
the [JSON Schema](api/workspace.schema.json) has each field's exact bounds.
A dash means that a field is unset or empty by default.

A file has any of these keys. Within a list, each item's `name` is unique.

{table(_HEADINGS, _rows(Document))}

{(2 * chr(10)).join(sections)}
"""


def models() -> list[type[BaseModel]]:
    """`Document`, and then every model that it contains, each after the first one that refers to it."""
    found: dict[type[BaseModel], None] = {}

    def visit(annotation: Any) -> None:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in found:
            found[annotation] = None
            for field in annotation.model_fields.values():
                visit(field.annotation)
        for argument in get_args(annotation):
            visit(argument)

    visit(Document)
    return list(found)


def meaning(model: type[BaseModel], name: str) -> str:
    """The docstring below the field in the class that declares it, or else the field's `description`."""
    return first_paragraph(field_docstring(model, name) or model.model_fields[name].description)


def _section(model: type[BaseModel]) -> str:
    parts = [f"## {model.__name__}", first_paragraph(model.__doc__), table(_HEADINGS, _rows(model))]
    return "\n\n".join(filter(None, parts))


def _rows(model: type[BaseModel]) -> Iterator[Sequence[str]]:
    properties = model.model_json_schema()["properties"]
    for name, field in sorted(model.model_fields.items(), key=lambda each: not each[1].is_required()):
        default = "Required" if field.is_required() else _default(field.default)
        yield f"`{field.alias}`", _type(properties[field.alias]), default, meaning(model, name)


def _default(value: Any) -> str:
    if value in (None, "", [], {}) or isinstance(value, BaseModel):
        return "-"
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _type(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            name = reference.rpartition("/")[2]
            return f"[{name}](#{name.lower()})"
        case {"anyOf": choices}:
            return " or ".join(dict.fromkeys(_type(each) for each in choices if each.get("type") != "null"))
        case {"enum": values}:
            return ", ".join(f"`{value}`" for value in values)
        case {"const": value}:
            return f"`{value}`"
        case {"type": "array", "items": items}:
            return f"list of {_type(items)}"
        case {"type": "object", "additionalProperties": dict(values)}:
            return f"map of {_type(values)}"
        case {"format": "date-time"}:
            return "time with a zone"
    return str(_TYPES.get(schema["type"], schema["type"]))
