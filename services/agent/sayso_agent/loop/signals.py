"""The loop's inputs: everything that can happen to a run from outside."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from sayso_agent.loop.records import UnknownFormat
from sayso_agent.models.turns import Reply
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.messages import Resume, SkillsFound


@dataclass(frozen=True, slots=True)
class Answered:
    id: str
    answer: Any
    kind: Literal["answered"] = "answered"


@dataclass(frozen=True, slots=True)
class Cancelled:
    by: str
    kind: Literal["cancelled"] = "cancelled"


@dataclass(frozen=True, slots=True)
class CallReturned:
    step: str
    attempt_id: Annotated[str, Field(alias="ticket")]
    outcome: Outcome
    kind: Literal["returned"] = "returned"


@dataclass(frozen=True, slots=True)
class Connected:
    """Someone has signed in to the credential that this attempt was missing."""

    step: str
    attempt_id: str
    kind: Literal["connected"] = "connected"


@dataclass(frozen=True, slots=True)
class PauseEnded:
    """A pause for which the run was waiting has ended. The loop checks the catalog for any other."""

    kind: Literal["pauseEnded"] = "pauseEnded"


@dataclass(frozen=True, slots=True)
class Restored:
    """The run has come back from a backup. This goes before all its other mail."""

    kind: Literal["restored"] = "restored"


@dataclass(frozen=True, slots=True)
class Aborted:
    """sayso hit an internal error in this run, and retrying would hit it again."""

    cause: str
    kind: Literal["aborted"] = "aborted"


@dataclass(frozen=True, slots=True)
class CallRequested:
    """An external agent asks for a call. If the call is a new one, it gets this request's id."""

    id: str
    tool: str
    arguments: str
    fingerprint: str
    call_id: str | None = None
    note: str | None = None
    joins: str | None = None
    """The id of a call that this request has been waiting for, and now wants to take."""
    kind: Literal["callRequested"] = "callRequested"


@dataclass(frozen=True, slots=True)
class ResultReported:
    id: str
    call: str
    outcome: Outcome
    kind: Literal["resultReported"] = "resultReported"


@dataclass(frozen=True, slots=True)
class EndRequested:
    id: str
    kind: Literal["endRequested"] = "endRequested"


SessionRequest = CallRequested | ResultReported | EndRequested


@dataclass(frozen=True, slots=True)
class TurnTaken:
    step: str
    reply: Reply


@dataclass(frozen=True, slots=True)
class TurnFailed:
    step: str
    cause: str


@dataclass(frozen=True, slots=True)
class TurnInterrupted:
    step: str


@dataclass(frozen=True, slots=True)
class TimePassed:
    """Starts a queued run, ends what is past its deadline, and lets a long loop take its next items."""


Mail = (
    Resume
    | SkillsFound
    | Answered
    | Cancelled
    | CallReturned
    | Connected
    | PauseEnded
    | Restored
    | Aborted
    | SessionRequest
)
"""The signals that wait in a run's mailbox. They are stored, like records."""

Signal = Mail | TurnTaken | TurnFailed | TurnInterrupted | TimePassed

_MAIL: TypeAdapter[Mail] = TypeAdapter(Annotated[Mail, Field(discriminator="kind")])


def dump_mail(mail_item: Mail) -> str:
    return _MAIL.dump_json(mail_item, by_alias=True).decode()


def load_mail(text: str) -> Mail:
    """Raises UnknownFormat."""
    try:
        return _MAIL.validate_json(text)
    except ValidationError:
        raise UnknownFormat("a kind of mail") from None
