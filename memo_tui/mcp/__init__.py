"""The interface for agents: an MCP server that can recall and propose, and never approve."""
