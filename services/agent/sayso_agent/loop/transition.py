"""Collects one decision as it is made: its records, and the I/O that the driver must then do."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from sayso.api.events import AuditData, RefusalData
from sayso.api.plans import Drift
from sayso.catalog.document import RESERVED_TOOLS
from sayso.serialization.jsontext import Json
from sayso_agent.loop.binding import Binding
from sayso_agent.loop.environment import Environment
from sayso_agent.loop.gate import Refuse, approved_steps, invalid
from sayso_agent.loop.records import Record, StepBegan, StepEnded, StepStatus, StepType, WaitClosed, WaitOpened
from sayso_agent.loop.session import OutsideCall, Receipt
from sayso_agent.loop.state import Run, RunTree, Step, evolve
from sayso_agent.loop.toolbox import Tool, Toolbox, shown_input, toolbox
from sayso_domain.catalog.records import AgentRecord, SkillRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.messages import Message, PlanDrifted, Withdrawn
from sayso_domain.schemas.validation import Schema


class Place(NamedTuple):
    """Where a step's result belongs: at which call of a turn, item of a loop, or step of a plan."""

    run: Run
    parent: Step | None = None
    slot: int | None = None


def place_of(step: Step) -> Place:
    return Place(step.run, step.parent, step.began.slot)


class TakeTurn(NamedTuple):
    step: Step
    agent: AgentRecord
    user: UserRecord
    tools: Toolbox


class SendCall(NamedTuple):
    step: Step
    attempt_id: str
    tool: Tool
    workspace: Workspace  # The catalog as the gate saw it, so that the call goes to the target that was approved.
    user: UserRecord
    skills: list[SkillRecord]
    inherited_skills: list[SkillRecord]  # The active skills of the run's ancestors, which Scoped Search also considers.


@dataclass(slots=True)
class Decision:
    """Records, messages and audit events commit together. Calls are sent only after that."""

    records: list[Record] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    progressed: dict[str, Binding] = field(default_factory=dict)
    """The plans whose steps have new outcomes, by id. The driver chooses when to report them."""
    events: list[tuple[str, AuditData]] = field(default_factory=list)
    calls: list[SendCall] = field(default_factory=list)
    turns: list[TakeTurn] = field(default_factory=list)
    touched: dict[str, Run] = field(default_factory=dict)
    receipts: list[Receipt] = field(default_factory=list)
    settled: list[OutsideCall] = field(default_factory=list)
    unfinished: bool = False
    """A loop has more items than one decision takes, so another decision must follow this one's commit."""

    def absorb(self, later: "Decision") -> None:
        self.records += later.records
        self.messages += later.messages
        self.progressed |= later.progressed
        self.events += later.events
        self.calls += later.calls
        self.touched |= later.touched
        self.receipts += later.receipts
        self.settled += later.settled
        self.unfinished = later.unfinished


def datetime_of(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)


