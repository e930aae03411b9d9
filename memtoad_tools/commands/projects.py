"""`projects add`, `projects list` and `projects remove`.

`search`, `brief` and `snippet` take `--all-projects`, also outside a project. In a briefing,
the others get 30% of the budget and what this project leaves. One that cannot be read is
skipped with a warning. The list is `~/.config/memtoad/projects.json` (`XDG_CONFIG_HOME`), an
object of names and absolute paths.
"""

import sys
from argparse import ArgumentParser, Namespace

from rich.table import Table

from memtoad.commands import Result
from memtoad.errors import UsageError
from memtoad_tools.commands._all_projects import warn
from memtoad_tools.cross_project import registry
from memtoad_tools.tables import fitted


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=("add", "list", "remove"), default="list", help="default: list"
    )
    parser.add_argument(
        "project",
        nargs="?",
        metavar="PROJECT",
        help="the folder to add (default: this one), or the name or folder to remove",
    )
    parser.add_argument("--name", help="what `add` calls the project (default: its folder's name)")


def run(args: Namespace) -> Result:
    if args.name is not None and args.action != "add":
        raise UsageError("--name goes with `projects add`. See `memtoad projects --help`.")
    if args.action == "add":
        name, path, changed = registry.add(args.project or ".", args.name)
        text = f"Registered {name}: {path}" if changed else f"{name} is already registered: {path}"
        return Result({"name": name, "path": path, "changed": changed}, text)
    if args.action == "remove":
        if not args.project:
            raise UsageError("Name the project or its folder, as in: projects remove shop")
        name, path = registry.remove(args.project)
        text = f"Removed {name} from the list. Its diary in {path} is untouched."
        return Result({"name": name, "path": path}, text)
    if args.project:
        raise UsageError("`projects list` takes no project. See `memtoad projects --help`.")
    return _listed()


def _listed() -> Result:
    rows = []
    cells = []
    for name, path in registry.registered().items():
        missing = not registry.is_present(path)
        rows.append({"name": name, "path": path, "missing": missing})
        cells.append((name, path, "missing" if missing else "ok"))
    if not rows:
        return Result(rows, "No projects are registered. Add one with `memtoad projects add`.")
    _present, warnings = registry.other_projects(None)
    warn(warnings)
    if sys.stdout.isatty():
        return Result(rows, fitted(Table("Project", "Folder", "Diary"), cells))
    return Result(rows, "\n".join("\t".join(line) for line in cells))
