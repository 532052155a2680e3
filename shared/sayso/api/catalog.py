"""The bodies of the catalog's routes. The workspace document itself is in `sayso.catalog.document`.

A route that "lists" a model returns `Page[model]`. Every `DELETE` returns `Changes`.
"""

from datetime import datetime
from typing import Annotated, Literal, get_args

from pydantic import AwareDatetime, Field

from sayso import limits
from sayso.api.events import Change
from sayso.api.history import ItemChange, ItemSource
from sayso.catalog import document
from sayso.catalog.document import ActivationMode, Permission, ScopeAccess, Status, Visibility
from sayso.catalog.lenient import Lenient
from sayso.serialization.jsontext import Json
from sayso.serialization.wire import Input, Name, Problem, Wire, added

Scope = Literal["run", "decide", "read", "manage"]
SCOPES: tuple[Scope, ...] = get_args(Scope)


class Changes(Wire):
    """`PUT /catalog[?dryRun=true]`, `DELETE /catalog/{list}/{name}`, `PUT /secrets/{name}`, and the like.

    A `change` is `created`, `updated` or `deleted`. What stayed as it was is not listed.
    """

    changes: list[Change]
    warnings: list[str] = []
    """Warnings about the items that the write names or affects. They do not prevent the write."""
    diff: list[ItemChange] | None = added(None)
    """With `PUT /catalog?diff=true`: each changed field, before and after."""
    source: str | None = added(None)
    """The `source` that the write was given. Release 0.1.0 ignores that parameter and `prune`, and leaves this out."""


class ItemWarning(Wire):
    """`GET /catalog/warnings` lists these, for admins."""

    list: str
    name: str
    message: str

    def __str__(self) -> str:
        return f"{self.list} {self.name!r}: {self.message}"


class CatalogItem(Wire):
    """`GET /catalog/{list}/{name}`, and the items of `GET /catalog/{list}`. For admins.

    `PUT /catalog/{list}/{name}` takes an `item` → `Changes`. The settings are the item `settings/settings`.
    """

    name: str
    etag: str
    """A write that sends it as `If-Match` gets 412 if the item has changed since."""
    item: Json
    """The item, in the same form as in the workspace document."""
    warnings: list[str]
    sources: list[ItemSource] = added([])


class PauseRequest(Input):
    """`POST /pause` and `POST /resume` → `Pauses`. For admins."""

    agent: str | None = None
    """Without it, the request is about the whole workspace."""


class Pauses(Wire):
    """`GET /pause`: what is paused."""

    workspace: bool = False
    agents: list[str] = []
    """The agents that have a pause of their own, among those that the caller may see."""


class Me(Wire):
    """`GET /me`."""

    id: str
    name: str
    roles: list[str]
    admin: bool
    can_share_skills: bool = False
    can_audit: bool = False
    read_only: bool = added(False)
    scopes: list[str] | None = added(None)
    """The scopes of the caller's key, if it has any."""
    agents: list[str] | None = added(None)
    """The only agents that the key may use, if it is limited to some."""
    pauses: Pauses = added(Pauses())

    def has_scope(self, *any_of: Scope) -> bool:
        return self.scopes is None or not set(any_of).isdisjoint(self.scopes)


class AgentSummary(Wire):
    """`GET /agents` lists the active agents that the caller may run."""

    id: str
    name: str
    description: str
    type: str
    accepts_skills: str
    skill_activation_mode: str
    supports_plan_mode: bool
    require_plan_mode: bool


class GrantChange(Lenient):
    """`PUT /agents/{agent}/skill-grants/{skill}` → `Changes`. For admins; the agent's other grants stay."""

    status: Literal["Active", "Pending", "Revoked"] = "Active"
    accept_skills: bool = added(False)
    """If the agent's `acceptsSkills` is `None`, changes it to `Limited`."""


class KeyRequest(Input):
    """`POST /keys` → `NewKey`. The new key has every limit of the key that makes it, and expires no later."""

    user: Name
    name: Name | None = None
    expires_at: AwareDatetime | None = None
    scopes: Annotated[list[Scope], Field(min_length=1, max_length=20)] | None = added(None)
    """With no scopes, the key can do everything that its user can."""
    agents: Annotated[list[Name], Field(min_length=1, max_length=100)] | None = added(None)
    """The only agents that the key may use."""
    context: Json | None = added(None)
    """The `context` of every run that the key starts."""


class Key(Wire):
    """`GET /keys[?user=]` lists the caller's own, and everyone's for an admin. `DELETE /keys/{id}` revokes one."""

    id: str
    user: str
    name: str | None = None
    created_at: datetime
    expires_at: datetime | None = None
    expired: bool = False
    current: bool = False
    """Whether this is the key that made the request."""
    scopes: list[str] | None = None
    agents: list[str] | None = None
    context: Json | None = None


class NewKey(Key):
    """The answer of `POST /keys`, `POST /sessions` and `POST /sessions/code`. `key` is never shown again."""

    key: str


