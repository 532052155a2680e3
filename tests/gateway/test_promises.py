"""The loop's promises, with an external agent in the model's place. Asking again must be safe too.

The agent overlaps its calls, repeats them, loses answers and reports late. `tests/agent/oracle.py` judges each call as
it does a model's. The session forgets and is restored at random, beside a twin that forgets nothing and must decide
exactly the same.
"""

import asyncio
import itertools
import json
import random
from collections import Counter, namedtuple
from types import SimpleNamespace

from sayso_agent.loop import forgetting, records, signals
from sayso_agent.loop.public import progress_of
from sayso_agent.loop.session import EarlierCall
from sayso_agent.loop.state import evolve
from sayso_agent.tools.outcomes import Outcome
from sayso_agent.work.checkpoints import fold_from_checkpoint
from sayso_domain.keyring import Keyring
from tests.agent.oracle import ACTIONS, OWN, Facts, Oracle
from tests.agent.scene import digest
from tests.agent.test_promises import POLICIES, Promises, Watched, document
from tests.support.script import call, propose

SEEN = Counter()
CALLER = "mail"
"""The action that the external agent carries out itself."""
READ_EARLIER_CALLS = [
    "calls.filter(c, c.action == 'pay').size() % 2 == 1",
    "!calls.exists(c, c.action == 'look')",
    "calls.filter(c, c.input.n == 2).size() % 2 == 1",
]
Allowed = namedtuple("Allowed", "step attempt_id tool")


class Session(Watched):
    """Stands in for the session's driver and its tables."""

    def __init__(self, *args, **kwargs):
        self.archive, self.twin = self, None
        self.settled, self.unsent = {}, set()
        self.checkpoint, self.checkpoint_seq, self.needed = None, 0, []
        super().__init__(*args, **kwargs)

    def signal(self, signal):
        if not self.journal:
            self.journal.append(records.dump_records([records.SessionOpened()]))
            evolve(self.tree, records.SessionOpened())
            self.twin = self.whole()
        decision = super().signal(signal)
        for made in decision.settled:
            self.settled[made.id] = made.received
            if self.tree.steps[made.step_id].status != "cancelled":
                self.unsent.add(made.id)
        return decision

    def consider(self, signal):
        self._ids, same_ids = itertools.tee(self._ids)
        decision = super().consider(signal)
        tree, ids, self.tree, self._ids = self.tree, self._ids, self.twin, same_ids
        expected = super().consider(signal)
        self.tree, self._ids = tree, ids
        assert facts_of(decision, self.tree) == facts_of(expected, self.twin), "forgetting changed a decision"
        for receipt in (each for each in decision.receipts if each.verdict == "allowed"):
            # To the oracle, an answer that says `allowed` is a call that has left.
            step = tree.steps[next(c.step_id for c in tree.session.calls.values() if c.id == receipt.call)]
            assert receipt.input == step.input
            http = SimpleNamespace(url=f"https://one.example/{CALLER}")
            tool = SimpleNamespace(name=step.name, action=SimpleNamespace(http=http), call=receipt.call)
            decision.calls.append(Allowed(step, step.attempts.attempt_id, tool))
        return decision

    def change(self, **lists):
        if CALLER in lists.get("actions", ()):
            self.oracle.facts.hosts[CALLER] = "one"
            del lists["actions"]
        super().change(**lists)

    def forget(self):
        later = enumerate(self.journal[self.checkpoint_seq :], self.checkpoint_seq + 1)
        history = [
            forgetting.Placed(seq, position, record)
            for seq, entry in later
            for position, record in enumerate(records.load_records(entry))
        ]
        cut = forgetting.compact(self.tree, self.tree.session, self.needed + history)
        self.checkpoint, self.checkpoint_seq, self.needed = cut.checkpoint, len(self.journal), cut.needed
        forgetting.forget(self.tree, self.tree.session, cut)
        SEEN["forgotten step"] += len(cut.steps)

    def whole(self):
        return super().folded()

    def folded(self):
        stored = SimpleNamespace(
            id="root",
            request=self.tree.request.model_dump_json(),
            checkpoint=self.checkpoint and self.checkpoint.model_dump_json(),
            checkpoint_seq=self.checkpoint_seq,
            needed=[self.journal[seq - 1] for seq in sorted({placed.entry for placed in self.needed})],
            entries=self.journal[self.checkpoint_seq :],
        )
        self.twin = self.whole()
        return asyncio.run(fold_from_checkpoint(Keyring(["secret"]), stored))[0]

    async def call_named(self, call_id):
        return next((EarlierCall(c.id, c.fingerprint) for c in self.settled.values() if c.call_id == call_id), None)

    async def unanswered_call(self, fingerprint):
        equal = (c for c in reversed(self.settled.values()) if c.fingerprint == fingerprint and c.id in self.unsent)
        return next((EarlierCall(c.id, fingerprint) for c in equal), None)

    async def has_unsent_answers(self):
        return bool(self.unsent)

    async def whole_tree(self):
        SEEN["recall"] += 1
        return self.whole()


