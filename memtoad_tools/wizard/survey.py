"""What the repository suggests: a mode from its authors, its components, and its agents."""

import os
import posixpath
import re
from dataclasses import dataclass, field

import git

from memtoad.hosts import table
from memtoad.project import Project

_RECENT_COMMITS = 500
_DEEPEST = 3
_BOT = re.compile(r"\[bot\]|\b(?:bot|dependabot|renovate|github-actions)\b|noreply@anthropic")
_MANIFEST = re.compile(
    r"CLAUDE\.md|package\.json|deno\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod"
    r"|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|Gemfile|composer\.json|mix\.exs|pubspec\.yaml"
    r"|Package\.swift|.*\.[cf]sproj"
)
_NOT_A_COMPONENT = re.compile(
    r"\..*|node_modules|vendor|third[_-]party|venv|tests?|fixtures|testdata|examples?|docs?"
)


@dataclass(frozen=True)
class Survey:
    """`authors` counts people, not bots, in the recent history."""

    authors: int
    components: list[str]
    agents: list[str] = field(default_factory=lambda: [table.DEFAULT])

    @property
    def mode(self) -> str:
        """Shared suits one person, and hybrid a team or a project too new to tell."""
        return "shared" if self.authors == 1 else "hybrid"

    @property
    def reason(self) -> str:
        """Why that mode is suggested."""
        count = {0: "no authors yet", 1: "one author"}.get(self.authors, f"{self.authors} authors")
        return f"The repository has {count}, which suggests {self.mode} mode."


def survey(project: Project) -> Survey:
    """Look at a project's history and files."""
    with git.Repo(project.top, expand_vars=False) as repository:
        log = repository.git.log(
            f"-{_RECENT_COMMITS}", "--format=%aN%x00%aE", with_exceptions=False
        )
    paths = project.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    return Survey(_people(log), _components(paths), _agents(project))


def _agents(project: Project) -> list[str]:
    """The default needs no sign, since Claude Code works in a project without leaving a file."""
    names = [table.DEFAULT]
    for host in table.every():
        if host.name not in names and any(os.path.exists(project.path(s)) for s in host.signs):
            names.append(host.name)
    return names


def _people(log: str) -> int:
    """One person often commits under two addresses or two names, so either one links them."""
    people: list[set[str]] = []
    for line in set(log.casefold().split("\n")):
        if line and not _BOT.search(line):
            names = set(line.split("\0")) - {""}
            same = [person for person in people if person & names]
            people = [person for person in people if person not in same] + [names.union(*same)]
    return len(people)


def _components(paths: list[str]) -> list[str]:
    folders = set()
    for path in paths:
        folder, name = posixpath.split(path)
        if folder and _MANIFEST.fullmatch(name) and _may_be_component(folder):
            folders.add(folder)
    return sorted(folders)


def _may_be_component(folder: str) -> bool:
    parts = folder.split("/")
    return len(parts) <= _DEEPEST and not any(map(_NOT_A_COMPONENT.fullmatch, parts))
