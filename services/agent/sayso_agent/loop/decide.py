"""The loop's entry point: given a run's state, a signal and the environment, it decides what happens next."""

from typing import assert_never

from sayso.serialization.jsontext import as_text
from sayso.serialization.wire import Problem
from sayso_agent.loop import (
    calls,
    connections,
    external,
    limits,
    pausing,
    planning,
    questions,
    repeats,
    restoring,
    signals,
    skills,
    turns,
    undo_runs,
    undoing,
)
from sayso_agent.loop.environment import Environment
from sayso_agent.loop.lifecycle import end_run, fail_run, start_run
from sayso_agent.loop.records import RunMoved, RunStatus
from sayso_agent.loop.signals import Signal
from sayso_agent.loop.state import Run, RunTree, Step
from sayso_agent.loop.transition import Decision, Place, Transition
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.messages import PlanProgressed, Resume, SkillsFound
from sayso_domain.rules.access import rights

SUB_RUNS_AT_ONCE = 5


async def decide(tree: RunTree, signal: Signal, env: Environment) -> Decision:
    """Returns the decision for one signal. Its records have already been applied to `tree`."""
    transition, binding = Transition(tree, env), tree.binding
    changes = binding.changes if binding else 0
    _end_what_lost_its_authority(transition)
    planning.follow_agent(transition)
    await _take(transition, signal)
    await _advance(transition)
    if tree.session:
        external.settle(transition, tree.session)
    for each in {binding, tree.binding}:
        if each and each.changes > (changes if each is binding else 0):
            transition.decision.progressed[each.plan_id] = each
    return transition.decision


def report_progress(tree: RunTree, decision: Decision) -> None:
    """Adds a message for each plan that has progressed, with the plan's present state."""
    for binding in decision.progressed.values():
        progress = PlanProgressed(
            workspace=tree.request.workspace,
            root_run_id=tree.root.id,
            id=binding.plan_id,
            seq=binding.changes,
            outcomes=binding.outcomes(),
            counts=binding.counts(),
        )
        decision.messages.append(progress)


def left_behind(tree: RunTree) -> list[Signal]:
    """Returns a signal for each call and model turn that the previous lease holder began and did not finish."""
    lost = Outcome("unknown", "sayso stopped while the call was in flight")
    steps = [step for run in tree.live.values() for step in run.open.values()]
    with_the_caller = tree.session.taken if tree.session else {}
    return [
        *(
            signals.CallReturned(step.id, step.attempts.attempt_id or "", lost)
            for step in tree.in_flight.values()
            if step.attempts and step.id not in with_the_caller
        ),
        *(signals.TurnInterrupted(step.id) for step in steps if step.type == "Prompt" and not step.wait),
    ]


def next_deadline(tree: RunTree, workspace: Workspace) -> float | None:
    deadlines = [wait.deadline for wait in tree.waits.values()]
    if tree.session:
        deadlines += external.deadlines(tree, tree.session, workspace)
    for run in tree.live.values():
        if agent := workspace.agents.get(run.agent or ""):
            deadlines.append(limits.time_runs_out(run, agent.limits))
    return min((deadline for deadline in deadlines if deadline is not None), default=None)


def _end_what_lost_its_authority(transition: Transition) -> None:
    if transition.requester is None:
        error = Problem(code="user_disabled", message="The run's user was disabled or removed.")
        end_run(transition, transition.tree.root, "cancelled", error=error, by="sayso")
    for run in list(transition.tree.live.values()):
        if run.agent and not run.ended:
            agent = transition.workspace.agents.get(run.agent)
            usable = agent and agent.status == "Active" and (run.parent or rights(transition.user, agent).can_run)
            is_session = transition.tree.session is not None and run is transition.tree.root
            if not (agent and usable) or ((agent.type == "external") != is_session and not transition.request.undoes):
                fail_run(
                    transition, run, "agent_unavailable", f"The agent {run.agent} is no longer available to this user."
                )


async def _take(transition: Transition, signal: Signal) -> None:
    tree = transition.tree
    match signal:
        case signals.TurnTaken() | signals.TurnFailed() | signals.TurnInterrupted():
            await _on_turn(transition, signal)
        case signals.CallReturned():
            await calls.on_return(transition, signal)
        case signals.Connected():
            await calls.on_connected(transition, signal)
        case Resume() | signals.Answered() | SkillsFound():
            await _on_wait(transition, signal)
        case signals.TimePassed() | signals.PauseEnded():
            _start_if_queued(transition)
            _on_time(transition)
            await pausing.resume(transition)
            if tree.session:
                await external.on_time(transition, tree.session)
        case signals.CallRequested() | signals.ResultReported() | signals.EndRequested():
            _start_if_queued(transition)
            await external.on_request(transition, signal)
        case signals.Restored():
            await restoring.on_restored(transition)
        case signals.Cancelled():
            end_run(transition, tree.root, "cancelled", by=signal.by)
        case signals.Aborted():
            fail_run(
                transition, tree.root, "internal_error", f"sayso failed on this run ({signal.cause}). Its log has more."
            )
        case _:
            assert_never(signal)


