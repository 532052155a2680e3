"""Calls the busiest endpoints without FastAPI's general resolving of parameters.

FastAPI inspects each parameter's annotation again for every request, which costs more than these endpoints do. The
fast path uses the same validators, and serves only valid requests. Any other request goes to FastAPI's own handler, so
the errors are the usual ones.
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


def fast_path(endpoint: F) -> F:
    """Goes below a route's decorator.

    The endpoint must return a `Response`. It may take the request, path and query parameters that hold one value, one
    JSON body, and async dependencies that take only the request.
    """
    endpoint.has_fast_path = True  # type: ignore[attr-defined]
    return endpoint


def with_fast_path(route: APIRoute, usual: Handler) -> Handler:
    """Returns the route's handler. Raises TypeError if the endpoint takes something that the fast path cannot give."""
    if not getattr(route.endpoint, "has_fast_path", False):
        return usual
    takes = route.dependant
    path = [(each, each.alias) for each in takes.path_params if each.field_info.annotation in _SCALARS]
    query = [(each, each.alias) for each in takes.query_params if each.field_info.annotation in _SCALARS]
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

    async def handle(request: Request) -> Response:
        given = [(each, request.path_params[alias]) for each, alias in path]
        given += [(each, request.query_params[alias]) for each, alias in query if alias in request.query_params]
        if bodies and request.headers.get("content-type") in _JSON and (body := await request.json()) is not None:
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
