"""A diary in another folder than `diary`, and the way there."""

import json

import pytest

from memtoad.diary.moving import move_diary, require_movable
from memtoad.errors import MemtoadError
from memtoad.project import CONFIG, USUAL_FILES, DiaryFiles, Project, find_project
from tests.support import IGNORED, SMALL_DIARY, Repo

OLD = USUAL_FILES
NEW = DiaryFiles.within("docs/diary")
GUARD = {
    "slug": "no-print",
    "rule": "Never print.",
    "why": "The log is parsed.",
    "applies_to": ["**/*.py"],
    "forbid": r"print\(",
}


def answer(repo, **answers):
    config = {**json.loads(repo.read(CONFIG)), **answers}
    repo.write(CONFIG, json.dumps(config))
    rules = IGNORED[config["gitignore_mode"]]
    repo.write(".gitignore", rules.replace("diary/", config.get("diary_dir", "diary") + "/"))


def move(repo, old="diary", **answers):
    answer(repo, **answers)
    return move_diary(Project.at(repo.root), old)


def range_warnings(repo, revisions):
    warnings = repo.data("check", "--range", revisions)["warnings"]
    return [each for each in warnings if each["code"] != "dead_path"]


def texts(repo, names):
    return [repo.read(name) for name in names]


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
def test_a_move_keeps_the_text_the_versions_and_the_undo(tmp_path, mode):
    repo = Repo.with_diary(tmp_path, mode)
    repo.write("diary/views.py", "x = 1\n")
    first = texts(repo, OLD)
    repo.save(lessons=[GUARD])
    before = texts(repo, OLD)
    assert len(move(repo, diary_dir=NEW.folder)) == 3
    assert move(repo) == []
    assert texts(repo, NEW) == before
    assert [path.name for path in (repo / "diary").iterdir()] == ["views.py"]
    assert repo.is_ignored(NEW.session) == (mode != "shared")
    assert repo.data("restore", "lessons")["versions"][-1]["file"] == NEW.lessons
    repo.data("undo")
    assert texts(repo, NEW) == first


def test_a_move_that_was_killed_is_finished(tmp_path):
    repo = Repo.with_diary(tmp_path)
    repo.write(NEW.session, repo.read(OLD.session))
    repo.write(NEW.lessons, repo.read(OLD.lessons))
    (repo / OLD.lessons).unlink()
    move(repo, diary_dir=NEW.folder)
    assert texts(repo, NEW) == [SMALL_DIARY[name] for name in OLD]
    assert not (repo / "diary").exists()


@pytest.mark.parametrize("start", ["", "<!-- memtoad:uninitialized -->\n"])
def test_other_text_at_the_target_is_refused(tmp_path, start):
    repo = Repo.with_diary(tmp_path)
    repo.write(NEW.lessons, start + "# Lessons Learned\n\n## mine (March 2026)\n\nKeep me.\n")
    before = repo.snapshot()
    with pytest.raises(MemtoadError, match="other text"):
        require_movable(Project.at(repo.root), OLD.folder, NEW.folder)
    assert repo.snapshot() == before


@pytest.mark.parametrize("folder", ["docs/diary", "notes"])
def test_commands_name_the_real_files_from_any_folder(tmp_path, folder):
    repo = Repo.with_diary(tmp_path)
    repo.data("search", "money")  # the index has to follow too
    move(repo, diary_dir=folder)
    repo.save(lessons=[GUARD])
    for start in (repo / folder, (repo / folder).parent):
        assert find_project(str(start)).root == str(repo.root.resolve())
    for command in (["list"], ["search", "print"], ["show", "no-print"]):
        assert f'"{folder}/lessons_learned.md"' in json.dumps(repo.data(*command, cwd=folder))
    assert f"from {folder}/ " in repo.run("brief").stdout
    assert not (repo / "diary").exists()


def test_code_beside_the_diary_is_gated_and_guarded(tmp_path):
    repo = Repo.with_diary(tmp_path)
    repo.save(lessons=[GUARD])
    repo.commit()
    repo.write("diary/views.py", "print(1)\n")
    repo.git("add", "-A")
    errors = repo.data("check", "--staged", code=1)["errors"]
    assert {error["code"] for error in errors} == {"no_diary_update", "guard"}


