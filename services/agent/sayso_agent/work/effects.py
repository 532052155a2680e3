"""Carries out what the loop decided: a model's turn, or a call."""

from sayso.errors import Unavailable
from sayso.plugins import ActionContext
from sayso_agent.budgets.ledger import Budgets
from sayso_agent.contents import Contents
from sayso_agent.events.live_text import TextPublisher
from sayso_agent.events.store import EventStore
from sayso_agent.loop.signals import TurnFailed, TurnInterrupted, TurnTaken
from sayso_agent.loop.state import Run, RunTree
from sayso_agent.loop.transition import SendCall, TakeTurn
from sayso_agent.models.client import Models
from sayso_agent.models.turns import ModelError
from sayso_agent.oauth.tokens import TokenKeeper
from sayso_agent.prompts.builder import Prompter
from sayso_agent.prompts.templates import Templates
from sayso_agent.tools.call import Call, Resources
from sayso_agent.tools.outcomes import Outcome
from sayso_agent.tools.sender import Sender, Tools
from sayso_agent.work.history import read_history
from sayso_agent.work.plugin_results import run_context
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.rules.skills import self_activatable_skills
from sayso_platform.outbound.egress import Egress
from sayso_platform.outbound.mcp_connections import McpConnections
from sayso_platform.service import Runtime
from sayso_platform.tasks import retry_on_outage


class _Paused(Exception):
    """Ends a turn before its next request to the model."""


class Effects:
    def __init__(self, runtime: Runtime, sender: Sender | None = None) -> None:
        settings = runtime.settings
        self.runtime = runtime
        self.templates = Templates(settings.templates)
        self.contents = Contents(runtime)
        self.events = EventStore(runtime.db)
        self.budgets = Budgets(runtime)
        self._egress = Egress(settings.allowed_hosts)
        self.models = Models(
            self._egress,
            runtime.keyring,
            operator_keys=settings.model_keys,
            key_workspaces=settings.model_key_workspaces,
        )
        mcp = McpConnections(self._egress, runtime.keyring, settings.mcp_commands, settings.mcp_env)
        tokens = TokenKeeper(runtime, self._egress)
        self.resources = Resources(self._egress, runtime.keyring, runtime.plugins, runtime.db, mcp, tokens)
        self._tools = sender or Tools(self.resources)

    async def close(self) -> None:
        await self._tools.close()
        await self.resources.tokens.close()
        await self.models.close()
        await self._egress.close()

    def workspace(self, name: str) -> Workspace:
        if (workspace := self.runtime.catalog.current(name)) is None:
            raise Unavailable(f"The catalog of {name} has not reached this process.")
        return workspace

    def is_paused(self, tree: RunTree, run: Run) -> bool:
        """For a last look before something leaves. With no catalog to look at, the loop's own check stands."""
        try:
            return self.workspace(tree.request.workspace).pauses(run.agents())
        except Unavailable:
            return False

    async def take_turn(
        self, tree: RunTree, turn: TakeTurn, workspace: Workspace, prompters: dict[str, Prompter]
    ) -> TurnTaken | TurnFailed | TurnInterrupted:
        run, step_id = turn.step.run, turn.step.id
        if run.id not in prompters:
            earlier = (
                await retry_on_outage(lambda: read_history(self.runtime.db, self.events, tree))
                if run is tree.root
                else []
            )
            prompters[run.id] = Prompter(tree, run, earlier, self.templates, self.content, self.runtime.plugins.actions)
        if skills := self_activatable_skills(workspace, turn.agent, turn.user):
            skills = await self.runtime.plugins.keep(skills, "catalog", run_context(tree, run))
        model = workspace.models[turn.agent.model or ""]
        prompt = await prompters[run.id].prompt(turn, workspace, model, skills)
        text = TextPublisher(self.runtime.wakeups, run.id, step_id)

        def begin_attempt() -> None:
            # A turn can wait for minutes, for a busy provider or between attempts.
            if self.is_paused(tree, run):
                raise _Paused
            text.restart()

        try:
            with text.publishing():
                reply = await self.models.reply(workspace, model, prompt, text.add, on_attempt=begin_attempt)
        except _Paused:
            return TurnInterrupted(step_id)
        except ModelError as error:
            return TurnFailed(step_id, str(error))
        return TurnTaken(step_id, reply)

    async def content(self, digest: str) -> bytes:
        return await retry_on_outage(lambda: self.contents.read(digest))

    async def send(self, tree: RunTree, call: SendCall) -> Outcome:
        step, request, action, workspace = call.step, tree.request, call.tool.action, call.workspace
        assert action
        # The step's id is the idempotency key, because it is the same on every attempt.
        skill_ids = [skill.id for skill in call.skills]
        context = ActionContext(step.run.id, request.user, request.context or {}, step.id, skill_ids, request.workspace)
        if call.tool.agent:
            return await self._tools.hand_over(workspace, call.tool.agent, step.input["task"], context)
        skills = [*call.skills, *call.inherited_skills]
        return await self._tools.send(
            Call(workspace, action, step.input, context, step.run.agent, skills, tree.root.id, call.attempt_id)
        )
