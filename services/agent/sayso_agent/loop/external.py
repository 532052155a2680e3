"""The rules of a session, in which an external agent takes the model's place and its calls pass the same gate.

A model makes its calls in turns, and waits for all their results. An external agent makes them one by one, at any time,
and may ask for the same one again because it never got the answer.
"""

from collections.abc import Iterator
from typing import Any

from sayso.serialization.jsontext import Json
from sayso_agent.loop import calls, planning, records, skills
from sayso_agent.loop.builtin_tool import parsed
from sayso_agent.loop.builtins import BUILTIN_TOOLS
from sayso_agent.loop.environment import Archive
from sayso_agent.loop.gate import Refuse, read_arguments, unknown
from sayso_agent.loop.lifecycle import end_run, give_up
from sayso_agent.loop.session import EarlierCall, OutsideCall, Receipt, Session
from sayso_agent.loop.signals import CallRequested, CallReturned, EndRequested, ResultReported, SessionRequest
from sayso_agent.loop.state import RunTree, Step
from sayso_agent.loop.toolbox import shown_input, toolbox
from sayso_agent.loop.transition import Place, Transition
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.catalog.workspace import Workspace

OWN_TOOLS = ("delegate", "propose_plan", "activate_skills", "search_skills", "read_skill_file")
"""The built-in tools that an external agent gets. It has its own loops, and its own way to ask its user."""
MOST_UNSETTLED = 1000
UNSENT_ANSWER_SECONDS = 24 * 3600


async def on_request(transition: Transition, request: SessionRequest) -> None:
    session = transition.tree.session
    assert session
    match request:
        case CallRequested():
            receipt = await _on_call(transition, session, request)
        case ResultReported():
            receipt = await _on_result(transition, session, request)
        case EndRequested():
            end_run(transition, transition.tree.root, "succeeded")
            receipt = Receipt(request.id, "accepted")
    transition.decision.receipts.append(receipt)


async def _on_call(transition: Transition, session: Session, request: CallRequested) -> Receipt:
    if call := next((call for call in session.calls.values() if _is_repeated_by(call, request)), None):
        if request.call_id and call.received.fingerprint != request.fingerprint:
            return Receipt(request.id, "conflict")
        return await _take_if_ready(transition, session, call, request)
    if request.joins:
        return Receipt(request.id, "accepted", request.joins)
    if transition.tree.root.ended:
        return Receipt(request.id, "ended")
    if earlier := await _settled_call(_archive(transition), request):
        if earlier.fingerprint != request.fingerprint:
            return Receipt(request.id, "conflict")
        return Receipt(request.id, "again" if earlier.is_being_sent else "accepted", earlier.id)
    if len(session.calls) >= MOST_UNSETTLED:
        return Receipt(request.id, "too_many")
    return await _take_if_ready(transition, session, await _receive(transition, session, request), request)


def _is_repeated_by(call: OutsideCall, request: CallRequested) -> bool:
    if request.joins:
        return call.id == request.joins
    if request.call_id:
        return call.received.call_id == request.call_id
    return call.received.fingerprint == request.fingerprint


async def _settled_call(archive: Archive, request: CallRequested) -> EarlierCall | None:
    if request.call_id:
        return await archive.call_named(request.call_id)
    return await archive.unanswered_call(request.fingerprint)


def _archive(transition: Transition) -> Archive:
    assert transition.env.archive
    return transition.env.archive


async def _receive(transition: Transition, session: Session, request: CallRequested) -> OutsideCall:
    place = Place(transition.tree.root, None, session.next_slot)
    received = records.CallReceived(
        id=request.id,
        slot=session.next_slot,
        at=transition.now,
        tool=request.tool,
        input=_shown_arguments(transition.workspace, request),
        fingerprint=request.fingerprint,
        call_id=request.call_id,
        note=request.note,
    )
    transition.record(received, place.run)
    transition.caller_slot = place.slot
    if refusal := await _route(transition, place, request.tool, request.arguments):
        transition.refuse(place, request.tool, refusal)
    return session.calls[received.slot]


def _shown_arguments(workspace: Workspace, request: CallRequested) -> Any:
    """Returns the arguments of a built-in tool's call, masked. An action's input is recorded in its step instead."""
    if request.tool == "propose_plan":
        proposal = planning.read_proposal(request.arguments)
        if isinstance(proposal, Refuse):
            return None
        shown = proposal.model_dump(mode="json", exclude_unset=True)
        for step in (step for step in shown["steps"] if step.get("input")):
            step["input"] = shown_input(workspace, step.get("capability") or "", step["input"])
        return shown
    arguments = read_arguments(request.arguments) if request.tool in OWN_TOOLS else None
    return arguments if isinstance(arguments, dict) else None


async def _route(transition: Transition, place: Place, tool: str, text: str) -> Refuse | None:
    if tool == "propose_plan":
        return await _propose(transition, place, text)
    arguments = read_arguments(text)
    if refusal := _needs_a_skill(transition, tool, arguments):
        return refusal
    if tool in OWN_TOOLS:
        checked = parsed(BUILTIN_TOOLS[tool].arguments, arguments)
        return checked if isinstance(checked, Refuse) else await BUILTIN_TOOLS[tool].use(transition, place, checked)
    await calls.call_action(transition, place, tool, arguments)
    return None


