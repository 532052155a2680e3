"""Making keys. Only a key's hash is kept."""

import secrets
from datetime import datetime, timedelta

from sayso.api.catalog import KeyRequest, NewKey
from sayso_catalog.session_keys import session_ids
from sayso_catalog.writing.draft import Draft
from sayso_domain.catalog.records import LIMITED_HASH_PREFIX, KeyRecord, UserRecord, key_hash
from sayso_domain.ids import new_id


def issue(
    draft: Draft,
    user: UserRecord,
    now: datetime,
    *,
    name: str | None = None,
    expires_at: datetime | None = None,
    key_id: str | None = None,
    key: str | None = None,
    limits: KeyRequest | None = None,
) -> NewKey:
    key, key_id = key or f"sayso_{secrets.token_hex(24)}", key_id or new_id()
    record = KeyRecord(id=key_id, hash=key_hash(key), user_id=user.id, name=name, created_at=now, expires_at=expires_at)
    if limits:
        record = record.model_copy(update=limits.model_dump(include={"scopes", "agents", "context"}))
    if record.is_limited:
        record.hash = LIMITED_HASH_PREFIX + record.hash
    draft.put("keys", key_id, record)
    return NewKey(key=key, user=user.name, **dict(record))


def issue_for_session(draft: Draft, user: UserRecord, now: datetime, seconds: float) -> NewKey:
    """Issues a session key.

    Each user's sessions reuse a fixed set of ids, so signing in does not grow the compacted topic.
    """

    def is_free(key_id: str) -> bool:
        key = draft.base.keys.get(key_id)
        return key is None or (key.expires_at is not None and key.expires_at <= now)

    ids = session_ids(user.id)
    key_id = next(filter(is_free, ids), None) or min(ids, key=lambda taken: draft.base.keys[taken].created_at)
    return issue(draft, user, now, name="session", expires_at=now + timedelta(seconds=seconds), key_id=key_id)
