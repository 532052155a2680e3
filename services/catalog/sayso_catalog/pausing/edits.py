"""A pause is a field of the settings or of an agent, so it reaches every process as any other change does."""

from sayso.api.catalog import Pauses
from sayso.errors import NotFound
from sayso_catalog.writing.draft import Draft, fields_of
from sayso_domain.catalog.records import KeyRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.access import rights


def set_paused(draft: Draft, agent: str | None, *, paused: bool) -> None:
    """With no agent, it is about the whole workspace."""
    kind, name = ("settings", "settings") if agent is None else ("agents", agent)
    if (record := draft.get(kind, name)) is None:
        raise NotFound(f"There is no agent named {name!r}.")
    draft.put(kind, name, type(record)(**fields_of(record) | {"paused": paused}))


def pauses_seen_by(workspace: Workspace, user: UserRecord, key: KeyRecord) -> Pauses:
    names = (name for name in workspace.paused_agents if key.agents is None or name in key.agents)
    agents = sorted(name for name in names if rights(user, workspace.agents[name]).can_view)
    return Pauses(workspace=workspace.settings.paused, agents=agents)
