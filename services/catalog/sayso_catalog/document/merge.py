"""Applying a workspace document, removing one item, and writing the workspace out as a document."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass, field

from pydantic.alias_generators import to_camel

from sayso.catalog import document
from sayso.catalog.document import SCOPED_SEARCH_SCHEMA, Document, Item, WorkspaceSettings
from sayso.catalog.fields import LISTS as LISTS
from sayso.catalog.fields import placed_items
from sayso.catalog.offline import repeats
from sayso.errors import Conflict, Invalid, NotFound
from sayso.plugins import PythonAction
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Wire
from sayso_catalog.skills import edits
from sayso_catalog.writing.draft import Draft, fields_of
from sayso_catalog.writing.references import NOUNS, dangling, must_be_unused, some_of
from sayso_domain.catalog.records import RECORD_TYPES, SkillRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.checks.escalations import late_escalations
from sayso_domain.ids import new_id

_TOOLS = ("actions", "agents")
_NOT_IN_A_DOCUMENT = {"id", "imported", "version", "instructions_digest", "files", "vouched", "extra_digest", "source"}


@dataclass(frozen=True)
class Registered:
    """What the operator lets workspaces name."""

    functions: Mapping[str, PythonAction]
    commands: Collection[str]
    variables: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The environment variables that each command may be given."""


def apply(draft: Draft, given: Document, registered: Registered, prune: Collection[tuple[str, str]] = ()) -> None:
    """Applies a document. Each item replaces the one with its name and keeps that id.

    Other items are left alone, unless they are listed in `prune`. A setting that is pruned goes back to its default.
    """
    placed = placed_items(given)
    _refuse([*repeats(placed), *(f"{at}.{why}" for at, _, item in placed for why in _unregistered(item, registered))])

    # Removals come first, so that a new item may take over a name or a subject.
    _remove(draft, removed := {place for place in prune if place[0] != "settings"})
    reset = {name for name in WorkspaceSettings.model_fields if ("settings", to_camel(name)) in prune}
    changed = {name: getattr(given.settings, name) for name in given.settings.model_fields_set | reset}
    draft.put("settings", "settings", WorkspaceSettings(**fields_of(draft.base.settings) | changed))
    for at, kind, item in placed:
        try:
            _put(draft, kind, item, registered)
        except Invalid as error:
            raise Invalid(f"{at}.{error.message}") from None

    subjects = Counter(user.subject for user in draft.records("users") if user.subject) if given.users else Counter()
    problems = [f"settings.{why}" for why in dangling(draft, given.settings)]
    for at, _, item in placed:
        problems += (f"{at}.{why}" for why in (*dangling(draft, item), *_clashes(draft, item, subjects)))
    if given.users:
        problems += _shared_slack_ids(draft)
    if changed or given.tool_policy or given.budgets or given.agents:
        problems += late_escalations(draft.result())
    _refuse([*problems, *_admin_role_clash(draft)])
    must_be_unused(draft, removed)
    if given.users or removed:
        _must_keep_an_admin(draft)


def delete(draft: Draft, kind: str, name: str) -> None:
    if draft.get(kind, name) is None:
        raise NotFound(f"There is no such {NOUNS[kind]}.")
    _remove(draft, {(kind, name)})
    if kind == "users":
        _must_keep_an_admin(draft)
    must_be_unused(draft, {(kind, name)})


def _remove(draft: Draft, places: Set[tuple[str, str]]) -> None:
    """Removes items. A skill's grants are removed with it, and so are a user's keys and their role as a stand-in."""
    for kind, name in sorted(places):
        if kind == "skills":
            edits.delete(draft, draft.get(kind, name))
        else:
            draft.remove(kind, name)
    if user_ids := {draft.base.users[name].id for kind, name in places if kind == "users"}:
        for user in [user for user in draft.records("users") if user.stand_in]:
            if ("users", user.stand_in.user) in places:
                draft.put("users", user.name, UserRecord(**fields_of(user) | {"stand_in": None}))
        for key in draft.base.keys.values():
            if key.user_id in user_ids:
                draft.remove("keys", key.id)


def named_in(given: Document) -> set[tuple[str, str]]:
    return {(kind, item.name) for kind, name in LISTS.items() for item in getattr(given, name)}


def name_of(record: Wire) -> str:
    return getattr(record, "name", "settings")


def written(record: Wire, contents: Mapping[str, bytes]) -> Json:
    """The item as a document has it. `contents` holds a skill's instructions."""
    fields = record.model_dump(mode="json", exclude=_NOT_IN_A_DOCUMENT)
    if isinstance(record, SkillRecord):
        fields["instructions"] = contents[record.instructions_digest].decode()
    return fields


