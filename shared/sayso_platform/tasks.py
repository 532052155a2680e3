"""Group commit, background tasks, and retrying during an outage."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from tenacity import RetryCallState, retry, retry_if_exception_type, wait_exponential_jitter

from sayso.errors import Unavailable

Item = TypeVar("Item")
Result = TypeVar("Result")

log = logging.getLogger(__name__)

_BUSY_BATCH = 3
_LONGEST_PAUSE_SECONDS = 0.02


def pause_under_load(batch_size: int, seconds_taken: float) -> float:
    """Returns how long to let the next batch grow. Like `commit_delay` in Postgres, it applies only under load.

    Each batch has a fixed cost, so a busy process gets more done with fewer and larger ones. The pause is no longer
    than the last batch took, and so is short while the process has time to spare.
    """
    return min(seconds_taken, _LONGEST_PAUSE_SECONDS) if batch_size >= _BUSY_BATCH else 0


class Batcher(Generic[Item, Result]):
    """Group commit: items that are ready at the same moment share one call of `work`, with no added wait when idle.

    `work` returns a result or an exception for each item. If it raises Unavailable, the whole batch fails. If it raises
    anything else, each item is tried by itself, so that one bad item does not fail the others. An item never joins a
    batch that began before it was submitted.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], Awaitable[Sequence[Result | Exception]]],
        most: int = 500,
        pause_seconds: float = 0,
    ) -> None:
        """With `pause_seconds`, every batch that was not full is followed by that pause, even without load."""
        self._pause_seconds = pause_seconds
        self._work = work
        self._most = most
        self._ready: deque[tuple[Item, asyncio.Future[Result]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    def submit(self, item: Item) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._ready.append((item, future))
        if self._worker is None:
            self._worker = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        try:
            while self._ready:
                size, began = min(self._most, len(self._ready)), time.monotonic()
                await self._run([self._ready.popleft() for _ in range(size)])
                pause = self._pause_seconds or pause_under_load(size, time.monotonic() - began)
                if pause and size < self._most:
                    await asyncio.sleep(pause)
        finally:
            self._worker = None

    async def _run(self, batch: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        results: Sequence[Result | Exception]
        try:
            results = await self._work([item for item, _ in batch])
        except Exception as error:
            if len(batch) > 1 and not isinstance(error, Unavailable):
                for one in batch:
                    await self._run([one])
                return
            results = [error] * len(batch)
        for (_, future), result in zip(batch, results, strict=True):
            if future.done():
                continue
            if isinstance(result, Exception):
                future.set_exception(result)
            else:
                future.set_result(result)


class Background:
    """Tasks that nobody awaits: they are kept alive, and their errors are logged."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def __len__(self) -> int:
        return len(self._tasks)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed.", exc_info=error)

    async def finish(self, seconds: float | None = 0) -> None:
        """Waits up to `seconds` for the tasks, or without limit if that is None, and then cancels the rest."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._tasks:
                    await asyncio.wait(self._tasks)
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=5)


async def all_of(futures: Sequence[asyncio.Future[Any]]) -> None:
    """Awaits all the futures, and raises the first error. It takes less CPU than `gather`, which matters because every
    published message is awaited.
    """
    try:
        for future in futures:
            await future
    except BaseException:
        dismiss(futures)
        raise


def dismiss(futures: Sequence[asyncio.Future[Any]]) -> None:
    """Discards the errors of futures that nobody will await, so that asyncio logs no traceback for them."""
    for future in futures:
        future.add_done_callback(lambda done: done.cancelled() or done.exception())


async def every(seconds: float, periodic_task: Callable[[], Awaitable[object]]) -> None:
    """Runs the task now and again after each pause, for ever. Errors are logged, and an outage only once."""
    out = False
    while True:
        try:
            await periodic_task()
            out = False
        except Unavailable as error:
            if not out:
                log.warning(error.message)
            out = True
        except Exception:
            log.exception("A periodic job failed, and will run again.")
        await asyncio.sleep(seconds)


def _log_outage(state: RetryCallState) -> None:
    if state.attempt_number == 5 and state.outcome:
        log.warning("Waiting for an outage to end: %s", state.outcome.exception())


@retry(
    retry=retry_if_exception_type(Unavailable),
    wait=wait_exponential_jitter(initial=0.05, max=2, jitter=0.05),
    before_sleep=_log_outage,
)
async def _retried(attempt: Callable[[], Awaitable[Result]]) -> Result:
    return await attempt()


async def retry_on_outage(attempt: Callable[[], Awaitable[Result]]) -> Result:
    """If Postgres or Kafka is down, retries with backoff until it is back."""
    try:
        return await attempt()  # The first attempt bypasses tenacity, which costs more than most attempts.
    except Unavailable:
        return await _retried(attempt)
