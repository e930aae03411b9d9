"""Reading one word, with its quotes, variables and substitutions."""

from __future__ import annotations

import re
from collections.abc import Callable

from memtoad.shell.scanner import ParseError, Scanner
from memtoad.shell.tree import Part, Script, Word, literal

# The second half is white space that the shell does not split at, such as a no-break space.
_BARE_TEXT = re.compile(r"[^\s;&|<>()'\"`$\\]+|[^\S \t\r\n]")
_QUOTED_TEXT = re.compile(r"[^\"`$\\]+")
_C_STRING = re.compile(r"((?:[^'\\]|\\.)*)'", re.S)  # what follows `$'`
_C_ESCAPES = {"n": "\n", "t": "\t"}
_BACKSLASHED = re.compile(r"\\(.?)", re.S)
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*|[\d@*?$!#-])|\{(\w+|@)\})")


class WordReader:
    """A word can hold a script, so this is given the parser's way to read the commands ahead."""

    def __init__(self, scanner: Scanner, read_script: Callable[[Scanner], Script]) -> None:
        self._scanner = scanner
        self._read_script = read_script

    def word(self) -> Word:
        """Return the next word, which is empty when none comes next."""
        scanner = self._scanner
        scanner.skip_blanks()
        word: Word = []
        while not scanner.at_end():
            scanner.count_step()
            if bare := scanner.read(_BARE_TEXT):
                word.append(Part("text", bare[0], quoted=False))
            elif scanner.skip("'"):
                word.append(Part("text", scanner.read_until("'"), quoted=True))
            elif scanner.skip('"'):
                word += self._double_quoted()
            elif scanner.skip("$'"):
                word.append(self._c_string())
            elif scanner.sees("\\", "`", "$", "<(", ">("):
                word += self._special(quoted=False)
            elif scanner.sees("(") and literal(word).endswith("="):  # an array
                scanner.read_until(")")
                word.append(Part("opaque", "", quoted=True))
            else:
                break
        return word

    def _double_quoted(self) -> Word:
        scanner = self._scanner
        word: Word = []
        while not scanner.skip('"'):
            scanner.count_step()
            if scanner.at_end():
                raise ParseError
            if text := scanner.read(_QUOTED_TEXT):
                word.append(Part("text", text[0], quoted=True))
            else:
                word += self._special(quoted=True)
        return word or [Part("text", "", quoted=True)]  # `""` is a word too

    def _c_string(self) -> Part:
        found = self._scanner.read(_C_STRING)
        if not found:
            raise ParseError
        text = re.sub(r"\\(.)", lambda escape: _C_ESCAPES.get(escape[1], escape[1]), found[1])
        return Part("text", text, quoted=True)

    def _special(self, quoted: bool) -> Word:
        """Read an escape, a variable or a substitution."""
        scanner = self._scanner
        if escape := scanner.read(_BACKSLASHED):
            return _escaped(escape[1], quoted)
        if scanner.skip("`"):
            return [self._backticks(quoted)]
        if variable := scanner.read(_VARIABLE):
            return [Part("variable", variable[1] or variable[2], quoted)]
        for opener, closer in (("$((", "))"), ("${", "}")):
            if scanner.skip(opener):
                scanner.read_until(closer)
                return [Part("opaque", "", quoted)]
        if scanner.skip("$(") or scanner.skip("<(") or scanner.skip(">("):
            return [self._substitution(quoted)]
        scanner.skip("$")  # with nothing that it could start, it stands for itself
        return [Part("text", "$", quoted)]

    def _backticks(self, quoted: bool) -> Part:
        inner = Scanner(self._scanner.read_until("`"))
        script = self._read_script(inner)
        if not inner.at_end():
            raise ParseError
        return Part("command", inner.text, quoted, script)

    def _substitution(self, quoted: bool) -> Part:
        scanner = self._scanner
        start = scanner.at
        outer_documents = scanner.awaited  # a new line within the brackets does not start them
        scanner.awaited = []
        script = self._read_script(scanner)
        source = scanner.text[start : scanner.at]
        scanner.expect(")")
        scanner.awaited = outer_documents
        return Part("command", source, quoted, script)


def _escaped(character: str, quoted: bool) -> Word:
    if character == "\n":  # the line goes on
        return []
    if quoted and character not in '"`$\\':  # in quotes, only these four lose the backslash
        return [Part("text", "\\" + character, quoted=True)]
    return [Part("text", character, quoted=True)]
