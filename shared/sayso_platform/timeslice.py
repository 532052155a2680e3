"""Lets long work on the event loop take turns with everything else."""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SLICE_SECONDS = 0.01
_SHORT_WORK_SECONDS = 0.001
_ITEMS_BETWEEN_CHECKS = 100

_yielded_at = _task_began_at = 0.0
_task_id = 0


async def yield_if_due() -> None:
    """Call this between the items of a long loop. It lets other tasks run about every 10 ms, and otherwise is free.

    A task that has only just begun to work goes on. Otherwise every short task on a busy loop would pay for a switch.
    """
    global _yielded_at, _task_began_at, _task_id
    now, task_id = time.monotonic(), id(asyncio.current_task())
    if task_id != _task_id:
        _task_id, _task_began_at = task_id, now
    elif now - _yielded_at > _SLICE_SECONDS and now - _task_began_at > _SHORT_WORK_SECONDS:
        await asyncio.sleep(0)
        _task_id, _task_began_at = task_id, time.monotonic()
        _yielded_at = _task_began_at


async def map_in_slices(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """For quick work on what may be thousands of items. With only a few, it never yields."""
    results = []
    for count, item in enumerate(items, 1):
        results.append(work(item))
        if count % _ITEMS_BETWEEN_CHECKS == 0:
            await yield_if_due()
    return results


class LowPriority:
    """For long work that must not slow the rest of the process. It runs only while the event loop is otherwise idle.

    On a busy loop it still gets about a thirtieth of the time, so that it finishes.
    """

    _SLICE_SECONDS = 0.002
    _LISTEN_SECONDS = 0.001
    _BUSY_CPU_SECONDS = 0.0002
    _PAUSE_SECONDS = 0.1

    def __init__(self) -> None:
        self._resumed_at = time.monotonic()

    async def give_way(self) -> None:
        """Call this between small pieces of the work."""
        if time.monotonic() - self._resumed_at < self._SLICE_SECONDS:
            return
        # The CPU time that this thread spends during a short sleep is that of other tasks.
        before = time.thread_time()
        await asyncio.sleep(self._LISTEN_SECONDS)
        if time.thread_time() - before > self._BUSY_CPU_SECONDS:
            await asyncio.sleep(self._PAUSE_SECONDS)
        self._resumed_at = time.monotonic()
