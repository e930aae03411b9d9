"""The shell's grammar, with a method for each construct."""

from __future__ import annotations

import re
from typing import NamedTuple

from memtoad.shell import tree
from memtoad.shell.tree import Link, Node, Part, Redirections, Script, Word, literal

_STEP_LIMIT = 100_000  # a hook has to answer soon, however long the command is
_BLANKS_AND_COMMENT = re.compile(r"(?:[ \t\r]+|\\\r?\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r"&&|\|\||;;&?|;&|\|&|[;|\n()]|&(?!>)")
_KEYWORD = re.compile(r"(?:[a-z]{2,8}|[{}!]|\[\[)(?=[\s;&|()<>]|$)")

# The second half is white space that the shell does not split at, such as a no-break space.
_BARE_TEXT = re.compile(r"[^\s;&|<>()'\"`$\\]+|[^\S \t\r\n]")
_QUOTED_TEXT = re.compile(r"[^\"`$\\]+")
_C_STRING = re.compile(r"((?:[^'\\]|\\.)*)'", re.S)  # what follows `$'`
_C_ESCAPES = {"n": "\n", "t": "\t"}
_BACKSLASHED = re.compile(r"\\(.?)", re.S)
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*|[\d@*?$!#-])|\{(\w+|@)\})")

_REDIRECTION = re.compile(r"\d{0,3}(<<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>])(?!\()")
_FILE_TEST = re.compile(r"(?: !)? -[efd] [\w./\"'-]+ ")
_CASE_ENDS = (";;", ";&", ";;&")
_SCRIPT_ENDS = {"then", "elif", "else", "fi", "do", "done", "esac", "}", ")", *_CASE_ENDS}
_LINKS: dict[str, Link] = {"&&": "&&", "||": "||", ";": ";", "&": "&", "\n": ";"}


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


class WordReader:
    """Reads words. One can hold a script, for which this turns back to the parser."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner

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
        script = _Parser(inner).script()
        if not inner.at_end():
            raise ParseError
        return Part("command", inner.text, quoted, script)

    def _substitution(self, quoted: bool) -> Part:
        scanner = self._scanner
        start = scanner.at
        outer_documents = scanner.awaited  # a new line within the brackets does not start them
        scanner.awaited = []
        script = _Parser(scanner).script()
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


def parse(text: str) -> Script:
    """Return the tree of a script, or raise `ParseError`."""
    scanner = Scanner(text)
    try:
        script = _Parser(scanner).script()
    except RecursionError:
        raise ParseError from None
    if not scanner.at_end():
        raise ParseError
    return script


class _Parser:
    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._words = WordReader(scanner)

    def script(self) -> Script:
        """Read commands, up to whatever closes the construct around them."""
        scanner = self._scanner
        steps: list[tree.Step] = []
        link: Link = ";"
        while True:
            scanner.skip_lines()
            if scanner.at_end() or scanner.peek() in _SCRIPT_ENDS:
                if link in ("&&", "||"):  # these need a command after them
                    raise ParseError
                return Script(steps)
            steps.append(tree.Step(link, self._pipeline()))
            operator = scanner.take(*_LINKS)
            if not operator:
                return Script(steps)
            link = _LINKS[operator]

    def _script_until(self, closer: str) -> Script:
        script = self.script()
        self._scanner.expect(closer)
        return script

    def _pipeline(self) -> Node:
        if self._scanner.take("!"):
            return tree.Not(self._pipeline())
        stages = [self._stage()]
        while self._scanner.take("|", "|&"):
            self._scanner.skip_lines()
            stages.append(self._stage())
        if len(stages) == 1:
            return stages[0]
        return tree.Pipeline(stages)

    def _stage(self) -> Node:
        construct = self._construct()
        if construct is None:
            return self._command()
        redirections = Redirections()
        if self._read_redirections(redirections):
            return tree.Redirected(construct, redirections)
        return construct

    def _construct(self) -> Node | None:
        scanner = self._scanner
        opener = scanner.take("(", "{", "[[", "if", "for", "while", "until", "case", "function")
        if opener == "(" and scanner.sees("("):  # arithmetic
            scanner.read_until("))")
            return tree.Undecided([])
        if opener == "(":
            return tree.Subshell(self._script_until(")"))
        if opener == "{":
            return self._script_until("}")
        if opener == "[[":
            return self._double_brackets()
        if opener == "if":
            return self._if()
        if opener == "for":
            return self._for()
        if opener in ("while", "until"):
            return tree.Undecided([self.script(), self._loop_body()])
        if opener == "case":
            return self._case()
        if opener == "function":
            return self._function(self._words.word())
        return None

    def _double_brackets(self) -> Node:
        """A plain file test means what it does in `[`; the rest of `[[` is its own language."""
        condition = self._scanner.read_until("]]")
        if _FILE_TEST.fullmatch(condition):
            return parse(f"test{condition}")
        return tree.Undecided([])

    def _if(self) -> Node:
        condition = self._script_until("then")
        then = self.script()
        if self._scanner.take("elif"):
            return tree.If(condition, then, self._if())
        if self._scanner.take("else"):
            return tree.If(condition, then, self._script_until("fi"))
        self._scanner.expect("fi")
        return tree.If(condition, then, Script([]))

    def _for(self) -> Node:
        while self._words.word():  # neither the variable nor its values are kept
            pass
        self._scanner.take(";")
        return tree.Undecided([self._loop_body()])

    def _loop_body(self) -> Script:
        self._scanner.skip_lines()
        self._scanner.expect("do")
        return self._script_until("done")

    def _case(self) -> Node:
        scanner = self._scanner
        self._words.word()  # neither the subject nor the patterns are kept
        scanner.expect("in")
        scanner.skip_lines()
        bodies: list[Node] = []
        while not scanner.take("esac"):
            scanner.take("(")
            while self._words.word() and scanner.take("|"):
                pass
            scanner.expect(")")
            bodies.append(self.script())
            scanner.take(*_CASE_ENDS)
            scanner.skip_lines()
        return tree.Undecided(bodies)

    def _function(self, name: Word) -> Node:
        if self._scanner.take("("):
            self._scanner.expect(")")
        self._scanner.skip_lines()
        return tree.Function(literal(name), self._stage())

    def _command(self) -> Node:
        scanner = self._scanner
        start = scanner.at
        words: list[Word] = []
        redirections = Redirections()
        self._read_redirections(redirections)
        while word := self._words.word():
            if not words and scanner.peek() == "(":
                return self._function(word)
            words.append(word)
            self._read_redirections(redirections)
        if scanner.at == start:
            raise ParseError
        return tree.Command(words, redirections)

    def _read_redirections(self, redirections: Redirections) -> bool:
        """Add those that come next, and say whether there were any."""
        any_read = False
        self._scanner.skip_blanks()
        while found := self._scanner.read(_REDIRECTION):
            self._redirect(redirections, found[1], self._words.word())
            self._scanner.skip_blanks()
            any_read = True
        return any_read

    def _redirect(self, redirections: Redirections, operator: str, target: Word) -> None:
        if not target:
            raise ParseError
        text = literal(target)
        copies_descriptor = operator == ">&" and text.strip("-").isdigit()  # as in `2>&1`
        if operator in ("<<", "<<-"):
            self._scanner.awaited.append(HereDocument(redirections, text, operator == "<<-"))
            redirections.stdin_expands = not any(part.quoted for part in target)
        elif operator == "<<<":
            redirections.stdin = "".join(map(_as_written, target))
            redirections.stdin_expands = any(part.kind != "text" for part in target)
        elif operator == "<":
            redirections.reads_file = text != "/dev/null"
        elif ">" in operator and not copies_descriptor:
            redirections.outputs.append(target)


def _as_written(part: tree.Part) -> str:
    return part.text if part.kind == "text" else f"${part.text}"
