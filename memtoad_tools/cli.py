"""The installed command: the engine's commands, plus those that need libraries."""

from memtoad import commands

_HERE = "memtoad_tools.commands"
COMMANDS = {
    "init": (f"{_HERE}.wizard:init", "Set Memtoad up in a project, asking a few questions."),
    "update": (f"{_HERE}.wizard:update", "Refresh Memtoad in a project, or change its answers."),
    **commands.COMMANDS,
    "brief": (f"{_HERE}.recalling:brief", commands.COMMANDS["brief"][1]),
    "search": (f"{_HERE}.recalling:search", "Find entries by their words, or by their meaning."),
    "mcp": (f"{_HERE}.serving:mcp", "Serve the diary to any agent, over MCP on stdio."),
    "projects": (f"{_HERE}.projects:projects", "Register the diaries that --all-projects uses."),
    "snippet": (f"{_HERE}.snippet:snippet", "Summarise the work of a day or a period."),
    "audit": (f"{_HERE}.audit:audit", "Show drift between the diary and the CLAUDE.md files."),
    "ingest": (f"{_HERE}.ingest:ingest", "Propose lessons from Claude Code's transcripts."),
    "import": (f"{_HERE}.importing:import_store", "Bring memory over from another tool."),
    "entity": (f"{_HERE}.entity:entity", "Show what the diary holds on a client or a service."),
    "native": (f"{_HERE}.native:native", "Care for Claude Code's own MEMORY.md."),
}


def main() -> int:
    """Run a command and return its exit code."""
    return commands.main(commands=COMMANDS)
