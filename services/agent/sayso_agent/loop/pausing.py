"""What a run does about a pause. `Transition.holds_back` makes a step wait, and this module continues it."""

from collections.abc import Iterator
from dataclasses import replace

from sayso_agent.loop import calls, questions, turns
from sayso_agent.loop.records import NewerFormat, WaitOpened
from sayso_agent.loop.state import RunTree, Step
from sayso_agent.loop.transition import Transition


def steps_awaiting_resume(tree: RunTree) -> Iterator[Step]:
    return (tree.steps[wait.step] for wait in tree.waits.values() if wait.step and _awaits_resume(wait))


def _awaits_resume(wait: WaitOpened) -> bool:
    return wait.on == "pause" or bool(wait.is_extended)


def extend(transition: Transition, step: Step, wait: WaitOpened) -> None:
    """Keeps open a wait whose deadline has come during a pause. The wait has no deadline until the resume."""
    transition.record(NewerFormat(), step.run)
    transition.record(replace(wait, deadline=None, is_extended=True), step.run)


async def resume(transition: Transition) -> None:
    """Continues the waiting steps of every run that is no longer paused."""
    for step in list(steps_awaiting_resume(transition.tree)):
        # An earlier step may have ended this one's run, by exceeding a limit.
        if step.wait is None or transition.is_paused(step.run):
            continue
        if step.wait.is_extended:
            deadline = questions.deadline_of(transition, step)
            transition.record(replace(step.wait, deadline=deadline, is_extended=None), step.run)
            continue
        transition.withdraw(step)
        if step.type == "Prompt":
            turns.ask_model(transition, step)
        elif step.type == "ClientTools":
            questions.ask_client(transition, step)
        else:
            await calls.dispatch(transition, step)
