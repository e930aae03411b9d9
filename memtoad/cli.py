"""The command line: find the command, parse its options, call it and print its result."""

from __future__ import annotations

import argparse
import difflib
import importlib
import json
import os
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple, NoReturn

from memtoad import __version__, interpreter
from memtoad.commands import Result, needs_install
from memtoad.diary import access, arrivals, recovery
from memtoad.errors import MemtoadError, UsageError
from memtoad.project import Project
from memtoad.text import path_forms
from memtoad.text.printing import print_as_utf8, printable, printable_json

_WIDTH = 96  # of the help. Asking the terminal would import shutil on every run
_QUOTED_LENGTH = 300  # of the user's arguments, in an error message
_INTERRUPTED = 130  # as a shell reports Ctrl-C
# Git calls `merge` halfway through its own work. The others restore, and say so, themselves.
# `check` runs in git hooks, where a fault in an ignored file must not stop a commit.
_NO_RECOVERY = ("check", "merge", "init", "mcp", "verify")


class Command(NamedTuple):
    """A command's module loads on demand, so that one command never pays for another."""

    module: str
    help: str


def _core(module: str, help: str) -> Command:
    return Command(f"memtoad.commands.{module}", help)


COMMANDS = {
    "brief": _core("brief", "Print the briefing that a session starts with."),
    "search": _core("search", "Find entries by their words."),
    "list": _core("list", "List every entry, history included."),
    "show": _core("show", "Print entries, with their references."),
    "status": _core("status", "Print the state, the open items and the diary's size."),
    "save": _core("save", "Apply a JSON batch from standard input."),
    "add": _core("add", "Add a decision or a lesson."),
    "note": _core("note", "Add a dated note to the session file."),
    "retire": _core("retire", "Label an entry that no longer applies."),
    "undo": _core("undo", "Take back the last save."),
    "restore": _core("restore", "List the kept versions of the diary, or put one back."),
    "check": _core("check", "Find faults in the diary, and in staged or past commits."),
    "guard": _core("guard", "Try a guard on past commits, a line or a command."),
    "merge": _core("merge", "Resolve a conflicted diary, or act as git's merge driver."),
    "commit-mode": _core("commit_mode", "Say how much diary work the next commit needs."),
    "tidy": _core("tidy", "List reversed decisions that could be folded."),
    "inventory": _core("inventory", "List the skills and plugins that are available."),
    "doctor": _core("doctor", "Test the installation, and mend it."),
    "uninstall": _core("uninstall", "Remove Memtoad, keeping the diary."),
}
# In the manual's order. A name that is not in COMMANDS belongs to the installed command.
GROUPS = {
    "Daily work": "search show list add note retire undo status".split(),
    "Setting up": "init update doctor uninstall".split(),
    "A team": "check guard diff merge verify".split(),
    "A large memory": "import report stats brief".split(),
    "Something went wrong": ["restore"],
    "Used by the skills": "save commit-mode tidy inventory".split(),
    "From other tools": "mcp projects snippet audit ingest entity native".split(),
}
_NAMES = [name for names in GROUPS.values() for name in names]


class Parser(argparse.ArgumentParser):
    """Raises instead of exiting, so that wrong usage can be answered in JSON too."""

    def __init__(self, **options: Any) -> None:
        options["formatter_class"] = partial(argparse.RawDescriptionHelpFormatter, width=_WIDTH)
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:_QUOTED_LENGTH]}. See `{self.prog} --help`.")


def main(argv: list[str] | None = None, commands: Mapping[str, Command] = COMMANDS) -> int:
    """Run a command and return its exit code."""
    argv, as_json = _without_json_flag(sys.argv[1:] if argv is None else argv)
    print_as_utf8()
    try:
        result = _run(argv, commands, as_json)
    except MemtoadError as error:
        return _fail(error, as_json)
    except OSError as error:
        return _fail(MemtoadError("os_error", f"{error}. Fix that and try again."), as_json)
    except UnicodeEncodeError:
        return _fail(UsageError("An argument is not valid UTF-8 text. Type it again."), as_json)
    except KeyboardInterrupt:
        return _INTERRUPTED
    if as_json:
        _print_json({"data": result.data, "error": None})
    else:
        _print(result.text)
    return result.code


def _without_json_flag(argv: list[str]) -> tuple[list[str], bool]:
    """Take `--json` out, wherever it stands before `--`. Even a usage error has to honour it."""
    end = argv.index("--") if "--" in argv else len(argv)
    options = [word for word in argv[:end] if word != "--json"]
    return options + argv[end:], len(options) < end


