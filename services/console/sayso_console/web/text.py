"""Other people's text, made safe to show and hard to misread."""

import json
import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from sayso import limits
from sayso.characters import is_invisible

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNUSUAL = re.compile(r"[^\t\n -~]")
_LONGEST_MARKDOWN = 100 * limits.KB


def has_unseen(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(has_unseen, [*value, *value.values()]))
    if isinstance(value, list):
        return any(map(has_unseen, value))
    return isinstance(value, str) and any(map(is_invisible, set(_UNUSUAL.findall(value.replace("\r\n", "\n")))))


def handle(name: str) -> str:
    """How a name is typed after `@` or `/`: "Report Builder" is `report-builder`.

    No built-in template uses this. It is kept for operators' copies of the templates of release 0.1.0.
    """
    return "-".join(re.findall(r"[^\W_]+", name.casefold()))


def visible(text: object) -> Markup:
    """Escaped, with each invisible or direction-changing character replaced by a label that names it."""

    def label(found: re.Match[str]) -> str:
        return f'<mark class="unseen">U+{ord(found[0]):04X}</mark>' if is_invisible(found[0]) else found[0]

    return Markup(_UNUSUAL.sub(label, str(escape(str(text).replace("\r\n", "\n")))))


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def markdown(text: str) -> Markup:
    """Renders Markdown without raw HTML or images, with which a model could make the browser leak what it has read."""
    if len(text) > _LONGEST_MARKDOWN:
        return Markup('<p class="lines">{}</p>').format(text)
    return Markup(_parser().render(text))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return url.lower().startswith(("http://", "https://", "mailto:"))

    def open_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> Any:
        tokens[index].attrs |= {"rel": "noopener noreferrer nofollow", "target": "_blank"}
        return renderer.renderToken(tokens, index, options, env)

    def open_cell(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
        # The library aligns with a style attribute, which the content security policy forbids.
        side = tokens[index].attrs.get("style", "").removeprefix("text-align:")
        return f'<{tokens[index].tag} class="{side}">' if side else f"<{tokens[index].tag}>"

    parser = Parser("js-default", {"breaks": True}).disable("image")
    parser.add_render_rule("link_open", open_link)
    parser.add_render_rule("th_open", open_cell)
    parser.add_render_rule("td_open", open_cell)
    return parser


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    for unit, size in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= size:
            return f"{seconds / size:.1f}".removesuffix(".0") + f" {unit}"
    return f"{seconds:.1f}".removesuffix(".0") + " s"


def counted(number: float, noun: str) -> str:
    figure = f"{number:,.6f}".rstrip("0").rstrip(".")
    return f"{figure} {noun}" if number == 1 else f"{figure} {noun}s"


def cell(value: object) -> str:
    """For a CSV file: text that a spreadsheet will not take for a formula."""
    text = "" if value is None else str(value)
    opening = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if text.startswith(("\t", "\r", "\n")) or opening.startswith(("=", "+", "-", "@")) else text
