"""Sends the model's text to event streams as it arrives. It travels in wakeups, and is never stored.

A stream is usually opened a moment after its run has started. It asks the process that is taking the turn for the text
so far, so that it does not begin in mid-sentence.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from sayso.api.runs import TextDelta
from sayso.serialization.jsontext import dumps
from sayso_domain.ids import new_id
from sayso_platform.postgres.wakeups import Wakeups

_FLUSH_SECONDS = 0.05
_PIECE_CHARACTERS = 800
_ASK_AGAIN_SECONDS = 1


class TextPublisher:
    """Publishes one turn's text, buffered so that not every token costs a wakeup."""

    def __init__(self, wakeups: Wakeups, run_id: str, step_id: str) -> None:
        self._wakeups, self._run_id, self._step_id = wakeups, run_id, step_id
        self._sent, self._held, self._attempts = "", "", 0
        self._timer: asyncio.TimerHandle | None = None
        self._listening: ExitStack | None = None

    @contextmanager
    def publishing(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._listening:
                with self._listening:
                    self._flush()

    def restart(self) -> None:
        self._flush()
        self._sent, self._attempts = "", self._attempts + 1

    def add(self, text: str) -> None:
        # Many turns have calls and no text, so nothing is set up before the first text.
        if self._listening is None:
            self._listening = ExitStack()
            self._listening.enter_context(self._wakeups.listening(f"text wanted {self._run_id}", self._repeat))
        self._held += text
        self._timer = self._timer or asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self._flush)

    def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, "", None
        self._send(f"text {self._run_id}", held, len(self._sent))
        self._sent += held

    def _repeat(self, reply_key: str | None) -> None:
        # The text so far goes only to the stream that asked, because streams on release 0.1.0 would show it as new
        # text.
        if reply_key:
            self._send(reply_key, self._sent, 0)

    def _send(self, key: str, text: str, offset: int) -> None:
        for start in range(0, len(text), _PIECE_CHARACTERS):
            delta = TextDelta(
                run_id=self._run_id,
                step_id=self._step_id,
                text=text[start : start + _PIECE_CHARACTERS],
                attempt=max(1, self._attempts),
                offset=offset + start,
            )
            self._wakeups.broadcast(key, dumps(delta))


class TextSubscriber:
    """Gives one stream each attempt's text from its start, with no gap and no repeat."""

    def __init__(self, wakeups: Wakeups, run_id: str, *, resumed: bool) -> None:
        """The client of a `resumed` stream may have some of the text already, so it gets only what is new."""
        self._wakeups, self._run_id, self._resumed = wakeups, run_id, resumed
        self._reply_key = f"text for {new_id()}"
        self._lengths: dict[tuple[str, int], int] = {}
        self._asked_at = 0.0

    @contextmanager
    def subscribed(self, listener: Callable[[str | None], None]) -> Iterator[None]:
        with (
            self._wakeups.listening(f"text {self._run_id}", listener),
            self._wakeups.listening(self._reply_key, listener),
        ):
            if not self._resumed:
                self._ask()
            yield

    def in_order(self, heard: Iterable[str]) -> Iterator[TextDelta]:
        for delta in map(TextDelta.model_validate_json, heard):
            length = self._lengths.get((delta.step_id, delta.attempt), 0)
            if self._resumed or delta.offset is None:
                yield delta
            elif delta.offset > length:
                if time.monotonic() > self._asked_at + _ASK_AGAIN_SECONDS:
                    self._ask()
            elif news := delta.text[length - delta.offset :]:
                self._lengths[delta.step_id, delta.attempt] = length + len(news)
                yield delta.model_copy(update={"text": news, "offset": length})

    def _ask(self) -> None:
        self._asked_at = time.monotonic()
        self._wakeups.broadcast(f"text wanted {self._run_id}", self._reply_key)
