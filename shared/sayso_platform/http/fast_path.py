"""Calls the busiest endpoints without FastAPI's general resolving of parameters.

FastAPI inspects each parameter's annotation again for every request. The fast path does that once, and then uses the
same validators. It serves only valid requests. Any other goes to FastAPI's own handler, so errors are the usual ones.
"""

import inspect
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from fastapi import Request, Response
from fastapi.routing import APIRoute

F = TypeVar("F", bound=Callable[..., Coroutine[Any, Any, Response]])
Handler = Callable[[Request], Coroutine[Any, Any, Response]]

_SCALARS = (str, int, float, bool)
_JSON = ("application/json", "application/json; charset=utf-8")
# An invalid body is validated twice, and a large one has little to gain.
_LARGEST_BODY_BYTES = 16_000


def fast_path(endpoint: F) -> F:
    """Marks an endpoint for the fast path. Put it below the route's decorator.

    The endpoint must be async and return a `Response`. It may take the request, path and query parameters that have
    one name and one value, one JSON body, and async dependencies that take only the request.
    """
    endpoint.has_fast_path = True  # type: ignore[attr-defined]
    return endpoint


def with_fast_path(route: APIRoute, usual: Handler) -> Handler:
    """Returns the route's handler. Raises TypeError if the endpoint takes something that the fast path cannot give."""
    if not getattr(route.endpoint, "has_fast_path", False):
        return usual
    takes = route.dependant
    path = [(each, each.alias) for each in takes.path_params if _is_plain(each)]
    query = [(each, each.alias) for each in takes.query_params if _is_plain(each)]
    defaults = {each.name: each.default for each, _ in query if not each.field_info.is_required()}
    bodies = [each for each in takes.body_params if each is route.body_field]
    dependencies = {
        each.name: each.call
        for each in takes.dependencies
        if each.name
        and inspect.iscoroutinefunction(each.call)
        and list(inspect.signature(each.call).parameters) == [each.request_param_name]
    }
    request_names = [takes.request_param_name] if takes.request_param_name else []
    names = {*(each.name for each, _ in path + query), *(each.name for each in bodies), *dependencies, *request_names}
    if names != set(inspect.signature(route.endpoint).parameters) or len(dependencies) != len(takes.dependencies):
        raise TypeError(f"The endpoint {route.name} takes something that the fast path cannot give it.")
    if not inspect.iscoroutinefunction(route.endpoint):
        raise TypeError(f"The endpoint {route.name} must be async to have a fast path.")

    async def handle(request: Request) -> Response:
        given = [(each, request.path_params[alias]) for each, alias in path]
        given += [(each, request.query_params[alias]) for each, alias in query if alias in request.query_params]
        if bodies and (body := await _small_json_body(request)) is not None:
            given.append((bodies[0], body))
        arguments = defaults | dict.fromkeys(request_names, request)
        for parameter, value in given:
            arguments[parameter.name], errors = parameter.validate(value)
            if errors:
                return await usual(request)
        if len(arguments) + len(dependencies) < len(names):  # A required parameter or the body is missing.
            return await usual(request)
        for name, dependency in dependencies.items():
            arguments[name] = await dependency(request)
        response: Response = await route.endpoint(**arguments)
        return response

    return handle


def _is_plain(parameter: Any) -> bool:
    field = parameter.field_info
    return field.annotation in _SCALARS and field.validation_alias in (None, parameter.alias)


async def _small_json_body(request: Request) -> Any:
    is_json = request.headers.get("content-type") in _JSON
    return await request.json() if is_json and len(await request.body()) <= _LARGEST_BODY_BYTES else None
