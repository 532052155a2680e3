"""Builds a run's prompts from its steps."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import lru_cache, partial

from sayso.api.plans import BoundStep
from sayso.plugins import PythonAction
from sayso.serialization import jsontext
from sayso_agent.loop import tool_search
from sayso_agent.loop.builtin_tool import TurnContext
from sayso_agent.loop.planning import may_plan
from sayso_agent.loop.state import Run, RunTree, Step
from sayso_agent.loop.transition import TakeTurn
from sayso_agent.models.capacity import prompt_tokens
from sayso_agent.models.turns import Call, Prompt, Result, ToolDefinition, UserMessage
from sayso_agent.prompts.templates import Templates
from sayso_agent.prompts.tool_definitions import tool_definitions_of
from sayso_agent.prompts.transcript import Transcript
from sayso_agent.search.matching import best_matches
from sayso_agent.tools.results import as_shown
from sayso_domain.catalog.records import AgentRecord, ModelRecord, SkillRecord
from sayso_domain.catalog.workspace import Workspace

# This is low for prose and about right for JSON, so the estimate tends to overcount tokens.
_BYTES_A_TOKEN = 3.2


class Prompter:
    """Builds the prompts of one run. The driver keeps it between turns."""

    def __init__(
        self,
        tree: RunTree,
        run: Run,
        history: Sequence[tuple[str, str]],
        templates: Templates,
        content: Callable[[str], Awaitable[bytes]],
        functions: Mapping[str, PythonAction],
    ) -> None:
        self._functions = functions
        self._tree, self._run, self._templates, self._content = tree, run, templates, content
        self._transcript = Transcript(history)
        self._transcript.add(UserMessage(run.input))
        self._told_turns = 0
        self._rejected_turns: frozenset[int] = frozenset()
        self._opening: tuple[object, str, list[ToolDefinition]] | None = None
        self._first_skills: list[str] = []
        self._brought_in: list[list[str]] = []
        for step in run.steps[: run.turns[0].seq - 1]:
            self._first_skills += step.began.skills or ()
            if step.type == "Note":
                self._transcript.add(_note(step))

    async def prompt(
        self, turn: TakeTurn, workspace: Workspace, model: ModelRecord, skills: Sequence[SkillRecord]
    ) -> Prompt:
        """`skills` are those that the model may activate."""
        while self._told_turns < len(self._run.turns) - 1:
            await self._add_turn(self._run.turns[self._told_turns])
            self._told_turns += 1
        basis = (workspace, turn.tools, len(self._run.skills), [skill.id for skill in skills], len(self._brought_in))
        if self._opening is None or self._opening[0] != basis:
            self._opening = (basis, *await self._open(turn, workspace, skills))
        _, system, tools = self._opening
        if room := await prompt_tokens(model):
            self._transcript.fit(int(room * _BYTES_A_TOKEN) - len(jsontext.dumps([system, tools]).encode()))
        return Prompt(system, self._transcript.messages, tools, self._told_turns, self._rejected_turns)

    async def _open(
        self, turn: TakeTurn, workspace: Workspace, skills: Sequence[SkillRecord]
    ) -> tuple[str, list[ToolDefinition]]:
        tree, run, agent = self._tree, self._run, turn.agent
        listed, plans = best_matches(skills, run.input, agent.max_listed_skills), may_plan(tree, run, agent)
        about_run = {"user": turn.user.name, "may_plan": plans, "plan_demanded": plans and tree.plan_demanded}
        if skills or self._first_skills:
            system = self._templates.render(
                "system",
                agent=agent,
                listed_skills=sorted(listed, key=lambda skill: skill.name),
                more_skills=len(listed) < len(skills),
                active_skills=[await self._skill(skill_id) for skill_id in self._first_skills],
                **about_run,
            )
        else:
            system = _system_without_skills(self._templates, workspace, agent)(**about_run)
        context = TurnContext(
            agent, run, turn.tools, plans, len(listed), len(skills) - len(listed), await self._listed_tools(turn)
        )
        # Skills and a search of tools are all that can make two runs with one toolbox differ in what they are offered.
        is_plain = not (skills or run.skills) and context.listed_tools is None
        key = ("tool definitions", turn.tools, agent.id, plans)
        definitions = partial(tool_definitions_of, context, self._functions)
        own = tree.request.client_tools if run is tree.root else []
        return system, [
            *(workspace.remember(key, definitions) if is_plain else definitions()),
            *(ToolDefinition(t.name, t.description, t.input_schema) for t in own if t.name not in workspace.actions),
        ]

    async def _listed_tools(self, turn: TakeTurn) -> set[str] | None:
        tools, most = turn.tools, turn.agent.max_listed_tools
        if len(tool_search.usable_actions(tools)) <= most or tool_search.is_shadowed(self._tree, self._run, tools):
            return None
        # Indexing thousands of descriptions for the first time would block the event loop for too long.
        listed = await asyncio.to_thread(tool_search.first_listed, tools, self._run.input, most)
        return tool_search.with_latest(listed, reversed(self._brought_in))

    async def _skill(self, skill_id: str) -> str:
        activation = self._run.skills[skill_id]
        instructions = await self._content(activation.instructions_digest)
        return self._templates.skill(activation.use.skill_name, instructions, activation.files)

    async def _add_turn(self, turn: Step) -> None:
        assert turn.reply
        calls = turn.reply.calls
        if turn.reply.parts:
            self._transcript.add(turn.reply)
        for slot, call in enumerate(calls):
            await self._add_result(call, turn.children[slot])
        following = self._run.steps[turn.seq : self._run.turns[self._told_turns + 1].seq - 1]
        for step in following:
            if names := tool_search.brought_in(step):
                self._brought_in.append(names)
            of_a_plan = step.parent is not None and step.parent.type == "Plan"
            if step.type == "Note":
                self._transcript.add(_note(step))
            # The plan was rejected, since a denial would have ended the run.
            elif step.type == "Plan" and step.status == "denied":
                self._rejected_turns |= {self._told_turns}
            elif of_a_plan and step.began.skills and step.type == "Skill":
                self._transcript.add(UserMessage("\n\n".join([await self._skill(each) for each in step.began.skills])))
            elif of_a_plan and step.parent and step.parent.children.get(step.began.slot or 0) is step:
                if step.began.undoes and step.status == "succeeded":
                    continue  # The note that ends the undoing lists these.
                result = as_shown(step.output, step.content)
                told = f"[sayso] The plan's call of {step.name} ({step.status}) gave:\n{result}"
                self._transcript.add(UserMessage(told), expendable=True)

    async def _add_result(self, call: Call, step: Step) -> None:
        # Active skills' instructions and the approved plan are never left out.
        if step.type == "Skill" and step.began.skills:
            self._transcript.add(Result(call, "\n\n".join([await self._skill(each) for each in step.began.skills])))
        elif step.type == "Plan" and step.binding:
            self._transcript.add(Result(call, self._approval(step)))
        elif step.type == "Skill" and step.name == "read_skill_file":
            self._transcript.add(_file(call, await self._content(step.output["digest"])), expendable=True)
        else:
            self._transcript.add(
                Result(call, as_shown(step.output, step.content), step.status != "succeeded"), expendable=True
            )

    def _approval(self, plan: Step) -> str:
        assert plan.binding and plan.parent
        # A plan that was shown again may start from a person's amendment, which the model has not seen.
        proposed = next(step.draft.steps for step in self._run.steps[plan.parent.seq : plan.seq] if step.draft)
        return approval_text(self._templates, plan, proposed)


def _system_without_skills(templates: Templates, workspace: Workspace, agent: AgentRecord) -> Callable[..., str]:
    """Returns a function that renders the agent's system prompt, and remembers it for the latest users."""
    render = partial(templates.render, "system", agent=agent, listed_skills=[], more_skills=False, active_skills=[])
    return workspace.remember(("system", templates, agent.id), lambda: lru_cache(maxsize=16)(render))


