"""A parser for the shell that agents write. It builds a tree and runs nothing."""

from __future__ import annotations

import re

_STEP_LIMIT = 100_000
_BLANK = re.compile(r"(?:[ \t\r]+|\\\r?\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r"&&|\|\||;;&?|;&|\|&|[;|\n()]|&(?!>)")
_REDIRECT = re.compile(r"\d{0,3}(<<<|<<-?|&>>?|>>|>\||[<>]&|<>|[<>])(?!\()")
_BARE = re.compile(r"[^\s;&|<>()'\"`$\\]+|[^\S \t\r\n]")
_IN_QUOTES = re.compile(r"[^\"`$\\]+")
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*|[\d@*?$!#-])|\{(\w+|@)\})")
_KEYWORD = re.compile(r"(?:[a-z]{2,8}|[{}!]|\[\[)(?=[\s;&|()<>]|$)")
_CLOSERS = {"then", "elif", "else", "fi", "do", "done", "esac", "}"}
_ESCAPES = {"n": "\n", "t": "\t"}


class UnsureError(Exception):
    """What the command would do cannot be known without running it."""


class Part:
    """A piece of a word: `text`, a `variable`, a `command` substitution or something `opaque`."""

    def __init__(self, kind: str, text: str, quoted: bool, script: Node | None = None) -> None:
        self.kind = kind
        self.text = text
        self.quoted = quoted
        self.script = script


Word = list[Part]


class Node:
    """A command, or a construct whose commands are its children.

    In a `list`, `links` holds the operator before each child. An `if` has conditions and bodies
    in turn. `outputs` are the files that redirections write, and `stdin` is a here-document.
    """

    def __init__(self, kind: str, children: list[Node] | None = None, name: str = "") -> None:
        self.kind = kind
        self.children = children or []
        self.name = name
        self.links: list[str] = []
        self.words: list[Word] = []
        self.outputs: list[Word] = []
        self.source = ""
        self.stdin = ""


def parse(text: str) -> Node:
    """Return the tree of a script, or raise `UnsureError`."""
    parser = _Parser(text)
    script = parser.commands()
    if parser.at < len(text):
        raise UnsureError
    return script


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0
        self._steps = 0
        self._documents: list[tuple[Node, str, bool]] = []

    def _peek(self, pattern: re.Pattern[str]) -> str:
        self._steps += 1
        blank = _BLANK.match(self.text, self.at)
        if not blank or self._steps > _STEP_LIMIT:
            raise UnsureError
        self.at = blank.end()
        found = pattern.match(self.text, self.at)
        return found[0] if found else ""

    def _take(self, *wanted: str) -> str:
        token = self._peek(_OPERATOR) or self._peek(_KEYWORD)
        if token not in wanted:
            return ""
        self.at += len(token)
        if token == "\n":
            self._read_documents()
        return token

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise UnsureError

    def _skip_lines(self) -> None:
        while self._take("\n"):
            pass

    def _read_documents(self) -> None:
        for node, delimiter, tabs in self._documents:
            indent = r"\t*" if tabs else ""
            closing = re.compile(rf"^{indent}{re.escape(delimiter)}(?=\)|\r?$)\r?\n?", re.M)
            end = closing.search(self.text, self.at)
            node.stdin = self.text[self.at : end.start() if end else None]
            self.at = end.end() if end else len(self.text)
        self._documents = []

    def commands(self) -> Node:
        node, link = Node("list"), ";"
        while True:
            self._skip_lines()
            ended = self.at >= len(self.text) or self._peek(_KEYWORD) in _CLOSERS
            if ended or self._peek(_OPERATOR) in (")", ";;", ";&", ";;&"):
                if link in ("&&", "||"):
                    raise UnsureError
                return node
            node.links.append(link)
            node.children.append(self._pipeline())
            link = self._take("&&", "||", ";", "&", "\n")
            if not link:
                return node

    def _pipeline(self) -> Node:
        if self._take("!"):
            return Node("not", [self._pipeline()])
        stages = [self._command()]
        while self._take("|", "|&"):
            self._skip_lines()
            stages.append(self._command())
        return stages[0] if len(stages) == 1 else Node("pipe", stages)

    def _command(self) -> Node:
        node = self._construct()
        if node is None:
            return self._simple()
        while self._redirection(node):
            pass
        return node

    def _construct(self) -> Node | None:
        opener = self._take("(", "{", "if", "while", "until", "for", "case", "function", "[[")
        if opener == "(" and self.text.startswith("(", self.at):
            return self._unknown_until("))")
        if opener in ("(", "{"):
            node = Node("subshell" if opener == "(" else "group", [self.commands()])
            self._expect(")" if opener == "(" else "}")
            return node
        if opener == "[[":
            return self._double_brackets()
        if opener in ("while", "until"):
            return Node("branches", [self.commands(), self._loop_body()])
        if opener == "function":
            return self._function(self._word())
        rest = {"if": self._if, "for": self._for, "case": self._case}.get(opener)
        return rest() if rest else None

    def _unknown_until(self, closer: str) -> Node:
        self.at = self._find(closer) + len(closer)
        return Node("branches")

    def _double_brackets(self) -> Node:
        """A plain file test means what it does in `[`; the rest of `[[` is its own language."""
        start, unknown = self.at, self._unknown_until("]]")
        plain = re.fullmatch(r"(?: !)? -[efd] [\w./\"'-]+ ", self.text[start : self.at - 2])
        return parse(f"test{plain[0]}") if plain else unknown

    def _find(self, closer: str) -> int:
        end = self.text.find(closer, self.at)
        if end < 0:
            raise UnsureError
        return end

    def _if(self) -> Node:
        node, keyword = Node("if"), "elif"
        while keyword == "elif":
            node.children.append(self.commands())
            self._expect("then")
            node.children.append(self.commands())
            keyword = self._take("elif", "else")
        if keyword:
            node.children.append(self.commands())
        self._expect("fi")
        return node

    def _for(self) -> Node:
        node = Node("for", name=_literal(self._word()))
        if self._take("in"):
            while word := self._word():
                node.words.append(word)
        self._take(";")
        node.children.append(self._loop_body())
        return node

    def _loop_body(self) -> Node:
        self._skip_lines()
        self._expect("do")
        body = self.commands()
        self._expect("done")
        return body

    def _case(self) -> Node:
        node = Node("branches")
        self._word()
        self._expect("in")
        self._skip_lines()
        while not self._take("esac"):
            self._take("(")
            while self._word() and self._take("|"):
                pass
            self._expect(")")
            node.children.append(self.commands())
            self._take(";;", ";&", ";;&")
            self._skip_lines()
        return node

    def _function(self, name: Word) -> Node:
        if self._take("("):
            self._expect(")")
        self._skip_lines()
        return Node("function", [self._command()], _literal(name))

    def _simple(self) -> Node:
        node, start = Node("command"), self.at
        while True:
            if self._redirection(node):
                continue
            word = self._word()
            if not word:
                break
            if len(node.words) == 0 and self._peek(_OPERATOR) == "(":
                return self._function(word)
            node.words.append(word)
        if self.at == start:
            raise UnsureError
        node.source = self.text[start : self.at]
        return node

    def _redirection(self, node: Node) -> bool:
        token = self._peek(_REDIRECT)
        if not token:
            return False
        self.at += len(token)
        operator, target = token.lstrip("0123456789"), self._word()
        if not target:
            raise UnsureError
        if operator in ("<<", "<<-"):
            self._documents.append((node, _literal(target), operator == "<<-"))
        elif operator == "<<<":
            node.stdin = _literal(target)
        elif ">" in operator and not (operator == ">&" and _literal(target).strip("-").isdigit()):
            node.outputs.append(target)
        return True

    def _word(self) -> Word:
        self._peek(_BARE)
        word: Word = []
        while self.at < len(self.text):
            self._steps += 1
            text, at = self.text, self.at
            if self._steps > _STEP_LIMIT:
                raise UnsureError
            if bare := _BARE.match(text, at):
                word.append(Part("text", bare[0], False))
                self.at = bare.end()
            elif text[at] == "'":
                self.at += 1
                end = self._find("'")
                word.append(Part("text", text[at + 1 : end], True))
                self.at = end + 1
            elif text[at] == '"':
                word += self._double_quoted()
            elif text.startswith("$'", at):
                word.append(self._c_string())
            elif text[at] in "\\`$" or text.startswith(("<(", ">("), at):
                word += self._special(quoted=False)
            elif text[at] == "(" and _literal(word).endswith("="):
                self._unknown_until(")")  # an array
                word.append(Part("opaque", "", True))
            else:
                break
        return word

    def _double_quoted(self) -> Word:
        self.at += 1
        word: Word = []
        while not self.text.startswith('"', self.at):
            self._steps += 1
            if self.at >= len(self.text) or self._steps > _STEP_LIMIT:
                raise UnsureError
            if run := _IN_QUOTES.match(self.text, self.at):
                word.append(Part("text", run[0], True))
                self.at = run.end()
            else:
                word += self._special(quoted=True)
        self.at += 1
        return word or [Part("text", "", True)]

    def _c_string(self) -> Part:
        found = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.S).match(self.text, self.at)
        if not found:
            raise UnsureError
        self.at = found.end()
        return Part("text", re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), found[1]), True)

    def _special(self, quoted: bool) -> Word:
        text, at = self.text, self.at
        if text[at] == "\\":
            self.at += 2
            character = text[at + 1 : at + 2]
            kept = "\\" if quoted and character not in '"`$\\' else ""
            return [] if character == "\n" else [Part("text", kept + character, True)]
        if text[at] == "`":
            self.at += 1
            end = self._find("`")
            self.at = end + 1
            return [Part("command", text[at + 1 : end], quoted, parse(text[at + 1 : end]))]
        if variable := _VARIABLE.match(text, at):
            self.at = variable.end()
            return [Part("variable", variable[1] or variable[2], quoted)]
        if text.startswith(("$((", "${"), at):
            self._unknown_until("}" if text[at + 1] == "{" else "))")
            return [Part("opaque", "", quoted)]
        if text.startswith("(", at + 1):
            self.at += 2
            waiting, self._documents = self._documents, []
            script = self.commands()
            self._expect(")")
            self._documents = waiting
            return [Part("command", text[at + 2 : self.at - 1], quoted, script)]
        self.at += 1
        return [Part("text", "$", quoted)]


def _literal(word: Word) -> str:
    return "".join(part.text for part in word)
