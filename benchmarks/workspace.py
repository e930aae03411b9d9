"""A scratch home, a snapshot of the template, and projects installed from it."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
COPIER = (sys.executable, "-m", "copier")
QUIETLY = ("--trust", "--defaults", "--quiet")


def run(argv: Sequence[object], cwd: Path, stdin: str = "", **env: str) -> str:
    """Run a command that has to work."""
    return subprocess.run(
        [str(word) for word in argv],
        cwd=cwd,
        input=stdin,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        check=True,
    ).stdout


def commit(root: Path, seconds_ago: int = 0) -> None:
    """Commit everything, creating the repository if need be."""
    date = f"{int(time.time()) - seconds_ago} +0000"
    script = "git init -q -b main && git add -A && git commit -q --allow-empty -m Work"
    run(["sh", "-c", script], root, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date)


def write(root: Path, files: Mapping[str, str]) -> None:
    """Write files below `root`."""
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def hook_command(root: Path, event: str) -> list[str]:
    """Return the command that the installer registered, as the host would start it."""
    settings = json.loads(next((root / ".claude").glob("settings*.json")).read_text())
    return ["/bin/sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]]


def start_commands(root: Path) -> list[str]:
    """Return the line of each hook that gives a part of the briefing."""
    settings = json.loads(next((root / ".claude").glob("settings*.json")).read_text())
    return [handler["command"] for handler in settings["hooks"]["SessionStart"][0]["hooks"]]


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a markdown table, row by row."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


class Workspace:
    """Takes over this process's environment, so that nothing of the user's is read or written."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_", "CLAUDE_"))]:
            del os.environ[name]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["HOME"] = str(folder)
        os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        write(
            folder,
            {".gitconfig": "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n"},
        )
        self.template = folder / "template"
        for name in run(["git", "ls-files", "-z"], SOURCE).split("\0")[:-1]:
            (self.template / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, self.template / name)
        commit(self.template)

    def project(self, name: str, files: Mapping[str, str], mode: str = "shared") -> Path:
        """Return a repository with Memtoad, committed an hour ago, whose diary is two hours old."""
        root = self.folder / name
        write(root, {"src/app.py": "print('hello')\n", "README.md": "# Shop\n", **files})
        run(["git", "init", "-q", "-b", "main"], root)
        answers = ("-d", f"gitignore_mode={mode}", "-d", "checkpoint_reminder=true")
        run([*COPIER, "copy", *QUIETLY, *answers, self.template, "."], root)
        for path in (root / "diary").iterdir():
            os.utime(path, (time.time() - 7200,) * 2)
        commit(root, 3600)
        return root
