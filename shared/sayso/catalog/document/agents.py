"""Agents and skills."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sayso.catalog.document.basics import (
    RESERVED_TOOLS,
    ActionNames,
    ActivationMode,
    AgentNames,
    Count,
    Description,
    Item,
    JsonSchema,
    NameIn,
    Remote,
    ScopeAccess,
    ScopeNames,
    Status,
)
from sayso.catalog.document.people import Approvers, Permission
from sayso.catalog.lenient import Lenient
from sayso.serialization.wire import Name, Seconds, added


class SkillOutline(Item):
    """A skill without its instructions, which are published separately from the catalog's records."""

    description: Description = ""
    """When to use the skill. A model chooses among skills by this."""
    category: Annotated[str, Field(max_length=200)] | None = None
    """A label by which skills are sorted and searched."""
    icon_class: Annotated[str, Field(max_length=200)] | None = None
    """An icon class, such as `fa-solid fa-chart-line`, from which the console picks a drawing."""
    color: Annotated[str, Field(max_length=50)] | None = None
    """A hex colour or a CSS colour name, for the console."""
    owner: Annotated[Name | None, NameIn("users")] = None
    """The user who has every right to the skill."""
    status: Status = "Active"
    """A deprecated skill cannot be used."""
    activation_mode: ActivationMode = "RequestedOnly"
    """With `Auto`, a model may activate the skill. Otherwise a run must request it."""
    activation_scope: Literal["Run", "Conversation"] = "Run"
    """With `Conversation`, the skill stays active in the conversation's later runs."""
    actions: ActionNames = []
    """The actions that a run gains by activating the skill."""
    code_only_actions: list[Name] = []
    """The entries of `actions` that the model is not given. They are for the Actions API."""
    sub_agents: AgentNames = []
    """The agents that a run may delegate to once the skill is active."""
    search_scope_access: ScopeAccess | None = None
    """Which scopes may be searched on the skill's behalf. If it is unset, the skill adds no limit."""
    search_scopes: ScopeNames = []
    """The scopes that `Assigned` allows."""
    permissions: list[Permission] = []
    """Who may use and change the skill. With no rows, everyone may view and run it."""

    @model_validator(mode="after")
    def _code_only_actions_are_bundled(self) -> Self:
        if strays := sorted(set(self.code_only_actions) - set(self.actions)):
            raise ValueError(f"codeOnlyActions names {', '.join(strays)}, which is not in actions")
        return self


class SkillGrant(Lenient):
    skill: Annotated[Name, NameIn("skills")]
    """The skill's name."""
    status: Literal["Active", "Pending", "Revoked"] = "Active"
    """Only an `Active` grant lets the agent use the skill."""


class Limits(Lenient):
    """A run that exceeds one of these fails with `limit_exceeded`."""

    max_turns: Count = 100
    """The most model turns in a run."""
    max_refusals: Count = 10
    """The most consecutive turns in which every call is refused, or the reply is unusable."""
    max_depth: Annotated[int, Field(ge=0, le=50)] = 5
    """The most levels of sub-runs below the run."""
    max_tokens: Count | None = None
    """The most tokens that a run and its sub-runs may use."""
    max_credits: Annotated[float, Field(ge=0)] | None = None
    """The most credits that a run and its sub-runs may spend."""
    max_seconds: Seconds | None = None
    """The longest that a run may work. Time spent waiting does not count."""


class Agent(Item):
    description: Description = ""
    """What the agent does. Users, and agents that can delegate to it, read this."""
    model: Annotated[Name | None, NameIn("models")] = None
    """The name of an item in `models`. A `loop` or `realtime` agent needs one."""
    instructions: str = ""
    """The agent's part of the system prompt."""
    status: Status = "Active"
    """A deprecated agent cannot be run."""
    actions: ActionNames = []
    """The actions that the agent always has."""
    sub_agents: AgentNames = []
    """The agents that it may delegate to."""
    type: Literal["loop", "realtime", "proxy", "external"] = "loop"
    """sayso runs a `loop` agent. A `realtime` one is for voice, a `proxy` forwards its task, and an `external` one runs
    elsewhere and calls through the gateway."""
    idle_seconds: Seconds = added(1800)
    """An `external` agent's session ends after this long with no call."""
    remote: Remote | None = None
    """The A2A agent to which a `proxy` agent forwards its task."""
    ask_user: bool = True
    """Whether the model may ask the user questions."""
    output_schema: JsonSchema | None = None
    """The JSON Schema that a run's output must fit. Without it, the output is text."""
    max_listed_skills: Count = 50
    """With more skills than this, the model is shown the best matches for its task, and `search_skills`."""
    max_listed_tools: Count = added(100)
    """With more actions than this, the model is offered the best matches for its task, and `search_tools`."""
    accepts_skills: Literal["None", "All", "Limited"] = "None"
    """Which skills the agent may use. `Limited` means those in `skillGrants`."""
    skill_activation_mode: ActivationMode = "RequestedOnly"
    """With `Auto`, the model may activate skills whose own mode is `Auto`."""
    skill_grants: list[SkillGrant] = []
    """The skills that a `Limited` agent may use."""
    supports_plan_mode: bool = True
    """Whether a run may ask for plan mode, and the model may propose a plan unasked."""
    require_plan_mode: bool = False
    """Whether every run needs an approved plan before it acts."""
    read_before_plan: bool = False
    """Whether `readOnly` actions may be called before a plan is approved."""
    plan_execution: Literal["model", "direct"] = "model"
    """Who makes an approved plan's calls: the model, or with `direct` sayso itself."""
    allow_open_inputs: bool = added(True)
    """Whether a plan may leave input values for the model to fill in, or delegate to a sub-agent."""
    plan_approvers: Approvers | None = None
    """Who decides the agent's plans. If it is unset, the workspace's default approvers do."""
    search_scope_access: ScopeAccess = "None"
    """Which scopes the agent may search. `All` also opens the scopes that have no grant for the user."""
    search_scopes: ScopeNames = []
    """The scopes that `Assigned` allows."""
    permissions: list[Permission] = []
    """Who may see and run the agent. With no rows, everyone may."""
    limits: Limits = Limits()
    """The limits on each of its runs."""
    paused: bool = added(False)
    """Its runs and their sub-runs start no call or model turn. An item that leaves it out keeps the value."""

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if (self.type == "proxy") != (self.remote is not None):
            raise ValueError("`remote` is for proxy agents, and every proxy agent has one")
        if self.type in ("loop", "realtime") and self.model is None:
            raise ValueError(f"a {self.type} agent needs `model`")
        if self.type == "external" and (self.model or self.output_schema is not None):
            raise ValueError("an external agent runs elsewhere, so it takes no `model` or `outputSchema`")
        if self.type != "external" and self.idle_seconds != Agent.model_fields["idle_seconds"].default:
            raise ValueError("`idleSeconds` is for external agents")
        if self.type not in ("loop", "external") and self.require_plan_mode:
            raise ValueError(f"requirePlanMode: a {self.type} agent has no plan mode")
        if self.name in RESERVED_TOOLS:
            raise ValueError(f"the name {self.name} belongs to one of sayso's own tools")
        return self
