from memtoad.hosts.messages import SILENCE
from tests.engine.gate.agent import CODE, before
from tests.support import Repo


def reply(folder, **config):
    repo = Repo.with_diary(folder, **config)
    repo.sh(CODE)
    return before(repo, "git commit -am x")


def test_a_denial_says_what_to_do(tmp_path):
    assert reply(tmp_path).denial.startswith(
        "Memtoad: this commit changes code (src/app.py) with no diary update. Nothing in the "
        "command ran, not even `git add`. Run the whole command again with this in front"
    )


def test_a_warning_reaches_agent_and_user_and_denies_nothing(tmp_path):
    context, denial, notice, question = reply(tmp_path, commit_gate="warn")
    assert "committer skill" in context
    assert (denial, notice, question) == ("", context, "")


def test_a_gate_that_is_off_is_silent(tmp_path):
    assert reply(tmp_path, commit_gate="off") == SILENCE


def test_the_projects_own_committer_is_not_recommended(tmp_path):
    assert "committer skill" not in reply(tmp_path, kept_skills=["committer"]).denial


def test_when_git_refuses_the_repository_the_user_hears_why_once(repo, monkeypatch):
    repo.sh(CODE)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    tool_input = {"command": "git add -A && git commit -m x"}
    [(field, said)] = repo.hook("PreToolUse", tool_input=tool_input).items()
    assert (field, "dubious ownership" in said) == ("systemMessage", True)
    assert repo.hook("PreToolUse", tool_input=tool_input) is None
