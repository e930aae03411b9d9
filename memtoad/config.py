"""The answers to the questionnaire, as Copier rendered them into `config.json`."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import os
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from memtoad import files
from memtoad.errors import MemtoadError

GitignoreMode = Literal["shared", "hybrid", "private"]
GateMode = Literal["deny", "warn", "off"]
RecallMode = Literal["full", "briefing", "off"]
Delivery = Literal["project", "plugin"]
HookShell = Literal["sh", "powershell"]

_CURE = "Correct it, restore it from git, or run `copier recopy --trust`."

LEAST_BRIEFING = 2_000
MOST_BRIEFING = 60_000  # characters. The hooks that are registered can carry no more.


class Config(NamedTuple):
    """The defaults serve a bare diary, and a file that an earlier release wrote."""

    installed: bool = False
    answers_file: str = ".copier-answers.yml"
    gitignore_mode: GitignoreMode = "hybrid"
    leave_no_trace: bool = False
    diary_dir: str = "diary"
    agents: Sequence[str] = ("claude",)
    components: Sequence[str] = ()
    commit_gate: GateMode = "deny"
    extra_docs: Sequence[str] = ()
    recall: RecallMode = "full"
    briefing_limit: int = MOST_BRIEFING
    allow_reads: bool = False  # nothing is allowed until the question has been answered
    delivery: Delivery = "project"
    hook_shell: HookShell = "sh"
    git_hook: bool = False
    checkpoint_reminder: bool = False
    mcp_server: bool = False
    agents_md: bool = False
    kept_skills: Sequence[str] = ()
    shipped: Sequence[str] = ()
    checksums: Mapping[str, str] = MappingProxyType({})

    @property
    def is_traceless(self) -> bool:
        """Whether git must see no change. The answer outlasts a switch to another mode."""
        return self.leave_no_trace and self.gitignore_mode == "private"


def read_config(path: str) -> Config:
    """Read and check the file. Keys that a later release added are passed over."""
    if not os.path.exists(path):
        return Config()
    values = files.read_state(path)
    if not values:
        raise MemtoadError("bad_config", f"{path} is damaged. {_CURE}")
    known = {name: _checked(path, name, values[name]) for name in Config._fields if name in values}
    return Config(**known)._replace(installed=True)


def _checked(path: str, name: str, value: object) -> Any:
    """Return a value in its usual spelling, if it has the type that `Config` gives its field."""
    kind = Config.__annotations__[name]
    origin: object = get_origin(kind)
    if origin is Literal:
        if isinstance(value, str):
            value = value.strip().lower()
        fits, wanted = value in get_args(kind), f"one of {', '.join(get_args(kind))}"
    elif origin is Sequence:
        fits, wanted = isinstance(value, list) and _all_text(value), 'a list, like ["a", "b"]'
        if name == "agents" and isinstance(value, list) and fits:
            value = [agent.lower() for agent in value]
    elif origin is Mapping:
        fits, wanted = isinstance(value, dict) and _all_text(value.values()), "an object of texts"
    elif kind is int:
        fits = isinstance(value, int) and LEAST_BRIEFING <= value <= MOST_BRIEFING
        wanted = f"a whole number from {LEAST_BRIEFING} to {MOST_BRIEFING}"
    elif kind is bool:
        fits, wanted = isinstance(value, bool), "true or false"
    else:
        fits, wanted = _is_inner_path(value), "a relative path inside the project"
    if not fits:
        raise MemtoadError("bad_config", f'{path}: "{name}" must be {wanted}. {_CURE}')
    return value


def _all_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_inner_path(value: object) -> bool:
    if not isinstance(value, str) or os.path.isabs(value):
        return False
    return os.path.normpath(value).split(os.sep)[0] not in (".", "..")
