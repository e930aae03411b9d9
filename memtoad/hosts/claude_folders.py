"""Where Claude Code keeps its own files."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterable

SLUG_LIMIT = 200  # after this, a slug holds only a hash
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def config_folder() -> str:
    """Return the user's Claude Code folder."""
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser(os.path.join("~", ".claude"))


def project_folder(root: str) -> str:
    """Return Claude Code's folder for the project at `root`."""
    return os.path.join(config_folder(), "projects", project_slug(root))


def project_slug(path: str) -> str:
    """Name a path as the host does. It is written in JavaScript, so it counts UTF-16 units."""
    data = path.encode("utf-16-be", "surrogatepass")
    units = [unit for (unit,) in struct.iter_unpack(">H", data)]
    slug = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(slug) <= SLUG_LIMIT:
        return slug
    return f"{slug[:SLUG_LIMIT]}-{_base36(abs(_java_hash(units)))}"


def _java_hash(units: Iterable[int]) -> int:
    code = 0
    for unit in units:
        code = (code * 31 + unit) % 2**32
    return code - 2**32 if code >= 2**31 else code  # a signed 32-bit number


def _base36(number: int) -> str:
    digits = ""
    while number:
        number, digit = divmod(number, len(_DIGITS))
        digits = _DIGITS[digit] + digits
    return digits or "0"
