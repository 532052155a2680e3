"""The scripted model, and the model layer's pure rules."""

import json
import re
import subprocess
import sys

import pytest

from sayso_agent.models.attempts import AttemptFailed, pause_after
from sayso_agent.models.capacity import prompt_tokens
from sayso_agent.models.client import Models
from sayso_agent.models.tool_names import escaped, provider_name, unique_id, with_real_names
from sayso_agent.models.turns import ModelError, Prompt
from sayso_domain.catalog.records import ModelRecord
from tests.outbound.world import KEYRING, workspace

TURNS = [{"calls": [{"name": "Run Query", "arguments": {"n": 1}}]}, {"text": "Done."}, {"delaySeconds": 0.01}]
SCRIPTED = ModelRecord(id="1", name="demo", provider="scripted", turns=TURNS)


def turn(models, number, on_text=print):
    # No messages and no tools: a script must not need to read them.
    return models.reply(workspace(), SCRIPTED, Prompt("", None, None, number), on_text)


@pytest.mark.parametrize(
    ("rejected", "said"),
    [((), "a d"), ((0,), "a b d"), ((0, 1), "a b c d"), ((0, 1, 2), "a b c d"), ((1,), "a d")],
)
async def test_a_script_has_another_reply_for_each_rejection(models, rejected, said):
    turns = [{"text": "a", "ifRejected": [{"text": "b"}, {"text": "c"}]}, {"text": "d"}]
    model = ModelRecord(id="1", name="demo", provider="scripted", turns=turns)
    for number, text in enumerate(said.split()):
        prompt = Prompt("", None, None, number, frozenset(turn for turn in rejected if turn < number))
        assert (await models.reply(workspace(), model, prompt, print)).text == text


async def test_a_runs_nth_turn_gets_the_nth_entry(models):
    heard = []
    assert (await turn(models, 1, heard.append)).text == "Done."
    assert heard == ["Done."]
    assert [(call.name, call.arguments) for call in (await turn(models, 0)).calls] == [("Run Query", '{"n":1}')]
    with pytest.raises(ModelError, match=r"'demo' has run out: it has 3 turn.*needs turn 4"):
        await turn(models, 3)
    assert await models.mint_client_secret(workspace(), SCRIPTED, {}) is None


async def test_a_script_yields_only_for_a_delay(models):
    with pytest.raises(StopIteration):
        turn(models, 0).send(None)
    delayed = turn(models, 2)
    assert not delayed.send(None).done()
    delayed.close()


def test_no_sdk_is_imported_until_it_is_used():
    code = "import sys, sayso_agent.models.client, sayso_agent.tools.sender; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded & {"pydantic_ai", "openai", "anthropic", "google.genai", "mcp", "a2a"} == set()


@pytest.mark.parametrize("provider", ["openai", "google"])
def test_spellings_fit_and_differ(provider):
    names = ["Run Query", "Run.Query", "Run_Query", "退款", "查询", "", "x" * 64, "x" * 65, "x" * 200, "1st", "a\n"]
    names.append(provider_name("Run Query", provider))
    spelled = [provider_name(name, provider) for name in names]
    assert len(set(spelled)) == len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) for name in spelled)
    assert (spelled[2], spelled[6], spelled[9] == "1st") == ("Run_Query", "x" * 64, provider != "google")


def test_a_spelling_in_a_plan_becomes_the_name_but_an_actions_input_is_left_alone():
    names = {provider_name('Say "hi"', "openai"): 'Say "hi"'}
    plan = json.dumps({"steps": [{"capability": name} for name in (*names, "other")]})
    steps = json.loads(with_real_names("propose_plan", plan, names))["steps"]
    assert steps == [{"capability": 'Say "hi"'}, {"capability": "other"}]
    assert with_real_names("refund", plan, names) == plan


def test_ids_are_kept_unless_taken_or_unfit():
    taken = set()
    wanted = ["a", "sayso_2", "a", "", "f.x:0"]
    assert [unique_id(one, taken) for one in wanted] == ["a", "sayso_2", "sayso_3", "sayso_4", "sayso_5"]


@pytest.mark.parametrize(
    ("written", "kept"),
    [('"é\\n"', '"é\\n"'), ('"\x00"', r'"\u0000"'), ('"\\\\\ud800"', r'"\\\ud800"'), ('"\\\x00"', r'"\u0000"')],
    ids=ascii,
)
def test_unstorable_arguments_become_escapes(written, kept):
    assert escaped(written) == kept


@pytest.mark.parametrize(
    ("is_transient", "retry_after", "made", "pause"),
    [(True, None, 1, 0.5), (True, None, 5, 8), (True, 30, 1, 30), (True, 3600, 1, None), (False, 1, 1, None)],
)
def test_back_off(is_transient, retry_after, made, pause):
    assert pause_after(AttemptFailed("", is_transient=is_transient, retry_after=retry_after), made, 0) == pause


@pytest.mark.parametrize(
    ("provider", "name", "fields", "tokens"),
    [
        ("openai", "gpt-4o-2024-08-06", {}, 128_000 - 4096),
        ("openai", "gpt-4o", {"base_url": "https://gateway.example/v1", "max_output_tokens": 100}, 127_900),
        ("openai", "gpt-4o", {"context_tokens": 8000}, 6000),
        ("openai", "gpt-4", {}, 8192 - 2048),
        ("openai-responses", "gpt-5", {}, 272_000 - 4096),
        ("openai", "claude-haiku-4-5", {"base_url": "https://gateway.example/v1"}, 200_000 - 4096),
        ("anthropic", "claude-sonnet-4-5", {}, 168_000),
        ("google", "gemini-2.5-pro", {}, 1_000_000 - 4096),
        ("openai", "our-own", {"base_url": "https://gateway.example/v1"}, None),
        ("ollama", "gpt-oss-20b", {"base_url": "http://ollama.example/v1"}, None),
    ],
)
async def test_a_prompt_may_fill_the_models_window_less_its_reply(provider, name, fields, tokens):
    assert await prompt_tokens(ModelRecord(id="1", name="m", provider=provider, model=name, **fields)) == tokens


async def test_a_workspace_that_the_operator_did_not_list_cannot_spend_the_shared_key(egress):
    models = Models(egress, KEYRING, operator_keys={"openai": "shared"}, key_workspaces=["acme/ops"])
    model = ModelRecord(id="m", name="m", provider="openai", model="any")

    assert models._key(workspace("acme/ops"), model) == "shared"
    with pytest.raises(ModelError, match="add acme/other to SAYSO_MODEL_KEY_WORKSPACES"):
        models._key(workspace("acme/other"), model)
