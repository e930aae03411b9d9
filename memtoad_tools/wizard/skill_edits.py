"""Carrying the user's edits to a skill across an update.

Copier does that only for files that git tracks, and only when it has the template's history.
"""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from memtoad import files
from memtoad.install.own_files import skills
from memtoad.project import Project
from memtoad_tools.wizard import checks

_ORIGINALS = "skill-originals"
_RECENT_VERSIONS = 100
_MOST_CONFLICTS = 127  # `git merge-file` exits with their number, and above this on an error


@dataclass
class SkillEdits:
    """What each edited skill file should hold afterwards. None means that it stays deleted."""

    contents: dict[str, bytes | None] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def carry_edits(project: Project, rendered: Path) -> SkillEdits:
    """Merge each edited skill with its new version. Nothing in the project is written."""
    edits = SkillEdits()
    fresh = _rendered_skills(rendered)
    checksums = skills.shipped_checksums(checks.old_config(project))
    for name in sorted({*checksums, *fresh}):
        mine = files.read_bytes(project.path(name))
        new = fresh.get(name)
        shipped = checksums.get(name, "")
        if mine is None:
            # An ignored file may be missing only because this is a fresh clone.
            if shipped and new is not None and not project.git.ignored([name]):
                edits.contents[name] = None
            continue
        if skills.checksum(mine) in (shipped, skills.checksum(new or b"")):
            continue
        edits.contents[name] = mine
        if new is None:
            edits.notices.append(f"{name} is no longer shipped. You edited it, so it was kept.")
        elif skills.checksum(new) == shipped:
            continue
        elif merge := _merge(project, mine, _original(project, name, shipped), new):
            edits.contents[name] = merge.content
            if merge.has_conflicts:
                edits.conflicts.append(name)
        else:
            edits.notices.append(
                f"{name} has your edits, which cannot be merged with its new version, "
                "so it was kept."
            )
    return edits


def remember_originals(project: Project, rendered: Path) -> None:
    """Keep the skills as shipped: the next merge needs them, and git may never see them."""
    files.remove(project.clone_path(_ORIGINALS))
    originals = {}
    for data in _rendered_skills(rendered).values():
        originals[project.clone_path(f"{_ORIGINALS}/{skills.checksum(data)}")] = data
    files.write_all(originals, durable=False)


def with_lf(data: bytes) -> bytes:
    """Undo a checkout with core.autocrlf."""
    return data.replace(b"\r\n", b"\n")


@dataclass(frozen=True)
class _Merge:
    content: bytes
    has_conflicts: bool


def _merge(project: Project, mine: bytes, base: bytes | None, new: bytes) -> _Merge | None:
    if base is None:
        return None
    with TemporaryDirectory(prefix="memtoad-") as folder:
        paths = [Path(folder, side) for side in ("mine", "base", "new")]
        for path, data in zip(paths, (mine, base, new), strict=True):
            path.write_bytes(with_lf(data))
        labels = ("-L", "before updating", "-L", "last update", "-L", "after updating")  # Copier's
        conflicts, _, _ = project.git.call("merge-file", *labels, *map(str, paths))
        merged = paths[0].read_bytes()
    if not 0 <= conflicts <= _MOST_CONFLICTS:
        return None
    if b"\r\n" in mine:
        merged = merged.replace(b"\n", b"\r\n")
    return _Merge(merged, conflicts > 0)


def _original(project: Project, name: str, checksum: str) -> bytes | None:
    """Find a skill as it was shipped: in this clone's store, or else in the project's history."""
    if not checksum.isalnum():  # it comes from config.json, and becomes part of a path
        return None
    if stored := files.read_bytes(project.clone_path(f"{_ORIGINALS}/{checksum}")):
        return stored
    for commit in project.git.ask("log", f"-{_RECENT_VERSIONS}", "--format=%H", "--", name).split():
        _, text, _ = project.git.call("cat-file", "blob", f"{commit}:./{name}")
        data = text.encode("utf-8", "surrogateescape")
        if skills.checksum(data) == checksum:
            return data
    return None


def _rendered_skills(rendered: Path) -> dict[str, bytes]:
    paths = [path for path in rendered.glob(".claude/skills/**/*") if path.is_file()]
    return {path.relative_to(rendered).as_posix(): path.read_bytes() for path in paths}
