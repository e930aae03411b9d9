"""The MCP server: the diary, for any agent."""
