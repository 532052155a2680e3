"""Takes a call from the gate to its result: approval, the intent record, and recovery from an unknown outcome."""

from typing import Any

from sayso.api.events import ActionData
from sayso.serialization.jsontext import Json
from sayso_agent.loop import limits, policy
from sayso_agent.loop.amending import amend
from sayso_agent.loop.asking import close_approval, open_approval
from sayso_agent.loop.connections import wait_for_connection
from sayso_agent.loop.gate import Admit, Refuse, gate, gate_again
from sayso_agent.loop.lifecycle import end_run, give_up, start_run
from sayso_agent.loop.records import (
    CallIntended,
    CallLost,
    CallMayRepeat,
    CallQueued,
    CallReady,
    CallTaken,
    StepType,
    SubRunOpened,
)
from sayso_agent.loop.signals import CallReturned, Connected
from sayso_agent.loop.state import Run, Step
from sayso_agent.loop.step_inputs import step_for
from sayso_agent.loop.toolbox import Tool, skills_in_force, undoing_tool
from sayso_agent.loop.transition import Place, SendCall, Transition, place_of
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.catalog.credentials import credential_of, per_user_credential
from sayso_domain.messages import Resume
from sayso_domain.rules.policy import Ask

MOST_ATTEMPTS = 3
READY_SECONDS = 24 * 3600
"""How long an allowed `caller` action waits for the external agent to come back for it."""


async def _validated(transition: Transition, tool: Tool | None, input: Json | Refuse) -> Json | Refuse:
    return await transition.validated(tool.rules, input) if tool else input


async def _gate(
    transition: Transition, place: Place, name: str, tool: Tool | None, input: Json | Refuse, undoes: str | None = None
) -> Admit | None:
    """Returns the admitted call. If the gate refuses it, records the refusal and returns None."""
    checked = await _validated(transition, tool, input)
    plan_step = None if undoes or not tool else await step_for(transition, place, name, checked)
    verdict = gate(transition.tree, place.run, name, tool, checked, transition.workspace, plan_step, undoes)
    if isinstance(verdict, Refuse):
        transition.refuse(place, name, verdict, input)
        return None
    return verdict


async def call_action(transition: Transition, place: Place, name: str, input: Json | Refuse) -> None:
    if admitted := await _gate(transition, place, name, transition.tools_of(place.run).actions.get(name), input):
        await _ask_or_send(transition, _begin(transition, place, "Actions", admitted), admitted.tool)


async def call_to_undo(transition: Transition, place: Place, name: str, input: Json, undoes: str) -> None:
    if admitted := await _gate(transition, place, name, undoing_tool(transition.workspace, name), input, undoes):
        await _ask_or_send(transition, _begin(transition, place, "Actions", admitted), admitted.tool)


async def delegate(transition: Transition, place: Place, name: str, input: Json) -> None:
    admitted = await _gate(transition, place, name, transition.tools_of(place.run).agents.get(name), input)
    if admitted and limits.allows_sub_run(transition, place.run):
        step, child_id = _begin(transition, place, "Sub-Agent", admitted), transition.env.new_id()
        transition.record(SubRunOpened(run=child_id, step=step.id, at=transition.now), place.run)
        transition.decision.touched[child_id] = transition.tree.runs[child_id]


async def call_capability(transition: Transition, place: Place, name: str, input: Json) -> None:
    """Makes the call for a step of a plan, which names either an action or a sub-agent."""
    await (delegate if name in transition.workspace.agents else call_action)(transition, place, name, input)


def start_sub_run(transition: Transition, child: Run) -> None:
    """Passes the delegation through the gate again, because it may have been queued for a long time, and starts it."""
    step = child.delegation
    assert step
    tool = gate_again(
        transition.tree, step, transition.tools_of(step.run).agents.get(step.name), step.input, transition.workspace
    )
    if isinstance(tool, Refuse):
        end_run(transition, child, "cancelled")
        transition.refuse(place_of(step), step.name, tool, step.input)
    else:
        start_run(transition, child)


