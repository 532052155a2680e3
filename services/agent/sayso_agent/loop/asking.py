"""Whether a call that has passed the gate needs a person's approval, and the request that asks for it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sayso.api.approvals import Reason
from sayso.serialization.jsontext import Json
from sayso_agent.loop.amending import bound_keys, is_amendable
from sayso_agent.loop.forgetting import recall_calls
from sayso_agent.loop.records import WaitClosed, WaitOpened
from sayso_agent.loop.state import FORGOTTEN, RunTree, Step
from sayso_agent.loop.toolbox import Tool
from sayso_agent.loop.transition import Transition
from sayso_domain.messages import CallAsked, Resume
from sayso_domain.rules.earlier_calls import calls_for
from sayso_domain.rules.policy import Ask, Facts, Ground, ask_for, grounds_to_ask, grounds_without_a_rule

_MAY_HAVE_HAPPENED = Reason(cause="unknown", detail="This call was sent before, and its outcome is unknown.")
_FOLLOWS_AN_UNKNOWN = Reason(cause="unknown", detail="An earlier call of this action has an unknown outcome.")
_AFTER_A_RESTORE = Reason(
    cause="restore",
    detail="sayso was restored from a backup. This call may have been made after that backup was taken.",
)
_ASKED_AGAIN = Reason(cause="always", detail="An admin asked again, although today's policy lets the call through.")


class _ShownCall(NamedTuple):
    name: str
    input: Json


async def facts_of(transition: Transition, step: Step) -> Facts:
    """Returns the variables that a policy condition can read for this call."""
    assert step.attempts
    await recall_calls(transition.tree, step, transition.env)
    return facts_in(transition.tree, step, step.attempts.place)


def facts_in(tree: RunTree, step: Step, place: int) -> Facts:
    """`place` is the number of the tree's calls that came before this one."""

    def facts(condition: str, *, masked: bool = False) -> Json:
        earlier = (call for call in islice(tree.calls, place) if call.counts_for_policy)
        calls = (_ShownCall(call.name, call.began.input) for call in earlier) if masked else earlier
        return {
            "input": step.began.input if masked else step.input,
            "context": tree.request.context or {},
            "user": tree.request.user,
            "agent": step.run.agent or "",
            "calls": calls_for(condition, calls, tree.session.forgotten_calls if tree.session else None),
        }

    return facts


async def approval_needed(
    transition: Transition, step: Step, tool: Tool, facts: Facts, of_budgets: Sequence[Ground]
) -> Ask | None:
    workspace, requester, attempts, action = transition.workspace, transition.request.user, step.attempts, tool.action
    assert attempts and action
    grounds = await grounds_to_ask(transition.env.evaluator, workspace, action, facts)
    grounds += of_budgets
    if attempts.needs_say_so:
        other = _AFTER_A_RESTORE if attempts.unknown_cause == FORGOTTEN else _MAY_HAVE_HAPPENED
    elif step.name in transition.tree.unknown_outcomes and not attempts.count:
        other = _FOLLOWS_AN_UNKNOWN
    elif attempts.reopened and not grounds:
        other = _ASKED_AGAIN
    else:
        return ask_for(workspace, requester, grounds)
    if grounds:
        return ask_for(workspace, requester, [*grounds, Ground(other)])
    ask = ask_for(workspace, requester, grounds_without_a_rule(workspace, action, other))
    return replace(ask, approvers=attempts.approvers) if ask and attempts.approvers else ask


def open_approval(transition: Transition, step: Step, tool: Tool, ask: Ask) -> None:
    assert step.attempts and tool.action
    previous_id, retry = step.last_wait_id, step.attempts.unknown_cause is not None
    wait_id, input_digest = transition.env.new_id(), transition.env.digest(step.input)
    digest = transition.env.digest([input_digest, tool.target])
    transition.record(
        WaitOpened(
            id=wait_id,
            on="approval",
            step=step.id,
            digest=digest,
            approvers=ask.approvers,
            budgets=list(ask.budgets) or None,
        ),
        step.run,
    )
    turn, call = _origin(step)
    shown = tool.rules.masked(step.input)
    asked = CallAsked(
        **transition.asking(step),
        id=wait_id,
        approvers=ask.approvers,
        digest=digest,
        timeout_seconds=ask.timeout_seconds,
        retry=retry,
        tool_call_id=call,
        message_id=turn,
        action=tool.name,
        action_id=tool.action.id,
        description=tool.action.description,
        input=shown,
        exact_input=None if shown is step.input else step.input,
        input_digest=input_digest,
        risk_level=tool.action.risk_level,
        reasons=ask.reasons,
        target=tool.target,
        amendable=is_amendable(step),
        bound_keys=bound_keys(step),
        max_standing_seconds=None if retry else ask.max_standing_seconds or None,
        previous_id=previous_id,
    )
    transition.send(asked)


def close_approval(transition: Transition, step: Step, resume: Resume) -> None:
    closed = WaitClosed(id=resume.id, reopened=resume.decision == "reopened" or None)
    if resume.decision == "approved":
        closed.voters, closed.on_behalf_of = resume.voters, resume.on_behalf_of or None
        closed.escalated, closed.standing_seconds = resume.escalated or None, resume.standing_seconds
    transition.record(closed, step.run)


def _origin(step: Step) -> tuple[str | None, str | None]:
    """Returns the ids of the model turn and tool call that led to this step, possibly through a loop or a plan."""
    while step.parent and not step.parent.reply:
        step = step.parent
    if step.parent and step.parent.reply and step.began.slot is not None:
        return step.parent.id, step.parent.reply.calls[step.began.slot].id[:200]
    return None, None
