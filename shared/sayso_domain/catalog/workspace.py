"""One workspace as of one catalog write. It is immutable, so anything derived from it can be cached."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from sayso.catalog.document import WorkspaceSettings
from sayso_domain.catalog import records
from sayso_domain.catalog.hand_overs import hand_over_to
from sayso_domain.catalog.rule_index import RuleIndex

T = TypeVar("T")
_MOST_REMEMBERED = 20_000


class Workspace:
    def __init__(self, name: str, version: int, lists: Mapping[str, Mapping[str, Any]]) -> None:
        self.name = name
        """ORG/WORKSPACE, which also identifies it in every table and message."""
        self.version = version
        self.lists = lists
        self.settings: WorkspaceSettings = lists.get("settings", {}).get("settings") or WorkspaceSettings()
        self.roles: Mapping[str, records.RoleRecord] = lists.get("roles", {})
        self.users: Mapping[str, records.UserRecord] = lists.get("users", {})
        self.models: Mapping[str, records.ModelRecord] = lists.get("models", {})
        self.actions: Mapping[str, records.ActionRecord] = lists.get("actions", {})
        self.mcp_servers: Mapping[str, records.McpServerRecord] = lists.get("mcpServers", {})
        self.credentials: Mapping[str, records.CredentialRecord] = lists.get("credentials", {})
        self.skills: Mapping[str, records.SkillRecord] = lists.get("skills", {})
        self.agents: Mapping[str, records.AgentRecord] = lists.get("agents", {})
        self.tool_policy: Mapping[str, records.PolicyRuleRecord] = lists.get("toolPolicy", {})
        self.budgets: Mapping[str, records.BudgetRecord] = lists.get("budgets", {})
        self.search_scopes: Mapping[str, records.SearchScopeRecord] = lists.get("searchScopes", {})
        self.notifications: Mapping[str, records.NotificationRecord] = lists.get("notifications", {})
        self.keys: Mapping[str, records.KeyRecord] = lists.get("keys", {})
        self.secrets: Mapping[str, records.SecretRecord] = lists.get("secrets", {})
        self._remembered: dict[Hashable, Any] = {}

    @cached_property
    def users_by_id(self) -> Mapping[str, records.UserRecord]:
        return {user.id: user for user in self.users.values()}

    @cached_property
    def skills_by_id(self) -> Mapping[str, records.SkillRecord]:
        return {skill.id: skill for skill in self.skills.values()}

    @cached_property
    def keys_by_hash(self) -> Mapping[str, records.KeyRecord]:
        # If a record has lost its limits on the way, its hash keeps the prefix, and no key matches it.
        return {
            key.hash.removeprefix(records.LIMITED_HASH_PREFIX) if key.is_limited else key.hash: key
            for key in self.keys.values()
        }

    @cached_property
    def gated(self) -> Mapping[str, records.ActionRecord]:
        """All that a policy rule can match: the actions, and each proxy agent's hand-over."""
        return {**self.actions, **{name: hand_over_to(agent) for name, agent in self.agents.items() if agent.remote}}

    @cached_property
    def paused_agents(self) -> frozenset[str]:
        return frozenset(agent.name for agent in self.agents.values() if agent.paused)

    @cached_property
    def has_pauses(self) -> bool:
        return self.settings.paused or bool(self.paused_agents)

    def pauses(self, agents: Iterable[str | None]) -> bool:
        """Whether a run is paused. `agents` are its own agent and those of the runs above it."""
        return self.settings.paused or not self.paused_agents.isdisjoint(agents)

    def active_user(self, user_id: str) -> records.UserRecord | None:
        user = self.users_by_id.get(user_id)
        return user if user and user.status == "Active" else None

    def skill(self, id_or_name: str) -> records.SkillRecord | None:
        return self.skills_by_id.get(id_or_name) or self.skills.get(id_or_name)

    @cached_property
    def _rule_index(self) -> RuleIndex[records.PolicyRuleRecord]:
        return RuleIndex(self.tool_policy.values())

    def rules_for(self, action: str) -> list[records.PolicyRuleRecord]:
        return self.remember(("rules", action), lambda: self._rule_index.matching(action))

    @cached_property
    def _budget_index(self) -> RuleIndex[records.BudgetRecord]:
        return RuleIndex(self.budgets.values())

    def budgets_for(self, action: str) -> list[records.BudgetRecord]:
        return self.remember(("budgets", action), lambda: self._budget_index.matching(action)) if self.budgets else []

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Caches a value that depends only on this workspace and `key`."""
        try:
            value: T = self._remembered[key]
        except KeyError:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            value = self._remembered[key] = compute()
        return value
