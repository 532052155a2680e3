"""Plan mode: turning it on, proposing a plan, the decision on it, and running its steps without the model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic_core import to_json

from sayso import limits
from sayso.api.approvals import ApproverGroup
from sayso.api.plans import BoundStep, PlanProposal, PlanSkill
from sayso.errors import Invalid
from sayso.serialization.jsontext import MASK, Json
from sayso.serialization.wire import Problem
from sayso_agent.loop import calls, execution, skills
from sayso_agent.loop.builtin_tool import BuiltinTool, parsed
from sayso_agent.loop.card import capability_of
from sayso_agent.loop.gate import Refuse, read_arguments
from sayso_agent.loop.lifecycle import end_run
from sayso_agent.loop.records import Draft, NewerFormat, PlanApproved, PlanClosed, PlanModeOn, WaitClosed, WaitOpened
from sayso_agent.loop.state import Run, RunTree, Step
from sayso_agent.loop.toolbox import Tool, toolbox
from sayso_agent.loop.transition import Place, Transition, datetime_of, place_of
from sayso_domain.catalog.records import AgentRecord, SkillRecord
from sayso_domain.messages import PlanAsked, Resume
from sayso_domain.rules.approvers import groups_for
from sayso_domain.rules.plans import as_proposal, card_step, check_steps, needs_newer_release, runs_directly
from sayso_domain.rules.undo import undo_digest


def may_plan(tree: RunTree, run: Run, agent: AgentRecord) -> bool:
    return run is tree.root and (tree.plan_mode or agent.supports_plan_mode)


def set_plan_mode(transition: Transition) -> None:
    root, agent = transition.tree.root, transition.agent_of(transition.tree.root)
    demanded = agent.require_plan_mode or transition.env.plugin_results.plan_required
    if agent.type in ("loop", "external") and (demanded or (transition.request.plan_mode and agent.supports_plan_mode)):
        transition.record(PlanModeOn(), root)


def follow_agent(transition: Transition) -> None:
    """Turns plan mode on in a run whose agent has been changed to require plans since the run began."""
    root = transition.tree.root
    under_way = root.agent and root.status in ("running", "waiting")
    if under_way and not transition.tree.plan_mode and transition.agent_of(root).require_plan_mode:
        transition.record(PlanModeOn(), root)


def note_unsupported(transition: Transition) -> None:
    if transition.request.plan_mode and not transition.tree.plan_mode:
        told = "Plan mode was asked for, but this agent does not support it, so it is off."
        transition.note(Place(transition.tree.root), "plan_mode_unsupported", told)


def read_proposal(arguments: str) -> PlanProposal | Refuse:
    return parsed(PlanProposal, read_arguments(arguments, limits.PLAN_BYTES))


async def propose(transition: Transition, place: Place, proposal: PlanProposal | Refuse) -> None:
    # Even an invalid plan shows that the model intends to ask first, so plan mode is turned on.
    if not transition.tree.plan_mode:
        transition.record(PlanModeOn(unasked=True), place.run)
    try:
        if isinstance(proposal, Refuse):
            raise Invalid(proposal.why)
        if transition.tree.binding and transition.tree.binding.is_undoing:
            raise Invalid("The last plan is still being undone, so wait for that to end.")
        await _submit(transition, place, proposal)
    except Invalid as error:
        why = f"Nobody was shown this plan. {error.message} Call propose_plan again with a corrected one."
        transition.refuse(place, "propose_plan", Refuse("invalid_plan", why))


PROPOSE_PLAN = BuiltinTool(
    "propose_plan",
    "Shows a plan to a person and waits for their decision. Call it on its own. An approved plan binds you.",
    PlanProposal,
    propose,
    is_offered=lambda context: context.may_plan,
)


async def _submit(transition: Transition, place: Place, proposal: PlanProposal) -> None:
    run, agent = place.run, transition.agent_of(place.run)
    chosen = skills.choose(transition, run, proposal.skills) if proposal.skills else []
    if isinstance(chosen, Refuse):
        raise Invalid(chosen.why)
    gained = list({skill.id: skill for skill in chosen if skill}.values())
    box = toolbox(transition.tree, run, transition.user, transition.env, gained)
    tools = {name: tool for name, tool in {**box.actions, **box.agents}.items() if tool.enabled}
    capabilities = {name: capability_of(transition.workspace, tool) for name, tool in tools.items()}
    steps = await check_steps(
        transition.env.evaluator, proposal.steps, capabilities, allow_open_inputs=agent.allow_open_inputs
    )
    await _show(transition, place, proposal, steps, tools, gained)


async def show_undoing(transition: Transition, place: Place, steps: list[BoundStep]) -> None:
    """Sends the plan of an undoing run to its approvers. Raises Invalid."""
    tools = transition.tools_of(place.run).actions
    if gone := {step.capability or "" for step in steps} - tools.keys():
        raise Invalid(f"The action {min(gone)} is no longer active.")
    title = f"Undo {len(steps)} {'call' if len(steps) == 1 else 'calls'} of run {transition.request.undoes}"
    await _show(transition, place, as_proposal(title, None, [], steps), steps, tools, [])


def _approvers(transition: Transition, run: Run) -> list[ApproverGroup]:
    """Returns who decides the run's plans. A run that undoes an Actions API call has no agent to name them."""
    named = transition.agent_of(run).plan_approvers if run.agent else None
    return groups_for(transition.workspace, [named], transition.request.user)


