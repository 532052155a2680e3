"""Conditions in CEL, the Common Expression Language."""

from functools import lru_cache
from typing import Any

from sayso.errors import Invalid
from sayso.jsontext import Json

LONGEST = 2000


@lru_cache(maxsize=4096)
def compile_condition(text: str) -> Any:
    import cel  # Slow to import, and many deployments have no condition.

    if len(text) > LONGEST:
        raise Invalid(f"a condition has {LONGEST} characters at most")
    try:
        return cel.compile(text)
    except ValueError as error:
        raise Invalid(f"the condition does not compile: {str(error).splitlines()[0][-300:]}") from None


def holds(text: str, variables: Json) -> bool | None:
    """The condition's value, or None if it cannot be evaluated or is no truth value."""
    try:
        value = compile_condition(text).execute(variables)
    except Exception:
        return None
    return value if isinstance(value, bool) else None
