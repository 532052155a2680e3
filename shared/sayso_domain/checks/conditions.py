"""Finds what a rule's condition reads or calls that does not exist, and comparisons that can never be true."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from sayso.catalog import cel_tokens
from sayso.catalog.conditions import FUNCTIONS, compile_condition
from sayso_domain.catalog.records import ActionRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.checks.wording import listed, suggestion
from sayso_domain.schemas.shapes import Shape

VARIABLES = ("input", "context", "user", "agent", "calls")
_BUILT_IN_NAMES = {"int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type", "optional"}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# A comparison is checked only if these tokens surround it, so that it is not part of a larger expression.
_BOUNDARIES = (None, "&&", "||", "(", ")", ",", "?", ":")


class _Read(NamedTuple):
    """One field that a condition reads, with what it is compared to, as in `input.to.city == 'Oslo'`."""

    variable: str
    fields: tuple[str, ...]
    compared_with: tuple[Any, ...]
    for_equality: bool

    def spelled(self, depth: int | None = None) -> str:
        return ".".join([self.variable, *self.fields[:depth]])


class _Usage(NamedTuple):
    unknown_names: list[str]
    unknown_functions: list[str]
    reads: list[_Read]
    call_variables: frozenset[str]
    """The macro variables that stand for one of the earlier `calls`."""
    tests_presence: bool


def condition_faults(
    workspace: Workspace, text: str, actions: Sequence[ActionRecord], field: str = "when", outcome: str = "asks"
) -> Iterator[str]:
    """`actions` are those that the rule matches. `outcome` is what becomes of a call if this field of it fails."""
    usage, subject = _usage(text), f"`{field}`"
    fails = f"so the {'condition' if field.lower().endswith('when') else 'expression'} fails and every call {outcome}"
    for name in usage.unknown_names:
        fields = (f"input.{key}" for action in actions[:1] for key in Shape.of(action.input_schema).names)
        hint = suggestion(name, VARIABLES) or suggestion(f"input.{name}", fields)
        yield f"{subject} uses the unknown name {name!r}, {fails}.{hint or f' The names are {listed(VARIABLES)}.'}"
    for name in usage.unknown_functions:
        yield f"{subject} calls the unknown function {name!r}, {fails}.{suggestion(name, FUNCTIONS)}"
    for read in usage.reads:
        if read.variable == "input":
            yield from _input_fault(subject, read, actions, usage.tests_presence)
            continue
        shape = _shape_of(workspace, "call" if read.variable in usage.call_variables else read.variable)
        if fault := _missing_field(read, shape) or _impossible_value(read, shape):
            yield f"{subject} {fault}"


def _input_fault(subject: str, read: _Read, actions: Sequence[ActionRecord], tests_presence: bool) -> Iterator[str]:
    shapes = {action.name: Shape.of(action.input_schema) for action in actions}
    missing = {name: fault for name, shape in shapes.items() if (fault := _missing_field(read, shape))}
    faults = {name: fault for name, shape in shapes.items() if (fault := _impossible_value(read, shape))} | missing
    # A rule for several actions may well test for a field, or for a value, that only some of them have.
    if len(faults) < len(shapes):
        faults = {} if tests_presence else missing
    if faults:
        yield f"For {listed(faults)}, {subject} {next(iter(faults.values()))}"


def _shape_of(workspace: Workspace, variable: str) -> Shape:
    def compute() -> Shape:
        if variable == "call":
            action = {"type": "string", "enum": [*workspace.actions, *workspace.agents]}
            return Shape.of({"type": "object", "properties": {"action": action, "input": {}}})
        if variable == "calls":
            return Shape.of({"type": "array"})
        # A call through the Actions API has no agent.
        names = [*workspace.users] if variable == "user" else [*workspace.agents, ""]
        return Shape.of({"type": "string", "enum": names})

    return workspace.remember(("shape", variable), compute)


def _missing_field(read: _Read, shape: Shape) -> str | None:
    for depth, field in enumerate(read.fields):
        if shape.lacks(field):
            known = f" It has {listed(shape.names)}." if shape.names else f" It is {shape.kind} and has no fields."
            hint = suggestion(field, shape.names) or known
            return f"reads {read.spelled(depth + 1)}, which {read.spelled(depth)} lacks.{hint}"
        shape = shape.field(field)
    return None


def _impossible_value(read: _Read, variable: Shape) -> str | None:
    shape = reduce(Shape.field, read.fields, variable)
    for value in read.compared_with:
        start = f"compares {read.spelled()} with {value!r}"
        if not shape.has_type_of(value):
            return f"{start}, but it is {shape.kind}. Correct the value or its quotes."
        if read.for_equality and shape.choices is not None and value not in shape.choices:
            hint = suggestion(str(value), (choice for choice in shape.choices if isinstance(choice, str)))
            return f"{start}, which it never is.{hint or f' It is one of {listed(shape.choices)}.'}"
    return None


def unknown_in(text: str) -> tuple[list[str], list[str]]:
    """Returns the variables and the functions that the condition uses and that are not available in a rule's `when`."""
    usage = _usage(text)
    return usage.unknown_names, usage.unknown_functions


