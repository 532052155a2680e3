"""Python actions: functions that the operator registered."""

import asyncio
import contextvars
import inspect
import logging
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json, to_json, to_jsonable_python

from sayso.plugins import ActionContext, PythonAction
from sayso.wire import describe
from sayso_agent.tools.outcomes import Outcome
from sayso_agent.tools.results import mishap, succeeded

log = logging.getLogger(__name__)


async def send(action: PythonAction, input: dict[str, Any], context: ActionContext, threads: Executor) -> Outcome:
    # Copies, because the run keeps the originals and gates its later calls on them.
    own_context = replace(context, context=_copy(context.context), active_skill_ids=list(context.active_skill_ids))
    try:
        arguments = action.bind(own_context, _copy(input))
    except ValidationError as error:
        return mishap("failed", f"The input does not fit the action: {describe(error.errors())}")
    try:
        if inspect.iscoroutinefunction(action.function):
            value = await action.function(**arguments)
        else:
            work = partial(contextvars.copy_context().run, action.function, **arguments)
            value = await asyncio.get_running_loop().run_in_executor(threads, work)
            if inspect.isawaitable(value):  # An async function behind a plain decorator.
                value = await value
    except asyncio.CancelledError:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        return mishap("unknown", "Something that the action waited for was cancelled.")
    except TimeoutError as error:
        return mishap("unknown", f"Something that the action waited for timed out. {error}".strip())
    except (Exception, SystemExit) as error:
        # Only the type: the message may quote the input.
        log.warning("The Python action %s raised %s.", action.function.__name__, type(error).__name__)
        return mishap("failed", f"{type(error).__name__}: {error}")
    return succeeded(_as_json(value))


def _copy(value: dict[str, Any]) -> dict[str, Any]:
    return from_json(to_json(value)) if value else {}


def _as_json(value: Any, depth: int = 1) -> Any:
    """The action has had its effect by now, so whatever it returned must be kept somehow."""
    try:
        return to_jsonable_python(value, fallback=str)
    except Exception:
        if depth < 4 and isinstance(value, dict):
            return {str(key): _as_json(item, depth + 1) for key, item in value.items()}
        if depth < 4 and isinstance(value, list | tuple):
            return [_as_json(item, depth + 1) for item in value]
        return f"[a {type(value).__name__} that JSON cannot hold]"
