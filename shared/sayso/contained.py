"""Work in native code whose cost a user chooses. Nothing can interrupt that, but a forked process can be ended."""

import faulthandler
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar, cast

from sayso import jsontext, limits

T = TypeVar("T")

CPU_SECONDS = 0.25
_MEMORY_BYTES = 256 * limits.MB
# For a child that waits on a lock which another thread held at the fork.
_PATIENCE_SECONDS = 10


def contained(work: Callable[[], T], otherwise: T) -> T:
    """What `work` gives, which must be JSON, or `otherwise` if it raises or takes too much time or memory.

    It blocks, and costs some milliseconds, so callers do what is plainly cheap by themselves.
    """
    import psutil

    most_memory = psutil.Process().memory_info().vms + _MEMORY_BYTES
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as answers:
        try:
            if (child := os.fork()) == 0:
                _answer(work, writing, most_memory)
        finally:
            os.close(writing)
        answer = answers.read()
    return cast(T, jsontext.loads(answer)) if os.waitpid(child, 0)[1] == 0 else otherwise


def _answer(work: Callable[[], Any], writing: int, most_memory: int) -> NoReturn:
    try:
        os.close(2)  # Rust reports a refused allocation there, among the logs.
        faulthandler.disable()  # It may write to a copy of that descriptor.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS has no such limit.
            resource.setrlimit(resource.RLIMIT_AS, (most_memory, most_memory))
        for number in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        signal.alarm(_PATIENCE_SECONDS)
        with os.fdopen(writing, "w", encoding="utf-8") as pipe:
            pipe.write(jsontext.dumps(work()))
        os._exit(0)
    finally:
        os._exit(1)
