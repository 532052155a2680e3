"""`@agent` and `/skill` in a message. The API never looks for them; the composer does."""

import re
from collections.abc import Sequence

_MENTION = re.compile(r"(?<!\S)([@/])([^\s/@]+)(?!\S)")


def handle(name: str) -> str:
    """How a name is typed: "Report Builder" is `report-builder`."""
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def mentioned(text: str, sign: str, names: Sequence[str]) -> list[str]:
    """In the order of the text. A word that fits no name, or several, is only a word."""
    by_handle: dict[str, list[str]] = {}
    for name in names:
        by_handle.setdefault(handle(name), []).append(name)
    fits = [by_handle.get(handle(word) or "-", []) for found, word in _MENTION.findall(text) if found == sign]
    return list(dict.fromkeys(fit[0] for fit in fits if len(fit) == 1))
