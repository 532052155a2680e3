"""An external agent's side of the gateway."""

from tests.support.waiting import eventually


class Outside:
    """Adds the external agent `coder`, and calls as it with a key of its own. Keywords are the agent's fields."""

    def __init__(self, ws, user="admin", **fields):
        ws.apply(agents=[{"name": "coder", "type": "external"} | fields])
        self.ws = ws
        self.caller = ws.key(user, scopes=["run"])

    def ask(self, tool, input=None, *, wait=20, via=None, **fields):
        """The response, whatever its status."""
        body = {"tool": tool, "input": input or {}} | fields
        return self.caller.request("POST", "/gateway/coder/calls", body, query={"wait": wait}, via=via)

    def call(self, tool, input=None, **options):
        response = self.ask(tool, input, **options)
        assert response.is_success, response.text
        return response.json()

    def read(self, call, wait=20):
        return self.caller.get(f"/gateway/coder/calls/{call['id']}", wait=wait)

    def report(self, call, **body):
        return self.caller.request("POST", f"/gateway/coder/calls/{call['id']}/result", body)

    def waits_on(self, call):
        """The id of the plan or approval that the call waits for."""
        return eventually(lambda: self.read(call, 0)["waitingOn"], "the call to wait")[0]["id"]

    def tools(self, **query):
        return self.caller.get("/gateway/coder/tools", **query)

    def end(self, **body):
        return self.caller.post("/gateway/coder/end", body)


def asks(ws, action, **rule):
    ws.apply(toolPolicy=[{"name": f"ask-{action}", "action": action, "requiresApproval": True} | rule])


def has_let_go(ws, call):
    """Waits until no process holds the session."""
    held = f"SELECT token FROM agent.schedule WHERE root_id = '{call['runId']}' AND token IS NOT NULL"
    eventually(lambda: not ws.deployment.sql(held), "the session's lease to be given up")
