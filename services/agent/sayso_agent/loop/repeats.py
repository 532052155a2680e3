"""`for_each` and `repeat_while`. Each item and each round passes the gate as a call of its own."""

import re
from collections import Counter

from pydantic import Field

from sayso import limits
from sayso.catalog.conditions import compile_condition
from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input
from sayso_agent.loop.builtin_tool import BuiltinTool
from sayso_agent.loop.calls import call_action, call_capability, dispatch
from sayso_agent.loop.gate import Refuse, gate_plan_mode, gate_tool, invalid
from sayso_agent.loop.limits import has_room
from sayso_agent.loop.records import CallQueued, StepStatus
from sayso_agent.loop.state import Step
from sayso_agent.loop.toolbox import shown_input
from sayso_agent.loop.transition import Place, Transition
from sayso_domain.expressions.cel import holds
from sayso_domain.mcp_results import added_text

MOST_ITEMS = 1000
MOST_ROUNDS = 100
# Waiting and refused items do not count towards `ITEMS_AT_ONCE`, so one decision could otherwise gate them all.
ITEMS_A_DECISION = 20
# Nested comprehensions take exponential time, so they are refused before the loop makes its first call.
_COMPREHENSION = re.compile(r"\b(?:all|exists|exists_one|existsOne|filter|map)\s*(?:\(|//)")


class ForEach(Input):
    action: str = Field(description="The action's name.")
    inputs: list[Json] = Field(max_length=MOST_ITEMS)


class RepeatWhile(Input):
    action: str = Field(description="The action's name.")
    input: Json
    condition: str = Field(description="In CEL, over the last `result`. For instance: result.state == 'pending'")
    max_rounds: int = Field(MOST_ROUNDS, ge=1, le=MOST_ROUNDS)


async def _begin_loop(transition: Transition, place: Place, call: ForEach | RepeatWhile) -> Refuse | None:
    # A refusal that would apply to every item is given once, for the whole loop.
    tool = gate_tool(transition.tools_of(place.run).actions.get(call.action), call.action)
    if isinstance(tool, Refuse):
        return tool
    if refusal := gate_plan_mode(transition.tree, place.run, tool, transition.workspace):
        return refusal
    if isinstance(call, ForEach):
        transition.begin(place, "ForEach", call.action, input={"items": len(call.inputs)}, exact=call.model_dump())
        return None
    if len(_COMPREHENSION.findall(call.condition)) > 1:
        return invalid("a condition may use only one of all, exists, exists_one, filter and map, once")
    try:
        compile_condition(call.condition)
    except Invalid as error:
        return invalid(error.message)
    shown = call.model_dump() | {"input": shown_input(transition.workspace, call.action, call.input)}
    transition.begin(place, "While", call.action, input=shown, exact=call.model_dump())
    return None


FOR_EACH = BuiltinTool(
    "for_each",
    f"Calls one action once for each input, {MOST_ITEMS} at most, and gives the results in the same order.",
    ForEach,
    _begin_loop,
    is_offered=lambda context: context.has_actions,
)
REPEAT_WHILE = BuiltinTool(
    "repeat_while",
    "Calls one action, and again with the same input for as long as a condition holds. Gives the last result.",
    RepeatWhile,
    _begin_loop,
    is_offered=lambda context: context.has_actions,
)


async def feed(transition: Transition, step: Step) -> None:
    """If the step is a loop, gives it its next calls, or ends it."""
    if step.type == "ForEach":
        await _feed_for_each(transition, step)
    elif step.type == "While":
        await _feed_repeat_while(transition, step)


def has_items_to_take(transition: Transition, step: Step) -> bool:
    """Whether the step is a loop that could go on at once, and was stopped only by the bound on one decision."""
    return step.type == "ForEach" and (_can_send_a_queued_item(transition, step) or _can_take_an_item(transition, step))


def _can_take_an_item(transition: Transition, loop: Step) -> bool:
    if loop.run.ended or len(loop.children) == loop.began.input["items"] or _is_stopped(loop):
        return False
    return has_room(transition, loop)


def _can_send_a_queued_item(transition: Transition, loop: Step) -> bool:
    return bool(loop.queued) and has_room(transition, loop)


def _is_stopped(loop: Step) -> bool:
    """Whether the loop is a plan's `forEach`, and that plan allows no more calls."""
    return loop.binding is not None and (loop.binding.closed or loop.binding.must_stop)


async def _call_next_item(transition: Transition, loop: Step) -> None:
    place = Place(loop.run, loop, index := len(loop.children))
    if loop.binding:
        input = loop.binding.bound_input(loop.binding.step(loop.began.plan_step or ""), index)
        await call_capability(transition, place, loop.name, input or {})
    else:
        await call_action(transition, place, loop.name, loop.input["inputs"][index])


async def _feed_for_each(transition: Transition, loop: Step) -> None:
    while loop.queued and has_room(transition, loop) and transition.loop_items < ITEMS_A_DECISION:
        transition.loop_items += 1
        item = next(iter(loop.queued.values()))
        transition.record(CallQueued(step=item.id, over=True), item.run)
        await dispatch(transition, item)
    while _can_take_an_item(transition, loop) and transition.loop_items < ITEMS_A_DECISION:
        transition.loop_items += 1
        await _call_next_item(transition, loop)
    items, took_all = loop.children.values(), len(loop.children) == loop.began.input["items"]
    if loop.run.ended or not (took_all or _is_stopped(loop)):
        return
    if all(item.finished_at is not None for item in reversed(items)):
        share = limits.RESULT_BYTES // max(1, len(items)) - 48
        results = [{"status": item.status} | _result_of(item, share) for item in items]
        succeeded = took_all and all(item.status == "succeeded" for item in items)
        # With thousands of items, each result's share of the size limit is too small even for a truncation marker, so
        # only counts are returned.
        output = results if share > 100 else dict(Counter(item.status for item in items))
        transition.end(loop, "succeeded" if succeeded else "failed", output)


async def _feed_repeat_while(transition: Transition, loop: Step) -> None:
    rounds = len(loop.children)
    if last := loop.children.get(rounds - 1):
        if last.finished_at is None:
            return
        again = last.status == "succeeded" and await holds(
            transition.env.evaluator, loop.input["condition"], {"result": last.output}
        )
        if not again or rounds >= loop.input["maxRounds"]:
            status: StepStatus
            if last.status != "succeeded":
                status, stopped = "failed", "the last round did not succeed"
            elif again is None:
                status, stopped = "failed", "the condition could not be evaluated on the result"
            else:
                status, stopped = "succeeded", "maxRounds was reached" if again else "the condition is false"
            result = _result_of(last, limits.RESULT_BYTES - limits.KB)
            transition.end(loop, status, {"rounds": rounds, "stoppedBecause": stopped} | result)
            return
    await call_action(transition, Place(loop.run, loop, rounds), loop.name, loop.input["input"])


def _result_of(call: Step, size: int) -> dict[str, object]:
    """Returns the call's result, cut to `size`, with any additional text that an MCP tool returned."""
    if call.content and (text := added_text(jsontext.as_text(call.output), call.content)):
        return {"result": jsontext.cut(call.output, size // 2), "text": jsontext.cut(text, size // 2 - 8)}
    return {"result": jsontext.cut(call.output, size)}
