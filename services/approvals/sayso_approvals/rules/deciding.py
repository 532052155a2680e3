"""`decide` says what a command does to a wait. Every way of deciding a plan or a call comes through it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import assert_never

from sayso.api.approvals import ApproverGroup, Standing
from sayso.api.plans import BoundStep
from sayso.errors import Conflict, Forbidden, Invalid, NotFound
from sayso_approvals.rules.events import (
    Amended,
    AmendedInput,
    Decided,
    Escalated,
    Event,
    Extended,
    Granted,
    Lapsed,
    Reopened,
    Touched,
    Voted,
)
from sayso_approvals.rules.waits import Amendment, CallWait, CastVote, StandingApprovalRef, Verdict, Via, Wait
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules import approvers

SAYSO = "sayso"
"""The actor that is recorded when no person acted, as for an expiry."""


@dataclass(frozen=True)
class Grant:
    """A standing approval that is given together with an approval."""

    terms: Standing
    digest: str


@dataclass(frozen=True)
class Vote:
    decision: Verdict
    revision: int = 1
    note: str | None = None
    grant: Grant | None = None
    under: StandingApprovalRef | None = None
    via: Via | None = None


@dataclass(frozen=True)
class Amend:
    revision: int
    request_digest: str
    """A digest of the request, used to recognise a duplicate."""
    approve: bool = False
    note: str | None = None
    steps: list[BoundStep] = field(default_factory=list)
    steps_digest: str = ""
    input: AmendedInput | None = None
    grant: Grant | None = None


@dataclass(frozen=True)
class Touch:
    pass


@dataclass(frozen=True)
class Reopen:
    pass


Command = Vote | Amend | Touch | Reopen


def decide(wait: Wait, command: Command, user: UserRecord, workspace: Workspace, now: datetime) -> list[Event]:
    """Returns the command's events, or none for a duplicate. Raises NotFound, Forbidden, Conflict or Invalid."""
    if not check_command(wait, command, user, workspace, now):
        return []
    match command:
        case Touch():
            return [Touched(now)]
        case Reopen():
            return [Reopened(user.name), Lapsed("withdrawn", user.name, now)]
        case Vote():
            return _count(wait, command, user, wait.approving_votes(), wait.electorate(workspace, now))
        case Amend():
            made = Amendment(user_id=user.id, request_digest=command.request_digest, steps_digest=command.steps_digest)
            amended = Amended(user.name, made, command.steps, command.note, now, command.input)
            if not command.approve:
                return [amended]
            vote = Vote("approved", note=command.note, grant=command.grant)
            return [amended, *_count(wait, vote, user, {}, wait.electorate(workspace, now))]
        case _:
            assert_never(command)


def _count(
    wait: Wait, vote: Vote, user: UserRecord, earlier: approvers.Votes, electorate: approvers.Electorate
) -> list[Event]:
    principal = electorate.best_capacity(user, earlier)
    cast_vote = CastVote(
        user=user.name,
        user_id=user.id,
        decision=vote.decision,
        note=vote.note,
        at=electorate.now,
        on_behalf_of=principal.name if principal else None,
        on_behalf_of_id=principal.id if principal else None,
        under=vote.under,
        via=vote.via,
        granted=vote.grant.digest if vote.grant else None,
    )
    if vote.grant:
        _check_grant(wait, vote.grant.terms, cast_vote, electorate)
        return [Decided(cast_vote), Granted(cast_vote, vote.grant.terms)]
    # A repeated approval adds no vote. The votes are counted again, though, since the voters' roles may have changed.
    if vote.decision != "approved" or electorate.are_met({**earlier, user.id: cast_vote.on_behalf_of_id}):
        return [Decided(cast_vote)]
    return [] if user.id in earlier else [Voted(cast_vote)]


def _check_grant(wait: Wait, terms: Standing, cast_vote: CastVote, electorate: approvers.Electorate) -> None:
    assert isinstance(wait, CallWait)
    if cast_vote.decision != "approved":
        raise Invalid("standing: it goes with the decision `approved`.")
    if not wait.max_standing_seconds:
        raise Invalid(f"standing: {_why_none_may_stand(wait)}.")
    if terms.seconds > wait.max_standing_seconds:
        raise Invalid(f"standing.seconds: the rules that asked allow {wait.max_standing_seconds:.15g} at most.")
    # Later calls open with no other votes and no escalation, so this vote must be enough without either.
    groups = [group.model_copy(update={"escalated": False}) for group in wait.approvers]
    at_opening = approvers.Electorate(electorate.workspace, groups, wait.user_id, electorate.now)
    if not at_opening.are_met({cast_vote.user_id: cast_vote.on_behalf_of_id}):
        raise Invalid("standing: your vote alone would not approve later calls, so it cannot stand for them.")


