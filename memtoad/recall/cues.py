"""Exact texts that call for an entry: the identifiers that it cites, and its error messages."""

from __future__ import annotations

import builtins
import re
from typing import Literal, NamedTuple

from memtoad.diary.model import Entry

# A `rule` is an identifier in the statement or the When line, and a `story` is one elsewhere.
CueKind = Literal["rule", "story", "error"]

_NO_ANCHOR = ""
_SHORTEST_IDENTIFIER = 6  # `i.e`, `my_x` and `len()` are in any code
_LEAST_ERROR_WORDS = 3  # `not found` is in any output
_FILE_ENDINGS = tuple(
    """
    .md .rst .txt .json .yaml .yml .toml .xml .html .css .lock .sh .py .rs .go .js .jsx .ts .tsx
    .com .org .io
    """.split()
)

# These are compiled on first use, as most hooks need few of them.
_CODE_SPAN = r"`([^`]+)`"
_QUOTATION = r'["“]([^"“”]+)["”]'
_PATH_OR_ADDRESS = r"(?<![\w./@-])[\w.@-]*/[\w./@-]*"
_NAME = r"(--)?(\w+(?:[.-]\w+|::\w+)*)(\(?)"
_COMPOUND = r"[^\W_][_-]+[^\W_]|[a-z][A-Z]"
_PLACEHOLDER = r"\.\.\.|…|<[^<>]*>"
_COMPLAINT = (
    r"(?i)error|exception|fail|fatal|panic|denied|refused|reject|invalid|unable|unknown|missing"
    r"|unexpected|unsupported|undefined|exceed|already|locked|timed out|too many|n't|not\b|\bno\b"
)
_ERROR_NAME = r"\w+(?:Error|Exception)|[A-Z]+\d{3,}|ERR_\w+|E(?:CONN|ADDR|NO|ACC|PERM)[A-Z]*"


class Cue(NamedTuple):
    """One such text."""

    kind: CueKind
    text: str

    def anchor(self) -> str:
        """Return what the cue is looked up by: an identifier itself, or a word of a message."""
        if self.kind != "error":
            return self.text
        # In an output, the first and the last word may be parts of longer ones.
        inner_words: list[str] = re.findall(r"(?<=\W)\w+(?=\W)", self.text)
        return max(inner_words, key=len, default=_NO_ANCHOR)


def cues(entry: Entry) -> list[Cue]:
    """Return an entry's cues."""
    body = unwrapped(entry.body.replace("```", ""))
    spans = re.findall(_CODE_SPAN, body)
    rule = unwrapped(f"{entry.statement} {entry.when}".replace("```", ""))
    in_rule = _cited(re.findall(_CODE_SPAN, rule))
    found = [Cue("rule", name) for name in in_rule]
    # In a story, a name with a hyphen is mostly the package in which something happened.
    found += [Cue("story", name) for name in _cited(spans) - in_rule if "-" not in name]
    found += [Cue("error", unwrapped(text)) for text in entry.on_error if text.strip()]
    for quoted in spans + re.findall(_QUOTATION, re.sub(_CODE_SPAN, "…", body)):
        found += [Cue("error", message) for message in _error_messages(quoted)]
    return found


def _cited(spans: list[str]) -> set[str]:
    return identifiers(" ".join(spans))


def _error_messages(quoted: str) -> list[str]:
    """Return the parts of a quotation that a failing program would print word for word."""
    if re.fullmatch(_ERROR_NAME, quoted) and not hasattr(builtins, quoted):
        return [quoted]
    messages = []
    for part in re.split(_PLACEHOLDER, quoted):
        if len(re.findall(r"\w\S*", part)) >= _LEAST_ERROR_WORDS and re.search(_COMPLAINT, part):
            messages.append(part.strip(" .,"))
    return messages


def identifiers(code: str) -> set[str]:
    """Return the names that no one would write as plain words: `a_b`, `aB`, `a.b`, `a()`, `--a`."""
    found = set()
    for dashes, name, bracket in set(re.findall(_NAME, without_paths(code))):
        if dashes:
            found.add(dashes + name)
        elif not bracket and name.isalpha() and name.islower():  # as most words are
            continue
        elif bracket or not name.endswith(_FILE_ENDINGS):
            parts = re.split(r"\.|::", name)
            found.update(part for part in parts if re.search(_COMPOUND, part))
            found.update(f"{owner}.{member}" for owner, member in zip(parts, parts[1:]))
            if bracket:
                found.add(parts[-1] + bracket)
    return {name for name in found if len(name) >= _SHORTEST_IDENTIFIER and _has_letter(name)}


def _has_letter(name: str) -> bool:
    return any(character.isalpha() for character in name)  # a version or a date has none


def without_paths(code: str) -> str:
    """Leave out paths, whose folders would otherwise pass for names."""
    return re.sub(_PATH_OR_ADDRESS, " ", code)


def anchors_in(output: str) -> set[str]:
    """Return the anchors of the error messages that an output may hold."""
    return {*re.findall(r"\w+", output), _NO_ANCHOR}


def unwrapped(text: str) -> str:
    """Make white space uniform, because both diaries and programs wrap their lines."""
    return " ".join(text.split())
