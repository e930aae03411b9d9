from memtoad.hosts.messages import SILENCE
from tests.engine.gate.agent import CODE, NOTE, before, runs, verdict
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
    context, denial, notice = reply(tmp_path, commit_gate="warn")
    assert "committer skill" in context
    assert (denial, notice) == ("", context)


def test_a_gate_that_is_off_is_silent(tmp_path):
    assert reply(tmp_path, commit_gate="off") == SILENCE


def test_the_projects_own_committer_is_not_recommended(tmp_path):
    assert "committer skill" not in reply(tmp_path, kept_skills=["committer"]).denial


def test_a_reset_gives_an_ignored_update_back(tmp_path):
    repo = Repo.with_diary(tmp_path, "hybrid")
    runs(repo, f"{NOTE}; {CODE}; sleep 0.02; git commit -qam a; {CODE}")
    assert verdict(repo, "git commit -am b") == "deny"
    runs(repo, "git reset -q --soft HEAD~")
    assert verdict(repo, "git commit -am b") == "allow"
