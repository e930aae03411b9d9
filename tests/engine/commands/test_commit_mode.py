from tests.engine.gate.agent import CODE
from tests.support import DECISIONS, LESSONS, SESSION, Repo


def test_the_answer_names_the_files_that_a_commit_can_hold(tmp_path):
    repo = Repo.with_diary(tmp_path, "hybrid")
    repo.sh(CODE)
    assert repo.data("commit-mode") == {
        "mode": "FULL",
        "reasons": ["source code changed (src/app.py)"],
        "basis": "changed and untracked",
        "files": ["src/app.py"],
        "stage": [DECISIONS, LESSONS],
    }


def test_the_paths_to_stage_work_from_the_current_folder(repo):
    assert "git add -- ../diary/session_context.md " in repo.run("commit-mode", cwd="src").stdout


def test_the_state_and_the_open_items_come_with_the_mode(repo):
    assert repo.run("commit-mode", "--with-state").stdout.splitlines() == [
        "SKIP: nothing has changed.",
        "State: The shop takes orders.",
        "Open items:",
        "1. Add coupons once finance signs off.",
        "2. Remove the old cart.",
    ]


def test_a_huge_session_file_is_cut_and_says_so(repo):
    items = "".join(f"{number}. {'item ' * 100}\n" for number in range(1, 101))
    repo.write(SESSION, f"## Current State\n\n{'word ' * 20_000}\n\n## Open Items\n\n{items}")
    text = repo.run("commit-mode", "--with-state").stdout
    assert len(text) < 15_000
    assert "state is cut short" in text
    assert "lists 60 more" in text


def test_conflict_markers_are_named(repo):
    repo.append(LESSONS, "\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    assert f"{LESSONS} has conflict markers" in repo.run("commit-mode", "--with-state").stdout
