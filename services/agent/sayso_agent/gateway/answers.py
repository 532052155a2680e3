"""Builds the answer to an external agent's call, including the text that a model would be shown about it."""

from collections.abc import Awaitable, Callable
from typing import Any

from sayso import limits
from sayso.api.gateway import Call, PlanResult
from sayso.api.runs import Wait
from sayso.serialization import jsontext
from sayso_agent.loop.external import OWN_TOOLS
from sayso_agent.loop.public import wait_view
from sayso_agent.loop.session import OutsideCall, Session
from sayso_agent.loop.state import Run, RunTree, Step
from sayso_agent.prompts.builder import approval_text, file_text, note_text
from sayso_agent.prompts.templates import Templates
from sayso_agent.tools.results import as_shown

WITHDRAWN = "withdrawn"

_ASK_AGAIN = "Make the same call again, with the same arguments, to get its result: that will not repeat it."
_UNSETTLED = {
    "waiting": f"This call has not run. It waits for a person. {_ASK_AGAIN}",
    "running": f"This call is running, and may have taken effect. {_ASK_AGAIN}",
    "ready": "This call may run. Make the same call again to take it, and then carry it out.",
}
_IN_DOUBT = f"This call may or may not have happened, and a person is being asked whether to repeat it. {_ASK_AGAIN}"
_IN_PART = f"Part of this call may have run, and the rest waits for a person. {_ASK_AGAIN}"
_PAUSED = f"An admin has paused this work, and it goes on after the resume. {_ASK_AGAIN}"
_PLAN_GOES_ON = (
    "This call is over, and sayso is carrying out the plan's next steps. Make the same call again to get the results: "
    "that will repeat nothing."
)


def waits_by_step(tree: RunTree) -> dict[str, list[Wait]]:
    """What each step waits for, itself or through the steps and sub-runs below it."""
    found: dict[str, list[Wait]] = {}
    for wait in tree.waits.values():
        step = tree.steps.get(wait.step or "")
        view = step and wait_view(wait, step)
        while step and view:
            found.setdefault(step.id, []).append(view)
            step = step.parent or step.run.delegation
    return found


def waits_of(call: OutsideCall, waits: dict[str, list[Wait]]) -> list[Wait]:
    return [wait for step_id in call.following or [call.step_id] for wait in waits.get(step_id, ())]


def unsettled_view(session: Session, call: OutsideCall, step: Step, waits: list[Wait]) -> Call:
    status = "waiting" if waits else "ready" if step.id in session.ready else "running"
    if any(wait.kind == "pause" for wait in waits):
        message = _PAUSED
    elif call.following:
        message = _PLAN_GOES_ON
    elif waits and step.attempts and step.attempts.unknown_cause:
        message = _IN_DOUBT
    elif waits and not step.wait:
        message = _IN_PART
    else:
        message = _UNSETTLED[status]
    if needed := next((wait for wait in waits if wait.kind == "connection"), None):
        message = f"{message} Someone must first sign in to {needed.name}: {needed.url}"
    return _view(call, step, status, message=message, waiting_on=waits)


def with_message(call: Call) -> Call:
    """Adds the call's `message`.

    For an ordinary result it is built on demand, so that the result is stored only once.
    """
    if call.message is None and call.settled:
        return call.model_copy(update={"message": as_shown(call.result, call.content)})
    return call


def _view(call: OutsideCall, step: Step, status: str, **more: Any) -> Call:
    received = call.received
    input = received.input if received.tool in OWN_TOOLS else step.began.input
    return Call(id=call.id, run_id=step.run.id, tool=received.tool, input=input, status=status, **more)


