"""Where Claude Code keeps its own files."""

from __future__ import annotations

import os

_SLUG_LIMIT = 200
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def config_folder() -> str:
    """Return the user's Claude Code folder."""
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser(os.path.join("~", ".claude"))


def project_folder(root: str) -> str:
    """Return Claude Code's folder for the project at `root`."""
    return os.path.join(config_folder(), "projects", project_slug(root))


def project_slug(path: str) -> str:
    """Name a path as the host does: by UTF-16 unit, with a Java-style hash when it is long."""
    data = path.encode("utf-16-be", "surrogatepass")
    units = [high << 8 | low for high, low in zip(data[::2], data[1::2])]
    slug = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(slug) <= _SLUG_LIMIT:
        return slug
    code = 0
    for unit in units:
        code = (code * 31 + unit) % 2**32
    code = min(code, 2**32 - code)
    suffix = ""
    while code:
        code, digit = divmod(code, 36)
        suffix = _DIGITS[digit] + suffix
    return f"{slug[:_SLUG_LIMIT]}-{suffix or 0}"
