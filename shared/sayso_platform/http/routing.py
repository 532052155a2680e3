"""Routes under /v1/{org}/{workspace}. The key is checked first, and then the body is read, within its limit."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json

from sayso import limits
from sayso.errors import Forbidden, Invalid, NotFound, TooLarge, TooManyRequests, Unauthenticated
from sayso.serialization import jsontext
from sayso.serialization.wire import ErrorBody
from sayso_domain.catalog.records import KeyRecord, UserRecord, key_hash
from sayso_domain.catalog.workspace import Workspace
from sayso_domain.ids import is_id, utcnow
from sayso_domain.rules.access import must_not_be_read_only
from sayso_platform.http.fast_path import with_fast_path
from sayso_platform.http.scopes import UNDECLARED, RouteScopes
from sayso_platform.http.unknown_query import IGNORED_HEADER, QueryRules
from sayso_platform.service import Runtime

F = TypeVar("F", bound=Callable[..., Any])

_LARGE_BODY_BYTES = 100 * limits.KB


@dataclass(frozen=True)
class Identity:
    workspace: Workspace
    user: UserRecord
    key: KeyRecord

    def must_be_admin(self, to: str) -> None:
        if not self.user.admin:
            raise Forbidden(f"Only an admin may {to}.")


async def _caller_of(request: Request) -> Identity:
    identity: Identity = request.scope["identity"]
    return identity


Caller = Annotated[Identity, Depends(_caller_of)]


@dataclass(frozen=True)
class _Intake:
    most_bytes: int = limits.REQUEST_BYTES
    raw: bool = False
    keyless: bool = False
    for_readers: bool = False
    model: type[BaseModel] | None = None
    strict: bool = False


def intake(
    *,
    most_bytes: int = limits.REQUEST_BYTES,
    raw: bool = False,
    keyless: bool = False,
    for_readers: bool = False,
    model: type[BaseModel] | None = None,
    strict: bool = False,
) -> Callable[[F], F]:
    """Goes below a route's decorator. A `raw` body is not JSON, and is read with `await request.body()`.

    A read-only user is refused everything but a GET, unless the route is `for_readers`.

    Name the body's `model` if it can hold thousands of items. A large body is then validated in a thread, where
    FastAPI would validate it on the event loop.

    A write that acts on everything unless it is narrowed must be `strict`. It then refuses any parameter or body that
    it does not take, since that was probably meant to narrow it.
    """

    def mark(endpoint: F) -> F:
        endpoint.intake = _Intake(most_bytes, raw, keyless, for_readers, model, strict)  # type: ignore[attr-defined]
        return endpoint

    return mark


def is_keyless(route: APIRoute) -> bool:
    rules: _Intake = getattr(route.endpoint, "intake", _Intake())
    return rules.keyless


def api_router(runtime: Runtime, *, tag: str, fresh_reads: bool = False, scopes: RouteScopes = UNDECLARED) -> APIRouter:
    """Every write, and with `fresh_reads` every read, sees all catalog changes that were answered before it.

    `scopes` holds for each route that does not declare its own with `for_scopes`.
    """

    class Route(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            answer = with_fast_path(self, super().get_route_handler())
            rules: _Intake = getattr(self.endpoint, "intake", _Intake())
            route_scopes: RouteScopes = getattr(self.endpoint, "scopes", scopes)
            query_rules = QueryRules(self, strict=rules.strict)

            async def admit(arrived: Request) -> Response:
                request = _ReadRequest(arrived.scope, arrived.receive)
                writes = request.method != "GET"
                if not rules.keyless:
                    identity = await _authenticate(runtime, request, fresh=writes or fresh_reads)
                    route_scopes.check(identity.key, request.method, request.path_params.get("agent"))
                    if writes and not rules.for_readers:
                        must_not_be_read_only(identity.user)
                    request.scope["identity"] = identity
                if "\0" in request.scope["path"] or b"%00" in request.scope["query_string"]:
                    raise Invalid("An address may not hold the NUL character.")
                ignored = request.scope["query_string"] and query_rules.ignored(request.query_params.items())
                if writes:
                    await _read_body(request, rules)
                    if rules.strict and self.body_field is None and await request.json():
                        raise Invalid("This route takes no body. Give its parameters in the query string.")
                response = await answer(request)
                if ignored:
                    response.headers[IGNORED_HEADER] = ignored
                return response

            return admit

    return APIRouter(
        prefix="/v1/{org}/{workspace}",
        route_class=Route,
        tags=[tag],
        responses={"4XX": {"model": ErrorBody, "description": "Refused"}, 503: {"model": ErrorBody}},
    )


def workspace_name(request: Request) -> str:
    return f"{request.path_params['org']}/{request.path_params['workspace']}"


async def _authenticate(runtime: Runtime, request: Request, *, fresh: bool) -> Identity:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (key := key.strip()).startswith("sayso_"):
        raise Unauthenticated("Send a key as `Authorization: Bearer sayso_…`.")
    name, hashed = workspace_name(request), key_hash(key)
    identity = None if fresh else _identify(runtime.catalog.current(name), hashed)
    # An unknown key may have been created a moment ago.
    if (identity := identity or _identify(await runtime.catalog.fresh(name), hashed)) is None:
        raise Unauthenticated("The key is unknown in this workspace, revoked or expired, or its user is disabled.")
    if not runtime.rates.admits(identity.workspace):
        raise TooManyRequests("The workspace is past its maxRequestsPerSecond.")
    return identity


def _identify(workspace: Workspace | None, hashed: str) -> Identity | None:
    if not workspace or not (key := workspace.keys_by_hash.get(hashed)):
        return None
    user = workspace.active_user(key.user_id)
    return Identity(workspace, user, key) if user and not (key.expires_at and key.expires_at <= utcnow()) else None


class _ReadRequest(Request):
    """Gives FastAPI the body that has already been read and parsed."""

    content = b""
    parsed: Any = None

    async def body(self) -> bytes:
        return self.content

    async def json(self) -> Any:
        return self.parsed


async def read_within(request: Request, most_bytes: int) -> bytes:
    chunks, size = [], 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > most_bytes:
            raise TooLarge(f"The body may be {most_bytes // limits.KB} KB at most.")
        chunks.append(chunk)
    return b"".join(chunks)


async def _read_body(read: _ReadRequest, rules: _Intake) -> None:
    read.content = await read_within(read, rules.most_bytes)
    size = len(read.content)
    if size and not rules.raw:
        if size > _LARGE_BODY_BYTES:
            read.parsed = await asyncio.to_thread(_parse_large, read.content, rules.model)
        else:
            read.parsed = jsontext.parse(read.content)
        if "json" not in read.headers.get("content-type", ""):
            raise Invalid("Send the body with `Content-Type: application/json`.")


def _parse_large(content: bytes, model: type[BaseModel] | None) -> Any:
    parsed = jsontext.parse(content)
    # A fault is left for FastAPI to report, since it first checks whether the caller may use the route at all.
    with suppress(ValidationError):
        return model.model_validate(parsed) if model else parsed
    return parsed


def known_id(text: str, what: str) -> str:
    """Checks an id from a request. Text that is not in the form of an id is reported as not found."""
    if not is_id(text := text.lower()):
        raise NotFound(f"There is no such {what}.")
    return text


def json_response(body: Any, status: int = 200) -> Response:
    """Skips FastAPI's second validation of a model that is already valid. Bytes are taken to be JSON."""
    return Response(body if isinstance(body, bytes) else to_json(body), status, media_type="application/json")
