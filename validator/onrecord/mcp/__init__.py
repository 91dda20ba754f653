"""The door for agents: an MCP server, whose tools turn a call into a request."""
