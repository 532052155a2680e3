"""A model that reads its turns from the workspace document: for demos, tests and benchmarks."""

import asyncio
from collections.abc import Callable

from sayso import jsontext
from sayso.catalog.records import ModelRecord
from sayso_agent.models.turns import Call, ModelError, Reply, Text


async def reply(model: ModelRecord, turn: int, on_text: Callable[[str], None]) -> Reply:
    if turn >= len(model.turns):
        raise ModelError(
            f"The script of model {model.name!r} has run out: it has {len(model.turns)} turn(s), "
            f"and the run needs turn {turn + 1}."
        )
    entry = model.turns[turn]
    if entry.delay_seconds:
        await asyncio.sleep(entry.delay_seconds)
    parts: list[Text | Call] = []
    if entry.text is not None:
        text = jsontext.storable(entry.text)
        parts.append(Text(text=text))
        on_text(text)
    for n, call in enumerate(entry.calls):
        parts.append(Call(id=f"call_{turn}_{n}", name=call.name, arguments=jsontext.dumps(call.arguments)))
    return Reply(parts=parts)