def approval_text(templates: Templates, plan: Step, proposed: Sequence[BoundStep]) -> str:
    assert plan.binding
    binding = plan.binding
    about = {"verdict": plan.output, "direct": binding.direct, "runs_to_the_end": binding.runs_to_the_end}
    if binding.steps is proposed:
        return templates.render_cached("plan_approved", amended=False, steps="", changes=(), **about)
    steps = jsontext.dumps([step.model_dump(exclude_defaults=True) for step in binding.steps])
    changes = _changes(proposed, binding.steps)
    return templates.render("plan_approved", amended=True, steps=steps, changes=changes, **about)


def _note(step: Step) -> UserMessage:
    return UserMessage(f"[sayso] {note_text(step)}")


def note_text(step: Step) -> str:
    values = f" Its input must have exactly these values: {jsontext.dumps(step.input)}" if step.input else ""
    return f"{step.output}{values}"


def _file(call: Call, content: bytes) -> Result:
    text, is_text = file_text(content)
    return Result(call, text, failed=not is_text)


def file_text(content: bytes) -> tuple[str, bool]:
    """Returns what a model is shown of a skill's file, and whether that is the file's actual text."""
    try:
        return jsontext.cut(jsontext.storable(content.decode("utf-8-sig"))), True
    except UnicodeDecodeError:
        return "This file is not text, so it cannot be read.", False


def _changes(proposed: Sequence[BoundStep], approved: Sequence[BoundStep]) -> list[str]:
    before, after = ({step.id: step.model_dump() for step in steps} for steps in (proposed, approved))
    changes = [f"Step {name} was removed." for name in before if name not in after]
    for name, step in after.items():
        if name not in before:
            changes.append(f"Step {name} is new.")
        # A field that has its default may be missing from either side.
        elif fields := [f for f in before[name] | step if not jsontext.equal(step.get(f), before[name].get(f))]:
            changes.append(f"Step {name} has a new {', '.join(fields)}.")
    return changes
