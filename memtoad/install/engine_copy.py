"""The engine as a project gets it: one archive, its launcher, its licence and the hook script.

Nobody edits these, so they need none of Copier's merging.
"""

from __future__ import annotations

import glob
import hashlib
import io
import os
import re
import shlex
import zipfile

from memtoad import build, files, fragments, symlinks
from memtoad.config import Config, Delivery
from memtoad.install import block, peek
from memtoad.project import CONFIG, ENGINE, Project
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


def wanted_copies(template: str, delivery: Delivery) -> dict[str, bytes]:
    """Map each file that a project should get to its bytes."""
    if delivery == "plugin":
        return {}
    return packaged(os.path.join(template, "memtoad"))


def packaged(engine: str) -> dict[str, bytes]:
    """Return the files that run the engine whose source is in a folder."""
    members = _source_members(engine)
    archive = _zipped(members)
    return {ARCHIVE: archive, **_texts(members, archive)}


def differences(project: Project, engine: str) -> list[str]:
    """Return what in a project's copy is not as the source in a folder would make it."""
    members = _source_members(engine)
    archive = files.read_bytes(project.path(ARCHIVE)) or b""
    # Its files are compared, since another zlib may compress them into other bytes.
    present = _unzipped(archive, members)
    differing = [
        name for name in sorted({*members, *present}) if present.get(name) != members.get(name)
    ]
    names = [f"{ARCHIVE}: {name}" for name in differing] if present else [ARCHIVE]
    texts = _texts(members, archive)
    return names + [name for name, text in texts.items() if _text(project.path(name)) != text]


def matches_hash(project: Project) -> bool:
    """Say whether the archive is the one that the launcher names."""
    named = _HASH_LINE.search(_text(project.path(LAUNCHER)))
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


def plan_copies(project: Project, wanted: dict[str, bytes]) -> dict[str, bytes | None]:
    """Map each file that differs to its new bytes, or to None when it is no longer wanted."""
    planned: dict[str, bytes | None] = {}
    for name in code_files(project):
        symlinks.require_followable(project, project.path(name))
        if files.read_bytes(project.path(name)) != wanted.get(name):
            files.require_writable(project.path(name))
            planned[name] = wanted.get(name)
    return planned


def write_copies(project: Project, planned: dict[str, bytes | None]) -> None:
    """Carry out `plan_copies`."""
    contents = {project.path(name): data for name, data in planned.items()}
    files.write_all(contents, writer="install")
    remove_bytecode(project)
    for path, data in contents.items():
        if data is None:
            files.remove_empty_folders(os.path.dirname(path), project.root)


def remove_bytecode(project: Project) -> None:
    """Delete the bytecode of a copied source tree, which would keep its folders alive."""
    for folder, _, _ in os.walk(project.path(ENGINE), topdown=False):
        if os.path.basename(folder) == "__pycache__":
            files.remove(folder)
            files.remove_empty_folders(os.path.dirname(folder), project.root)


def _source_members(engine: str) -> dict[str, bytes]:
    members = {}
    for file in build.sources(engine):
        name = os.path.relpath(file.path, engine).replace(os.sep, "/")
        members[f"memtoad/{name}"] = _text(file.path)
    return members


def _texts(members: dict[str, bytes], archive: bytes) -> dict[str, bytes]:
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


def _unzipped(archive: bytes, expected: dict[str, bytes]) -> dict[str, bytes]:
    """Read no more of a file than it takes to see a difference. A damaged archive is empty."""
    members = {}
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            for name in opened.namelist():
                with opened.open(name) as member:
                    members[name] = member.read(len(expected.get(name, b"")) + 1)
    except Exception:  # zipfile and zlib have a different error for each kind of damage
        return {}
    return members


def _text(path: str) -> bytes:
    """The file may have been checked out with core.autocrlf."""
    return (files.read_bytes(path) or b"").replace(b"\r\n", b"\n")


def _digest(archive: bytes) -> bytes:
    return hashlib.sha256(archive).hexdigest().encode()


def is_ignored(project: Project) -> bool:
    """Say whether git leaves out what teammates are meant to get."""
    if project.config.gitignore_mode == "private" or not project.git.ignored([CONFIG]):
        return False
    # During a switch from private mode, the rule is our own and about to go.
    return f":/{ENGINE}/\t" not in project.git.ask("check-ignore", "-v", CONFIG)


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


def ignored_notice(project: Project) -> str:
    """Warn whoever installs."""
    return (
        "Your ignore rules cover .claude/, so teammates will not get the skills and hooks from "
        f"git. The block tells each to run `{restore_command(project.config.answers_file)}`."
    )


def tell_teammates(project: Project) -> None:
    """Keep the command in the block for as long as it is needed."""
    line = (
        "Git ignores `.claude/` here. In a clone without `.claude/memtoad/`, set Memtoad up with "
        f"`{restore_command(project.config.answers_file)}`."
    )
    path = project.path(fragments.FILE)
    fragment = files.read_text(path) or ""
    wanted = fragment.replace(f"{line}\n\n", "")
    if is_ignored(project):  # then so is the fragment, and an update cannot conflict on it
        wanted = wanted.replace(block.LINT_AGAIN, f"{line}\n\n{block.LINT_AGAIN}")
    if wanted != fragment:
        files.write_all({path: wanted}, writer="install")
