"""The examples of docs/models.md and docs/tools.md."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

import sayso.plugins
from sayso.catalog.document import Document
from sayso_agent.models.turns import Prompt
from sayso_agent.tools.outcomes import Outcome
from tests.cli.processes import environment, serving
from tests.outbound.world import CONTEXT, workspace
from tests.support import ChatModel, free_port, say


def example(page, language, nth=0):
    return re.findall(f"```{language}\n(.*?)```", (Path(__file__).parents[2] / "docs" / page).read_text(), re.S)[nth]


@pytest.fixture
def plugins(plugins, monkeypatch):
    monkeypatch.setattr(sayso.plugins, "registered", plugins)
    return plugins


def test_the_commands_reach_a_local_model(tmp_path, loopback):
    model, port = ChatModel(loopback, say("I can plan.")), free_port()
    up = example("models.md", "sh").strip().replace("http://127.0.0.1:11434/v1", model.url)
    run = example("models.md", "sh", 1).replace("8700", str(port))
    with serving(f"exec {up} --port {port}", tmp_path):
        done = subprocess.run(["bash", "-ec", run], cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0 and "I can plan." in done.stdout, done.stdout + done.stderr


async def test_the_scripted_model_calls_the_python_action(models, tools):
    exec(example("tools.md", "python"), {})
    model = Document.model_validate(yaml.safe_load(example("models.md", "yaml"))).models[-1]
    actions = {it.name: it for it in Document.model_validate(yaml.safe_load(example("tools.md", "yaml"))).actions}
    [call] = (await models.reply(workspace(), model, Prompt("", [], [], 0), print)).calls
    outcome = await tools.send(workspace(), actions[call.name], yaml.safe_load(call.arguments), CONTEXT)
    assert outcome == Outcome("succeeded", {"order": "A-17", "by": "ana", "receipt": "key-1"})
