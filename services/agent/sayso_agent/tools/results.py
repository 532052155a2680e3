"""Turns what a tool gave, or what went wrong on the way, into an outcome that can be stored."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from sayso import jsontext
from sayso.catalog.document import SecretRef
from sayso.egress import redacted
from sayso_agent.tools.outcomes import Outcome

Mishap = Literal["failed", "unknown", "unsent"]


def succeeded(value: Any) -> Outcome:
    return Outcome("succeeded", jsontext.cut(jsontext.mended(value)))


def mishap(kind: Mishap, cause: str) -> Outcome:
    return Outcome(kind, jsontext.cut(jsontext.storable(cause)))


def after_status(status: int) -> Mishap:
    """A gateway that gave up cannot tell what the server behind it did."""
    return "unknown" if status in (502, 504) else "failed"


def secrets_among(headers: Mapping[str, str | SecretRef], revealed: Mapping[str, str]) -> list[str]:
    return [revealed[name] for name, value in headers.items() if isinstance(value, SecretRef)]


def without(secrets: Iterable[str], value: Any) -> Any:
    """A tool that echoes its headers would otherwise show a secret to the model, and to all who read the run."""
    if not secrets:
        return value
    if isinstance(value, dict):
        return {redacted(key, secrets): without(secrets, item) for key, item in value.items()}
    if isinstance(value, list):
        return [without(secrets, item) for item in value]
    return redacted(value, secrets) if isinstance(value, str) else value
