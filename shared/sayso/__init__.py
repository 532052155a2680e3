"""sayso: LLM agents that act only on someone's say-so. Names load on first use, so that importing it costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayso.plugins import ActionContext, RunContext, action, plan_required, plan_validator, skill_filter

__all__ = ["ActionContext", "RunContext", "action", "plan_required", "plan_validator", "skill_filter"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'sayso' has no attribute {name!r}")
    return getattr(import_module("sayso.plugins"), name)
