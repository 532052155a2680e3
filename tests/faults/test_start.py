"""A process that cannot work says why in one line, and exits."""

from sayso.runtime.schema import migrate
from sayso.settings import Settings
from tests.support import databases, free_port
from tests.support.background import complete


def refusal(deployment, *services, **env):
    done = deployment.cli("serve", *services, "--port", str(free_port()), env=env)
    assert (done.returncode != 0, done.stdout) == (True, "")
    [line] = done.stderr.splitlines()
    return line


def test_postgres_out_of_reach(site):
    line = refusal(site, "audit", SAYSO_DATABASE_URL=f"postgresql://ana:hunter2@127.0.0.1:{free_port()}/sayso")
    assert "SAYSO_DATABASE_URL" in line
    assert "hunter2" not in line


def test_kafka_out_of_reach(site):
    assert "SAYSO_KAFKA" in refusal(site, "audit", SAYSO_KAFKA=f"127.0.0.1:{free_port()}")


def test_topics_that_were_never_made(site):
    assert "Run `sayso migrate`" in refusal(site, "audit", SAYSO_TOPIC_PREFIX=f"{site.topic_prefix}-other")


def test_a_schema_that_is_too_old(site, database_url):
    complete(migrate(Settings(database_url=database_url), ["audit"]))
    databases.sql(database_url, "UPDATE audit.alembic_version SET version_num = '0000'")
    line = refusal(site, "audit", SAYSO_DATABASE_URL=database_url)
    assert "at revision 0000" in line
    assert "Run `sayso migrate`" in line


def test_a_second_process_with_local_delivery(local):
    local.start()
    assert "To run several, set SAYSO_KAFKA" in refusal(local)
    local.replicas[0].wait_until_ready()
