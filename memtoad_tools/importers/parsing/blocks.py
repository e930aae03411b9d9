"""A markdown table's rows."""

import re


def cells(row: str) -> list[str]:
    """Split a table's row. The parser would drop the cells that have no column."""
    inner = re.sub(r"^\||(?<!\\)\|$", "", row.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
