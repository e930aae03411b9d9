"""The files that a command has read or changed, as far as its text tells."""

from __future__ import annotations

import glob
import os
import re
from itertools import islice
from typing import NamedTuple

from memtoad.shell import tree
from memtoad.shell.parser import parse
from memtoad.shell.programs import FILE_PROGRAMS
from memtoad.shell.scanner import ParseError
from memtoad.text import path_forms

_WRAPPERS = ("sudo", "command", "env", "time")
_FILE_LIMIT = 20  # each one costs a look-up


class _Operand(NamedTuple):
    folder: str  # where the `cd` calls before it lead, from where the command began
    name: str


def files_used(command: str, cwd: str, launch_folder: str) -> list[str]:
    """Return absolute paths. `cwd` is where the command ended, which may not be where it began."""
    operands: list[_Operand] = []
    try:
        _walk(parse(command), "", operands)
    except (ParseError, RecursionError):
        return []
    paths: list[str] = []
    for operand in dict.fromkeys(operands):
        folders = [
            os.path.join(cwd, operand.folder),  # its `cd` did not last
            cwd,
            os.path.join(launch_folder, operand.folder),  # it moved on afterwards
        ]
        paths += _locate(operand.name, folders if operand.folder else [cwd, launch_folder])
        if len(paths) >= _FILE_LIMIT:
            break
    return list(dict.fromkeys(map(os.path.normpath, paths)))[:_FILE_LIMIT]


def _walk(node: tree.Node, folder: str, operands: list[_Operand]) -> str:
    """Collect a node's operands, and return the folder that it ends in."""
    if isinstance(node, (tree.Command, tree.Redirected)):
        operands += [_Operand(folder, _text(word)) for word in node.redirections.outputs]
    if isinstance(node, tree.Command):
        return _walk_command(node, folder, operands)
    inner = folder
    for child in tree.children(node):
        inner = _walk(child, inner, operands)
    if isinstance(node, (tree.Subshell, tree.Pipeline, tree.Function)):
        return folder
    return inner


def _walk_command(command: tree.Command, folder: str, operands: list[_Operand]) -> str:
    for word in command.words:
        for part in word:
            if part.script:
                _walk(part.script, folder, operands)
    words = iter(command.words)
    program = ""
    for word in words:
        text = tree.literal(word)
        if "=" not in text and text not in _WRAPPERS:
            program = os.path.basename(text)
            break
    names = [name for name in map(_text, words) if not name.startswith("-")]
    if program in ("cd", "pushd") and names:
        return os.path.join(folder, names[0])
    if program in FILE_PROGRAMS:
        operands += [_Operand(folder, name) for name in names]
    return folder


def _text(word: tree.Word) -> str:
    """Return a word's text, or nothing if only the shell could know it."""
    text = tree.literal(word)
    if "\0" in text or any(part.kind != "text" for part in word):
        return ""
    return path_forms.native(os.path.expanduser(text))


def _locate(name: str, folders: list[str]) -> list[str]:
    """Ask the file system, which also tells files from option values and `sed` scripts."""
    folders = [folder for folder in folders if os.path.isdir(folder)]
    for folder in folders:
        path = os.path.join(folder, name)
        if os.path.isfile(path):
            return [path]
        matches = glob.iglob(os.path.join(glob.escape(folder), name))
        if found := sorted(filter(os.path.isfile, islice(matches, _FILE_LIMIT))):
            return found
    if folders and re.fullmatch(r"[\w./-]+\.[A-Za-z]\w*", name):  # it was moved or deleted since
        return [os.path.join(folders[0], name)]
    return []