async def _propose(transition: Transition, place: Place, text: str) -> Refuse | None:
    if not planning.may_plan(transition.tree, place.run, transition.agent_of(place.run)):
        return unknown("propose_plan")
    binding = transition.tree.binding
    # A new plan would stop this one, and with it the undoing that its approver was promised.
    if binding and binding.on_failure == "undo" and (binding.is_undoing or binding.has_outstanding_calls):
        return Refuse("invalid_plan", "The approved plan still has calls under way. Propose again when they are over.")
    await planning.propose(transition, place, planning.read_proposal(text))
    # Only one plan waits at a time, so that it is always clear which one binds.
    for earlier in [step for step in place.run.open.values() if step.draft and step.wait][:-1]:
        transition.withdraw(earlier)
        transition.end(earlier, "cancelled", "A later plan took this plan's place before anyone had decided.")
    return None


def _needs_a_skill(transition: Transition, tool: str, arguments: Json | Refuse) -> Refuse | None:
    """Refuses a tool whose skill is not active. Such tools are listed, so the refusal says which skill to activate."""
    root, own = transition.tree.root, transition.tools_of(transition.tree.root)
    name = str(arguments.get("agent")) if tool == "delegate" and isinstance(arguments, dict) else tool
    if name in OWN_TOOLS or name in own.actions or name in own.agents:
        return None
    inactive = [skill for skill in skills.activatable(transition, root) if skill.id not in root.skills]
    possible = toolbox(transition.tree, root, transition.user, transition.env, inactive)
    if (found := possible.actions.get(name) or possible.agents.get(name)) and found.skills:
        skill = transition.workspace.skills_by_id[found.skills[0]].name
        return Refuse("unknown_tool", f"{name} comes with the skill {skill!r}. Call activate_skills with it first.")
    return None


async def _take_if_ready(
    transition: Transition, session: Session, call: OutsideCall, request: CallRequested
) -> Receipt:
    """Lets the caller carry out a `caller` action that is ready.

    Only the request whose decision records the intent is answered with `allowed`, so the action runs once.
    """
    step = transition.tree.steps[call.step_id]
    if step.id in session.ready:
        transition.caller_slot = call.received.slot
        await calls.dispatch(transition, step)
    if any(isinstance(record, records.CallTaken) for record in transition.decision.records):
        return Receipt(request.id, "allowed", call.id, step.input)
    return Receipt(request.id, "accepted", call.id)


async def _on_result(transition: Transition, session: Session, report: ResultReported) -> Receipt:
    """Records the result that the external agent reports. A call that has already settled keeps its outcome."""
    call = next((call for call in session.calls.values() if call.id == report.call), None)
    if call and call.was_taken and (attempts := transition.tree.steps[call.step_id].attempts):
        await calls.on_return(transition, CallReturned(call.step_id, attempts.attempt_id or "", report.outcome))
    return Receipt(report.id, "accepted", report.call)


async def advance(transition: Transition, session: Session) -> None:
    """Runs the next step of an approved plan that sayso runs directly, whatever other calls are open."""
    root, plan = transition.tree.root, transition.tree.steps.get(session.plan_step_id or "")
    if not (plan and plan.binding) or root.ended or _is_busy(plan):
        return
    if plan.binding.is_undoing or not plan.binding.closed:
        await planning.run_next_step(transition, root)


def _is_busy(step: Step) -> bool:
    """Whether the step is open, or is a plan that has an open call."""
    return step.finished_at is None or any(each.parent is step for each in step.run.open.values())


def settle(transition: Transition, session: Session) -> None:
    """Settles the calls that have nothing left to wait for."""
    busy = transition.tree.root.open.keys()
    for call in [call for call in session.calls.values() if busy.isdisjoint([call.step_id, *call.following])]:
        transition.record(records.CallSettled(slot=call.received.slot, at=transition.now), transition.tree.root)
        transition.decision.settled.append(call)


async def on_time(transition: Transition, session: Session) -> None:
    tree, now = transition.tree, transition.now
    for step in [tree.steps[step_id] for step_id, deadline in session.taken.items() if deadline <= now]:
        assert step.attempts
        lost = Outcome("unknown", "the agent reported no result in time")
        await calls.on_return(transition, CallReturned(step.id, step.attempts.attempt_id or "", lost))
    for step in [tree.steps[step_id] for step_id, deadline in session.ready.items() if deadline <= now]:
        if transition.holds_back(step):
            continue
        if step.attempts and step.attempts.unknown_cause:
            give_up(transition, step, "The agent did not come back to repeat it.")
        else:
            transition.end(step, "cancelled", "The agent did not come back to take this call, so it did not run.")
    if (idle_at := _idle_at(tree, session, transition.workspace)) is not None and idle_at <= now:
        await _end_unless_an_answer_is_unsent(transition, session)


async def _end_unless_an_answer_is_unsent(transition: Transition, session: Session) -> None:
    root, now = transition.tree.root, transition.now
    latest = session.active_at + UNSENT_ANSWER_SECONDS
    # Neither a resume nor the sending of an answer wakes the session, so it looks again, less often as time passes.
    pause = max(transition.agent_of(root).idle_seconds, (now - session.active_at) / 2)
    if transition.is_paused(root):
        transition.record(records.SessionKeptOpen(until=now + pause), root)
    elif now < latest and await _archive(transition).has_unsent_answers():
        transition.record(records.SessionKeptOpen(until=min(now + pause, latest)), root)
    else:
        end_run(transition, root, "succeeded")


def _idle_at(tree: RunTree, session: Session, workspace: Workspace) -> float | None:
    agent = workspace.agents.get(tree.root.agent or "")
    if agent is None or tree.root.ended or tree.root.open or session.calls:
        return None
    return max(session.active_at + agent.idle_seconds, session.kept_open_until)


def deadlines(tree: RunTree, session: Session, workspace: Workspace) -> Iterator[float | None]:
    yield from session.taken.values()
    yield from session.ready.values()
    yield _idle_at(tree, session, workspace)
