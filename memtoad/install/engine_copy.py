"""The engine as a project gets it: one archive, its launcher, its licence and the hook script.

The engine can build these itself, since git needs a copy even where a plugin is all there is.
"""

from __future__ import annotations

import glob
import hashlib
import io
import os
import re
import shlex
import zipfile

from memtoad import build, files
from memtoad.config import Config
from memtoad.install import peek
from memtoad.project import ENGINE, Project
from memtoad.text.lines import split_lines

ARCHIVE = f"{ENGINE}/engine.zip"
LAUNCHER = f"{ENGINE}/__main__.py"
# What stands beside the archive as text, with its source in the engine.
_SOURCES = {
    f"{ARCHIVE}.license": "install/engine.zip.license",
    f"{ENGINE}/hook.sh": "hook.sh",
    LAUNCHER: "install/launcher.py",
}
_HASH_LINE = re.compile(rb'(?m)^SHA256 = "(.*)"')
_UNIX = 3  # the system that a zip names as its maker, so that Windows writes the same bytes
# Release 1.1.0 copied the source tree, and listed the copies here.
_TREE_LIST = f"{ENGINE}/copied.txt"
_TREE_PLACES = (f"{ENGINE}/", ".claude/hooks/memtoad_")


def packaged(engine: str) -> dict[str, bytes]:
    """Return the files that run the engine whose source is in a folder."""
    members = source_members(engine)
    archive = _zipped(members)
    return {ARCHIVE: archive, **texts_beside(members, archive)}


def matches_hash(project: Project) -> bool:
    """Say whether the archive is the one that the launcher names."""
    named = _HASH_LINE.search(read_with_lf(project.path(LAUNCHER)))
    archive = files.read_bytes(project.path(ARCHIVE)) or b""
    return named is not None and named[1] == _digest(archive)


def code_files(project: Project) -> list[str]:
    """Return the files that run, after those of a release that copied the source tree."""
    tree = [f".claude/{path}" for path in project.config.shipped if not path.startswith("skills/")]
    listing = files.read_text(project.path(_TREE_LIST))
    if listing is not None:
        tree += [line.strip() for line in split_lines(listing)] + [_TREE_LIST]
    # Anyone can edit the list, so it has no say outside our own places.
    ours = [name for name in tree if name.startswith(_TREE_PLACES) and ".." not in name]
    return [name for name in ours if name != LAUNCHER] + [ARCHIVE, *_SOURCES]


def remove_bytecode(project: Project) -> None:
    """Delete the bytecode of a copied source tree, which would keep its folders alive."""
    for folder, _, _ in os.walk(project.path(ENGINE), topdown=False):
        if os.path.basename(folder) == "__pycache__":
            files.remove(folder)
            files.remove_empty_folders(os.path.dirname(folder), project.root)


def source_members(engine: str) -> dict[str, bytes]:
    """Map each name in the archive to its bytes."""
    members = {}
    for file in build.sources(engine):
        name = os.path.relpath(file.path, engine).replace(os.sep, "/")
        members[f"memtoad/{name}"] = read_with_lf(file.path)
    return members


def texts_beside(members: dict[str, bytes], archive: bytes) -> dict[str, bytes]:
    """Return the launcher, the hook script and the licence that go with an archive."""
    texts = {name: members[f"memtoad/{source}"] for name, source in _SOURCES.items()}
    texts[LAUNCHER] = _HASH_LINE.sub(b'SHA256 = "%s"' % _digest(archive), texts[LAUNCHER])
    return texts


def _zipped(members: dict[str, bytes]) -> bytes:
    """Compressed, it stays below the 500 KB at which pre-commit's hook refuses a new file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(members):
            header = zipfile.ZipInfo(name)  # which has a fixed date
            header.create_system = _UNIX
            header.external_attr = 0o644 << 16
            archive.writestr(header, members[name], zipfile.ZIP_DEFLATED, compresslevel=9)
    return buffer.getvalue()


def read_with_lf(path: str) -> bytes:
    """Read a file that may have been checked out with core.autocrlf."""
    return (files.read_bytes(path) or b"").replace(b"\r\n", b"\n")


def _digest(archive: bytes) -> bytes:
    return hashlib.sha256(archive).hexdigest().encode()


def committed_answers(project: Project) -> str:
    """Return the name of the answers file that a clone without `.claude/` still has, if any."""
    for path in sorted(glob.glob(f"{glob.escape(project.root)}/.copier-answers*.yml")):
        name = os.path.basename(path)
        if "installed_skills:" in peek(project, name):
            return name
    return ""


def restore_command(answers_file: str) -> str:
    """Return the command that renders the recorded version with the recorded answers."""
    command = "uvx copier recopy --trust --force --vcs-ref=:current:"
    if answers_file != Config().answers_file:
        command += f" -a {shlex.quote(answers_file)}"
    return command
