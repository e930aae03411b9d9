"""The open items in their author's groups, so that a deferred one does not look current."""

import re
from dataclasses import dataclass, field

from memtoad.diary.read import session
from memtoad.diary.read.starter import without_starter
from memtoad.diary.store import Diary
from memtoad.text import markdown
from memtoad.text.lines import BOM, with_newline


@dataclass
class ItemGroup:
    """A list of open items, and the heading or words above it."""

    lead: str
    start: int  # the items are numbered through, as `status` numbers them
    items: list[str] = field(default_factory=list)


def item_groups(diary: Diary) -> list[ItemGroup]:
    """Return the groups that hold an item."""
    text = diary.texts.get(diary.names.session, "")
    _, *sections = markdown.sections(without_starter(with_newline(text.removeprefix(BOM))))
    lists = [section for section in sections if session.role(section) == "items"]
    groups: list[ItemGroup] = []
    number = 1
    for section in lists:
        heading, body = markdown.split_heading(markdown.without_gap(section))
        groups.append(ItemGroup(heading if len(lists) > 1 else "", number))
        for piece in session.item_pieces(body):
            if session.ITEM.match(piece):
                groups[-1].items.append(session.item_text(piece))
                number += 1
            elif words := re.sub(r"(?s)<!--.*?(-->|$)", "", markdown.without_gap(piece)).strip():
                if groups[-1].items:
                    groups.append(ItemGroup("", number))
                groups[-1].lead += f"\n\n{words}"
    return [group for group in groups if group.items]
