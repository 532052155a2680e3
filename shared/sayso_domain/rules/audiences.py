"""Whom a receiver of notifications is for, and which plans and calls therefore concern it."""

from sayso_domain.catalog.records import NotificationRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.approvers import Electorate, in_force


def audience_of(workspace: Workspace, receiver: NotificationRecord) -> list[UserRecord]:
    """The active users whom it names, by name or by role. A receiver that names nobody is for everyone."""

    def is_named(user: UserRecord) -> bool:
        return user.name in receiver.users or not set(user.roles).isdisjoint(receiver.roles)

    def compute() -> list[UserRecord]:
        active = [user for user in workspace.users.values() if user.status == "Active"]
        return list(filter(is_named, active)) if receiver.users or receiver.roles else active

    return workspace.remember(("audience", receiver.id), compute)


def concerns(receiver: NotificationRecord, electorate: Electorate) -> bool:
    """Whether a webhook or a channel is told of something that this electorate decides."""
    if not (receiver.users or receiver.roles):
        return True
    # A role counts even while it has no members, since people may get it only when they first sign in.
    if any(not set(group.roles).isdisjoint(receiver.roles) for group in in_force(electorate.groups)):
        return True
    return any(electorate.capacities(user) for user in audience_of(electorate.workspace, receiver))


def mail_recipients(receiver: NotificationRecord, electorate: Electorate) -> list[UserRecord]:
    return [user for user in audience_of(electorate.workspace, receiver) if user.email and electorate.capacities(user)]
