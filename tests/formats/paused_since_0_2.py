"""A second workspace, in the dumps from 0.2.0 on, with a run paused in each way that 0.1.0 did not have.

Each case has an agent of its name. Its `pause` runs when a dump is made, and its `finish` on every dump since 0.2.0.
So a case that is in a released dump keeps its names and its meaning, and later cases need a workspace of their own.
"""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from sayso.serialization.jsontext import MASK
from tests.formats import paused
from tests.support import Caller, Loopback, Run, call, eventually, propose, say, step

WORKSPACE = "acme/since-0-2"
KEY = "sayso_a-second-key-for-the-dumps-and-nothing-else"
# The port is fixed because the dump holds the credential's addresses. It is below those that `free_port` hands out.
PROVIDER_PORT = 19_873
PROVIDER = f"http://127.0.0.1:{PROVIDER_PORT}/0"
LONG = 86_400


@dataclass
class Case:
    """`finish` returns the effects that the run must have had since the dump, as the ledger's lines in their order."""

    admin: Caller
    turns = ()
    agent = {}

    @property
    def name(self):
        return type(self).__name__.lower()

    def start(self):
        return self.admin.start(self.name)

    def waiting_run(self):
        [run] = self.admin.items("/runs", agent=self.name, status="waiting")
        return Run(self.admin, run["id"])

    def approval(self, run):
        return self.admin.get(f"/agent/approvals/{run.waits_on('approval')['id']}")

    def approve_plan(self, run):
        self.admin.decide_plan(run.waits_on("plan")["id"])

    def as_user(self, name):
        return Caller(self.admin.deployment, WORKSPACE, self.admin.post("/keys", {"user": name})["key"])


def computed(id, action, **expressions):
    return step(action) | {"id": id, "computed": expressions}


class Restored(Case):
    """It has come back from a backup, so its next call asks although no rule does. It must be paused first."""

    turns = [call("ask_user", question="Go on?"), call("pay", to="restored", cents=1)]

    def pause(self):
        self.start().waits_on("question")
        site = self.admin.deployment
        site.replicas[0].terminate()
        done = site.cli("restore", "--finish")
        assert done.returncode == 0, done.stderr
        site.start()
        self.admin.post("/resume", {})

    def finish(self):
        run = self.waiting_run()
        run.answer(run.waits_on("question")["id"], "Yes")
        approval = self.approval(run)
        assert (approval["kind"], [reason["cause"] for reason in approval["reasons"]]) == ("retry", ["restore"])
        self.admin.decide_approval(approval["id"])
        run.ends("succeeded")
        return ["pay restored 1"]


class Proposed(Case):
    """A plan with expressions waits for its decision."""

    turns = [
        propose(
            step("pay", to="proposed", cents=2) | {"id": "first"},
            computed("never", "pay", to="'never'", cents="0") | {"when": "results.first.cents > 100"},
            computed("again", "pay", to="results.first.to", cents="results.first.cents * 2"),
        )
    ]

    def pause(self):
        self.start().waits_on("plan")

    def finish(self):
        self.approve_plan(run := self.waiting_run())
        run.ends("succeeded")
        return ["pay proposed 2", "pay proposed 4"]


class Halfway(Case):
    """sayso runs the plan itself. The last step needs one result from before the dump and one from after it."""

    turns = [
        propose(
            step("pay", to="halfway", cents=3) | {"id": "first"},
            computed("second", "pay_asking", to="results.first.to", cents="results.first.cents + 1"),
            computed("third", "pay", to="results.first.to", cents="results.first.cents * results.second.cents"),
        )
    ]

    def pause(self):
        self.approve_plan(run := self.start())
        run.waits_on("approval")

    def finish(self):
        run = self.waiting_run()
        self.admin.decide_approval(self.approval(run)["id"])
        run.ends("succeeded")
        return ["pay halfway 4", "pay halfway 12"]


