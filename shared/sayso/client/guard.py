"""`@gate.guard`: a function that runs only when the gateway allows it."""

import asyncio
import inspect
import logging
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial, wraps
from typing import Any

from pydantic_core import to_jsonable_python

from sayso import limits
from sayso.api.gateway import Call
from sayso.catalog.document import Action
from sayso.client.call_routes import CallRoutes
from sayso.client.flows import Awaiting, Blocking, Flow
from sayso.client.signatures import InputSignature, without_iterators
from sayso.errors import CallDenied, CallFailed, CallPending, CallRefused, Invalid, SaysoError, TooLarge
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json

log = logging.getLogger(__name__)

_POLL_SECONDS = 10
# Each call that waits holds a thread, so the event loop's own small pool would soon be full.
_threads = ThreadPoolExecutor(1000, thread_name_prefix="sayso-guard")


class Guard:
    def __init__(
        self,
        routes: CallRoutes,
        function: Callable[..., Any],
        name: str | None,
        timeout: float | None,
        exclude: Collection[str],
        action_fields: Mapping[str, Any],
    ) -> None:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{function.__name__} is a generator, so it has no result to report. Return a list.")
        self._routes, self._function, self._timeout = routes, function, timeout
        self._signature = InputSignature(function, exclude)
        self.name = name or function.__name__
        self._fields = {"name": self.name, "description": inspect.getdoc(function) or "", "caller": True}
        self._fields |= action_fields
        Action.model_validate(self._fields)
        self._carried_out: deque[str] = deque(maxlen=1000)

    def catalog_entry(self) -> Json:
        action = Action.model_validate({"input_schema": self._signature.schema()} | self._fields)
        return action.model_dump(mode="json", exclude_unset=True)

    def wrap(self, driver: Blocking | Awaiting) -> Callable[..., Any]:
        if inspect.iscoroutinefunction(self._function):
            return self._wrap_async(driver.complete if isinstance(driver, Awaiting) else partial(_in_threads, driver))
        if isinstance(driver, Awaiting):
            raise TypeError(f"{self.name} is not async, so it needs the gateway of a `Client`, not an `AsyncClient`.")
        return self._wrap_blocking(driver.complete)

    def _wrap_blocking(self, complete: Callable[[Flow[Any]], Any]) -> Callable[..., Any]:
        @wraps(self._function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            arguments = self._signature.bind(args, kwargs)
            call = complete(self._decision(self._signature.input_of(arguments)))
            if call.status != "allowed":
                return call.result
            try:
                self._signature.update(arguments, call.input)
                result = self._function(*arguments.args, **arguments.kwargs)
            except TimeoutError:
                raise  # The function may have had its effect. With no report, the outcome becomes unknown.
            except Exception as error:
                complete(self._report(call, "error", _described(error)))
                raise
            complete(self._report(call, "result", result))
            return result

        return guarded

    def _wrap_async(self, complete: Callable[[Flow[Any]], Awaitable[Any]]) -> Callable[..., Any]:
        @wraps(self._function)
        async def guarded(*args: Any, **kwargs: Any) -> Any:
            arguments = self._signature.bind(args, kwargs)
            call = await complete(self._decision(self._signature.input_of(arguments)))
            if call.status != "allowed":
                return call.result
            try:
                self._signature.update(arguments, call.input)
                result = await self._function(*arguments.args, **arguments.kwargs)
            except TimeoutError:
                raise
            except Exception as error:
                await complete(self._report(call, "error", _described(error)))
                raise
            await complete(self._report(call, "result", result))
            return result

        return guarded

    def _decision(self, input: Json) -> Flow[Call]:
        """Returns the call once it is allowed, or once it has succeeded elsewhere.

        It has no `callId`, so that a restarted program joins the call that it had made. It waits by polling with GET,
        which does not claim the call, so after an interrupted wait the function is known not to have run.
        """
        deadline = time.monotonic() + (math.inf if self._timeout is None else self._timeout)
        call = yield from self._routes.call(self.name, input)
        while call.status != "allowed":
            # This request joined an identical call that overlapped with it in this process. That call is done, but this
            # one has yet to run.
            is_anothers = call.status in ("succeeded", "failed") and call.id in self._carried_out
            if call.settled and not is_anothers:
                return _unless_unsuccessful(call)
            if is_anothers or call.status == "ready":
                call = yield from self._routes.call(self.name, input)
            elif (left := deadline - time.monotonic()) > 0:
                call = yield from self._routes.get(call.id, min(left, _POLL_SECONDS))
            else:
                raise CallPending(call.describe(self._routes.console_url), call)
        self._carried_out.append(call.id)
        return call

    def _report(self, call: Call, kind: str, value: Any) -> Flow[None]:
        """Reports the outcome. The function has run, so its caller gets the outcome even if sayso cannot be reached."""
        try:
            try:
                as_json = to_jsonable_python(without_iterators(value, repr), fallback=repr)
                yield from self._routes.report(call.id, {kind: as_json})
            except (Invalid, TooLarge, ValueError, TypeError, RuntimeError):
                yield from self._routes.report(call.id, {kind: jsontext.storable(repr(value)[: limits.RESULT_BYTES])})
        except SaysoError as error:
            log.warning("%s ran, but sayso was not told, so its outcome will be unknown: %s", self.name, error)


def _unless_unsuccessful(call: Call) -> Call:
    if call.status == "succeeded":
        return call
    kind = {"refused": CallRefused, "denied": CallDenied}.get(call.status, CallFailed)
    raise kind(call.message or call.status, call)


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


async def _in_threads(driver: Blocking, flow: Flow[Any]) -> Any:
    """Performs one effect at a time in a thread, so that a cancelled task makes no further request."""
    answer = None
    while True:
        try:
            effect = flow.send(answer)
        except StopIteration as end:
            return end.value
        answer = await asyncio.get_running_loop().run_in_executor(_threads, driver.complete, _only(effect))


def _only(effect: Any) -> Flow[Any]:
    return (yield effect)
