"""Finding the transcripts that belong to a project."""

import os
from itertools import islice
from pathlib import Path

from memtoad.errors import MemtoadError
from memtoad.hosts import claude_folders
from memtoad.project import Project
from memtoad_tools.ingest.transcript import Tally, rows

_ROWS_TO_A_CWD = 200  # a transcript may open with bookkeeping rows, which have none


def project_transcripts(project: Project) -> list[Path]:
    """Return the sessions started in the project, its subfolders or its other work trees."""
    fields = project.git.ask("worktree", "list", "--porcelain").splitlines()
    trees = [field.removeprefix("worktree ") for field in fields if field.startswith("worktree ")]
    roots = {project.root, *(os.path.normpath(f"{tree}/{project.prefix}") for tree in trees)}
    slugs = {claude_folders.project_slug(root) for root in roots}
    # A subfolder's slug starts with one of these.
    starts = tuple(f"{slug}-"[: claude_folders.SLUG_LIMIT] for slug in slugs)
    found = []
    for folder in Path(claude_folders.config_folder(), "projects").glob("*"):
        if folder.name in slugs or folder.name.startswith(starts):
            found += [path for path in _within(folder) if _belongs(path, folder.name, roots, slugs)]
    return sorted(found, key=lambda path: (-path.stat().st_mtime, path))


def named_transcripts(names: list[str]) -> list[Path]:
    """Return the given files, and the transcripts in the given folders."""
    found: list[Path] = []
    for path in map(Path, names):
        if not path.exists():
            raise MemtoadError(
                "not_found", f"{path} does not exist. Name a .jsonl transcript or a folder of them."
            )
        found += _within(path) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def _within(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.jsonl") if path.is_file())


def _belongs(path: Path, folder: str, roots: set[str], slugs: set[str]) -> bool:
    """`shop/api`, `shop-api` and `shop_api` share one folder, so the session's own cwd decides."""
    places = (row.get("cwd") for row in islice(rows(path, Tally()), _ROWS_TO_A_CWD))
    cwd = next((place for place in places if isinstance(place, str)), "")
    if any(Path(cwd).is_relative_to(root) for root in roots):
        return True
    # A cwd that does not spell the folder is from before the project was moved or linked.
    return folder in slugs and claude_folders.project_slug(cwd) != folder
