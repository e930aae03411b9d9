"""The patch format in which GPT models edit files, whichever host runs them.

*** Begin Patch
*** Update File: src/due.py
*** Move to: src/dates.py
@@ def due():
-    return None
+    return today()
*** Add File: notes.txt
+first line
*** Delete File: old.py
*** End Patch
"""

from __future__ import annotations

import os
import re

from memtoad.hosts.messages import FileUse, Replacement

_BEGIN = "*** Begin Patch"
_END = "*** End Patch"
_ADD = "*** Add File"
_HEADINGS = (f"{_ADD}:", "*** Update File:", "*** Delete File:")
_MOVE = "*** Move to:"
# `apply_patch <<EOF` or `apply_patch '`, perhaps after `cd FOLDER &&`, and then the patch.
_CALL = (
    r"""(?m)(?:^|[;&(])[ \t]*(?:cd +(?:'([^'\n]*)'|"([^"\n]*)"|([^\s;&(]+)) *&& *)?"""
    r"""apply_?patch +(?:<<[^\n]{1,200}\n|['"])\s*(?=\*\*\* Begin Patch)"""
)


def files_in_command(command: str, cwd: str) -> list[FileUse]:
    """Return what the patches that a shell command applies do to each file."""
    if _BEGIN not in command:
        return []
    uses = []
    for piece in command.split(f"\n{_END}"):
        if call := re.search(_CALL, piece):
            folder = "".join(call.groups(""))
            uses += files_of(piece[call.end() :], os.path.join(cwd, folder))
    return uses


def files_of(patch: str, cwd: str) -> list[FileUse]:
    """Return what a patch does to each file. Text around the patch is passed over."""
    sections: list[list[str]] = []
    section: list[str] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        # Hosts accept an indented first heading. Later on, a space starts a line of context.
        heading = line if sections else line.lstrip()
        if heading.startswith(_HEADINGS):
            section = [heading]
            sections.append(section)
        elif line.startswith(_END):
            section = []
        else:
            section.append(line)
    uses = [_file_use(section, cwd) for section in sections]
    return [use for use in uses if "\0" not in use.path + use.moved_from]


def _file_use(section: list[str], cwd: str) -> FileUse:
    heading, *body = section
    verb, _, name = heading.partition(":")
    path = os.path.join(cwd, name.strip())
    if verb == _ADD:
        return FileUse(path, "write", _side(body, "+"))
    use = FileUse(path, "replace", replacements=_replacements(body))
    if body and body[0].startswith(_MOVE):
        target = os.path.join(cwd, body[0].removeprefix(_MOVE).strip())
        return use._replace(path=target, moved_from=path)
    return use


def _replacements(body: list[str]) -> list[Replacement]:
    hunks: list[list[str]] = [[]]
    for line in body:
        if line.startswith("@@"):
            hunks.append([])
        else:
            hunks[-1].append(line or " ")  # an empty line of context often lacks its space
    changes = [Replacement(_side(hunk, " -"), _side(hunk, " +")) for hunk in hunks]
    return [change for change in changes if change.old != change.new]


def _side(lines: list[str], marks: str) -> str:
    """Return the text of the lines that start with one of the marks."""
    return "".join(f"{line[1:]}\n" for line in lines if line.startswith(tuple(marks)))