async def _show(
    transition: Transition,
    place: Place,
    proposal: PlanProposal,
    steps: list[BoundStep],
    tools: Mapping[str, Tool],
    gained: Sequence[SkillRecord],
) -> None:
    if validate := transition.env.validate_plan:
        # Validators see the checked steps, in which a required key that the model left out is listed as open.
        checked = as_proposal(proposal.title, proposal.rationale, proposal.skills, steps, proposal.on_failure)
        if reason := await validate(checked):
            raise Invalid(reason)
    run, workspace = place.run, transition.workspace
    used = {step.capability: tools[step.capability] for step in steps if step.capability}
    undos = {name: undo_digest(workspace, tool.action) for name, tool in used.items() if not transition.request.undoes}
    draft = Draft(
        title=proposal.title,
        rationale=proposal.rationale,
        skill_ids=[skill.id for skill in gained],
        steps=steps,
        targets={name: tool.target for name, tool in used.items()},
        on_failure=proposal.on_failure,
        undos={name: digest for name, digest in undos.items() if digest},
    )
    capabilities = {
        name: capability_of(workspace, tool, had_unknown_outcome=name in transition.tree.unknown_outcomes)
        for name, tool in used.items()
    }
    allows_open = not run.agent or transition.agent_of(run).allow_open_inputs
    is_newer = needs_newer_release(steps, draft.on_failure) or not allows_open
    card: Json = {
        "id": transition.env.new_id(),
        "kind": "newerPlan" if is_newer else "plan",
        "on_failure": draft.on_failure,
        "allow_open_inputs": allows_open,
        "approvers": _approvers(transition, run),
        "digest": transition.env.digest(to_json(draft).decode()),
        "timeout_seconds": transition.workspace.settings.plan_timeout_seconds,
        "title": draft.title,
        "rationale": draft.rationale,
        "skills": _card_skills(run, gained),
        "steps": steps,
        "capabilities": capabilities,
    }
    # Encryption makes a `writeOnly` value up to half as long again, plus a fixed overhead.
    with_secrets = (step for step in steps if step.capability and used[step.capability].rules.has_secrets)
    hidden = to_json([card_step(step, capabilities).input for step in with_secrets]).count(MASK.encode())
    sealing = hidden and hidden * 220 + len(to_json(steps)) // 2
    if len(to_json([card, transition.request.context])) + sealing > limits.MESSAGE_BYTES - 8 * limits.KB:
        raise Invalid("It is too large, with its tools' schemas and the run's context. Make it smaller.")

    if transition.tree.binding and not transition.tree.binding.closed:
        transition.record(PlanClosed(), run)
    if is_newer:
        transition.record(NewerFormat(), run)
    step = transition.begin(place, "Plan", draft.title)
    wait = WaitOpened(
        id=card["id"], on="plan", step=step.id, digest=card["digest"], approvers=card["approvers"], draft=draft
    )
    transition.record(wait, run)
    transition.send(PlanAsked(**transition.asking(step), **card))


