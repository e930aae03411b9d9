"""Random days in a clone, with real git and real kills. No save that succeeded may be lost.

For a longer run, raise MEMTOAD_TEST_SEEDS and MEMTOAD_TEST_STEPS.
"""

import contextlib
import io
import json
import os
import random
import re
import signal
from pathlib import Path
from unittest import mock

import pytest

from memtoad import cli
from memtoad.diary import recovery
from memtoad.events import starting
from memtoad.hosts.messages import Event
from memtoad.project import CONFIG, Project
from tests.support import DIARY, IGNORED, LESSONS, SESSION, Repo

IGNORED_FILES = {"shared": (), "hybrid": (SESSION,), "private": DIARY}
SEEDS = int(os.environ.get("MEMTOAD_TEST_SEEDS", "2"))
STEPS = int(os.environ.get("MEMTOAD_TEST_STEPS", "40"))

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="the kills need fork")


def command(tree, *args, stdin=b""):
    """Run a command in this process, and return its JSON answer."""
    output = io.StringIO()
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
        contextlib.redirect_stdout(output),
    ):
        cli.main(["-C", str(tree.root), *args, "--json"])
    return json.loads(output.getvalue())


def marks_in(text):
    return set(re.findall(r"\b(?:note|lesson|hand)\d+x\b", text))


def die_at_step(countdown):
    """Have this process killed just before one of its renames or removals."""

    def fatal(function):
        def call(*args, **options):
            nonlocal countdown
            countdown -= 1
            if countdown < 0:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*args, **options)

        return call

    os.replace = fatal(os.replace)
    os.remove = fatal(os.remove)


class Clone:
    """A clone that began in shared mode, as its branch `old` still is."""

    def __init__(self, folder, mode, seed):
        self.folder = folder
        self.mode = mode
        self.random = random.Random(f"{mode} {seed}")
        self.main = Repo.with_diary(folder / "shop")
        self.trees = [self.main]
        self.count = 0
        self.saved = set()
        self.in_ignored_files = set()

    def switch_mode(self):
        self.main.git("branch", "old")
        self.configure()
        self.main.write(".gitignore", IGNORED[self.mode])
        self.main.git("rm", "-rq", "--cached", ".")
        self.main.commit("Switch mode")
        self.main.git("branch", "other")
        self.start_session(self.main)

    def configure(self):
        self.main.write(CONFIG, json.dumps({"gitignore_mode": self.mode}))

    def step(self):
        actions = [self.save] * 4 + [self.edit, self.kill, self.commit, self.clean, self.checkout]
        actions += [self.checkout, self.add_tree, self.remove_tree, self.start_session]
        action = self.random.choice(actions)
        tree = self.random.choice(self.trees)
        self.count += 1
        print(self.count, action.__name__, tree.root.name)  # shown when the test fails
        action(tree)

    def batch(self):
        lesson = {"rule": f"Mind lesson{self.count}x.", "why": "It broke."}
        notes = [{"text": f"Wrote note{self.count}x."}]
        return json.dumps({"notes": notes, "lessons": [lesson]}).encode()

    def save(self, tree):
        answer = command(tree, "save", stdin=self.batch())
        assert answer["error"] is None or answer["error"]["code"] in ("no_diary", "tracked")
        if answer["data"]:
            self.expect(tree, SESSION, f"note{self.count}x")
            self.expect(tree, LESSONS, f"lesson{self.count}x")

    def edit(self, tree):
        """A hand edit of an ignored file is safe from the next session start on."""
        if path := self.ignored_path(tree, SESSION):
            with path.open("a") as file:
                file.write(f"\nTyped hand{self.count}x.\n")
            self.start_session(tree)
            self.expect(tree, SESSION, f"hand{self.count}x")

    def kill(self, tree):
        countdown = self.random.randrange(12)
        child = os.fork()
        if child == 0:
            try:
                die_at_step(countdown)
                command(tree, "save", stdin=self.batch())
            finally:
                os._exit(0)
        os.waitpid(child, 0)

    def commit(self, tree):
        tree.commit()

    def clean(self, tree):
        """In private mode this takes the config too, which someone may install again."""
        tree.git("clean", "-xdf")
        if not (self.main / CONFIG).exists() and self.random.random() < 0.7:
            self.configure()
            recovery.before_install(Project.at(str(self.main.root)))

    def checkout(self, tree):
        """Git may refuse: the branch is in use, or there are changes and no force."""
        branch = self.random.choice(["main", "other", "old"])
        force = self.random.choice(["--force", "--quiet"])
        print("  ", force, branch, tree.call(["git", "checkout", force, branch]).returncode)

    def add_tree(self, tree):
        name = f"tree{self.count}"
        tree.git("worktree", "add", "-b", name, self.folder / name, "main")
        self.trees.append(Repo(self.folder / name))

    def remove_tree(self, tree):
        if tree is not self.main:
            os.chdir(self.folder)
            self.main.git("worktree", "remove", "--force", tree.root)
            self.trees.remove(tree)

    def start_session(self, tree):
        folder = str(tree.root)
        starting.session_start(Event("session_start", "SessionStart", folder, folder, "s"))

    def ignored_path(self, tree, name):
        """Return the file that a work tree uses, if it exists and git ignores it."""
        path = Path(Project.at(str(tree.root)).diary_path(name))
        if name in IGNORED_FILES[self.mode] and path.exists() and not tree.git("ls-files", name):
            return path
        return None

    def expect(self, tree, name, mark):
        self.saved.add(mark)
        if self.ignored_path(tree, name):
            self.in_ignored_files.add(mark)

    def go_home(self):
        for tree in self.trees[1:]:
            self.remove_tree(tree)
        self.main.git("checkout", "--force", "main")
        self.clean(self.main)
        self.start_session(self.main)

    def restorable(self):
        listed = command(self.main, "restore")["data"]["versions"]
        return marks_in("".join(Path(row["path"]).read_text() for row in listed))


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("mode", IGNORED)
def test_every_save_that_succeeded_can_be_read_or_restored(mode, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clone = Clone(tmp_path, mode, seed)
    clone.switch_mode()
    for _ in range(STEPS):
        clone.step()
    clone.go_home()

    assert clone.saved
    # Ignored text comes back unasked. Tracked text is in a commit, or else `restore` has it.
    readable = marks_in("".join(clone.main.read(name) for name in IGNORED_FILES[mode]))
    assert clone.in_ignored_files - readable == set()
    committed = marks_in(clone.main.git("log", "--all", "--patch"))
    assert clone.saved - readable - committed - clone.restorable() == set()


def test_notes_from_both_work_trees_outlive_two_visits_to_the_old_branch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clone = Clone(tmp_path, "hybrid", 0)
    clone.switch_mode()
    clone.add_tree(clone.main)
    main, added = clone.trees
    for branch, tree in [("old", added), ("main", main), ("old", added)]:
        main.git("checkout", "--force", branch)
        clone.count += 1
        clone.save(tree)
    clone.go_home()
    assert marks_in(main.read(SESSION)) == {"note1x", "note2x", "note3x"}
