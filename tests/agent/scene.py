"""One root run on the pure core, with the test in the place of the model, the tools and the people.

The workspace has the users `ana` (who asks), `ben`, `cy` and `admin`; the agent `bot` with the sub-agent `helper`; and
the actions `pay`, `mail` and `look` (which only reads), which both agents have. Keyword arguments change it.
"""

import hashlib
import itertools
import json
from dataclasses import astuple
from datetime import UTC, datetime

from sayso.api.plans import BoundStep
from sayso_agent.loop import signals
from sayso_agent.loop.decide import decide, left_behind, report_progress
from sayso_agent.loop.environment import Environment, PluginResults
from sayso_agent.loop.public import progress_of, step_view
from sayso_agent.loop.records import Request, dump_records, load_records
from sayso_agent.loop.state import RunTree, evolve
from sayso_agent.models.turns import Call, Reply, Text
from sayso_agent.prompts.builder import Prompter
from sayso_agent.prompts.templates import Templates
from sayso_agent.tools.outcomes import Outcome
from sayso_domain.messages import Asked, Resume
from sayso_domain.rules.skills import self_activatable_skills
from tests.rules.given import catalog, changed
from tests.support.evaluating import HERE, result_of
from tests.support.script import call, together

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)
TEMPLATES = Templates(None)
CENTS = {"type": "object", "properties": {"cents": {"type": "integer"}, "pin": {"writeOnly": True}}}
ASKS = {"asks": {"action": "pay", "requiresApproval": True}}
BASE = catalog(
    users={"ana": {}, "ben": {"roles": ["finance"]}, "cy": {"roles": ["finance"]}, "admin": {"admin": True}},
    models={"model": {"provider": "scripted"}},
    actions={"pay": {"inputSchema": CENTS}, "mail": {}, "look": {"readOnly": True}},
    agents={
        "bot": {"actions": ["pay", "mail", "look"], "subAgents": ["helper"]},
        "helper": {"actions": ["pay", "mail", "look"]},
    },
)


def delegate(task="Help", agent="helper"):
    return call("delegate", agent=agent, task=task)


def reply_of(turn, **more):
    parts = [Text(text=turn["text"])] if "text" in turn else []
    for one in turn.get("calls", ()):
        arguments = one["arguments"]
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        parts.append(Call(id="same", name=one["name"], arguments=text))
    return Reply(parts=parts, **more)


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def snapshot(tree):
    """All that a later decision could depend on."""
    steps = [
        (step_view(s), s.input, s.began, s.wait, s.reply, s.draft, s.attempts and astuple(s.attempts), list(s.children))
        for s in tree.steps.values()
    ]
    runs = [(progress_of(tree, run), run.skills, run.refused_turns, run.worked) for run in tree.runs.values()]
    memory = (
        tree.denied,
        tree.unknown_outcomes,
        tree.readers,
        tree.plan_demanded,
        list(tree.in_flight),
        list(tree.live),
    )
    return steps, runs, memory, tree.binding and vars(tree.binding)


