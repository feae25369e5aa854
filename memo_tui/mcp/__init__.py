"""This package is the agents' MCP server, which can recall and propose but never approve."""
