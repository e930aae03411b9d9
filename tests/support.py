"""A scratch repository that tests drive as a user would: through real git and real processes."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from memtoad.cli import COMMANDS
from tests.inline_command import run_inline

SOURCE = Path(__file__).resolve().parent.parent
TEMPLATE_PATHS = [
    "copier.yml",
    "template",
    "skills",
    "hooks",
    "memtoad",
    "memtoad_tools/installer",  # Copier clones the template for each run, so the rest stays out
    "memtoad_tools/__init__.py",
    ".gitignore",
]
# Under another name, each run would start a second Python to learn what to call itself.
PYTHON = shutil.which("python3", path=os.path.dirname(sys.executable)) or sys.executable
ENGINE = (PYTHON, "-S", str(SOURCE / "memtoad"))
HOOK = [PYTHON, "-I", "-S", str(SOURCE / "memtoad/__main__.py"), "--hook"]
SESSION = "diary/session_context.md"
DECISIONS = "diary/architectural_decisions.md"
LESSONS = "diary/lessons_learned.md"
DIARY = (SESSION, DECISIONS, LESSONS)
IGNORED = {"shared": "", "hybrid": f"{SESSION}\n", "private": "/diary/\n/.claude/\n"}
SMALL_DIARY = {
    SESSION: """# Session Context

**Last Updated**: 2026-03-02

## Current State

The shop takes orders.

## Most Recent Sessions

- **2026-03-02** on `main`: Split the cart, so that coupons can be tested alone.

## Open Items

1. Add coupons once finance signs off.
2. Remove the old cart.
""",
    DECISIONS: """# Architectural Decisions

---

## money-in-cents (March 2026)

Amounts are stored as integer cents.

**Why**: Floats drifted in the refund report.

---

## one-database (January 2026)

Everything lives in one Postgres database.

**Why**: Redis was one more service to run.
""",
    LESSONS: """# Lessons Learned

---

## no-naive-datetimes (February 2026)

**Rule**: Never call `datetime.utcnow()` in billing code.

**Why**: It has no zone, and invoices moved by a day at the clock change.

**When**: adding a timestamp, computing a due date
**Applies to**: `src/billing/**`
**Forbid**: `\\butcnow\\(`
**Tags**: billing, time
""",
}


class Repo:
    """A folder, with shortcuts for git, Memtoad's commands and its hooks."""

    def __init__(self, root, program=ENGINE):
        self.root = Path(root)
        self.program = list(program)
        self._is_inline = False

    @classmethod
    def create(cls, root, files=None, **options):
        """Make a repository whose first commit, an hour ago, holds `files`."""
        repo = cls(root, **options)
        repo.root.mkdir(parents=True, exist_ok=True)
        repo.git("init", "-q", "-b", "main")
        for name, text in {"src/app.py": "print('hello')\n", **(files or {})}.items():
            os.utime(repo.write(name, text), (time.time() - 7200,) * 2)
        then = f"{int(time.time()) - 3600} +0000"
        repo.sh("git add -A && git commit -qm Start", GIT_AUTHOR_DATE=then, GIT_COMMITTER_DATE=then)
        return repo

    @classmethod
    def with_diary(cls, root, mode="shared", **config):
        """Make a repository with the small diary, configured as Copier would.

        Its commands run in the test's own process, and its hooks in theirs.
        """
        files = {
            **SMALL_DIARY,
            "README.md": "# Shop\n",
            ".gitignore": IGNORED[mode],
            ".claude/memtoad/config.json": json.dumps({"gitignore_mode": mode, **config}),
        }
        repo = cls.create(root, files)
        repo._is_inline = True
        return repo

    def as_subprocess(self):
        """Return the same folder, for a test whose commands need processes of their own."""
        return Repo(self.root, self.program)

    def __truediv__(self, name):
        return self.root / name

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def snapshot(self):
        """Return the bytes of every file outside .git, other than bytecode."""
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        kept = (path for path in paths if not {".git", "__pycache__"} & set(path.parts))
        return {path.as_posix(): (self.root / path).read_bytes() for path in kept}

    def call(self, argv, stdin="", cwd="", **env):
        return subprocess.run(
            [str(word) for word in argv],
            cwd=self.root / cwd,
            input=stdin,
            env={**os.environ, **env},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
            check=False,
        )

    def sh(self, script, **options):
        done = self.call(["bash", "-c", script], **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def git(self, *args):
        done = self.call(["git", *args])
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def backdate_diary(self):
        """Git dates to the second, so text from just before a commit would pass for newer."""
        for name in DIARY:
            os.utime(self / name, (1e9, 1e9))

    def copier(self, *args, code=0):
        """Run the real Copier command, and return everything that it printed."""
        pytest.importorskip("copier")  # the engine is also tested without libraries
        from tests.copier_command import run_copier

        exit_code, output = run_copier(self.root, [*args, "--trust", "--defaults"])
        assert (exit_code, "Traceback" in output) == (code, False), output
        return output

    def is_ignored(self, name):
        return self.call(["git", "check-ignore", "-q", "--no-index", name]).returncode == 0

    def run(self, *args, stdin="", cwd="", **env):
        """Run a Memtoad command, which must never show a traceback."""
        if self._is_inline and not env:  # Python reads some variables only as it starts
            return run_inline(COMMANDS, self.root / cwd, args, stdin)
        done = self.call([*self.program, *args], stdin, cwd, **env)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def data(self, *args, code=0, **options):
        done = self.run(*args, "--json", **options)
        answer = json.loads(done.stdout)
        assert (done.returncode, answer["error"]) == (code, None), done.stdout
        return answer["data"]

    def error(self, *args, code=1, **options):
        done = self.run(*args, "--json", **options)
        answer = json.loads(done.stdout)
        assert (done.returncode, answer["data"]) == (code, None), done.stdout
        return answer["error"]

    def save(self, **batch):
        return self.data("save", stdin=json.dumps(batch))

    def hook(self, event, cwd="", **fields):
        """Send an event to the hook, and return its JSON or text, or None for silence."""
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(self.root / cwd)}
        stdin = json.dumps({**payload, **fields})
        done = self.call(HOOK, stdin, CLAUDE_PROJECT_DIR=str(self.root))
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout.startswith("{") else done.stdout or None

    def fire(self, event, **fields):
        """Send an event to the line that the project registers for it, and return the reply."""
        settings = json.loads(min((self / ".claude").glob("settings*.json")).read_bytes())
        payload = json.dumps({"hook_event_name": event, "cwd": str(self.root), **fields})
        done = self.call(["sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]], payload)
        assert done.returncode == 0
        return json.loads(done.stdout or "{}")

    def gate(self, command, cwd=""):
        """Return `deny` or `allow`."""
        reply = self.hook("PreToolUse", cwd, tool_input={"command": command})
        assert reply is None or "systemMessage" not in reply, reply
        return reply["hookSpecificOutput"]["permissionDecision"] if reply else "allow"


def context(reply):
    """Return the text that a hook's reply adds to the model's context."""
    return (reply or {}).get("hookSpecificOutput", {}).get("additionalContext", "")