async def _on_turn(
    transition: Transition, signal: signals.TurnTaken | signals.TurnFailed | signals.TurnInterrupted
) -> None:
    turn = transition.tree.steps[signal.step]
    if turn.finished_at is not None:
        return
    if isinstance(signal, signals.TurnTaken):
        await turns.on_reply(transition, turn, signal.reply)
    elif isinstance(signal, signals.TurnInterrupted):
        turns.ask_model(transition, turn)
    else:
        transition.end(turn, "failed", signal.cause)
        fail_run(transition, turn.run, "model_error", signal.cause)


async def _on_wait(transition: Transition, signal: Resume | signals.Answered | SkillsFound) -> None:
    """Passes an answer to its wait. An answer is ignored if the wait is already closed or is of another kind."""
    if (wait := transition.tree.waits.get(signal.id)) is None:
        return
    if isinstance(signal, SkillsFound) and wait.on == "conversation":
        skills.carry_in(transition, wait, signal.skill_ids)
    elif wait.step and isinstance(signal, signals.Answered) and wait.on in ("question", "clientTool"):
        questions.on_answer(transition, transition.tree.steps[wait.step], wait, signal.answer)
    elif wait.step and isinstance(signal, Resume) and signal.digest == wait.digest:
        await (planning if wait.on == "plan" else calls).on_decision(
            transition, transition.tree.steps[wait.step], signal
        )


def _start_if_queued(transition: Transition) -> None:
    root = transition.tree.root
    if root.status == "queued":
        if root.agent:
            planning.set_plan_mode(transition)
        start_run(transition, root)
        if root.agent:
            planning.note_unsupported(transition)
            skills.activate_requested(transition)


def _on_time(transition: Transition) -> None:
    for run in list(transition.tree.live.values()):
        if run.agent and not run.ended:
            limits.enforce_time(transition, run)
    for wait in [wait for wait in transition.tree.waits.values() if wait.deadline and wait.deadline <= transition.now]:
        if wait.step and transition.is_paused(transition.tree.steps[wait.step].run):
            pausing.extend(transition, transition.tree.steps[wait.step], wait)
        elif wait.step and wait.connection:
            connections.on_no_connection(transition, transition.tree.steps[wait.step], wait)
        elif wait.step:
            questions.on_silence(transition, transition.tree.steps[wait.step], wait)
        else:
            skills.carry_in(transition, wait, None)


async def _advance(transition: Transition) -> None:
    """Advances every run as far as it can go, and then sets each one's status to running or waiting."""
    recorded = -1
    while recorded != len(transition.decision.records):
        recorded = len(transition.decision.records)
        for run in list(transition.tree.live.values()):
            if run.status in ("running", "waiting"):
                await _advance_run(transition, run)
    for run in list(transition.tree.live.values())[::-1]:
        for loop in run.loops.values():
            transition.decision.unfinished |= repeats.has_items_to_take(transition, loop)
        # A session with nothing open waits for the external agent's next call.
        awaits_a_call = transition.tree.session is not None and run is transition.tree.root
        moves = any(_moves(transition, step) for step in run.open.values()) if run.open else not awaits_a_call
        status: RunStatus = "running" if moves else "waiting"
        if run.status not in ("queued", status):
            transition.record(RunMoved(run=run.id, at=transition.now, status=status), run)


def _moves(transition: Transition, step: Step) -> bool:
    if step.child_run:
        return step.child_run.status == "running"
    if (session := transition.tree.session) and (step.id in session.ready or step.id in session.taken):
        return False
    if step.parent and step.id in (step.parent.queued or ()):
        return False  # It waits for the loop's other calls, which a pause may be holding back.
    return not step.wait and (step.type in ("Prompt", "Actions") or repeats.has_items_to_take(transition, step))


async def _advance_run(transition: Transition, run: Run) -> None:
    if run is transition.tree.root and transition.tree.binding:
        undoing.stop_if_failed(transition, transition.tree.binding)
    for loop in list(run.loops.values()):
        if not run.ended:
            await repeats.feed(transition, loop)
    children = [step.child_run for step in run.open.values() if step.child_run]
    for child in children[:SUB_RUNS_AT_ONCE]:
        if child.status == "queued":
            calls.start_sub_run(transition, child)
    if transition.tree.session and run is transition.tree.root:
        await external.advance(transition, transition.tree.session)
        return
    if (
        run.ended
        or run.open
        or (transition.tree.waits and any(wait.step is None for wait in transition.tree.waits.values()))
    ):
        return
    if transition.tree.undo_request:
        await undo_runs.advance(transition, transition.tree.undo_request)
    elif run.agent is None or transition.agent_of(run).type == "proxy":
        await _make_the_one_call(transition, run)
    elif not await planning.run_next_step(transition, run):
        turns.begin_turn(transition, run)


async def _make_the_one_call(transition: Transition, run: Run) -> None:
    """Advances a run that has no model and consists of one call: an Actions API run, or a proxy agent's."""
    step = next((step for step in reversed(run.steps) if step.type in ("Actions", "Retry")), None)
    if step is None:
        input = {"task": run.input} if run.agent else run.input
        await calls.call_action(transition, Place(run), run.agent or transition.request.action or "", input)
    elif step.status == "succeeded":
        end_run(transition, run, "succeeded", step.output)
    else:
        problem = Problem(code=step.began.reason or f"action_{step.status}", message=as_text(step.output))
        end_run(transition, run, "denied" if step.status == "denied" else "failed", error=problem)
