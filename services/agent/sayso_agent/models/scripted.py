"""A model that reads its turns from the workspace document: for demos, tests and benchmarks."""

import asyncio
from collections.abc import Callable, Sequence

from sayso.catalog.document import ScriptedReply
from sayso.serialization import jsontext
from sayso_agent.models.turns import Call, ModelError, Prompt, Reply, Text, Thinking
from sayso_domain.catalog.records import ModelRecord


async def reply(model: ModelRecord, prompt: Prompt, on_text: Callable[[str], None]) -> Reply:
    turn, script = prompt.turn, _script(model, prompt.rejected_turns)
    if turn >= len(script):
        raise ModelError(
            f"The script of model {model.name!r} has run out: it has {len(script)} turn(s), "
            f"and the run needs turn {turn + 1}."
        )
    entry = script[turn]
    if entry.delay_seconds:
        await asyncio.sleep(entry.delay_seconds)
    parts: list[Text | Thinking | Call] = []
    if entry.text is not None:
        text = jsontext.storable(entry.text)
        parts.append(Text(text=text))
        on_text(text)
    for n, call in enumerate(entry.calls):
        parts.append(Call(id=f"call_{turn}_{n}", name=call.name, arguments=jsontext.dumps(call.arguments)))
    return Reply(parts=parts)


def _script(model: ModelRecord, rejected_turns: frozenset[int]) -> Sequence[ScriptedReply]:
    """Returns the model's turns, with an `ifRejected` reply inserted after each rejection."""
    if not rejected_turns:
        return model.turns
    script: list[ScriptedReply] = []
    for turn in model.turns:
        script.append(turn)
        for alternative in turn.if_rejected:
            if len(script) - 1 in rejected_turns:
                script.append(alternative)
    return script
