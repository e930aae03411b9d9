"""A place in a script's text, and the operators and keywords found there."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.shell.tree import Redirections

_STEP_LIMIT = 100_000  # a hook has to answer soon, however long the command is
_BLANKS_AND_COMMENT = re.compile(r"(?:[ \t\r]+|\\\r?\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r"&&|\|\||;;&?|;&|\|&|[;|\n()]|&(?!>)")
_KEYWORD = re.compile(r"(?:[a-z]{2,8}|[{}!]|\[\[)(?=[\s;&|()<>]|$)")


class ParseError(Exception):
    """The text is not shell, or not the part of it that this parser knows."""


class HereDocument(NamedTuple):
    """One that has been announced, and whose text starts on the next line."""

    target: Redirections
    delimiter: str
    indented: bool  # `<<-` allows tabs before the delimiter


class Scanner:
    """Moves forward through a text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self.awaited: list[HereDocument] = []
        self._steps = 0

    def count_step(self) -> None:
        """Give up on a text that takes too long."""
        self._steps += 1
        if self._steps > _STEP_LIMIT:
            raise ParseError

    def at_end(self) -> bool:
        """Say whether the text is used up."""
        return self.at >= len(self.text)

    def sees(self, *starts: str) -> bool:
        """Say whether the text goes on with one of `starts`."""
        return self.text.startswith(starts, self.at)

    def skip(self, start: str) -> bool:
        """Move past `start`, if the text goes on with it."""
        if not self.sees(start):
            return False
        self.at += len(start)
        return True

    def read(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past a match that starts right here."""
        found = pattern.match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def read_until(self, closer: str) -> str:
        """Move past the next `closer`, and return the text before it."""
        end = self.text.find(closer, self.at)
        if end < 0:
            raise ParseError
        text = self.text[self.at : end]
        self.at = end + len(closer)
        return text

    def skip_blanks(self) -> None:
        """Move to the next word or operator on this line."""
        self.count_step()
        self.read(_BLANKS_AND_COMMENT)

    def skip_lines(self) -> None:
        """Move past empty lines too."""
        while self.take("\n"):
            pass

    def peek(self) -> str:
        """Return the next operator or possible keyword, if one is next."""
        self.skip_blanks()
        found = _OPERATOR.match(self.text, self.at) or _KEYWORD.match(self.text, self.at)
        return found[0] if found else ""

    def take(self, *wanted: str) -> str:
        """Move past the next operator or keyword if it is wanted, and return it."""
        token = self.peek()
        if token not in wanted:
            return ""
        self.at += len(token)
        if token == "\n":
            self._read_here_documents()
        return token

    def expect(self, wanted: str) -> None:
        """Move past an operator or keyword that has to come next."""
        if not self.take(wanted):
            raise ParseError

    def _read_here_documents(self) -> None:
        for document in self.awaited:
            indent = r"\t*" if document.indented else ""
            # Within `$(...)`, bash lets the bracket follow the delimiter directly.
            last_line = rf"(?m)^{indent}{re.escape(document.delimiter)}(?=\)|\r?$)\r?\n?"
            if end := re.compile(last_line).search(self.text, self.at):
                document.target.stdin = self.text[self.at : end.start()]
                self.at = end.end()
            else:  # bash only warns of a missing delimiter
                document.target.stdin = self.text[self.at :]
                self.at = len(self.text)
        self.awaited = []
