"""Following a session into another work tree. The server stays where it was started."""

import asyncio
import contextlib
import os
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server import ServerRequestContext

from memtoad.project import Project, find_project

_QUESTION = "roots"
_ANSWER_SECONDS = 5
_FIRST_WITHOUT_BACK_CHANNEL = "2026-07-28"  # from this protocol on, a server asks in its result


def launch_folder() -> str:
    """Return the folder that the server was started for."""
    folder = os.environ.get("CLAUDE_PROJECT_DIR", "")
    return os.path.realpath(folder if os.path.isdir(folder) else os.getcwd())


async def working_folder(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> str | types.InputRequiredResult:
    """Return the folder that a call is about, or the question that the client has to answer."""
    folder = launch_folder()
    project = find_project(folder)
    abilities = context.session.client_capabilities
    if not (project and project.git_dir and project.linked_projects()):
        return folder
    if abilities is None or abilities.roots is None:
        return folder
    answer = None
    if context.protocol_version < _FIRST_WITHOUT_BACK_CHANNEL:
        with contextlib.suppress(MCPError, TimeoutError):
            asking = context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
            answer = await asyncio.wait_for(asking, _ANSWER_SECONDS)
    elif params.input_responses is None:
        return types.InputRequiredResult(input_requests={_QUESTION: types.ListRootsRequest()})
    elif isinstance(response := params.input_responses.get(_QUESTION), types.ListRootsResult):
        answer = response
    if answer is None or not answer.roots:
        return folder
    return _other_work_tree(project, answer.roots[0]) or folder  # the rest are added folders


def _other_work_tree(project: Project, root: types.Root) -> str:
    """Return the project's root in the work tree of `root`, if that is another of its clone."""
    top = Project.at(url2pathname(urlparse(str(root.uri)).path)).top
    if top in ("", project.top):
        return ""
    there = Project.at(os.path.join(top, project.prefix))
    return there.root if there.is_same_clone(project) and there.has_diary() else ""
