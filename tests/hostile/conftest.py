import pytest

from tests.hostile.given import ONE_PROCESS
from tests.support import Deployment, databases


@pytest.fixture(scope="module")
def lone(postgres, kafka, tmp_path_factory):
    """One process on Kafka, with room for two runs, whose tables and topics only this module's tests fill."""
    url, logs = databases.create_database(postgres.url), tmp_path_factory.mktemp("lone")
    env = {"SAYSO_MAX_RUNS": "2", "SAYSO_KAFKA_PARTITIONS": "2"}
    with Deployment(url, logs, kafka=kafka, replicas=ONE_PROCESS, env=env) as deployment:
        yield deployment


@pytest.fixture
def lone_ws(lone, workspace_on):
    """With the user `robot`, who may start runs over Kafka."""
    ws = workspace_on(lone)
    ws.apply(users=[{"name": "robot", "viaKafka": True}])
    return ws
