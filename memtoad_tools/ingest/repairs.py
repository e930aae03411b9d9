"""Following failed commands until they work."""

import re
from dataclasses import dataclass, field

from memtoad.text.lines import one_line
from memtoad.text.markdown import code_span
from memtoad_tools.ingest import shell_commands
from memtoad_tools.ingest.proposals import Proposal, Proposals, with_full_stop
from memtoad_tools.ingest.transcript import TranscriptEvent

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
# Past this many calls, a success says little about the failure before it.
_PATIENCE = 40
_LONGEST_CALL = 1000  # a longer command is a script, which nobody will type again
_LONGEST_EXPLANATION = 10_000
_LONGEST_CAUSE = 400
_LONGEST_QUOTE = 200
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+(?=[A-Z`])|\n")
_MOST_STEPS = 3
_CAUSE = re.compile(
    r"(?i)\b(?:because|cause[ds]?|(?:problem|issue|fix|bug) (?:is|was)|turns out|due to|needs?"
    r"|requires?|must|missing|expects?)\b"
)


@dataclass
class _Failure:
    """A failed command, and what was done until the command `worked`. `at` counts calls."""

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
        self._calls: dict[str, TranscriptEvent] = {}
        self._open: dict[str, _Failure] = {}
        self._mended: list[_Failure] = []
        self._clock = 0

    def take(self, event: TranscriptEvent) -> None:
        """Follow one event."""
        if event.kind == "assistant":
            self._explain(event.text)
        elif event.kind in ("call", "user"):
            self.finish()
            self._remember(event)
        else:
            call = self._calls.pop(event.call_id, None)
            if call and event.kind != "denied":
                self._answered(call, event)

    def finish(self) -> None:
        """Propose what was mended. It waits until now because the explanation often comes after."""
        for failure in self._mended:
            evidence = [failure.command, failure.error, failure.worked, failure.cause]
            self._proposals.offer(_lesson(failure), evidence + failure.commands)
        self._mended.clear()

    def _remember(self, call: TranscriptEvent) -> None:
        if call.tool in (*_EDITORS, *_SHELLS) and len(call.text) <= _LONGEST_CALL:
            self._calls[call.call_id] = call
        if len(self._calls) > _PATIENCE:
            oldest = next(iter(self._calls))
            del self._calls[oldest]

    def _answered(self, call: TranscriptEvent, result: TranscriptEvent) -> None:
        self._clock += 1
        for failure in list(self._open.values()):
            if self._clock - failure.at >= _PATIENCE:
                del self._open[failure.command]
        if call.tool in _SHELLS:
            self._ran(call, result)
        elif result.kind == "worked":
            for failure in self._open.values():
                _note_step(failure.edits, call.text)

    def _explain(self, text: str) -> None:
        """What the agent says is about what it has just mended, or else about its last failure."""
        failures = self._mended or list(self._open.values())[-1:]
        if failures and (cause := _cause_in(text)):
            for failure in failures:
                failure.cause = cause

    def _ran(self, call: TranscriptEvent, result: TranscriptEvent) -> None:
        command = shell_commands.essence(call.text)
        if shell_commands.only_looks(command) or "<<" in command:  # a heredoc is a one-off script
            return
        if result.kind == "failed" or shell_commands.hides_failure(call.text, result.text):
            if error := shell_commands.error_line(result.text):
                failure = self._open.setdefault(command, _Failure(command, error, self._clock))
                failure.at = self._clock  # failing again keeps the first error, and renews the wait
            return
        for failure in list(self._open.values()):
            same = failure.command == command
            if same or shell_commands.is_reworded(failure.command, command):
                del self._open[failure.command]
                failure.worked = command
                failure.day = result.day
                if not same or failure.edits or failure.commands:  # otherwise it was only flaky
                    self._mended.append(failure)
            else:
                _note_step(failure.commands, command)


def _cause_in(text: str) -> str:
    for sentence in _SENTENCE_END.split(text[:_LONGEST_EXPLANATION]):
        if len(sentence) < _LONGEST_CAUSE and _CAUSE.search(sentence) and "?" not in sentence:
            return one_line(sentence).rstrip(":")
    return ""


def _note_step(steps: list[str], step: str) -> None:
    """The last steps before the success are the likeliest fix."""
    if step in steps:
        steps.remove(step)
    steps.append(step)
    del steps[:-_MOST_STEPS]


def _lesson(failure: _Failure) -> Proposal:
    when = f"running {_quoted(failure.command)}"
    return Proposal("error", _rule(failure), _why(failure), when, failure.day)


def _rule(failure: _Failure) -> str:
    condition = f"When {_quoted(failure.command)} fails with {_quoted(failure.error)}"
    if failure.edits:
        return f"{condition}, look at {_listed(failure.edits)}."
    if failure.worked != failure.command:
        return f"Run {_quoted(failure.worked)}, not {_quoted(failure.command)}."
    return f"{condition}, first run {_listed(failure.commands)}."


def _why(failure: _Failure) -> str:
    steps = []
    if failure.edits:
        steps.append(f"changing {_listed(failure.edits)}")
    if failure.commands:
        steps.append(f"running {_listed(failure.commands)}")
    success = "It worked"
    if failure.worked != failure.command:
        success = f"{_quoted(failure.worked)} worked"
    if steps:
        success += f" after {' and '.join(steps)}"
    failed = f"{_quoted(failure.command)} failed with {_quoted(failure.error)}"
    return f"{failed}. {success}. {with_full_stop(failure.cause)}".strip()


def _listed(steps: list[str]) -> str:
    return ", ".join(map(_quoted, steps))


def _quoted(text: str) -> str:
    return code_span(one_line(text, _LONGEST_QUOTE))
