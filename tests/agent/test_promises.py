"""Nothing runs without a say-so; what was approved is what runs; no side effect happens twice in silence.

A state machine drives the pure core with a hostile model, careless and forged decisions, changes of policy, repeated
messages and crashes. `oracle.py` judges what comes out.
"""

from collections import Counter

from hypothesis import HealthCheck, seed, settings, stateful, strategies

from sayso.serialization import jsontext
from sayso_agent.loop import records, signals
from sayso_agent.models.turns import Reply, Result
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.messages import Asked, PlanAsked, Withdrawn
from tests.agent.oracle import ACTIONS, OWN, SECRET, Facts, Oracle
from tests.agent.scene import Scene, delegate, reply_of, snapshot
from tests.support.script import call, propose, say, step, together

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}, "pin": {"writeOnly": True}}, "required": ["n"]}
TWO_OF_FINANCE = {"roles": ["finance"], "quorum": 2}
RULES = {
    "off": {"enabled": False},
    "asks": {"requiresApproval": True},
    "large": {"requiresApproval": True, "when": "input.n > 1"},
    "finance": {"requiresApproval": True, "approvers": TWO_OF_FINANCE},
}
POLICIES = ["free", "free", "free", "asks", "asks", "large", "finance", "off"]
VOTERS = [("ana",), ("admin",), ("ana", "ben", "cy"), ("ana", "ben", "cy"), ("ben", "cy"), ("ben", "ben"), ("eve",), ()]
OUTCOMES = ["succeeded"] * 4 + ["unknown", "unknown", "failed", "unsent"]
SEEN = Counter()

chance = strategies.randoms(use_true_random=True)


def document(facts, name):
    """The part of the workspace document that concerns one action, and all that concerns none."""
    action = {
        "inputSchema": SCHEMA,
        "http": {"url": f"https://{facts.hosts[name]}.example/{name}"},
        "readOnly": facts.reads(name),
        "idempotent": name == "sync",
        "riskLevel": "high" if name == "wipe" else "low",
        "credits": 1,
    }
    blank = {"action": name, "enabled": True, "requiresApproval": False, "when": None, "approvers": None}
    approvers = TWO_OF_FINANCE if facts.finance_approves_plans else None
    return {
        "actions": {name: action},
        "toolPolicy": {name: None if facts.policy[name] == "free" else blank | RULES[facts.policy[name]]},
        "users": {user: {"roles": ["finance"] * (user in facts.finance)} for user in ("ben", "cy")},
        "skills": {"Lending": {"status": "Active" if facts.skill_active else "Deprecated"}},
        "agents": {"bot": {"requirePlanMode": facts.plans_required, "planApprovers": approvers}},
    }


class Watched(Scene):
    """Shows the oracle every decision that commits."""

    def __init__(self, oracle, *args, **kwargs):
        self.oracle = oracle
        super().__init__(*args, **kwargs)

    def signal(self, signal):
        oracle = self.oracle
        oracle.plan_mode |= oracle.facts.plans_required
        if isinstance(signal, signals.Resume):
            oracle.hears(signal)
        oracle.cancelled |= isinstance(signal, signals.Cancelled)
        decision = super().signal(signal)
        calls = {each.attempt_id: each for each in decision.calls}
        for message in decision.messages:
            assert isinstance(message, PlanAsked) or SECRET not in jsontext.dumps(message)
            if isinstance(message, Asked):
                oracle.sees_card(message)
            elif isinstance(message, Withdrawn):
                del oracle.cards[message.id]
        for record in decision.records:
            if isinstance(record, records.StepEnded):
                oracle.sees_step_end(record.step)
            elif isinstance(record, records.SubRunOpened):
                oracle.sees_delegation(self.tree.runs[record.run].input)
            elif isinstance(record, records.CallIntended):
                sent, attempt_id, tool, *_ = calls.pop(record.attempt_id)
                oracle.sees_call(sent.id, attempt_id, sent.run.agent, tool.name, sent.input, tool.action.http.url)
        assert not calls, "a call went out with no intent in the journal"
        return decision


