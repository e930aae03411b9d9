"""`mcp`."""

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