class Each(Case):
    """One item of a `forEach` is paid, and two wait for approval."""

    turns = [
        propose(
            computed("all", "pay_asking", to="'each'", cents="item") | {"forEach": "[1, 2, 4]", "maxCalls": 3},
            computed("total", "pay", to="'total'", cents="sum(results.all.map(each, each.cents))"),
        )
    ]

    def pause(self):
        self.approve_plan(run := self.start())
        by_cents = {each["input"]["cents"]: each["id"] for each in (self.approval(run) for _ in range(3))}
        self.admin.decide_approval(by_cents[2])
        eventually(lambda: any(each["status"] == "succeeded" for each in run.steps("Actions")))

    def finish(self):
        run = self.waiting_run()
        by_cents = {each["input"]["cents"]: each["id"] for each in (self.approval(run) for _ in range(2))}
        self.admin.decide_approval(by_cents[4])
        eventually(lambda: sum(each["status"] == "succeeded" for each in run.steps("Actions")) == 2)
        self.admin.decide_approval(by_cents[1])
        run.ends("succeeded")
        return ["pay each 4", "pay each 1", "pay total 7"]


class Undoing(Case):
    """A plan's third step was denied. The undoing of its second step waits for approval, and the first is next."""

    turns = [
        propose(
            step("pay", to="undoing", cents=5),
            step("pay", to="undoing", cents=500),
            step("pay_asking", to="never", cents=0),
            onFailure="undo",
        )
    ]

    def pause(self):
        self.approve_plan(run := self.start())
        self.admin.decide_approval(self.approval(run)["id"], "denied")
        run.waits_on("approval")

    def finish(self):
        run = self.waiting_run()
        self.admin.decide_approval(self.approval(run)["id"])
        run.ends("succeeded")
        return ["take_back undoing 500", "take_back undoing 5"]


class Undone(Case):
    """The run has ended, and the run that undoes it waits on its plan."""

    turns = [call("pay", to="undone", cents=6)]

    def pause(self):
        ended = self.start().ends("succeeded")
        Run(self.admin, self.admin.post(f"/runs/{ended['id']}/undo")["id"]).waits_on("plan")

    def finish(self):
        [undoing] = [run for run in self.admin.items("/runs", status="waiting") if run.get("undoes")]
        self.approve_plan(run := Run(self.admin, undoing["id"]))
        run.ends("succeeded")
        assert self.admin.request("POST", f"/runs/{undoing['undoes']}/undo").status_code == 409
        return ["take_back undone 6"]


class Budget(Case):
    """The first call is counted, and the second would exceed the limit."""

    turns = [call("pay_limited", to="budget", cents=80), call("pay_limited", to="budget", cents=50)]

    def pause(self):
        self.start().waits_on("approval")

    def used(self):
        return [(each["per"], each["used"], each["calls"]) for each in self.admin.items("/budgets/per-payee")]

    def finish(self):
        run = self.waiting_run()
        approval = self.approval(run)
        assert [reason["rule"] for reason in approval["reasons"]] == ["per-payee"]
        assert self.used() == [("budget", 80, 1)]
        self.admin.decide_approval(approval["id"])
        run.ends("succeeded")
        assert self.used() == [("budget", 130, 2)]
        return ["pay budget 50"]


class Amended(Case):
    """An amended call with a `writeOnly` value has one of the two votes that it needs."""

    turns = [call("pay_by_two", to=paused.HIDDEN, cents=90)]

    def pause(self):
        approval = self.approval(self.start())
        self.admin.decide_approval(approval["id"], amendedInput={"to": MASK, "cents": 45})

    def finish(self):
        run = self.waiting_run()
        approval = self.approval(run)
        assert (approval["input"], approval["originalInput"]["cents"]) == ({"to": MASK, "cents": 45}, 90)
        self.as_user("ben").decide_approval(approval["id"], revision=2)
        run.ends("succeeded")
        return [f"pay {paused.HIDDEN} 45"]


