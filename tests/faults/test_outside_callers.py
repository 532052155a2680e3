"""A crash in each gap of an external agent's call, after which the agent asks again."""

import signal

import httpx2
import pytest

from sayso_platform.faults import Fault
from tests.faults.traps import Trap
from tests.support import eventually
from tests.support.outside import Outside

ANSWER_GAPS = [Fault.CALL_SETTLED_BUT_NOT_ANSWERED, Fault.ANSWERED_BUT_NOT_RECORDED]


def ask_and_crash(outside, gap, tool):
    """Gives the answer, if one came, and the replica that is still running."""
    first, second = outside.ws.deployment.of("agent")
    trap = Trap(outside.ws.deployment, "agent", gap)
    try:
        answer = outside.call(tool, via=first)
    except httpx2.TransportError:
        answer = None
    assert eventually(trap.caught) is first and first.wait_for_exit() == -signal.SIGKILL
    return answer, second


def once_it_is_served(outside, tool, replica, **options):
    """A request can time out while the dead replica's lease runs out."""
    return eventually(lambda: (r := outside.ask(tool, via=replica, **options)).is_success and r.json(), timeout=120)


@pytest.mark.parametrize("gap", ANSWER_GAPS)
def test_a_crash_around_an_answer_repeats_the_answer_and_never_the_effect(ws, gap):
    wire = ws.tool("wire", {"receipt": 1})
    outside = Outside(ws, actions=["wire"])

    answer, survivor = ask_and_crash(outside, gap, "wire")
    again = once_it_is_served(outside, "wire", survivor)

    assert answer == (again if gap is Fault.ANSWERED_BUT_NOT_RECORDED else None)
    assert (again["result"], len(wire.requests)) == ({"receipt": 1}, 1)
    assert outside.call("wire", via=survivor)["id"] != again["id"] and len(wire.requests) == 2


def test_after_a_crash_with_a_call_in_flight_asking_again_waits_for_a_person(ws):
    wire = ws.tool("wire")
    outside = Outside(ws, actions=["wire"])

    _, survivor = ask_and_crash(outside, Fault.CALL_RETURNED_BUT_NOT_RECORDED, "wire")
    again = once_it_is_served(outside, "wire", survivor, wait=0)

    assert ws.admin.get(f"/agent/approvals/{outside.waits_on(again)}")["kind"] == "retry"
    assert len(wire.requests) == 1


def test_a_caller_action_whose_allowed_answer_is_lost_is_not_allowed_again(ws):
    ws.apply(actions=[{"name": "shell", "caller": True, "timeoutSeconds": 600}])
    outside = Outside(ws, actions=["shell"])

    answer, survivor = ask_and_crash(outside, Fault.INTENT_COMMITTED_BUT_NOT_SENT, "shell")
    again = once_it_is_served(outside, "shell", survivor, wait=0)

    # The replica that took over does not take the call for lost, since its caller may be carrying it out.
    assert (answer, again["status"]) == (None, "running")
    assert outside.report(again, error="It never ran.").json()["status"] == "failed"
