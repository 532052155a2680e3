"""What every release's dump holds: a workspace with a run paused on each kind of wait. Also the plug-in it names."""

import asyncio
import os
from pathlib import Path

import sayso

WORKSPACE = "acme/paused"
SECRET = "a-secret-for-the-dumps-and-nothing-else"
KEY = "sayso_a-key-for-the-dumps-and-nothing-else"
LEDGER = "TEST_LEDGER"
HANGS = "TEST_WIRE_HANGS"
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
    with Path(os.environ[LEDGER]).open("a") as ledger:
        print(to, file=ledger)
    if os.environ.get(HANGS):
        await asyncio.Event().wait()
    return {"sent": to}


def environment(ledger: Path) -> dict[str, str]:
    return {"SAYSO_SECRET": SECRET, "SAYSO_PLUGINS": __name__, LEDGER: str(ledger)}
