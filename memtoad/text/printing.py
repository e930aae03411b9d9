"""Making text safe to print: it drives no terminal or CI runner, nor speaks as an agent's host."""

from __future__ import annotations

import io
import re
import sys

# C0 but for tab and line endings, DEL, C1, and the marks that reverse the direction of text.
# Without its ESC, the rest of an escape sequence is plain text.
CONTROL = r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)"

# The tags in which hosts speak to a model. A space stands for any hyphen, underscore or space.
_HOST_TAGS = (
    "system (?:reminder|note|message|prompt|instructions?|warning|notification)",
    "function (?:calls?|results?|response)",
    "tool (?:calls?|use|uses|use error|results?|response|output)",
    "(?:hook|session|environment|loaded|additional) context",
    "hook (?:output|result|feedback|prompt)",
    "(?:user prompt submit|session start) hook",
    "(?:task|subagent) notification",
    "command (?:name|message|args|contents)",
    "local command (?:stdout|stderr|caveat)",
    "bash (?:input|stdout|stderr|exit code)",
    "ide (?:opened file|selection|diagnostics)",
    "(?:user|non user|agent|teammate|cross session) message",
    "user (?:instructions|query|shell command|claude md)",
    "(?:developer|permissions) instructions",
    "(?:persisted|truncated|interrupted) output",
    "(?:start|end) of turn",
    "environment details|new diagnostics|state snapshot|turn aborted|claude md|mcp resource",
    r"antml:\w+",
)
# These are also the names of types, as in `List<System>`.
_ONE_WORD_TAGS = "system|human|assistant|instructions|invoke"
_GAP = r"[\s\\\u200b-\u200f\u2060\ufeff]*"  # spaces, visible or not, and a JSON string's escapes
_JOINT = r"[\s_\u2010-\u2015-]+"
_PHRASE = "(?:" + "|".join(_HOST_TAGS).replace(" ", _JOINT) + r")(?![\w-])"
_WORD = rf"(?:{_ONE_WORD_TAGS})(?![\w-])"
_TAG_STARTS = (
    rf"<(?={_GAP}/{_GAP}(?:{_PHRASE}|{_WORD}))",  # a closing tag
    rf"<(?={_GAP}{_PHRASE}[^<>]*>)",  # without the `>`, it is a comparison
    rf"(?<!\w)<(?={_GAP}{_WORD}(?:\s*>|\s+\w+=))",
    r"<(?=\|\w+\|>)",  # a model's own delimiter, such as <|im_start|>
)
_TAG_START = "(?i:" + "|".join(_TAG_STARTS) + ")"

# GitHub's runner obeys `::name::` after a line's indent, and the older `##[name]` anywhere. No
# variable tells when it listens, as it does to a container. Its names are these words or have a
# hyphen, so code such as `::std::move` can stay.
_RUNNER_NAME = r"(?:error|warning|notice|debug|echo|group|endgroup|\w+-[\w-]+)"
_RUNNER_COMMAND = rf"(?im)^([^\S\n]*:):(?={_RUNNER_NAME}(?: .*)?::)"
_OLDER_RUNNER_COMMAND = r"(?<=#)#(?=\[)"


def print_as_utf8() -> None:
    """Agents read a pipe as UTF-8, where Python would use the locale or Windows' code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def printable(text: str) -> str:
    """Replace control characters, the `<` of a host's tag, and a mark of a runner's command.

    The length stays the same, so text that was fitted to a host's cap still fits.
    """
    # Hooks wait for each pattern that is compiled, and most texts need none.
    if not text.replace("\n", "").isprintable():
        text = re.sub(CONTROL, "\ufffd", text)
    if "<" in text:
        text = re.sub(_TAG_START, "[", text)
    if "::" in text:
        text = re.sub(_RUNNER_COMMAND, r"\1 ", text)
    if "##[" in text:
        text = re.sub(_OLDER_RUNNER_COMMAND, " ", text)
    return text


def printable_json(document: str) -> str:
    """Escape what `printable` would replace, so that the JSON parses to the same values."""
    unsafe = f"{CONTROL}|{_TAG_START}|{_OLDER_RUNNER_COMMAND}"  # no line of JSON starts with `::`
    return re.sub(unsafe, lambda found: f"\\u{ord(found[0]):04x}", document)


def workflow_command(name: str, message: str, properties: dict[str, str]) -> str:
    """Return a line that GitHub's runner does obey, in which the texts stay texts."""
    pairs = []
    for key, value in properties.items():
        escaped = _on_one_line(value).replace(":", "%3A").replace(",", "%2C")
        pairs.append(f"{key}={escaped}")
    return f"::{name} " + printable(f"{','.join(pairs)}::{_on_one_line(message)}")


def _on_one_line(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
