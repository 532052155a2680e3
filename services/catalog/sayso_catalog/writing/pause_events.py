"""The audit events of the pauses that a write begins or ends."""

from collections.abc import Iterator

from sayso.api.events import PauseData
from sayso_catalog.writing.draft import Draft


def of_draft(draft: Draft, actor: str) -> Iterator[tuple[str, PauseData]]:
    """One for each pause that the write begins or ends, whether by a route of its own or by a workspace file."""
    for (kind, name), edit in draft.edits.items():
        if kind not in ("settings", "agents") or edit.record is None:
            continue
        before = draft.base.lists.get(kind, {}).get(name)
        if edit.record.paused != bool(before and before.paused):
            family, agent = ("agent", name) if kind == "agents" else ("workspace", None)
            yield f"{family}.{'paused' if edit.record.paused else 'resumed'}", PauseData(actor=actor, agent=agent)
