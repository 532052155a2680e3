"""External agents that time out, repeat themselves and die. Each wants one call, in a session of its own."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from tests.chaos.proxy import Proxy
from tests.chaos.shop import ERRANDS, PROPOSED, Call

SETTLED = ("succeeded", "failed", "refused", "denied", "unknown")


class OutsideAgent:
    def __init__(self, proxy: Proxy, agent: str, session: str, chance: random.Random, ledger: list[Call]) -> None:
        self._proxy, self._chance, self._ledger = proxy, chance, ledger
        self._path, self._session = f"/gateway/{agent}", session
        self._request = {"tool": ERRANDS[agent].tool, "input": PROPOSED, "session": session}
        self._request |= {"callId": "only"} if chance.random() < 0.5 else {}
        self.answers: list[Any] = []

    async def begin(self) -> Any:
        """Gives the call. It cannot settle before it is approved, so these requests may be cut off at any moment."""
        await asyncio.gather(*(self._time_out() for _ in range(self._chance.randint(1, 3))))
        return await self._ask(wait=0)

    async def finish(self, decide: Callable[[str], Awaitable[None]]) -> None:
        """Asks again until the call has settled. `decide` is given each approval that it waits for."""
        call = self.answers[-1]
        while call["status"] not in SETTLED:
            for wait in call["waitingOn"]:
                await decide(wait["id"])
            if call["status"] == "allowed":
                self._ledger.append(Call(call["runId"], call["tool"], call["input"], call["id"], time.monotonic()))
                # Otherwise the agent dies with the work done, and its successor knows nothing of that.
                if self._chance.random() < 0.75:
                    await self._proxy.insist("POST", f"{self._path}/calls/{call['id']}/result", {"result": "done"})
                    return
            if self._chance.random() < 0.3:
                await asyncio.sleep(self._chance.uniform(0, 3))  # It has died, and is starting again.
            # Without a callId, an answer that is dropped after sayso has sent it counts as sent.
            if "callId" in self._request and self._chance.random() < 0.5:
                await self._time_out()
            call = await self._ask(wait=3)

    async def end(self) -> str:
        """Gives the status of the session's run."""
        return (await self._proxy.insist("POST", f"{self._path}/end", {"session": self._session}))[1]["status"]

    async def _ask(self, wait: float) -> Any:
        _, call = await self._proxy.insist("POST", f"{self._path}/calls?wait={wait}", self._request)
        self.answers.append(call)
        return call

    async def _time_out(self) -> None:
        """An answer that does come in time is noted and not acted on, as if the agent had died on reading it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._chance.choice([0.005, 0.05, 0.5])):
                await self._ask(wait=5)
