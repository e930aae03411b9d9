"""The template that Copier's answers file names, and whether an update could reach it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from memtoad import files
from memtoad.git import Git, GitError
from memtoad.project import Project

LOCATION = "_src_path"
COMMIT = "_commit"
# YAML folds a long value onto indented lines.
ANSWER = r"(?m)^%s: +([^\r\n]*(?:\r?\n +[^\r\n]+)*)"
# A host's name has two letters or more, unlike a Windows drive.
URL = re.compile(r"[\w+.@-]{2,}:")
# Anyone who can commit can write the answers, so nothing else of them goes into a command.
_PLAIN_REQUIREMENT = re.compile(r"git\+(?:https?|ssh|file)://[\w.~%+:/@-]+")
_PACKAGE_PARTS = ("pyproject.toml", "memtoad_tools")
_ALIASES = {"gh": "https://github.com", "gl": "https://gitlab.com"}
_SECONDS_TO_ANSWER = 10


class RecordedSource(NamedTuple):
    """Both are empty without an answers file, and `commit` is for a template outside git."""

    location: str
    commit: str


def read(project: Project) -> RecordedSource:
    """Return what the answers file says."""
    return RecordedSource(answer(project, LOCATION), answer(project, COMMIT))


def git_url(location: str) -> str:
    """Return a location as git spells it, or nothing for a path on this machine."""
    if alias := re.fullmatch(r"(gh|gl):/?(.*?)(?:\.git)?", location):
        return f"{_ALIASES[alias[1]]}/{alias[2]}.git"
    return location.removeprefix("git+") if URL.match(location) else ""


def without_credentials(url: str) -> str:
    """Over HTTP even the user's name may be a token. SSH needs the name, and gets to keep it."""
    if re.match(r"(git\+)?https?://", url, re.IGNORECASE):
        return re.sub(r"://[^/]*@", "://", url).partition("?")[0]
    return re.sub(r"(://[^/:@]*):[^/]*@", r"\1@", url)


def for_uv(project: Project) -> str:
    """Return the recorded version as `uvx --from` takes it, or nothing if it is not to be had."""
    location, commit = read(project)
    url = without_credentials(git_url(location))
    if not url:
        folder = os.path.join(project.root, os.path.expanduser(location))
        if not location or not is_package(folder):
            return ""
        if not commit:
            return os.path.abspath(folder)
        url = Path(folder).resolve().as_uri()
    elif "://" not in url:  # as in git@host:path
        host, _, path = url.partition(":")
        url = f"ssh://{host}/{path.lstrip('/')}"
    # Copier records what `git describe` says, of which uv knows only a tag or the hash.
    revision = re.sub(r".*-\d+-g(?=[0-9a-f]{7,}$)", "", commit)
    requirement = f"git+{url}@{revision}" if revision else f"git+{url}"
    return requirement if _PLAIN_REQUIREMENT.fullmatch(requirement) else ""


def is_package(folder: str) -> bool:
    """Say whether Memtoad's command can be built from a folder. A bare template lacks its code."""
    return all(os.path.exists(os.path.join(folder, name)) for name in _PACKAGE_PARTS)


def why_unreachable(project: Project) -> str:
    """Say why an update could not get the recorded version, if it could not."""
    location, commit = read(project)
    if not commit:  # `memtoad update` brings its own template
        return ""
    if url := git_url(location):
        return "" if _responds(project, url) else f"{without_credentials(url)} does not answer"
    folder = os.path.join(project.root, os.path.expanduser(location))
    if not os.path.exists(folder):
        return f"{location} is not on this machine"
    if os.path.isdir(folder) and not Git(folder).commit_id(commit):
        return f"{location} lacks the commit {commit}"
    return ""


def _responds(project: Project, url: str) -> bool:
    ssh = os.environ.get("GIT_SSH_COMMAND") or project.git.ask("config", "core.sshCommand") or "ssh"
    no_prompts = {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "GCM_INTERACTIVE": "never",
        "GIT_SSH_COMMAND": f"{ssh} -o BatchMode=yes",
    }
    try:
        Git(project.root, no_prompts, _SECONDS_TO_ANSWER).run("ls-remote", "--", url, "HEAD")
    except GitError:
        return False
    return True


def answer(project: Project, key: str) -> str:
    """Return one answer that is text. The engine has no YAML parser."""
    text = files.read_text(project.path(project.config.answers_file)) or ""
    found = re.search(ANSWER % key, text)
    if not found:
        return ""
    value = re.sub(r"\r?\n +", " ", found[1]).strip()
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    return value.strip('"')
