"""What ordinary programs might do to a commit that follows them."""

from __future__ import annotations

import os
import re

from memtoad.gate.predict.shell_state import UNKNOWN, ShellState
from memtoad.gate.predict.unsure import UnsureError

SHELLS = {"sh", "bash", "zsh", "dash", "ksh"}
READERS = set(
    "echo printf cat head tail ls wc grep egrep rg diff cmp stat file pwd date sleep which type "
    "cut tr uniq jq basename dirname read wait trap shift unset hash umask nl less more".split()
)
REMOVERS = {"rm", "mv", "cp", "unlink", "rmdir", "trash", "rsync"}
_WRAPPERS = set(
    "env command builtin exec time nohup nice ionice timeout sudo stdbuf setsid".split()
)
_RUNNERS = {"uv run", "poetry run", "pipenv run", "pdm run", "bundle exec", "mise exec"}
_TAKES_VALUE = {"-u", "-g", "-s", "--signal", "--user", "--unset", "--with", "--python"}
_ELSEWHERE = ("-C", "-D", "-S", "-v", "-V", "--chdir", "--directory", "--split-string")
_INTERPRETERS = re.compile(r"python[\d.]*|node|ruby|perl|deno|source|\.")
_RECIPES = {"make": "Makefile", "just": "justfile"} | dict.fromkeys(
    ("npm", "pnpm", "yarn", "bun"), "package.json"
)
_DIARY = r"(?i)diary|memtoad|session_context|architectural_decisions|lessons_learned"
_READING_COMMANDS = set("check status list show search brief commit-mode tidy".split())
_FILE_TESTS = {"-e": os.path.exists, "-f": os.path.isfile, "-d": os.path.isdir}
_SCRIPT_LIMIT = 200_000


def program(argv: list[str]) -> str:
    """Return the name of the program that `argv` starts."""
    return os.path.basename(argv[0]).removesuffix(".exe")


def is_assignment(text: str) -> bool:
    """Say whether a word has the form NAME=value."""
    name, sign, _ = text.partition("=")
    return bool(sign) and name.removesuffix("+").isidentifier()


def unwrap(argv: list[str], variables: dict[str, str]) -> list[str]:
    """Strip wrappers such as `env X=1` and `timeout 60`, collecting their assignments."""
    while argv and (program(argv) in _WRAPPERS or " ".join(argv[:2]) in _RUNNERS):
        if argv[:2] in (["command", "-v"], ["command", "-V"]):
            return ["which"]
        argv = argv[1 if program(argv) in _WRAPPERS else 2 :]
        while argv and (argv[0][:1] in tuple("-0123456789") or is_assignment(argv[0])):
            if argv[0].startswith(_ELSEWHERE):
                raise UnsureError
            if is_assignment(argv[0]):
                name, _, value = argv[0].partition("=")
                variables[name] = value
            argv = argv[2 if argv[0] in _TAKES_VALUE else 1 :]
    return argv


def test(argv: list[str], shell: ShellState) -> bool | None:
    """Answer `test` and `[`, or return None."""
    terms = argv[1:-1] if argv[0] == "[" else argv[1:]
    if any(UNKNOWN in term for term in (*terms, shell.cwd)):
        return None
    if terms[:1] != ["!"]:
        return _holds(terms, shell)
    holds = _holds(terms[1:], shell)
    return None if holds is None else not holds


def _holds(terms: list[str], shell: ShellState) -> bool | None:
    if len(terms) == 2:
        operator, operand = terms
        if operator in _FILE_TESTS:
            return _FILE_TESTS[operator](shell.path(operand))
        return {"-n": operand != "", "-z": operand == ""}.get(operator)
    if len(terms) != 3:
        return None
    left, operator, right = terms
    if operator in ("-eq", "-ne") and (left + right).isdecimal():
        equal = left.lstrip("0") == right.lstrip("0")
        return equal if operator == "-eq" else not equal
    return {"=": left == right, "==": left == right, "!=": left != right}.get(operator)


def may_write_diary(argv: list[str], text: str, shell: ShellState, written: set[str]) -> bool:
    """Say whether a program could update the diary or the index. `text` is how it was called."""
    for word, following in zip(argv[:2], argv[1:]):
        if os.path.basename(word) == "memtoad":
            return following not in _READING_COMMANDS
    if UNKNOWN in argv[0] + shell.cwd or os.path.basename(shell.cwd) == "diary":
        return True
    if re.search(_DIARY, text + " ".join(argv[1:])):
        return True
    name = program(argv)
    edits = name in ("tee", "touch", "sed", "perl", "ed", "patch") or name in REMOVERS
    if edits and (name == "patch" or any(UNKNOWN in argument for argument in argv)):
        return True
    scripted = name in SHELLS or _INTERPRETERS.fullmatch(name)
    if (scripted or name in ("xargs", "find", "parallel")) and re.search(r"\bgit\b", text):
        return True
    if name in _RECIPES:
        return _mentions(shell.path(_RECIPES[name]), _DIARY + r"|\bgit +(?:add|reset|stash)")
    script = next((a for a in argv[1:] if a[:1] != "-"), "") if scripted else argv[0]
    if not script or not (scripted or "/" in script):
        return False
    path = shell.path(script)
    return path in written or path == UNKNOWN or _mentions(path, _DIARY + r"|\bgit\b")


def _mentions(path: str, pattern: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        text = file.read(_SCRIPT_LIMIT).decode("latin-1")
    return "\0" not in text and bool(re.search(pattern, text))
