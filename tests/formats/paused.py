"""What every release's dump holds: a workspace with a run paused on each kind of wait that 0.1.0 had.

This is also the plug-in module that the dumps' actions name. Each action writes its effect to a ledger.
"""

import asyncio
import os
from pathlib import Path

import sayso

WORKSPACE = "acme/paused"
SECRET = "a-secret-for-the-dumps-and-nothing-else"
KEY = "sayso_a-key-for-the-dumps-and-nothing-else"
LEDGER = "TEST_LEDGER"
HANGS = "TEST_WIRE_HANGS"
HIDDEN = "a-write-only-payee"
# What each agent's run waits on. The agent is named for it, and so is the input of its call.
WAITS = {
    "plan": "plan",
    "call": "approval",
    "retry": "approval",
    "question": "question",
    "client": "clientTool",
    "parent": "approval",
}


@sayso.action
async def wire(ctx: sayso.ActionContext, to: str) -> dict[str, str]:
    _write(to)
    if os.environ.get(HANGS):
        await asyncio.Event().wait()
    return {"sent": to}


@sayso.action
async def pay(ctx: sayso.ActionContext, to: str, cents: int) -> dict[str, str | int]:
    _write("pay", to, cents)
    return {"cents": cents} if to == HIDDEN else {"to": to, "cents": cents}


@sayso.action
async def take_back(ctx: sayso.ActionContext, to: str, cents: int) -> None:
    _write("take_back", to, cents)


def _write(*words: object) -> None:
    with Path(os.environ[LEDGER]).open("a") as ledger:
        print(*words, file=ledger)


def environment(ledger: Path) -> dict[str, str]:
    return {"SAYSO_SECRET": SECRET, "SAYSO_PLUGINS": __name__, LEDGER: str(ledger)}