def facts_of(decision, tree):
    said = (records.dump_records(decision.records), decision.messages, decision.events)
    return *said, decision.receipts, progress_of(tree, tree.root), tree.readers


class OutsidePromises(Promises):
    def begin(self, rng):
        facts = self.facts = Facts(policy={name: rng.choice(POLICIES) for name in ACTIONS})
        facts.plans_required = rng.random() < 0.4
        self.oracle = Oracle(facts, facts.plans_required, SEEN)
        lists = {kind: {n: document(facts, n)[kind][n] for n in ACTIONS} for kind in ("actions", "toolPolicy")}
        lists["actions"][CALLER] |= {"http": None, "caller": True}
        lists["toolPolicy"]["earlier"] = {"action": rng.choice(["sync", "*"]), "when": rng.choice(READ_EARLIER_CALLS)}
        bot = {"type": "external", "model": None, "acceptsSkills": "All", "requirePlanMode": facts.plans_required}
        bot |= {"actions": sorted(OWN["bot"]), "planExecution": rng.choice(["model", "direct"]), "idleSeconds": 50}
        self.scene = Session(
            self.oracle,
            {"requestedSkills": ["Lending"], "session": ""},
            agents={"bot": bot, "helper": {"actions": sorted(OWN["helper"])}},
            skills={"Lending": {"actions": ["lent"], "vouched": ["lent"]}},
            **lists,
        )
        self.scene.change(**document(facts, "pay"))
        self.answered, self.mail_items, self.running, self.fenced, self.taken = 0, [], [], [], []
        self.requests, self.made, self.request_ids = [], {}, itertools.count()

    def teardown(self):
        """The twin has checked every decision already."""

    def is_never_stuck(self):
        scene, session = self.scene, self.scene.tree.session
        self.note_calls()
        assert set(scene.tree.in_flight) <= {call.step.id for call in self.running} | set(session.taken)
        assert {card.id for card in scene.cards} == set(self.oracle.cards), "the run and its approvers disagree"
        moving = [*scene.tree.in_flight, *session.ready, *(t.step.id for t in scene.turns)]
        moving += [wait.step for wait in scene.tree.waits.values()]
        will_move = {scene.tree.steps[step_id].top.id for step_id in moving}
        queued = any(run.status == "queued" for run in scene.tree.live.values())
        unsettled = {call.step_id for call in session.calls.values()}
        assert queued or unsettled <= will_move, "a call will never settle"
        assert scene.root.ended or will_move <= unsettled, "a call settled while it was still under way"

    def note_calls(self):
        for sent in self.scene.calls[self.answered :]:
            (self.taken if isinstance(sent, Allowed) else self.running).append(sent)
        self.answered = len(self.scene.calls)

    def move(self, rng):
        scene, roll = self.scene, rng.random()
        scene.now += rng.choice([0, 0.01, 0.01, 0.01])
        self.note_calls()
        if scene.root.ended and not scene.tree.in_flight:
            self.begin(rng)
        elif roll < 0.12 and not scene.root.ended:
            scene.forget()
        elif roll < 0.2 and self.taken:
            self.report(rng, self.taken.pop(rng.randrange(len(self.taken))))
        elif roll < 0.28 and scene.unsent:
            scene.unsent.remove(rng.choice(sorted(scene.unsent)))  # An answer gets through.
        elif roll < 0.283:
            scene.signal(signals.EndRequested("end"))
        elif roll < 0.29:
            scene.consider(self.request(rng))  # The process dies before this decision commits.
            self.take_over(rng)
        elif roll < 0.55:
            self.ask(self.request(rng))
        else:
            super().move(rng)

    def report(self, rng, allowed):
        kind = rng.choice(["succeeded", "succeeded", "failed"])
        if (step := self.scene.tree.steps.get(allowed.step.id)) and step.finished_at is None:
            self.oracle.outcomes[step.attempts.attempt_id] = kind
        self.scene.signal(signals.ResultReported("report", allowed.tool.call, Outcome(kind, "done")))

    def request(self, rng):
        request_id = f"r{next(self.request_ids)}"
        if self.requests and rng.random() < 0.35:
            ready = [c.received for c in self.scene.tree.session.calls.values() if c.received.tool == CALLER]
            wanted = rng.choice(ready or self.requests[-6:]).fingerprint
            earlier = rng.choice([each for each in self.requests if each.fingerprint == wanted])
            return signals.CallRequested(request_id, earlier.tool, earlier.arguments, wanted, earlier.call_id)
        waits_for_a_plan = any(card.kind == "plan" for card in self.scene.cards)
        if rng.random() < (0.7 if self.oracle.plan_mode and not (self.oracle.plan or waits_for_a_plan) else 0.04):
            turn = propose(*(self.plan_step(rng, n) for n in range(rng.randint(1, 4))))
        elif rng.random() < 0.35:
            turn = call(rng.choice([CALLER, CALLER, "sync"]), n=rng.choice([1, 2]))
        else:
            turn = self.attempt(rng)
        name, arguments = turn["calls"][0]["name"], turn["calls"][0]["arguments"]
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call_id = str(rng.randrange(12)) if rng.random() < 0.2 else None
        return signals.CallRequested(request_id, name, text, digest([name, text]), call_id)

    def ask(self, request):
        """Checks the receipt against what the external agent knows: its earlier calls, and which were answered."""
        scene = self.scene
        if request.call_id:
            same = {id for id, earlier in self.made.items() if earlier.call_id == request.call_id}
        else:
            unanswered = (id for id in self.made if id not in scene.settled or id in scene.unsent)
            same = {id for id in unanswered if self.made[id].fingerprint == request.fingerprint}
        decision = scene.signal(signals.load_mail(signals.dump_mail(request)))
        [receipt] = decision.receipts
        self.requests.append(request)
        if receipt.verdict == "ended":
            assert scene.root.ended
        elif same:
            assert not [each for each in decision.records if isinstance(each, records.CallReceived)]
            conflicts = any(self.made[id].fingerprint != request.fingerprint for id in same)
            assert receipt.verdict == "conflict" if conflicts else receipt.call in same, "a repeat made a new call"
            SEEN["conflict" if conflicts else "joined call"] += 1
        else:
            assert receipt.call == request.id, "a new call was taken for a repeat"
            self.made[request.id] = request
        SEEN["allowed call"] += receipt.verdict == "allowed"


def play(seed, moves=200):
    rng, machine = random.Random(seed), OutsidePromises()
    machine.begin(rng)
    for _ in range(moves):
        machine.move(rng)
        machine.is_never_stuck()


def test_the_promises_hold_whatever_an_outside_agent_does():
    for seed in range(100):
        play(seed)
    # A loop that let nothing run would keep every promise, so each of these must have been seen often enough.
    kinds = ("planned call", "approved call", "repeat with approval", "allowed call", "joined call", "conflict")
    assert min(SEEN[kind] for kind in (*kinds, "forgotten step", "recall")) > 10, SEEN
