"""The catalog keeps its topic true to its tables. Only catalog replicas run here."""

import base64
import secrets
from contextlib import suppress
from functools import partial

import pytest

from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso_domain.catalog.records import content_digest
from sayso_domain.keyring import Keyring
from sayso_host.migrating import migrate
from tests.catalog.given import names, skill
from tests.support import Deployment, databases, eventually, race
from tests.support.background import complete

TWO_CATALOGS = {"catalog": 2, "agent": 0, "approvals": 0, "conversations": 0, "audit": 0}


@pytest.fixture(scope="module")
def catalogs(postgres, kafka, tmp_path_factory):
    database_url, logs = databases.create_database(postgres.url), tmp_path_factory.mktemp("catalogs")
    with Deployment(database_url, logs, kafka=kafka, replicas=TWO_CATALOGS) as deployment:
        yield deployment


@pytest.fixture
def ws(catalogs, workspace_on):
    catalogs.start()
    return workspace_on(catalogs)


def head(ws):
    return ws.deployment.sql("SELECT * FROM catalog.workspaces WHERE name = $1", ws.path)[0]


def skills_everywhere(ws, expected):
    responses = [ws.admin.request("GET", "/skills", via=replica) for replica in ws.deployment.replicas]
    return all(response.is_success and names(response.json()["items"]) == expected for response in responses)


def content_on_topic(ws, digest):
    parts = sorted(ws.deployment.topics.events("catalog-content", digest=digest), key=lambda part: part["part"])
    return b"".join(base64.b64decode(part["base64"]) for part in parts)


def test_writes_on_two_replicas_reach_both_with_no_repair(ws):
    expected = [f"skill{n}" for n in range(10)]
    race(*(partial(ws.apply, skills=[skill(name)]) for name in expected))
    text = "é" * 500_000
    ws.apply(skills=[skill("skill0", instructions=text)])
    for replica in ws.deployment.replicas:
        assert sorted(names(ws.admin.request("GET", "/skills", via=replica).json()["items"])) == expected
    assert content_on_topic(ws, content_digest(text.encode())) == text.encode()
    assert (head(ws)["version"], head(ws)["floor"]) == (12, 1)


def test_a_record_that_is_not_the_catalogs_own_is_written_over_once(ws):
    ws.apply(skills=[skill("kept")])
    ws.deployment.topics.write("catalog", b"not a record", key=f"{ws.path} skills kept".encode())
    eventually(lambda: head(ws)["floor"] > 1)
    ws.apply(skills=[skill("later")])
    assert skills_everywhere(ws, ["kept", "later"])
    assert (head(ws)["version"], head(ws)["floor"]) == (4, 3)


def test_tables_restored_from_a_backup_win_over_the_topic(ws):
    ws.apply(skills=[skill("kept")])
    backup = head(ws)
    ws.apply(skills=[skill("later")])
    ws.deployment.sql(
        """WITH gone AS (DELETE FROM catalog.items WHERE workspace = $1 AND name = 'later')
        UPDATE catalog.workspaces SET version = $2, digest = $3 WHERE name = $1""",
        *(ws.path, backup["version"], backup["digest"]),
    )
    eventually(lambda: skills_everywhere(ws, ["kept"]))


def test_lost_topics_are_filled_again(ws):
    ws.apply(skills=[skill("survivor")])
    for topic in ("catalog", "catalog-content"):
        ws.deployment.topics.delete(topic)
    eventually(lambda: head(ws)["floor"] > 1 and skills_everywhere(ws, ["survivor"]), timeout=90)
    eventually(lambda: content_on_topic(ws, content_digest(b"How to survivor.")))


def test_a_new_secret_takes_over_and_the_old_one_can_be_dropped(deploy, workspace_on):
    deployment = deploy(kafka=True, replicas=TWO_CATALOGS, start=False)
    first, second = deployment.replicas
    old, new = deployment.secret, secrets.token_hex(24)
    complete(migrate(deployment.settings(), ["catalog"]))
    ws = workspace_on(deployment)

    def restart(replica, secret):
        replica.kill()
        replica.env["SAYSO_SECRET"] = secret
        replica.start()

    def readable_with_the_new_secret():
        readable = []
        for row in deployment.sql("SELECT item FROM catalog.items WHERE list = 'secrets' ORDER BY name"):
            with suppress(Invalid):
                readable.append(Keyring([new]).unseal(jsontext.loads(row["item"])["sealed"]))
        return readable

    restart(second, f"{old},{new}")
    ws.admin.put("/secrets/a", {"value": "before"})
    restart(first, f"{new},{old}")
    assert readable_with_the_new_secret() == ["before"]
    ws.admin.put("/secrets/b", {"value": "meanwhile"}, via=second)
    assert (readable_with_the_new_secret(), head(ws)["floor"]) == (["before"], 3)

    second.kill()
    deployment.sql("UPDATE catalog.keyrings SET seen_at = seen_at - interval '1 minute'")
    eventually(lambda: readable_with_the_new_secret() == ["before", "meanwhile"])
    restart(first, new)
    assert names(ws.admin.items("/secrets")) == ["a", "b"]
