"""A table with an entry in each row."""

import re
from itertools import zip_longest

from memtoad_tools.importers.parsing.fields import paragraphs
from memtoad_tools.importers.readers.log.labels import REASONS, label_name
from memtoad_tools.importers.readers.log.outline import Block
from memtoad_tools.importers.readers.log.passages import Passage
from memtoad_tools.importers.readers.log.titles import ID, Title, read_title

_STATEMENTS = ("title", "decision", "lesson", "rule", "gotcha")


def row_passages(table: Block, topics: tuple[Title, ...]) -> list[Passage]:
    """Make one cell of each row its heading, and label the others with their columns' names."""
    header, _, *rows = table.text.split("\n")
    columns = _cells(header)
    if not rows:
        return [Passage(table.line, "", table.text, skip_reason="it is a table without rows")]
    passages = []
    for line, row in enumerate(rows, table.line + 2):
        pairs = [pair for pair in zip_longest(columns, _cells(row), fillvalue="") if pair[1]]
        passages.append(_row_passage(line, pairs, topics))
    return passages


def _cells(row: str) -> list[str]:
    """Split a row here, because the parser drops the cells that have no column."""
    cells = re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _row_passage(line: int, pairs: list[tuple[str, str]], topics: tuple[Title, ...]) -> Passage:
    wordy = [
        pair for pair in pairs if read_title(pair[1]).words and label_name(pair[0]) not in REASONS
    ]
    if not wordy:
        return Passage(line, "", " ".join(cell for _, cell in pairs), topics)
    named = [pair for pair in wordy if label_name(pair[0]) in _STATEMENTS]
    sentences = [pair for pair in wordy if " " in pair[1]]
    main = (named or sentences or wordy)[0]
    heading = main[1]
    others = [pair for pair in pairs if pair is not main]
    if others and re.fullmatch(ID, others[0][1].strip("*~")):
        heading = f"{others.pop(0)[1].strip('*~')}: {heading}"
    labelled = []
    for column, cell in others:
        labelled.append(f"**{column.strip('*:')}:** {cell}" if column else cell)
    return Passage(line, heading, paragraphs(*labelled), topics)