@lru_cache(maxsize=16_384)
def _usage(text: str) -> _Usage:
    program, tokens = compile_condition(text), cel_tokens.tokenize(text)
    declared = [(m.arguments[0][0], tokens[m.start - 1]) for m in cel_tokens.macros(tokens) if m.arguments[0]]
    bound = {name for name, _ in declared}
    call_variables = bound - {name for name, source in declared if source != "calls"}
    checked = sorted({"input", "user", "agent", "calls"} - bound | call_variables)
    reads = (_read(tokens, place) for name in checked for place in cel_tokens.uses(tokens, name))
    return _Usage(
        unknown_names=sorted(set(program.variables()) - {*VARIABLES, *_BUILT_IN_NAMES, *bound}),
        # The library lists operators too, under names such as `_>_` and `@in`.
        unknown_functions=[name for name in program.functions() if name.isidentifier() and name not in FUNCTIONS],
        reads=list(dict.fromkeys(reads)),
        call_variables=frozenset(call_variables),
        tests_presence="has" in tokens or "in" in tokens,
    )


def _read(tokens: Sequence[str], place: int) -> _Read:
    def at(index: int) -> str | None:
        return tokens[index] if 0 <= index < len(tokens) else None

    fields, end = list[str](), place
    while True:
        dotted = cel_tokens.fields_after(tokens, end)
        fields, end = [*fields, *dotted], end + 2 * len(dotted)
        if not (at(end + 1) == "[" and at(end + 3) == "]" and isinstance(key := _literal(at(end + 2)), str)):
            break
        fields, end = [*fields, key], end + 3
    operator, operands = at(end + 1), list[str | None]()
    if at(place - 1) in _BOUNDARIES and operator in _COMPARISONS and at(end + 3) in _BOUNDARIES:
        operands = [at(end + 2)]
    elif at(place - 1) in _BOUNDARIES and operator == "in" and at(end + 2) == "[":
        inside = tokens[end + 3 : tokens.index("]", end)]
        operands = [*inside[::2]] if set(inside[1::2]) <= {","} else []
    elif at(place - 1) in _COMPARISONS and at(place - 3) in _BOUNDARIES and at(end + 1) in _BOUNDARIES:
        operator, operands = at(place - 1), [at(place - 2)]
    values = tuple(value for value in map(_literal, operands) if value is not None)
    return _Read(tokens[place], tuple(fields), values, operator in ("==", "!=", "in"))


def _literal(token: str | None) -> Any:
    """The value of plain text, a number or a truth value. None for any other token."""
    if token and token[0] in "'\"":
        return token[1:-1] if "\\" not in token and token[:3] != token[0] * 3 else None
    with suppress(ValueError):
        return json.loads(token or "", parse_constant=lambda name: None)
    return None
