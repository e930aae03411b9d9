"""Applying `Forbid command` patterns to the simple commands that a shell command would run."""

from __future__ import annotations

import contextlib
import re
from typing import NamedTuple

from memtoad.counts import count_entries
from memtoad.guards import in_force
from memtoad.guards.guard import (
    TEXT_LENGTH,
    Budget,
    CommandGuard,
    Guard,
    complaints,
    matches,
    rule_and_reason,
)
from memtoad.hosts.messages import Event, Reply
from memtoad.project import Project
from memtoad.shell import tree
from memtoad.shell.parser import ParseError, parse

# How a pattern, or one of its alternatives, begins.
_OPTION_FIRST = re.compile(r"(?:^|\|)(?:\\s|\?i[:)]|[(?:^ +])*\\?-")
_WILDCARD_FIRST = re.compile(r"(?:^|\|)(?:\?i[:)]|[(?:=!^])*\.[*+]")
_OPTION_LIMIT = 50  # of one invocation, as each costs a copy of it
# Their arguments are only text, unless a pattern names the program itself.
_TEXT_PROGRAMS = frozenset(
    "ack ag awk echo egrep fgrep grep jq man printf rg sed memtoad memtoad-diary".split()
)
_PROSE_OPTIONS = {"git": r"-[a-z]*m|--message|--grep", "gh": r"-[bt]|--body|--title|--notes"}

# Programs that run the rest of their words, each with those of its options that take a value.
_WRAPPERS = {
    "command": "",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "git": "-C -c --git-dir --work-tree",
    "nice": "-n --adjustment",
    "nohup": "",
    "npx": "-p --package",
    "pipenv run": "",
    "poetry run": "",
    "python": "-W -X",
    "python3": "-W -X",
    "stdbuf": "-i -o -e",
    "sudo": "-u --user -g --group -D --chdir -p --prompt -C -h",
    "time": "-f --format -o --output",
    "timeout": "-s --signal -k --kill-after",
    "uv run": "-p --python -w --with --with-editable --with-requirements --extra --group "
    "--only-group --no-group --package --project --directory --env-file --index",
    "uvx": "-p --python -w --with --from",
    "xargs": "-a -d -E -I -L -n -P -s",
}
_SHELLS = ("bash", "sh", "zsh", "dash", "ksh")
_SHELL_VALUED = ("-o", "+o", "-O", "--rcfile")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_DEPTH_LIMIT = 12  # of wrappers and shells within each other, each of which copies the words


def judge_shell_command(event: Event, project: Project, budget: Budget) -> Reply:
    """Return a denial, word of the patterns that were skipped, both or nothing."""
    guards: list[Guard] = [CommandGuard(**stored) for stored in in_force.on_commands(project)]
    offence = first_offence(guards, event.command, budget)
    reply = complaints(event.facts, guards)
    if offence is None:
        return reply
    guard, text = offence
    count_entries(project, "fired", [guard.slug])
    return reply._replace(
        denial="Memtoad: nothing in the command ran. "
        f"`{text[:TEXT_LENGTH]}` breaks {guard.slug}.\n{rule_and_reason(guard)}\n"
        f"Follow the rule. For a true exception, end the command with the comment `# {guard.slug}`."
    )


def first_offence(guards: list[Guard], command: str, budget: Budget) -> tuple[Guard, str] | None:
    """Return a guard that no comment names, with the first simple command that it forbids."""
    with budget.running():
        comments = " ".join(re.findall(r"(?<![^\s;])#.*", command))
        running = _running(command)
        forms = {}
        for guard in guards:
            if not budget.left():
                guard.run_out_of_time()
            elif not guard.is_named_in(comments):
                forms[guard] = _forms(guard, running)
        answers = matches({guard: list(texts) for guard, texts in forms.items()}, budget)
    for guard, texts in forms.items():
        for form, whole in texts.items():
            if answers[guard].get(form):
                return guard, whole
    return None


def readings(command: str) -> list[str]:
    """Return the texts that a pattern is matched against, to show why one missed."""
    return [" ".join(invocation.words) for invocation in _running(command)]


def _running(command: str) -> list[Invocation]:
    return [_without_prose(invocation) for invocation in invocations(command)]


def _forms(guard: Guard, running: list[Invocation]) -> dict[str, str]:
    """Map each text at whose start the pattern may match to the invocation that it is from."""
    forms = {}
    begins_anywhere = _WILDCARD_FIRST.search(guard.pattern)
    begins_with_option = _OPTION_FIRST.search(guard.pattern)
    for invocation in running:
        whole = " ".join(invocation.words)
        own = invocation.words[: invocation.own]  # a command that it runs is judged by itself
        if invocation.program in _TEXT_PROGRAMS or own[:2] == ["git", "grep"]:
            own = []
        if not begins_anywhere or f"{invocation.program} " in guard.pattern:
            forms[whole] = whole
        elif own:
            forms[" ".join(own)] = whole
        if begins_with_option:
            options = [place for place, word in enumerate(own) if word.startswith("-")]
            if len(options) > _OPTION_LIMIT:
                guard.problem = f"was not tried past the limit of {_OPTION_LIMIT} options."
            for place in options[:_OPTION_LIMIT]:
                rest = " ".join(own[place:])
                forms[rest] = whole
                forms[f" {rest}"] = whole  # for a pattern such as `\s--force`
    return forms


