"""JSON at the edges, and users' schemas."""

import json
from decimal import Decimal

import pytest

from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import MASK
from sayso_domain.schemas.validation import compile_schema
from tests.support.evaluating import HERE, result_of

SECRET = {"writeOnly": True}
PIN = {"properties": {"pin": SECRET}}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}


@pytest.mark.parametrize(
    "schema",
    [
        PIN,
        {"properties": {"pin": {"$ref": "#/$defs/a~1b"}}, "$defs": {"a/b": SECRET}},
        {"properties": {"pin": {"$ref": "#hidden"}}, "$defs": {"a": SECRET | {"$anchor": "hidden"}}},
        {"properties": {"pin": {"$dynamicRef": "#hidden"}}, "$defs": {"a": SECRET | {"$dynamicAnchor": "hidden"}}},
        {"properties": {"pin": {"anyOf": [{"type": "null"}, SECRET]}}},
        {"allOf": [{"if": {"required": ["to"]}, "then": PIN}]},
        {"dependentSchemas": {"to": PIN}},
        DRAFT_7 | {"dependencies": {"to": PIN, "pin": ["to"]}},
        {"properties": {"to": {}}, "additionalProperties": SECRET},
        {"properties": {"to": {}}, "unevaluatedProperties": SECRET},
        {"patternProperties": {"^p": SECRET}},
        {"properties": {"pin": {"type": "string"}}, "patternProperties": {"^p": SECRET}},
    ],
)
def test_a_write_only_key_is_masked_however_the_schema_says_it(schema):
    assert compile_schema(schema).masked({"to": "ben", "pin": "HUSH"}) == {"to": "ben", "pin": MASK}


@pytest.mark.parametrize(
    ("schema", "shown"),
    [
        ({"items": SECRET}, [MASK, MASK]),
        ({"prefixItems": [{}, SECRET]}, ["a", MASK]),
        (DRAFT_7 | {"items": [SECRET]}, [MASK, "b"]),
        ({"contains": SECRET}, [MASK, MASK]),
    ],
)
def test_write_only_items_are_masked(schema, shown):
    assert compile_schema(schema).masked(["a", "b"]) == shown


def test_a_validation_error_names_the_place_and_not_the_value():
    error = result_of(compile_schema({"properties": {"pin": {"maxLength": 2}}}).validation_error(HERE, {"pin": "HUSH"}))
    assert error.startswith("pin: ")
    assert "HUSH" not in error


@pytest.mark.parametrize("schema", [{"type": "thing"}, {"$ref": "#/nowhere"}, {"pattern": "(a"}])
def test_a_schema_that_cannot_be_used_is_refused(schema):
    with pytest.raises(Invalid, match="not a usable JSON Schema"):
        compile_schema(schema)


@pytest.mark.parametrize("text", ["", "NaN", "1e999", '"\\u0000"', '{"\\u0000": 1}', '"\\ud800"', "[" * 65 + "]" * 65])
def test_what_cannot_be_kept_exactly_is_refused(text):
    with pytest.raises(Invalid):
        jsontext.parse(text)


def test_what_must_be_kept_is_repaired():
    assert jsontext.repaired({"a\x00": ["\ud800", float("nan"), 1]}) == {"a\ufffd": ["\ufffd", None, 1]}


@pytest.mark.parametrize(
    ("left", "right", "equal"),
    [(1, 1.0, True), ({"a": 1, "b": 2}, {"b": 2, "a": 1}, True), ([1], [True], False), (2**53 + 1, 2.0**53, False)],
)
def test_equality_is_that_of_json(left, right, equal):
    assert jsontext.equal(left, right) == (jsontext.canonical(left) == jsontext.canonical(right)) == equal


@pytest.mark.parametrize("value", ["x" * 999, "\x01é🙂" * 500, {"a": ['"'] * 500}], ids=["plain", "wide", "object"])
def test_a_cut_value_fits_and_says_so(value):
    cut = jsontext.cut(value, 200)
    assert len(jsontext.dumps(cut).encode()) <= 200
    assert "[cut: " in cut
    assert jsontext.cut(value, 10_000) is value


@pytest.mark.parametrize(
    "number",
    ["2.123456789012345678", "9007199254740993.0", "1e-400", "123456789012345678e-2", "1e-99999999999999999999"],
)
def test_a_number_that_would_be_rounded_is_refused(number):
    with pytest.raises(Invalid, match="more digits"):
        jsontext.parse(f'{{"amounts": [{number}]}}')


@pytest.mark.parametrize(
    "text", ["0.30000000000000004", "1.50000000000000000000", "1e-300", str(10**30 + 1), '"2.123456789012345678"']
)
def test_a_long_number_that_is_kept_exactly_is_read(text):
    assert json.loads(jsontext.dumps(jsontext.parse(text)), parse_float=Decimal) == json.loads(
        text, parse_float=Decimal
    )
