"""The gateway, through which an agent that runs elsewhere makes its calls."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from sayso.api.runs import RequestId, Wait
from sayso.links import with_links
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input, Name, Wire

SETTLED = frozenset({"succeeded", "failed", "refused", "denied", "unknown"})

SessionName = Annotated[str, Field(max_length=200)]


class GatewayTool(Wire):
    name: str
    description: str
    input_schema: Json
    output_schema: Json | None = None
    caller: bool = False
    """Whether the external agent carries the call out itself, once it is allowed to."""
    read_only: bool = False
    idempotent: bool = False


class GatewayTools(Wire):
    instructions: str
    """What the agent's model should be told about these tools, plans and skills."""
    items: list[GatewayTool]


class CallRequest(Input):
    tool: Name
    input: Json = {}
    session: SessionName = ""
    call_id: RequestId | None = None
    """An idempotency key: within a session, the same value always refers to the same call."""
    note: Annotated[str, Field(max_length=2000)] | None = None
    """Shown to approvers as the agent's own words. Policy never sees it."""


class CallResult(Input):
    """The outcome of a `caller` action."""

    result: Any = None
    error: str | None = None

    @model_validator(mode="after")
    def _gives_one(self) -> Self:
        succeeded = self.error is None and "result" in self.model_fields_set
        failed = self.error is not None and self.result is None
        if not (succeeded or failed):
            raise ValueError("give either `result` or `error`")
        return self


class SessionEnd(Input):
    session: SessionName = ""


class PlanResult(Wire):
    """The result of a step of the approved plan that sayso ran after a call."""

    step: str | None = None
    """The step's id. None for a call that undoes one."""
    tool: str
    status: str
    """The status of a settled call, or `skipped`, or `open` if the step is left to the external agent."""
    result: Any = None
    input: Json | None = None
    """For an `open` step: the values that its call must have."""


class Call(Wire):
    id: str
    run_id: str
    tool: str
    input: Any = None
    """With `writeOnly` values masked, except in the one answer that says `allowed`."""
    status: str
    """`waiting`, `ready`, `allowed` or `running`, and then `succeeded`, `failed`, `refused`, `denied` or `unknown`."""
    result: Any = None
    content: list[Json] | None = None
    """The content blocks of an MCP tool's result that `result` does not hold, such as images."""
    reason: str | None = None
    """The code of a refusal."""
    message: str | None = None
    """What a model would be told."""
    waiting_on: list[Wait] = []
    plan_results: list[PlanResult] = []
    """The steps of the approved plan that sayso ran after this call. `message` tells of them too."""

    @property
    def settled(self) -> bool:
        return self.status in SETTLED

    def describe(self, console_url: str) -> str:
        """The message, with a link to each card that the call waits on."""
        waits = [wait.model_dump() for wait in self.waiting_on]
        return with_links(self.message or self.status, console_url, self.run_id, waits)
