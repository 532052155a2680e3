"""The actions and sub-agents that a run has now: its agent's own, and those of its skills that are still available."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.api.runs import Purpose
from sayso.serialization.jsontext import MASK, Json
from sayso_agent.loop.environment import Environment, Situation
from sayso_agent.loop.records import Activation
from sayso_agent.loop.state import Run, RunTree
from sayso_domain.catalog.hand_overs import TASK_SCHEMA, hand_over_to
from sayso_domain.catalog.records import ActionRecord, AgentRecord, SkillRecord, UserRecord
from sayso_domain.catalog.targets import digest_of, target_digest
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.access import may_invoke
from sayso_domain.rules.policy import is_enabled
from sayso_domain.rules.skills import is_available, joins_run
from sayso_domain.schemas.validation import Schema, compile_schema


@dataclass(frozen=True, slots=True)
class Tool:
    """An action or a sub-agent. For a proxy agent both are set, because handing it a task is gated like a call."""

    name: str
    action: ActionRecord | None
    agent: AgentRecord | None
    target: str
    enabled: bool
    skills: list[str] | None  # The ids of the skills that provide it, or None if the agent has it itself.

    @property
    def rules(self) -> Schema:
        """The input schema. It is compiled on first use, since an agent may have thousands of actions."""
        return self.action.input_rules if self.action else compile_schema(TASK_SCHEMA)


@dataclass(frozen=True, slots=True, eq=False)
class Toolbox:
    actions: Mapping[str, Tool]
    agents: Mapping[str, Tool]


Bundle = tuple[str, tuple[str, ...], tuple[str, ...], tuple[str, ...]]
"""A skill's id, actions, sub-agents, and vouched members."""


def bundle_of(skill: SkillRecord) -> Bundle:
    exposed = tuple(name for name in skill.actions if name not in skill.code_only_actions)
    return skill.id, exposed, tuple(skill.sub_agents), tuple(skill.vouched)


def purpose_of(activation: Activation) -> Purpose:
    return "requested" if activation.use.activation_type == "requested" else "auto-activation"


def skills_in_force(run: Run, user: UserRecord, env: Environment | Situation) -> list[SkillRecord]:
    """The run's active skills that are still available, as they now stand in the catalog."""
    agent = env.workspace.agents.get(run.agent or "")
    return [
        skill
        for skill_id, activation in run.skills.items()
        if (skill := env.workspace.skills_by_id.get(skill_id))
        and agent
        and is_available(agent, user, skill)
        and env.plugin_results.keeps(run.id, purpose_of(activation), skill_id)
    ]


def toolbox(
    tree: RunTree, run: Run, user: UserRecord, env: Environment | Situation, also: Sequence[SkillRecord] = ()
) -> Toolbox:
    """Returns the run's tools. With `also`, it includes those that the run would gain by activating these skills."""
    workspace = env.workspace
    if tree.undo_request:
        names = {step.capability or "" for step in tree.undo_request.steps}
        return Toolbox({name: tool for name in names if (tool := undoing_tool(workspace, name))}, {})
    if run.agent is None:
        action = workspace.actions.get(tree.request.action or "")
        allowed = action and action.status == "Active" and not action.caller and may_invoke(user, action)
        return Toolbox({action.name: _action_tool(workspace, action, None)} if action and allowed else {}, {})
    if (agent := workspace.agents.get(run.agent)) is None:
        return Toolbox({}, {})
    pinned = (run.skills[skill.id] for skill in skills_in_force(run, user, env))
    bundles = (*((s.use.skill_id, s.actions, s.sub_agents, s.vouched) for s in pinned), *map(bundle_of, also))
    key = ("toolbox", agent.id, user.id if bundles else None, bundles)
    return workspace.remember(key, lambda: _assemble(workspace, agent, user, bundles))


def _assemble(workspace: Workspace, agent: AgentRecord, user: UserRecord, bundles: Sequence[Bundle]) -> Toolbox:
    if agent.remote:
        hand_over = hand_over_to(agent)
        enabled = is_enabled(workspace, hand_over)
        tool = Tool(agent.name, hand_over, agent, digest_of(agent.remote), enabled, None)
        return Toolbox({agent.name: tool}, {})

    def givers(members: Mapping[str, Any], own: Sequence[str], part: int) -> dict[str, list[str] | None]:
        found: dict[str, list[str] | None] = {n: None for n in own if n in members and members[n].status == "Active"}
        for bundle in bundles:
            for name in bundle[part]:
                joins = name in members and joins_run(members[name], user, vouched=name in bundle[3])
                if joins and (skills := found.setdefault(name, [])) is not None:
                    skills.append(bundle[0])
        return found

    actions = givers(workspace.actions, agent.actions, 1).items()
    agents = givers(workspace.agents, agent.sub_agents, 2).items()
    return Toolbox(
        {
            name: _action_tool(workspace, action, skills)
            for name, skills in actions
            if not (action := workspace.actions[name]).caller or agent.type == "external"
        },
        {
            name: Tool(name, None, sub, digest_of([sub.type, sub.remote]), True, skills)
            for name, skills in agents
            if (sub := workspace.agents[name]).type not in ("realtime", "external")
        },
    )


def undoing_tool(workspace: Workspace, name: str) -> Tool | None:
    """Returns the tool for an action that undoes another. The run's agent need not have it, and never gains it."""
    action = workspace.actions.get(name)
    if action is None or action.status != "Active" or action.caller:
        return None
    return workspace.remember(("undoing tool", name), lambda: _action_tool(workspace, action, None))


def _action_tool(workspace: Workspace, action: ActionRecord, skills: list[str] | None) -> Tool:
    target = target_digest(workspace, action)
    return Tool(action.name, action, None, target, is_enabled(workspace, action), skills)


def shown_input(workspace: Workspace, name: str, input: Json) -> Any:
    """Returns the input with its `writeOnly` values masked. If the tool is unknown, every value is masked."""
    if action := workspace.actions.get(name):
        return action.input_rules.masked(input)
    return input if name in workspace.agents else dict.fromkeys(input, MASK)
