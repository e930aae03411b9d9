"""Every hook and the main commands, as multiples of a bare interpreter start."""

import itertools
import json
import os
import shlex
import shutil
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.diaries import PROMPT, diary
from benchmarks.timing import FLOOR, Job, interpreter_starts
from benchmarks.workspace import Workspace, commit, hook_command, run, start_commands, table, write
from memtoad.project import USUAL_FILES

ENGINE = ("python3", ".claude/memtoad")
_LARGE_REPOSITORY = 50_000
_numbers = itertools.count()


def report(workspace: Workspace, diaries: Mapping[str, Mapping[str, str]], runs: int) -> None:
    """Print each job's ratio and peak memory, for each diary."""
    cells: dict[str, list[str]] = {}
    for number, files in enumerate(diaries.values()):
        root = workspace.project(f"speed-{number}", files)
        for name, job in itertools.chain(_hooks(root), _commands(root)):
            cells.setdefault(name, []).append(_cell(job, runs))
    floor = statistics.median(Job(FLOOR, workspace.folder).run()[0] for _ in range(runs))
    title = f"Time in interpreter starts ({floor * 1000:.0f} ms each), and peak memory"
    table(title, ("", *diaries), ((name, *row) for name, row in cells.items()))

    files = {f"lib/{n // 100}/{n}.py": "" for n in range(_LARGE_REPOSITORY)}
    root = workspace.project("large", {**files, **diary(100)})
    jobs = [*_verdicts(root), ("`git status`, for scale", Job(["git", "status"], root))]
    title = f"The gate in a repository of {_LARGE_REPOSITORY:,} files"
    table(title, ("", "Time and memory"), ((name, _cell(job, runs)) for name, job in jobs))


def _cell(job: Job, runs: int) -> str:
    return f"{interpreter_starts(job, runs):.1f}, {job.peak_megabytes():.0f} MB"


def _hook(root: Path, event: str, **fields: object) -> Job:
    payload = {"hook_event_name": event, "session_id": "bench", "cwd": str(root), **fields}
    sessions = Path.home() / ".cache/memtoad/sessions"
    job = Job(hook_command(root, event), root, json.dumps(payload))
    job.prepare = lambda: shutil.rmtree(sessions, ignore_errors=True)
    return job


def _verdicts(root: Path) -> Iterator[tuple[str, Job]]:
    run(["sh", "-c", "echo x >> src/app.py && git add src"], root)
    # Git rereads every file that is as new as its index, until something rewrites the index.
    run(["sh", "-c", "sleep 1; git status"], root)
    for name, command in (
        ("unrelated command", "git status && ls -la"),
        ("`git commit`", "git commit -m x"),
        ("`git add -A && git commit`", "git add -A && git commit -m x"),
    ):
        job = _hook(root, "PreToolUse", tool_input={"command": command})
        job.expect = "deny" if "commit" in command else ""
        yield f"Gate, {name}", job


def _hooks(root: Path) -> Iterator[tuple[str, Job]]:
    yield from _verdicts(root)
    yield "Recorder, no commit", _hook(root, "PostToolUse", tool_input={"command": "ls"})
    job = _hook(root, "PostToolUse", tool_input={"command": "git commit -m x"})
    job.prepare = lambda: run(["sh", "-c", "echo x >> src/app.py && git commit -qam x"], root)
    yield "Recorder, after a commit", job
    write(root, {"src/part1/a.py": "x = 1\n"})
    edit = {"file_path": str(root / "src/part1/a.py"), "old_string": "1", "new_string": "2"}
    job = _hook(root, "SessionStart", source="startup")
    yield "Briefing hook", job
    # The host starts all of an event's hooks at once, and waits for the last.
    event = shlex.quote(job.stdin)
    script = "".join(f"printf %s {event} | ({line}) & " for line in start_commands(root))
    yield "Session start, all parts", Job(["/bin/sh", "-c", f"{script}wait"], root, "", job.prepare)
    yield "Prompt hook", _hook(root, "UserPromptSubmit", prompt=PROMPT)
    yield "Read hook", _hook(root, "PreToolUse", tool_name="Read", tool_input=edit)
    yield "Edit hook", _hook(root, "PreToolUse", tool_name="Edit", tool_input=edit)
    yield "Compaction hook", _hook(root, "PreCompact")
    yield "Stop hook", _hook(root, "Stop")


def _commands(root: Path) -> Iterator[tuple[str, Job]]:
    search = [*ENGINE, "search", PROMPT]

    def add() -> None:
        run([*ENGINE, "add", "decision", f"Choice number {next(_numbers)}."], root)

    yield "`brief`", Job([*ENGINE, "brief"], root, expect="Left out")
    yield "`search`", Job(search, root)
    cache = Path.home() / ".cache/memtoad"
    yield "`search`, no cache", Job(search, root, prepare=lambda: shutil.rmtree(cache))
    yield "`search`, first after a save", Job(search, root, prepare=add)
    commit(root)
    run(["git", "checkout", "-qb", "topic"], root)
    add()
    commit(root)
    switch = ["git", "checkout", "-q", "-"]
    yield (
        "`brief`, first after a branch switch",
        Job([*ENGINE, "brief"], root, prepare=lambda: run(switch, root)),
    )
    batch = json.dumps(
        {"note": "Why.", "lessons": [{"rule": "One more rule.", "why": "A reason."}]}
    )
    restore = ["git", "checkout", "-q", "diary"]
    yield "`save`", Job([*ENGINE, "save"], root, batch, lambda: run(restore, root), "added")
    yield "`check`", Job([*ENGINE, "check"], root)
    base = (root / USUAL_FILES.decisions).read_text(encoding="utf-8")
    sides = {
        side: base.replace("\n## ", f"\n## {side}-x (May 2026)\n\nText.\n\n## ", 1)
        for side in ("ours", "theirs")
    }
    folder = root.with_name(f"{root.name}-merge")
    paths = [os.path.join(folder, name) for name in ("base", *sides)]
    yield (
        "`merge`",
        Job(
            [*ENGINE, "merge", *paths], root, prepare=lambda: write(folder, {"base": base, **sides})
        ),
    )
