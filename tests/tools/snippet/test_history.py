import pytest

from tests.support import DECISIONS
from tests.tools.inline_repo import InlineRepo
from tests.tools.snippet.dated_work import MARCH_10, WORK, commit_on, decide, decided


@pytest.fixture
def branched(repo):
    """One decision is committed on main, and more work waits on the branch `retries`."""
    decide(repo, "on-main")
    repo.commit()
    repo.git("switch", "-qc", "retries")
    repo.save(**WORK)
    return repo


def test_uncommitted_work_belongs_to_the_current_branch(branched):
    assert list(decided(branched, "--branch", "retries")) == ["queue"]


def test_a_branch_that_is_not_checked_out_is_read_from_git(branched):
    branched.commit()
    branched.git("switch", "-q", "main")
    data = branched.data("snippet", "--branch", "retries")
    assert [data["notes"][0]["text"], data["lessons"][0]["slug"]] == [WORK["note"], "jitter"]


def test_each_branch_keeps_its_own_entries_after_a_merge(branched):
    branched.commit()
    branched.git("switch", "-q", "main")
    branched.git("merge", "-q", "--no-ff", "retries")
    assert list(decided(branched, "--branch", "retries")) == ["queue"]
    assert list(decided(branched, "--branch", "main")) == ["on-main"]


def test_a_branch_name_is_never_taken_for_an_option_of_git(repo):
    assert "no branch '--all'" in repo.data("snippet", "--branch=--all")["warnings"][0]


def test_an_entry_belongs_to_the_commit_that_first_held_it(repo):
    repo.git("config", "color.ui", "always")
    decide(repo, "early")
    commit_on(repo, "2026-03-10")
    decide(repo, "late")
    repo.save(decisions=[{"slug": "early", "text": "Reworded.", "replace": True}])
    repo.save(retire=[{"slug": "early", "reason": "gone"}])
    commit_on(repo, "2026-03-12")

    assert decided(repo, *MARCH_10) == {"early": "2026-03-10"}
    assert decided(repo, "--range", "11 March 2026", "March 12, 2026") == {"late": "2026-03-12"}
    assert decided(repo) == {}
    assert "- **early** (retired): Reworded." in repo.run("snippet", *MARCH_10).stdout


def test_a_shallow_clone_does_not_claim_older_work_for_its_first_commit(repo, tmp_path):
    decide(repo, "early")
    commit_on(repo, "2026-03-02")
    repo.write("src/more.py", "")
    commit_on(repo, "2026-03-10")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    assert decided(InlineRepo(tmp_path / "clone"), *MARCH_10)["early"] is None


def test_windows_files_in_a_subproject_read_the_same(repo):
    repo.sh("mkdir 'web [1]' && git mv diary .claude 'web [1]'")
    repo.commit()
    name = f"web [1]/{DECISIONS}"
    repo.write(name, "\ufeff" + (repo.read(name) + "\n## New-One (mar 2026)\n\nYes.\n"))
    repo.write(name, repo.read(name).replace("\n", "\r\n"))
    commit_on(repo, "2026-03-10")
    assert decided(repo, *MARCH_10, cwd="web [1]") == {"New-One": "2026-03-10"}


def test_a_renamed_entry_keeps_its_day(repo):
    decide(repo, "first")
    commit_on(repo, "2026-03-10")
    for old, new in [("first", "second"), ("second", "third")]:
        repo.save(amend=[{"slug": old, "rename": new}])
        assert decided(repo, *MARCH_10) == {new: "2026-03-10"}
        commit_on(repo, "2026-03-12")
        assert decided(repo, *MARCH_10) == {new: "2026-03-10"}


def test_an_entry_does_not_take_the_day_of_one_that_was_folded_into_it(repo):
    decide(repo, "old")
    commit_on(repo, "2026-03-08")
    decide(repo, "new")
    commit_on(repo, "2026-03-10")
    repo.write(DECISIONS, repo.read(DECISIONS).partition("\n## old")[0])
    decide(repo, "new", "March 2026, supersedes old")
    commit_on(repo, "2026-03-12")
    assert decided(repo, *MARCH_10) == {"new": "2026-03-10"}
    repo.save(amend=[{"slug": "new", "rename": "newer"}])
    assert decided(repo, *MARCH_10) == {"newer": "2026-03-10"}


def test_a_reversal_that_is_folded_before_its_commit_is_new(repo):
    decide(repo, "old")
    commit_on(repo, "2026-03-08")
    new = {"slug": "new", "text": "Use a queue.", "date": "March 2026", "reverses": "old"}
    repo.save(decisions=[new])
    repo.save(fold=[{"slug": "old", "into": "new"}])
    commit_on(repo, "2026-03-10")
    assert decided(repo, *MARCH_10) == {"new": "2026-03-10"}


def test_a_clone_that_never_saw_the_diary_move_follows_it(repo):
    repo.git("mv", "diary", "notes")
    commit_on(repo, "2026-03-08")
    repo.append(DECISIONS.replace("diary", "notes"), "\n## early (March 2026)\n\nWe chose it.\n")
    commit_on(repo, "2026-03-10")
    repo.git("mv", "notes", "diary")
    commit_on(repo, "2026-03-12")
    assert decided(repo, *MARCH_10) == {"early": "2026-03-10"}
