"""Fitting a table to the terminal."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from memtoad.text.printing import printable


def fitted(table: Table, rows: Iterable[Sequence[str]]) -> str:
    """Fill a table and return it as text, with long cells folded and nothing cut off."""
    for row in rows:
        # In a plain string, rich would read `[red]` as markup.
        table.add_row(*(Text(printable(cell)) for cell in row))
    for column in table.columns:
        column.overflow = "fold"
    console = Console(color_system=None)  # no escape sequence survives printing
    with console.capture() as captured:
        console.print(table)
    return captured.get().rstrip("\n")
