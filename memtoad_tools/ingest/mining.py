"""Reading transcripts from end to end."""

from collections.abc import Callable
from pathlib import Path

from memtoad_tools.ingest.corrections import correction
from memtoad_tools.ingest.proposals import Proposals
from memtoad_tools.ingest.repairs import Repairs
from memtoad_tools.ingest.transcript import Tally, events, rows

_MOST_AGENTS = 20  # followed at once, so that memory stays bounded


def mine(paths: list[Path], proposals: Proposals, advance: Callable[[int], None]) -> Tally:
    """Offer each transcript's lessons to `proposals`, and return what was read."""
    tally = Tally(advance=advance)
    for path in paths:
        _mine_session(path, proposals, tally)
    return tally


def _mine_session(path: Path, proposals: Proposals, tally: Tally) -> None:
    agents: dict[str, Repairs] = {}
    replying = False
    for row in rows(path, tally):
        for event in events(row):
            if event.agent not in agents:
                if len(agents) == _MOST_AGENTS:
                    oldest = next(name for name in agents if name)  # the session itself has no name
                    agents.pop(oldest).finish()
                agents[event.agent] = Repairs(proposals)
            agents[event.agent].take(event)
            if event.kind != "user":
                replying = True
            elif found := correction(event.text, event.day, replying):
                proposals.offer(found, [event.text])
    for repairs in agents.values():
        repairs.finish()