class SignIn(Wire):
    """`GET /sign-in`, with no key. 404 if the workspace has no `oidc` setting."""

    issuer: str
    client_id: str
    authorization_endpoint: str | None = None
    """Taken from the issuer's discovery document. It is null if that cannot be fetched."""
    scopes: list[str] = added([])
    """The scopes to ask for besides `openid`."""


class SessionRequest(Input):
    """`POST /sessions`, with no key → `NewKey`."""

    id_token: Annotated[str, Field(max_length=32_000)]


class SessionCode(Input):
    """`POST /sessions/code`, with no key → `NewKey`. sayso exchanges the authorization code for the ID token."""

    code: Annotated[str, Field(max_length=8000)]
    code_verifier: Annotated[str, Field(max_length=200)]
    redirect_uri: Annotated[str, Field(max_length=2000)]
    nonce: Annotated[str, Field(min_length=1, max_length=500)]


class SecretValue(Input):
    """`PUT /secrets/{name}` → `Changes`. `DELETE /secrets/{name}` removes one that nothing uses."""

    value: Annotated[str, Field(min_length=1, max_length=64_000, repr=False)]


class SecretName(Wire):
    """`GET /secrets` lists these, for admins."""

    name: str
    etag: str | None = None


class SkillSummary(Wire):
    """`GET /skills[?agent=][&q=][&source=][&sort=]` lists the skills that the caller may view.

    With `agent`, it lists those that the caller may request in a run of that agent.
    """

    id: str
    name: str
    version: int
    description: str
    category: str | None
    icon_class: str | None
    color: str | None
    owner: str | None
    status: str
    activation_mode: str
    activation_scope: str
    actions: list[str]
    code_only_actions: list[str]
    sub_agents: list[str]
    search_scope_access: str | None
    search_scopes: list[str]
    permissions: list[Permission]
    files: list[str]
    source: str | None = None
    """The `source` of the last import of this skill."""
    can_edit: bool = False
    """Whether the caller may edit the skill."""
    can_delete: bool = False
    visibility: str | None = None
    """A summary of the permissions: `private` (its owner and admins), `shared` (also those named), or `everyone`."""
    etag: str | None = None
    """Unlike `version`, it changes with every field. A write that sends it as `If-Match` gets 412 if it is old."""


class Skill(SkillSummary):
    """`GET /skills/{skill}`, and the answer of its `PATCH` and of `POST /skills`, whose body is `document.Skill`.

    `GET /skills/{skill}/export[?dialect=native|standard][&format=markdown|zip]` gives it as a file.
    """

    instructions: str


class SkillChange(Lenient):
    """`PATCH /skills/{skill}` → `Skill`. Only the fields that are given change."""

    name: Name | None = None
    description: document.Description | None = None
    instructions: str | None = None
    category: str | None = None
    icon_class: str | None = None
    color: str | None = None
    owner: Name | None = None
    status: Status | None = None
    activation_mode: ActivationMode | None = None
    activation_scope: Literal["Run", "Conversation"] | None = None
    actions: list[Name] | None = None
    code_only_actions: list[Name] | None = None
    sub_agents: list[Name] | None = None
    search_scope_access: ScopeAccess | None = None
    search_scopes: list[Name] | None = None
    permissions: list[Permission] | None = None
    visibility: Visibility | None = added(None)


class Permissions(Lenient):
    """The body and answer of `PUT /skills/{skill}/permissions`. The rows replace all the skill's permissions."""

    items: list[Permission]
    visibility: Visibility | None = added(None)
    """If this is unset, an empty list opens the skill to everyone. With `shared` or `private`, it makes the skill
    private.
    """


class SkillAgent(Wire):
    """`GET /skills/{skill}/agents` lists the agents that the caller may view and that can use skills, by name."""

    name: str
    description: str
    status: str
    accepts_skills: str
    grant: str | None
    """The status of its grant for the skill, if it has one."""
    has_skill: bool


class VersionChange(Wire):
    kind: str
    """`field` or `file`."""
    name: str
    change: str
    """`changed`; for a file also `added` or `removed`."""


class SkillVersionSummary(Wire):
    """`GET /skills/{skill}/versions` lists these, the current one included."""

    version: int
    name: str
    description: str
    actions: list[str]
    code_only_actions: list[str]
    sub_agents: list[str]
    files: list[str]
    created_at: datetime
    created_by: str
    changes: list[VersionChange] = []
    """What changed since the previous version."""


class SkillVersion(SkillVersionSummary):
    """`GET /skills/{skill}/versions/{version}`. Below it, `/files/{path}` gives a bundled file."""

    instructions: str


class Restored(Wire):
    """`POST /skills/{skill}/versions/{version}/restore`."""

    skill_id: str
    skill_name: str
    version: int
    """The version that now has the restored content."""
    warnings: list[str]


class Flags(Wire):
    can_view: bool
    can_run: bool
    can_edit: bool
    can_delete: bool


class Access(Wire):
    """`GET /skills/{skill}/access[?user=]`: one's own, or anyone's for admins, auditors and the skill's editors."""

    user: str
    runtime: Flags
    explicit: Flags


