"""Each stated limit, at its edge and past it."""

import io
import json
import socket
import zipfile
from contextlib import suppress

import pytest

from tests.hostile.given import KB, MB, memory_capped
from tests.support import Response, call, propose, say

MARKDOWN, ZIP = {"Content-Type": "text/markdown"}, {"Content-Type": "application/zip"}
HEADER = b"---\nname: big\n---\n"


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def filled(shape, size):
    """`shape(text)`, with as much text as makes its JSON `size` bytes."""
    return shape("x" * (size - len(compact(shape("")))))


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, pieces in {"SKILL.md": [HEADER + b"Do it."], **files}.items():
            with archive.open(f"big/{path}", "w") as file:
                for piece in pieces:
                    file.write(piece)
    return buffer.getvalue()


def imported(ws, body, kind):
    return ws.admin.request("POST", "/skills/import", body, query={"dryRun": "true"}, headers=kind)


def test_a_request_may_be_512_kb(ws):
    ws.agent("bot", say("Done"))

    def start(size):
        body = compact(filled(lambda text: {"agent": "bot", "input": text}, size))
        return ws.admin.request("POST", "/runs", body.encode())

    assert start(512 * KB).status_code == 201
    refused = start(512 * KB + 1)
    assert refused.status_code == 413
    assert "512 KB" in refused.json()["error"]["message"]
    assert len(ws.admin.items("/runs")) == 1


def test_the_workspace_document_may_be_16_mb(ws):
    def apply(name, size):
        return ws.admin.request("PUT", "/catalog", compact({"roles": [{"name": name}]}).encode().ljust(size))

    assert apply("fits", 16 * MB).status_code == 200
    assert apply("too-large", 16 * MB + 1).status_code == 413
    assert [role["name"] for role in ws.admin.get("/catalog")["roles"]] == ["fits"]


@pytest.mark.parametrize("route", ["POST /runs", "PUT /catalog", "POST /skills/import", "POST /sessions"])
def test_a_body_with_no_end_is_refused_before_it_fills_the_memory(ws, route):
    (method, path), [server] = route.split(), ws.deployment.replicas
    head = (
        f"{method} /v1/{ws.path}{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {ws.admin.key}\r\n"
        "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n"
    )
    with memory_capped(ws.deployment, 64 * MB), socket.create_connection(("127.0.0.1", server.port), 60) as connection:
        connection.sendall(head.encode())
        with suppress(ConnectionError):
            for _ in range(150):
                connection.sendall(b"%x\r\n%b\r\n" % (MB, b" " * MB))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_skill_md_may_be_1_mb(ws):
    assert imported(ws, HEADER.ljust(MB, b"x"), MARKDOWN).status_code == 200
    assert imported(ws, HEADER.ljust(MB + 1, b"x"), MARKDOWN).status_code == 413
    assert imported(ws, zipped({"SKILL.md": [HEADER.ljust(MB + 1, b"x")]}), ZIP).status_code == 413


def test_a_skill_may_have_500_files_and_20_mb(ws):
    def of_files(number):
        return zipped({f"{n}.txt": [b"x"] for n in range(number - 1)})

    def of_bytes(size):
        return zipped({"data.txt": [b"x" * (size - len(HEADER + b"Do it."))]})

    bodies = [of_files(500), of_files(501), of_bytes(20 * MB), of_bytes(20 * MB + 1)]
    assert [imported(ws, body, ZIP).status_code for body in bodies] == [200, 413, 200, 413]


def test_what_would_unpack_to_far_more_is_refused_unopened(ws):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}*a{n}]\n" for n in range(12))
    laughs, bomb = f"---\nname: big\na0: &a0 ha\n{aliases}---\nDo it.", zipped({"zeros": [bytes(MB)] * 200})
    with memory_capped(ws.deployment, 64 * MB):
        assert imported(ws, laughs.encode(), MARKDOWN).status_code == 422
        assert imported(ws, bomb, ZIP).status_code == 413


def test_json_and_yaml_may_be_nested_64_deep(ws):
    ws.agent("bot", say("Done"))

    def lists(depth):
        return "[" * depth + "]" * depth

    def start(depth):
        body = f'{{"agent": "bot", "input": "Go", "context": {{"a": {lists(depth - 2)}}}}}'
        return ws.admin.request("POST", "/runs", body.encode(), query={"wait": 30})

    def skill(depth):
        return imported(ws, f"---\nname: deep\nother: {lists(depth - 1)}\n---\nDo it.".encode(), MARKDOWN)

    assert start(64).json()["status"] == "succeeded"
    assert skill(64).status_code == 200
    with memory_capped(ws.deployment, 64 * MB):
        for refused in (start(65), start(200_000), skill(65), skill(200_000)):
            assert refused.status_code == 422
            assert "64" in refused.json()["error"]["message"]


def test_a_calls_input_may_be_256_kb(ws):
    fits, too_large = (filled(lambda text: {"text": text}, size) for size in (256 * KB, 256 * KB + 1))
    note = ws.tool("note")
    ws.chat_agent("bot", call("note", compact(too_large)), call("note", compact(fits)), actions=["note"])

    run = ws.admin.start("bot")
    run.ends("succeeded")

    [refusal] = run.steps("Retry")
    assert refusal["reason"] == "invalid_input"
    assert "256 KB" in refusal["output"]
    assert ws.admin.request("POST", "/invocations", {"action": "note", "input": too_large}).status_code == 413
    assert ws.admin.post("/invocations", {"action": "note", "input": fits}, query={"wait": 30})["status"] == "succeeded"
    assert note.inputs == [fits, fits]


def test_a_plan_may_be_512_kb(ws):
    def plan(size):
        def shape(text):
            return propose({"summary": "Think"}, rationale=text)["calls"][0]["arguments"]

        return call("propose_plan", compact(filled(shape, size)))

    ws.tool("note")
    ws.chat_agent("bot", plan(512 * KB + 1), plan(512 * KB), actions=["note"])

    run = ws.admin.start("bot", planMode=True)
    ws.admin.decide_plan(run.waits_on("plan")["id"])
    run.ends("succeeded")

    [refusal] = run.steps("Retry")
    assert "512 KB" in refusal["output"]
    assert len(ws.admin.items("/agent/plans")) == 1


def test_a_result_is_cut_at_256_kb(ws):
    tool, fits = ws.tool("fetch"), "x" * (256 * KB - 2)

    def result_of(answer):
        tool.answer = answer
        return ws.admin.post("/invocations", {"action": "fetch"}, query={"wait": 30})["output"]

    assert result_of(fits) == fits
    with memory_capped(ws.deployment, 32 * MB):
        for cut in (result_of(fits + "x"), result_of(Response(body=b"x" * 100 * MB))):
            assert "[cut" in cut[-100:]
            assert 250 * KB < len(cut.encode()) <= 256 * KB
