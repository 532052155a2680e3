"""What reaches the agent service over Kafka: requests, resumes, and the conversations service's commands."""

import json
import logging
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from sayso import limits
from sayso.api.runs import KafkaRunRequest, Rejection
from sayso.errors import Forbidden, Invalid, NotFound, SaysoError, TooLarge, Unavailable
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Problem, describe
from sayso_agent.connections.tool_lists import ToolLister
from sayso_agent.loop.records import Request
from sayso_agent.runs.admission import admit_run
from sayso_agent.runs.intake import Arrival, Intake, arrival_of, request_key
from sayso_agent.runs.restores import latest_restore, predates
from sayso_agent.work.updates import rejection_envelope
from sayso_agent.work.worker import Worker
from sayso_domain.envelopes import Envelope
from sayso_domain.ids import new_id
from sayso_domain.messages import Resume, RoutineDue, RunCommand, SkillsFound, ToolListWanted, Topic
from sayso_platform.postgres.releases import first_release_is_running
from sayso_platform.service import Runtime
from sayso_platform.telemetry import tracing

log = logging.getLogger(__name__)


class UpgradeUnfinished(Exception):
    """Raised to park a resume until the upgrade is over. Release 0.1.0 would fail a run that had it in its mailbox."""


class Topics:
    def __init__(self, runtime: Runtime, intake: Intake, worker: Worker, tool_lister: ToolLister) -> None:
        self._tool_lister = tool_lister
        self._runtime, self._intake, self._worker = runtime, intake, worker

    async def on_resumes(self, resumes: list[Resume]) -> None:
        if any(resume.kind != "resume" for resume in resumes) and await first_release_is_running(self._runtime.db):
            raise UpgradeUnfinished
        await self._worker.deliver([(resume.root_run_id, resume) for resume in resumes])

    async def on_commands(self, commands: list[RunCommand]) -> None:
        for wanted in (command for command in commands if isinstance(command, ToolListWanted)):
            self._tool_lister.start(wanted)
        await self._worker.deliver([(found.root_run_id, found) for found in commands if isinstance(found, SkillsFound)])
        if routines := [command for command in commands if isinstance(command, RoutineDue)]:
            await self._runtime.catalog.catch_up()
            restored_at = await latest_restore(self._runtime.db)
            admitted = [(await self._admit_routine(due), due.due_at) for due in routines]
            await self._intake.store([_dated(arrival, at, restored_at) for arrival, at in admitted if arrival])

    async def _admit_routine(self, due: RoutineDue) -> Arrival | None:
        workspace = self._runtime.catalog.current(due.workspace)
        if workspace and (owner := workspace.active_user(due.user_id)):
            try:
                with tracing.consuming(due.topic):
                    return arrival_of(
                        await admit_run(self._runtime.evaluator(workspace.name), workspace, owner, due.request)
                    )
            except SaysoError as error:
                log.warning("The routine of request %s started no run: %s", due.request.request_id, error.message)
        return None

    async def on_requests(self, envelopes: list[Envelope]) -> None:
        await self._runtime.catalog.catch_up()
        read = [await self._read(envelope) for envelope in envelopes]
        if dead := [each for each in read if isinstance(each, Envelope)]:
            async with self._runtime.db.transaction() as tx:
                for mail_item in dead:
                    tx.publish(mail_item)
        sent = zip(read, (envelope.written_at for envelope in envelopes), strict=True)
        if arrivals := [(each, at) for each, at in sent if isinstance(each, Arrival)]:
            restored_at = await latest_restore(self._runtime.db)
            await self._intake.store([_dated(arrival, at, restored_at) for arrival, at in arrivals])

    async def _read(self, envelope: Envelope) -> Arrival | Envelope:
        """Turns a Kafka message into a run to store, a rejection or a dead letter."""
        try:
            with tracing.consuming(envelope.topic, envelope.header(tracing.HEADER)):
                return await self._admit(envelope.value)
        except Unavailable:
            raise
        except SaysoError as error:
            refusal = Problem.of(error)
        try:
            body = jsontext.repaired(json.loads(envelope.value))
        except (ValueError, RecursionError):
            return self._dead_letter(envelope, refusal.message)
        if not isinstance(body, dict) or not isinstance(body.get("requestId"), str) or not body["requestId"]:
            return self._dead_letter(envelope, "A request is a JSON object with a requestId, as text.")
        return _rejection(body, refusal)

    async def _admit(self, value: bytes) -> Arrival:
        if len(value) > limits.REQUEST_BYTES:
            raise TooLarge(f"A request may be {limits.REQUEST_BYTES // limits.KB} KB at most.")
        try:
            asked = KafkaRunRequest.model_validate(jsontext.parse(value))
        except ValidationError as error:
            raise Invalid(describe(error.errors())) from None
        if (workspace := self._runtime.catalog.current(f"{asked.org}/{asked.workspace}")) is None:
            raise NotFound(f"There is no workspace {asked.org}/{asked.workspace}.")
        user = workspace.users.get(asked.user)
        if user is None or user.status != "Active" or not user.via_kafka:
            raise Forbidden(f"user: {asked.user!r} is not an active user with viaKafka.")
        evaluator = self._runtime.evaluator(workspace.name)
        return arrival_of(
            await admit_run(evaluator, workspace, user, asked, via_kafka=True), self._runtime.rates.delay(workspace)
        )

    def _dead_letter(self, envelope: Envelope, cause: str) -> Envelope:
        source = f"{self._runtime.settings.topic_prefix}.{envelope.topic}"
        if len(envelope.value) > limits.MESSAGE_BYTES:
            cause += f" It was cut from {len(envelope.value)} bytes."
        headers = (("sayso-topic", source.encode()), ("sayso-error", cause[:1000].encode()))
        return Envelope(Topic.DEAD_LETTERS, envelope.key[:1000], envelope.value[: limits.MESSAGE_BYTES], headers)


def _dated(arrival: Arrival, at: datetime | None, restored_at: datetime | None) -> Arrival:
    is_old = isinstance(arrival.outcome, Request) and predates(at, restored_at)
    return replace(arrival, predates_restore=True) if is_old else arrival


def _rejection(body: Json, refusal: Problem) -> Arrival:
    def text(value: Any) -> str | None:
        return value[:1000] if isinstance(value, str) else None

    workspace, user = f"{text(body.get('org')) or ''}/{text(body.get('workspace')) or ''}", text(body.get("user"))
    context = jsontext.cut(body.get("context"), limits.REQUEST_BYTES)
    rejection = Rejection(request_id=body["requestId"][:1000], user=user, context=context, error=refusal)
    return Arrival(
        new_id(), request_key(workspace, user, rejection.request_id), rejection_envelope(workspace, rejection)
    )