def written_out(workspace: Workspace, contents: Mapping[str, bytes]) -> Json:
    """The document that, applied to this workspace, changes nothing."""
    lists = {kind: sorted(workspace.lists.get(kind, {}).values(), key=lambda record: record.id) for kind in LISTS}
    items = {kind: [written(record, contents) for record in records] for kind, records in lists.items()}
    # Release 0.1.0 refuses a document with a list that it does not know, even an empty one.
    shown = {kind: each for kind, each in items.items() if each or not Document.model_fields[LISTS[kind]].exclude_if}
    return {"settings": written(workspace.settings, contents), **shown}


def _put(draft: Draft, kind: str, item: Item, registered: Registered) -> None:
    old = draft.get(kind, item.name)
    if isinstance(item, document.Skill):
        edits.put(draft, old, edits.outline_of(item, draft.actor), edits.Content(item.instructions))
        return
    fields = fields_of(item) | {"id": old.id if old else new_id()}
    # Users set their own stand-ins, so a file that does not mention one must not remove it.
    if isinstance(item, document.User) and old and "stand_in" not in item.model_fields_set:
        fields["stand_in"] = old.stand_in
    # Likewise, applying a file from CI must not end a pause that it knows nothing of.
    if isinstance(item, document.Agent) and old and "paused" not in item.model_fields_set:
        fields["paused"] = old.paused
    if isinstance(item, document.Action):
        fields |= _supplied(item, registered)
        if old and ((item.http and old.http) or (item.mcp and old.mcp and dict(item.mcp) == dict(old.mcp))):
            fields["imported"] = old.imported
    draft.put(kind, item.name, RECORD_TYPES[kind](**fields))


def _supplied(action: document.Action, registered: Registered) -> Json:
    if action.builtin == "scoped_search":
        description = action.description or "Searches a collection of documents."
        return {"input_schema": SCOPED_SEARCH_SCHEMA, "description": description}
    if action.python is None:
        return {}
    function = registered.functions[action.python]
    schema = action.input_schema if "input_schema" in action.model_fields_set else function.input_schema
    return {"input_schema": schema, "description": action.description or function.description[:16_000]}


def _unregistered(item: Item, registered: Registered) -> Iterator[str]:
    if isinstance(item, document.Action) and item.python is not None and item.python not in registered.functions:
        yield f"python: no module in SAYSO_PLUGINS registers an action named {item.python!r}"
    if isinstance(item, document.McpServer) and item.stdio is not None and item.stdio not in registered.commands:
        yield f"stdio: SAYSO_MCP_COMMANDS has no command named {item.stdio!r}"
    if isinstance(item, document.McpServer):
        for name in sorted(item.env.keys() - registered.variables.get(item.stdio or "", ())):
            yield f"env: SAYSO_MCP_ENV does not list {name} for the command {item.stdio!r}"


def _clashes(draft: Draft, item: Item, subjects: Counter[str]) -> Iterator[str]:
    if isinstance(item, document.Action | document.Agent) and all(draft.get(of, item.name) for of in _TOOLS):
        yield f"name: an action and an agent may not both be named {item.name!r}"
    if isinstance(item, document.Agent):
        grants = Counter(grant.skill for grant in item.skill_grants)
        yield from (f"skillGrants: {skill!r} is listed more than once" for skill in grants if grants[skill] > 1)
    if isinstance(item, document.Action) and item.http and _is_discovered(draft, item.http.credential):
        yield "http.credential: it has no `tokenUrl`, so its tokens are for one MCP server alone"
    if (
        isinstance(item, document.McpServer)
        and _is_discovered(draft, item.credential)
        and any(other.credential == item.credential and other.url != item.url for other in draft.records("mcpServers"))
    ):
        yield "credential: it has no `tokenUrl`, so its tokens are for one MCP server alone. Add another for this one"
    if isinstance(item, document.User) and item.subject and subjects[item.subject] > 1:
        yield "subject: another user has the same one"


def _shared_slack_ids(draft: Draft) -> Iterator[str]:
    """A click must count as exactly one user."""
    holders: dict[str, str] = {}
    for user in draft.records("users"):
        if user.slack_id and (first := holders.setdefault(user.slack_id, user.name)) != user.name:
            yield f"users: {first!r} and {user.name!r} have the same slackId"


def _is_discovered(draft: Draft, name: str | None) -> bool:
    credential = draft.get("credentials", name or "")
    return credential is not None and credential.oauth.token_url is None


def _admin_role_clash(draft: Draft) -> Iterator[str]:
    oidc, name = draft.get("settings", "settings").oidc, document.ADMIN_ROLE
    if oidc and name in oidc.given_by(oidc.roles) and draft.get("roles", name):
        yield f"settings.oidc.roles: `{name}` there makes admins, so the workspace may have no role of that name"


def _must_keep_an_admin(draft: Draft) -> None:
    if not any(user.can_administer for user in draft.records("users")):
        raise Conflict("This would leave the workspace with no active admin. Add another first.", code="last_admin")


def _refuse(problems: list[str]) -> None:
    if problems:
        raise Invalid(some_of(problems))
