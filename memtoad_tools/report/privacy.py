"""Keeping what git ignores off a page that may be published."""

from pathlib import Path

from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.project import Project


def ignored_files(project: Project, diary: Diary) -> list[str]:
    """Return the diary's files that the mode, or any ignore rule, keeps out of git."""
    ignored = []
    for name in diary.texts:
        if name in project.ignored_diary_files or _git_ignores(project, name):
            ignored.append(name)
    return ignored


def without(diary: Diary, ignored: list[str]) -> Diary:
    """Return the diary as if some files did not exist, so that no link or count tells of them."""
    texts = {name: text for name, text in diary.texts.items() if name not in ignored}
    if ignored and not texts:
        raise MemtoadError(
            "private_diary",
            "Git ignores the whole diary, so there is nothing to put on a page that may be "
            "published. For a page of your own, run `memtoad report --private`.",
        )
    return Diary(texts, diary.names)


def _git_ignores(project: Project, name: str) -> bool:
    if not project.git_dir:
        return False
    path = Path(project.path(name))
    target = path.resolve()
    if not target.is_relative_to(project.top):  # a link to text that the repository does not hold
        return True
    if path.parent.is_symlink():  # git refuses to look beyond a link
        path = path.parent
    # Without --no-index, a rule would not count for a file that was tracked before it was written.
    code, _, errors = project.git.call("check-ignore", "--no-index", "--", str(path), str(target))
    if code not in (0, 1):
        cause = errors.partition("\n")[0]
        raise MemtoadError(
            "git_failed",
            f"Git cannot say whether it ignores {name}: {cause}. Fix that, or use --private.",
        )
    return code == 0
