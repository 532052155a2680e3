import os

import pytest

from sayso.plugins import Plugins
from sayso_agent.models.client import Models
from sayso_agent.tools.call import Resources
from sayso_agent.tools.sender import Tools
from sayso_platform.outbound.egress import Egress
from sayso_platform.outbound.mcp_connections import McpConnections
from tests.outbound.stand_in import Server
from tests.outbound.world import KEYRING

collect_ignore = [] if os.environ.get("SAYSO_TEST_MODEL_URL") else ["test_real_model.py"]


@pytest.fixture
async def egress():
    egress = Egress(["127.0.0.1"])
    yield egress
    await egress.close()


@pytest.fixture
def pauses():
    """The back-offs that `models` would have waited."""
    return []


@pytest.fixture
async def models(egress, pauses):
    async def note(seconds):
        pauses.append(seconds)

    models = Models(egress, KEYRING, sleep=note)
    yield models
    await models.close()


@pytest.fixture
def server(loopback, models):
    return lambda *args, **fields: Server(loopback, models, *args, **fields)


@pytest.fixture
def plugins():
    return Plugins()


@pytest.fixture
def commands():
    return {}


@pytest.fixture
async def tools(egress, plugins, commands):
    mcp = McpConnections(egress, KEYRING, commands, {"it": ["TOKEN"]})
    tools = Tools(Resources(egress, KEYRING, plugins, db=None, mcp=mcp, tokens=None))
    yield tools
    await tools.close()
