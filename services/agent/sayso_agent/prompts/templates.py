"""The prompt's templates. Users' text only ever goes in as a value, so `{{ }}` in a skill stays text."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PackageLoader,
    StrictUndefined,
    TemplateError,
)

from sayso.errors import SetupError


class Templates:
    def __init__(self, overrides: Path | None) -> None:
        own = PackageLoader("sayso_agent")
        if overrides and not overrides.is_dir():
            raise SetupError(f"SAYSO_TEMPLATES names {overrides}, which is not a folder.")
        loaders: list[BaseLoader] = [FileSystemLoader(overrides, encoding="utf-8-sig"), own] if overrides else [own]
        self._environment = Environment(
            loader=ChoiceLoader(loaders),
            undefined=StrictUndefined,
            trim_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        for name in own.list_templates():
            try:
                self._environment.get_template(name)
            except (TemplateError, UnicodeError) as error:
                raise SetupError(f"{name} in SAYSO_TEMPLATES cannot be used: {error}") from None
        self.render_cached = lru_cache(maxsize=64)(self.render)
        """Like `render`, for values that are hashable and usually the same from run to run."""

    def render(self, template: str, /, **values: Any) -> str:
        return self._environment.get_template(f"prompts/{template}.j2").render(values).strip()

    def skill(self, name: str, instructions: bytes, files: Iterable[str] = ()) -> str:
        return self.render("skill_activated", name=name, instructions=instructions.decode(), files=sorted(files))
