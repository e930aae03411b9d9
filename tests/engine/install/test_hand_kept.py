"""Finding the memory that a project keeps by hand."""

import json
import os
import shlex

import pytest

from memtoad import __version__
from memtoad.hosts import claude_folders
from memtoad.install import hand_kept
from memtoad.project import CONFIG, USUAL_FILES, find_project
from tests.support import SOURCE


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("tasks/lessons.md", "tasks/lessons.md"),
        ("DECISIONS.md", "DECISIONS.md"),
        ("Docs/Lessons_Learned.MD", "Docs/Lessons_Learned.MD"),
        (".Jules/bolt.md", ".Jules/"),
        ("memory-bank/progress.md", "memory-bank/"),
        ("docs/solutions/build/slow.md", "docs/solutions/"),
        (".clinerules", ".clinerules"),
        (".clinerules/style.md", ".clinerules/"),
        (".github/instructions/web.instructions.md", ".github/instructions/"),
        (".cursor/rules/web/style.mdc", ".cursor/rules/"),
    ],
)
def test_memory_is_found_in_any_letter_case(repo, name, found):
    repo.write(name, "- Keep money in cents.\n")
    assert hand_kept.find(str(repo.root)) == [found]


@pytest.mark.parametrize("name", ["src/lessons.md", "lessons.md/a.txt", ".claude/rules/a.txt"])
def test_a_lookalike_is_not_memory(repo, name):
    repo.write(name, "text\n")
    assert hand_kept.find(str(repo.root)) == []


def test_our_own_files_are_not_memory(repo):
    repo.write(".claude/rules/memtoad.md", "## Project Memory\n")
    repo.write(CONFIG, json.dumps({"diary_dir": "docs"}))
    repo.write("docs/lessons_learned.md", "# Lessons\n")
    assert repo.data("status", "--importer")["hand_kept"] == []


def test_the_offer_gives_commands_that_a_shell_can_run(repo):
    for name in ("lessons learned.md", ".jules/bolt.md", "docs/ADR/0001-cents.md"):
        repo.write(name, "Keep money in cents.\n")
    offer = hand_kept.survey(find_project(str(repo.root))).offer("memtoad import")
    assert "`memtoad import markdown 'lessons learned.md' .jules/`" in offer
    assert "`memtoad import adr docs/ADR/`" in offer


def test_status_names_the_memory_until_the_diary_has_an_entry(repo):
    for name in USUAL_FILES:
        repo.write(name, "")
    repo.write("GOTCHAS.md", "- Keep money in cents.\n")
    assert repo.data("status")["hand_kept"] == ["GOTCHAS.md"]
    repo.data("add", "lesson", "Keep money in cents.")
    assert repo.data("status")["hand_kept"] == []
    assert repo.data("status", "--importer")["hand_kept"] == ["GOTCHAS.md"]


@pytest.fixture
def importer(repo, tmp_path, monkeypatch):
    """The command's words, for an installation's answers and the version of `memtoad` on PATH."""

    def words(location, commit="", on_path="1.1.0", delivery="project"):
        command = tmp_path / "bin/memtoad"
        command.parent.mkdir(exist_ok=True)
        command.write_text(f"#!/bin/sh\necho memtoad {on_path}\n")
        command.chmod(0o755)
        monkeypatch.setenv("PATH", str(command.parent), prepend=os.pathsep)
        repo.write(CONFIG, json.dumps({"delivery": delivery}))
        repo.write(".copier-answers.yml", f"_commit: '{commit}'\n_src_path: '{location}'\n")
        return shlex.split(hand_kept.importer(find_project(str(repo.root))))

    return words


def package(folder):
    (folder / "memtoad_tools").mkdir(parents=True)
    (folder / "pyproject.toml").touch()
    return folder


def test_the_installed_command_serves_if_it_is_this_version(importer):
    assert importer("gh:a/b", "v1", on_path=__version__) == ["memtoad", "import"]


@pytest.mark.parametrize(
    ("location", "commit", "source"),
    [
        ("gh:a/b", "v1.2.0", "git+https://github.com/a/b.git@v1.2.0"),
        ("gl:a/b.git", "v1.2.0-3-g0123abc", "git+https://gitlab.com/a/b.git@0123abc"),
        ("git@example.com:a/b.git", "0123abc", "git+ssh://git@example.com/a/b.git@0123abc"),
        ("git+ssh://git:secret@example.com:22/b", "v1", "git+ssh://git@example.com:22/b@v1"),
        ("https://me:secret@example.com/b.git?t=secret", "v1", "git+https://example.com/b.git@v1"),
        ("git+file:///srv/b.git", "v1", "git+file:///srv/b.git@v1"),
    ],
)
def test_otherwise_uv_runs_the_recorded_commit(importer, location, commit, source):
    assert importer(location, commit) == ["uvx", "--from", source, "memtoad", "import"]


def test_a_local_source_is_run_at_its_commit_if_it_has_one(importer, tmp_path):
    clone = package(tmp_path / "my $clone")
    assert importer(clone, "0123abc")[2] == f"git+{clone.as_uri()}@0123abc"
    assert importer(clone)[2] == str(clone)


@pytest.mark.parametrize(
    ("location", "commit"),
    [("gh:a/b`id`", "v1"), ("gh:a/b", "v1; id"), ("memtoad", ""), ("/not/here", "v1"), ("", "")],
)
def test_an_odd_or_absent_source_stays_out_of_the_command(importer, location, commit):
    assert importer(location, commit)[2] == str(SOURCE)


def test_the_plugin_is_its_own_source(importer, repo, tmp_path):
    folder = package(tmp_path / "plugin")
    record = {"plugins": {"memtoad@memtoad": [{"installPath": str(folder)}]}}
    repo.write(
        f"{claude_folders.config_folder()}/plugins/installed_plugins.json", json.dumps(record)
    )
    assert importer("gh:a/b", "v1", delivery="plugin")[2] == str(folder)
    assert importer("gh:a/b", "v1", delivery="project")[2].startswith("git+")
