"""Reads and writes JSON.

Postgres refuses NUL, lone surrogates and NaN, so they are refused or replaced on the way in.
"""

import json
import math
import re
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

from pydantic_core import from_json, to_json

from sayso import limits
from sayso.errors import Invalid

Json = dict[str, Any]

MASK = "••••••"
"""What the API shows in place of a `writeOnly` value."""

_CUT = re.compile(r"… \[cut: \d+ bytes in all\]$")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# A float keeps any 15 digits, unless the number is very small or very large.
_MAYBE_ROUNDED = re.compile(rb"(?<![\d.])(?=[\d.]{16})\d++[.eE]|\d[eE][-+]?\d{3}")
_SORTING_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)
_TOO_DEEP = f"JSON may be nested {limits.NESTING} deep at most."


def dumps(value: Any) -> str:
    return to_json(value).decode()


def loads(text: str | bytes) -> Any:
    """Parses JSON that sayso wrote itself, with no further checks."""
    return from_json(text)


def parse(raw: str | bytes) -> Any:
    """Parses JSON that must be kept exactly or refused, such as a request or a model's arguments."""
    try:
        value = from_json(raw, allow_inf_nan=False)
    except (ValueError, TypeError) as error:
        # The parser has no type or code for its limit on nesting.
        raise Invalid(_TOO_DEEP if "recursion" in str(error) else f"This is not valid JSON: {error}.") from None
    # The search for rounded numbers is slow over megabytes, so it is skipped if the value holds no float.
    if _check([value], 1) and _MAYBE_ROUNDED.search(raw.encode() if isinstance(raw, str) else raw):
        json.loads(raw, parse_float=_refuse_if_rounded, parse_int=str)
    return value


def parse_result(text: str) -> Any:
    """Parses a tool's result, which cannot be refused. A decimal that a float would round is kept as text.

    Unlike `parse`, this lets lone surrogates and NaN through. Raises ValueError or RecursionError.
    """
    maybe_rounded = _MAYBE_ROUNDED.search(text.encode(errors="replace"))
    return json.loads(text, parse_float=_float_or_text if maybe_rounded else None)


def _float_or_text(number: str) -> float | str:
    return number if is_rounded(number) else float(number)


def is_rounded(number: str) -> bool:
    """Whether a decimal would be written as another number once it has been read as a float."""
    try:
        return Decimal(number) != Decimal(repr(float(number)))
    except InvalidOperation:  # Its exponent is too long even for a Decimal.
        return True


def _refuse_if_rounded(number: str) -> None:
    if is_rounded(number):
        # The number is left out, since it may be a secret.
        raise Invalid("A number has more digits than can be kept exactly. Use 15 digits at most, or send it as text.")


def _check(items: Iterable[Any], depth: int) -> bool:
    """Raises Invalid, or says whether the items hold a float. The parser makes no subclasses, so `type` is enough."""
    has_float = False
    for item in items:
        if (kind := type(item)) is str:
            if "\x00" in item:
                raise Invalid("Text may not hold the NUL character (\\u0000).")
        elif kind is dict or kind is list:
            if depth > limits.NESTING:
                raise Invalid(_TOO_DEEP)
            has_float |= _check((*item, *item.values()) if kind is dict else item, depth + 1)
        elif kind is float:
            if not math.isfinite(item):
                raise Invalid("A number is too large for JSON.")
            has_float = True
    return has_float


def storable(text: str) -> str:
    # Most text is ASCII, for which this test is many times quicker than the search.
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def repaired(value: Any, depth: int = 1) -> Any:
    """Replaces whatever cannot be stored. This is for JSON that must not be refused, such as a tool's result."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict | list) and depth > limits.NESTING:
        return "[cut: nested too deep]"
    if isinstance(value, dict):
        return {storable(key): repaired(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [repaired(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else dumps(value)


def cut(value: Any, size: int = limits.RESULT_BYTES) -> Any:
    """The value, or if its JSON is larger than `size`, the start of its text, marked as cut."""
    whole = len(to_json(value))
    if whole <= size:
        return value
    text = as_text(value)[:size]
    while (excess := len(to_json(text)) - (size - 64)) > 0:
        text = text[: -max(1, excess // 6)]  # No character takes more than six bytes.
    return f"{text}… [cut: {whole} bytes in all]"


def canonical(value: Any) -> str:
    """Returns the same text for equal JSON values: key order is ignored and 1.0 equals 1, but true differs from 1."""
    return _SORTING_ENCODER.encode(_whole_numbers(value))


def _whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def equal(left: Any, right: Any) -> bool:
    is_plain = type(left) is type(right) and isinstance(left, str | int)
    return left == right and (is_plain or canonical(left) == canonical(right))


def is_cut(value: Any) -> bool:
    """Whether the value is what `cut` left of a result that was too large."""
    return isinstance(value, str) and len(value) > limits.RESULT_BYTES // 8 and bool(_CUT.search(value[-64:]))
