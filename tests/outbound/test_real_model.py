"""Collected only if SAYSO_TEST_MODEL_URL gives a Chat Completions server. It asserts shape, not content."""

import os
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from sayso.serialization import jsontext
from sayso_agent.models.client import Models
from sayso_agent.models.turns import Prompt, Result, ToolDefinition, UserMessage
from sayso_domain.catalog.records import ModelRecord
from sayso_platform.outbound.egress import Egress
from tests.outbound.world import KEYRING, workspace


@pytest.mark.timeout(900)
async def test_a_real_model_calls_a_tool_and_takes_its_result():
    url, name = os.environ["SAYSO_TEST_MODEL_URL"], os.environ.get("SAYSO_TEST_MODEL", "local")
    model = ModelRecord(id="1", name="real", provider="openai", model=name, base_url=url, max_output_tokens=512)
    schema = {"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]}
    tool = ToolDefinition("order_status", "Gives the status of an order.", schema)
    prompt = Prompt("Use the tool to answer.", [UserMessage("What is the status of order A-17?")], [tool], 0)
    models = Models(egress := Egress([urlsplit(url).hostname]), KEYRING)
    try:
        first = await models.reply(workspace(), model, prompt, print)
        assert first.calls and first.input_tokens and first.output_tokens, first
        assert (first.calls[0].name, list(jsontext.parse(first.calls[0].arguments))) == ("order_status", ["order"])
        messages = [*prompt.messages, first, *(Result(call, "shipped") for call in first.calls)]
        second = await models.reply(workspace(), model, replace(prompt, messages=messages, turn=1), print)
        print(first, second, sep="\n")
        assert second.text or second.calls
    finally:
        await egress.close()
