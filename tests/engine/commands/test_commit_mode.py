from tests.engine.gate.agent import CODE
from tests.support import DECISIONS, LESSONS, Repo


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