def _begin(transition: Transition, place: Place, type: StepType, admitted: Admit) -> Step:
    tool, shown = admitted.tool, admitted.tool.rules.masked(admitted.input)
    return transition.begin(
        place,
        type,
        tool.name,
        input=shown,
        exact=None if shown is admitted.input else admitted.input,
        skills=tool.skills,
        target=tool.target,
        own_credential=tool.action and per_user_credential(transition.workspace, tool.action),
        plan_step=admitted.plan_step,
        undoes=admitted.undoes,
        reads=(tool.action and tool.action.read_only) or None,
    )


async def dispatch(transition: Transition, step: Step) -> None:
    """Sends a call that has waited or is being retried, after passing it through the gate again."""
    assert step.attempts
    own = transition.tools_of(step.run).actions
    found = undoing_tool(transition.workspace, step.name) if step.began.undoes else own.get(step.name)
    tool = gate_again(
        transition.tree, step, found, await _validated(transition, found, step.input), transition.workspace
    )
    if isinstance(tool, Refuse):
        _refuse_step(transition, step, tool)
    else:
        await _ask_or_send(transition, step, tool)


def _refuse_step(transition: Transition, step: Step, refusal: Refuse) -> None:
    assert step.attempts
    if step.attempts.unknown_cause:
        give_up(transition, step, f"It was not sent again: {refusal.why}")
    else:
        transition.end(step, "cancelled")
        transition.refuse(place_of(step), step.name, refusal, step.input)


async def _ask_or_send(transition: Transition, step: Step, tool: Tool) -> None:
    """Asks for approval if the call needs it, and otherwise records the intent to send it.

    No other function lets a call be sent. Every attempt comes here directly from the gate.
    """
    attempts = step.attempts
    assert attempts and tool.action
    if transition.tree.predates_restore and not (tool.action.read_only or attempts.may_repeat):
        transition.record(CallMayRepeat(step=step.id), step.run)
    if transition.holds_back(step):
        return
    awaits_its_caller = tool.action.caller and (step.parent or step.began.slot != transition.caller_slot)
    attempt_id = None if awaits_its_caller else transition.env.new_id()
    verdict = await policy.judge(transition, step, tool, attempt_id)
    if isinstance(verdict, Refuse):
        _refuse_step(transition, step, verdict)
        return
    if isinstance(verdict, Ask):
        open_approval(transition, step, tool, verdict)
        return
    if attempt_id is None:
        transition.record(CallReady(step=step.id, deadline=transition.now + READY_SECONDS), step.run)
        return
    credits = 0 if attempts.count else tool.action.credits
    if not limits.allows_credits(transition, step.run, credits):
        policy.give_back(transition, attempt_id, verdict.budgets)
        return
    budgets = list(verdict.budgets) or None
    transition.record(
        CallIntended(step=step.id, at=transition.now, attempt_id=attempt_id, credits=credits or None, budgets=budgets),
        step.run,
    )
    if tool.action.caller:
        transition.record(CallTaken(step=step.id, deadline=transition.now + tool.action.timeout_seconds), step.run)
    else:
        own, *above = (skills_in_force(run, transition.user, transition.env) for run in step.run.lineage())
        inherited = [skill for skills in above for skill in skills]
        transition.decision.calls.append(
            SendCall(step, attempt_id, tool, transition.workspace, transition.user, own, inherited)
        )
    authority = {
        "input_digest": transition.env.digest(step.input),
        "plan_id": step.binding.plan_id if step.binding else None,
        # The audit names the step by its number, because its id is text that the model chose.
        "plan_step_id": str(step.binding.number_of(step.began.plan_step or "")) if step.binding else None,
        "approval_id": attempts.approval_id,
        "credential": getattr(credential_of(transition.workspace, tool.action), "name", None),
    }
    transition.audit("action.started", _action_data(transition, step, **authority))