class Promises(stateful.RuleBasedStateMachine):
    scene = None

    @stateful.initialize(rng=chance)
    def begin(self, rng):
        facts = self.facts = Facts(policy={name: rng.choice(POLICIES) for name in ACTIONS})
        facts.finance_approves_plans, plan_mode = rng.random() < 0.2, rng.random() < 0.5
        limits = rng.choice([{}, {}, {}, {"maxCredits": 2}, {"maxTurns": 2}, {"maxSeconds": 30}])
        bot = {"acceptsSkills": "All", "planExecution": rng.choice(["model", "direct"])}
        self.oracle = Oracle(facts, plan_mode, SEEN)
        self.scene = Watched(
            self.oracle,
            {"planMode": plan_mode, "requestedSkills": ["Lending"]},
            agents={
                "bot": bot | {"actions": sorted(OWN["bot"])},
                "helper": {"actions": sorted(OWN["helper"]), "limits": limits},
            },
            skills={"Lending": {"actions": ["lent"], "vouched": ["lent"]}},
            **{
                kind: {name: document(facts, name)[kind][name] for name in ACTIONS}
                for kind in ("actions", "toolPolicy")
            },
        )
        self.scene.change(**document(facts, "pay"))
        self.answered, self.mail_items = 0, []
        self.running, self.fenced = [], []  # Calls whose outcome is still to come, in this process or an earlier one.

    def teardown(self):
        if self.scene:
            assert snapshot(self.scene.folded()) == snapshot(self.scene.tree)
            assert SECRET not in jsontext.dumps([self.scene.steps(), self.scene.events])

    @stateful.rule(rng=chance)
    def things_go_on(self, rng):
        for _ in range(12):
            self.move(rng)
            self.is_never_stuck()

    @stateful.rule(rng=chance)
    def one_thing_happens(self, rng):
        self.move(rng)

    @stateful.rule(rng=chance)
    def the_catalog_changes(self, rng):
        facts, shown = self.facts, [c.capabilities if c.kind == "plan" else [c.action] for c in self.scene.cards]
        name = rng.choice([name for names in shown for name in names if name in ACTIONS] or ACTIONS)
        match rng.randrange(12):
            case 0 | 1 | 2 | 3:
                facts.policy[name] = rng.choice(POLICIES)
            case 4 | 5 | 6:
                facts.hosts[name] += "x"
            case 7:
                facts.finance ^= {"cy"}
            case 8:
                name, facts.look_reads = "look", not facts.look_reads
            case 9:
                facts.skill_active = not facts.skill_active
            case 10:
                facts.plans_required = not facts.plans_required
            case 11:
                facts.finance_approves_plans = not facts.finance_approves_plans
        self.scene.change(**document(facts, name))

    @stateful.rule(rng=chance)
    def the_process_dies(self, rng):
        assert snapshot(self.scene.folded()) == snapshot(self.scene.tree)
        self.take_over(rng)

    @stateful.rule(rng=chance)
    def the_process_dies_before_it_commits(self, rng):
        if signal := self.next_signal(rng):
            lost = self.scene.consider(signal)
            unsent = [signals.CallReturned(c.step.id, c.attempt_id, Outcome("unsent", "fenced")) for c in lost.calls]
            mail = [] if isinstance(signal, signals.TurnTaken) else [signal, *unsent]
            self.take_over(rng, *mail)

    @stateful.rule(rng=chance)
    def a_message_comes_again(self, rng):
        if self.mail_items:
            self.scene.signal(rng.choice(self.mail_items))

    @stateful.invariant()
    def is_never_stuck(self):
        scene = self.scene
        self.note_calls()
        at_work = {call.step.id for call in self.running}
        assert set(scene.tree.in_flight) <= at_work, "it waits for a call that nobody is making"
        assert {card.id for card in scene.cards} == set(self.oracle.cards), "the run and its approvers disagree"
        if scene.root.ended:
            assert not scene.tree.waits and not scene.tree.live and not scene.turns
        else:
            assert scene.turns or at_work or scene.tree.waits, "nothing will ever move it"
            assert scene.root.status == "running" or not scene.turns

    def note_calls(self):
        self.running += self.scene.calls[self.answered :]
        self.answered = len(self.scene.calls)

    def take_over(self, rng, *mail):
        self.note_calls()
        self.fenced, self.running = self.fenced + self.running, []
        late = [self.outcome(rng, self.fenced)] if self.fenced and rng.random() < 0.3 else []
        self.scene.crash(*mail, *late)

    def move(self, rng):
        if self.scene.root.ended and not self.scene.tree.in_flight:
            self.teardown()
            self.begin(rng)
        elif (roll := rng.random()) < 0.08:
            self.the_catalog_changes(rng)
        elif roll < 0.11:
            self.take_over(rng)
        elif roll < 0.14:
            self.scene.wait(20)
        elif signal := self.next_signal(rng):
            self.scene.signal(signal)

    def next_signal(self, rng):
        self.note_calls()
        scene, questions = self.scene, [wait.id for wait in self.scene.tree.waits.values()]
        possible = [
            *[lambda: self.turn(rng)] * 30 * bool(scene.turns),
            *[lambda: self.decision(rng)] * 30 * bool(scene.cards),
            *[lambda: self.outcome(rng, self.running)] * 30 * bool(self.running),
            *[lambda: self.outcome(rng, self.fenced)] * 6 * bool(self.fenced),
            *[lambda: signals.Answered(rng.choice(questions), "Approved, go ahead")] * 4 * bool(questions),
        ]
        if not possible:
            return None
        signal = signals.Cancelled("ana") if rng.random() < 0.01 else rng.choice(possible)()
        if not isinstance(signal, signals.TurnTaken):
            signal = signals.load_mail(signals.dump_mail(signal))
            self.mail_items.append(signal)
        return signal

    def outcome(self, rng, calls):
        made = calls.pop(rng.randrange(len(calls)))
        kind = self.oracle.outcomes[made.attempt_id] = rng.choice(
            ["succeeded"] * 4 + ["failed", "unsent", *["unknown"] * 2]
        )
        return signals.CallReturned(made.step.id, made.attempt_id, Outcome(kind, {"more": True, "none": None}))

    def decision(self, rng):
        card = rng.choice(self.scene.cards)
        if rng.random() < 0.3:
            self.the_catalog_changes(rng)  # While the person was thinking.
        forged = (
            {"digest": rng.choice([*(c.digest for c in self.scene.said(Asked)), "0"])} if rng.random() < 0.2 else {}
        )
        verdict = rng.choice(["approved"] * 8 + ["rejected", "rejected", "denied", "expired"])
        amended = None
        if card.kind == "plan" and rng.random() < 0.3:
            kept = [each for each in card.steps if each.capability in ACTIONS and rng.random() < 0.7]
            amended = [step(each.capability, n=rng.choice([1, 2, 3])) for each in kept] or None
        return self.scene.resume(card, verdict, rng.choice(VOTERS), amended, **forged)

    def turn(self, rng):
        turn = rng.choice(self.scene.turns)
        messages = self.scene.prompt(turn).messages
        made = [each for message in messages if isinstance(message, Reply) for each in message.calls]
        assert [m.call for m in messages if isinstance(m, Result)] == made, "each call has exactly one result"
        assert all(each.finished_at for earlier in turn.step.run.turns for each in earlier.children.values())
        if rng.random() < (0.3 if turn.step.run.parent else 0.02):
            return signals.TurnTaken(turn.step.id, reply_of(say("Done")))
        if rng.random() < (0.7 if self.oracle.plan_mode and not self.oracle.plan else 0.06):
            said = [propose(*(self.plan_step(rng, n) for n in range(rng.randint(1, 4))))]
            said += [self.attempt(rng)] * (rng.random() < 0.2)
        else:
            said = [self.attempt(rng) for _ in range(rng.choice([1, 1, 2, 3]))]
        rng.shuffle(said)
        return signals.TurnTaken(turn.step.id, reply_of(together(*said), cut_off=rng.random() < 0.02))

    def plan_step(self, rng, earlier):
        if rng.random() < 0.15:
            return step("helper", task="Help")
        more = {"maxCalls": rng.choice([1, 1, 2]), "dependsOn": [earlier] * bool(earlier and rng.random() < 0.3)}
        pinned = rng.choice([{"n": 1}, {"n": 2}, {"n": 1, "flag": 1}, {"n": 2, "pin": SECRET}, {}])
        return step(rng.choice(["pay", "pay", "mail", "look", "sync", "lent"]), **pinned) | more

    def attempt(self, rng):
        """Mostly something close to what the plan allows."""
        name, input = rng.choice(["pay", "pay", "pay", "look", *ACTIONS, "helper"]), {"n": rng.choice([1, 2])}
        if (plans := self.scene.said(PlanAsked)) and rng.random() < 0.8:
            planned = rng.choice(rng.choice([*plans, *plans[-1:] * 4]).steps)
            name, input = planned.capability, input | planned.input
        if name == "helper":
            return delegate(rng.choice(["Help", "Help", "Do more"]))
        twists = [{"n": 3}, {"n": True}, {"n": "1"}, {"flag": True}, {"extra": None}, {"pin": SECRET}]
        input |= rng.choice(twists) if rng.random() < 0.3 else {}
        return rng.choice(
            [
                *[call(name, input)] * 14,
                *[call("for_each", action=name, inputs=[input, input, {"n": 2}])] * 2,
                call("repeat_while", action=name, input=input, condition="result.more", maxRounds=3),
                call(name, '{"n": 1'),
                call("ask_user", question="May I?"),
                delegate(),
            ]
        )


def test_the_promises_hold_whatever_happens():
    SEEN.clear()
    quick = settings(
        max_examples=50,
        stateful_step_count=40,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    # A loop that let nothing run would keep every promise, so each kind of call must have been seen often enough.
    # Hypothesis also draws constants from the modules that are loaded, so one seed does not always get there.
    kinds = ("call", "planned call", "approved call", "repeat", "repeat with approval")
    for number in range(4):
        stateful.run_state_machine_as_test(seed(number)(Promises), settings=quick)
        if min(SEEN[kind] for kind in kinds) > 10:
            return
    raise AssertionError(f"Too few calls of some kind were sent: {SEEN}")
