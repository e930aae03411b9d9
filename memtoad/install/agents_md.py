"""Whether Claude Code reads AGENTS.md files, which it does only while there is no CLAUDE.md."""

from __future__ import annotations

import os

from memtoad.install.shared_files import has_users_text
from memtoad.project import Project

_AGENTS = ("AGENTS.md", ".claude/AGENTS.md")
_CLAUDE = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def would_be_silenced(project: Project, folder: str) -> bool:
    """Say whether a new CLAUDE.md in a folder could keep someone's instructions from the model."""
    for name in _CLAUDE:
        if any(os.path.lexists(project.path(os.path.join(place, name))) for place in ("", folder)):
            return False
    above = ["../" * steps for steps in range(1, project.prefix.count("/") + 1)]
    names = project.git.paths("ls-files", "-co", "--exclude-standard", "--", "*/AGENTS.md")
    # Git lists no ignored file, and none outside the project.
    for place in ("", *project.config.components, *above):
        names += [os.path.join(place, name) for name in _AGENTS]
    return any(has_users_text(project, name) for name in names)
