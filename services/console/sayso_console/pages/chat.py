"""Chat: each message is a run, and a conversation is the runs that share its id."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta

from fastapi import Response

from sayso.api.catalog import ActionSummary, AgentSummary, SkillSummary
from sayso.api.conversations import Conversation, ConversationSkill
from sayso.api.runs import Run, Step
from sayso.errors import Invalid
from sayso.ids import new_id, utcnow
from sayso.wire import Page
from sayso_console.api import Api, Refused, path
from sayso_console.pages.mentions import handle, mentioned
from sayso_console.pages.stories import read_run, story_of
from sayso_console.web.visit import Routes, Visit

routes = Routes()

_TURNS_SHOWN = 15
# A conversation's rows are written a moment after the run that activated the skill.
_SETTLING = timedelta(seconds=10)


@dataclass(frozen=True)
class Extras:
    """What stands above the composer."""

    active: list[tuple[ConversationSkill, SkillSummary | None]]
    buttons: list[ActionSummary]
    moving: bool


@routes.get("")
@routes.get("/")
async def home(visit: Visit) -> Response:
    return visit.go(visit.url("chat"))


@routes.get("/chat")
async def chat(visit: Visit) -> Response:
    conversation = visit.query("c")
    agents, conversations, runs = await asyncio.gather(
        _agents(visit.api),
        visit.api.page(Conversation, "/conversations", order="desc", limit=40, cursor=visit.query("older")),
        _runs(visit, conversation, _TURNS_SHOWN, visit.query("cursor")),
    )
    stories = await asyncio.gather(*(story_of(visit.api, run) for run in reversed(runs.items)))
    return visit.show(
        "chat/chat.html",
        conversation=conversation or new_id(),
        conversations=conversations,
        stories=stories,
        earlier=runs.next_cursor,
        agents=agents,
        chosen=visit.query("agent") or (runs.items[0].agent if runs.items else None),
        handle=handle,
        extras=await _extras(visit, conversation, runs.items[:1]),
    )


@routes.post("/chat")
async def send(visit: Visit) -> Response:
    text = visit.form["input"]
    if not text.strip():
        raise Invalid("Write a message first.")
    agent = next(iter(mentioned(text, "@", [each.name for each in await _agents(visit.api)])), visit.form["agent"])
    skills = visit.form.all("skill")
    if "/" in text:
        available = await visit.api.all(SkillSummary, "/skills", agent=agent)
        typed = mentioned(text, "/", [skill.name for skill in available])
        skills = skills + [skill.id for skill in available if skill.name in typed]
    body = {
        "agent": agent,
        "input": text,
        "planMode": "planMode" in visit.form,
        "requestedSkills": list(dict.fromkeys(skills)),
        "conversationId": visit.form["conversation"],
        "requestId": visit.form.optional("requestId"),
    }
    await visit.api.send("POST", "/runs", body)
    return visit.go(visit.url("chat", c=visit.form["conversation"]))


@routes.get("/chat/turns/{id}")
async def turn(visit: Visit) -> Response:
    return visit.show("chat/turn.html", story=await story_of(visit.api, await read_run(visit.api, visit.params["id"])))


@routes.get("/chat/picker")
async def picker(visit: Visit) -> Response:
    skills = await visit.api.all(SkillSummary, "/skills", agent=visit.query("agent"))
    return visit.show("chat/picker.html", skills=sorted(skills, key=lambda skill: skill.name), handle=handle)


@routes.get("/chat/extras")
async def extras(visit: Visit) -> Response:
    conversation = visit.query("c")
    latest = (await _runs(visit, conversation, 1)).items
    return visit.show("chat/extras.html", conversation=conversation, extras=await _extras(visit, conversation, latest))


@routes.post("/chat/end-skill")
async def end_skill(visit: Visit) -> Response:
    conversation = visit.form["conversation"]
    await visit.api.send("DELETE", path("conversations", conversation, "skills", visit.form["skill"]))
    return visit.go(visit.url("chat", c=conversation), "The skill no longer joins this conversation.")


async def _agents(api: Api) -> list[AgentSummary]:
    agents = await api.all(AgentSummary, "/agents")
    return sorted((agent for agent in agents if agent.type != "realtime"), key=lambda agent: agent.name)


async def _runs(visit: Visit, conversation: str, limit: int, cursor: str = "") -> Page[Run]:
    if not conversation:
        return Page(items=[])
    query = {"conversationId": conversation, "user": visit.me.name, "limit": limit, "cursor": cursor}
    return await visit.api.page(Run, "/runs", order="desc", **query)


async def _extras(visit: Visit, conversation: str, latest: list[Run]) -> Extras:
    if not latest:
        return Extras([], [], moving=False)
    api, run = visit.api, latest[0]
    rows, steps = await asyncio.gather(
        api.all(ConversationSkill, path("conversations", conversation, "skills")),
        api.page(Step, path("runs", run.id, "steps"), order="desc", limit=20),
    )
    active = [row for row in rows if row.status == "Active"]
    in_use = {row.skill_id for row in active} | {use.skill_id for step in steps.items for use in step.skills or ()}
    in_use -= {row.skill_id for row in rows if row.status != "Active"}
    skills = {skill.id: skill for skill in await asyncio.gather(*(_skill(api, each) for each in in_use)) if skill}
    code_only = {name for skill in skills.values() for name in skill.code_only_actions}
    invocable = await api.all(ActionSummary, "/actions") if code_only else []
    return Extras(
        active=[(row, skills.get(row.skill_id)) for row in active],
        buttons=[action for action in invocable if action.name in code_only],
        moving=run.finished_at is None or utcnow() - run.finished_at < _SETTLING,
    )


async def _skill(api: Api, skill_id: str) -> SkillSummary | None:
    """None once it has been deleted or hidden."""
    try:
        return await api.get(SkillSummary, path("skills", skill_id))
    except Refused as error:
        if error.status != 404:
            raise
        return None
