"""What every later update needs from Copier's answers file, and Copier could not know.

Copier records the path that it was given, which a teammate does not have, and for a clone with
local changes a commit that exists nowhere. It leaves the diary's folder open.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from memtoad import files
from memtoad.git import Git, GitError
from memtoad.install import diary_place
from memtoad.project import CONFIG, Project

_LOCATION = "_src_path"
_COMMIT = "_commit"
_DIARY_DIR = "diary_dir"
# YAML folds a long value onto indented lines.
_ANSWER = r"(?m)^%s: +([^\r\n]*(?:\r?\n +[^\r\n]+)*)"
_ALIASES = {"gh": "https://github.com", "gl": "https://gitlab.com"}
# A host's name has two letters or more, unlike a Windows drive.
_URL = re.compile(r"[\w+.@-]{2,}:")
# Anyone who can commit can write the answers, so nothing else of them goes into a command.
_PLAIN_REQUIREMENT = re.compile(r"git\+(?:https?|ssh|file)://[\w.~%+:/@-]+")
_PACKAGE_PARTS = ("pyproject.toml", "memtoad_tools")
_SECONDS_TO_ANSWER = 10


class RecordedSource(NamedTuple):
    """Both are empty without an answers file, and `commit` is for a template outside git."""

    location: str
    commit: str


def read(project: Project) -> RecordedSource:
    """Return what the answers file says."""
    text = files.read_text(project.path(project.config.answers_file)) or ""
    return RecordedSource(_answer(text, _LOCATION), _answer(text, _COMMIT))


def settle(project: Project, template: str) -> list[str]:
    """Complete the answers file. Returns notices."""
    return _settle_diary_dir(project) + _settle_source(project, template)


def _settle_diary_dir(project: Project) -> list[str]:
    """Fill in an empty answer, so that both files are what Copier would render from it."""
    if _answer(files.read_text(project.path(project.config.answers_file)) or "", _DIARY_DIR):
        return []
    folder, reason = diary_place.choose(project)
    if folder != project.config.diary_dir:
        path = project.path(CONFIG)
        old, new = (f'"{_DIARY_DIR}": "{name}"' for name in (project.config.diary_dir, folder))
        files.write_all({path: (files.read_text(path) or "").replace(old, new)}, writer="install")
        # Whatever the project has worked out so far rests on the old folder.
        for cached in set(vars(project)) - {"root", "top", "git_dir"}:
            delattr(project, cached)
    _record(project, _DIARY_DIR, folder)  # last, so that a killed run chooses again
    return [reason] if reason and not project.config.is_traceless else []


def _settle_source(project: Project, template: str) -> list[str]:
    """Replace what Copier recorded of a local clone with what lasts."""
    location, commit = read(project)
    if not commit or git_url(location):
        return []
    clone = os.path.expanduser(location)
    if not os.path.isabs(clone):  # relative to wherever Copier ran, which only its checkout knows
        clone = os.path.normpath(Git(template).ask("config", "remote.origin.url") or clone)
    if not _is_clone(clone):
        return []
    notices = []
    if not Git(clone).commit_id(commit):
        commit = Git(clone).run("describe", "--tags", "--always").strip()  # as Copier spells it
        _record(project, _COMMIT, commit)
        notices.append(
            f"Uncommitted changes in {clone} were included. Updates start from its last commit, "
            f"{commit}, and take those changes for your own edits."
        )
    if remote := remote_with(clone, commit):
        _record(project, _LOCATION, remote)
    elif project.config.gitignore_mode != "private":
        notices.append(
            f"Teammates cannot update from {clone}: no shared remote of it has {commit}. Push that "
            f"commit, then set {_LOCATION} in {project.config.answers_file} to the remote's URL."
        )
    return notices


def remote_with(clone: str, commit: str) -> str:
    """Return, as Copier spells it, a remote that had the commit when the clone last looked."""
    if not _is_clone(clone):
        return ""
    git = Git(clone)
    remotes = git.ask("remote").splitlines()
    for name in sorted(remotes, key=lambda remote: remote != "origin"):
        if not git.ask("for-each-ref", f"--contains={commit}", f"refs/remotes/{name}"):
            continue
        # Not `remote get-url`, which applies this person's own `insteadOf` rules.
        url = without_credentials(git.ask("config", f"remote.{name}.url"))
        if _URL.match(url):
            known_to_copier = url.startswith(("https://", "git@")) and url.endswith(".git")
            return url if known_to_copier else f"git+{url}"
        folder = Path(clone, url).resolve()
        if (folder / "HEAD").is_file():  # bare, so not just one more person's clone
            return f"git+{folder.as_uri()}"
    return ""


def git_url(location: str) -> str:
    """Return a location as git spells it, or nothing for a path on this machine."""
    if alias := re.fullmatch(r"(gh|gl):/?(.*?)(?:\.git)?", location):
        return f"{_ALIASES[alias[1]]}/{alias[2]}.git"
    return location.removeprefix("git+") if _URL.match(location) else ""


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
        return "" if _answers(project, url) else f"{without_credentials(url)} does not answer"
    folder = os.path.join(project.root, os.path.expanduser(location))
    if not os.path.exists(folder):
        return f"{location} is not on this machine"
    if os.path.isdir(folder) and not Git(folder).commit_id(commit):
        return f"{location} lacks the commit {commit}"
    return ""


def _answers(project: Project, url: str) -> bool:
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


def _is_clone(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def _answer(text: str, key: str) -> str:
    found = re.search(_ANSWER % key, text)
    if not found:
        return ""
    value = re.sub(r"\r?\n +", " ", found[1]).strip()
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    return value.strip('"')


def _record(project: Project, key: str, value: str) -> None:
    # Quoted only where Copier would quote too, so that its next run changes no line.
    if not re.fullmatch(r"\w[\w+.@:/%~-]*", value) or re.fullmatch(r"[\d.]+", value):
        value = "'" + value.replace("'", "''") + "'"
    path = project.path(project.config.answers_file)
    text = re.sub(_ANSWER % key, lambda _: f"{key}: {value}", files.read_text(path) or "")
    files.write_all({path: text}, writer="install")
