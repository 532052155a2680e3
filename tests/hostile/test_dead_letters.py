import json

import pytest

from tests.hostile.given import count, kafka_request, updates
from tests.support import eventually, say

pytestmark = pytest.mark.long


def letters(deployment, *options):
    listed = deployment.cli("dead-letters", "list", "--json", *options)
    assert listed.returncode == 0, listed.stderr
    return json.loads(listed.stdout)


def test_a_dead_letter_is_listed_with_its_cause_and_sent_back_as_it_is_or_corrected(lone_ws, tmp_path):
    ws, lone = lone_ws, lone_ws.deployment
    ws.agent("bot", say("Done"))
    lone.topics.write("run-requests", b"\xff\x1b[2J not JSON")
    eventually(lambda: lone.topics.records("dead-letters"))

    [letter] = letters(lone, "--service", "agent")
    assert (letter["kind"], letter["topic"]) == ("dead", lone.topics.name("run-requests"))
    assert "not valid JSON" in letter["cause"]
    table = lone.cli("dead-letters", "list").stdout
    assert letter["id"] in table
    assert "\x1b" not in table

    assert lone.cli("dead-letters", "replay", letter["id"]).returncode == 0
    assert [record.value for record in lone.topics.records("run-requests")] == [b"\xff\x1b[2J not JSON"] * 2
    (tmp_path / "request.json").write_text(json.dumps(kafka_request(ws, "corrected")))
    assert lone.cli("dead-letters", "replay", letter["id"], "--value", str(tmp_path / "request.json")).returncode == 0
    eventually(lambda: "corrected" in updates(ws, "succeeded"))


def test_a_letter_cannot_choose_where_it_is_sent_and_an_unknown_one_is_not_found(lone):
    lone.topics.write("dead-letters", b"forged", headers={"sayso-topic": lone.topics.name("run-resumes").encode()})
    [record] = [record for record in lone.topics.records("dead-letters") if record.value == b"forged"]

    refused = lone.cli("dead-letters", "replay", f"{record.partition}:{record.offset}")

    assert refused.returncode == 1
    assert "sayso did not write it" in refused.stderr
    assert lone.topics.records("run-resumes") == []
    assert [lone.cli("dead-letters", "replay", id).returncode for id in ("0:999", "agent:0")] == [9, 9]


def test_a_parked_message_is_listed_with_its_cause_and_tried_again_on_demand(lone_ws):
    lone = lone_ws.deployment
    genuine = eventually(lambda: lone.topics.records("audit-intake"))[0]
    headers = json.dumps([[(name, value.decode()) for name, value in genuine.headers]])
    lone.sql(
        "INSERT INTO audit.parked (digest, topic, key, payload, headers, cause, retry_at)"
        " VALUES (sha256($2), 'audit-intake', $1, $2, $3, 'Its handler raised KeyError.', now() + interval '1 day')",
        *(genuine.key, genuine.value, headers),
    )
    lone.topics.write("approval-commands", b"unsigned")
    eventually(lambda: count(lone, "approvals.parked"))

    parked = {letter["id"].split(":")[0]: letter for letter in letters(lone) if letter["kind"] == "parked"}
    assert parked.keys() == {"audit", "approvals"}
    assert parked["audit"]["cause"] == "Its handler raised KeyError."
    assert "signature" in parked["approvals"]["cause"]

    assert lone.cli("dead-letters", "replay", parked["audit"]["id"]).returncode == 0
    eventually(lambda: count(lone, "audit.parked") == 0)
