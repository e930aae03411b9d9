"""The command line: find the command, parse its options, call it and print its result."""

from __future__ import annotations

import argparse
import os
import sys

from memtoad import __version__
from memtoad.errors import MemtoadError, UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, NoReturn

    Table = Mapping[str, tuple[str, str]]

# A name leads to `module:function` and a line of help. `function_options`, if the module has it,
# adds the options. Modules load on demand, so one command never pays for another.
_HERE = "memtoad.commands"
COMMANDS = {
    "brief": (f"{_HERE}.recalling:brief", "Print the briefing that a session starts with."),
    "search": (f"{_HERE}.recalling:search", "Find entries by their words."),
    "list": (f"{_HERE}.reading:list_entries", "List every entry, history included."),
    "show": (f"{_HERE}.reading:show", "Print one entry, with its references."),
    "status": (f"{_HERE}.reading:status", "Print the state, the open items and the diary's size."),
    "save": (f"{_HERE}.writing:save", "Apply a JSON batch from standard input."),
    "add": (f"{_HERE}.writing:add", "Add a decision or a lesson."),
    "note": (f"{_HERE}.writing:note", "Add a dated note to the session file."),
    "retire": (f"{_HERE}.writing:retire", "Label an entry that no longer applies."),
    "undo": (f"{_HERE}.writing:undo", "Take back the last save."),
    "check": (f"{_HERE}.checking:check", "Lint the diary, and judge staged or past commits."),
    "guard": (f"{_HERE}.checking:guard", "Replay history against a Forbid pattern."),
    "merge": (
        f"{_HERE}.merging:merge",
        "Resolve a conflicted diary, or act as git's merge driver.",
    ),
    "commit-mode": (
        f"{_HERE}.skills:commit_mode",
        "Say how much diary work the next commit needs.",
    ),
    "tidy": (f"{_HERE}.skills:tidy", "List reversed decisions that could be folded."),
    "inventory": (f"{_HERE}.skills:inventory", "List the skills and plugins that are available."),
    "doctor": (f"{_HERE}.setup:doctor", "Prove the installation, and mend it."),
    "uninstall": (f"{_HERE}.setup:uninstall", "Remove Memtoad, keeping the diary."),
}
INSTALLED_ONLY = "init update mcp projects snippet audit ingest entity native import".split()


class Result:
    """What a command found: `data` for programs, `text` for people, and the exit code."""

    def __init__(self, data: object, text: str, code: int = 0) -> None:
        self.data = data
        self.text = text
        self.code = code


class Parser(argparse.ArgumentParser):
    """Raises instead of exiting, and has a fixed width, which spares a slow import."""

    def __init__(self, **options: Any) -> None:
        options["formatter_class"] = lambda prog: argparse.HelpFormatter(prog, width=96)
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:300]}. See `{self.prog} --help`.")


def needs_install(what: str) -> MemtoadError:
    """Explain that something is part of the installed command only."""
    return MemtoadError(
        "not_installed",
        f"`{what}` is part of the installed command. Clone Memtoad, run "
        "`uv tool install PATH_OF_THE_CLONE`, then use `memtoad` in place of this copy.",
    )


def positive(text: str) -> int:
    """Read an option's whole number."""
    if not text.isdecimal() or not 0 < int(text[:10]) < 10**9:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 999999999")
    return int(text)


def main(argv: list[str] | None = None, commands: Table = COMMANDS) -> int:
    """Run a command and return its exit code."""
    argv = sys.argv[1:] if argv is None else argv
    options = argv[: argv.index("--")] if "--" in argv else argv
    as_json = "--json" in options
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        result = _run(
            [a for a in options if a != "--json"] + argv[len(options) :], commands, as_json
        )
    except MemtoadError as error:
        return _fail(error, as_json)
    except OSError as error:
        return _fail(MemtoadError("os_error", f"{error}. Fix that and try again."), as_json)
    except UnicodeEncodeError:
        return _fail(UsageError("An argument is not valid UTF-8 text. Type it again."), as_json)
    except KeyboardInterrupt:
        return 130
    _print(_envelope(result.data, None) if as_json else result.text)
    return result.code


def _run(argv: list[str], commands: Table, as_json: bool) -> Result:
    if argv[:1] == ["-C"] and argv[1:]:
        os.chdir(argv[1])
        argv = argv[2:]
    name = argv[0] if argv else ""
    if name == "--version":
        return Result({"version": __version__}, f"memtoad {__version__}")
    if name in ("-h", "--help", "help"):
        return Result({name: text for name, (_, text) in commands.items()}, overview(commands))
    if name not in commands:
        if name in INSTALLED_ONLY:
            raise needs_install(name)
        problem = f"'{name[:40]}' is not a command" if name else "Name a command"
        raise UsageError(f"{problem}.\n\n{overview(commands)}")
    parser = parser_for(name, commands)
    args, unknown = parser.parse_known_args(argv[1:])
    words = getattr(args, "words", None)
    if words == [] or (words and not any(word.startswith("-") for word in unknown)):
        args.words, unknown = words + unknown, []  # free text may start with a dash
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(w.partition('=')[0] for w in unknown)}")
    args.json = as_json
    result: Result = args.run(args)
    return result


def parser_for(name: str, commands: Table) -> Parser:
    """Return one command's parser."""
    target, text = commands[name]
    path, _, function = target.partition(":")
    module = __import__(path, fromlist=[function])
    parser = Parser(prog=f"memtoad {name}", description=text)
    if add_options := getattr(module, f"{function}_options", None):
        add_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=getattr(module, function))
    return parser


def overview(commands: Table) -> str:
    """Return the list of commands."""
    lines = [f"  {name:12} {text}" for name, (_, text) in commands.items()]
    return "\n".join(
        ["usage: memtoad [-C FOLDER] COMMAND [--json] [--help] | --version", "", *lines]
    )


def _fail(error: MemtoadError, as_json: bool) -> int:
    if as_json:
        _print(_envelope(None, {"code": error.code, "message": error.message}))
    else:
        print(f"memtoad: {error.message}", file=sys.stderr)
    return error.exit_code


def _envelope(data: object, error: dict[str, str] | None) -> str:
    import json

    return json.dumps({"data": data, "error": error})


def _print(text: str) -> None:
    try:
        if text:
            print(text.removesuffix("\n"), flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
