"""What the client sends again, against a transport that fails on cue."""

import json

import httpx2
import pytest

import sayso
from sayso import errors

RUN = {"id": "r", "version": 1, "user": "ana", "status": "queued", "createdAt": "2026-01-01T00:00:00Z"}
KEY = {"id": "k", "user": "ana", "key": "sayso_new", "createdAt": "2026-01-01T00:00:00Z"}


def meeting(*answers, patience=30):
    answers, requests = list(answers), []

    def answer(request):
        requests.append(request)
        if isinstance(given := answers.pop(0), Exception):
            raise given
        return given

    http = httpx2.Client(transport=httpx2.MockTransport(answer))
    return sayso.Client("http://127.0.0.1/v1/acme/shop", "sayso_key", patience=patience, http=http), requests


def refusal(status, **headers):
    return httpx2.Response(status, json={"error": {"code": "why", "message": "No."}, "requestId": "1"}, headers=headers)


def test_a_start_is_repeated_with_one_request_id():
    client, requests = meeting(refusal(503), httpx2.ReadError("lost"), httpx2.Response(201, json=RUN))
    assert client.runs.start("bot", "Hi").id == "r"
    assert len(requests) == 3 and len({json.loads(request.content)["requestId"] for request in requests}) == 1


def test_a_key_is_asked_for_again_only_if_none_can_have_been_made():
    assert meeting(refusal(429), httpx2.Response(201, json=KEY))[0].keys.create("ana").key == "sayso_new"
    for doubt in (refusal(503), httpx2.Response(504), httpx2.ReadError("lost")):
        with pytest.raises(errors.Unavailable):
            meeting(doubt)[0].keys.create("ana")


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (refusal(401), errors.Unauthenticated),
        (refusal(403), errors.Forbidden),
        (httpx2.Response(413, text="<html>"), errors.TooLarge),
        (refusal(429, **{"Retry-After": "3600"}), errors.TooManyRequests),
        (refusal(500), errors.SaysoError),
        (httpx2.Response(200, text="<html>"), errors.SaysoError),
        (httpx2.ConnectError("refused"), errors.Unavailable),
    ],
)
def test_what_waiting_will_not_fix_is_raised_at_once(answer, error):
    with pytest.raises(errors.SaysoError) as raised:
        meeting(answer)[0].runs.get("r")
    assert type(raised.value) is error


def test_a_broken_stream_is_taken_up_after_its_last_event():
    def stream(id, status):
        text = f"event: novel\ndata: 1\n\nid: {id}\nevent: run\ndata: {json.dumps(RUN | {'status': status})}\n\n"
        return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})

    client, requests = meeting(stream(7, "running"), httpx2.ConnectError("restarting"), stream(8, "succeeded"))
    assert [run.status for run in client.runs.events("r")] == ["running", "succeeded"]
    assert [request.headers.get("Last-Event-ID") for request in requests] == [None, "7", "7"]
