"""A Chat Completions server that follows a script and remembers what it was shown."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tests.support.loopback import Loopback, Request, Response
from tests.support.script import Json, say

USAGE = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}


@dataclass(frozen=True)
class Prompt:
    request: Request

    @property
    def messages(self) -> list[Json]:
        return self.request.json["messages"]

    @property
    def tools(self) -> dict[str, Json]:
        """The tools on offer, by name."""
        return {tool["function"]["name"]: tool["function"] for tool in self.request.json.get("tools") or ()}

    @property
    def system(self) -> str:
        return "\n".join(self.said_by("system", "developer"))

    @property
    def results(self) -> list[str]:
        """What the model's calls have returned so far."""
        return self.said_by("tool")

    @property
    def text(self) -> str:
        """All that the model was told, in messages and in the tools' descriptions."""
        descriptions = [tool.get("description") or "" for tool in self.tools.values()]
        return "\n".join(self.said_by("system", "developer", "user", "tool") + descriptions)

    def said_by(self, *roles: str) -> list[str]:
        contents = [message.get("content") or "" for message in self.messages if message["role"] in roles]
        return [c if isinstance(c, str) else "".join(part.get("text", "") for part in c) for c in contents]


class ChatModel:
    """Answers a prompt that holds n of its own messages with `turns[n]`, and past their end with "Done".

    So one script serves any number of runs, and a prompt sent again after a crash gets the same turn. A turn may also
    be a `Latch`, or a function of the `Prompt`; beside `text` and `calls` it may set `finish_reason`, and a call its
    `id`. Whatever is put in `next`, a `Response(503)` for instance, is given once, ahead of the script.
    """

    def __init__(self, loopback: Loopback, *turns: Any) -> None:
        self.turns = list(turns)
        self.next: deque[Any] = deque()
        self.prompts: list[Prompt] = []
        self._loopback = loopback
        self.url = loopback.endpoint(self._answer).url + "/v1"

    def _answer(self, request: Request) -> Response:
        prompt = Prompt(request)
        self.prompts.append(prompt)
        position = len(prompt.said_by("assistant"))
        try:
            turn = self.next.popleft()
        except IndexError:
            turn = self.turns[position] if position < len(self.turns) else say("Done")
        turn = self._loopback.resolve(turn, prompt)
        if isinstance(turn, Response):
            return turn
        calls = [_tool_call(one, f"call_{position}_{n}") for n, one in enumerate(turn.get("calls", ()))]
        finish = turn.get("finish_reason", "tool_calls" if calls else "stop")
        envelope = {"id": f"chatcmpl-{position}", "created": 1, "model": request.json["model"]}
        if request.json.get("stream"):
            return _streamed(envelope, _deltas(turn.get("text"), calls), finish)
        message = {"role": "assistant", "content": turn.get("text")} | ({"tool_calls": calls} if calls else {})
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        return Response(body={**envelope, "object": "chat.completion", "choices": choices, "usage": USAGE})


def _tool_call(scripted: Json, default_id: str) -> Json:
    arguments = scripted["arguments"]
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {
        "id": scripted.get("id", default_id),
        "type": "function",
        "function": {"name": scripted["name"], "arguments": text},
    }


def _deltas(text: str | None, calls: list[Json]) -> Iterator[Json]:
    """Text comes word by word and arguments in two halves, so that a client has to put them together."""
    yield {"role": "assistant"}
    for word in re.findall(r"\S+\s*|\s+", text or ""):
        yield {"content": word}
    for index, one in enumerate(calls):
        arguments = one["function"]["arguments"]
        half = len(arguments) // 2
        yield {"tool_calls": [{**one, "index": index, "function": {**one["function"], "arguments": arguments[:half]}}]}
        yield {"tool_calls": [{"index": index, "function": {"arguments": arguments[half:]}}]}


def _streamed(envelope: Json, deltas: Iterator[Json], finish: str) -> Response:
    def event(choices: list[Json], **more: Any) -> str:
        return f"data: {json.dumps({**envelope, 'object': 'chat.completion.chunk', 'choices': choices, **more})}\n\n"

    events = [event([{"index": 0, "delta": delta, "finish_reason": None}]) for delta in deltas]
    events += [event([{"index": 0, "delta": {}, "finish_reason": finish}]), event([], usage=USAGE), "data: [DONE]\n\n"]
    return Response(body="".join(events), headers={"Content-Type": "text/event-stream"})
