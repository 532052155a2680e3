import hashlib

import pytest

from sayso.api.audit import Head
from sayso.chain import ChainCheck, next_hash


def chain(*values):
    links, previous = [], ""
    for sequence, value in enumerate(values, 1):
        previous = next_hash(previous, value)
        links.append((sequence, previous, value))
    return links


A, B, C = WHOLE = chain(b"a", b"b", b"c")
REWRITTEN = chain(b"a", b"x", b"c")


def head(link):
    return Head(sequence=link[0], hash=link[1])


def test_a_hash_is_of_the_previous_hash_as_hex_and_then_the_bytes():
    first = hashlib.sha256(b"a").hexdigest()
    assert (A[1], B[1]) == (first, hashlib.sha256(f"{first}b".encode()).hexdigest())


@pytest.mark.parametrize(
    ("links", "saved", "end", "broken_at", "count"),
    [
        ([], None, None, None, 0),
        (WHOLE, None, None, None, 3),
        (WHOLE, head(B), head(C), None, 3),
        ([A, (2, B[1], b"x"), C], None, None, 2, 1),
        ([A, C], None, None, 2, 1),
        ([B, C], None, None, 1, 0),
        ([A, B, B, C], None, None, 3, 2),
        ([A, B], None, head(C), 3, 2),
        ([A, B], head(C), head(B), 3, 2),
        ([], head(A), None, 1, 0),
        (WHOLE, None, head(B), 3, 3),
        (REWRITTEN, None, head(C), 3, 3),
        (REWRITTEN, head(A), None, None, 3),
        (REWRITTEN, head(B), None, 2, 1),
    ],
)
def test_the_first_fault_is_named(links, saved, end, broken_at, count):
    check = ChainCheck(saved)
    for link in links:
        check.add(*link)
    verification = check.finish(end)
    assert (verification.broken_at, verification.count) == (broken_at, count)
    assert verification.ok == (broken_at is None) == (verification.reason is None)