def _why_none_may_stand(call: CallWait) -> str:
    causes = {reason.cause for reason in call.reasons}
    if call.kind == "retry" or "unknown" in causes:
        return "a call that follows an unknown outcome is always decided on its own"
    if call.risk_level == "high":
        return "a high-risk action always asks"
    if "budget" in causes:
        return "a call that exceeds a budget is always decided on its own"
    if any(group.quorum > 1 for group in call.approvers):
        return "one person cannot stand for a quorum above 1"
    return "every rule that asked must allow it, with `standing: {maxSeconds}`"


def check_command(wait: Wait, command: Command, user: UserRecord, workspace: Workspace, now: datetime) -> bool:
    """Returns False for a decision that has already been applied. Raises if the command is not allowed."""
    if not wait.may_be_read_by(user, workspace, now):
        raise NotFound(f"There is no such {wait.family}.")
    if _repeats(wait, command, user):
        return False
    if isinstance(command, Reopen):
        if not user.admin:
            raise Forbidden("Only an admin may ask again.")
    elif not wait.may_be_decided_by(user, workspace, now):
        raise Forbidden(f"You may read this {wait.family}, but not decide it. {who_decides(wait)}")
    if wait.status != "pending" or (is_overdue(wait, now) and not wait.is_paused(workspace)):
        raise Conflict(f"This {wait.family} {_how_it_ended(wait)}, so nothing was changed.")
    if isinstance(command, Vote | Amend) and command.revision != wait.revision:
        raise Conflict(
            f"The decision is about revision {command.revision}, and the {wait.family} is at revision {wait.revision}. "
            f"Read it again, and decide with `revision: {wait.revision}`."
        )
    return True


def _repeats(wait: Wait, command: Command, user: UserRecord) -> bool:
    if isinstance(command, Vote):
        own = [vote for vote in wait.votes if vote.user_id == user.id and vote.decision == command.decision]
        cast = any(command.grant is None or vote.granted == command.grant.digest for vote in own)
        return cast and wait.status == command.decision and command.revision == wait.revision
    if isinstance(command, Amend) and (last := wait.amendment):
        same = (last.user_id, last.request_digest) == (user.id, command.request_digest)
        return same and wait.status in ("pending", "approved") and command.revision == wait.revision - 1
    return isinstance(command, Reopen) and isinstance(wait, CallWait) and wait.reopened_by == user.name


def who_decides(wait: Wait) -> str:
    def describe(group: ApproverGroup) -> str:
        people = [*group.users, *(f"the role {role}" for role in group.roles), *(["admins"] if group.admins else [])]
        but = f", but not {wait.user_name}, who asked" if group.exclude_requester else ""
        instead = f", or else {describe(group.escalate_to)}" if group.escalated and group.escalate_to else ""
        return f"{group.quorum} of: {', '.join(people)}{but}{instead}"

    return f"It needs {'; and '.join(map(describe, wait.approvers))}."


def _how_it_ended(wait: Wait) -> str:
    if isinstance(wait, CallWait) and wait.reopened_by:
        return f"was withdrawn, because {wait.reopened_by} asked again"
    if wait.status == "withdrawn":
        return "was withdrawn, because its run no longer waits for it"
    if wait.status in ("pending", "expired"):
        return f"expired at {wait.expires_at:%Y-%m-%d %H:%M:%S} UTC"
    voters = " and ".join(vote.user for vote in wait.votes if vote.decision == wait.status)
    return f"was already {wait.status} by {voters}"


def is_overdue(wait: Wait, now: datetime) -> bool:
    """Whether the wait has expired. An escalation that was due before the deadline is applied first, and extends it."""
    if wait.status != "pending" or wait.expires_at is None or now < wait.expires_at:
        return False
    return wait.escalates_at is None or wait.escalates_at > wait.expires_at


def pass_time(wait: Wait, now: datetime, *, is_paused: bool = False) -> list[Event]:
    """What happens to a wait that nobody has decided by now."""
    if is_overdue(wait, now):
        return [Extended() if is_paused else Lapsed("expired", SAYSO, now)]
    return [Escalated(now)] if wait.status == "pending" and wait.escalates_at and now >= wait.escalates_at else []


def withdraw(wait: Wait, actor: str, now: datetime) -> list[Event]:
    return [Lapsed("withdrawn", actor, now)] if wait.status == "pending" else []
