"""Path patterns, as in `Applies to` and `extra_docs`: those of `.gitignore`, plus `{a,b}`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from memtoad.text.path_forms import IGNORES_CASE, comparable

WILDCARDS = frozenset("*?[\\")
FORM_LIMIT = 256  # each pair of braces multiplies the forms of a pattern
# Wildcards, `.` as a folder, and letters that have more than one Unicode form.
_NOT_PLAIN = r"\[.*\]|\\.|[*?]|/[./]+|.?[^ -~]+"


def covers(patterns: Sequence[str], path: str) -> bool:
    """Say whether a list of patterns takes in a file, or a folder if `path` ends in a slash.

    The last pattern that matches decides, and one that starts with `!` excludes. Git never looks
    inside a folder that it has matched; here `src/**, !src/generated/` means what it says.
    """
    for pattern in reversed(patterns):
        if matches(pattern.removeprefix("!"), path):
            return not pattern.startswith("!")
    return False


def matches(pattern: str, path: str) -> bool:
    """Say whether one pattern matches `path` or a folder that holds it."""
    path = comparable(path)
    return any(_form_matches(form, path) for form in expand_braces(comparable(pattern.strip())))


def matching(pattern: str, paths: Iterable[str]) -> Iterator[str]:
    """Yield the paths that one pattern matches. Most lack its plain parts, which is soon seen."""
    forms = expand_braces(pattern.strip())
    plain = [max(re.split(_NOT_PLAIN, form), key=len).strip("./") for form in forms]
    likely = re.compile("|".join(map(re.escape, plain)), re.I if IGNORES_CASE else 0)
    return (path for path in filter(likely.search, paths) if matches(pattern, path))


def area(patterns: Sequence[str]) -> str:
    """Name where patterns apply: the folder that holds them all, or else the first one's place."""
    places = [_place(pattern) for pattern in patterns if not pattern.startswith("!")]
    if not places:
        return ""
    levels = zip(*(place.split("/")[:-1] for place in places))
    shared = takewhile(lambda names: len(set(names)) == 1, levels)
    return "".join(f"{names[0]}/" for names in shared) or places[0]


def _place(pattern: str) -> str:
    """Return the folders that a pattern starts with, or else its last name, such as `*.py`."""
    names = [name for name in pattern.strip().split("/") if name != "."]
    while names[1:] and names[0] in ("", "**"):
        del names[0]
    folders = list(takewhile(lambda name: name and WILDCARDS.isdisjoint(name), names[:-1]))
    if folders and "{" not in folders[0]:
        return "/".join(takewhile(lambda name: "{" not in name, folders)) + "/"
    return "/".join(names) if "".join(names).strip("*") else ""


def _form_matches(form: str, path: str) -> bool:
    if not form:
        return False
    parts = [part for part in form.split("/") if part not in ("", ".")]
    if parts and "/" not in form.rstrip("/"):  # a bare name matches at any depth
        parts.insert(0, "**")
    if parts[-1:] == ["**"]:  # `build/**` needs something inside `build`
        parts[-1] = "*"
    names = path.split("/")  # for a folder, the last one is empty
    if form.endswith("/"):  # `build/` means a folder, which a file's own name is not
        names.pop()
    return _matches_start(parts, names)


def _matches_start(parts: list[str], names: list[str]) -> bool:
    """Follow every way in which `**` can be spent at once, which keeps the time linear."""
    reached = {0}  # how many names the parts so far can have used up
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _fits(names[at], part)}
        if not reached:
            return False
    return True


def _fits(name: str, part: str) -> bool:
    if name == part:  # web frameworks have folders such as `[id]`
        return True
    if WILDCARDS.isdisjoint(part):  # fnmatch would compile a pattern even for a plain name
        return False
    # fnmatch spells a negated set `[!a]` only, and has no backslash.
    part = re.sub(r"\\(.)|\[\^", _for_fnmatch, part)
    return fnmatchcase(name, part)


def _for_fnmatch(found: re.Match[str]) -> str:
    escaped = found[1]
    if escaped is None:
        return "[!"
    return f"[{escaped}]" if escaped in "*?[" else escaped


def expand_braces(pattern: str) -> list[str]:
    """Turn `a.{x,y}` into `a.x` and `a.y`. Past the limit there are none, and `check` says so."""
    done: list[str] = []
    waiting = [pattern]
    while waiting:
        if len(done) + len(waiting) > FORM_LIMIT:
            return []
        form = waiting.pop(0)
        end = form.find("}")
        start = form.rfind("{", 0, max(end, 0))
        if start < 0 or "," not in form[start:end]:
            done.append(form)
            continue
        before, after = form[:start], form[end + 1 :]
        options = form[start + 1 : end].split(",")
        waiting = [before + option + after for option in options] + waiting
    return done