class Escalated(Case):
    """The approval has gone from ana to cleo, for whom ben stands in."""

    turns = [call("pay_escalating", to="escalated", cents=7)]

    def pause(self):
        self.start().waits_on("approval")
        eventually(lambda: self.admin.items("/audit", type="sayso.approval.escalated"))

    def finish(self):
        run = self.waiting_run()
        self.as_user("ben").decide_approval(approval_id := self.approval(run)["id"])
        run.ends("succeeded")
        assert [vote["onBehalfOf"] for vote in self.admin.get(f"/agent/approvals/{approval_id}")["votes"]] == ["cleo"]
        return ["pay escalated 7"]


class Standing(Case):
    """A standing approval covers the call that follows the question."""

    turns = [
        call("pay_asking", to="standing", cents=8),
        call("ask_user", question="Again?"),
        call("pay_asking", to="standing", cents=9),
    ]

    def pause(self):
        approval = self.approval(run := self.start())
        self.admin.decide_approval(approval["id"], standing={"seconds": LONG, "when": "input.cents < 10"})
        run.waits_on("question")

    def finish(self):
        run = self.waiting_run()
        run.answer(run.waits_on("question")["id"], "Yes")
        run.ends("succeeded")
        return ["pay standing 9"]


class Held(Case):
    """The call was approved while its agent was paused."""

    turns = [call("pay_asking", to="held", cents=10)]

    def pause(self):
        approval = self.approval(run := self.start())
        self.admin.post("/pause", {"agent": self.name})
        self.admin.decide_approval(approval["id"])
        run.waits_on("pause")

    def finish(self):
        run = self.waiting_run()
        run.waits_on("pause")
        self.admin.post("/resume", {"agent": self.name})
        run.ends("succeeded")
        return ["pay held 10"]


class Connecting(Case):
    """The call waits for its user to sign in to an OAuth provider."""

    turns = [call("add_event", day="Monday")]

    def pause(self):
        self.start().waits_on("connection")

    def finish(self):
        run = self.waiting_run()
        assert run.waits_on("connection")["name"] == "calendar"
        with Loopback(PROVIDER_PORT) as loopback:
            provider = loopback.endpoint({"access_token": "granted"})
            page = self.admin.post("/connections", {"name": "calendar", "redirectUri": f"{PROVIDER}/back"})["url"]
            state = dict(parse_qsl(urlsplit(page).query))["state"]
            self.admin.post("/connections/callback", {"state": state, "code": "any"})
            run.ends("succeeded")
        _, sent = provider.requests
        assert (sent.path, sent.json, sent.headers["Authorization"]) == ("/events", {"day": "Monday"}, "Bearer granted")
        return []


