"""Ruling out most commands at once. It imports nothing, since it runs before every one of them."""

# Git ignores an alias that has the name of one of its own commands, so none of these commits.
GIT_COMMANDS = frozenset(
    """
    add am apply archive bisect blame branch bundle cat-file check-attr check-ignore checkout
    cherry cherry-pick clean clone config count-objects describe diff diff-files diff-index
    diff-tree fetch for-each-ref format-patch fsck gc grep hash-object help init log ls-files
    ls-remote ls-tree merge merge-base mv name-rev notes pull push range-diff read-tree rebase
    reflog remote reset restore rev-list rev-parse revert rm shortlog show show-ref stash status
    submodule switch symbolic-ref tag update-index version worktree
    """.split()
)
_PUNCTUATION = "\"'`;&|()<>\\/="
_TO_SPACES = str.maketrans(_PUNCTUATION, " " * len(_PUNCTUATION))


def may_commit(command: str) -> bool:
    """Say whether a command could hold a `git commit`, or an alias of it."""
    if "git" not in command:
        return False
    if "commit" in command:
        return True
    words = command.translate(_TO_SPACES).split()
    return any(
        word in ("git", "git.exe") and following not in GIT_COMMANDS
        for word, following in zip(words, words[1:])
    )
