"""The part of a run's state that only a session has. A session is the run of an `external` agent."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sayso_agent.loop import records


@dataclass(slots=True, eq=False)
class OutsideCall:
    """One call that the external agent has made."""

    received: records.CallReceived
    step_id: str = ""
    """The step that was begun when the call was received, or the step of a later refusal that replaced it."""
    was_taken: bool = False
    """The external agent has been allowed to carry it out, so it may report a result."""
    was_amended: bool = False
    took_a_plan_step: bool = False
    following: list[str] = field(default_factory=list)
    """The plan's steps that sayso began after this call. The call settles after them, and its answer reports them."""

    @property
    def id(self) -> str:
        return self.received.id


class Receipt(NamedTuple):
    """The loop's reply to one request of the external agent. It is given only after its decision has committed."""

    request_id: str
    verdict: Literal["accepted", "allowed", "conflict", "too_many", "again", "ended"]
    """After `again`, the request must be repeated in a moment. After `ended`, it must be repeated in a new session."""
    call: str | None = None
    input: Any = None
    """With `allowed`: the input to use."""


class EarlierCall(NamedTuple):
    id: str
    fingerprint: str
    is_being_sent: bool = False
    """Some replica is sending its answer at this moment, and has not yet said whether that worked."""


@dataclass(slots=True, eq=False)
class Session:
    active_at: float
    """When a call last arrived or settled."""
    calls: dict[int, OutsideCall] = field(default_factory=dict)
    """The calls that have not settled, by slot."""
    next_slot: int = 0
    kept_open_until: float = 0
    plan_step_id: str | None = None
    """The step of the latest approved plan."""
    leader: OutsideCall | None = None
    """The call whose answer will report the plan steps that sayso runs next. It proposed the plan or took a step."""
    ready: dict[str, float] = field(default_factory=dict)
    """The steps of `caller` actions that may run, each with the time when it is withdrawn if nobody has taken it."""
    taken: dict[str, float] = field(default_factory=dict)
    """The steps that the external agent is carrying out, each with the time when its outcome becomes unknown."""
    forgotten_calls: Counter[str] = field(default_factory=Counter)
    """By action, how many of the calls that a policy condition can see are missing from the tree's `calls`."""
    last_forgotten_at: float = 0
    """When the most recent of the dropped calls began."""
    keeps_calls: bool = False
    """Policy has needed every call, so they have been read back into the tree's `calls`, and stay there."""

    def call_of(self, step_id: str) -> OutsideCall | None:
        return next((call for call in self.calls.values() if call.step_id == step_id), None)


def follow(session: Session, record: records.Record) -> None:
    """Folds a record into the session."""
    match record:
        case records.CallReceived():
            session.calls[record.slot] = OutsideCall(record)
            session.next_slot, session.active_at = record.slot + 1, record.at
        case records.CallSettled():
            if session.calls.pop(record.slot) is session.leader:
                session.leader = None
            session.active_at = record.at
        case records.SessionKeptOpen():
            session.kept_open_until = record.until
        case records.StepBegan():
            _place(session, record)
        case records.PlanApproved():
            session.plan_step_id, session.leader = record.step, session.call_of(record.step)
        case records.CallReady():
            session.ready[record.step] = record.deadline
        case records.CallTaken():
            session.ready.pop(record.step, None)
            session.taken[record.step] = record.deadline
            if call := session.call_of(record.step):
                call.was_taken = True
        case records.CallAmended() if call := session.call_of(record.step):
            call.was_amended = True
        case records.StepEnded() | records.CallLost() | records.WaitOpened():
            session.ready.pop(record.step or "", None)
            session.taken.pop(record.step or "", None)
    if isinstance(record, records.StepEnded) and session.plan_step_id and not session.leader:
        call = session.call_of(record.step)
        session.leader = call if call and call.took_a_plan_step else None


def _place(session: Session, began: records.StepBegan) -> None:
    if began.parent is None and began.slot is not None and (call := session.calls.get(began.slot)):
        call.step_id = began.step
        call.took_a_plan_step |= began.plan_step is not None
    elif session.leader and began.parent == session.plan_step_id:
        session.leader.following.append(began.step)
