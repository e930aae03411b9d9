"""Speaking MCP over stdio. Whatever goes wrong in a tool becomes that call's answer."""

import asyncio
import logging
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from memtoad import __version__
from memtoad.diary import access, arrivals, recovery
from memtoad.errors import MemtoadError
from memtoad.text.printing import printable
from memtoad_tools.mcp.roots import working_folder
from memtoad_tools.mcp.tools import TOOLS

# A host shows these at once, but may load the tools' descriptions only on demand.
INSTRUCTIONS = (
    "Memtoad holds this project's memory: where the work stands, why things are as they are, and "
    "what must not be repeated. Call retrieve_context when you start, unless you already have its "
    "briefing, and with a query before you change a design or chase an error. Record a surprising "
    "decision, a hard-won lesson or deferred work with log_knowledge or save. Give a reason only "
    "if you know it, and leave out what the code and git history already say."
)
# By error code. These messages name a command-line option, which an agent here does not have.
_IN_PLACE_OF_OPTIONS = {
    "invalid_batch": " Here, the save tool's input schema gives the format.",
    "secret": " Here, that is the save tool's argument allow_secrets.",
}


def serve() -> None:
    """Answer one client until it closes standard input."""
    server: Server[Any] = Server(
        "memtoad",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=_call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(run())


async def _list_tools(
    context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=name,
            description=tool.description(),
            input_schema=tool.input_schema(),
            annotations=types.ToolAnnotations(read_only_hint=tool.read_only, open_world_hint=False),
        )
        for name, tool in TOOLS.items()
    ]
    return types.ListToolsResult(tools=tools)


async def _call_tool(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    if params.name not in TOOLS:
        message = f"There is no tool {params.name[:40]!r}. The tools are {', '.join(TOOLS)}."
        raise MCPError(types.INVALID_PARAMS, message)
    failed = True
    try:
        folder = await working_folder(context, params)
        if not isinstance(folder, str):
            return folder
        # A thread, because a save may wait for the diary's lock.
        text = await asyncio.to_thread(_answer, params.name, params.arguments or {}, folder)
        failed = False
    except MemtoadError as error:
        text = error.message + _IN_PLACE_OF_OPTIONS.get(error.code, "")
    except OSError as error:
        text = f"{error}. Fix that and try again."
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", params.name)
        text = f"Memtoad failed with {type(error).__name__}. The server's log has the details."
    text = printable(text)
    # A path can hold bytes that are not UTF-8, and failing to send them would end the server.
    content = types.TextContent(type="text", text=text.encode("utf-8", "replace").decode())
    return types.CallToolResult(content=[content], is_error=failed)


def _answer(name: str, arguments: dict[str, Any], folder: str) -> str:
    call = TOOLS[name].parse(arguments)
    # Found anew each time, so a diary that is set up later needs no restart.
    project = recovery.find_even_if_wiped(folder)
    if project is None:
        raise MemtoadError(
            "no_diary",
            f"There is no diary in {folder} or above it. Set one up with `memtoad init .`, "
            "or start the server as `memtoad -C PROJECT mcp`.",
        )
    notices = recovery.bring_back(project)
    access.prepare(project)
    notices += arrivals.take_in(project)
    return "\n\n".join([*notices, call.run(project, folder)])
