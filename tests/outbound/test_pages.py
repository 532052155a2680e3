"""The examples of docs/models.md and docs/tools.md."""

import re
from pathlib import Path

import pytest
import yaml

import sayso.plugins
from sayso.catalog.document import Document
from sayso_agent.models.turns import Prompt
from sayso_agent.tools.outcomes import Outcome
from tests.outbound.world import CONTEXT, workspace


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (Path(__file__).parents[2] / "docs" / page).read_text(), re.S)[1]


@pytest.fixture
def plugins(plugins, monkeypatch):
    monkeypatch.setattr(sayso.plugins, "registered", plugins)
    return plugins


async def test_the_scripted_model_calls_the_python_action(models, tools):
    exec(example("tools.md", "python"), {})
    model = Document.model_validate(yaml.safe_load(example("models.md", "yaml"))).models[-1]
    actions = {it.name: it for it in Document.model_validate(yaml.safe_load(example("tools.md", "yaml"))).actions}
    [call] = (await models.reply(workspace(), model, Prompt("", [], [], 0), print)).calls
    outcome = await tools.send(workspace(), actions[call.name], yaml.safe_load(call.arguments), CONTEXT)
    assert outcome == Outcome("succeeded", {"order": "A-17", "by": "ana", "receipt": "key-1"})
