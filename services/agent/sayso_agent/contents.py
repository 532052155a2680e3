"""Skills' instructions and files: immutable, named by digest, and copied here from the catalog."""

import asyncio
import base64
from collections import OrderedDict

from sayso import limits
from sayso.errors import Unavailable
from sayso.messages import ContentPart
from sayso.runtime.database import columns
from sayso.runtime.service import Runtime

_CACHE_BYTES = 32 * limits.MB
_PATIENCE_SECONDS = 15

_STORE = """
    INSERT INTO contents SELECT * FROM unnest(
        CAST(:digests AS text[]), CAST(:part AS int[]), CAST(:parts AS int[]), CAST(:data AS bytea[]))
    ON CONFLICT DO NOTHING
"""
_READ = "SELECT parts, data FROM contents WHERE digest = :digest ORDER BY part"


class Contents:
    def __init__(self, runtime: Runtime) -> None:
        self._db, self._hints = runtime.db, runtime.hints
        self._cache: OrderedDict[str, bytes] = OrderedDict()
        self._cached_bytes = 0

    async def store(self, parts: list[ContentPart]) -> None:
        rows = sorted((part.digest, part.part, part.parts, base64.b64decode(part.base64)) for part in parts)
        await self._db.rows(_STORE, **columns(rows, "digests", "part", "parts", "data"))
        self._hints.send("contents")

    async def read(self, digest: str) -> bytes:
        """Content travels apart from the record that names it, and may be a moment behind. Raises Unavailable."""
        if (content := self._cache.get(digest)) is not None:
            self._cache.move_to_end(digest)
            return content
        deadline = asyncio.get_running_loop().time() + _PATIENCE_SECONDS
        with self._hints.watch("contents") as watch:
            while not (rows := await self._db.rows(_READ, digest=digest)) or len(rows) < rows[0].parts:
                if asyncio.get_running_loop().time() > deadline:
                    raise Unavailable("A skill's content has not arrived from the catalog yet. Try again.")
                await watch.wait(0.5)
        return self._remember(digest, b"".join(row.data for row in rows))

    def _remember(self, digest: str, content: bytes) -> bytes:
        if digest not in self._cache:
            self._cache[digest] = content
            self._cached_bytes += len(content)
        while self._cached_bytes > _CACHE_BYTES:
            self._cached_bytes -= len(self._cache.popitem(last=False)[1])
        return content
