"""Judging the shell commands in a transcript, and their output."""

import re

from memtoad.text.lines import split_lines
from memtoad_tools.controls import without_controls

# These only look, and fail whenever a guess was wrong.
_LOOKING = frozenset(
    "ls ll cat head tail grep rg find fd which type test [ echo pwd wc diff stat file tree sed awk "
    "sleep true false cd printenv ps".split()
)
_GIT_LOOKING = re.compile(r"git (?:status|diff|log|show|grep|blame|branch|ls-files)\b")
_DOES_MORE = re.compile(r"(?<!2)>|^sed -i|&&")  # it writes a file, or runs something else
_PREAMBLE = re.compile(r"Exit code \d+$|Traceback")
_LONGEST_WRAPPER = 3  # the words that `uv run python -m` adds to `python`
_EXCEPTION = re.compile(r"(?:Error|Exception)(?:\[\w+\])?: \S")
_COMPLAINT = re.compile(
    r"(?i)\b(?:error|fatal|panic|not found|no such|no module|cannot|can't|could not|unable|denied"
    r"|refused|missing|invalid|unknown|unrecognized|fail(?:ed|ure)?|err!|timed out)(?!\w)"
)
_HIDDEN_FAILURE = re.compile(
    r"^(?:Traceback \(most|FAILED |FAIL\b|npm (?:ERR!|error)|error(?:\[\w+\])?: |fatal: )"
    r"|: command not found$",
    re.M,
)


def essence(command: str) -> str:
    """Return a command without the `cd` before it, or the paging of its output."""
    command = re.sub(r"^(?:cd \S+ *(?:&&|;) *)+", "", " ".join(command.split()))
    return re.sub(r"(?: 2>&1)?(?: ?\| ?(?:head|tail|cat|grep)\b[^|&;]*)*$", "", command)


def only_looks(command: str) -> bool:
    """Say whether a command changes and proves nothing."""
    program = command.partition(" ")[0]
    looks = program in _LOOKING or bool(_GIT_LOOKING.match(command))
    return not command or (looks and not _DOES_MORE.search(command))


def hides_failure(command: str, output: str) -> bool:
    """`pytest | tail` exits 0 whatever pytest did."""
    return "|" in command and bool(_HIDDEN_FAILURE.search(without_controls(output)))


def error_line(output: str) -> str:
    """Return the line that best names what went wrong."""
    lines = [line.strip() for line in split_lines(without_controls(output))]
    lines = [line for line in lines if line and not _PREAMBLE.match(line)]
    return re.sub(r"^E {2,}", "", _most_telling(lines))  # pytest puts an E before the error


def _most_telling(lines: list[str]) -> str:
    for line in reversed(lines):  # a traceback ends with its exception
        if _EXCEPTION.search(line):
            return line
    for line in lines:  # other programs complain first, and then sum up
        if _COMPLAINT.search(line):
            return line
    return lines[-1] if lines else ""


def is_reworded(failed: str, worked: str) -> bool:
    """Say whether the second command is another try at the first, and not some other job."""
    old = failed.split()
    new = worked.split()
    added = [word for word in new if word not in old]
    if set(old) <= set(new):  # a new flag or wrapper; a new argument merely narrows the job
        return old[0] != new[0] or any(word.startswith("-") for word in added)
    if old[0] != new[0]:  # another program, with the same arguments
        arguments = old[1:]
        if not arguments or len(new) > len(old) + _LONGEST_WRAPPER:
            return False
        return new[-len(arguments) :] == arguments
    changed = set(old) ^ set(new)
    if old[:2] != new[:2] or len(changed) >= len(old):  # another subcommand, or mostly other words
        return False
    return any(word.startswith("-") or "=" in word for word in changed)
