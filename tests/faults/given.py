from tests.support import call, say

ASKS = {"name": "asks", "action": "wire", "requiresApproval": True}


def gated_wire(ws, **action):
    """The agent `bot`, whose one call needs an approval. Gives the tool."""
    wire = ws.tool("wire", **action)
    ws.agent("bot", call("wire", cents=5), say("Done"), actions=["wire"])
    ws.apply(toolPolicy=[ASKS])
    return wire


def pending(ws, run):
    """The card of the run's next approval."""
    return ws.admin.get(f"/agent/approvals/{run.waits_on('approval', timeout=90)['id']}")


def audit_types(ws, run):
    return [item["event"]["type"].removeprefix("sayso.") for item in ws.admin.items("/audit", runId=run.id)]
