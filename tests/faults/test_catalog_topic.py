"""A rule that is missing from a view would open a gate. So a view is whole and current, or admits nothing."""

import asyncio

from aiokafka.admin import AIOKafkaAdminClient

from sayso_platform.messaging.kafka.connection import create_topics
from tests.chaos.troubles import append_again
from tests.faults.given import ASKS, gated_wire
from tests.support import Caller, Run, eventually
from tests.support.background import complete


def floor(ws):
    """It rises when the catalog publishes the whole workspace again."""
    return ws.deployment.sql("SELECT floor FROM catalog.workspaces WHERE name = $1", ws.path)[0]["floor"]


def delete_the_topic(site):
    async def delete():
        admin = AIOKafkaAdminClient(bootstrap_servers=site.kafka)
        await admin.start()
        await admin.delete_topics([site.topics.name("catalog")])
        # A running catalog may make it again before its absence is seen.
        while not site.of("catalog")[0].running and site.topics.name("catalog") in await admin.list_topics():
            await asyncio.sleep(0.01)
        await admin.close()

    complete(delete())


def start_via(ws, replica):
    return ws.admin.request("POST", "/runs", {"agent": "bot", "input": "Please help"}, via=replica)


def asks_via(ws, replica):
    """The replica may refuse for a time. The first run that it admits must wait for its approval."""

    def admitted():
        response = start_via(ws, replica)
        assert response.status_code in (201, 503), response.text
        return response.is_success and response.json()

    Run(ws.admin, eventually(admitted, "a run to be admitted", timeout=90)["id"]).waits_on("approval")


def refuses_via(ws, replica):
    def refused_for_its_view():
        response = start_via(ws, replica)
        assert response.status_code == 503, response.text
        return "does not match its manifest" in response.text

    eventually(refused_for_its_view)


def add_the_rule_behind_the_back_of(sleeper, ws):
    ws.apply(toolPolicy=[ASKS | {"requiresApproval": False}])
    Run(ws.admin, start_via(ws, sleeper).json()["id"]).ends("succeeded")
    sleeper.freeze()
    # It has a fetch waiting at the broker, which would bring it the rule. This write answers that one.
    ws.apply(roles=[{"name": "first"}])
    ws.apply(toolPolicy=[ASKS])


def test_old_records_replayed_bring_back_no_key_and_no_laxer_rule(ws):
    site, wire = ws.deployment, gated_wire(ws)
    ws.apply(toolPolicy=[ASKS | {"requiresApproval": False}])
    key = ws.admin.post("/keys", {"user": "admin"})
    old = [record for record in site.topics.records("catalog") if record.key.startswith(ws.path.encode())]
    ws.admin.delete(f"/keys/{key['id']}")
    ws.apply(toolPolicy=[ASKS])
    before = floor(ws)

    append_again(site.topics, "catalog", old)
    for replica in site.of("agent"):
        asks_via(ws, replica)
        assert Caller(site, ws.path, key["key"]).request("GET", "/runs", via=replica).status_code == 401
    assert wire.inputs == []

    # Compaction keeps only the last record of each key, so the true ones must be written again.
    def last_rule():
        return site.topics.events("catalog", workspace=ws.path, list="toolPolicy")[-1]["item"]

    eventually(lambda: floor(ws) > before and last_rule().get("requiresApproval"))


def test_a_topic_that_is_empty_or_lacks_a_rule_admits_nothing_until_the_catalog_has_repaired_it(ws):
    site, wire = ws.deployment, gated_wire(ws)
    newcomer, sleeper = site.of("agent")
    newcomer.terminate()
    add_the_rule_behind_the_back_of(sleeper, ws)
    site.kill("catalog")
    kept = [record for record in site.topics.records("catalog") if record.key != f"{ws.path} toolPolicy asks".encode()]
    delete_the_topic(site)
    complete(create_topics(site.settings()))

    sleeper.thaw()
    refuses_via(ws, sleeper)
    append_again(site.topics, "catalog", kept)
    newcomer.start()
    refuses_via(ws, newcomer)
    refuses_via(ws, sleeper)

    site.start("catalog")
    asks_via(ws, newcomer)
    asks_via(ws, sleeper)
    assert len(wire.inputs) == 1


def test_a_deleted_topic_is_made_again_and_a_process_that_slept_through_it_misses_no_rule(ws, workspace_on):
    site, wire, neighbour = ws.deployment, gated_wire(ws), workspace_on(ws.deployment)
    sleeper, awake = site.of("agent")
    add_the_rule_behind_the_back_of(sleeper, ws)
    old_end, before = site.topics.records("catalog")[-1].offset, floor(ws)

    delete_the_topic(site)
    eventually(lambda: floor(ws) > before, "the catalog to publish again", timeout=90)
    # The new topic grows past the sleeper's place in the old one, so that its offset shows nothing amiss.
    roles = {"roles": [{"name": f"role-{n}"} for n in range(old_end)]}
    eventually(lambda: neighbour.admin.request("PUT", "/catalog", roles).is_success)
    sleeper.thaw()

    asks_via(ws, sleeper)
    asks_via(ws, awake)
    assert len(wire.inputs) == 1
