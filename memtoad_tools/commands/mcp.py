"""`mcp`.

The answer `mcp_server=true` puts this in `.mcp.json`:

    {"mcpServers": {"memtoad": {"command": "memtoad", "args": ["mcp"]}}}

It serves the nearest diary at or above `CLAUDE_PROJECT_DIR`, or else its working folder;
`-C FOLDER` before `mcp` names another. Edits need no restart. A refusal is a tool error, and an
unknown tool the protocol error -32602. After one `search --semantic` has fetched the model, it
also searches by meaning, and warns when a new entry rewords an active one.
"""

import sys
from argparse import Namespace

from memtoad.commands import Result


def run(args: Namespace) -> Result:
    # `--help` loads every command, and the MCP library is slow to import.
    from memtoad_tools.mcp.protocol import serve

    if sys.stdin.isatty():
        print("Waiting for an MCP client on standard input. Ctrl-D ends.", file=sys.stderr)
    serve()
    return Result(None, "")
