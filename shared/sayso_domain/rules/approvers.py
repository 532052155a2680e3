"""Who may decide, and when enough of them have."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sayso.api.approvals import ApproverGroup
from sayso.catalog.document import Approvers
from sayso_domain.catalog.records import UserRecord
from sayso_domain.catalog.workspace import Workspace

Votes = Mapping[str, str | None]
"""The id of each person who approved, with the id of the user for whom they stood in, if they did."""


def groups_for(workspace: Workspace, named: Iterable[Approvers | None], requester: str) -> list[ApproverGroup]:
    """If nobody is named, the workspace's default approvers decide, and failing those the requester or an admin."""
    default = workspace.settings.default_approvers
    chosen = [each for each in named if each] or ([default] if default else [])
    return [group_of(each) for each in chosen] or [ApproverGroup(users=[requester], admins=True)]


def group_of(named: Approvers) -> ApproverGroup:
    escalate_to = None
    if to := named.escalate_to:
        inherited = {"exclude_requester": named.exclude_requester, "quorum": named.quorum}
        escalate_to = group_of(Approvers(**inherited | {key: value for key, value in to if value is not None}))
    return ApproverGroup(
        users=named.users,
        roles=named.roles,
        admins=not (named.users or named.roles),
        exclude_requester=named.exclude_requester,
        quorum=named.quorum,
        escalate_after_seconds=named.escalate_after_seconds,
        escalate_to=escalate_to,
    )


def escalated(group: ApproverGroup) -> ApproverGroup:
    return group.model_copy(update={"escalated": True})


def in_force(groups: Iterable[ApproverGroup]) -> list[ApproverGroup]:
    """The groups, and those to which they have escalated."""
    return [each for group in groups for each in (group, group.escalate_to if group.escalated else None) if each]


def belongs(user: UserRecord, group: ApproverGroup, requester_id: str) -> bool:
    """Whether the user is a member of the group in their own right, and not as a stand-in."""
    if _is_barred(user, group, requester_id):
        return False
    return (group.admins and user.admin) or user.name in group.users or not set(user.roles).isdisjoint(group.roles)


def _is_barred(user: UserRecord, group: ApproverGroup, requester_id: str) -> bool:
    return user.status != "Active" or user.read_only or (group.exclude_requester and user.id == requester_id)


def principals_of(workspace: Workspace, user: UserRecord, now: datetime) -> list[UserRecord]:
    """The active users for whom this one stands in."""

    def by_stand_in() -> Mapping[str, list[tuple[UserRecord, datetime]]]:
        found = defaultdict(list)
        for _, each in sorted(workspace.users.items()):
            if each.stand_in and each.status == "Active":
                found[each.stand_in.user].append((each, each.stand_in.until))
        return found

    named = workspace.remember("users by stand-in", by_stand_in).get(user.name, ())
    return [principal for principal, until in named if now < until]


@dataclass(frozen=True)
class Electorate:
    """The approvers of one plan or call, with everyone's roles, status and stand-ins as they are at `now`."""

    workspace: Workspace
    groups: Sequence[ApproverGroup]
    requester_id: str
    now: datetime

    def capacities(self, user: UserRecord) -> list[UserRecord | None]:
        """Returns the ways in which the user may vote: None for as themselves, and each user for whom they stand in."""
        groups = in_force(self.groups)
        return [
            principal
            for principal in (None, *principals_of(self.workspace, user, self.now))
            if any(self._counts_as(user, principal, group) == (principal or user).id for group in groups)
        ]

    def best_capacity(self, user: UserRecord, earlier: Votes) -> UserRecord | None:
        """Chooses on whose behalf the user votes.

        A vote counts for one person, so this picks the one that helps the most.
        """

        def progress(principal: UserRecord | None) -> int:
            counts = self.counts({**earlier, user.id: principal.id if principal else None})
            return sum(min(count, group.quorum) for count, group in zip(counts, self.groups, strict=True))

        capacities = self.capacities(user)
        return capacities[0] if len(capacities) == 1 else max(capacities, key=progress, default=None)

    def are_met(self, votes: Votes) -> bool:
        counts = self.counts(votes)
        return bool(counts) and all(count >= group.quorum for count, group in zip(counts, self.groups, strict=True))

    def counts(self, votes: Votes) -> list[int]:
        """Returns how many votes each group has towards its quorum."""
        voters = [
            (voter, next((p for p in principals_of(self.workspace, voter, self.now) if p.id == principal_id), None))
            for voter_id, principal_id in votes.items()
            if (voter := self.workspace.active_user(voter_id))
        ]
        return [self._count(voters, group) for group in self.groups]

    def _count(self, voters: Sequence[tuple[UserRecord, UserRecord | None]], group: ApproverGroup) -> int:
        own = len({self._counts_as(voter, principal, group) for voter, principal in voters} - {None})
        if not (group.escalated and group.escalate_to):
            return own
        # The group and the one that it escalated to each have a quorum of their own, and their votes do not add up.
        other = self._count(voters, group.escalate_to)
        return max(own, group.quorum if other >= group.escalate_to.quorum else min(other, group.quorum - 1))

    def _counts_as(self, voter: UserRecord, principal: UserRecord | None, group: ApproverGroup) -> str | None:
        """Returns the id of the group member that this vote counts for, so that a user and their stand-in count
        once.
        """
        if belongs(voter, group, self.requester_id):
            return voter.id
        if principal and belongs(principal, group, self.requester_id):
            return None if _is_barred(voter, group, self.requester_id) else principal.id
        return None


@dataclass(frozen=True)
class Consent:
    """How a plan or a call was approved. The agent service checks it against today's policy before it acts."""

    votes: Votes = field(default_factory=dict)
    escalated: Sequence[ApproverGroup] = ()
    standing_seconds: float | None = None
    """The length of the standing approval that cast the vote, if one did."""
    budgets: Sequence[str] = ()
    """The ids of the budgets that the approvers were told the call would exceed."""

    def meets(self, workspace: Workspace, groups: Sequence[ApproverGroup], requester_id: str, now: datetime) -> bool:
        """Whether the votes meet these groups. An escalation counts only for the same group that was asked."""
        groups = [
            escalated(group) if self.escalated and escalated(group) in self.escalated else group for group in groups
        ]
        return Electorate(workspace, groups, requester_id, now).are_met(self.votes)


def reader_tags(groups: Iterable[ApproverGroup]) -> set[str]:
    """Returns tags for everyone who may come to decide, and so may read the run. `tags_for` gives a user's tags."""
    return {tag for group in groups for each in (group, group.escalate_to) if each for tag in member_tags(each)}


def member_tags(group: ApproverGroup) -> list[str]:
    return _tags(group.users, group.roles)


def tags_for(workspace: Workspace, user: UserRecord, now: datetime) -> list[str]:
    """The user's own tags, and those of the users for whom they stand in."""
    return [tag for each in (user, *principals_of(workspace, user, now)) for tag in tags_of(each)]


def tags_of(user: UserRecord) -> list[str]:
    return _tags([user.name], user.roles)


def _tags(users: Iterable[str], roles: Iterable[str]) -> list[str]:
    return [*(f"user:{name}" for name in users), *(f"role:{name}" for name in roles)]
