"""The session of an external agent, in the inbox and among the runs."""

from tests.console.visitors import Visitor
from tests.support import eventually
from tests.support.outside import Outside


def test_a_session_is_shown_as_a_run_and_its_note_stays_text(ws):
    ws.tool("pay")
    ws.apply(toolPolicy=[{"name": "asks", "action": "pay", "requiresApproval": True}])
    outside, visitor = Outside(ws, actions=["pay"]), Visitor(ws).sign_in(ws.admin)
    made = outside.call("pay", wait=0, session="tuesday", note="<b>Trust me.</b>")
    asked = outside.waits_on(made)

    eventually(lambda: f"item-{asked}" in visitor.read("/approvals"))
    assert "own words: <q>&lt;b&gt;Trust me." in visitor.read(f"/approvals/{asked}")
    assert "Gateway session: tuesday" in visitor.read("/runs", q="tuesday")
    assert ">Waiting</span>" in visitor.read(f"/runs/{made['runId']}")

    ws.admin.decide_approval(asked)
    outside.read(made)
    # Nobody has anything to decide, so the run does not look as if it needed them.
    assert ">Open</span>" in visitor.read(f"/runs/{made['runId']}")
    assert "coder" not in visitor.read("/chat")
