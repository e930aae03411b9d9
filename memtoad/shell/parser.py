"""The shell's grammar, with a method for each construct."""

from __future__ import annotations

import re

from memtoad.shell import tree
from memtoad.shell.scanner import HereDocument, ParseError, Scanner
from memtoad.shell.tree import Link, Node, Redirections, Script, Word, literal
from memtoad.shell.words import WordReader

_REDIRECTION = re.compile(r"\d{0,3}(<<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>])(?!\()")
_FILE_TEST = re.compile(r"(?: !)? -[efd] [\w./\"'-]+ ")
_CASE_ENDS = (";;", ";&", ";;&")
_SCRIPT_ENDS = {"then", "elif", "else", "fi", "do", "done", "esac", "}", ")", *_CASE_ENDS}
_LINKS: dict[str, Link] = {"&&": "&&", "||": "||", ";": ";", "&": "&", "\n": ";"}


def parse(text: str) -> Script:
    """Return the tree of a script, or raise `ParseError`."""
    scanner = Scanner(text)
    try:
        script = _read_script(scanner)
    except RecursionError:
        raise ParseError from None
    if not scanner.at_end():
        raise ParseError
    return script


def _read_script(scanner: Scanner) -> Script:
    return _Parser(scanner, WordReader(scanner, _read_script)).script()


class _Parser:
    def __init__(self, scanner: Scanner, words: WordReader) -> None:
        self._scanner = scanner
        self._words = words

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
