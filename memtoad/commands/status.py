"""`status`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections import Counter

from memtoad.commands import Result
from memtoad.diary.read.starter import is_starter
from memtoad.diary.store import Diary
from memtoad.project import DIARY_FILES, current_project
from memtoad.recall.brief import age
from memtoad.text import markdown
from memtoad.text.lines import one_line

SMALL_DIARY_BYTES = 24_000
_SETTINGS = ("gitignore_mode", "commit_gate", "recall")


def run(args: Namespace) -> Result:
    project = current_project()
    diary, config = Diary.read(project), project.config
    session = diary.session
    kinds = Counter(entry.kind for entry in diary.entries)
    history = sum(entry.status != "active" for entry in diary.entries)
    size = sum(os.path.getsize(project.path(name)) for name in diary.texts)
    problems = {
        "unfilled": [name for name, text in diary.texts.items() if is_starter(text)],
        "missing": [name for name in DIARY_FILES if name not in diary.texts],
        "conflicted": [name for name, text in diary.texts.items() if markdown.conflict_lines(text)],
    }
    data = {
        "root": project.root,
        "installed": config.installed,
        **{name: getattr(config, name) for name in _SETTINGS},
        "last_updated": session.updated.iso() or None,
        "state": session.state,
        "open_items": session.open_items,
        "notes": len(session.notes),
        "decisions": kinds["decision"],
        "lessons": kinds["lesson"],
        "history": history,
        "bytes": size,
        "small": size <= SMALL_DIARY_BYTES,
        **problems,
    }
    advice = "small enough to read whole" if data["small"] else "large, so use `brief` and `search`"
    setup = "Settings: " + ", ".join(f"{name}={data[name]}" for name in _SETTINGS)
    titles = {
        "unfilled": "Nothing recorded yet in",
        "missing": "Not in this clone",
        "conflicted": "Conflict markers in",
    }
    lines = [
        f"Decisions: {kinds['decision']}. Lessons: {kinds['lesson']}. Of these, superseded or "
        f"retired: {history}. Notes: {len(session.notes)}.",
        f"At {size // 1000 + 1} KB the diary is {advice}.",
        setup if config.installed else "Memtoad is not set up here; `doctor` says how.",
        *(f"{titles[name]}: {', '.join(names)}" for name, names in problems.items() if names),
        f"\nState ({age(session.updated)}): {session.state or 'none yet'}",
        "\nOpen items:" if session.open_items else "\nNo open items.",
        *(f"{n}. {one_line(item)}" for n, item in enumerate(session.open_items, 1)),
    ]
    return Result(data, "\n".join(lines))
