"""An operator's plug-ins, steered by each run's `context`."""

import sayso


@sayso.skill_filter
def licensed(skills, purpose, run):
    if run.context.get("broken"):
        raise RuntimeError("The licence server is down")
    return [skill for skill in skills if skill.name not in run.context.get(purpose, ())]


@sayso.plan_required
async def careful(run):
    return run.context.pop("careful", False)


@sayso.plan_validator
def thrifty(plan, run):
    if any((step.input or {}).get("cents", 0) > run.context["most"] for step in plan.steps):
        return "That is over the budget."
    return None
