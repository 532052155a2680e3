"""Computes what a plan's card shows for each capability.

It comes from the catalog, so the model cannot understate it.
"""

from sayso_agent.loop.toolbox import Tool
from sayso_domain.catalog.hand_overs import TASK_SCHEMA, hand_over_to
from sayso_domain.catalog.records import ActionRecord, AgentRecord
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.budgets import budget_may_ask
from sayso_domain.rules.plans import Capability
from sayso_domain.rules.policy import is_enabled, may_ask
from sayso_domain.rules.undo import undoing_action

_RISKS = ("low", "medium", "high")


def capability_of(workspace: Workspace, tool: Tool, *, had_unknown_outcome: bool = False) -> Capability:
    def compute() -> Capability:
        if action := tool.action:
            return Capability(
                input_schema=tool.rules.source,
                risk_level=action.risk_level,
                credits=action.credits,
                requires_approval=had_unknown_outcome or _may_ask(workspace, action),
                read_only=action.read_only,
                undo=undoing.name if (undoing := undoing_action(workspace, action)) else None,
                by_caller=action.caller,
            )
        assert tool.agent
        agents = _agents_below(workspace, tool.agent)
        reach = _reach(workspace, [agent for agent in agents if not agent.remote])
        hand_overs = [hand_over_to(agent) for agent in agents if agent.remote]
        return Capability(
            input_schema=TASK_SCHEMA,
            risk_level=max((action.risk_level for action in reach), key=_RISKS.index, default="low"),
            requires_approval=any(_may_ask(workspace, action) for action in [*reach, *hand_overs]),
            reach=sorted(action.name for action in reach),
        )

    return workspace.remember(("capability", tool.name, had_unknown_outcome), compute)


def _may_ask(workspace: Workspace, action: ActionRecord) -> bool:
    return may_ask(workspace, action) or budget_may_ask(workspace, action.name)


def _agents_below(workspace: Workspace, agent: AgentRecord) -> list[AgentRecord]:
    """Returns the agent and all the active agents that it can delegate to, directly or not."""
    agents, seen = [agent], {agent.name}
    for each in agents:
        subs = [workspace.agents.get(name) for name in set(each.sub_agents) - seen]
        seen.update(each.sub_agents)
        agents += [sub for sub in subs if sub and sub.status == "Active"]
    return agents


def _reach(workspace: Workspace, agents: list[AgentRecord]) -> list[ActionRecord]:
    """Returns the actions that these agents could call.

    Skills do not count, since none can be activated under an approved plan.
    """
    actions = (workspace.actions.get(name) for name in {name for each in agents for name in each.actions})
    return [action for action in actions if action and action.status == "Active" and is_enabled(workspace, action)]
