"""The scripted model and tools, checked with the clients that sayso reaches them with."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from openai import OpenAI

from tests.support import HANG_UP, ChatModel, Latch, Response, call, say, together
from tests.support.deployment import http


@pytest.mark.parametrize("stream", [False, True])
def test_the_chat_model_follows_its_script(loopback, stream):
    model = ChatModel(loopback, together(call("look_up", order="A1"), call("refund", "{broken")), say("All is  well"))
    completions = OpenAI(base_url=model.url, api_key="none", http_client=http).chat.completions

    def ask(*messages):
        if not stream:
            return completions.create(model="m", messages=messages).choices[0].message
        with completions.stream(model="m", messages=messages) as chunks:
            return chunks.get_final_completion().choices[0].message

    question = {"role": "user", "content": "Refund A1"}
    calls = ask(question).tool_calls
    result = {"role": "tool", "tool_call_id": calls[0].id, "content": "found"}
    reply = ask(question, {"role": "assistant", "content": None}, result)

    assert [(c.function.name, c.function.arguments) for c in calls] == [
        ("look_up", '{"order": "A1"}'),
        ("refund", "{broken"),
    ]
    assert reply.content == "All is  well"
    assert [prompt.results for prompt in model.prompts] == [[], ["found"]]


def test_an_endpoint_records_a_call_before_it_answers(loopback):
    latch = Latch(Response(409, {"late": True}))
    endpoint = loopback.endpoint(latch)
    with ThreadPoolExecutor() as threads:
        pending = threads.submit(http.post, f"{endpoint.url}/a%2Fb", json={"n": 1})
        latch.wait_for_callers()
        recorded = [(request.path, request.input) for request in endpoint.requests]
        latch.open()
    assert recorded == [("/a%2Fb", {"n": 1})]
    assert (pending.result().status_code, pending.result().json()) == (409, {"late": True})


def test_an_endpoint_can_hang_up(loopback):
    endpoint = loopback.endpoint(HANG_UP)
    with pytest.raises(httpx2.TransportError):
        http.get(f"{endpoint.url}?n=1")
    assert endpoint.inputs == [{"n": "1"}]
