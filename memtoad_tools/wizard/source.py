"""Fetching the template that a run uses."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import git

from memtoad.errors import MemtoadError
from memtoad.install import recorded_source
from memtoad_tools.installer.answers import remote_with
from memtoad_tools.wizard import versions
from memtoad_tools.wizard.origin import BUNDLE, BUNDLED, built_in_folder, find_origin

INSTALLER = "memtoad_tools/installer/copier_task.py"
_ADVICE = f"Give `--source` a clone of Memtoad, its git URL, or `{BUNDLED}` for the built-in copy."


@dataclass(frozen=True)
class Source:
    """`location` is what Copier is given, and `folder` holds the files of the chosen version.

    `continues` says that the project's version is an ancestor of this one, which is what
    `copier update` needs.
    """

    location: str
    folder: Path
    commit: str = ""
    version: str = ""
    continues: bool = False
    notices: tuple[str, ...] = ()

    @property
    def lasting_location(self) -> str:
        """What the installer leaves in the answers file: a clone's remote, where that will do."""
        return remote_with(self.location, self.commit) or self.location


def for_init(given: str | None, ref: str | None, scratch: Path) -> Source:
    """Return the source that was asked for, or else the one that this command came from."""
    if given:
        return _fetch(given, ref, scratch)
    origin = find_origin()
    chosen = origin.commit if origin.pinned else None
    try:
        return _fetch(origin.location, ref or chosen, scratch, installed=origin.commit)
    except MemtoadError:
        if ref or origin.location == BUNDLED or not BUNDLE.is_dir():
            raise
    notice = f"{_shown(origin.location)} cannot be used any more, so the built-in template was."
    return Source(str(BUNDLE), BUNDLE, notices=(notice,))


def for_update(
    given: str | None, ref: str | None, scratch: Path, recorded: str, version: str
) -> Source:
    """Return the source that was asked for, or else the one that the project recorded."""
    was_bundled = not version and Path(recorded).parts[-2:] == BUNDLE.parts[-2:]
    if not given and (was_bundled or not recorded):  # that path was another installation's
        return for_init(None, ref, scratch)
    return _fetch(given or recorded, ref, scratch, current=version)


def _fetch(
    given: str, ref: str | None, scratch: Path, *, current: str = "", installed: str = ""
) -> Source:
    location, url = _spellings(given)
    if not url:
        if ref:
            raise MemtoadError("bad_ref", f"{location} has no git history. Leave out --vcs-ref.")
        return _checked(Source(location, Path(location)))
    folder = scratch / "template"
    try:
        quiet = {} if os.isatty(0) else {"GIT_TERMINAL_PROMPT": "0"}
        clone = git.Repo.clone_from(url, folder, env=quiet, no_checkout=True)
    except (git.GitCommandError, git.UnsafeProtocolError) as error:
        cause = re.search(r"fatal: (.*)", str(error))
        raise _unreachable(location, _shown(cause[1]) if cause else "git refused it") from None
    with clone:
        before = versions.commit_of(clone, current)
        own = versions.commit_of(clone, installed)
        commit = versions.choose(clone, _shown(location), ref, before, own)
        continues = bool(before) and versions.leads_to(clone, before, commit)
        version = clone.git.describe("--tags", "--always", commit)  # as Copier records it
        clone.git(c=f"core.hooksPath={os.devnull}").checkout("--force", "--detach", commit)
    # As a plain folder it can be rendered again and again without another clone.
    (folder / ".git").rename(scratch / "history")
    return _checked(Source(location, folder, commit, version, continues, _uncommitted(url)))


def _spellings(given: str) -> tuple[str, str]:
    """Return a source as Copier and as git understand it. A plain folder has no git spelling."""
    if given == BUNDLED:
        return _spellings(built_in_folder())
    if url := recorded_source.git_url(given):
        if given.startswith(("gh:", "gl:", "git+", "git@", "git://")) or given.endswith(".git"):
            return given, url
        return f"git+{given}", given  # without the prefix, Copier would take it for a folder
    path = Path(os.path.expanduser(given)).resolve()  # Copier would record a relative path as is
    if not path.exists():
        raise _unreachable(str(path), "there is no such folder")
    if (path / "HEAD").is_file():  # Copier knows a bare repository only by its URL
        return f"git+{path.as_uri()}", str(path)
    if path.is_file() or (path / ".git").exists():  # a file is a git bundle
        return str(path), str(path)
    return str(path), ""


def _uncommitted(url: str) -> tuple[str, ...]:
    """Copier would record a throwaway commit for such changes, and could never update from it."""
    if not os.path.exists(os.path.join(url, ".git")):
        return ()
    with git.Repo(url, expand_vars=False) as local:
        changed = local.git(no_optional_locks=True).status("--porcelain", "--untracked-files=no")
    if not changed:
        return ()
    return (f"Uncommitted changes in {url} were left out.",)


def _checked(source: Source) -> Source:
    needed = ("copier.yml", INSTALLER)
    if not all((source.folder / name).is_file() for name in needed):
        raise MemtoadError(
            "not_a_template", f"{_shown(source.location)} is not Memtoad's template. {_ADVICE}"
        )
    return source


def _unreachable(location: str, cause: str) -> MemtoadError:
    cause = cause.rstrip(".")
    return MemtoadError(
        "unreachable_source", f"Cannot reach the template {_shown(location)}: {cause}. {_ADVICE}"
    )


def _shown(text: str) -> str:
    """Keep a URL's password out of messages."""
    return re.sub(r"://[^/@\s]*:[^/@\s]*@", "://", text)
