"""The fixed set of ids that each user's session keys take."""

from sayso_domain.catalog.records import KeyRecord
from sayso_domain.ids import derived_id

MOST_SESSIONS = 50


def is_session(key: KeyRecord) -> bool:
    return key.name == "session" and key.id in session_ids(key.user_id)


def session_ids(user_id: str) -> list[str]:
    return [derived_id("session", user_id, n) for n in range(MOST_SESSIONS)]
