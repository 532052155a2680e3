"""The state of a root run and its sub-runs. Keeping them together lets them share limits and denials without locks.

The state has one owner and is changed in place, because copying it for each record would take quadratic time.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, assert_never

from sayso.api.approvals import ApproverGroup
from sayso.api.runs import ENDED
from sayso.serialization import jsontext
from sayso.serialization.wire import Problem
from sayso_agent.loop import records
from sayso_agent.loop.binding import Binding
from sayso_agent.loop.records import Activation, Draft, Record, Request, RunStatus, StepStatus, WaitOpened
from sayso_agent.loop.session import Session, follow
from sayso_agent.models.turns import Reply
from sayso_domain.rules.approvers import Consent, reader_tags

FORGOTTEN = "sayso was restored from a backup, and has no record of what happened after that backup"
"""The cause of a call's unknown outcome, after a restore."""
_NO_CONSENT = Consent()


class ModelUse(NamedTuple):
    input_tokens: int
    output_tokens: int
    cost: float | None


@dataclass(slots=True, eq=False)
class Attempts:
    """The attempts to send one call, and the approval behind them."""

    place: int  # The call's index in `RunTree.calls`.
    count: int = 0
    attempt_id: str | None = None  # The id of the latest attempt.
    sent_at: float = 0
    budgets: list[str] = field(default_factory=list)  # The ids of the budgets that count the latest attempt.
    # Why each attempt's outcome is unknown, by attempt id.
    unknown_causes: dict[str | None, str] = field(default_factory=dict)
    needs_say_so: bool = False
    approvers: list[ApproverGroup] | None = None
    approval_id: str | None = None
    consent: Consent = _NO_CONSENT
    sent_with: Consent = _NO_CONSENT  # The consent behind the latest attempt.
    reopened: bool = False  # An admin has asked again, and the new approval has not opened yet.
    may_repeat: bool = False  # A `CallMayRepeat` has been recorded since the latest restore.

    @property
    def unknown_cause(self) -> str | None:
        return next(reversed(self.unknown_causes.values()), None)


@dataclass(slots=True, eq=False)
class Step:
    began: records.StepBegan
    run: "Run"
    seq: int
    parent: "Step | None"
    status: StepStatus = "running"
    output: Any = None
    content: list[dict[str, Any]] | None = None
    finished_at: float | None = None
    children: dict[int, "Step"] = field(default_factory=dict)
    wait: WaitOpened | None = None
    last_wait_id: str | None = None
    reply: Reply | None = None
    attempts: Attempts | None = None
    child_run: "Run | None" = None
    draft: Draft | None = None
    # For a `Plan` step, the plan that was approved. For a call, the plan that it was made under.
    binding: Binding | None = None
    undone_by: "Step | None" = None  # The call that undoes this one, whatever came of it.
    queued: dict[str, "Step"] | None = None  # Of a loop: its approved items that wait for room, the oldest first.
    has_drifted: bool = False  # One of its children was refused for not fitting the approved plan.
    id: str = field(init=False)
    type: str = field(init=False)

    def __post_init__(self) -> None:
        self.id, self.type = self.began.step, self.began.type

    @property
    def name(self) -> str:
        return self.began.name or ""

    @property
    def input(self) -> Any:
        return self.began.input if self.began.exact is None else self.began.exact

    @property
    def top(self) -> "Step":
        """The top-level step of the root run that led to this one, through plans, turns, loops and delegations."""
        step = self
        while above := step.parent or step.run.delegation:
            step = above
        return step

    @property
    def counts_for_policy(self) -> bool:
        """Whether this call appears in the `calls` variable of later calls' policy conditions."""
        return self.status not in ("denied", "cancelled")

    @property
    def refused(self) -> bool:
        """A turn or a loop counts as refused when all its calls were.

        So does a reply with no call that did not end the run: it was cut off, empty, or text where `finish` was needed.
        """
        if self.reply and not self.reply.calls:
            return True
        if self.type in ("Prompt", "ForEach", "While"):
            return bool(self.children) and all(child.refused for child in self.children.values())
        return self.type == "Retry"


