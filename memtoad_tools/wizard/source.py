"""Where the template comes from, and which version of it to use."""

import json
import os
import re
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import git

from memtoad.errors import MemtoadError
from memtoad.install.own_files import recorded_source

BUNDLED = "bundled"
INSTALLER = "memtoad/install/copier_task.py"
_PACKAGE = Path(__file__).resolve().parent.parent
_BUNDLE = _PACKAGE / "bundle"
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
        return recorded_source.remote_with(self.location, self.commit) or self.location


@dataclass(frozen=True)
class _Origin:
    """Where this command was installed from. `pinned` says that the user chose the commit."""

    location: str
    commit: str = ""
    pinned: bool = False


def for_init(given: str | None, ref: str | None, scratch: Path) -> Source:
    """Return the source that was asked for, or else the one that this command came from."""
    if given:
        return _fetch(given, ref, scratch)
    origin = _origin()
    chosen = origin.commit if origin.pinned else None
    try:
        return _fetch(origin.location, ref or chosen, scratch, installed=origin.commit)
    except MemtoadError:
        if ref or origin.location == BUNDLED or not _BUNDLE.is_dir():
            raise
    notice = f"{_shown(origin.location)} cannot be used any more, so the built-in template was."
    return Source(str(_BUNDLE), _BUNDLE, notices=(notice,))


def for_update(
    given: str | None, ref: str | None, scratch: Path, recorded: str, version: str
) -> Source:
    """Return the source that was asked for, or else the one that the project recorded."""
    was_bundled = not version and Path(recorded).parts[-2:] == _BUNDLE.parts[-2:]
    if not given and (was_bundled or not recorded):  # that path was another installation's
        return for_init(None, ref, scratch)
    return _fetch(given or recorded, ref, scratch, current=version)


def _origin() -> _Origin:
    if (_PACKAGE.parent / "copier.yml").is_file() and not _BUNDLE.is_dir():
        return _Origin(str(_PACKAGE.parent))
    try:
        direct = json.loads(metadata.distribution("memtoad").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        direct = {}
    vcs = direct.get("vcs_info", {})
    if vcs.get("vcs") == "git":
        return _Origin(f"git+{direct['url']}", vcs["commit_id"], "requested_revision" in vcs)
    if "dir_info" in direct:
        folder = url2pathname(urlsplit(direct["url"]).path)
        if os.path.exists(os.path.join(folder, ".git")):
            return _Origin(folder)
    return _Origin(BUNDLED)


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
        before = _commit(clone, current)
        commit = _choose(clone, location, ref, before, _commit(clone, installed))
        continues = bool(before) and _leads_to(clone, before, commit)
        version = clone.git.describe("--tags", "--always", commit)  # as Copier records it
        clone.git(c=f"core.hooksPath={os.devnull}").checkout("--force", "--detach", commit)
    # As a plain folder it can be rendered again and again without another clone.
    (folder / ".git").rename(scratch / "history")
    return _checked(Source(location, folder, commit, version, continues, _uncommitted(url)))


def _spellings(given: str) -> tuple[str, str]:
    """Return a source as Copier and as git understand it. A plain folder has no git spelling."""
    if given == BUNDLED:
        folder = str(_BUNDLE if _BUNDLE.is_dir() else _PACKAGE.parent)
        return _spellings(folder)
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


def _choose(clone: git.Repo, location: str, ref: str | None, before: str, installed: str) -> str:
    """Follow Copier's own rule, the newest release or else HEAD, so that it can update later."""
    newest = _newest_release(clone)
    commit = _commit(clone, ref or newest)
    if not commit:
        raise MemtoadError(
            "bad_ref",
            f"{_shown(location)} has no version '{ref or newest}'. "
            "Give --vcs-ref one of its tags, branches or commits.",
        )
    if before and before != commit and _leads_to(clone, commit, before):
        if ref:
            raise MemtoadError(
                "downgrade", f"{ref} is older than the project's version. Choose a newer one."
            )
        head = _commit(clone, "HEAD")
        return head if _leads_to(clone, before, head) else before
    if installed and not ref and _leads_to(clone, installed, commit):
        return installed  # so that the project's engine is the same as this command's
    return commit


def _newest_release(clone: git.Repo) -> str:
    def numbers(tag: str) -> list[int]:
        return [int(part) for part in tag.removeprefix("v").split(".")]

    releases = [tag.name for tag in clone.tags if re.fullmatch(r"v?\d+(\.\d+)*", tag.name)]
    return max(releases, key=numbers, default="HEAD")


def _commit(clone: git.Repo, name: str) -> str:
    if not name:
        return ""
    for form in (name, f"origin/{name}"):
        options = ("-q", "--verify", "--end-of-options", f"{form}^{{commit}}")
        if found := clone.git.rev_parse(*options, with_exceptions=False):
            return str(found)
    return ""


def _leads_to(clone: git.Repo, older: str, newer: str) -> bool:
    return clone.is_ancestor(clone.commit(older), clone.commit(newer))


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
