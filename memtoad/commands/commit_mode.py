"""`commit-mode`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memtoad.commands import Result
from memtoad.diary import access
from memtoad.diary.model import Session
from memtoad.diary.store import Diary
from memtoad.gate.commit_mode import choose_mode
from memtoad.gate.staging import add_command
from memtoad.project import current_project
from memtoad.text import markdown
from memtoad.text.lines import one_line

# Claude Code reduces the text that a skill takes in to a preview past 30,000 characters.
_STATE_LENGTH = 4000
_ITEM_LENGTH = 200
_ITEMS = 40


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--with-state", action="store_true", help="also print the state and the open items"
    )


def run(args: Namespace) -> Result:
    project = current_project()
    access.prepare(project)
    chosen = choose_mode(project)
    lines = [f"{chosen.mode}: {'; '.join(chosen.reasons)}."]
    if args.with_state:
        diary = Diary.read(project)
        session = diary.session
        lines += [*_conflict_lines(diary), *_state_lines(session), *_item_lines(session)]
        data = {**chosen._asdict(), "state": session.state, "open_items": session.open_items}
        return Result(data, "\n".join(lines))
    if chosen.stage:
        lines.append(f"Stage with: {add_command(project, chosen.stage)}")
    else:
        lines.append("There is nothing to stage.")
    if len(chosen.stage) < len(project.diary):
        lines.append(
            "The other diary files are git-ignored. Updating one still satisfies the gate."
        )
    return Result(chosen._asdict(), "\n".join(lines))


def _conflict_lines(diary: Diary) -> list[str]:
    names = [name for name, text in diary.texts.items() if markdown.conflict_lines(text)]
    return [f"{name} has conflict markers. Run `merge` before you save." for name in names]


def _state_lines(session: Session) -> list[str]:
    lines = [f"State: {session.state[:_STATE_LENGTH] or 'none yet'}"]
    if len(session.state) > _STATE_LENGTH:
        lines.append("(The state is cut short. Read all of it with `status` before replacing it.)")
    return lines


def _item_lines(session: Session) -> list[str]:
    items = session.open_items
    if not items:
        return ["No open items."]
    lines = ["Open items:"]
    for number, item in enumerate(items[:_ITEMS], 1):
        lines.append(f"{number}. {one_line(item, _ITEM_LENGTH)}")
    if len(items) > _ITEMS:
        lines.append(f"(`status` lists {len(items) - _ITEMS} more.)")
    return lines
