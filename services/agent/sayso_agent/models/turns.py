"""What a model is shown and what it replies, in sayso's own terms.

Replies are stored in runs' journals, so fields here may be added, with a default, but never changed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

NO_OUTPUT = "no output"
"""What a model is shown in the place of an empty result."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    # What the provider needs to be shown again with this part, such as a signature. Opaque outside this package.
    echo: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Text(Part):
    kind: Literal["text"] = "text"
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Thinking(Part):
    kind: Literal["thinking"] = "thinking"
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Call(Part):
    kind: Literal["call"] = "call"
    id: str  # The id that the model gave. Models reuse ids, so it cannot be used as a key.
    name: str  # The tool's real name, not the form that was encoded for the provider.
    arguments: str  # The text that the model wrote, which may not be valid JSON.


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    """All its text is storable: it holds no NUL and no lone surrogate."""

    parts: list[Annotated[Text | Thinking | Call, Field(discriminator="kind")]]
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None  # In US dollars, where the model's price is known.
    cut_off: bool = False  # The reply reached the limit on tokens.
    echo: dict[str, Any] | None = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Text))

    @property
    def calls(self) -> list[Call]:
        return [part for part in self.parts if isinstance(part, Call)]


@dataclass(frozen=True, slots=True)
class UserMessage:
    """A message in the user's role: the task, or a note from sayso."""

    text: str


@dataclass(frozen=True, slots=True)
class Result:
    """The result of one call. A reply's results come directly after it, in the order of its calls."""

    call: Call
    text: str
    failed: bool = False


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    """A tool as a model sees it."""

    name: str
    description: str
    schema: dict[str, Any]


Message = UserMessage | Reply | Result


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolDefinition]
    turn: int  # How many turns this run has had before.
    # The turns whose plan a person rejected. The scripted model needs this, since it cannot read the messages.
    rejected_turns: frozenset[int] = frozenset()


FailureCode = int | Literal["blocked", "bad_key"] | None
"""The provider's HTTP status, or why it was never asked."""


class ModelError(Exception):
    """The model gave no reply, and trying again did not or would not help. The message holds no secret."""

    def __init__(self, message: str, code: FailureCode = None) -> None:
        super().__init__(message)
        self.code = code
