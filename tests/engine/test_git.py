import pytest

from memtoad.git import Git, UnusableRepositoryError


@pytest.fixture
def foreign(repo, monkeypatch):
    """A repository that git takes for another user's, as in a container."""
    repo.append("src/app.py", "print(2)\n")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    return repo


def test_no_answer_differs_from_a_repository_that_git_cannot_read(repo, tmp_path):
    assert Git(str(tmp_path)).ask("log") == Git(str(repo.root)).ask("log", "nowhere") == ""
    repo.write(".git/index", "damaged")
    with pytest.raises(UnusableRepositoryError, match="index"):
        Git(str(repo.root)).index_entries()


def test_the_gate_gives_the_reason_once_and_lets_the_commit_through(foreign):
    call = {"tool_input": {"command": "git commit -am Work"}}
    reply = foreign.hook("PreToolUse", **call)
    assert (list(reply), "dubious ownership" in reply["systemMessage"]) == (["systemMessage"], True)
    assert foreign.hook("PreToolUse", **call) is None


def test_doctor_gives_the_reason_alone(foreign):
    (finding,) = foreign.data("doctor", code=1)["findings"]
    assert "safe.directory" in finding["message"]


def test_the_diary_is_still_read(foreign):
    assert "The shop takes orders." in str(foreign.hook("SessionStart"))
    assert "integer cents" in foreign.run("show", "money-in-cents").stdout


def test_paths_are_seen_from_the_folder(repo):
    repo.write("src/ new\tfile", "")
    repo.git("add", "-A")
    git = Git(str(repo / "src"))
    assert git.status("src/") == ("main", [("A ", " new\tfile")])
    assert [entry.path for entry in git.index_entries()] == [" new\tfile", "app.py"]
