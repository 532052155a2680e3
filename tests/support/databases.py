"""Throw-away databases, and a look inside them."""

import uuid
from typing import Any
from urllib.parse import urlsplit

import asyncpg

from tests.support.background import complete

SETTINGS = {"fsync": "off", "full_page_writes": "off", "max_connections": "300"}


def sql(url: str, statement: str, *arguments: Any) -> list[asyncpg.Record]:
    """Run one statement, with `$1`, `$2`… for the arguments, and give its rows."""

    async def fetch() -> list[asyncpg.Record]:
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetch(statement, *arguments)
        finally:
            await connection.close()

    return complete(fetch())


def create_database(server_url: str) -> str:
    """The URL of a new, empty database."""
    name = f"test_{uuid.uuid4().hex[:12]}"
    sql(server_url, f"CREATE DATABASE {name}")
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


def drop_database(server_url: str, url: str) -> None:
    sql(server_url, f"DROP DATABASE {urlsplit(url).path.lstrip('/')} WITH (FORCE)")
