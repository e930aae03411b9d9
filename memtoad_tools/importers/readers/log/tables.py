"""A table with an entry in each row."""

import re
from itertools import zip_longest
from typing import NamedTuple

from memtoad_tools.importers.parsing.blocks import cells
from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.log.labels import REASONS, label_name
from memtoad_tools.importers.readers.log.outline import Block
from memtoad_tools.importers.readers.log.passages import Passage, Topics
from memtoad_tools.importers.readers.log.titles import ID, read_title

_STATEMENTS = ("title", "decision", "lesson", "rule", "gotcha")


class _Cell(NamedTuple):
    column: str
    text: str


def row_passages(table: Block, topics: Topics) -> list[Passage]:
    """Make one cell of each row its heading, and label the others with their columns' names."""
    header, _, *rows = table.text.split("\n")
    columns = cells(header)
    if not rows:
        return [Passage(table.line, "", table.text, skip_reason="it is a table without rows")]
    passages = []
    for line, row in enumerate(rows, table.line + 2):
        pairs = zip_longest(columns, cells(row), fillvalue="")
        filled = [_Cell(column, text) for column, text in pairs if text]
        passages.append(_row_passage(line, filled, topics))
    return passages


def _row_passage(line: int, row: list[_Cell], topics: Topics) -> Passage:
    wordy = [cell for cell in row if _could_be_heading(cell)]
    if not wordy:
        return Passage(line, "", " ".join(cell.text for cell in row), topics)
    named = [cell for cell in wordy if label_name(cell.column) in _STATEMENTS]
    sentences = [cell for cell in wordy if " " in cell.text]
    main = (named or sentences or wordy)[0]
    heading = main.text
    others = [cell for cell in row if cell is not main]
    if others and (entry_id := re.fullmatch(ID, others[0].text.strip("*~"))):
        heading = f"{entry_id[0]}: {heading}"
        others = others[1:]
    return Passage(line, heading, paragraphs(*map(_labelled, others)), topics)


def _could_be_heading(cell: _Cell) -> bool:
    return bool(read_title(cell.text).words) and label_name(cell.column) not in REASONS


def _labelled(cell: _Cell) -> str:
    return f"**{cell.column.strip('*:')}:** {cell.text}" if cell.column else cell.text
