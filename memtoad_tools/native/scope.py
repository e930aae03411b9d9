"""Which projects' memory this machine may work on. Two writers on one synced folder lose notes."""

import os
import socket
from dataclasses import dataclass
from fnmatch import fnmatchcase

from memtoad import files
from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad_tools.native.json_input import JsonInput

SCOPE_FILE = "memory_scope.json"


@dataclass(frozen=True)
class Scope:
    """One machine's part of the scope file. Patterns match folder names under `projects/`."""

    path: str
    machine: str
    owns: list[str]
    never: list[str]

    def allows(self, slug: str) -> bool:
        """Say whether the machine owns a project. A ban holds in any letter case."""
        banned = any(fnmatchcase(slug.lower(), pattern.lower()) for pattern in self.never)
        return not banned and any(fnmatchcase(slug, pattern) for pattern in self.owns)


def read_scope(path: str | None, machine: str | None) -> Scope:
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


def parse_scope(data: bytes, path: str, machine: str) -> Scope:
    """Read a scope file. A machine goes by its full host name, or by the first part."""
    source = JsonInput(data, path, "bad_scope", _example(machine))
    nodes = source.fields(source.top.get("nodes"), "nodes")
    names = (machine.lower(), machine.lower().partition(".")[0])
    name = next((name for name in names if name in nodes), None)
    if name is None:
        raise MemtoadError(
            "undeclared_machine",
            f"This machine, '{machine}', is not declared in {path}, which knows "
            f'{", ".join(nodes) or "none"}. Add it under "nodes", or pick one with --machine.',
        )
    owns = source.texts(source.fields(nodes[name], name).get("owns"), f"{name}.owns")
    never = [p for key in ("never", "never_glob") for p in source.texts(source.top.get(key), key)]
    return Scope(path, name, owns, never)


def _default_path() -> str:
    ours = os.path.join(claude_folders.config_folder(), SCOPE_FILE)
    theirs = os.path.join(
        claude_folders.config_folder(), "scripts", SCOPE_FILE
    )  # claude-memory-tidy's
    return theirs if os.path.exists(theirs) and not os.path.exists(ours) else ours


def _example(machine: str) -> str:
    return f'{{"nodes": {{"{machine}": {{"owns": "*"}}}}}}'
