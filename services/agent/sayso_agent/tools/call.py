"""The arguments that each kind of action's `send` function receives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sayso.plugins import ActionContext, Plugins
from sayso.plugins.function_runner import FunctionRunner
from sayso.serialization.jsontext import Json
from sayso_agent.oauth.tokens import TokenKeeper
from sayso_domain.catalog.records import ActionRecord, SkillRecord, UserRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.keyring import Keyring
from sayso_platform.outbound.egress import Egress
from sayso_platform.outbound.mcp_connections import McpConnections
from sayso_platform.postgres.database import Database


@dataclass(frozen=True, slots=True)
class Call:
    """A call that has passed the gate."""

    workspace: Workspace
    """The catalog as the gate saw it, so that the call goes to the target that was approved."""
    action: ActionRecord
    input: Json
    context: ActionContext
    agent: str | None = None
    """None for a call through the Actions API."""
    skills: Sequence[SkillRecord] = ()
    """The active skills of the run and of the runs above it."""
    root_id: str = ""
    attempt_id: str = ""

    @property
    def user(self) -> UserRecord:
        """The user who started the run. A call is never made as its approver."""
        return self.workspace.users[self.context.user]


@dataclass(frozen=True, slots=True)
class Resources:
    """What all the calls of a process share."""

    egress: Egress
    keyring: Keyring
    plugins: Plugins
    db: Database
    mcp: McpConnections
    tokens: TokenKeeper
    functions: FunctionRunner = field(default_factory=lambda: FunctionRunner(threads_each=256, threads_in_all=4096))
