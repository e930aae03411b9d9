"""What Memtoad costs an agent: characters in its context, and tool calls."""

import json
import re
import statistics
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from benchmarks.workspace import Workspace, hook_command, run, start_commands, table, write
from memtoad.commands.show import show
from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad.text.markdown import split_front_matter

_ENGINE = "python3 .claude/memtoad"
_COMMIT = "git add -A && git commit -m Change"
_SAMPLED_ENTRIES = 100


def report(workspace: Workspace, diaries: Mapping[str, Mapping[str, str]]) -> None:
    """Print the briefing's reach for each diary, and the other costs for the first one."""
    roots = {}
    for number, (name, files) in enumerate(diaries.items()):
        roots[name] = workspace.project(f"cost-{number}", files)
    header = ("Diary", "Active entries named", "Briefing", "One entry opened, median")
    table("Characters", header, ((name, *_reach(root)) for name, root in roots.items()))

    root = next(iter(roots.values()))
    table("In every session", ("Text", "Characters"), _standing_texts(root))
    rows = [
        ("Through `/committer`", *_through_the_skill(root)),
        ("Denied, and tried again with a note", *_after_a_denial(root)),
    ]
    table("A commit", ("Way", "Tool calls", "Characters from Memtoad"), rows)


def _reach(root: Path) -> tuple[str, str, str]:
    project = Project.at(str(root))
    diary = Diary.read(project)
    active = [entry.slug for entry in diary.entries if entry.is_active]
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(root)})
    replies = [run(["/bin/sh", "-c", line], root, event) for line in start_commands(root)]
    parts = [json.loads(reply)["hookSpecificOutput"] for reply in replies if reply]
    briefing = "\n".join(part["additionalContext"] for part in parts)
    named = set(re.findall(r"[\w-]+", briefing)).intersection(active)
    opened = [len(show(project, diary, [slug]).text) for slug in active[:_SAMPLED_ENTRIES]]
    share = f"{len(named)} of {len(active):,} ({len(named) / len(active):.0%})"
    return share, f"{len(briefing):,}", f"{statistics.median(opened):,.0f}"


def _standing_texts(root: Path) -> Iterator[tuple[str, str]]:
    yield "The block in `CLAUDE.md`", f"{len((root / 'CLAUDE.md').read_text('utf-8')):,}"
    characters = 0
    for path in root.glob(".claude/skills/*/SKILL.md"):
        fields = yaml.safe_load(split_front_matter(path.read_text("utf-8")).fields)
        if not fields.get("disable-model-invocation"):  # the host does not list those
            characters += len(fields["name"]) + len(fields["description"])
    yield "The skills' names and descriptions", f"{characters:,}"


def _through_the_skill(root: Path) -> tuple[int, str]:
    write(root, {"src/app.py": "first = 1\n"})
    body = split_front_matter((root / ".claude/skills/committer/SKILL.md").read_text("utf-8")).body
    skill = body + _shell(root, f"{_ENGINE} commit-mode --with-state")  # the host fills this in
    saved = _shell(root, f"""echo '{{"note": "The first reason."}}' | {_ENGINE} save --stage""")
    return _totals([skill, saved, _commit(root, _COMMIT)])


def _after_a_denial(root: Path) -> tuple[int, str]:
    write(root, {"src/app.py": "second = 2\n"})
    denial = _gate(root, _COMMIT)["permissionDecisionReason"]
    [remedy] = [line for line in denial.split("\n") if line.endswith("&&")]
    return _totals([denial, _commit(root, f"{remedy} {_COMMIT}")])


def _totals(answers: list[str]) -> tuple[int, str]:
    return len(answers), f"{sum(map(len, answers)):,}"


def _commit(root: Path, command: str) -> str:
    """Make a commit that the gate has to allow, and return what Memtoad prints on the way."""
    if verdict := _gate(root, command):
        raise RuntimeError(f"The gate answered `{command}` with {verdict}")
    return _shell(root, f"{command} --quiet")


def _gate(root: Path, command: str) -> dict[str, str]:
    return _hook(root, "PreToolUse", tool_input={"command": command})


def _hook(root: Path, event: str, **fields: object) -> dict[str, str]:
    payload = {"hook_event_name": event, "session_id": root.name, "cwd": str(root), **fields}
    command = hook_command(root, event)
    reply = run(command, root, json.dumps(payload), CLAUDE_PROJECT_DIR=str(root))
    answer: dict[str, str] = json.loads(reply or "{}").get("hookSpecificOutput", {})
    return answer


def _shell(root: Path, command: str) -> str:
    return run(["sh", "-c", command], root)
