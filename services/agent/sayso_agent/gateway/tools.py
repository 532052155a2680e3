"""The tools and instructions that an external agent is given."""

from collections.abc import Mapping, Sequence

from sayso.api.gateway import GatewayTool, GatewayTools
from sayso.plugins import PythonAction
from sayso_agent.gateway import store
from sayso_agent.gateway.answers import Answers
from sayso_agent.gateway.sessions import Requester
from sayso_agent.loop.builtin_tool import TurnContext
from sayso_agent.loop.builtins import BUILTIN_TOOLS
from sayso_agent.loop.environment import Situation
from sayso_agent.loop.external import OWN_TOOLS
from sayso_agent.loop.planning import may_plan
from sayso_agent.loop.signals import TimePassed
from sayso_agent.loop.state import RunTree
from sayso_agent.loop.toolbox import Tool, skills_in_force, toolbox
from sayso_agent.prompts.tool_definitions import described
from sayso_agent.runs.admission import session_request
from sayso_agent.work.checkpoints import fold_from_checkpoint, read_from_checkpoints
from sayso_agent.work.effects import Effects
from sayso_agent.work.plugin_results import ask_plugins, run_context
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.skills import self_activatable_skills


async def tools_for(effects: Effects, requester: Requester, session: str) -> GatewayTools:
    """Many clients list tools only once, so the list includes what activating a skill would add."""
    runtime, workspace, user = effects.runtime, requester.identity.workspace, requester.identity.user
    tree, agent = await _tree_of(effects, requester, session), workspace.agents[requester.agent]
    root, plugin_results = tree.root, await ask_plugins(runtime.plugins, tree, TimePassed(), workspace)
    view = Situation(workspace, plugin_results)
    skills = await runtime.plugins.keep(
        self_activatable_skills(workspace, agent, user), "catalog", run_context(tree, root)
    )
    active = [skill.id for skill in skills_in_force(root, user, view)]
    inactive = [skill for skill in skills if skill.id not in root.skills]
    tools, listed = toolbox(tree, root, user, view, inactive), skills[: agent.max_listed_skills]
    plan_demanded = agent.require_plan_mode or tree.plan_demanded or plugin_results.plan_required
    context = TurnContext(
        agent, root, tools, plan_demanded or may_plan(tree, root, agent), len(listed), len(skills) - len(listed)
    )
    instructions = effects.templates.render(
        "gateway",
        agent=agent,
        user=user.name,
        may_plan=context.may_plan,
        plan_demanded=plan_demanded,
        listed_skills=listed,
        more_skills=len(listed) < len(skills),
        active_skills=await Answers(effects.templates, effects.content).skills(root, active),
    )
    has_files = any(skill.files for skill in inactive)
    own = [
        tool.definition(context)
        for tool in (BUILTIN_TOOLS[name] for name in OWN_TOOLS)
        if tool.is_offered(context) or (tool.name == "read_skill_file" and has_files)
    ]
    items = [
        *(
            _action(workspace, tool, active, context, runtime.plugins.actions)
            for tool in tools.actions.values()
            if tool.enabled
        ),
        *(GatewayTool(name=each.name, description=each.description, input_schema=each.schema) for each in own),
    ]
    return GatewayTools(instructions=instructions, items=items)


async def _tree_of(effects: Effects, requester: Requester, session: str) -> RunTree:
    """Returns the session's current run, or else the run that its next call would begin."""
    runtime, who = effects.runtime, requester.identity
    if (latest := await store.latest_run(runtime.db, requester.session_id(session))) and not latest.ended:
        for stored in (await read_from_checkpoints(runtime.db, [latest.run_id])).values():
            return (await fold_from_checkpoint(runtime.keyring, stored))[0]
    return RunTree("", session_request(who.workspace, who.user, who.key, requester.agent, session))


def _action(
    workspace: Workspace, tool: Tool, active: Sequence[str], context: TurnContext, functions: Mapping[str, PythonAction]
) -> GatewayTool:
    action = tool.action
    assert action
    description = described(action, context, functions)
    if tool.skills and not set(tool.skills) & set(active):
        names = " or ".join(repr(workspace.skills_by_id[skill_id].name) for skill_id in tool.skills)
        description = f"{description}\n\nIt comes with the skill {names}: call activate_skills first.".lstrip()
    return GatewayTool(
        name=tool.name,
        description=description,
        input_schema=action.input_schema,
        output_schema=action.result_schema(functions),
        caller=action.caller,
        read_only=action.read_only,
        idempotent=action.idempotent,
    )
