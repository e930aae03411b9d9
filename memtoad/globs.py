"""Path patterns, as in `Applies to` and `extra_docs`."""

from __future__ import annotations

from fnmatch import fnmatchcase

_BRACE_LIMIT = 64


def covers(patterns: list[str], path: str) -> bool:
    """Say whether a pattern matches, and none of those that start with `!` does."""
    excluded = any(matches(p[1:], path) for p in patterns if p.startswith("!"))
    return not excluded and any(matches(pattern, path) for pattern in patterns)


def matches(pattern: str, path: str) -> bool:
    """Match as .gitignore does, plus `{a,b}`. Naming a folder covers everything in it."""
    names = path.split("/")
    for form in expand_braces(pattern.strip()):
        parts = [part for part in form.split("/") if part not in ("", ".")]
        if parts and "/" not in form.rstrip("/"):
            parts.insert(0, "**")
        if form and _leads(parts, names):
            return True
    return False


def _leads(parts: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            # Equality comes first for folders like `[id]`, which web frameworks use.
            reached = {
                at + 1
                for at in reached
                if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))
            }
        if not reached:
            return False
    return True


def expand_braces(pattern: str) -> list[str]:
    """Turn `a.{x,y}` into `a.x` and `a.y`."""
    done: list[str] = []
    waiting = [pattern]
    while waiting and len(done) < _BRACE_LIMIT:
        form = waiting.pop(0)
        end = form.find("}")
        start = form.rfind("{", 0, max(end, 0))
        if start < 0 or "," not in form[start:end]:
            done.append(form)
        else:
            options = form[start + 1 : end].split(",")
            waiting[:0] = [form[:start] + option + form[end + 1 :] for option in options]
    return done
