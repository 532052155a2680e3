"""The limits of a run's agent. Tokens, credits and depth also count against every ancestor's."""

from sayso.catalog.document import Limits
from sayso_agent.loop.lifecycle import exceed
from sayso_agent.loop.state import Run, Step
from sayso_agent.loop.transition import Transition

# The most calls of one `for_each` in flight, and so the most unknown outcomes that a crash can leave it with.
ITEMS_AT_ONCE = 10


def _limited(transition: Transition, run: Run) -> list[tuple[Run, Limits]]:
    """Returns the run and its ancestors with their limits. The root comes first, since its failure ends the others."""
    return [(each, transition.agent_of(each).limits) for each in run.lineage() if each.agent][::-1]


def allows_turn(transition: Transition, run: Run) -> bool:
    limits = transition.agent_of(run).limits
    if len(run.turns) >= limits.max_turns:
        exceed(transition, run, "maxTurns", limits.max_turns)
    elif run.refused_turns >= limits.max_refusals:
        exceed(transition, run, "maxRefusals", limits.max_refusals)
    return not run.ended


def allows_tokens(transition: Transition, run: Run) -> bool:
    for each, limits in _limited(transition, run):
        if limits.max_tokens and each.input_tokens + each.output_tokens > limits.max_tokens:
            exceed(transition, each, "maxTokens", limits.max_tokens)
    return not run.ended


def allows_credits(transition: Transition, run: Run, credits: float) -> bool:
    for each, limits in _limited(transition, run) if credits else ():
        # Rounded, so that three calls of 0.1 fit a limit of 0.3.
        if limits.max_credits is not None and round(each.credits + credits, 9) > limits.max_credits:
            exceed(transition, each, "maxCredits", limits.max_credits)
    return not run.ended


def has_room(transition: Transition, loop: Step) -> bool:
    under_way = sum(step.parent is loop for step in transition.tree.in_flight.values())
    if transition.is_paused(loop.run):
        # Otherwise the loop would take all its items during the pause, and send them all at once at the resume.
        under_way += sum(step.wait is not None and step.wait.on == "pause" for step in loop.children.values())
    return under_way < ITEMS_AT_ONCE


def allows_sub_run(transition: Transition, run: Run) -> bool:
    lineage = _limited(transition, run)
    if len(lineage) > (deepest := min(limits.max_depth for _, limits in lineage)):
        exceed(transition, run, "maxDepth", deepest)
    return not run.ended


def time_runs_out(run: Run, limits: Limits) -> float | None:
    """Returns when the run will reach `maxSeconds`. Time spent waiting does not count."""
    return run.moved_at + limits.max_seconds - run.worked if limits.max_seconds and run.status == "running" else None


def enforce_time(transition: Transition, run: Run) -> None:
    limits = transition.agent_of(run).limits
    if (deadline := time_runs_out(run, limits)) is not None and transition.now >= deadline:
        exceed(transition, run, "maxSeconds", limits.max_seconds or 0)
