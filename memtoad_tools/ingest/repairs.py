"""Following failed commands until they work."""

import re
from dataclasses import dataclass, field

from memtoad.text.lines import one_line
from memtoad.text.markdown import code_span
from memtoad_tools.ingest import shell
from memtoad_tools.ingest.proposals import Proposal, Proposals
from memtoad_tools.ingest.transcript import Event

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
# Past this many calls, a success says little about the failure before it.
_PATIENCE = 40
_LONGEST = 1000
_MOST_STEPS = 3
_CAUSE = re.compile(
    r"(?i)\b(?:because|cause[ds]?|(?:problem|issue|fix|bug) (?:is|was)|turns out|due to|needs?"
    r"|requires?|must|missing|expects?)\b"
)


@dataclass
class _Failure:
    command: str
    error: str
    at: int
    edits: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    cause: str = ""
    worked: str = ""
    day: str = ""


class Repairs:
    """One agent's calls. What it remembers is bounded, however long the session is."""

    def __init__(self, proposals: Proposals) -> None:
        self._proposals = proposals
        self._calls: dict[str, Event] = {}
        self._open: dict[str, _Failure] = {}
        self._mended: list[_Failure] = []
        self._clock = 0

    def take(self, event: Event) -> None:
        """Follow one event."""
        if event.kind == "assistant":
            self._explain(event.text)
        elif event.kind in ("call", "user"):
            self.finish()
            if event.tool in (*_EDITORS, *_SHELLS) and len(event.text) <= _LONGEST:
                self._calls[event.call_id] = event
                if len(self._calls) > _PATIENCE:
                    del self._calls[next(iter(self._calls))]
        elif (call := self._calls.pop(event.call_id, None)) and event.kind != "denied":
            self._clock += 1
            self._open = {c: f for c, f in self._open.items() if self._clock - f.at < _PATIENCE}
            if call.tool in _SHELLS:
                self._ran(call, event)
            elif event.kind == "worked":
                for failure in self._open.values():
                    _add(failure.edits, call.text)

    def finish(self) -> None:
        """Propose what was mended. It waits until now because the explanation often comes after."""
        for failure in self._mended:
            evidence = [failure.command, failure.error, failure.worked, failure.cause]
            self._proposals.offer(_lesson(failure), evidence + failure.commands)
        self._mended.clear()

    def _explain(self, text: str) -> None:
        if self._open or self._mended:
            sentences = re.split(r"(?<=[.!?:])\s+(?=[A-Z`])|\n", text[: 10 * _LONGEST])
            causes = (s for s in sentences if len(s) < 400 and _CAUSE.search(s) and "?" not in s)
            cause = one_line(next(causes, "")).rstrip(":")
            for failure in self._mended or list(self._open.values())[-1:]:
                failure.cause = cause or failure.cause

    def _ran(self, call: Event, result: Event) -> None:
        command = shell.core(call.text)
        if shell.only_looks(command) or "<<" in command:
            return
        if result.kind == "failed" or shell.hides_failure(call.text, result.text):
            if error := shell.error_line(result.text):
                self._open.setdefault(command, _Failure(command, error, 0)).at = self._clock
            return
        for failure in list(self._open.values()):
            same = failure.command == command
            if same or shell.is_reworded(failure.command, command):
                del self._open[failure.command]
                failure.worked, failure.day = command, result.day
                if not same or failure.edits or failure.commands:  # otherwise it was only flaky
                    self._mended.append(failure)
            else:
                _add(failure.commands, command)


def _add(steps: list[str], step: str) -> None:
    """The last steps before the success are the likeliest fix."""
    steps[:] = [*(other for other in steps if other != step), step][-_MOST_STEPS:]


def _lesson(failure: _Failure) -> Proposal:
    command, worked, error = map(_quoted, (failure.command, failure.worked, failure.error))
    edits, commands = (", ".join(map(_quoted, s)) for s in (failure.edits, failure.commands))
    cause = failure.cause + "." * failure.cause[-1:].isalnum()
    if edits:
        rule = f"When {command} fails with {error}, look at {edits}."
    elif failure.worked != failure.command:
        rule = f"Run {worked}, not {command}."
    else:
        rule = f"When {command} fails with {error}, first run {commands}."
    steps = [f"changing {edits}"] * bool(edits) + [f"running {commands}"] * bool(commands)
    after = f" after {' and '.join(steps)}" if steps else ""
    subject = "It" if failure.worked == failure.command else worked
    why = f"{command} failed with {error}. {subject} worked{after}. {cause}".strip()
    return Proposal("error", rule, why, f"running {command}", failure.day)


def _quoted(text: str) -> str:
    return code_span(one_line(text, 200))
