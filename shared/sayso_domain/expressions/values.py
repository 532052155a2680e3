"""Evaluates the expressions of plans and of `undo`, whose values go into calls and so must be exact JSON."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sayso import limits
from sayso.catalog.cel_tokens import Path, free_variables, path_after, plain_reference, tokenize
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso_domain.expressions.big_numbers import BigNumbers
from sayso_domain.expressions.cel import Program, compile_program, evaluate, is_cheap
from sayso_domain.expressions.evaluation import Evaluator, Job

# A job's time limit covers all its rows, so a long list is split into several jobs.
_ROWS_A_JOB = 25
# The library copies the shared variables for each row, so a job with large ones takes fewer rows.
_COPIED_BYTES_A_JOB = 600 * limits.KB
# This bounds the time for one expression. If the rows do not fit into so many jobs, the first exceeds its limit.
_MOST_JOBS = 400
_OWN_FUNCTION = re.compile(r"(?:json|sum|join)\(\) [^.]*")


class NoValue(Exception):
    """The expression failed or gave no JSON value. The message says why, and quotes no value."""


async def value_of(evaluator: Evaluator, text: str, variables: Json) -> Any:
    """Raises NoValue."""
    return (await values_of(evaluator, text, variables, [{}]))[0]


async def values_of(evaluator: Evaluator, text: str, variables: Json, rows: Sequence[Json]) -> list[Any]:
    """The expression's value for each row, which holds further variables. Raises NoValue."""
    if reference := plain_reference(text):
        name, path = reference
        return [_follow(variables | row, (name, *path)) for row in rows]
    try:
        program = compile_program(text)
    except Invalid as error:
        raise NoValue(error.message) from None
    paths = paths_read(text)
    shared, own = _pruned(variables, paths), [_pruned(row, paths) for row in rows]
    if len(rows) > 1 and not any(own):
        return [await value_of(evaluator, text, shared)] * len(rows)
    values, size = [], 0
    that_fit = min(_ROWS_A_JOB, _COPIED_BYTES_A_JOB // len(jsontext.dumps(shared)))
    rows_a_job = max(1, that_fit, math.ceil(len(rows) / _MOST_JOBS))
    for start in range(0, len(rows), rows_a_job):
        some = own[start : start + rows_a_job]
        cheap = is_cheap(text, program, {"shared": shared, "rows": some})
        fallback: list[Any] | str = "it takes too much time or memory"
        answer = await evaluator.run(Job(compile_program, text, _values, (shared, some), fallback, cheap))
        if isinstance(answer, str):
            raise NoValue(answer)
        if (size := size + len(jsontext.dumps(answer))) > limits.STEP_INPUTS_BYTES:
            raise NoValue(f"its values are larger than {limits.STEP_INPUTS_BYTES // limits.MB} MB")
        values += answer
    return values


@lru_cache(maxsize=4096)
def paths_read(text: str) -> frozenset[Path]:
    """Each variable that the expression reads, followed by the keys and indexes that are written out after it."""
    tokens = tokenize(text)
    return frozenset((tokens[place], *path_after(tokens, place)[0]) for place in free_variables(tokens))


def part_read(text: str, variables: Json) -> Any:
    """As much of the variables as the expression's value can depend on."""
    return _pruned(variables, paths_read(text))


def _pruned(value: Any, paths: frozenset[Path]) -> Any:
    """Leaves out the keys that no path leads through, because the CEL library copies all that it is given."""
    if not isinstance(value, dict) or () in paths:
        return value
    keys = {path[0] for path in paths} & value.keys()
    return {key: _pruned(value[key], frozenset(path[1:] for path in paths if path[0] == key)) for key in keys}


def _follow(value: Any, path: Path) -> Any:
    for key in path:
        if isinstance(key, str) and not (isinstance(value, dict) and key in value):
            fields = f" (it has {', '.join(list(value)[:20])[:300] or 'none'})" if isinstance(value, dict) else ""
            raise NoValue(f"there is no field {key!r}{fields}{_hint(value)}")
        if isinstance(key, int) and not (isinstance(value, list) and key < len(value)):
            raise NoValue(f"there is no item {key}{_hint(value)}")
        value = value[key]
    return value


def _hint(value: Any) -> str:
    if isinstance(value, str):
        return ", because the value there is text; json(text) reads it as JSON"
    return f", because the value there is a list of {len(value)}" if isinstance(value, list) else ""


def _values(program: Program, shared: Json, rows: Sequence[Json]) -> list[Any] | str:
    """Returns the values, or a string that says why there are none."""
    big = BigNumbers()
    shared = big.hide(shared)
    try:
        values = [big.restore(evaluate(program, shared | big.hide(row), big)) for row in rows]
    except Exception as error:
        return _cause(error)
    return values if _is_json(values, 0) else "it gives a value that JSON cannot hold; string(value) makes text of most"


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"there is no field {str(error)[:100]}"
    if isinstance(error, IndexError):
        return "a list has no item at that index"
    if isinstance(error, ArithmeticError):
        return "a number is too large, or is divided by zero"
    if isinstance(error, TypeError):
        return "its values have types that do not go together; int(), double() and string() convert them"
    own = _OWN_FUNCTION.search(str(error))
    return own[0] if own else "a function cannot use the value that it was given"


def _is_json(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        keys_are_text = all(isinstance(key, str) and _is_json(key, depth) for key in value)
        return keys_are_text and _is_json(list(value.values()), depth)
    if isinstance(value, list):
        return depth < limits.NESTING and all(_is_json(item, depth + 1) for item in value)
    if isinstance(value, str):
        return jsontext.storable(value) == value
    return value is None or isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
