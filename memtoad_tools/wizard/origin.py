"""The template that came with this command."""

import json
import os
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

BUNDLED = "bundled"
_PACKAGE = Path(__file__).resolve().parent.parent
BUNDLE = _PACKAGE / "bundle"


@dataclass(frozen=True)
class Origin:
    """Where this command was installed from. `pinned` says that the user chose the commit."""

    location: str
    commit: str = ""
    pinned: bool = False


def find_origin() -> Origin:
    """Prefer a git source, from which Copier can update, to the built-in copy."""
    if (_PACKAGE.parent / "copier.yml").is_file() and not BUNDLE.is_dir():
        return Origin(str(_PACKAGE.parent))
    try:
        direct = json.loads(metadata.distribution("memtoad").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        direct = {}
    vcs = direct.get("vcs_info", {})
    if vcs.get("vcs") == "git":
        return Origin(f"git+{direct['url']}", vcs["commit_id"], "requested_revision" in vcs)
    if "dir_info" in direct:
        folder = url2pathname(urlsplit(direct["url"]).path)
        if os.path.exists(os.path.join(folder, ".git")):
            return Origin(folder)
    return Origin(BUNDLED)


def built_in_folder() -> str:
    """Return what `BUNDLED` stands for. A checkout of Memtoad is its own template."""
    return str(BUNDLE if BUNDLE.is_dir() else _PACKAGE.parent)
