"""Writes JSON values as YAML that `yamltext.load_document`, and any other YAML reader, reads back unchanged."""

import re
import sys
from typing import Any

import yaml

# PyYAML quotes what YAML 1.1 would not read as text. sayso's reader also knows `1e5`, and `true` in any case.
_LOOKS_TYPED = re.compile(r"[-+]?\.?[0-9][0-9.eE+-]*|true|false|null", re.IGNORECASE)
# YAML parsers disagree on whether these characters end a line, unless they are escaped.
_NEEDS_ESCAPES = re.compile(r"[\x85\u2028\u2029]")


class PlainDumper(yaml.SafeDumper):
    """Writes YAML as people do: with no anchors, and with a list indented under its key."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


class _Dumper(PlainDumper):
    pass


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    if "\n" in text:
        fits_a_block = text.removesuffix("\n") == text.strip() != "" and not _NEEDS_ESCAPES.search(text)
        style = "|" if fits_a_block else '"'
    else:
        style = '"' if _NEEDS_ESCAPES.search(text) or _LOOKS_TYPED.fullmatch(text) else ""
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style or None)


def _represent_list(dumper: yaml.SafeDumper, items: list[Any]) -> yaml.SequenceNode:
    is_short = all(isinstance(item, str) and "\n" not in item for item in items) and len("".join(items)) < 60
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_short)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(list, _represent_list)


def dump(value: Any) -> str:
    text = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize)
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text
