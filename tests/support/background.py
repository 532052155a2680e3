"""An event loop on a thread of its own, so that the harness works alike from plain and from async tests."""

import asyncio
import functools
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="test-support", daemon=True).start()
    return loop


def complete(coroutine: Coroutine[Any, Any, T], *, timeout: float = 120) -> T:
    """Run the coroutine on the harness's loop and block until it is done."""
    return asyncio.run_coroutine_threadsafe(asyncio.wait_for(coroutine, timeout), _loop()).result()
