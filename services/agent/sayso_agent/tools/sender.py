"""Makes one attempt at a call. Whether to make another is for the run to decide, from the kind of the outcome."""

import asyncio
import importlib
import logging
import pkgutil
from collections.abc import Awaitable
from typing import Protocol

from sayso.errors import Invalid
from sayso.plugins import ActionContext
from sayso_agent.tools import kinds
from sayso_agent.tools.call import Call, Resources
from sayso_agent.tools.outcomes import Outcome
from sayso_agent.tools.results import failure_outcome, timed_out
from sayso_domain.catalog.records import AgentRecord
from sayso_domain.catalog.workspace import Workspace

HAND_OVER_SECONDS = 600

log = logging.getLogger(__name__)


class Sender(Protocol):
    """Neither `send` nor `hand_over` raises, except to be cancelled."""

    async def send(self, call: Call) -> Outcome: ...

    async def hand_over(
        self, workspace: Workspace, agent: AgentRecord, task: str, context: ActionContext
    ) -> Outcome: ...

    async def close(self) -> None: ...


class Tools:
    """The `Sender` that reaches the real tools."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        names = (module.name for module in pkgutil.iter_modules(kinds.__path__))
        self._kinds = {name: importlib.import_module(f"{kinds.__name__}.{name}") for name in names}

    async def send(self, call: Call) -> Outcome:
        if (kind := self._kinds.get(call.action.kind)) is None:
            return failure_outcome("unsent", f"sayso does not itself carry out {call.action.kind} actions.")
        seconds = None if getattr(kind, "HAS_OWN_TIMEOUT", False) else call.action.timeout_seconds
        return await _attempt(kind.send(call, self._resources), seconds)

    async def hand_over(self, workspace: Workspace, agent: AgentRecord, task: str, context: ActionContext) -> Outcome:
        """Gives a proxy agent's task to its remote agent. The result is that agent's answer, as text."""
        if agent.remote is None:
            return failure_outcome("failed", f"Agent {agent.name!r} is not a proxy agent.")
        try:
            headers = self._resources.keyring.reveal_all(workspace, agent.remote.headers)
        except Invalid as error:
            return failure_outcome("unsent", error.message)
        try:
            remote = await asyncio.to_thread(importlib.import_module, "sayso_agent.tools.remote")
        except Exception as error:
            return failure_outcome("unsent", f"The A2A SDK could not be loaded: {error}")
        seconds = agent.limits.max_seconds or HAND_OVER_SECONDS
        return await _attempt(remote.hand_over(self._resources.egress, agent.remote, headers, task, context), seconds)

    async def close(self) -> None:
        await self._resources.mcp.close()


async def _attempt(work: Awaitable[Outcome], seconds: float | None) -> Outcome:
    try:
        if seconds is None:
            return await work
        async with asyncio.timeout(seconds):
            return await work
    except TimeoutError:
        return timed_out(seconds or 0)
    except Exception as error:
        # Only the type is logged, because the message may quote a header or the input.
        log.error("A call ended in an unforeseen %s.", type(error).__name__)
        return failure_outcome("unknown", f"The call ended in an unforeseen {type(error).__name__}.")