class Session(Case):
    """An external agent has a call that is settled, one that waits for approval, one that is ready and one taken."""

    agent = {"type": "external", "model": None, "actions": ["pay", "pay_asking", "shell"]}
    calls = {
        "settled": ("pay", {"to": "session", "cents": 11}),
        "waiting": ("pay_asking", {"to": "session", "cents": 12}),
        "ready": ("shell", {"command": "rm a"}),
        "taken": ("shell", {"command": "ls"}),
    }

    @cached_property
    def outsider(self):
        [key] = [agent["description"] for agent in self.admin.items("/agents") if agent["name"] == "session"]
        return Caller(self.admin.deployment, WORKSPACE, key)

    def ask(self, call_id, wait=0):
        tool, input = self.calls[call_id]
        body = {"tool": tool, "input": input, "callId": call_id}
        return self.outsider.post("/gateway/session/calls", body, query={"wait": wait})

    def read(self, call):
        return self.outsider.get(f"/gateway/session/calls/{call['id']}", wait=30)

    def pause(self):
        # The session belongs to its key, which is random and stored only as a hash. So the tests read it from here.
        key = self.admin.post("/keys", {"user": "admin", "scopes": ["run"], "agents": ["session"]})["key"]
        self.admin.put("/catalog", {"agents": [{"name": "session", "description": key, **self.agent}]})
        assert self.ask("settled", wait=30)["status"] == "succeeded"
        assert self.ask("waiting")["status"] == "waiting"
        assert self.ask("taken", wait=30)["status"] == "allowed"
        self.admin.decide_approval((ready := self.ask("ready"))["waitingOn"][0]["id"])
        assert self.read(ready)["status"] == "ready"

    def finish(self):
        run = self.waiting_run()
        calls = {call_id: self.ask(call_id) for call_id in self.calls}
        assert [each["status"] for each in calls.values()] == ["succeeded", "waiting", "allowed", "running"]
        assert {each["runId"] for each in calls.values()} == {run.id}
        assert calls["settled"]["result"] == {"to": "session", "cents": 11}
        self.admin.decide_approval(calls["waiting"]["waitingOn"][0]["id"])
        assert self.read(calls["waiting"])["result"] == {"to": "session", "cents": 12}
        for call_id in ("ready", "taken"):
            reported = self.outsider.post(f"/gateway/session/calls/{calls[call_id]['id']}/result", {"result": call_id})
            assert (reported["status"], reported["result"]) == ("succeeded", call_id)
        self.outsider.post("/gateway/session/end", {})
        run.ends("succeeded")
        return ["pay session 12"]


CASES = {case.__name__.lower(): case for case in Case.__subclasses__()}


def workspace():
    undo = {"action": "take_back", "computed": {"to": "result.to", "cents": "result.cents"}}
    hidden = {"type": "object", "properties": {"to": {"type": "string", "writeOnly": True}, "cents": {}}}
    escalating = {"users": ["ana"], "escalateAfterSeconds": 1, "escalateTo": {"users": ["cleo"]}}
    oauth = {"authorizationUrl": f"{PROVIDER}/authorize", "tokenUrl": f"{PROVIDER}/token", "clientId": "sayso"}
    actions = [
        {"name": "pay", "python": "pay", "undo": undo},
        *({"name": name, "python": "pay"} for name in ("pay_asking", "pay_limited", "pay_escalating")),
        {"name": "pay_by_two", "python": "pay", "inputSchema": hidden},
        {"name": "add_event", "http": {"url": f"{PROVIDER}/events", "credential": "calendar"}},
    ]
    rules = {
        "pay_asking": {"standing": {"maxSeconds": LONG}},
        "pay_by_two": {"approvers": {"users": ["admin", "ben"], "quorum": 2}},
        "pay_escalating": {"approvers": escalating},
        "take_back": {"when": "input.cents > 100"},
        "shell": {"when": "input.command.startsWith('rm')"},
    }
    budget = {"per": "input.to", "amount": "input.cents", "limit": 100, "windowSeconds": LONG, "over": "ask"}
    scripted = {name: [*case.turns, say("Done")] for name, case in CASES.items() if case.turns}
    return {
        "users": [
            {"name": "ana"},
            {"name": "ben"},
            {"name": "cleo", "standIn": {"user": "ben", "until": "3000-01-01T00:00:00Z"}},
        ],
        "credentials": [{"name": "calendar", "perUser": True, "oauth": oauth}],
        "actions": [
            *actions,
            {"name": "take_back", "python": "take_back"},
            {"name": "shell", "caller": True, "timeoutSeconds": 600},
        ],
        "toolPolicy": [{"name": name, "action": name, "requiresApproval": True, **rules[name]} for name in rules],
        "budgets": [{"name": "per-payee", "action": "pay_limited", **budget}],
        "models": [{"name": name, "provider": "scripted", "turns": turns} for name, turns in scripted.items()],
        "agents": [
            {"name": name, "model": name, "actions": [action["name"] for action in actions], **case.agent}
            for name, case in CASES.items()
        ],
    }
