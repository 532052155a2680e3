"""Connections to workspaces' MCP servers. The SDK is imported when the first one opens."""

from sayso.mcp_connections.answers import McpFailure, McpTool
from sayso.mcp_connections.pool import McpConnections

__all__ = ["McpConnections", "McpFailure", "McpTool"]
