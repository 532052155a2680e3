"""The client against a real server."""

import subprocess
import sys

import pytest

import sayso
from tests.support import call, propose, say, step


def test_a_run_is_followed_through_its_waits(ws):
    refund = ws.tool("refund")
    turns = call("ask_user", question="Why?"), propose(step("refund", cents=5)), call("refund", cents=3), say("Done")
    ws.agent("bot", *turns, actions=["refund"])
    with sayso.Client(ws.admin.url(), ws.admin.key) as client:
        runs = client.runs.start_and_follow("bot", "Refund", plan_mode=True, context={"a_key": None})
        run = next(runs)
        client.runs.answer(run.id, run.waiting_on[0].id, "Broken")
        run = next(runs)
        assert client.runs.wait(run.id, after=run.version, timeout=0.05) == run

        plan = client.plans.get(run.waiting_on[0].id)
        amended = client.plans.amend(plan, [plan.steps[0].model_copy(update={"input": {"cents": 3}})])
        with pytest.raises(sayso.errors.Conflict):
            client.plans.approve(plan)
        client.plans.approve(amended)

        [run] = runs
    assert (run.output, run.context, refund.inputs) == ("Done", {"a_key": None}, [{"cents": 3}])


async def test_the_async_client_streams_and_pages(ws):
    ws.tool("ping", {"pong": True})
    ws.agent("bot", call("ping"), say("Done"), actions=["ping"])
    async with sayso.AsyncClient(ws.admin.url(), ws.admin.key) as client:
        run = await client.runs.start("bot", "Ping")
        *earlier, last = [event async for event in client.runs.events(run.id)]
        assert last.output == "Done"
        assert ("ping", "succeeded") in [(e.name, e.status) for e in earlier if isinstance(e, sayso.Step)]
        assert (await client.runs.invoke("ping", {})).output == {"pong": True}

        await client.catalog.apply({"skills": [{"name": f"s{n}", "instructions": "Do."} for n in range(230)]})
        assert len({skill.name async for skill in client.skills.list()}) == 230
        assert len([skill async for skill in client.skills.list(limit=201)]) == 201
        with pytest.raises(sayso.errors.NotFound):
            await client.skills.get("../me")
        with pytest.raises(sayso.errors.Invalid, match="conversationId"):
            await client.runs.start("bot", "Ping", conversation_id="no spaces")


def test_using_the_client_loads_no_server_code(ws):
    script = """if True:
        import sys, sayso
        assert "pydantic" not in sys.modules
        [getattr(sayso, name) for name in sayso.__all__]
        assert sayso.Client().catalog.me().admin
        print(*sys.modules)
    """
    loaded = subprocess.check_output([sys.executable, "-c", script], env=ws.admin.env, text=True).split()
    server = ("sayso_", "sayso.runtime", "sayso.cli.", "fastapi", "sqlalchemy", "asyncpg", "aiokafka", "pydantic_ai")
    assert "sayso.client" in loaded and not [name for name in loaded if name.startswith(server)]
