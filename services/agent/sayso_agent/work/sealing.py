"""Keeps `writeOnly` values out of tables and topics, by encrypting each record or message that holds one."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic_core import to_json

from sayso import limits
from sayso.api.plans import BoundStep
from sayso.serialization import jsontext
from sayso_agent.loop import records
from sayso_agent.loop.records import Record, Request, Sealed
from sayso_agent.loop.signals import CallRequested, Mail
from sayso_agent.loop.transition import Decision
from sayso_agent.models.turns import Call, Text
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.keyring import Keyring
from sayso_domain.messages import CallAsked, PlanAsked, Resume
from sayso_domain.rules.sealed_steps import StepSealer
from sayso_domain.schemas.validation import compile_schema
from sayso_platform.postgres.releases import may_seal
from sayso_platform.service import Runtime

_TAKE_OTHER_TOOLS_INPUTS = ("propose_plan", "for_each", "repeat_while")


async def sealed_records(
    runtime: Runtime, workspace: Workspace, request: Request, decision: Decision
) -> Sequence[Record | Sealed]:
    """Returns the decision's records as they are stored. Secrets in its approval requests are encrypted in place."""
    for message in decision.messages:
        if isinstance(message, CallAsked) and message.exact_input is not None:
            _seal_input(runtime.keyring, message)
    redacted = list(map(_Secrets(workspace, request).redacted, decision.records))
    if not any(redacted) or not await may_seal(runtime.db):
        return decision.records
    for message in decision.messages:
        if isinstance(message, PlanAsked):
            message.steps = StepSealer(runtime.keyring, message.id).seal(message.steps, message.capabilities)
    stored: list[Record | Sealed] = []
    for record, public in zip(decision.records, redacted, strict=True):
        stored += [Sealed(text=runtime.keyring.seal(records.dump_records([record]))), public] if public else [record]
    return stored


def _seal_input(keyring: Keyring, asked: CallAsked) -> None:
    asked.sealed_input = keyring.seal(jsontext.dumps(asked.exact_input))
    # If the encrypted input would make the message too large, it is left out. The call can then be approved but not
    # amended.
    if len(to_json(asked)) > limits.MESSAGE_BYTES - limits.KB:
        asked.sealed_input, asked.amendable = None, False


def sealed_mail(keyring: Keyring, mail_item: Mail) -> Mail:
    """An external agent's arguments are always sealed, since no schema has been applied to them yet."""
    if isinstance(mail_item, CallRequested):
        return replace(mail_item, arguments=keyring.seal(mail_item.arguments))
    return mail_item


def unsealed_mail(keyring: Keyring, mail_item: Mail) -> Mail:
    if isinstance(mail_item, CallRequested):
        return replace(mail_item, arguments=keyring.unseal(mail_item.arguments))
    if isinstance(mail_item, Resume) and mail_item.sealed_input:
        return mail_item.model_copy(update={"amended_input": jsontext.loads(keyring.unseal(mail_item.sealed_input))})
    if isinstance(mail_item, Resume) and mail_item.steps:
        return mail_item.model_copy(update={"steps": StepSealer(keyring, mail_item.id).unseal(mail_item.steps)})
    return mail_item


async def sealed_request(runtime: Runtime, request: Request) -> Request:
    """A call through the Actions API has its input in its request."""
    workspace = runtime.catalog.current(request.workspace) if request.action else None
    if workspace and _Secrets(workspace, request).has(request.action) and await may_seal(runtime.db):
        sealed = runtime.keyring.seal(jsontext.dumps(request.input))
        return request.model_copy(update={"input": None, "sealed_input": sealed})
    return request


def unsealed_request(keyring: Keyring, request: Request) -> Request:
    if request.sealed_input is None:
        return request
    return request.model_copy(update={"input": jsontext.loads(keyring.unseal(request.sealed_input))})


class _Secrets:
    def __init__(self, workspace: Workspace, request: Request) -> None:
        self._actions, self._client_tools = workspace.actions, request.client_tools

    def has(self, tool: object) -> bool:
        if not isinstance(tool, str):
            return False
        if action := self._actions.get(tool):
            return action.input_rules.has_secrets
        return any(compile_schema(own.input_schema).has_secrets for own in self._client_tools if own.name == tool)

    def redacted(self, record: Record) -> Record | None:
        """Returns a copy of the record without the inputs that could hold a secret, or None if it has no such input."""
        match record:
            case records.StepBegan() if record.exact is not None and self.has(record.name):
                return replace(record, exact=None)
            case records.CallAmended() if record.exact is not None:
                return replace(record, exact=None)
            case records.ModelReplied(reply=reply) if any(map(self._is_in_call, reply.calls)):
                calls = [Call(id=call.id, name=call.name, arguments="{}") for call in reply.calls]
                return replace(record, reply=replace(reply, parts=[Text(text=reply.text), *calls]))
            case records.WaitOpened(draft=records.Draft() as draft) if steps := self._without_inputs(draft.steps):
                return replace(record, draft=draft.model_copy(update={"steps": steps}))
            case records.PlanStepMoved(values=list(values)) if self.has(record.capability):
                return replace(record, values=[{} for _ in values], items=None)
            case records.UndoRequested() if steps := self._without_inputs(record.steps):
                return replace(record, steps=steps)
            case records.PlanApproved(amended=list(amended)) if steps := self._without_inputs(amended):
                return replace(record, amended=steps)
        return None

    def _without_inputs(self, steps: list[BoundStep]) -> list[BoundStep] | None:
        if any(self.has(step.capability) for step in steps):
            return [step.model_copy(update={"input": {}}) for step in steps]
        return None

    def _is_in_call(self, call: Call) -> bool:
        if call.name not in _TAKE_OTHER_TOOLS_INPUTS:
            return self.has(call.name)
        try:
            arguments = jsontext.loads(call.arguments)
            if call.name == "propose_plan":
                return any(self.has(step.get("capability")) for step in arguments["steps"])
            return self.has(arguments["action"])
        except (ValueError, LookupError, TypeError, AttributeError):
            return True  # The arguments are malformed or cut off, so assume that they hold a secret.
