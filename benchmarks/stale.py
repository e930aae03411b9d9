"""Print the stale marks of real projects, to be judged by reading, and count planted losses.

Each project is a git repository with a diary. It is left as it is: losses are planted in a copy.
"""

import argparse
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from memtoad.diary.model import Entry
from memtoad.diary.stale.marks import Gone
from memtoad.diary.stale.survey import stale_marks
from memtoad.diary.store import Diary
from memtoad.project import Project

_CONTEXT = 110  # characters on each side of a citation
_PLANTED = 20  # of each kind, in each project
# Citations are found here by plainer rules than the engine's, so that what it overlooks counts.
_WORD = r"[\w./-]*\w"
_JOINED_NAME = r"(?=\w{6})\w*(?:[a-z]_[a-z]|[A-Z]_[A-Z]|[a-z][A-Z])\w*"
_DEFINITION = r"\b(?:def|class|fn|func|function|struct|enum|interface|const) (\w+)"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stale", description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path, metavar="PROJECT")
    parser.add_argument("--plant", action="store_true", help="remove and rename cited things")
    args = parser.parse_args()
    for root in args.projects:
        entries = [entry for entry in Diary.read(Project.at(str(root))).entries if entry.is_active]
        print(f"\n## {root.name}: {len(entries)} active entries\n")
        if args.plant:
            _print_planted(root, entries)
        else:
            _print_marks(root, entries)


def _print_marks(root: Path, entries: list[Entry]) -> None:
    marks = stale_marks(Project.at(str(root)), entries)
    for entry in entries:
        for gone in marks.get(entry.key, []):
            print(f"- {entry.slug}: {gone.describe()}\n  > {_around(entry, gone.cited)}")
    print(f"{sum(map(len, marks.values()))} marks on {len(marks)} entries")


def _print_planted(root: Path, entries: list[Entry]) -> None:
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(root, Path(folder, "copy"), symlinks=True))
        losses = [*_plant_names(copy, entries), *_plant_files(copy, entries)]
        marks = stale_marks(Project.at(str(copy)), entries)
    for kind, entry, expected in losses:
        planted[kind] += 1
        if any(_is_same(gone, expected) for gone in marks.get(entry.key, [])):
            caught[kind] += 1
        else:
            print(f"- missed in {entry.slug}: {expected.describe()}")
            print(f"  > {_around(entry, expected.cited.rpartition('/')[2])}")
    for kind, count in planted.items():
        print(f"{kind}: {caught[kind]} of {count} citations marked")


def _plant_names(root: Path, entries: list[Entry]) -> Iterator[tuple[str, Entry, Gone]]:
    """Respell some cited names that the code defines, wherever the code has them."""
    code = ("--", ":!*.md")
    definitions = _git(root, "grep", "-IhE", "def|class|fn|func|struct|enum|interface|const", *code)
    defined = set(re.findall(_DEFINITION, definitions))
    citing: dict[str, list[Entry]] = {}
    for entry in entries:
        spans = " ".join(re.findall(r"`([^`\n]+)`", entry.body))
        for name in defined.intersection(re.findall(_JOINED_NAME, spans)):
            citing.setdefault(name, []).append(entry)
    for name in _sample(citing):
        for path in _git(root, "grep", "-Ilzw", name, *code).split("\0")[:-1]:
            text = (root / path).read_bytes()
            (root / path).write_bytes(re.sub(rf"\b{name}\b".encode(), rb"\g<0>2", text))
        for entry in citing[name]:
            yield "Identifiers", entry, Gone(name, "identifier")


def _plant_files(root: Path, entries: list[Entry]) -> Iterator[tuple[str, Entry, Gone]]:
    """Delete some cited files and rename others. A file is cited by its path or its unique name."""
    paths = [path for path in _git(root, "ls-files", "-z").split("\0") if "." in path]
    names = Counter(Path(path).name for path in paths)
    meant = {Path(path).name: path for path in paths if names[Path(path).name] == 1}
    meant.update({path: path for path in paths})
    citing: dict[str, list[Entry]] = {}
    for entry in entries:
        for path in {meant[word] for word in re.findall(_WORD, entry.body) if word in meant}:
            if not path.startswith("diary/"):
                citing.setdefault(path, []).append(entry)
    for number, path in enumerate(_sample(citing)):
        if number % 2:
            new_path = Path(path).with_name(f"new-{Path(path).name}").as_posix()
            _git(root, "mv", path, new_path)
            kind, gone = "Renamed files", Gone(path, "file", new_path)
        else:
            _git(root, "rm", "-f", path)
            kind, gone = "Deleted files", Gone(path, "file")
        for entry in citing[path]:
            yield kind, entry, gone


def _sample(citing: dict[str, list[Entry]]) -> list[str]:
    return random.Random(0).sample(sorted(citing), min(_PLANTED, len(citing)))


def _is_same(gone: Gone, expected: Gone) -> bool:
    return expected.cited.endswith(gone.cited) and gone.renamed_to == expected.renamed_to


def _around(entry: Entry, name: str) -> str:
    body = " ".join(entry.body.split())
    start = body.find(name)
    return body[max(0, start - _CONTEXT) : start + len(name) + _CONTEXT]


def _git(root: Path, *args: str) -> str:
    done = subprocess.run(["git", *args], cwd=root, capture_output=True, check=False)
    return done.stdout.decode(errors="replace")  # `grep` fails when nothing matches


main()
