"""Finding Memtoad's hooks in Claude Code's settings files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from memtoad import files
from memtoad.hosts.messages import Payload
from memtoad.project import ENGINE, Project, find_main_top

SHARED_SETTINGS = ".claude/settings.json"
LOCAL_SETTINGS = ".claude/settings.local.json"
HOOK_SCRIPT = f"{ENGINE}/hook.sh"
# In our line for sh, in that for PowerShell, and in those that earlier releases wrote.
_SIGNS = (HOOK_SCRIPT, f"$f='{ENGINE}'", ".claude/hooks/memtoad_")


class Handler(NamedTuple):
    """One of our hooks. It stands at `settings["hooks"][event][group]["hooks"][place]`."""

    event: str
    group: int
    place: int
    command: str


def is_our_command(text: str) -> bool:
    """Say whether a text holds a hook line of ours."""
    return any(sign in text for sign in _SIGNS)


def our_handlers(settings: object) -> Iterator[Handler]:
    """Yield each hook of ours in the parsed settings."""
    events = Payload(settings).part("hooks")
    for event in events.names():
        for number, group in enumerate(events.parts(event)):
            for place, handler in enumerate(group.parts("hooks")):
                if is_our_command(handler.text("command")):
                    yield Handler(event, number, place, handler.text("command"))


def is_registered(launch_folder: str, event: str) -> bool:
    """Say whether a session launched in a folder runs the project's copy of a hook."""
    place = Project.at(launch_folder)
    top = place.top or launch_folder
    main_top = top
    if place.is_linked:
        main_top = find_main_top(place.common_git_dir) or top
    copies = [f"{folder}/{ENGINE}/__main__.py" for folder in (launch_folder, top, main_top)]
    if not any(map(os.path.isfile, copies)):
        return False
    # From a subfolder, the host reads only the local settings of the repository's root.
    loaded = {
        os.path.join(launch_folder, SHARED_SETTINGS),
        os.path.join(launch_folder, LOCAL_SETTINGS),
        os.path.join(top, LOCAL_SETTINGS),
        os.path.join(main_top, LOCAL_SETTINGS),
    }
    for path in loaded:
        for handler in our_handlers(files.read_state(path)):
            if handler.event == event:
                return True
    return False
