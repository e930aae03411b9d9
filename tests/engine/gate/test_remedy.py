import re

import pytest

from tests.engine.gate.agent import CODE, before, runs, verdict
from tests.support import SESSION, Repo


def offered_line(denial):
    [line] = [line for line in denial.splitlines() if line.endswith("&&")]
    return line.replace("WHY", "Coupons need it.")


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
@pytest.mark.parametrize(
    ("folder", "command"),
    [("", "git commit -qam x"), ("src", "git add app.py && git commit -qm x")],
)
def test_the_offered_line_gets_a_denied_command_through(tmp_path, mode, folder, command):
    repo = Repo.with_diary(tmp_path / "a shop", mode)
    repo.sh(CODE)
    retry = f"{offered_line(before(repo, command, folder).denial)} {command}"
    assert verdict(repo, retry, folder) == "allow"
    assert runs(repo, f"cd ./{folder}; {retry}") == ""
    assert (repo.git("log", "-1", "--format=%s"), repo.git("status", "--short")) == ("x", "")


def test_a_commit_of_paths_is_told_which_path_to_add(repo):
    repo.sh(CODE)
    denial = before(repo, "git commit -m x app.py", "src").denial
    path = re.search(r"add (\S+) to them", denial)[1]
    retry = f"{offered_line(denial)} git commit -m x app.py {path}"
    assert verdict(repo, retry, "src") == "allow"
    repo.sh(retry, cwd="src")
    assert repo.git("show", "--name-only", "--format=").split() == [SESSION, "src/app.py"]


def test_an_ignored_file_is_not_offered_as_a_path(tmp_path):
    repo = Repo.with_diary(tmp_path, "hybrid")
    repo.sh(CODE)
    assert "paths" not in before(repo, "git commit -m x src/app.py").denial.split("&&")[1]


def test_the_note_goes_to_the_project_that_is_committed_in(tmp_path):
    here, there = Repo.with_diary(tmp_path / "here"), Repo.with_diary(tmp_path / "there")
    there.sh(CODE)
    command = "git -C ../there commit -qam x"
    here.sh(f"{offered_line(before(here, command).denial)} {command}")
    assert "Coupons need it." in there.git("show", f"HEAD:{SESSION}")


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
@pytest.mark.parametrize("is_missing", [False, True])
def test_an_edit_by_hand_gets_it_through_too(tmp_path, mode, is_missing):
    repo = Repo.with_diary(tmp_path, mode)
    repo.sh(f"{CODE}; rm {SESSION}" if is_missing else CODE)
    denial = before(repo, "git commit -am x").denial
    line, heading = re.search(r"add `(.*?)` under `(.*?)`", denial).groups()
    assert (str(repo / SESSION) in denial, "create" in denial) == (True, is_missing)
    text = heading if is_missing else repo.read(SESSION)
    repo.write(SESSION, text.replace(heading, f"{heading}\n\n{line}"))
    assert verdict(repo, "git commit -am x") == "allow"
    assert repo.data("check")["errors"] == []
