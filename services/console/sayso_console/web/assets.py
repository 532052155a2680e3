"""The style sheet, scripts and icons, served as they are written."""

import hashlib
from functools import cache
from importlib.resources import files

from fastapi import Response

from sayso.errors import NotFound

_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


@cache
def _contents() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in (files("sayso_console") / "static").iterdir()}


@cache
def _version() -> str:
    return hashlib.sha256(b"".join(content for _, content in sorted(_contents().items()))).hexdigest()[:12]


def address(name: str) -> str:
    return f"/static/{name}?v={_version()}"


async def serve(name: str, v: str = "") -> Response:
    if name not in _contents():
        raise NotFound("There is no such file.")
    # During an upgrade, a page from one release may ask a replica of another.
    caching = "public, max-age=31536000, immutable" if v == _version() else "no-cache"
    headers = {"Cache-Control": caching, "X-Content-Type-Options": "nosniff"}
    return Response(_contents()[name], media_type=_TYPES[name.rpartition(".")[2]], headers=headers)