@dataclass(slots=True, eq=False)
class Run:
    id: str
    agent: str | None
    input: Any
    created_at: float
    delegation: Step | None = None
    status: RunStatus = "queued"
    output: Any = None
    error: Problem | None = None
    finished_at: float | None = None
    steps: list[Step] = field(default_factory=list)
    open: dict[str, Step] = field(default_factory=dict)
    loops: dict[str, Step] = field(default_factory=dict)  # The open steps that are loops.
    turns: list[Step] = field(default_factory=list)
    skills: dict[str, Activation] = field(default_factory=dict)
    earlier_refused_turns: int = 0
    cancelled_by: str | None = None
    # Usage and calls include those of its sub-runs.
    call_counts: Counter[str] = field(default_factory=Counter)
    input_tokens: int = 0
    output_tokens: int = 0
    credits: int | float = 0
    cost: float | None = None
    by_model: dict[str, ModelUse] = field(default_factory=dict)  # This covers only the run's own turns.
    worked: float = 0
    moved_at: float = 0

    @property
    def ended(self) -> bool:
        return self.status in ENDED

    @property
    def parent(self) -> "Run | None":
        return self.delegation.run if self.delegation else None

    @property
    def refused_turns(self) -> int:
        """The number of consecutive refused turns, ending with the latest turn."""
        return self.earlier_refused_turns + 1 if self.turns and self.turns[-1].refused else 0

    def lineage(self) -> list["Run"]:
        """Returns this run, and then each of its ancestors."""
        return [self, *self.delegation.run.lineage()] if self.delegation else [self]

    def agents(self) -> list[str]:
        """Its own agent, then each ancestor's."""
        return [run.agent for run in self.lineage() if run.agent]


class RunTree:
    """A root run with its sub-runs.

    A session drops its finished steps from memory, so any total that they add to must also be in
    `forgetting.Checkpoint`.
    """

    def __init__(self, root_id: str, request: Request) -> None:
        self.request = request
        self.root = Run(root_id, request.agent, request.input, request.created_at.timestamp())
        self.runs = {root_id: self.root}
        self.live = {root_id: self.root}
        self.steps: dict[str, Step] = {}
        self.waits: dict[str, WaitOpened] = {}
        self.calls: list[Step] = []
        self.in_flight: dict[str, Step] = {}
        self.plan_mode = False
        self.plan_demanded = False  # Plan mode was required of the run, and not chosen by the model.
        self.binding: Binding | None = None  # The latest approved plan, even if it has been closed.
        self.undo_request: records.UndoRequested | None = None
        self.denied: set[tuple[str, str]] = set()
        self.unknown_outcomes: set[str] = set()
        self.readers: set[str] = set()
        self.history_until: float | None = None
        self.tags: dict[str, None] = {}  # What runs can be searched by: the actions called and the skills activated.
        self.session: Session | None = None
        self.predates_restore = False

    @property
    def at_rest(self) -> bool:
        """Whether nothing can happen until an answer arrives or a deadline passes."""
        with_the_caller = len(self.session.taken) if self.session else 0
        return self.root.status not in ("queued", "running") and len(self.in_flight) == with_the_caller

    def break_cycles(self) -> None:
        """Call this when the tree is no longer used, so that its steps are freed without the cycle collector."""
        for step in self.steps.values():
            step.children, step.child_run, step.undone_by = {}, None, None
        for run in self.runs.values():
            run.steps, run.open, run.loops, run.turns = [], {}, {}, []