class Scene:
    archive = None

    def __init__(self, request=None, *, plugin_results=None, validator=None, workspace=BASE, **lists):
        self.workspace, self.plugin_results, self.now = (
            changed(workspace, **lists),
            plugin_results or PluginResults(),
            NOON.timestamp(),
        )
        self.validator = validator
        asked = {"agent": "bot", "input": "Please help"} | (request or {})
        self.tree = RunTree(
            "root", Request(workspace="acme/main", user_id="id-ana", user="ana", created_at=NOON, **asked)
        )
        self.journal, self.calls, self.messages, self.events = [], [], [], []
        self._turns, self._prompters, self._ids = {}, {}, itertools.count(1)
        self.signal(signals.TimePassed())

    def consider(self, signal):
        awaited = (HERE, self._validate, self.archive)
        env = Environment(
            self.workspace, self.now, self.plugin_results, lambda: f"n{next(self._ids)}", digest, *awaited
        )
        return result_of(decide(self.tree, signal, env))

    async def _validate(self, plan):
        return self.validator and self.validator(plan)

    def signal(self, signal):
        decision = self.consider(signal)
        report_progress(self.tree, decision)
        self.journal.append(dump_records(decision.records))
        self.calls += decision.calls
        self.messages += decision.messages
        self.events += decision.events
        self._turns |= {turn.step.id: turn for turn in decision.turns}
        if decision.unfinished:
            self.signal(signals.TimePassed())
        return decision

    def change(self, **lists):
        self.workspace = changed(self.workspace, **lists)

    def wait(self, seconds):
        self.now += seconds
        self.signal(signals.TimePassed())

    def folded(self):
        tree = RunTree("root", self.tree.request)
        for entry in self.journal:
            for record in load_records(entry):
                evolve(tree, record)
        return tree

    def crash(self, *mail):
        """Another process takes over from the journal, as the driver does."""
        self.tree, self._turns, self._prompters = self.folded(), {}, {}
        for signal in [*mail, *left_behind(self.tree), signals.TimePassed()]:
            self.signal(signal)

    @property
    def turns(self):
        """Those that the model has been asked for, and has not taken."""
        self._turns = {id: turn for id, turn in self._turns.items() if turn.step.finished_at is None}
        return list(self._turns.values())

    def model(self, *turns, **more):
        """Takes the oldest open turn. Several make one turn together."""
        turn = together(*turns) if len(turns) > 1 else turns[0]
        self.signal(signals.TurnTaken(self.turns[0].step.id, reply_of(turn, **more)))

    def acts(self, *turns):
        """A turn, and success for each call that follows from it."""
        self.model(*turns)
        self.settle()

    def settle(self):
        while self.tree.in_flight:
            self.returns()

    def returns(self, kind="succeeded", value="ok", of=None):
        """The outcome of a call: by default, of the oldest in flight."""
        step = of.step if of else next(iter(self.tree.in_flight.values()))
        self.signal(
            signals.CallReturned(step.id, of.attempt_id if of else step.attempts.attempt_id, Outcome(kind, value))
        )

    def resume(self, card, decision="approved", by=("ana",), steps=None, **more):
        fields = {"id": card.id, "digest": card.digest, "voters": [f"id-{name}" for name in by], **more}
        amended = steps and [BoundStep(**{"id": str(n), **step}) for n, step in enumerate(steps, 1)]
        return Resume(workspace="acme/main", root_run_id="root", decision=decision, steps=amended, **fields)

    def decides(self, decision="approved", card=None, **more):
        """On the oldest open plan or approval, unless a card is given."""
        self.signal(self.resume(card or self.cards[0], decision, **more))

    def prompt(self, turn=None, history=()):
        turn = turn or self.turns[0]
        run = turn.step.run

        async def content(digest):
            return digest.encode()

        if run.id not in self._prompters:
            self._prompters[run.id] = Prompter(self.tree, run, history, TEMPLATES, content, {})
        skills = self_activatable_skills(self.workspace, turn.agent, turn.user)
        return result_of(self._prompters[run.id].prompt(turn, self.workspace, self.workspace.models["model"], skills))

    @property
    def told(self):
        """The last thing that the model is shown."""
        return self.prompt().messages[-1].text

    @property
    def offered(self):
        return {definition.name for definition in self.prompt().tools}

    @property
    def root(self):
        return self.tree.root

    @property
    def sent(self):
        return [(call.tool.name, call.step.input) for call in self.calls]

    @property
    def cards(self):
        return [card for card in self.said(Asked) if card.id in self.tree.waits]

    @property
    def refusals(self):
        return [step.reason for step in self.steps("Retry")]

    def said(self, kind):
        return [message for message in self.messages if isinstance(message, kind)]

    def steps(self, type=None):
        return [step_view(step) for step in self.tree.steps.values() if type in (None, step.type)]
