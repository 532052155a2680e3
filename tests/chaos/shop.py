"""A workspace in which every call needs a say-so or room in a budget, and the ledger that its tools keep."""

import random
import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from tests.chaos import spending
from tests.support import Request, Response, Workspace, call, propose, say, step

PROPOSED = {"cents": spending.CENTS}
IDEMPOTENT = {"reserve"}


@dataclass(frozen=True)
class Errand:
    """What an agent does: it makes one call, behind these gates in this order."""

    tool: str
    gates: tuple[str, ...]
    external: bool = False


ERRANDS = {
    "planner": Errand("refund", ("plan",)),
    "amended": Errand("refund", ("plan",)),
    "asker": Errand("wire", ("call",)),
    "repeater": Errand("reserve", ("call",)),
    "careful": Errand("wire", ("plan", "call")),
    "spender": Errand(spending.TOOL, ()),
    "careful-spender": Errand(spending.TOOL, ("plan",)),
    "outsider": Errand("wire", ("call",), external=True),
    "doer": Errand("shell", ("call",), external=True),  # It carries the call out itself, and writes it in the ledger.
}
RELEASED_ERRANDS = [name for name, errand in ERRANDS.items() if not (errand.external or errand.tool == spending.TOOL)]


@dataclass(frozen=True)
class Call:
    run_id: str
    tool: str
    input: Any
    key: str
    at: float


def open_shop(ws: Workspace, seed: int = 0) -> list[Call]:
    """Fills the workspace with what release 0.1.0 has too, and gives the ledger."""
    ledger: list[Call] = []

    def serve(tool: str, request: Request) -> Response | dict[str, bool]:
        headers = request.headers
        ledger.append(Call(headers["Sayso-Run-Id"], tool, request.input, headers["Idempotency-Key"], time.monotonic()))
        time.sleep(pauses.uniform(0, 0.3))  # So that a crash finds calls in flight.
        return Response(status=400) if spending.fails(tool, headers["Sayso-Run-Id"]) else {"ok": True}

    pauses = random.Random(seed)
    urls = {
        tool: ws.loopback.endpoint(partial(serve, tool)).url for tool in ("refund", "wire", "reserve", spending.TOOL)
    }
    ws.apply(
        users=[{"name": "admin", "admin": True, "viaKafka": True}],
        actions=[{"name": tool, "http": {"url": url}, "idempotent": tool in IDEMPOTENT} for tool, url in urls.items()],
        toolPolicy=[_asks("wire"), _asks("reserve")],
        models=[{"name": name, "provider": "scripted", "turns": _turns(name)} for name in ERRANDS],
        agents=[_agent(name) for name in RELEASED_ERRANDS],
    )
    return ledger


def widen_shop(ws: Workspace) -> None:
    """Adds the budget and the external agents."""
    ws.apply(
        actions=[{"name": "shell", "caller": True, "timeoutSeconds": 3}],
        toolPolicy=[_asks("shell")],
        budgets=[spending.BUDGET],
        agents=[_agent(name) for name in ERRANDS],
    )


def _asks(tool: str) -> dict[str, Any]:
    return {"name": tool, "action": tool, "requiresApproval": True}


def _agent(name: str) -> dict[str, Any]:
    errand = ERRANDS[name]
    return {
        "name": name,
        **({"type": "external"} if errand.external else {"model": name}),
        "actions": [errand.tool],
        "requirePlanMode": "plan" in errand.gates,
        "planExecution": "direct" if name == "amended" else "model",
        "acceptsSkills": "All",
    }


def _turns(agent: str) -> list[dict[str, Any]]:
    errand = ERRANDS[agent]
    plan = [propose(step(errand.tool, **PROPOSED))] if "plan" in errand.gates else []
    return [*plan, *([] if agent == "amended" else [call(errand.tool, PROPOSED)]), say("Done")]
