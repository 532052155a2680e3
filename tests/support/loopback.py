"""An HTTP server on loopback that plays whatever sayso calls: tools, models, webhooks."""

import asyncio
import json
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Self

from aiohttp import web

from tests.support.background import complete
from tests.support.waiting import eventually


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # What follows the endpoint's URL, still escaped.
    query: dict[str, str]
    headers: Mapping[str, str]  # Names in any case.
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def input(self) -> Any:
        """An action's input: the body, or for GET the query."""
        return self.json if self.body else self.query


@dataclass(frozen=True)
class Response:
    """Text and bytes go as they are, any other body as JSON."""

    status: int = 200
    body: Any = b""
    headers: dict[str, str] = field(default_factory=dict)


HANG_UP = Response(status=-1)
"""Closes the connection with no answer."""


class Latch:
    """An answer that blocks each caller until `open()` is called, and then returns `answer`."""

    def __init__(self, answer: Any = None) -> None:
        self.answer = {"ok": True} if answer is None else answer
        self.arrivals: list[Any] = []
        self._opened = threading.Event()

    def wait_for_callers(self, count: int = 1) -> None:
        eventually(lambda: len(self.arrivals) >= count, f"{count} call(s) at the latch", timeout=60)

    def open(self) -> None:
        self._opened.set()

    def __call__(self, asked: Any) -> Any:
        self.arrivals.append(asked)
        self._opened.wait()
        return self.answer


class Endpoint:
    """Records each request in `requests`, and replies with `answer`, which can be replaced at any time.

    It is JSON, a `Response`, a `Latch`, or a function of the request that returns one of them. A function may block.
    """

    def __init__(self, url: str, answer: Any) -> None:
        self.url = url
        self.answer = answer
        self.requests: list[Request] = []

    @property
    def inputs(self) -> list[Any]:
        return [request.input for request in self.requests]


class Loopback:
    """Leaving the context opens every latch, and raises what an answering function raised, if any did."""

    def __init__(self, port: int = 0) -> None:
        self._port = port
        self._endpoints: list[Endpoint] = []
        self._latches: set[Latch] = set()
        self._failures: list[Exception] = []
        self._closing = False
        self._threads = ThreadPoolExecutor(512, "loopback")

    def __enter__(self) -> Self:
        complete(self._listen())
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        for latch in list(self._latches):
            latch.open()
        complete(self._runner.cleanup())
        self._threads.shutdown(wait=False)
        if self._failures:
            raise self._failures[0]

    def endpoint(self, answer: Any = None) -> Endpoint:
        """A new URL, which also takes every path below it. By default it answers `{"ok": true}`."""
        url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/{len(self._endpoints)}"
        self._endpoints.append(Endpoint(url, {"ok": True} if answer is None else answer))
        return self._endpoints[-1]

    def resolve(self, answer: Any | Callable[[Any], Any], asked: Any) -> Any:
        """Call functions and pass latches until a plain answer is left."""
        while callable(answer):
            if isinstance(answer, Latch):
                self._latches.add(answer)
                if self._closing:
                    answer.open()
            answer = answer(asked)
        return answer

    async def _listen(self) -> None:
        app = web.Application(client_max_size=64 * 2**20)
        app.router.add_route("*", r"/{endpoint:\d+}{rest:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()

    async def _handle(self, incoming: web.Request) -> web.Response:
        number = incoming.match_info["endpoint"]
        endpoint = self._endpoints[int(number)]
        path = incoming.rel_url.raw_path.removeprefix(f"/{number}")
        request = Request(incoming.method, path, dict(incoming.query), incoming.headers, await incoming.read())
        endpoint.requests.append(request)
        try:
            answer = await asyncio.wrap_future(self._threads.submit(self.resolve, endpoint.answer, request))
        except Exception as failure:
            self._failures.append(failure)
            raise
        response = answer if isinstance(answer, Response) else Response(body=answer)
        if response is HANG_UP:
            if incoming.transport:
                incoming.transport.abort()
            return web.Response()
        body, kind = response.body, "text/plain; charset=utf-8"
        if not isinstance(body, str | bytes):
            body, kind = json.dumps(body), "application/json"
        return web.Response(status=response.status, body=body, headers={"Content-Type": kind} | response.headers)
