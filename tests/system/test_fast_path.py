"""An endpoint answers the same with the fast path as without it."""

import asyncio
from typing import Annotated

import httpx2
import pytest
from fastapi import Depends, Header, Query, Request, Response, routing

from sayso.serialization.wire import Input
from sayso_platform.http.app import make_app
from sayso_platform.http.fast_path import fast_path
from sayso_platform.http.routing import api_router, intake, json_response

JSON = "application/json"
ORDER = '{"itemCount": 2}'


class Order(Input):
    item_count: int


async def method_of(request: Request):
    return request.method


def answer(mark, address, content_type, body):
    router = api_router(None, tag="orders")

    @router.post("/orders/{number}")
    @intake(keyless=True)
    @mark
    async def place(
        number: int,
        order: Order,
        request: Request,
        method: Annotated[str, Depends(method_of)],
        shop: Annotated[str, Query(alias="shopName")],
        wait: Annotated[float, Query(ge=0, le=60)] = 0,
    ) -> Response:
        return json_response([number, order, request.url.path, method, shop, wait])

    async def post():
        transport = httpx2.ASGITransport(make_app([router], lambda: True))
        async with httpx2.AsyncClient(transport=transport, base_url="http://sayso/v1/acme/main/orders") as http:
            return await http.post(address, content=body, headers={"Content-Type": content_type})

    response = asyncio.run(post())
    return response.status_code, response.json() if response.is_success else response.json()["error"]


@pytest.mark.parametrize(
    ("address", "content_type", "body", "status"),
    [
        ("7?shopName=a", JSON, ORDER, 200),
        ("7?shopName=&wait=1.5", JSON, ORDER, 200),
        ("7?shopName=a&shopName=%C3%A9+b&wait=99&wait=2", JSON, ORDER, 200),
        ("7?shopName=a", "application/json; charset=utf-8", ORDER, 200),
        ("7?shopName=a", "application/vnd.shop+json", ORDER, 200),
        pytest.param("7?shopName=a", JSON, ORDER + " " * 20_000, 200, id="large"),
        ("7?shopName=a", "text/json", ORDER, 422),
        ("7", JSON, ORDER, 422),
        ("seven?shopName=a", JSON, ORDER, 422),
        ("7?shopName=a&wait=", JSON, ORDER, 422),
        ("7?shopName=a&wait=61", JSON, '{"itemCount": "two", "colour": 1}', 422),
        ("7?shopName=a", JSON, "", 422),
        ("7?shopName=a", JSON, "null", 422),
        ("7?shopName=a", JSON, "[]", 422),
        ("7?shopName=a", JSON, "{", 422),
    ],
)
def test_the_answer_is_that_of_the_usual_handler(address, content_type, body, status):
    usual = answer(lambda endpoint: endpoint, address, content_type, body)
    assert usual[0] == status
    assert answer(fast_path, address, content_type, body) == usual


def test_a_valid_request_does_not_reach_the_usual_handler(monkeypatch):
    monkeypatch.delattr(routing, "solve_dependencies")
    expected = [7, {"itemCount": 2}, "/v1/acme/main/orders/7", "POST", "a", 0]
    assert answer(fast_path, "7?shopName=a", JSON, ORDER) == (200, expected)


async def takes_a_header(token: Annotated[str, Header()]): ...
async def takes_a_list(names: Annotated[list[str], Query()]): ...
async def takes_two_bodies(first: Order, second: Order): ...
async def takes_a_nested_dependency(value: Annotated[None, Depends(takes_a_header)]): ...
async def takes_another_name(size: Annotated[int, Query(validation_alias="count")] = 0): ...
async def takes_nothing(): ...
def is_not_async(): ...


@pytest.mark.parametrize(
    ("endpoint", "dependencies"),
    [
        (takes_a_header, []),
        (takes_a_list, []),
        (takes_another_name, []),
        (is_not_async, []),
        (takes_two_bodies, []),
        (takes_a_nested_dependency, []),
        (takes_nothing, [Depends(method_of)]),
        (takes_nothing, [Depends(takes_a_header)]),
    ],
)
def test_an_endpoint_that_needs_more_is_refused_when_it_is_declared(endpoint, dependencies):
    with pytest.raises(TypeError, match=endpoint.__name__):
        api_router(None, tag="orders").post("/orders", dependencies=dependencies)(fast_path(endpoint))
