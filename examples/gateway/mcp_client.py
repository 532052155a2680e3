"""The official MCP SDK for Python. Type a tool's name and its arguments as JSON, one call a line.

pip install mcp
"""

import asyncio
import json
import os
import sys

from mcp import Client, MCPError
from mcp.client.oauth import BearerAuth

URL, KEY = f"{os.environ['SAYSO_URL']}/mcp/gateway", os.environ["SAYSO_KEY"]
TIMEOUT = float(os.environ.get("TIMEOUT", 60))


async def main() -> None:
    async with Client(URL, auth=BearerAuth(KEY), read_timeout_seconds=TIMEOUT) as client:
        while line := await asyncio.to_thread(sys.stdin.readline):
            try:
                tool, arguments = line.split(maxsplit=1)
                values = json.loads(arguments)
            except ValueError:
                print("Type a tool's name, and then its arguments as JSON.", flush=True)
                continue
            try:
                result = await client.call_tool(tool, values)
                print(result.model_dump_json(exclude_none=True), flush=True)
            except MCPError as error:  # After a time-out, the same line is safe to type again.
                print(error, flush=True)


asyncio.run(main())