def evolve(tree: RunTree, record: Record) -> None:
    match record:
        case records.StepBegan():
            _begin(tree, record)
        case records.StepEnded():
            _end(tree, tree.steps[record.step], record.status, record.output, record.at)
            tree.steps[record.step].content = record.content
            _learn(tree, tree.steps[record.step], record)
        case records.ModelReplied():
            _take_reply(tree, record)
        case records.CallIntended():
            _intend(tree, record)
        case records.CallLost():
            _lose(tree, record)
        case records.RunMoved():
            _move(tree, record)
        case records.WaitOpened():
            _open_wait(tree, record)
        case records.WaitClosed():
            _close_wait(tree, record)
        case records.CallQueued():
            _queue(tree.steps[record.step], is_queued=not record.over)
        case records.CallAmended():
            step = tree.steps[record.step]
            step.began = replace(step.began, input=record.input, exact=record.exact)
        case records.SubRunOpened():
            step = tree.steps[record.step]
            step.child_run = Run(record.run, step.name, step.input["task"], record.at, step)
            tree.runs[record.run] = tree.live[record.run] = step.child_run
        case records.SkillActivated():
            use = record.activation.use
            tree.runs[record.run].skills[use.skill_id] = record.activation
            tree.tags |= dict.fromkeys([f"skill:{use.skill_id}", f"skill:{use.skill_name}"])
        case records.PlanModeOn():
            tree.plan_mode, tree.plan_demanded = True, not record.unasked
        case records.PlanApproved():
            step = tree.steps[record.step]
            assert step.draft
            tree.binding = step.binding = Binding(record, step.draft)
        case records.PlanStepMoved():
            assert tree.binding
            tree.binding.move(record)
        case records.PlanUndoing():
            assert tree.binding
            tree.binding.is_undoing = not record.is_over
        case records.UndoRequested():
            tree.undo_request = record
        case records.DatabaseRestored():
            _restore(tree)
        case records.CallMayRepeat():
            _mark_outcome_unknown(tree, record)
        case records.NewerFormat():
            pass
        case records.PlanClosed():
            assert tree.binding
            tree.binding.close()
        case records.SessionOpened():
            tree.session = Session(active_at=tree.root.created_at)
        case records.CallReady() | records.CallTaken():
            tree.steps[record.step].status = "waiting" if isinstance(record, records.CallReady) else "running"
        case records.CallReceived() | records.CallSettled() | records.SessionKeptOpen():
            pass
        case _:
            assert_never(record)
    if tree.session:
        follow(tree.session, record)


def _begin(tree: RunTree, record: records.StepBegan) -> None:
    run, parent = tree.runs[record.run], tree.steps[record.parent] if record.parent else None
    step = tree.steps[record.step] = run.open[record.step] = Step(record, run, len(run.steps) + 1, parent)
    run.steps.append(step)
    if parent and record.slot is not None:
        if record.type == "Retry":
            _refuse_plan_step(parent, record.slot)
        parent.children[record.slot] = step
        parent.has_drifted |= record.reason == "plan_drift"
    if record.type == "Prompt":
        run.earlier_refused_turns = run.refused_turns
        run.turns.append(step)
    elif record.type in ("ForEach", "While"):
        run.loops[step.id] = step
    elif record.type == "Actions":
        step.attempts = Attempts(len(tree.calls))
        tree.calls.append(step)
        tree.tags[f"action:{step.name}"] = None
    if record.plan_step and tree.binding:
        step.binding = tree.binding
        if record.type == "ForEach":
            step.binding.begin_loop(record.plan_step, record.input["items"])
        else:
            step.binding.begin(record.plan_step, step.id, step.input, reads=bool(record.reads))
    if undone := tree.steps.get(record.undoes or ""):
        undone.undone_by = step


def _refuse_plan_step(parent: Step, slot: int) -> None:
    """If sayso made the refused call for a step of a plan, then that step has failed."""
    if (binding := parent.binding) and binding.runs_to_the_end:
        step_id = parent.began.plan_step or (binding.steps[slot].id if slot < len(binding.steps) else None)
        if step_id:
            earlier = parent.children.get(slot)
            binding.refuse(step_id, is_counted=bool(earlier and earlier.began.plan_step))


def _end(tree: RunTree, step: Step, status: StepStatus, output: Any, at: float) -> None:
    step.status, step.output, step.finished_at = status, output, at
    del step.run.open[step.id]
    step.run.loops.pop(step.id, None)
    _queue(step, is_queued=False)
    tree.in_flight.pop(step.id, None)
    if step.binding and step.began.plan_step and step.type == "ForEach":
        step.binding.end_loop(step.began.plan_step, status)
    elif step.binding and step.began.plan_step:
        step.binding.end(step.began.plan_step, step.id, status)
    undone = tree.steps.get(step.began.undoes or "")
    if undone and undone.binding and undone.began.plan_step and status == "succeeded":
        undone.binding.count_undone(undone.began.plan_step)
    if outcome := "refused" if step.type == "Retry" else status if step.type == "Actions" else None:
        for run in step.run.lineage():
            run.call_counts[outcome] += 1


def _queue(item: Step, *, is_queued: bool) -> None:
    if (loop := item.parent) and is_queued:
        loop.queued = loop.queued or {}
        loop.queued[item.id] = item
    elif loop and loop.queued:
        loop.queued.pop(item.id, None)


def _learn(tree: RunTree, step: Step, record: records.StepEnded) -> None:
    if record.consequence == "denied":
        tree.denied.add((step.name, jsontext.canonical(step.input)))
    elif record.consequence == "doubted":
        tree.unknown_outcomes.add(step.name)