class SharedSkill(Wire):
    """`GET /shared-skills[?user=]` lists the skills shared with the caller. Admins and auditors may name any user."""

    skill_id: str
    skill_name: str
    owner: str | None
    explicit: Flags
    rows: list[Permission]
    """The permissions that name the user or one of their roles."""


class Remediable(Wire):
    remedy: str | None = None
    """What the caller can do about it, or whom to ask."""
    fix: str | None = None
    """The change that would fix it, if the caller may make that change: `grant`, `share`, `activateSkill`, `autoSkill`,
    `activateAgent`, `shareAgent`, `autoAgent`, `activateMember`, `vouch`, `addRule` or `changeRule`.
    """


class GateVerdict(Remediable):
    name: str
    value: str
    passes: bool
    message: str = ""
    """The verdict as a sentence."""


class MemberVerdict(Remediable):
    kind: str
    """`action` or `subAgent`."""
    name: str
    joins: bool
    reason: str


class Explanation(Wire):
    """`GET /skills/{skill}/explain?agent=[&user=]`. Only auditors and editors may name another user."""

    skill_id: str
    skill_name: str
    agent: str
    user: str
    available: bool
    """Whether a run may request it."""
    listed: bool
    """Whether it may be in the model's prompt."""
    self_activatable: bool
    gates: list[GateVerdict]
    self_activation_gates: list[GateVerdict]
    filters: list[GateVerdict]
    """The skill filters' answer, named by purpose: `requested`, `catalog` and `auto-activation`."""
    members: list[MemberVerdict]


class Imported(Wire):
    """`POST /skills/import[?skillId=][&update=true][&source=NAME][&dryRun=true]`.

    The body is `text/markdown` or `application/zip`. With `update`, a skill of the same name is updated.
    `POST /skills/import/private` is the same, but a skill that it creates is private.
    """

    skill_id: str | None
    """Null only in a dry run that would create the skill."""
    skill_name: str
    change: str
    """`created`, `updated` or `unchanged`."""
    warnings: list[str]
    notes: list[str] = []
    """What the import skipped or kept. These need no attention."""
    removed: list[str] = []
    """The values that had been set by hand and that the file removes. They are also in the warnings."""
    replaces: str | None = None
    """The `etag` of the skill as it was, so that a dry run's answer can be the `If-Match` of the import."""


class SkillUpload(Input):
    format: Literal["markdown", "zip"]
    base64: str
    """The bytes of the SKILL.md or of the zip."""


class SkillUploads(Input):
    """`POST /skills/import-many[?update=true][&source=NAME][&private=true][&dryRun=true]`."""

    items: Annotated[list[SkillUpload], Field(max_length=limits.SKILLS_AT_ONCE)]


class ImportResult(Wire):
    imported: Imported | None = None
    error: Problem | None = None
    """Why this skill was refused, as `POST /skills/import` would have answered."""


class ImportResults(Wire):
    items: list[ImportResult]


class ActionSummary(Wire):
    """`GET /actions` lists the active, enabled actions that the caller may invoke."""

    id: str
    name: str
    description: str
    input_schema: Json
    output_schema: Json | None = None
    risk_level: str
    read_only: bool
    credits: int | float


class ActionPolicy(Wire):
    """`GET /tool-policy[?q=][&action=][&proxies=true][&sort=name]` lists every action, for admins."""

    id: str
    name: str
    description: str
    status: str
    risk_level: str
    enabled: bool
    asks: str
    """`always`, `sometimes` or `never`."""
    rules: list[document.PolicyRule]
    budgets: list[str] = []
    """The names of the budgets that count the action's calls."""
    kind: str = "action"
    """`action`, or `proxyAgent` for handing a task to a proxy agent."""
    input_schema: Json | None = None


class Grantees(Wire):
    """`GET /grantees`, for those who may share skills."""

    users: list[str]
    roles: list[str]


class McpImport(Input):
    """`POST /mcp-servers/{name}/import` → `McpImported`. For admins."""

    prefix: Annotated[str, Field(max_length=100)] = ""
    """Text to put before the name of each new action."""
    trust_hints: bool = False
    """Lets the server's hints lower the risk, and mark actions `readOnly` and `idempotent`."""
    ask: bool = added(False)
    """Adds a rule that asks before each tool that would run unasked, unless the server says that it is harmless."""
    dry_run: bool = False


class ChangedAction(Wire):
    name: str
    fields: list[str]


class SkippedTool(Wire):
    name: str
    cause: str


class McpImported(Wire):
    """The result of an import. The lists hold action names, except `skipped`, which uses the tools' names."""

    added: list[str] = []
    changed: list[ChangedAction] = []
    unchanged: list[str] = []
    gone: list[str] = []
    """The actions whose tools are no longer on the server. They are now `Deprecated`."""
    skipped: list[SkippedTool] = []
    rules: list[str] = []
    """The policy rules that `ask` added."""
    warnings: list[str] = []
    """Tools that will run unasked, and whatever the import corrected or left out. Each starts with an action's name."""