def _without_prose(invocation: Invocation) -> Invocation:
    """Leave out messages, which may mention any command."""
    prose_option = _PROSE_OPTIONS.get(invocation.program)
    if not prose_option:
        return invocation
    words = invocation.words
    kept = words[:1]
    for before, word in zip(words, words[1:]):
        if re.fullmatch(prose_option, before):
            kept.append("TEXT")
        elif attached := re.match(rf"(?:{prose_option})(?:=|(?=.*\s))", word):
            kept.append(f"{attached[0]}TEXT")
        else:
            kept.append(word)
    return invocation._replace(words=kept)


class Invocation(NamedTuple):
    """A program and its arguments, without their quotes."""

    words: list[str]
    own: int  # how many of the words are its own, and not those of a command that it runs

    @property
    def program(self) -> str:
        """The program's name, without its folder."""
        return _program(self.words[0])


def invocations(command: str) -> list[Invocation]:
    """Return each of them, on any branch. Text that is not shell has none."""
    walker = _Walker()
    with contextlib.suppress(RecursionError):
        walker.script(command, depth=0)
    return walker.found


class _Walker:
    def __init__(self) -> None:
        self.found: list[Invocation] = []
        self._uncalled: dict[str, tree.Node] = {}  # functions, by name

    def script(self, text: str, depth: int) -> None:
        with contextlib.suppress(ParseError):
            self._node(parse(text), depth)

    def _node(self, node: tree.Node, depth: int) -> None:
        if isinstance(node, tree.Function):
            self._uncalled[node.name] = node.body
            return
        for word in _words_of(node):
            for part in word:
                if part.script:
                    self._node(part.script, depth)
        if isinstance(node, tree.Command):
            self._run([_text(word) for word in node.words], node.redirections.stdin, depth)
        for child in tree.children(node):
            self._node(child, depth)

    def _run(self, words: list[str], stdin: str, depth: int) -> None:
        assignments = 0
        while assignments < len(words) and _ASSIGNMENT.match(words[assignments]):
            assignments += 1
        if assignments == len(words) or depth > _DEPTH_LIMIT:
            return
        path, *arguments = words[assignments:]
        program = _program(path)
        wrapped = _wrapped(program, arguments)
        own = 1 + len(arguments) - len(wrapped)
        if program == "eval" or program in _SHELLS:
            own = 1
        for name in dict.fromkeys([path, program]):
            self.found.append(Invocation([name, *arguments], own))

        if path in self._uncalled:
            self._node(self._uncalled.pop(path), depth)
        elif program == "eval":
            self.script(" ".join(arguments), depth + 1)
        elif program in _SHELLS:
            self._shell(arguments, stdin, depth + 1)
        else:
            self._run(wrapped, stdin, depth + 1)

    def _shell(self, arguments: list[str], stdin: str, depth: int) -> None:
        letters = ""
        position = 0
        while position < len(arguments) and arguments[position].startswith(("-", "+")):
            option = arguments[position]
            if not option.startswith("--"):
                letters += option
            takes_value = option in _SHELL_VALUED or re.fullmatch(r"-[a-z]+o", option)
            position += 2 if takes_value else 1
        operands = arguments[position:]
        if "n" in letters:  # it only checks the syntax
            return
        if "c" in letters and operands:
            self.script(operands[0], depth)
        elif "s" in letters or not operands:
            self.script(stdin, depth)
        else:
            self._run(operands, stdin, depth)


def _program(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".exe")


def _words_of(node: tree.Node) -> list[tree.Word]:
    words = []
    if isinstance(node, tree.Command):
        words += node.words
    if isinstance(node, (tree.Command, tree.Redirected)):
        words += node.redirections.outputs
    return words


def _text(word: tree.Word) -> str:
    """Keep a dollar for what only the shell knows, so that `$make` does not read as `make`."""
    pieces = []
    for part in word:
        if part.kind == "text":
            pieces.append(part.text)
        elif part.kind == "variable":
            pieces.append(f"${part.text}")
        else:
            pieces.append("$_")
    return "".join(pieces)


def _wrapped(program: str, arguments: list[str]) -> list[str]:
    """Return the words of the command that a wrapper runs. Any other program has none."""
    if arguments and f"{program} {arguments[0]}" in _WRAPPERS:
        return _after_options(arguments[1:], _WRAPPERS[f"{program} {arguments[0]}"])
    if program not in _WRAPPERS:
        return []
    rest = _after_options(arguments, _WRAPPERS[program])
    if program == "command" and arguments[:1] in (["-v"], ["-V"]):  # it only looks the name up
        return []
    if program.startswith("python") and "-c" in arguments:  # what follows is no shell
        return []
    if program == "timeout":
        return rest[1:]  # the duration comes first
    if program == "git":  # `git -C app push` is a `git push`
        return ["git", *rest] if rest != arguments else []
    return rest


def _after_options(arguments: list[str], valued: str) -> list[str]:
    position = 0
    while position < len(arguments) and arguments[position].startswith("-"):
        position += 2 if arguments[position] in valued.split() else 1
    return arguments[position:]
