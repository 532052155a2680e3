"""`@gate.guard`."""

import asyncio
import inspect
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Event
from typing import Annotated

import httpx2
import pytest
from pydantic import Field

from sayso import AsyncClient, Client
from sayso.errors import CallDenied, CallPending, CallRefused, Invalid
from tests.support import eventually
from tests.support.manual import blocks
from tests.support.outside import Outside


@pytest.fixture
def caller(ws):
    return Outside(ws).caller


@pytest.fixture
def gate(caller):
    with Client(caller.url(), caller.key) as client:
        yield client.gateway("coder")


def register(ws, gate, *asked):
    actions = gate.catalog_entries()
    agent = {"name": "coder", "type": "external", "actions": [action["name"] for action in actions]}
    rules = [{"name": name, "action": name, "requiresApproval": True} for name in asked]
    ws.apply(actions=actions, agents=[agent], toolPolicy=rules)


def pending(ws):
    return eventually(lambda: ws.admin.items("/agent/approvals", status="pending"), "an approval")[0]


def outcomes(ws):
    steps = ws.admin.items(f"/runs/{ws.admin.items('/runs')[0]['id']}/steps", type="Actions")
    return [(step["status"], step["output"]) for step in steps]


def test_the_manuals_example(ws, monkeypatch, capsys):
    for name, value in ws.admin.env.items():
        monkeypatch.setenv(name, value)
    exec(*blocks("gateway-clients.md", "python"), {})
    printed = capsys.readouterr().out
    assert printed.startswith("Paid 900 cents for A-1.") and printed.endswith(f"/approvals/{pending(ws)['id']}\n")


def test_a_function_keeps_its_signature_and_reports_what_came_of_it(ws, gate):
    @gate.guard(risk_level="medium")
    def divide(a: int, /, b: int = 2, *, ctx=None) -> float:
        """Divide a by b."""
        return a / b

    register(ws, gate)
    [entry] = gate.catalog_entries()
    assert (entry["description"], entry["riskLevel"], entry["inputSchema"]["required"]) == (
        "Divide a by b.",
        "medium",
        ["a"],
    )
    assert str(inspect.signature(divide)) == "(a: int, /, b: int = 2, *, ctx=None) -> float"

    assert divide(3, ctx=object()) == divide(3) == 1.5
    with pytest.raises(ZeroDivisionError):
        divide(1, b=0)
    with pytest.raises(CallRefused) as refusal:
        divide("one")
    with pytest.raises(Invalid, match="a cannot be sent as JSON"):
        divide(object())

    assert refusal.value.code == "invalid_input"
    assert outcomes(ws) == [("succeeded", 1.5)] * 2 + [("failed", "ZeroDivisionError: division by zero")]


def test_a_call_that_timed_out_is_joined_and_runs_once_with_the_amended_input(ws, gate):
    booked = []

    @gate.guard(timeout=0)
    def book(day: date, *guests: str, seats: int = 2, **extras):
        booked.append((day, guests, seats, extras))

    register(ws, gate, "book")
    with pytest.raises(CallPending) as waiting:
        book(date(2030, 1, 1), "Ana", view=True)
    approval = pending(ws)
    assert approval["input"] == {"day": "2030-01-01", "guests": ["Ana"], "seats": 2, "view": True}
    assert str(waiting.value).endswith(f"/w/{ws.path}/approvals/{approval['id']}") and booked == []

    ws.admin.decide_approval(approval["id"], amendedInput={"day": "2030-01-02", "guests": ["Ana", "Ben"]})
    assert gate.get(waiting.value.call.id, wait=20).status == "ready"
    book(date(2030, 1, 1), "Ana", view=True)

    assert booked == [(date(2030, 1, 2), ("Ana", "Ben"), 2, {})]


