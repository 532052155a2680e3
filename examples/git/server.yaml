# `stdio` names a command that the operator registered in SAYSO_MCP_COMMANDS. docs/mcp.md runs this example.
mcpServers:
  - {name: git, stdio: git}
