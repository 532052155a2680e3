"""The gated run: a plan, its approval, a model turn and a call for each step, and a last turn."""

import os

from sayso.api.plans import MOST_STEPS
from tests.support import call, propose, say

ACTION = "apply_change"


def agent(name, steps=3, turn_seconds=0, **fields):
    """The part of a workspace document that makes one such agent."""
    if steps > MOST_STEPS:
        planned = [{"summary": "Apply the changes", "capability": ACTION, "open": ["step", "args"], "maxCalls": steps}]
    else:
        planned = [
            {"summary": f"Apply change {n}", "capability": ACTION, "input": {"step": n}, "open": ["args"]}
            for n in range(steps)
        ]
    turns = [propose(*planned), *(call(ACTION, step=n, args=os.urandom(100).hex()) for n in range(steps)), say("done")]
    return {
        "actions": [{"name": ACTION, "python": ACTION}],
        "models": [
            {"name": name, "provider": "scripted", "turns": [t | {"delaySeconds": turn_seconds} for t in turns]}
        ],
        "agents": [{"name": name, "model": name, "actions": [ACTION], "limits": {"maxTurns": steps + 10}, **fields}],
    }


def direct_agent(name, steps=3):
    """The same calls, as one plan that pins every input, so that sayso runs it without asking the model in between."""
    inputs = ({"step": n, "args": os.urandom(100).hex()} for n in range(steps))
    planned = [{"summary": f"Apply change {each['step']}", "capability": ACTION, "input": each} for each in inputs]
    document = agent(name, steps, planExecution="direct")
    document["models"][0]["turns"] = [propose(*planned), say("done")]
    return document


def request(agent_name):
    return {"agent": agent_name, "input": "Carry out the change once I approve the plan.", "planMode": True}


def audit_events(steps):
    """The run's start and end, the plan's proposal and approval, and each call's start and end."""
    return 4 + 2 * steps
