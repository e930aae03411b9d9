"""The answers to the questionnaire, as Copier rendered them into `config.json`."""

# No `from __future__ import annotations`: every hook would wait while NamedTuple compiles them.

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.errors import MemtoadError

GitignoreMode = Literal["shared", "hybrid", "private"]
GateMode = Literal["deny", "warn", "off"]
RecallMode = Literal["full", "briefing", "off"]
Delivery = Literal["project", "plugin"]
HookShell = Literal["sh", "powershell"]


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
    """Read the file. Keys that a later release added are passed over."""
    if not os.path.exists(path):
        return Config()
    values = files.read_state(path)
    if not values:
        raise MemtoadError(
            "bad_config",
            f"{path} is damaged. Restore it from git, or run `copier recopy --trust`.",
        )
    known = {name: value for name, value in values.items() if name in Config._fields}
    return Config(**known)._replace(installed=True)
