"""Choosing a version in a clone of the template."""

import re

import git

from memtoad.errors import MemtoadError


def choose(clone: git.Repo, location: str, ref: str | None, before: str, installed: str) -> str:
    """Follow Copier's own rule, the newest release or else HEAD, so that it can update later."""
    newest = _newest_release(clone)
    commit = commit_of(clone, ref or newest)
    if not commit:
        raise MemtoadError(
            "bad_ref",
            f"{location} has no version '{ref or newest}'. "
            "Give --vcs-ref one of its tags, branches or commits.",
        )
    if before and before != commit and leads_to(clone, commit, before):
        if ref:
            raise MemtoadError(
                "downgrade", f"{ref} is older than the project's version. Choose a newer one."
            )
        head = commit_of(clone, "HEAD")
        return head if leads_to(clone, before, head) else before
    if installed and not ref and leads_to(clone, installed, commit):
        return installed  # so that the project's engine is the same as this command's
    return commit


def commit_of(clone: git.Repo, name: str) -> str:
    """Return the commit that a tag, branch or hash names, or nothing."""
    if not name:
        return ""
    for form in (name, f"origin/{name}"):
        options = ("-q", "--verify", "--end-of-options", f"{form}^{{commit}}")
        if found := clone.git.rev_parse(*options, with_exceptions=False):
            return str(found)
    return ""


def leads_to(clone: git.Repo, older: str, newer: str) -> bool:
    """Say whether one commit is the other, or its ancestor."""
    return clone.is_ancestor(clone.commit(older), clone.commit(newer))


def _newest_release(clone: git.Repo) -> str:
    def numbers(tag: str) -> list[int]:
        return [int(part) for part in tag.removeprefix("v").split(".")]

    releases = [tag.name for tag in clone.tags if re.fullmatch(r"v?\d+(\.\d+)*", tag.name)]
    return max(releases, key=numbers, default="HEAD")
