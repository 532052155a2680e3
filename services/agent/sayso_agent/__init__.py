"""The agent service: runs, the loop, prompts, gates, tool calls and recovery."""
