"""A worker process of the sandbox. It reads pickled jobs from standard input and writes each answer to standard output.

Native code cannot be interrupted, so a job that exceeds a limit ends its process. The jobs therefore run in a forked
child, and this process replaces that child when it dies. A fork takes milliseconds, where a new start takes a second.
"""

import os
import pickle
import resource
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, NoReturn

import psutil

from sayso import limits
from sayso_domain.expressions.evaluation import CPU_SECONDS, Job

LENGTH = struct.Struct("!I")
"""Each message starts with its length. An empty answer means that the job failed."""

_MEMORY_BYTES = 256 * limits.MB
_PRELOADED = ("cel", "sayso_domain.expressions.values", "sayso_domain.schemas.validation")
_NO_MORE_JOBS, _GREW_TOO_LARGE = 0, 3


def main() -> None:
    # A signal to the whole process group must not end the worker while the server finishes its last runs.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for module in _PRELOADED:
        import_module(module)
    while True:
        if (child := os.fork()) == 0:
            _serve()
        exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if exit_code == _NO_MORE_JOBS:
            return
        if exit_code != _GREW_TOO_LARGE:
            _write(b"")


def _serve() -> NoReturn:
    exit_code = 1
    try:
        process = psutil.Process()
        size = first_size = process.memory_info().vms
        # The caches of compiled schemas and expressions grow, so a child that has become large is replaced.
        while size < first_size + _MEMORY_BYTES:
            if not (header := sys.stdin.buffer.read(LENGTH.size)):
                os._exit(_NO_MORE_JOBS)
            job: Job[Any] = pickle.loads(sys.stdin.buffer.read(*LENGTH.unpack(header)))
            with _limited(size):
                compiled = job.compile(job.source)
            with _limited(size):
                answer = pickle.dumps(job.function(compiled, *job.arguments))
            _write(answer)
            size = process.memory_info().vms
        exit_code = _GREW_TOO_LARGE
    finally:
        os._exit(exit_code)


@contextmanager
def _limited(size: int) -> Iterator[None]:
    before = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(ValueError, OSError):  # macOS has no limit on memory.
        resource.setrlimit(resource.RLIMIT_AS, (size + _MEMORY_BYTES, before[1]))
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # By default, this timer's signal ends the process.
    yield
    signal.setitimer(signal.ITIMER_PROF, 0)
    resource.setrlimit(resource.RLIMIT_AS, before)


def _write(answer: bytes) -> None:
    sys.stdout.buffer.write(LENGTH.pack(len(answer)) + answer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