class Answers:
    def __init__(self, templates: Templates, content: Callable[[str], Awaitable[bytes]]) -> None:
        self._templates, self._content = templates, content

    async def settled_view(self, tree: RunTree, call: OutsideCall) -> Call:
        view = await self._outcome(call, tree.steps[call.step_id])
        if not (call.was_amended or call.following):
            return view
        following = [tree.steps[step_id] for step_id in call.following]
        # Together, these results may be as large as one ordinary result.
        share = limits.RESULT_BYTES // max(1, len(following))
        amended = f"A person amended this call before approving it. Its input became: {jsontext.dumps(view.input)}"
        told = [amended] * call.was_amended + [with_message(view).message or ""]
        told += [await self._told_of(step, share) for step in following]
        results = [_plan_result(step, share) for step in following if step.began.slot is not None]
        if view.tool == "propose_plan":
            view.result["results"] = [result.model_dump() for result in results]
        return view.model_copy(update={"message": "\n\n".join(told), "plan_results": results})

    async def _told_of(self, step: Step, size: int) -> str:
        if step.type == "Skill":
            return await self.skills(step.run, step.began.skills or [])
        if step.type == "Note":
            return note_text(step)
        gave = jsontext.cut(as_shown(step.output, step.content), size)
        return f"The plan's call of {step.name} ({step.status}) gave:\n{gave}"

    async def _outcome(self, call: OutsideCall, step: Step) -> Call:
        if step.type == "Retry":
            return _view(call, step, "refused", reason=step.began.reason, message=step.output)
        if step.status == "cancelled" and not step.child_run:
            return _view(call, step, "refused", reason=WITHDRAWN, message=step.output or _why_it_ended(step.run))
        if step.status != "succeeded":
            status = "failed" if step.status == "cancelled" else step.status
            return _view(call, step, status, message=as_shown(step.output, step.content), content=step.content)
        if step.type == "Plan":
            return self._approved_plan(call, step)
        if step.type == "Skill" and step.began.skills:
            return _view(call, step, "succeeded", result=await self.skills(step.run, step.began.skills))
        if step.type == "Skill" and step.name == "read_skill_file":
            text, is_text = file_text(await self._content(step.output["digest"]))
            return _view(call, step, "succeeded", result=text) if is_text else _view(call, step, "failed", message=text)
        return _view(call, step, "succeeded", result=step.output, content=step.content)

    async def skills(self, run: Run, skill_ids: list[str]) -> str:
        """The instructions of these active skills."""
        texts = []
        for activation in (run.skills[skill_id] for skill_id in skill_ids):
            instructions = await self._content(activation.instructions_digest)
            texts.append(self._templates.skill(activation.use.skill_name, instructions, activation.files))
        return "\n\n".join(texts)

    def _approved_plan(self, call: OutsideCall, plan: Step) -> Call:
        assert plan.binding
        # A plan that was shown again may start from a person's amendment, which the agent has not seen.
        proposed = next(step.draft for step in plan.run.steps if step.draft and step.began.slot == plan.began.slot)
        steps = [step.model_dump(mode="json", exclude_defaults=True) for step in plan.binding.steps]
        result = {"planId": plan.binding.plan_id, "steps": steps, "results": []}
        return _view(
            call, plan, "succeeded", result=result, message=approval_text(self._templates, plan, proposed.steps)
        )


def _plan_result(step: Step, size: int) -> PlanResult:
    assert step.parent and step.parent.binding and step.began.slot is not None
    planned = step.parent.binding.steps
    step_id = planned[step.began.slot].id if step.began.slot < len(planned) else None
    if step.began.reason == "plan_step_open":
        return PlanResult(step=step_id, tool=step.name, status="open", input=step.input)
    statuses = {"Note": "skipped", "Retry": "refused"}
    status = statuses.get(step.type, "refused" if step.status == "cancelled" else step.status)
    return PlanResult(step=step_id, tool=step.name, status=status, result=jsontext.cut(step.output, size))


def _why_it_ended(run: Run) -> str:
    cause = run.error.message if run.error else f"The session was {'cancelled' if run.cancelled_by else 'ended'}."
    return f"This call was withdrawn, and did not run. {cause}"
