"""Reads YAML that people wrote into JSON values, with limits on nesting and aliases.

Values are built from the parser's events rather than by a PyYAML loader: the loaders recurse without a limit (the C one
crashes the process), expand aliases without one, and read `no` or `1:30` as something other than what was written.
"""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import yaml

from sayso.errors import Invalid, TooLarge

MB = 1024 * 1024
MAX_DEPTH = 64
MAX_DOCUMENT_BYTES = 16 * MB

_TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep."
_NODE_BYTES = 4  # Each value is counted as this much more than its text, so that aliases of empty values count too.
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")
_DECIMAL = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]+|(?=[eE]))|\.[0-9]+)([eE][-+]?[0-9]+)?")
_HARMLESS_TAGS = {None, *(f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map"))}
_PASTED = {
    "\t": "Indent with spaces, not tabs.",
    "\xa0": "Replace the no-break spaces on this line or the one before with plain ones.",
    "```": "Remove the Markdown code fence.",
}
_JSON_THAT_YAML_MISREADS = re.compile(
    r"\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|[\x7f-\x9f\u2028\u2029\ufffe\uffff]",
)


def located(name: str, line: int, cause: str) -> str:
    return f"{name}, line {line}: {cause}"


def decode(raw: bytes, name: str) -> str:
    """The text of a UTF-8 file, without its byte order mark."""
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"byte 0x{error.object[error.start]:02x} is not UTF-8. Save the file as UTF-8."
        raise Invalid(located(name, line, cause)) from None
    if (at := text.find("\0")) >= 0:
        cause = "a NUL character cannot be stored. Remove it, or save the file as UTF-8."
        raise Invalid(located(name, text.count("\n", 0, at) + 1, cause))
    return text


class NotYaml(Exception):
    """The text is not plain YAML data.

    A lenient caller may read it another way, which it may not if a limit was exceeded.
    """

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


@dataclass(frozen=True, slots=True)
class _Node:
    value: Any
    size: int
    height: int


class Reader:
    """Reads one file, whole or in parts. The parts share their anchors and one allowance for aliases."""

    def __init__(
        self,
        name: str,
        *,
        plain: Callable[[str], Any],
        on_duplicate: Callable[[str, int], None],
        max_alias_bytes: int,
    ) -> None:
        self._name = name
        self._plain = plain
        self._on_duplicate = on_duplicate
        self._max_alias_bytes = max_alias_bytes
        self._alias_bytes = 0
        self._anchors: dict[str, _Node | None] = {}  # None while the anchored value is still being read.
        self._first_line = 1

    def read(self, text: str, *, first_line: int = 1, depth: int = 0) -> Any:
        """The value of `text`, which starts at `first_line` of the file and inside `depth` collections."""
        self._first_line = first_line
        try:
            return self._document(yaml.parse(text, Loader=yaml.CBaseLoader), depth)
        except yaml.MarkedYAMLError as error:
            line = first_line + (error.problem_mark.line if error.problem_mark else 0)
            # PyYAML has one type of error for all these causes, so only its text tells them apart.
            if "invalid Unicode character escape" in str(error.problem):
                raise Invalid(located(self._name, line, "an escape is no whole character (a surrogate).")) from None
            # The scanner looks ahead, so it can meet its own, higher limit before the events reach ours.
            if "maximum nesting depth" in str(error.problem):
                raise Invalid(located(self._name, line, _TOO_DEEP)) from None
            start = error.context_mark
            context = f" {error.context} from line {first_line + start.line}" if start else ""
            raise NotYaml(line, f"{error.problem}{context}") from None
        except yaml.reader.ReaderError as error:
            line = first_line + text.encode().count(b"\n", 0, error.position)
            raise NotYaml(line, error.reason) from None

    def _document(self, events: Iterator[Any], depth: int) -> Any:
        value = None
        for event in events:
            # An empty document is what a closing `---` leaves behind.
            if isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                if value is not None:
                    raise NotYaml(self._line(event), "a second document starts here")
                value = self._node(event, events, depth).value
        return value

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> _Node:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag not in _HARMLESS_TAGS:
            raise NotYaml(self._line(event), f"the tag {event.tag!r} is not supported; quote the value")
        if isinstance(event, yaml.ScalarEvent):
            text = self._text(event)
            try:
                value = text if event.style or event.tag else self._plain(text)
            except ValueError as error:
                raise self._refusal(event, str(error)) from None
            node = _Node(value, len(text) + _NODE_BYTES, 0)
        else:
            self._check_depth(event, depth + 1)
            if event.anchor:
                self._anchors[event.anchor] = None
            collect = self._mapping if isinstance(event, yaml.MappingStartEvent) else self._sequence
            try:
                node = collect(events, depth + 1)
            finally:
                self._anchors.pop(event.anchor, None)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _sequence(self, events: Iterator[Any], depth: int) -> _Node:
        items, size, height = [], _NODE_BYTES, 0
        while not isinstance(event := next(events), yaml.SequenceEndEvent):
            item = self._node(event, events, depth)
            items.append(item.value)
            size, height = size + item.size, max(height, item.height)
        return _Node(items, size, height + 1)

    def _mapping(self, events: Iterator[Any], depth: int) -> _Node:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        size, height = _NODE_BYTES, 0
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                self._node(event, events, depth)  # Reading the node first lets an error about a limit take priority.
                raise NotYaml(self._line(event), "a key must be text; quote a value that starts with a brace")
            key, item = self._text(event), self._node(next(events), events, depth)
            size, height = size + len(key) + item.size, max(height, item.height)
            if key == "<<" and not event.style:
                for source in item.value if isinstance(item.value, list) else [item.value]:
                    if not isinstance(source, dict):
                        raise NotYaml(self._line(event), "'<<' merges only mappings")
                    merged.update({name: value for name, value in source.items() if name not in merged})
                continue
            if key in own:
                self._on_duplicate(key, self._line(event))
            own[key] = item.value
        return _Node(merged | own, size, height + 1)

    def _alias(self, event: Any, depth: int) -> _Node:
        if event.anchor not in self._anchors:
            raise NotYaml(self._line(event), f"the alias *{event.anchor} has no anchor; quote the value if it is text")
        node = self._anchors[event.anchor]
        if node is None:
            raise self._refusal(event, f"the alias *{event.anchor} is inside its own anchor, so it never ends.")
        self._check_depth(event, depth + node.height)
        self._alias_bytes += node.size
        if self._alias_bytes > self._max_alias_bytes:
            raise self._refusal(event, f"aliases expand past {self._max_alias_bytes // MB} MB.")
        return node

    def _text(self, event: Any) -> str:
        text: str = event.value
        if "\0" in text:
            raise self._refusal(event, "an escape makes a NUL character, which cannot be stored.")
        return text

    def _check_depth(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._refusal(event, _TOO_DEEP)

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)

    def _refusal(self, event: Any, cause: str) -> Invalid:
        return Invalid(located(self._name, self._line(event), cause))


def load_document(raw: bytes, name: str) -> dict[str, Any]:
    """A YAML or JSON mapping. Only true, false, null and decimal numbers are typed; keys and all else are text."""
    if len(raw) > MAX_DOCUMENT_BYTES:
        raise TooLarge(f"{name}: the file is larger than {MAX_DOCUMENT_BYTES // MB} MB. Split it.")

    def refuse_duplicate(key: str, line: int) -> None:
        raise Invalid(located(name, line, f"the key {key!r} appears twice. Merge the two, or remove one."))

    reader = Reader(name, plain=typed, on_duplicate=refuse_duplicate, max_alias_bytes=MAX_DOCUMENT_BYTES)
    text = decode(raw, name)
    try:
        document = reader.read(_json_as_yaml(text))
    except NotYaml as error:
        cause = f"not valid YAML or JSON: {error.cause}.{hint(text, error.line)}"
        raise Invalid(located(name, error.line, cause)) from None
    if not isinstance(document, dict):
        raise Invalid(located(name, 1, "the file must hold a mapping of keys to values."))
    return document


def hint(text: str, line: int) -> str:
    """Names invisible characters that pasting may have left near a line.

    The parser may report the error one line late.
    """
    nearby = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
    return next((f" {advice}" for mark, advice in _PASTED.items() if mark in nearby), "")


def typed(text: str) -> Any:
    if len(text) <= len("false") and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _DECIMAL.fullmatch(text) and math.isfinite(number := float(text)):
        # Zero is compared by its digits, since Decimal refuses an exponent that is small enough.
        if Decimal(repr(number)) != Decimal(text if number else text.lower().partition("e")[0]):
            raise ValueError(f"the number {text[:60]} would be rounded to {number!r}. Write that, or put it in quotes.")
        return number
    return text


def _json_as_yaml(text: str) -> str:
    """Escapes the few characters in which JSON differs from YAML, so that one reader checks both and reports lines."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return text
    return _JSON_THAT_YAML_MISREADS.sub(_yaml_escape, text).replace("\t", " ")


def _yaml_escape(match: re.Match[str]) -> str:
    character = json.loads(f'"{match[0]}"')
    return f"\\U{ord(character):08x}"
