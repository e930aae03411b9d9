"""Carrying the user's edits to a skill across an update.

Copier does that only for files that git tracks, and only when it has the template's history.
"""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from memtoad import files
from memtoad.config import Config
from memtoad.project import Project

_ORIGINALS = "skill-originals"
_RECENT_VERSIONS = 100


@dataclass
class Carried:
    """What each edited skill file should hold afterwards. None means that it stays deleted."""

    contents: dict[str, bytes | None] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def carry_edits(project: Project, old: Config, rendered: Path) -> Carried:
    """Merge each edited skill with its new version. Nothing in the project is written."""
    carried = Carried()
    fresh = {path.relative_to(rendered).as_posix(): path for path in _skill_files(rendered)}
    checksums = {f".claude/{path}": checksum for path, checksum in old.checksums.items()}
    for name in sorted({*checksums, *fresh}):
        ours, checksum = files.read_bytes(project.path(name)), checksums.get(name)
        new = fresh[name].read_bytes() if name in fresh else None
        if ours is None:
            if checksum and new is not None and not project.git.ignored([name]):
                carried.contents[name] = None
            continue
        if _checksum(ours) in (checksum, _checksum(new or b"")):
            continue
        carried.contents[name] = ours
        if new is None:
            carried.notices.append(f"{name} is no longer shipped. You edited it, so it was kept.")
        elif _checksum(new) != checksum:
            _merge(project, name, ours, checksum or "", fresh[name], carried)
    return carried


def remember_originals(project: Project, rendered: Path) -> None:
    """Keep the skills as shipped: the next merge needs them, and git may never see them."""
    files.remove(project.clone_path(_ORIGINALS))
    texts = [path.read_bytes() for path in _skill_files(rendered)]
    originals = {project.clone_path(f"{_ORIGINALS}/{_checksum(text)}"): text for text in texts}
    files.write_all(originals, durable=False)


def _merge(
    project: Project, name: str, ours: bytes, checksum: str, new: Path, carried: Carried
) -> None:
    if (base := _original(project, name, checksum)) is not None:
        with TemporaryDirectory(prefix="memtoad-") as folder:
            mine, common = Path(folder, "mine"), Path(folder, "common")
            mine.write_bytes(ours.replace(b"\r\n", b"\n"))
            common.write_bytes(base.replace(b"\r\n", b"\n"))
            labels = ("-L", "before updating", "-L", "last update", "-L", "after updating")
            code = project.git.call("merge-file", *labels, str(mine), str(common), str(new))[0]
            merged = mine.read_bytes()
        if 0 <= code < 128:  # the number of conflicts
            carried.contents[name] = merged.replace(b"\n", b"\r\n") if b"\r\n" in ours else merged
            carried.conflicts += [name] if code else []
            return
    carried.notices.append(
        f"{name} has your edits, which cannot be merged with its new version, so it was kept."
    )


def _original(project: Project, name: str, checksum: str) -> bytes | None:
    """Find a skill as it was shipped: in this clone's store, or else in the project's history."""
    if not checksum.isalnum():
        return None
    if stored := files.read_bytes(project.clone_path(f"{_ORIGINALS}/{checksum}")):
        return stored
    commits = project.git.ask("log", f"-{_RECENT_VERSIONS}", "--format=%H", "--", name).split()
    texts = (project.git.call("cat-file", "blob", f"{commit}:./{name}")[1] for commit in commits)
    versions = (text.encode("utf-8", "surrogateescape") for text in texts)
    return next((data for data in versions if _checksum(data) == checksum), None)


def _skill_files(rendered: Path) -> list[Path]:
    return [path for path in rendered.glob(".claude/skills/**/*") if path.is_file()]


def _checksum(data: bytes) -> str:
    """The form that config.json records."""
    return hashlib.sha1(data.replace(b"\r\n", b"\n")).hexdigest()
