"""Reads waits, records people's decisions on them, and escalates or expires those that nobody decides."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from sayso.api.approvals import ApprovalDecision, DecisionResult
from sayso.api.plans import PlanDecision
from sayso.errors import Invalid, NotFound, SaysoError, Unauthenticated, Unavailable
from sayso.plugins import RunContext
from sayso.serialization import jsontext
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Problem
from sayso_approvals.changes import changing
from sayso_approvals.rules.amending import amended_input, amended_steps
from sayso_approvals.rules.deciding import Amend, Command, Grant, Vote, check_command, decide, pass_time
from sayso_approvals.rules.events import AmendedInput, Event
from sayso_approvals.rules.waits import KINDS, CallWait, PlanWait, W, Wait
from sayso_approvals.standing.rules import check_terms
from sayso_approvals.storage import reading, waits
from sayso_approvals.storage.reading import Found
from sayso_domain.catalog.records import KeyRecord, UserRecord
from sayso_domain.ids import made_at, utcnow
from sayso_domain.messages import Topic
from sayso_domain.rules.keys import must_cover_agent
from sayso_domain.rules.plans import as_proposal
from sayso_domain.rules.sealed_steps import StepSealer
from sayso_platform.http.routing import Identity, known_id
from sayso_platform.postgres.releases import may_seal
from sayso_platform.service import Runtime
from sayso_platform.tasks import Batcher

T = TypeVar("T")

_YOUNG_SECONDS = 30
_TIMEOUT_SECONDS = 10
_TIMEOUT_WHILE_STOPPING_SECONDS = 5
_REREAD_SECONDS = 0.5
_CATCH_UP_SECONDS = 4


@dataclass(frozen=True)
class _Request:
    id: str
    command: Command
    workspace: str
    user_id: str
    key: KeyRecord | None
    """None for a vote from a notification."""


class DecisionRecorder:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._batchers: dict[type[Wait], Batcher[_Request, Any]] = {
            kind: Batcher(partial(self._decide_all, kind)) for kind in KINDS
        }

    async def read(self, kind: type[W], id_: str, caller: Identity) -> Found[W]:
        found = await self._retry_until_stored(id_, lambda: reading.find(self._runtime.db, kind, id_))
        if not (found and found.wait.may_be_read_by(caller.user, caller.workspace, utcnow())):
            raise NotFound(f"There is no such {kind.family}.")
        must_cover_agent(caller.key, found.wait.agent)
        return found

    async def decide(self, kind: type[W], id_: str, command: Command, caller: Identity) -> W:
        """Applies the command, and returns the wait once the change has committed."""
        request = _Request(id_, command, caller.workspace.name, caller.user.id, caller.key)
        wait: W | None = await self._retry_until_stored(id_, lambda: self._batchers[kind].submit(request))
        if wait is None:
            raise NotFound(f"There is no such {kind.family}.")
        return wait

    async def vote_without_key(
        self, kind: type[Wait], votes: Mapping[str, Vote], workspace: str, user: UserRecord
    ) -> list[DecisionResult]:
        """For a person whom Slack's signature or an e-mail's link has identified. One refusal stops no other vote."""

        async def cast(id_: str, vote: Vote) -> DecisionResult:
            try:
                if (wait := await self._batchers[kind].submit(_Request(id_, vote, workspace, user.id, None))) is None:
                    raise NotFound(f"There is no such {kind.family}.")
            except SaysoError as refusal:
                error = Problem.of(refusal)
                return DecisionResult(approval_id=id_, resolution=None, error=error)
            return DecisionResult(approval_id=id_, resolution=None if wait.status == "pending" else wait.status)

        return await asyncio.gather(*(cast(id_, vote) for id_, vote in votes.items()))

    async def amend(self, id_: str, decision: PlanDecision, caller: Identity) -> PlanWait:
        """Amends a plan. Validators may be slow, so they run with no lock held, and the revision detects a concurrent
        change.
        """
        digest, sent = self._runtime.keyring.digest, decision.amended_steps or []
        request_digest = digest([decision.approve, [step.model_dump() for step in sent]])
        command = Amend(decision.revision, request_digest, decision.approve, decision.note)
        plan = (await self.read(PlanWait, id_, caller)).wait
        if not check_command(plan, command, caller.user, caller.workspace, utcnow()):
            return plan
        sealer = StepSealer(self._runtime.keyring, plan.id)
        unsealed = plan.but(steps=sealer.unseal(plan.steps))
        steps = sealer.unseal(await amended_steps(self._runtime.evaluator(plan.workspace), unsealed, sent))
        to_activate = [skill.skill_name for skill in plan.skills if skill.on_approval]
        active = [skill.skill_id for skill in plan.skills if not skill.on_approval]
        run = RunContext(plan.agent or "", plan.user_name, plan.context or {}, active, plan.workspace, plan.task or "")
        if reason := await self._runtime.plugins.object_to(
            as_proposal(plan.title, plan.rationale, to_activate, steps, plan.on_failure), run
        ):
            raise Invalid(f"A plan validator refused the amendment: {reason}")
        # A plan that was stored unencrypted stays so. Otherwise every hidden value would seem to have changed.
        was_sealed = sealer.seal(unsealed.steps, plan.capabilities) == plan.steps
        stored = sealer.seal(steps, plan.capabilities) if was_sealed and await may_seal(self._runtime.db) else steps
        command = replace(command, steps=stored, steps_digest=digest([step.model_dump() for step in steps]))
        return await self.decide(PlanWait, id_, command, caller)

    async def resolve_call(self, decision: ApprovalDecision, caller: Identity) -> CallWait:
        """A vote on a call, which may also amend it or give a standing approval."""
        id_, grant = known_id(decision.approval_id, "approval"), None
        if decision.standing:
            check_terms(decision.standing)
            grant = Grant(decision.standing, self._runtime.keyring.digest(decision.standing.model_dump()))
        if decision.amended_input is None:
            return await self.decide(
                CallWait, id_, Vote(decision.decision, decision.revision, decision.note, grant), caller
            )
        if decision.decision != "approved":
            raise Invalid("amendedInput: it goes with the decision `approved`.")
        request_digest = self._runtime.keyring.digest([decision.amended_input, grant and grant.digest])
        command = Amend(decision.revision, request_digest, approve=True, note=decision.note, grant=grant)
        return await self._amend_call(id_, command, decision.amended_input, caller)

    async def _amend_call(self, id_: str, command: Amend, sent: Json, caller: Identity) -> CallWait:
        """Amends a call. As for a plan, the input is checked with no lock held, and the revision detects a concurrent
        change.
        """
        keyring, call = self._runtime.keyring, (await self.read(CallWait, id_, caller)).wait
        if not check_command(call, command, caller.user, caller.workspace, utcnow()):
            return call
        sealed = call.amended_input or call.sealed_input
        real = jsontext.loads(keyring.unseal(sealed)) if sealed else call.input or {}
        shown, kept = await amended_input(self._runtime.evaluator(call.workspace), caller.workspace, call, real, sent)
        original = call.original_input if call.amendment else call.input
        checked = AmendedInput(shown, keyring.seal(jsontext.dumps(kept)), keyring.digest(kept), original)
        return await self.decide(CallWait, id_, replace(command, input=checked), caller)

    async def escalate_and_expire(self) -> None:
        for kind, timer in await waits.timers_due(self._runtime.db, utcnow()):
            # Read the latest catalog first, so that nothing expires once a request to pause has returned.
            await self._runtime.catalog.catch_up()
            more = True
            while more:
                async with changing(self._runtime) as changes:
                    now = utcnow()
                    due = await waits.lock_due(changes.tx, kind, timer, now)
                    for wait in due:
                        workspace = self._runtime.catalog.current(wait.workspace)
                        is_paused = workspace is not None and wait.is_paused(workspace)
                        changes.apply(wait, pass_time(wait, now, is_paused=is_paused))
                more = bool(due)

    async def restart_timeouts_after_pauses(self) -> None:
        for name in await waits.workspaces_with_extended(self._runtime.db):
            if (workspace := await self._runtime.catalog.fresh(name)) and not workspace.settings.paused:
                await waits.restart_timeouts(self._runtime.db, name, workspace.paused_agents, utcnow())

    async def _retry_until_stored(self, id_: str, attempt: Callable[[], Awaitable[T | None]]) -> T | None:
        """Retries `attempt` while a recent id is unknown, because a run can show the id before its request arrives
        here.
        """
        young = abs(time.time() - (made_at(id_) or 0)) < _YOUNG_SECONDS
        began = time.monotonic()
        give_up = began + (_TIMEOUT_SECONDS if young else 0)
        with self._runtime.wakeups.watch(id_) as watch:
            while (found := await attempt()) is None and time.monotonic() < give_up:
                if self._runtime.stopping.is_set() and time.monotonic() > began + _TIMEOUT_WHILE_STOPPING_SECONDS:
                    raise Unavailable("This process is stopping. Try again.")
                await watch.wait(_REREAD_SECONDS)
        if found is None and made_at(id_) is not None:
            # After an outage, a request of any age may still be on the topic.
            await self._catch_up()
            return await attempt()
        return found

    async def _catch_up(self) -> None:
        try:
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                await self._runtime.bus.wait_until_handled(Topic.APPROVAL_COMMANDS)
        except TimeoutError:
            raise Unavailable("The approvals service is catching up, and may not know this id. Try again.") from None

    async def _decide_all(self, kind: type[Wait], requests: list[_Request]) -> list[Wait | Exception | None]:
        """Applies the requests in order, so that each decision on a wait sees the effect of those before it."""
        results: list[Wait | Exception | None] = []
        async with changing(self._runtime) as changes:
            locked = {wait.id: wait for wait in await waits.lock(changes.tx, kind, {each.id for each in requests})}
            for request in requests:
                if (wait := locked.get(request.id)) is None:
                    results.append(None)
                    continue
                try:
                    events = self._judge(wait, request)
                except SaysoError as refusal:
                    results.append(refusal)
                else:
                    locked[wait.id] = changes.apply(wait, events)
                    results.append(locked[wait.id])
        return results

    def _judge(self, wait: Wait, request: _Request) -> list[Event]:
        # The user is looked up again, because their roles may have changed since their key was checked.
        workspace = self._runtime.catalog.current(request.workspace)
        if not (workspace and (user := workspace.active_user(request.user_id))):
            raise Unauthenticated("The key's user is disabled.")
        # To someone who may not read the wait, `decide` says that there is none.
        if request.key and wait.may_be_read_by(user, workspace, utcnow()):
            must_cover_agent(request.key, wait.agent)
        return decide(wait, request.command, user, workspace, utcnow())