@pytest.mark.parametrize("kind", [Client, AsyncClient])
async def test_an_async_function_waits_for_its_decision_without_blocking_the_loop(ws, caller, kind):
    gate, paid = kind(caller.url(), caller.key).gateway("coder"), []

    @gate.guard
    async def pay(cents: int):
        paid.append(cents)
        return "Paid"

    async def decided(decision, cents):
        paying = asyncio.create_task(pay(cents))
        approval = await asyncio.to_thread(pending, ws)
        ws.admin.decide_approval(approval["id"], decision, note="Too much.")
        return await paying

    register(ws, gate, "pay")
    assert await decided("approved", 5) == "Paid"
    with pytest.raises(CallDenied, match="Too much"):
        await decided("denied", 500)
    assert paid == [5]


def test_equal_calls_that_overlap_in_one_process_each_run(ws, caller):
    ran, joined = [], Event()

    def note_a_wait(request):
        if request.method == "GET":
            joined.set()

    http = httpx2.Client(event_hooks={"request": [note_a_wait]}, timeout=60)
    gate = Client(caller.url(), caller.key, http=http).gateway("coder")

    @gate.guard
    def roll():
        assert joined.wait(30)
        ran.append(1)
        return len(ran)

    register(ws, gate)
    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(lambda _: roll(), range(2))) == [1, 2]


@pytest.mark.parametrize("result", [b"\xff", float("nan"), "x" * 9 * 2**20], ids=["bytes", "nan", "large"])
def test_a_result_that_json_cannot_carry_is_still_returned_and_reported(ws, gate, result):
    fetch = gate.guard(name="fetch")(lambda: result)
    register(ws, gate)
    assert fetch() is result
    assert [status for status, _ in outcomes(ws)] == ["succeeded"]


def test_reporting_a_result_neither_uses_it_up_nor_loses_it(ws, gate):
    rows = gate.guard(name="rows")(lambda: iter([1, 2]))
    nested = gate.guard(name="nested")(lambda: {"count": 2, "rows": [iter([1, 2])]})
    odd = gate.guard(name="odd")(lambda: {frozenset(): 1})
    register(ws, gate)

    assert (list(rows()), list(nested()["rows"][0]), odd()) == ([1, 2], [1, 2], {frozenset(): 1})
    assert [status for status, _ in outcomes(ws)] == ["succeeded"] * 3


def test_an_open_file_is_refused_as_an_argument_and_left_unread(ws, gate):
    upload, file = gate.guard(name="upload")(lambda file: file.read()), io.StringIO("Text")
    register(ws, gate)
    with pytest.raises(Invalid, match="file cannot be sent as JSON"):
        upload(file)
    assert file.read() == "Text"


def test_a_default_of_none_is_allowed_whatever_the_type_hint(ws, gate):
    @gate.guard
    def find(name: str = None, most: Annotated[int, Field(gt=0)] = None):  # noqa: RUF013
        return [name, most]

    register(ws, gate)
    assert (find(), find("Ana", 1)) == ([None, None], ["Ana", 1])
    with pytest.raises(CallRefused):
        find(most=0)


def test_what_cannot_be_guarded_is_refused_at_once():
    def lines():
        yield ""

    address = "http://127.0.0.1/v1/a/b", "sayso_key"
    with pytest.raises(TypeError, match="generator"):
        Client(*address).gateway("coder").guard(lines)
    with pytest.raises(TypeError, match="not async"):
        AsyncClient(*address).gateway("coder").guard(lambda: 1)
    with pytest.raises(ValueError, match="riks_level"):
        Client(*address).gateway("coder").guard(riks_level="high")(lambda: 1)


def test_a_function_that_times_out_runs_again_only_if_a_person_says_so(ws, gate):
    attempts = []

    @gate.guard(timeout_seconds=1)
    def pay(cents: int) -> str:
        attempts.append(cents)
        if len(attempts) == 1:
            raise TimeoutError
        return "paid"

    register(ws, gate)
    with pytest.raises(TimeoutError):
        pay(5)
    with ThreadPoolExecutor() as threads:
        again = threads.submit(pay, 5)
        question = pending(ws)
        assert (question["kind"], attempts) == ("retry", [5])
        ws.admin.decide_approval(question["id"])
        assert (again.result(), attempts) == ("paid", [5, 5])
