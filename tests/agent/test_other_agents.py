"""Scoped Search, realtime agents and proxy agents."""

import asyncio

from a2a.helpers import new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCard, AgentInterface
from starlette.applications import Starlette

from tests.outbound.world import serving
from tests.support import call, free_port, say, together


def test_a_search_finds_what_the_runs_skill_may_see(ws):
    ws.apply(
        actions=[{"name": "find", "builtin": "scoped_search"}],
        searchScopes=[{"name": "wiki"}, {"name": "vault", "grants": [{"user": "admin", "access": "None"}]}],
        skills=[{"name": name, "instructions": "Search."} for name in ("Legal", "Sales")],
    )
    for id, skills in {"open": [], "legal": ["Legal"], "sales": ["Sales"]}.items():
        ws.admin.put(f"/search-documents/wiki/{id}", {"title": id, "text": "Refunds take a week.", "skills": skills})
    ws.admin.put("/search-documents/wiki/other", {"title": "Parking", "text": "Behind the shop."})
    assert ws.user("ana").request("DELETE", "/search-documents/wiki/open").status_code == 403
    query = {"scope": "wiki", "query": "refund'); --"}
    searches = together(*(call("find", query | more) for more in ({}, {"skill": "Sales"}, {"scope": "vault"})))
    ws.agent("helper", searches, say("Done"), actions=["find"], searchScopeAccess="All")
    ws.agent(
        "bot", call("delegate", agent="helper", task="Search"), say("Done"), subAgents=["helper"], acceptsSkills="All"
    )

    def found(*skills):
        run = ws.admin.start("bot", requestedSkills=skills)
        run.ends("succeeded")
        steps = ws.admin.items(f"/runs/{run.steps('Sub-Agent')[0]['childRunId']}/steps")
        outputs = [step["output"] for step in steps if step["type"] == "Actions"]
        return [o.split(":")[0] if isinstance(o, str) else {each["id"] for each in o["results"]} for o in outputs]

    assert found("Legal") == [{"open", "legal"}, "INVALID_PARAM", "ACCESS_DENIED"]
    assert found("Legal", "Sales") == [{"open"}, {"open", "sales"}, "ACCESS_DENIED"]


def test_a_realtime_session_is_built_with_its_available_skills_and_a_minted_secret(ws, loopback):
    provider = loopback.endpoint({"value": "ek_short", "expires_at": 99})
    ws.admin.put("/secrets/key", {"value": "sk-long"})
    ws.apply(
        models=[
            {"name": "voice", "provider": "openai", "model": "rt", "baseUrl": provider.url, "apiKey": {"secret": "key"}}
        ],
        skills=[
            {"name": "Refunds", "instructions": "Say {{ sorry }}."},
            {"name": "Old", "instructions": "Shout.", "status": "Deprecated"},
        ],
        agents=[
            {"name": "phone", "type": "realtime", "model": "voice", "instructions": "Be brief.", "acceptsSkills": "All"}
        ],
    )
    session = ws.admin.post("/realtime-sessions", {"agent": "phone", "requestedSkills": ["Refunds", "Old", "Refunds"]})
    assert session["instructions"] == "Be brief.\n\n# Active skill: Refunds\nSay {{ sorry }}."
    assert ([use["skillName"] for use in session["skills"]], session["clientSecret"]["value"]) == (
        ["Refunds"],
        "ek_short",
    )
    [minted] = provider.requests
    assert (minted.json["session"], minted.headers["Authorization"]) == (session["session"], "Bearer sk-long")
    assert ws.admin.request("POST", "/runs", {"agent": "phone", "input": "Hello"}).status_code == 422


class Echo(AgentExecutor):
    def __init__(self):
        self.tasks = []

    async def execute(self, context, queue):
        self.tasks.append(context.get_user_input())
        await queue.enqueue_event(new_text_message(f"Did: {self.tasks[-1]}"))

    async def cancel(self, context, queue):
        raise NotImplementedError


async def test_a_proxy_hands_its_task_to_a_remote_agent_once_that_is_approved(ws):
    port, remote = free_port(), Echo()
    interface = AgentInterface(url=f"http://127.0.0.1:{port}/a2a", protocol_binding="JSONRPC", protocol_version="1.0")
    card = AgentCard(name="far", description="Far away.", version="1", supported_interfaces=[interface])
    handler = DefaultRequestHandler(remote, InMemoryTaskStore(), card)

    def delegate_to(url):
        ws.apply(
            agents=[{"name": "far", "type": "proxy", "remote": {"url": url}}],
            toolPolicy=[{"name": "asks", "action": "*", "requiresApproval": True}],
        )
        ws.agent("bot", call("delegate", agent="far", task="Count é"), say("Done"), subAgents=["far"])
        run = ws.admin.start("bot")
        approval = run.waits_on("approval")
        assert remote.tasks == []
        ws.admin.decide_approval(approval["id"])
        run.ends("succeeded")
        return run.steps("Sub-Agent")[0]["output"]

    routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/a2a")]
    async with serving(Starlette(routes=routes), port) as url:
        assert (await asyncio.to_thread(delegate_to, url), remote.tasks) == ("Did: Count é", ["Count é"])
    await handler.aclose()