class Transition:
    def __init__(self, tree: RunTree, env: Environment) -> None:
        self.tree, self.env = tree, env
        self.workspace, self.now, self.request = env.workspace, env.now, tree.request
        self.decision = Decision()
        self.requester = env.workspace.active_user(tree.request.user_id)
        self.loop_items = 0
        """How many items and rounds of loops this decision has passed to the gate."""
        self.caller_slot: int | None = None
        """In a session: the call whose caller is waiting for this decision, and so can take a `caller` action."""

    @property
    def user(self) -> UserRecord:
        """The run's user. A run whose user is gone is cancelled before this is read."""
        assert self.requester
        return self.requester

    @property
    def about(self) -> Json:
        """The fields that every message about this run begins with."""
        return {"workspace": self.request.workspace, "root_run_id": self.tree.root.id}

    def agent_of(self, run: Run) -> AgentRecord:
        """Returns the run's agent. A run whose agent is gone has failed before this is called."""
        return self.workspace.agents[run.agent or ""]

    def is_paused(self, run: Run) -> bool:
        return self.workspace.has_pauses and self.workspace.pauses(run.agents())

    def holds_back(self, step: Step) -> bool:
        """Whether the step's run is paused. If it is, the step now waits for the resume."""
        if is_paused := self.is_paused(step.run):
            self.record(WaitOpened(id=self.env.new_id(), on="pause", step=step.id), step.run)
        return is_paused

    def tools_of(self, run: Run) -> Toolbox:
        return toolbox(self.tree, run, self.user, self.env)

    async def validated(self, schema: Schema, input: Json | Refuse) -> Json | Refuse:
        """The input, or its refusal if it does not fit the schema."""
        if isinstance(input, Refuse):
            return input
        error = await schema.validation_error(self.env.evaluator, input)
        return invalid(error) if error else input

    def record(self, record: Record, run: Run) -> None:
        evolve(self.tree, record)
        self.decision.records.append(record)
        self.decision.touched[run.id] = run

    def send(self, message: Message) -> None:
        self.decision.messages.append(message)

    def audit(self, type: str, data: AuditData) -> None:
        self.decision.events.append((type, data))

    def begin(self, place: Place, type: StepType, name: str | None = None, **more: Any) -> Step:
        run, parent, slot = place
        began = StepBegan(
            step=self.env.new_id(),
            run=run.id,
            at=self.now,
            type=type,
            parent=parent.id if parent else None,
            slot=slot,
            name=name,
            **more,
        )
        self.record(began, run)
        return self.tree.steps[began.step]

    def end(
        self,
        step: Step,
        status: StepStatus,
        output: Any = None,
        consequence: Literal["denied", "doubted"] | None = None,
        content: list[Json] | None = None,
    ) -> None:
        ended = StepEnded(
            step=step.id, at=self.now, status=status, output=output, consequence=consequence, content=content
        )
        self.record(ended, step.run)

    def note(self, place: Place, reason: str, text: str, name: str | None = None) -> None:
        """Adds a `Note` step, whose text is also shown to the model."""
        self.end(self.begin(place, "Note", name, reason=reason), "succeeded", text)

    def refuse(self, place: Place, name: str, refusal: Refuse, input: Json | Refuse | None = None) -> None:
        shown = shown_input(self.workspace, name, input) if isinstance(input, dict) else None
        # The plan is quoted once per turn or loop. Otherwise a thousand refused calls would store it a thousand times.
        shows_plan = refusal.reason == "plan_drift" and not (place.parent and place.parent.has_drifted)
        step = self.begin(place, "Retry", name[:200], input=shown, reason=refusal.reason)
        told = f"Refused ({refusal.reason}). {refusal.why}"
        if shows_plan and self.tree.binding:
            told = f"{told} {approved_steps(self.tree.binding, self.workspace)}"
        self.end(step, "failed", told)
        known = name in RESERVED_TOOLS or name in self.workspace.actions or name in self.workspace.agents
        data = RefusalData(
            actor=self.request.user,
            run_id=place.run.id,
            step_id=step.id,
            agent=place.run.agent,
            reason=refusal.reason,
            tool=name if known else None,
            rule=refusal.rule,
        )
        self.audit("step.refused", data)
        if refusal.reason == "plan_drift" and self.tree.binding:
            drift = Drift(step_id=step.id, capability=name, input=shown, at=datetime_of(self.now))
            self.send(PlanDrifted(**self.about, id=self.tree.binding.plan_id, drift=drift))

    def asking(self, step: Step) -> Json:
        """The fields that a request for a decision begins with."""
        request, session = self.request, self.tree.session
        call = session and session.call_of(step.id)
        return self.about | {
            "run_id": step.run.id,
            "step_id": step.id,
            "user": request.user,
            "user_id": request.user_id,
            "agent": step.run.agent,
            "parent_agents": step.run.agents()[1:],
            "task": request.input[:500] if request.agent and not session else None,
            "agent_note": call.received.note if call else None,
            "context": request.context,
            "at": datetime_of(self.now),
        }

    def withdraw(self, step: Step, by: str | None = None) -> None:
        if wait := step.wait:
            self.record(WaitClosed(id=wait.id), step.run)
            if wait.approvers:
                self.send(Withdrawn(**self.about, id=wait.id, actor=by or "sayso"))
