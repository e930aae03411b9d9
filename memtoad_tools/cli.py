"""The installed command: the engine's commands, plus those that need libraries."""

import os
import shlex
import shutil
import sys

from memtoad import cli, interpreter


def _tool(module: str, help: str) -> cli.Command:
    return cli.Command(f"memtoad_tools.commands.{module}", help)


COMMANDS = {
    "init": _tool("init", "Set Memtoad up in a project, asking a few questions."),
    "update": _tool("update", "Refresh Memtoad in a project, or change its answers."),
    **cli.COMMANDS,
    "brief": _tool("brief", cli.COMMANDS["brief"].help),
    "search": _tool("search", "Find entries by their words, or by their meaning."),
    "verify": _tool("verify", "Say whether a project's engine is exactly this release's."),
    "mcp": _tool("mcp", "Serve the diary to any agent, over MCP on stdio."),
    "projects": _tool("projects", "Register the diaries that --all-projects uses."),
    "snippet": _tool("snippet", "Summarise the work of a day or a period."),
    "stats": _tool("stats", "Show what the memory did in this clone."),
    "diff": _tool("diff", "Show what a range of commits does to the diary."),
    "report": _tool("report", "Write the diary as one HTML page."),
    "audit": _tool("audit", "Show drift between the diary and the CLAUDE.md files."),
    "ingest": _tool("ingest", "Propose lessons from Claude Code's transcripts."),
    "import": _tool("import_", "Bring memory over from another tool."),
    "entity": _tool("entity", "Show what the diary holds on a client or a service."),
    "native": _tool("native", "Care for Claude Code's own MEMORY.md."),
}


def main() -> int:
    """Run a command and return its exit code."""
    interpreter.typed = _typed(sys.argv)
    return cli.main(commands=COMMANDS)


def _typed(argv: list[str]) -> str:
    """Return the words before the command's name, if whoever reads the output can run them too."""
    count = 3 if argv[1:2] == ["-C"] else 1
    # An MCP client, pre-commit and CI each start a copy that may be on no one's PATH.
    is_started_by_a_program = (
        argv[count : count + 1] == ["mcp"]
        or "--pre-commit" in argv
        or "GITHUB_ACTIONS" in os.environ
    )
    if is_started_by_a_program or argv[0].endswith(".py") or not shutil.which("memtoad"):
        return ""
    return shlex.join(["memtoad", *argv[1:count]])
