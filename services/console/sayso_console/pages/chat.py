"""Chat: each message is a run, and a conversation is the runs that share its id."""

import asyncio
from typing import Unpack

from fastapi import Response

from sayso.api.catalog import AgentSummary
from sayso.api.runs import Run
from sayso.client import AsyncClient
from sayso.client.session import Listing
from sayso.errors import Conflict, Invalid
from sayso.serialization.wire import Page
from sayso_console.pages.chat_skills import extras_of, why_not
from sayso_console.pages.runs import send_answer
from sayso_console.pages.timelines import timeline_of
from sayso_console.upstream import or_none
from sayso_console.web.visit import Routes, Visit
from sayso_domain.ids import new_id

routes = Routes()

_TURNS_SHOWN = 15
_ALREADY_SENT = "Your earlier message did arrive, and is shown above. This one was not sent. You can send it again."


@routes.get("")
@routes.get("/")
async def home(visit: Visit) -> Response:
    return visit.go(visit.url(next(iter(visit.sections), "chat")))


@routes.get("/chat")
async def chat(visit: Visit) -> Response:
    agents, conversations, runs = await asyncio.gather(
        _agents(visit.client),
        visit.client.conversations.list.page(order="desc", limit=40, cursor=visit.query("older")),
        _runs(visit, order="desc", limit=_TURNS_SHOWN, cursor=visit.query("cursor")),
    )
    latest = next(iter(runs.items), None)
    wanted = visit.query("agent") or (latest and latest.agent) or ""
    agent = agents.get(wanted) or next(iter(agents.values()), None)
    return visit.show(
        "chat/chat.html",
        conversation=visit.query("c") or new_id(),
        conversations=conversations,
        # Operators' own templates may use `stories` and `story`, so the timelines keep those names.
        stories=await asyncio.gather(*(timeline_of(visit.client, run) for run in reversed(runs.items))),
        earlier=runs.next_cursor,
        agents=list(agents.values()),
        chosen=agent and agent.name,
        lost_agent=wanted if wanted not in agents else "",
        plans_of=_plans_of,
        extras=await extras_of(visit.client, latest, agent),
    )


@routes.post("/chat")
async def send(visit: Visit) -> Response:
    """The form is the request as it stands. The composer's script has already acted on any `@agent` or `/skill`."""
    form = visit.form
    if form["question"]:
        run_id, _, question = form["question"].partition(" ")
        await send_answer(visit.client, run_id, question, form["input"])
    else:
        await _start_run(visit)
    return visit.go(visit.url("chat", c=form["conversation"]))


async def _start_run(visit: Visit) -> None:
    form, client = visit.form, visit.client
    if not form["input"].strip():
        raise Invalid("Write a message first.")
    # A run would carry on without a plan or skill that it cannot have. The person expects both, so nothing is started.
    agent, skills = await _agent(client, form["agent"]), list(dict.fromkeys(form.all("skill")))
    if "planMode" in form and _plans_of(agent) == "never":
        raise Conflict(f"{agent.name} can no longer plan first, so nothing was sent. Reload the page.")
    usable = {skill.id for skill in await client.skills.list.all(agent=agent.name)} if skills else set()
    if lost := next((skill_id for skill_id in skills if skill_id not in usable), None):
        skill = await or_none(client.skills.get(lost))
        raise Conflict(f"{skill.name if skill else 'A skill'} cannot join: {why_not(skill, agent)}. Nothing was sent.")
    try:
        await client.runs.start(
            agent.name,
            form["input"],
            plan_mode="planMode" in form,
            requested_skills=skills,
            conversation_id=form["conversation"],
            request_id=form.optional("requestId"),
        )
    except Conflict:
        raise Conflict(_ALREADY_SENT, code="already_sent") from None


@routes.get("/chat/turns/{id}")
async def turn(visit: Visit) -> Response:
    return visit.show(
        "chat/turn.html", story=await timeline_of(visit.client, await visit.client.runs.get(visit.params["id"]))
    )


@routes.get("/chat/newer")
async def newer(visit: Visit) -> Response:
    """Messages that this page did not send, or whose answer it never got."""
    runs = await _runs(visit, limit=_TURNS_SHOWN, cursor=visit.query("after"))
    timelines = await asyncio.gather(*(timeline_of(visit.client, run) for run in runs.items))
    return visit.show("chat/newer.html", conversation=visit.query("c"), after=visit.query("after"), stories=timelines)


@routes.get("/chat/picker")
async def picker(visit: Visit) -> Response:
    agent = await _agent(visit.client, visit.query("agent"))
    usable, visible = await asyncio.gather(
        visit.client.skills.list.all(agent=agent.name), visit.client.skills.list.all()
    )
    usable.sort(key=lambda skill: skill.name.casefold())
    usable_ids = {skill.id for skill in usable}
    others = [skill for skill in visible if skill.id not in usable_ids]
    return visit.show("chat/picker.html", skills=usable, others=others, agent=agent, why_not=why_not)


@routes.get("/chat/extras")
async def extras(visit: Visit) -> Response:
    runs, agents = await asyncio.gather(_runs(visit, order="desc", limit=1), _agents(visit.client))
    latest = next(iter(runs.items), None)
    found = await extras_of(visit.client, latest, agents.get(visit.query("agent") or (latest and latest.agent) or ""))
    return visit.show("chat/extras.html", conversation=visit.query("c"), chosen=visit.query("agent"), extras=found)


@routes.post("/chat/end-skill")
async def end_skill(visit: Visit) -> Response:
    conversation = visit.form["conversation"]
    await visit.client.conversations.end_skill(conversation, visit.form["skill"])
    return visit.go(visit.url("chat", c=conversation), "The skill no longer joins this conversation.")


def _plans_of(agent: AgentSummary) -> str:
    """Whether it plans first: `always`, `never`, or `yes` if asked."""
    if agent.require_plan_mode:
        return "always"
    return "yes" if agent.supports_plan_mode and agent.type == "loop" else "never"


async def _agents(client: AsyncClient) -> dict[str, AgentSummary]:
    agents = sorted(await client.catalog.agents.all(), key=lambda agent: agent.name)
    return {agent.name: agent for agent in agents if agent.type not in ("realtime", "external")}


async def _agent(client: AsyncClient, name: str) -> AgentSummary:
    if (agent := (await _agents(client)).get(name)) is None:
        raise Invalid(f"You can no longer run the agent {name[:200]}. Choose another.")
    return agent


async def _runs(visit: Visit, **paging: Unpack[Listing]) -> Page[Run]:
    if not visit.query("c"):
        return Page(items=[])
    return await visit.client.runs.list.page(conversation_id=visit.query("c"), user=visit.me.name, **paging)
