"""Work whose cost a user chooses: evaluating an expression, or checking a value against a schema.

The rules describe such work as a `Job` and hand it to an `Evaluator`, so they do no I/O themselves. In a server the
evaluator is the sandbox, which runs a costly job in another process under limits on time and memory.
"""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

T = TypeVar("T")

CPU_SECONDS = 0.25
"""The limit for compiling a job's source, and again for running it."""


class Job(NamedTuple, Generic[T]):
    """Stands for `function(compile(source), *arguments)`. Both are top-level functions, which can be pickled."""

    compile: Callable[[str], Any]
    source: str
    function: Callable[..., T]
    arguments: tuple[Any, ...]
    fallback: T
    """The answer if the job raises or exceeds a limit. It is the answer that makes a gate ask or refuse."""
    is_cheap: bool = False
    """True if the job is sure to be quick, and so may run in the caller's own process."""

    def run(self) -> T:
        return self.function(self.compile(self.source), *self.arguments)


class Evaluator(Protocol):
    async def run(self, job: Job[T]) -> T: ...