async def on_decision(transition: Transition, step: Step, resume: Resume) -> None:
    assert step.attempts
    close_approval(transition, step, resume)
    note = f" Their note: {resume.note}" if resume.note else ""
    expired = resume.decision == "expired"
    if resume.decision in ("approved", "reopened"):
        if resume.sealed_input and (refusal := await amend(transition, step, resume)):
            _refuse_step(transition, step, refusal)
        elif step.parent and step.parent.type == "ForEach" and not limits.has_room(transition, step.parent):
            # A thousand items that are approved together must not all be sent together.
            transition.record(CallQueued(step=step.id), step.run)
        else:
            await dispatch(transition, step)
    elif step.attempts.unknown_cause:
        give_up(
            transition,
            step,
            "Nobody decided in time whether to repeat it." if expired else f"A person chose not to repeat it.{note}",
        )
    elif expired:
        transition.end(
            step, "denied", "The request for approval expired before anyone decided, so the call did not run."
        )
    else:
        transition.end(
            step, "denied", f"A person denied this call, so it did not run. Do not repeat it.{note}", "denied"
        )


async def on_return(transition: Transition, returned: CallReturned) -> None:
    step, outcome = transition.tree.steps.get(returned.step), returned.outcome
    if not step or not step.attempts or step.finished_at is not None or step.attempts.attempt_id != returned.attempt_id:
        return
    attempts, late = step.attempts, step.id not in transition.tree.in_flight
    if late and outcome.kind == "unknown":
        return
    transition.withdraw(step)
    duration_ms = round((transition.now - attempts.sent_at) * 1000)
    event = "failed" if outcome.kind == "unsent" else outcome.kind
    if event == "failed":
        policy.give_back(transition, returned.attempt_id, attempts.budgets)
    transition.audit(f"action.{event}", _action_data(transition, step, duration_ms=duration_ms))
    if outcome.kind == "succeeded" or outcome.kind == "failed":
        transition.end(step, outcome.kind, outcome.value, content=outcome.content)
    elif outcome.connection and not step.run.ended:
        wait_for_connection(transition, step, outcome.connection)
    else:
        await _after_no_result(transition, step, str(outcome.value), sent=outcome.kind == "unknown")


async def on_connected(transition: Transition, connected: Connected) -> None:
    if (step := transition.tree.steps.get(connected.step)) and step.wait and step.wait.connection:
        transition.withdraw(step)
        await dispatch(transition, step)
    else:
        # The sign-in was reported before the outcome of the attempt, which is known not to have been sent.
        unsent = Outcome("unsent", "its credential was not connected yet")
        await on_return(transition, CallReturned(connected.step, connected.attempt_id, unsent))


async def _after_no_result(transition: Transition, step: Step, cause: str, *, sent: bool) -> None:
    assert step.attempts
    action = transition.workspace.actions.get(step.name)
    needs_say_so = sent and not (action and (action.read_only or action.idempotent))
    transition.record(CallLost(step=step.id, cause=cause, may_have_happened=sent, needs_say_so=needs_say_so), step.run)
    may_try_again = step.attempts.count < MOST_ATTEMPTS or (not sent and transition.is_paused(step.run))
    if not step.run.ended and (needs_say_so or may_try_again):
        await dispatch(transition, step)
    elif step.attempts.unknown_cause:
        give_up(
            transition,
            step,
            "It was not sent again." if step.run.ended else f"It was tried {step.attempts.count} times.",
        )
    else:
        transition.end(step, "cancelled" if step.run.ended else "failed", f"The call was not sent: {cause}")


def _action_data(transition: Transition, step: Step, **more: Any) -> ActionData:
    assert step.attempts
    skills = step.began.skills
    return ActionData(
        actor=transition.request.user,
        run_id=step.run.id,
        step_id=step.id,
        agent=step.run.agent,
        action=step.name,
        attempt=step.attempts.count,
        undoes=step.began.undoes,
        budgets=policy.budget_names(transition, step),
        skill_ids=skills,
        skill_names=skills and [step.run.skills[skill_id].use.skill_name for skill_id in skills],
        **more,
    )