def _card_skills(run: Run, gained: Sequence[SkillRecord]) -> list[PlanSkill]:
    uses = (activation.use for activation in run.skills.values())
    return [
        *(PlanSkill(skill_id=use.skill_id, skill_name=use.skill_name, version=use.version) for use in uses),
        *(PlanSkill(skill_id=s.id, skill_name=s.name, version=s.version, on_approval=True) for s in gained),
    ]


async def on_decision(transition: Transition, step: Step, resume: Resume) -> None:
    transition.record(WaitClosed(id=resume.id), step.run)
    note = f" Their note: {resume.note}" if resume.note else ""
    if resume.decision == "approved":
        await _approve(transition, step, resume, note)
    elif resume.decision == "rejected":
        transition.end(
            step, "denied", f"A person rejected this plan, and none of it may run. Propose a better one.{note}"
        )
    else:
        expired = resume.decision == "expired"
        told = "The plan expired before anyone decided." if expired else f"A person denied the plan.{note}"
        transition.end(step, "denied", told)
        end_run(transition, step.run, "denied", error=Problem(code=f"plan_{resume.decision}", message=told))


async def _approve(transition: Transition, step: Step, resume: Resume, note: str) -> None:
    run, draft, agent = step.run, step.draft, transition.workspace.agents.get(step.run.agent or "")
    assert draft
    steps = resume.steps or draft.steps
    groups, now = _approvers(transition, run), datetime_of(transition.now)
    if not resume.consent.meets(transition.workspace, groups, transition.request.user_id, now):
        await show_again(transition, step, steps, "Those who approved this plan no longer meet the policy")
        return
    leaves_open = any(each.open or each.capability in transition.workspace.agents for each in steps)
    if leaves_open and agent and not agent.allow_open_inputs:
        await show_again(transition, step, steps, "Its agent no longer allows open inputs")
        return
    if resume.steps and needs_newer_release(steps, draft.on_failure):
        transition.record(NewerFormat(), run)
    direct = runs_directly(steps, draft.on_failure) or bool(agent and agent.plan_execution == "direct")
    transition.record(PlanApproved(id=resume.id, step=step.id, amended=resume.steps, direct=direct), run)
    transition.end(
        step, "succeeded", f"A person {'amended and approved' if resume.steps else 'approved'} the plan.{note}"
    )
    if draft.skill_ids:
        allowed = {skill.id: skill for skill in skills.activatable(transition, run)}
        gained = [(allowed[each], "Listed in the approved plan.") for each in draft.skill_ids if each in allowed]
        skills.activate(transition, Place(run, step), gained, requested=False)
        for lost in [transition.workspace.skills_by_id.get(each) for each in draft.skill_ids if each not in allowed]:
            skills.note_refusal(transition, Place(run, step), lost.name if lost else "of the plan")


async def show_again(transition: Transition, step: Step, steps: list[BoundStep], why: str) -> None:
    draft, place = step.draft, place_of(step)
    assert draft
    transition.end(step, "cancelled", f"{why}, so it was shown again.")
    if transition.tree.undo_request:
        with suppress(Invalid):  # The run then ends, as it does when its plan is rejected.
            await show_undoing(transition, place, steps)
    else:
        names = [skill.name for each in draft.skill_ids if (skill := transition.workspace.skills_by_id.get(each))]
        await propose(transition, place, as_proposal(draft.title, draft.rationale, names, steps, draft.on_failure))


async def run_next_step(transition: Transition, run: Run) -> bool:
    """Under direct execution, begins the next step that needs no model. Returns False when it is the model's turn."""
    binding = transition.tree.binding
    if binding and binding.runs_to_the_end:
        return run is transition.tree.root and await execution.advance(transition, binding)
    if not (binding and binding.direct):
        return False
    latest = run.turns[-1].children.values() if run.turns else ()
    plan = next((step for step in latest if step.type == "Plan" and step.binding), None)
    if transition.tree.session and run is transition.tree.root:
        plan = transition.tree.steps.get(transition.tree.session.plan_step_id or "")
    if plan is None or any(done.status != "succeeded" for done in plan.children.values()):
        return False
    for slot in range(max(plan.children, default=-1) + 1, len(binding.steps)):
        step = binding.steps[slot]
        if step.capability is None:
            continue
        action = transition.workspace.actions.get(step.capability)
        if step.open or step.max_calls > 1 or (action and action.caller):
            return False
        await calls.call_capability(transition, Place(run, plan, slot), step.capability, step.input)
        return True
    return False
