"""One address for all replicas. Like a proxy, it moves on when a connection is refused, before anything was sent."""

import asyncio
import itertools
import re
from collections import Counter
from collections.abc import Container
from typing import Any

import aiohttp

from tests.support import Caller
from tests.support.deployment import SERVICE_BY_SEGMENT


class Proxy:
    """Made and used on the harness's event loop."""

    def __init__(self, caller: Caller, *, keep_alive: bool = False) -> None:
        self.failures: Counter[tuple[int | str, str]] = Counter()
        """Each request that did not succeed, by its status or error and what it was."""
        self._caller = caller
        self._turns = itertools.count()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=not keep_alive),
            headers=caller.headers,
            timeout=aiohttp.ClientTimeout(total=45),
        )

    async def close(self) -> None:
        await self._session.close()

    async def insist(self, method: str, path: str, body: Any = None, *, final: Container[int] = ()) -> tuple[int, Any]:
        """Repeats the request until it succeeds or has a `final` status."""
        pause = 0.2
        while True:
            try:
                status, answer = await self._send(method, path, body)
                if status < 300 or status in final:
                    return status, answer
                failure: int | str = status
                detail = answer["error"]["message"]
            except (aiohttp.ClientError, TimeoutError) as error:
                failure, detail = type(error).__name__, ""
            self.failures[failure, re.sub(r"[0-9a-f-]{36}|\?\S*", "", f"{method} {path} {detail}")] += 1
            await asyncio.sleep(pause)
            pause = min(pause * 2, 3)

    async def _send(self, method: str, path: str, body: Any) -> tuple[int, Any]:
        service = SERVICE_BY_SEGMENT.get(re.split("[/?]", path)[1], "catalog")
        replicas = self._caller.deployment.of(service)
        first = next(self._turns) % len(replicas)
        for replica in replicas[first:] + replicas[:first]:
            # A process that has begun to start or to stop is still tried: the proxy would not know.
            if not replica.frozen:
                try:
                    async with self._session.request(method, self._caller.url(path, replica), json=body) as response:
                        return response.status, await response.json()
                except aiohttp.ClientConnectorError:
                    continue
        raise aiohttp.ClientConnectionError(f"No replica of {service} is up")
