import datetime
import json

import pytest

from memtoad.gate.commit_mode import choose_mode
from tests.engine.gate.agent import CODE, NOTE, project, state_file
from tests.support import Repo

SETTING = "echo x >> a.toml"


@pytest.fixture
def repo(repo):
    repo.write("a.toml", "")
    repo.commit()
    return repo


def mode_with_state(repo, **state):
    repo.sh(SETTING)
    state_file(repo).write_text(json.dumps(state))
    return choose_mode(project(repo)).mode


@pytest.mark.parametrize(
    ("work", "mode", "reason"),
    [
        ("true", "SKIP", "nothing has changed"),
        ("echo x >> README.md", "SKIP", "every changed and untracked file is documentation"),
        (f"{CODE}; touch b.md; git add b.md", "SKIP", "every staged file is documentation"),
        (SETTING, "LIGHTWEIGHT", "not source code"),
        (f"{CODE}; git add src", "FULL", "source code changed (src/app.py)"),
        (f"{CODE}; {NOTE}; git add diary", "FULL", "source code changed (src/app.py)"),
        ("touch b.toml", "FULL", "a file is added (b.toml)"),
        ("rm a.toml", "FULL", "a file is deleted (a.toml)"),
    ],
)
def test_the_changes_choose_the_mode(repo, work, mode, reason):
    repo.sh(work)
    chosen = choose_mode(project(repo))
    [given] = chosen.reasons
    assert (chosen.mode, reason in given) == (mode, True)


@pytest.mark.parametrize(("commits", "mode"), [(4, "LIGHTWEIGHT"), (5, "FULL"), (6, "FULL")])
def test_a_full_run_is_due_after_five_commits(repo, commits, mode):
    assert mode_with_state(repo, commits_since_last_full=commits) == mode


@pytest.mark.parametrize(("days", "mode"), [(0, "LIGHTWEIGHT"), (3, "LIGHTWEIGHT"), (4, "FULL")])
def test_a_full_run_is_due_after_three_days(repo, days, mode):
    day = datetime.date.today() - datetime.timedelta(days)
    assert mode_with_state(repo, last_full_run_date=f"{day}T12:00:00Z") == mode


@pytest.mark.parametrize("date", ["soon", "2020-01", 7])
def test_a_damaged_date_makes_nothing_due(repo, date):
    assert mode_with_state(repo, last_full_run_date=date) == "LIGHTWEIGHT"


def test_a_project_in_a_subfolder_sees_its_own_files(tmp_path):
    outer = Repo.create(tmp_path, {"shop/diary/lessons_learned.md": "# L\n"})
    outer.sh(f"{CODE}; touch shop/a.py")
    assert choose_mode(project(Repo(tmp_path / "shop"))).files == ["a.py"]
