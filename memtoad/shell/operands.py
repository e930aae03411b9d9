"""The files that a command has read or changed: those of its words that are files."""

from __future__ import annotations

import os
import re

from memtoad.text import path_forms

# They show or change the files that they are given, unlike `ls` and `git add`.
_FILE_PROGRAMS = frozenset("awk bat cat cp head less more mv nl perl sed tac tail tee".split())
_WORD = r"""'([^'\n]+)'|"([^"$\n]+)"|([^\s'";|&<>()\0]+)"""
_WORD_LIMIT = 200  # each costs a look at the disk
_FILE_LIMIT = 20  # each costs a look-up in the index


def files_used(command: str, cwd: str, launch_folder: str) -> list[str]:
    """Return absolute paths. `cwd` is where the command ended, which may not be where it began."""
    redirects = ">" in command.replace("2>&1", "").replace(">/dev/null", "")
    if not redirects and _FILE_PROGRAMS.isdisjoint(re.findall(r"\w+", command)):
        return []
    before, mark, rest = command.partition("<<")
    command = before + mark + rest.partition("\n")[0]  # a here-document's lines are only text
    words = ["".join(found) for found in re.findall(_WORD, command)[:_WORD_LIMIT]]
    folders = [cwd, launch_folder]
    paths = []
    for previous, word in zip(["", *words], words):
        name = path_forms.native(os.path.expanduser(word) if word.startswith("~/") else word)
        places = [os.path.join(folder, name) for folder in folders]
        if previous in ("cd", "pushd"):
            folders = [*filter(os.path.isdir, places[:1]), *folders]
        else:
            paths += next(filter(None, map(_files_at, places)), [])
    return list(dict.fromkeys(map(os.path.normpath, paths)))[:_FILE_LIMIT]


def _files_at(place: str) -> list[str]:
    if os.path.isfile(place):
        return [place]
    folder, name = os.path.split(place)
    if "*" not in name or not os.path.isdir(folder):
        return []
    import fnmatch  # few commands hold a pattern

    try:
        matches = fnmatch.filter(sorted(os.listdir(folder)), name)[:_FILE_LIMIT]
    except OSError:
        return []
    return list(filter(os.path.isfile, (os.path.join(folder, match) for match in matches)))
