"""What `ingest` shows on a terminal: its progress, and the proposals to choose from."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from memtoad.text.lines import one_line
from memtoad_tools.ingest.proposals import Proposal

_LONGEST_CHOICE = 70  # with its number and box, a choice fits in 80 columns


@contextmanager
def progress(total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each number of bytes read."""
    console = Console(stderr=True)
    if not console.file.isatty():
        yield lambda _: None
        return
    with Progress(console=console, transient=True) as bar:
        task = bar.add_task("Reading transcripts", total=total)
        yield lambda size: bar.advance(task, size)


def show(proposals: list[Proposal]) -> None:
    """Print each proposal in full."""
    table = Table("#", "Seen", show_lines=True)
    table.add_column("Lesson", overflow="fold")
    for number, proposal in enumerate(proposals, 1):
        lesson = Text.assemble((proposal.rule, "bold"), f"\nWhy: {proposal.why}")
        table.add_row(str(number), str(proposal.seen), lesson)
    Console().print(table)


def choose(proposals: list[Proposal]) -> list[Proposal]:
    """Ask which to save. None is ticked to begin with."""
    import questionary  # it loads as slowly as all the rest, and only a terminal needs it

    choices = [
        questionary.Choice(f"{number}. {one_line(proposal.rule, _LONGEST_CHOICE)}", proposal)
        for number, proposal in enumerate(proposals, 1)
    ]
    return list(questionary.checkbox("Which lessons should be saved?", choices).unsafe_ask())