def _take_reply(tree: RunTree, record: records.ModelReplied) -> None:
    step, reply = tree.steps[record.step], record.reply
    step.reply = reply
    _end(tree, step, "succeeded", None, record.at)
    for run in step.run.lineage():
        run.input_tokens += reply.input_tokens
        run.output_tokens += reply.output_tokens
        run.cost = _sum_of_costs(run.cost, reply.cost)
    if record.model:
        tokens_in, tokens_out, cost = step.run.by_model.get(record.model, (0, 0, None))
        step.run.by_model[record.model] = ModelUse(
            tokens_in + reply.input_tokens, tokens_out + reply.output_tokens, _sum_of_costs(cost, reply.cost)
        )


def _sum_of_costs(so_far: float | None, more: float | None) -> float | None:
    return so_far if more is None else (so_far or 0) + more


def _intend(tree: RunTree, record: records.CallIntended) -> None:
    step = tree.in_flight[record.step] = tree.steps[record.step]
    assert step.attempts
    step.attempts.count += 1
    step.attempts.attempt_id, step.attempts.sent_at, step.attempts.needs_say_so = record.attempt_id, record.at, False
    step.attempts.sent_with, step.attempts.budgets = step.attempts.consent, record.budgets or []
    if record.credits:
        for run in step.run.lineage():
            run.credits += record.credits


def _lose(tree: RunTree, record: records.CallLost) -> None:
    attempts = tree.steps[record.step].attempts
    assert attempts
    tree.in_flight.pop(record.step, None)
    if record.may_have_happened:
        attempts.unknown_causes[attempts.attempt_id] = record.cause or "no result came"
    else:
        attempts.unknown_causes.pop(attempts.attempt_id, None)
        # The attempt was never sent, so its approval is still valid.
        attempts.attempt_id, attempts.consent = None, attempts.sent_with
    attempts.needs_say_so = record.needs_say_so
    if record.needs_say_so:
        attempts.consent = Consent()  # The approval covered only the attempt that may have happened.


def _restore(tree: RunTree) -> None:
    tree.predates_restore = True
    for call in tree.calls:
        assert call.attempts
        call.attempts.may_repeat = False


def _mark_outcome_unknown(tree: RunTree, record: records.CallMayRepeat) -> None:
    attempts = tree.steps[record.step].attempts
    assert attempts
    attempts.unknown_causes.pop(None, None)  # So that it becomes the latest cause.
    attempts.unknown_causes[None] = FORGOTTEN
    # An approval from before the restore may have been used already.
    attempts.may_repeat, attempts.needs_say_so, attempts.consent = True, True, Consent()


def _move(tree: RunTree, record: records.RunMoved) -> None:
    run = tree.runs[record.run]
    if run.status == "running":
        run.worked += record.at - run.moved_at
    run.status, run.moved_at = record.status, record.at
    if record.history_until is not None:
        tree.history_until = record.history_until
    if run.ended:
        run.output, run.error, run.finished_at = record.output, record.error, record.at
        run.cancelled_by = record.by
        del tree.live[run.id]


def _open_wait(tree: RunTree, wait: WaitOpened) -> None:
    tree.waits[wait.id] = wait
    tree.readers |= reader_tags(wait.approvers or ()) - {f"user:{tree.request.user}"}
    if wait.step and wait.on in ("connection", "pause"):
        # The step keeps the id and the approvers of its approval.
        tree.steps[wait.step].status, tree.steps[wait.step].wait = "waiting", wait
    elif wait.step:
        step = tree.steps[wait.step]
        step.status, step.wait, step.last_wait_id, step.draft = "waiting", wait, wait.id, wait.draft
        if step.attempts:
            step.attempts.approvers, step.attempts.reopened = wait.approvers, False


def _close_wait(tree: RunTree, record: records.WaitClosed) -> None:
    if (wait := tree.waits.pop(record.id)).step:
        step = tree.steps[wait.step]
        step.status, step.wait = "running", None
        if step.attempts and record.voters is not None:
            votes = {voter: (record.on_behalf_of or {}).get(voter) for voter in record.voters}
            step.attempts.consent = Consent(votes, record.escalated or (), record.standing_seconds, wait.budgets or ())
            step.attempts.approval_id = record.id
        elif step.attempts and record.reopened:
            step.attempts.consent, step.attempts.approvers, step.attempts.reopened = Consent(), None, True
