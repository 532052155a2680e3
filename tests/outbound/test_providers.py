import json
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from sayso.errors import Invalid
from sayso.serialization import jsontext
from sayso_agent.models.tool_names import provider_name
from sayso_agent.models.turns import Call, ModelError, Reply, Result, Text, UserMessage
from tests.outbound.stand_in import KEY, LOOK, NAMES, PROMPT
from tests.outbound.wire import SIGNATURE, error, stream
from tests.outbound.world import workspace
from tests.support.loopback import HANG_UP, Latch

pytestmark = pytest.mark.slow  # The providers' SDKs take seconds to import.

STORED = TypeAdapter(Reply)

every_provider = pytest.mark.parametrize("provider", NAMES)


def after(prompt, reply):
    """The next prompt, once the reply has been stored and read again."""
    reply = STORED.validate_python(json.loads(STORED.dump_json(reply)))
    results = [Result(call, f"Result {prompt.turn}.{n}") for n, call in enumerate(reply.calls)]
    return replace(prompt, messages=[*prompt.messages, reply, *results], turn=prompt.turn + 1)


def conversation(request):
    return next(request.json[key] for key in ("messages", "input", "contents") if key in request.json)


def found(value, *keys):
    """Every value under one of the keys, at any depth."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [hit for key, item in items for hit in ([item] if key in keys else found(item, *keys))]


@every_provider
async def test_a_reply_streams_and_has_its_calls_tokens_and_cost(server, provider):
    served = server(provider)
    reply = await served.ask()
    assert (reply.text, served.heard, reply.cut_off) == ("Let me look.", ["Let", " me look."], False)
    assert [(call.name, json.loads(call.arguments)) for call in reply.calls] == [("look", {"q": "é"})]
    assert (reply.input_tokens, reply.output_tokens) == (100, 20)
    assert 0 < reply.cost < 0.001
    [request] = served.requests
    assert b"Be brief." in request.body and b"Hello." in request.body
    assert False not in found(request.json["tools"], "additionalProperties")
    assert {KEY, f"Bearer {KEY}"} & set(request.headers.values())


@pytest.mark.parametrize("provider", ["ollama", "vllm"])
async def test_local_servers_speak_chat_completions_and_need_no_key(server, provider):
    served = server(provider, stream(provider, broken=True), stream(provider), api_key=None)
    assert (await served.ask()).text == "Let me look."
    assert [(it.path, it.headers.get("Authorization")) for it in served.requests] == [("/chat/completions", None)] * 2


@pytest.mark.parametrize("provider", ["openai-responses", "anthropic", "google"])
async def test_a_signature_survives_storage(server, provider):
    served = server(provider, thinking="low")
    reply = await served.ask()
    assert (reply.parts[0].kind, reply.parts[0].text) == ("thinking", "Hmm.")
    await served.ask(after(PROMPT, reply))
    assert found(served.requests[1].json, "signature", "encrypted_content", "thoughtSignature") == [SIGNATURE]


async def test_a_reply_stored_by_the_first_release_is_still_understood(server):
    thought = {"kind": "thinking", "text": "Hmm.", "echo": {"provider": "anthropic", "signature": SIGNATURE}}
    call = {"kind": "call", "id": "toolu_1", "name": "look", "arguments": "{}", "echo": {"fromALaterRelease": 1}}
    reply = STORED.validate_python({"parts": [thought, call], "echo": {"provider": "anthropic"}})
    served = server("anthropic")
    await served.ask(after(PROMPT, reply))
    assert found(served.requests[0].json, "signature") == [SIGNATURE]


@every_provider
async def test_each_request_starts_with_the_one_before(server, provider):
    served, prompt = server(provider), PROMPT
    for _ in range(3):
        prompt = after(prompt, await served.ask(prompt))
    second, third = served.requests[1:]
    assert conversation(third)[: len(conversation(second))] == conversation(second)
    differing = [key for key, value in third.json.items() if value != second.json[key]]
    assert differing in (["messages"], ["input"], ["contents"])
    assert provider != "anthropic" or found(third.json, "cache_control")


@every_provider
async def test_names_are_spelled_for_the_provider_and_back(server, provider):
    spelled = provider_name("Run Query", provider)
    served = server(provider, stream(provider, tool=spelled))
    prompt = replace(PROMPT, tools=[replace(LOOK, name="Run Query")])
    reply = await served.ask(prompt)
    assert [call.name for call in reply.calls] == ["Run Query"]
    # The run has lost the tool since, but its history still names it.
    assert (await served.ask(replace(after(prompt, reply), tools=[LOOK]))).calls[0].name == "Run Query"
    assert found(served.requests[0].json["tools"], "name") == [spelled]
    assert set(found(conversation(served.requests[1]), "name")) == {spelled}


@every_provider
async def test_repeated_ids_and_broken_arguments_are_repaired_on_the_way_out(server, provider):
    broken = ['{"q": ', "[]", "[" * 5000, '{"q": "\\ud800"}', '{"q": "\\u0000"}']
    calls = [Call(id="same", name="look", arguments=text) for text in broken]
    served = server(provider)
    await served.ask(after(PROMPT, Reply(parts=[*calls, Call(id="", name="look", arguments="{}")])))
    sent = conversation(served.requests[0])
    ids = found(sent, "id", "tool_call_id", "call_id", "tool_use_id")
    assert len(set(ids)) == 6 and ids[:6] == ids[6:]
    arguments = [json.loads(it) if isinstance(it, str) else it for it in found(sent, "arguments", "input", "args")]
    assert arguments == [*({"INVALID_JSON": text} for text in broken), {}]


@every_provider
@pytest.mark.parametrize("odd", ["\x00", "\ud800"], ids=ascii)
async def test_unstorable_text_is_replaced_but_such_arguments_stay_refusable(server, provider, odd):
    arguments = json.dumps({"q": odd}, ensure_ascii=False)
    served = server(provider, stream(provider, f"Odd{odd}.", arguments=arguments))
    reply = await served.ask()
    assert reply.text == "".join(served.heard) == "Odd\ufffd."
    assert json.loads(reply.calls[0].arguments) == {"q": odd}
    with pytest.raises(Invalid):
        jsontext.parse(reply.calls[0].arguments)
    await served.ask(after(PROMPT, reply))


@every_provider
async def test_a_reply_cut_off_by_the_token_limit_says_so(server, provider):
    served = server(provider, stream(provider, cut_off=True), max_output_tokens=77)
    assert (await served.ask()).cut_off
    limits = "max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"
    assert found(served.requests[0].json, *limits) == [77]


@every_provider
async def test_errors_that_can_pass_are_retried(server, pauses, provider):
    troubles = error(provider, 429, "Slow down", retry_after="17"), error(provider, 503, "Busy"), HANG_UP
    served = server(provider, *troubles, stream(provider, broken=True), stream(provider))
    assert (await served.ask()).text == "Let me look."
    assert len(served.requests) == 5
    assert pauses[0] == 17 and pauses[1] < pauses[2] < pauses[3]


async def test_an_overload_in_the_middle_of_a_stream_is_retried(server):
    overloaded = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    served = server("anthropic", stream("anthropic", broken=True, then=[overloaded]), stream("anthropic"))
    assert (await served.ask()).text == "Let me look."
    assert len(served.requests) == 2


async def test_retries_end_and_name_the_cause(server):
    served = server("openai", error("openai", 500, "Out of order"))
    with pytest.raises(ModelError, match=r"failed 6 times: HTTP 500.*Out of order"):
        await served.ask()
    assert len(served.requests) == 6
    with pytest.raises(ModelError, match=r"failed 6 times: no reply within 0\.05 s"):
        await server("openai", Latch(), timeout_seconds=0.05).ask()


@every_provider
@pytest.mark.parametrize("status", [400, 401])
async def test_other_errors_fail_at_once_without_the_key(server, provider, status):
    served = server(provider, error(provider, status, f"Not with {KEY}"))
    with pytest.raises(ModelError, match=rf"HTTP {status}.*Not with \[secret\]") as raised:
        await served.ask()
    assert KEY not in str(raised.value) and len(served.requests) == 1


@pytest.mark.parametrize("provider", [*NAMES, "ollama", "vllm"])
async def test_nothing_of_the_operators_environment_is_sent(server, loopback, monkeypatch, provider):
    elsewhere = loopback.endpoint()
    for name in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI", "GOOGLE_GEMINI", "OLLAMA", "VLLM"):
        for suffix in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID", "CLOUD_PROJECT"):
            monkeypatch.setenv(f"{name}_{suffix}", "OPERATOR")
        monkeypatch.setenv(f"{name}_CUSTOM_HEADERS", "X-Gateway: OPERATOR\nAuthorization: Bearer OPERATOR")
        monkeypatch.setenv(f"{name}_BASE_URL", elsewhere.url)
    for served in (server(provider), server(provider, api_key=None)):
        await served.ask()
        assert "OPERATOR" not in repr(served.requests)
    assert elsewhere.requests == []


@every_provider
async def test_a_blocked_address_is_not_tried_again(server, pauses, provider):
    with pytest.raises(ModelError, match="SAYSO_ALLOWED_HOSTS"):
        await server(provider, base_url="http://127.0.0.2:1/v1").ask()
    assert pauses == []


@every_provider
async def test_an_empty_turn_in_the_history_is_left_out(server, provider):
    served = server(provider)
    await served.ask(
        replace(PROMPT, messages=[UserMessage("Hello."), Reply(parts=[Text(text="")]), UserMessage("Go on.")])
    )
    assert set(found(conversation(served.requests[0]), "role")) <= {"system", "developer", "user"}


async def test_a_model_that_needs_the_responses_api_says_so(server):
    with pytest.raises(ModelError, match="Use the provider `openai-responses`"):
        await server("openai", model=NAMES["openai-responses"]).ask()


async def test_a_secret_that_is_not_set_is_named(server):
    with pytest.raises(ModelError, match="'other' is not set"):
        await server("openai", api_key={"secret": "other"}).ask()


async def test_a_realtime_client_secret_is_minted_with_the_models_key(server, models):
    minted = {"value": "ek_1", "expires_at": 1_900_000_000}
    served = server("openai", error("openai", 503, "Busy"), minted | {"session": {}}, error("openai", 401, KEY))
    mint = lambda: models.mint_client_secret(workspace(key=KEY), served.model, {"instructions": "Hi."})  # noqa: E731
    assert await mint() == minted
    request = served.requests[-1]
    assert (request.path, request.headers["Authorization"]) == ("/realtime/client_secrets", f"Bearer {KEY}")
    assert request.json == {"session": {"type": "realtime", "model": "gpt-4.1", "instructions": "Hi."}}
    with pytest.raises(ModelError, match=r"HTTP 401.*\[secret\]"):
        await mint()


@every_provider
async def test_blank_results_and_texts_are_not_sent_blank(server, provider):
    calls = [Call(id=f"c{n}", name="look", arguments="{}") for n in range(2)]
    messages = [
        UserMessage(" "),
        Reply(parts=[Text(text="\n\n"), *calls]),
        Result(calls[0], ""),
        Result(calls[1], "\n", True),
    ]
    served = server(provider)
    await served.ask(replace(PROMPT, messages=messages))
    assert served.requests[0].body.count(b"no output") == 2


@pytest.mark.parametrize("provider", [*NAMES, "ollama", "vllm"])
async def test_a_long_decimal_reaches_the_gate_as_it_was_written(server, provider):
    written = '{"q": [2.123456789012345678, 1e-400]}'
    answer = stream(provider, arguments='{"q": [0.25, 0.5]}')
    answer = replace(answer, body=answer.body.replace("0.25, 0.5", "2.123456789012345678, 1e-400"))
    assert [call.arguments for call in (await server(provider, answer).ask()).calls] == [written]


@pytest.mark.parametrize(
    ("fields", "most"),
    [
        ({"model": "claude-sonnet-4-5"}, 8192),
        ({"model": "claude-sonnet-4-5", "thinking": "low"}, 32_000),
        ({"model": "claude-sonnet-5-5"}, 32_000),
        ({"model": "claude-opus-5"}, 32_000),
    ],
)
async def test_a_claude_that_thinks_has_room_for_it(server, fields, most):
    served = server("anthropic", **fields)
    await served.ask()
    assert served.requests[0].json["max_tokens"] == most


@pytest.mark.parametrize("thinking", [None, "low"])
async def test_thinking_from_before_a_change_of_tools_costs_no_second_request(server, thinking):
    served = server("anthropic", thinking=thinking)
    prompt = replace(after(PROMPT, await served.ask()), tools=[LOOK, replace(LOOK, name="more")])
    await served.ask(after(prompt, await served.ask(prompt)))
    assert len(served.requests) == 3
    assert found(served.requests[2].json, "effort") == ([thinking] if thinking else [])


@pytest.mark.parametrize(
    ("provider", "model", "sent"),
    [
        ("ollama", "qwen3", "low"),
        ("ollama", "gpt-oss:20b", "low"),
        ("vllm", "openai/gpt-oss-20b", "low"),
        ("openai", "qwen3", "low"),
        ("openai", "o3", "low"),
        ("openai", "gpt-4.1", None),
    ],
)
async def test_thinking_is_sent_to_open_models(server, provider, model, sent):
    for thinking, expected in (("low", sent), (None, None)):
        served = server(provider, model=model, thinking=thinking)
        await served.ask()
        assert served.requests[0].json.get("reasoning_effort") == expected


async def test_a_model_that_cannot_think_is_asked_to_only_once(server):
    refusal = error("ollama", 400, '"llama3.2" does not support thinking')
    served = server("ollama", refusal, stream("ollama"), model="llama3.2", thinking="high")
    await served.ask()
    await served.ask()
    assert [request.json.get("reasoning_effort") for request in served.requests] == ["high", None, None]


@pytest.mark.parametrize(("provider", "most"), [("openai", 128), ("openai-responses", 128), ("google", 512)])
async def test_too_many_tools_are_named_as_the_cause(server, provider, most):
    tools = [replace(LOOK, name=f"tool{n}") for n in range(most + 1)]
    await server(provider).ask(replace(PROMPT, tools=tools[:most]))
    with pytest.raises(
        ModelError, match=f"has {most + 1} tools.* takes {most} at most. Lower the agent's `maxListedTools`"
    ):
        await server(provider).ask(replace(PROMPT, tools=tools))


async def test_a_prompt_that_does_not_fit_names_the_setting(server):
    with pytest.raises(ModelError, match="contextTokens"):
        await server("anthropic", error("anthropic", 400, "prompt is too long: 210000 tokens > 200000 maximum")).ask()
