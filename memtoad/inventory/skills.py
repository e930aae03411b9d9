"""Finding the skills that Claude Code has here, and reading what each one does."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from memtoad import files
from memtoad.hosts import claude_folders
from memtoad.hosts.plugins import Plugin
from memtoad.text.front_matter import split_front_matter
from memtoad.text.lines import one_line, with_newline

Source = Literal["local", "personal", "plugin", "built-in"]

_STALE_AFTER = datetime.timedelta(days=180)
_STOP_LENGTH = 200  # enough of a sentence to find it in the file
# Built-in skills are not on disk. These ship with Claude Code 2.1; `--built-in` names others.
_BUILT_IN = {
    "code-review": "Code review of the current changes",
    "security-review": "Security review of the current changes",
    "simplify": "Refactor changed code so that it is simpler",
    "init": "Write the documentation in CLAUDE.md",
    "update-config": "Change Claude Code's settings",
    "debug": "Debug a session",
    "verify": "Test a change by running it",
    "run": "Start the project's app",
    "batch": "Make one large change in parallel",
    "loop": "Repeat a prompt on an interval",
}
# `name: value`, with any indented or listed lines below it. The engine has no YAML parser.
_FIELD = re.compile(r"(?m)^([\w-]+):[ \t]*(?:[>|][+-]?)?(.*(?:\n[ -].*)*)")
_TOOL = re.compile(r"(?:mcp__[\w-]+|[A-Z]\w+)(?:\([^)]*\))?")
_STOP = re.compile(
    r"(?i)\b(?:stop|halt|abort|refuse|wait for|(?:do|must) not (?:proceed|continue)|and end"
    r"|end here|save nothing|AskUserQuestion)\b"
)
_CONDITION = re.compile(r"\b(?i:if|when|unless|otherwise)\b|^\W*On ")
_CALL = re.compile(
    r"(?:\b(?i:run|invoke|call|use|follow)s?\s(?:the\s)?`?/|Skill\()(?:[\w-]+:)?([a-z][\w-]+)"
    r"|/([\w-]+)/SKILL\.md"
)


class Skill(NamedTuple):
    """A skill or a slash command. Its calls and stops come from matching words."""

    name: str  # with `plugin:` in front, if it comes from one
    source: Source
    path: str
    description: str
    subagent: bool
    tools: list[str]
    calls: list[str]
    hard_stops: list[str]
    soft_stops: list[str]  # those that depend on a condition
    stale: bool

    @property
    def bare_name(self) -> str:
        """The name without its plugin."""
        return self.name.rpartition(":")[2]

    @property
    def key(self) -> str:
        """A name that no other skill here has."""
        return f"{self.source}/{self.name}"


def find_skills(root: str, plugins: list[Plugin], more_built_in: list[str]) -> list[Skill]:
    """Return the skills of the project, the user, the plugins and the host itself."""
    skills = [
        *_skills_in(Path(root, ".claude"), "local"),
        *_skills_in(Path(claude_folders.config_folder()), "personal"),
    ]
    for plugin in plugins:
        if plugin.folder:
            skills += _skills_in(Path(plugin.folder), "plugin", prefix=f"{plugin.name}:")
    for name in dict.fromkeys([*_BUILT_IN, *more_built_in]):
        skills.append(_parse(name, "built-in", "")._replace(description=_BUILT_IN.get(name, "")))
    names = {skill.bare_name for skill in skills}
    return [_with_real_calls(skill, names) for skill in skills]


def _with_real_calls(skill: Skill, names: set[str]) -> Skill:
    return skill._replace(calls=sorted(names.intersection(skill.calls) - {skill.bare_name}))


def _skills_in(folder: Path, source: Source, prefix: str = "") -> Iterator[Skill]:
    named = [(path.parent.name, path) for path in sorted(folder.glob("skills/*/SKILL.md"))]
    named += [(path.stem, path) for path in sorted(folder.glob("commands/*.md"))]
    for name, path in named:
        if path.is_file():
            text = (files.read_bytes(str(path)) or b"").decode("utf-8-sig", "replace")
            age = datetime.date.today() - datetime.date.fromtimestamp(path.stat().st_mtime)
            skill = _parse(prefix + name, source, text)
            yield skill._replace(path=str(path), stale=age > _STALE_AFTER)


def _parse(name: str, source: Source, text: str) -> Skill:
    document = split_front_matter(with_newline(text))
    fields = {key: one_line(value).strip("\"'") for key, value in _FIELD.findall(document.fields)}
    # `python3 "${CLAUDE_SKILL_DIR}/../../memtoad" save` reads better as `memtoad save`.
    tools = re.sub(r'python3 "\$\S+/([\w-]+)"', r"\1", fields.get("allowed-tools", ""))
    sentences = map(one_line, re.split(r"\n|(?<=\.)\s", document.body))
    stops = list(filter(_STOP.search, sentences))
    return Skill(
        name=name,
        source=source,
        path="",
        description=fields.get("description", ""),
        subagent=fields.get("context") == "fork",
        tools=_TOOL.findall(tools),
        calls=[command or folder for command, folder in _CALL.findall(document.body)],
        hard_stops=[stop[:_STOP_LENGTH] for stop in stops if not _CONDITION.search(stop)],
        soft_stops=[stop[:_STOP_LENGTH] for stop in stops if _CONDITION.search(stop)],
        stale=False,
    )
