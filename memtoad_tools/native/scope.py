"""Which projects' memory this machine may work on. Two writers on one synced folder lose notes."""

import os
import socket
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Annotated

from pydantic import BeforeValidator, Field

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad_tools.native.json_input import HandWritten, JsonInput, Strings, lower_case_keys

SCOPE_FILE = "memory_scope.json"


class _Node(HandWritten, frozen=True):
    owns: Strings = Field(default_factory=list)


class _ScopeFile(HandWritten, frozen=True):
    # Each machine validates only its own node, so that a slip in one does not stop the others.
    nodes: Annotated[dict[str, object], BeforeValidator(lower_case_keys)]
    never: Strings = Field(default_factory=list)
    never_glob: Strings = Field(default_factory=list)  # another name for `never`


@dataclass(frozen=True)
class MachineScope:
    """One machine's part of the scope file. Patterns match folder names under `projects/`."""

    path: str
    machine: str
    owns: list[str]
    never: list[str]

    def allows(self, slug: str) -> bool:
        """Say whether the machine owns a project. A ban holds in any letter case."""
        banned = any(fnmatchcase(slug.lower(), pattern.lower()) for pattern in self.never)
        return not banned and any(fnmatchcase(slug, pattern) for pattern in self.owns)


def read_scope(path: str | None, machine: str | None) -> MachineScope:
    """Return this machine's scope, or refuse: doing nothing would look like being healthy."""
    machine = machine or os.environ.get("MACHINE_KEY") or socket.gethostname()
    path = path or _default_path()
    data = files.read_bytes(path)
    if data is None:
        raise MemtoadError(
            "no_scope",
            f"--all needs this machine declared in a scope file, and {path} does not exist. "
            f"Write it like {_example(machine)}",
        )
    return parse_scope(data, path, machine)


def parse_scope(data: bytes, path: str, machine: str) -> MachineScope:
    """Read a scope file. A machine goes by its full host name, or by the first part."""
    source = JsonInput(path, "bad_scope", _example(machine))
    written = source.parse(_ScopeFile, data)
    name = machine.lower()
    if name not in written.nodes:
        name = name.partition(".")[0]
    if name not in written.nodes:
        known = ", ".join(written.nodes) or "none"
        raise MemtoadError(
            "undeclared_machine",
            f"This machine, '{machine}', is not declared in {path}, which knows "
            f'{known}. Add it under "nodes", or pick one with --machine.',
        )
    node = source.validate(_Node, written.nodes[name], "nodes", name)
    return MachineScope(path, name, node.owns, written.never + written.never_glob)


def _default_path() -> str:
    """Return our scope file, unless only the one that claude-memory-tidy keeps exists."""
    ours = os.path.join(claude_folders.config_folder(), SCOPE_FILE)
    theirs = os.path.join(claude_folders.config_folder(), "scripts", SCOPE_FILE)
    if os.path.exists(theirs) and not os.path.exists(ours):
        return theirs
    return ours


def _example(machine: str) -> str:
    return f'{{"nodes": {{"{machine}": {{"owns": "*"}}}}}}'
