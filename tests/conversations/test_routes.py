import json

from tests.support import eventually, say
from tests.support.manual import blocks

YEARLY = {"name": "Digest", "cron": "0 9 1 1 *", "timezone": "Asia/Tokyo", "agent": "bot", "input": "Go."}


def test_people_manage_their_own_routines(ws):
    ws.agent("bot", say("Done"))
    ana = ws.user("ana")
    routine = ana.post("/routines", YEARLY)
    path = f"/routines/{routine['id']}"
    assert YEARLY.items() <= routine.items() and routine["nextDueAt"].endswith("-01-01T00:00:00Z")
    assert ana.items("/routines") == [ana.get(path)] == [routine]

    assert ws.admin.items("/routines") == []
    assert [ws.admin.request(method, path).status_code for method in ("GET", "DELETE")] == [404, 404]
    assert [ana.request("DELETE", path).status_code for _ in range(2)] == [204, 404]
    assert ana.items("/routines") == [] and ana.request("GET", "/routines/nonsense").status_code == 404


def test_the_manuals_routine_is_accepted(ws):
    body = json.loads(blocks("conversations.md", "json")[0])
    ws.agent(body["agent"], say("Done"))
    assert body.items() <= ws.admin.post("/routines", body).items()


def test_a_routine_that_could_not_run_is_refused_with_its_field(ws):
    ana = ws.user("ana")
    ws.agent("bot", say("Done"))
    ws.agent("hidden", say("Done"), permissions=[{"user": "admin", "canRun": True}])
    ws.agent("seen", say("Done"), permissions=[{"user": "ana", "canView": True}])
    ws.agent("old", say("Done"), status="Deprecated")
    for field, value, status in [
        ("cron", "61 * * * *", 422),
        ("timezone", "Mars/Olympus", 422),
        ("surprise", 1, 422),
        ("agent", "nobody", 404),
        ("agent", "hidden", 404),
        ("agent", "seen", 403),
        ("agent", "old", 422),
    ]:
        response = ana.request("POST", "/routines", YEARLY | {field: value})
        assert (response.status_code, response.json()["error"]["message"].partition(":")[0]) == (status, field)
    assert ana.items("/routines") == []


def test_an_unused_conversation_is_empty_and_a_bad_id_is_refused(ws):
    assert ws.admin.items("/conversations/new/messages") == ws.admin.items("/conversations/new/skills") == []
    assert ws.admin.request("GET", "/conversations/no spaces/messages").status_code == 422
    assert ws.admin.request("DELETE", "/conversations/new/skills/persona").status_code == 404


def test_a_due_routine_starts_a_run_as_its_owner(ws):
    ws.agent("bot", say("Done"))
    ana = ws.user("ana")
    routine = ana.post("/routines", YEARLY)

    ws.deployment.sql("UPDATE conversations.routines SET next_due_at = '2020-01-01Z' WHERE id = $1", routine["id"])

    [run] = eventually(lambda: ana.items("/runs"), "the routine's run")
    assert (run["user"], run["requestId"]) == ("ana", f"routine:{routine['id']}:2020-01-01T00:00:00Z")
    assert ana.get(f"/routines/{routine['id']}") == routine | {"lastDueAt": "2020-01-01T00:00:00Z"}


def test_a_conversation_shows_its_runs_until_they_are_erased(ws):
    ws.agent("bot", say("Hello, Ana"))
    ana = ws.user("ana")
    run = ana.start("bot", "Hello", conversationId="chat")

    eventually(lambda: len(ana.items("/conversations/chat/messages")) == 2, "both messages")
    assert [
        (each["runId"], each["role"], each["content"], each["status"])
        for each in ana.items("/conversations/chat/messages", limit=1)
    ] == [(run.id, "user", "Hello", None), (run.id, "assistant", "Hello, Ana", "succeeded")]
    assert [(each["id"], each["title"], each["agent"]) for each in ana.items("/conversations")] == [
        ("chat", "Hello", "bot")
    ]
    assert ws.admin.items("/conversations") == ws.admin.items("/conversations/chat/messages") == []

    ws.admin.delete(f"/runs/{run.id}")
    eventually(lambda: ana.items("/conversations") == ana.items("/conversations/chat/messages") == [], "the erasure")


def test_a_skill_that_is_ended_right_after_its_run_is_not_carried(ws):
    ws.apply(skills=[{"name": "tone/formal", "instructions": "Be formal.", "activationScope": "Conversation"}])
    ws.agent("bot", say("Good day"), acceptsSkills="All")
    run = ws.admin.start("bot", conversationId="chat", requestedSkills=["tone/formal"])
    run.ends("succeeded")

    ended = ws.admin.delete("/conversations/chat/skills/tone%2Fformal")

    assert (ended["status"], ended["activatedByRunId"]) == ("Ended", run.id)
    later = ws.admin.start("bot", conversationId="chat")
    later.ends("succeeded")
    assert [step["skills"] for step in later.steps("Prompt")] == [None]
    assert ws.admin.items("/conversations/chat/skills") == [ended]
    eventually(lambda: ws.admin.items("/audit", type="sayso.skill.ended", runId=run.id), "the audit event")
