"""Refuses writes that would leave no way for an admin to sign in, by a working key or by single sign-on."""

from datetime import UTC, datetime

from sayso.errors import Conflict
from sayso_catalog.writing.draft import Draft
from sayso_domain.catalog.workspace import Workspace

_FOR_GOOD = datetime.max.replace(tzinfo=UTC)


def refuse(draft: Draft, now: datetime) -> None:
    if (until := _shortened_to(draft, now)) and until <= now:
        raise Conflict(
            "This would leave no admin with a key that works, and lock the workspace. "
            "First make another key for an admin. A key with limits does not count.",
            code="last_admin_key",
        )


def warnings(draft: Draft, now: datetime) -> list[str]:
    if (until := _shortened_to(draft, now)) is None:
        return []
    return [
        f"The last admin's key now expires on {until.astimezone(UTC):%Y-%m-%d at %H:%M} UTC, and so does any key "
        "that is made with it. After that, only the server's operator can make a new one."
    ]


def _shortened_to(draft: Draft, now: datetime) -> datetime | None:
    """The time until which an admin can still sign in, if the write brings that time forward."""
    if not any(kind in ("keys", "users", "settings") for kind, _ in draft.edits):
        return None
    until = _open_until(draft.result(), now)
    return until if until < _open_until(draft.base, now) else None


def _open_until(workspace: Workspace, now: datetime) -> datetime:
    admins = {user.id: user for user in workspace.users.values() if user.can_administer}
    if workspace.settings.oidc and any(admin.subject for admin in admins.values()):
        return _FOR_GOOD
    # A limited key cannot create a full one, so it does not count as a way to sign in.
    keys = [key for key in workspace.keys.values() if key.user_id in admins and not key.is_limited]
    return max([now, *(key.expires_at or _FOR_GOOD for key in keys)])
