"""A model's turns, in the form of the `scripted` provider. The loopback chat model reads the same form."""

from typing import Any

Json = dict[str, Any]


def say(text: str) -> Json:
    return {"text": text}


def call(tool: str, arguments: Json | str | None = None, /, **more: Any) -> Json:
    """`call("refund", cents=5)`. A chat model also takes text for arguments, and sends it as it is, valid or not."""
    return {
        "calls": [{"name": tool, "arguments": arguments if isinstance(arguments, str) else (arguments or {}) | more}]
    }


def together(*turns: Json) -> Json:
    """One turn that makes the calls of all these."""
    return {"calls": [one for turn in turns for one in turn["calls"]]}


def step(capability: str, /, **pinned: Any) -> Json:
    """A plan's step with this input. Other fields go on with `|`: `step("refund", cents=5) | {"maxCalls": 2}`."""
    return {"summary": f"Call {capability}", "capability": capability, "input": pinned}


def propose(*steps: Json, title: str = "A plan", **fields: Any) -> Json:
    return call("propose_plan", title=title, steps=list(steps), **fields)