def test_a_range_across_a_move_loses_nothing_and_names_what_runs(tmp_path):
    repo = Repo.with_diary(tmp_path)
    repo.write("app.py", "x = 1\n")
    repo.save(lessons=[GUARD])
    repo.commit()
    repo.git("tag", "start")
    repo.write("app.py", "x = 2\n")
    repo.data("note", "Two is right.")
    repo.commit()
    move(repo, diary_dir=NEW.folder)
    repo.write(".claude/memtoad/engine.zip", b"PK")
    repo.commit()
    warnings = range_warnings(repo, "start..HEAD")
    found = [(each["code"], each["message"].split(" in this")[0]) for each in warnings]
    assert found == [
        ("runs_changed", "the config changes (diary_dir)"),
        ("runs_changed", "the engine is added"),
    ]


def test_only_memtoads_own_hook_lines_count(tmp_path):
    def commit_hooks(*commands):
        hooks = [{"type": "command", "command": command} for command in commands]
        repo.write(".claude/settings.json", json.dumps({"hooks": {"Stop": [{"hooks": hooks}]}}))
        repo.commit()
        return [each["file"] for each in range_warnings(repo, "HEAD~..")]

    repo = Repo.with_diary(tmp_path)
    assert commit_hooks("sh .claude/memtoad/hook.sh") == [".claude/settings.json"]
    assert commit_hooks("make", "sh .claude/memtoad/hook.sh") == []
    assert commit_hooks("make", "sh .claude/memtoad/hook.sh; other") == [".claude/settings.json"]


@pytest.fixture
def pulled(tmp_path):
    """A clone in which git has moved the tracked files, and left the ignored one."""
    repo = Repo.with_diary(tmp_path / "clone", "hybrid")
    repo.data("note", "Mine alone.")
    repo.git("branch", "older")
    answer(repo, diary_dir=NEW.folder)
    (repo / NEW.folder).mkdir(parents=True)
    repo.git("mv", *OLD.of_entries, NEW.folder)
    repo.commit()
    return repo


def test_the_ignored_file_follows_a_pull_and_an_older_branch(pulled):
    mine = pulled.read(OLD.session)
    assert pulled.git("status", "--porcelain") == ""
    for names, branch in ((NEW, "older"), (OLD, "-"), (NEW, "older")):
        assert "Moved" in pulled.run("status").stderr
        assert pulled.read(names.session) == mine
        pulled.git("checkout", "-q", branch)
        assert pulled.git("status", "--porcelain") == ""


def test_of_text_in_both_places_the_older_places_is_kept_as_a_version(pulled):
    mine = pulled.read(OLD.session)
    pulled.data("note", "In the new place.")
    pulled.write(OLD.session, mine.replace("Mine alone.", "In the old place."))
    assert "kept as a version" in pulled.run("status").stderr
    assert "In the new place." in pulled.read(NEW.session)
    kept = (pulled / ".git/memtoad").rglob("*.md")
    assert any("In the old place." in path.read_text() for path in kept)


def test_a_work_tree_on_an_older_branch_shares_the_moved_file(pulled, tmp_path):
    pulled.git("worktree", "add", "-q", str(tmp_path / "linked"), "older")
    Repo(tmp_path / "linked").data("note", "From the other tree.")
    assert "From the other tree." in pulled.read(NEW.session)
    assert "Mine alone." in pulled.read(NEW.session)


@pytest.mark.parametrize("mode", ["private", "shared"])
def test_a_traceless_diary_lives_in_the_git_folder(tmp_path, mode):
    repo = Repo.with_diary(tmp_path, "private")
    move(repo, leave_no_trace=True)
    repo.save(lessons=[GUARD])
    assert not (repo / "diary").exists()
    kept = [repo.read(f".git/memtoad/home/{name}") for name in OLD]
    assert "no-print" in kept[2]
    move(repo, leave_no_trace=False, gitignore_mode=mode, diary_dir=NEW.folder)
    assert texts(repo, NEW) == kept
    assert not (repo / f".git/memtoad/home/{OLD.lessons}").exists()