def _run(argv: list[str], commands: Mapping[str, Command], as_json: bool) -> Result:
    if argv[:1] == ["-C"]:
        if not argv[1:] or not os.path.isdir(path_forms.native(argv[1])):
            raise MemtoadError("os_error", "Name a folder that exists after -C.")
        os.chdir(path_forms.native(argv[1]))
        argv = argv[2:]
    if not argv:
        raise UsageError(f"Name a command.\n\n{_overview(commands)}")
    name, *arguments = argv
    if name in commands:
        args = _parse(parser_for(name, commands), arguments)
        args.json = as_json
        if name not in _NO_RECOVERY:
            _recover(name, dry_run=getattr(args, "dry_run", False))
        return _call(args)
    if name == "--version":
        return Result({"version": __version__}, f"memtoad {__version__}")
    if name in ("-h", "--help", "help"):
        helps = {name: command.help for name, command in commands.items()}
        return Result(helps, _overview(commands))
    if name in _NAMES:
        raise needs_install(name)
    name = name[:_QUOTED_LENGTH]
    near = difflib.get_close_matches(name.lower(), _NAMES, n=1)
    advice = f"Did you mean `{near[0]}`?" if near else f"`{_program()} --help` lists them."
    raise UsageError(f"'{name}' is not a command. {advice}")


def _call(args: argparse.Namespace) -> Result:
    try:
        result: Result = args.run(args)
    except MemtoadError as error:
        if error.code == "no_diary":  # a sparse checkout may leave out every sign of a project
            access.require_checked_out(Project.at(os.getcwd()))
        raise
    return result


def _recover(name: str, *, dry_run: bool) -> None:
    """Bring in lost and waiting text. The notices go to the error stream, to leave JSON alone."""
    project = recovery.find_even_if_wiped(os.getcwd())
    if project is None:
        return
    if dry_run:
        lost = recovery.lost_files(project)
        notices = [f"{file} is missing. A real run restores it first." for file in lost]
    else:
        notices = recovery.bring_back(project) + arrivals.take_in(project)
    if name != "restore":
        notices += recovery.deleted(project)
    for notice in notices:
        print(printable(f"memtoad: {notice}"), file=sys.stderr)


def parser_for(name: str, commands: Mapping[str, Command]) -> Parser:
    """Return one command's parser."""
    command = commands[name]
    module = importlib.import_module(command.module)
    reference = (module.__doc__ or "").partition("\n")[2].strip()
    parser = Parser(prog=f"{_program()} {name}", description=command.help, epilog=reference)
    if hasattr(module, "add_options"):
        module.add_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=module.run)
    return parser


def _parse(parser: Parser, arguments: list[str]) -> argparse.Namespace:
    """A command's free text, `words`, may go on after an option or start with a dash."""
    args, unknown = parser.parse_known_args(arguments)
    if hasattr(args, "words"):
        dashed = [word for word in unknown if word.startswith("-")]
        mistyped_option = dashed and args.words + unknown != dashed
        if not mistyped_option:
            args.words += unknown
            return args
    if unknown:
        names = [word.partition("=")[0] for word in unknown]  # a value could be a secret
        parser.error(f"unrecognized arguments: {' '.join(names)}")
    return args


def _program() -> str:
    return interpreter.typed or "memtoad"


def _overview(commands: Mapping[str, Command]) -> str:
    lines = [f"usage: {_program()} [-C FOLDER] COMMAND [--json] [--help] | --version"]
    for title, names in GROUPS.items():
        if rows := [f"  {name:12} {commands[name].help}" for name in names if name in commands]:
            lines += ["", f"{title}:", *rows]
    if others := [name for name in _NAMES if name not in commands]:
        lines += ["", f"The installed `memtoad` adds: {', '.join(others)}."]
    return "\n".join(lines)


def _fail(error: MemtoadError, as_json: bool) -> int:
    if as_json:
        _print_json({"data": None, "error": {"code": error.code, "message": error.message}})
    else:
        print(printable(f"memtoad: {error.message}"), file=sys.stderr)
    return error.exit_code


def _print_json(envelope: dict[str, object]) -> None:
    _print(printable_json(json.dumps(envelope)))


def _print(text: str) -> None:
    if not text:
        return
    try:
        print(printable(text).removesuffix("\n"), flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
