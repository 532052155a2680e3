"""Agents and actions as callers see them, and actions from MCP servers."""
