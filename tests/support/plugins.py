"""Python actions and hooks for the tests. Every process of a test deployment imports this module.

Hooks apply to all workspaces, so each must leave alone the runs that do not ask for it, by their `context` for one.
"""
