import json

import pytest

from tests.engine.gate.agent import CODE
from tests.engine.text.runner import commands_in
from tests.support import LESSONS, SMALL_DIARY, Repo

RANGE = ("check", "--range", "HEAD~1..HEAD")
ODD_NAMES = ["::stop-commands::a.py", " ::error::b.py", "c\n::error::d.py", "e,line=9%0A.py"]


def test_an_error_fails_the_check(repo):
    repo.sh(f"{CODE}; git add -A")
    [error] = repo.data("check", "--staged", code=1)["errors"]
    assert (error["code"], error["file"]) == ("no_diary_update", "staged changes")


def test_the_last_line_gives_the_totals(repo):
    assert repo.run("check").stdout.endswith("3 entries, 0 errors, 1 warning.\n")


def test_quiet_prints_only_what_concerns_the_commit(tmp_path):
    repo = Repo.with_diary(tmp_path, commit_gate="warn")
    repo.sh(f"{CODE}; git add -A")
    [line] = repo.run("check", "--staged", "--quiet").stdout.splitlines()
    assert line.startswith("staged changes: warning: this commit changes code")


def test_a_repository_without_a_diary_is_not_gated(tmp_path):
    repo = Repo.create(tmp_path)
    repo.sh(f"{CODE}; git add -A")
    assert repo.data("check", "--staged")["errors"] == []


def test_a_range_that_deletes_memtoad_is_still_checked(repo):
    repo.git("rm", "-rq", "diary", ".claude")
    repo.commit()
    assert "no-naive-datetimes" in repo.run(*RANGE).stdout


def annotations(repo, *args, **env):
    done = repo.run(*args, GITHUB_ACTIONS="true", **env)
    return commands_in(done.stdout + done.stderr)


def break_the_guard(repo, name="src/billing/due.py"):
    repo.write(name, "import datetime\nnow = utcnow()\n")
    repo.data("note", "Added a due date.")
    repo.commit()


def test_github_is_told_the_line_the_rule_and_its_reason(repo):
    break_the_guard(repo)
    [(level, where, message)] = annotations(repo, *RANGE)
    assert level == "error"
    assert where == {
        "file": "src/billing/due.py",
        "line": "2",
        "title": "Memtoad: no-naive-datetimes",
    }
    assert "Never call `datetime.utcnow()`" in message
    assert "It has no zone" in message


def test_an_annotation_names_its_file_from_the_top_of_the_repository(tmp_path):
    Repo.create(tmp_path, {f"shop/{name}": text for name, text in SMALL_DIARY.items()})
    shop = Repo(tmp_path / "shop")
    break_the_guard(shop)
    [(_, where, _)] = annotations(shop, *RANGE)
    assert where["file"] == "shop/src/billing/due.py"


def test_a_commit_is_not_annotated_as_a_file(repo):
    repo.sh(f"{CODE}; git add -A; git commit -qm Work")
    [(_, where, message)] = annotations(repo, *RANGE)
    assert list(where) == ["title"]
    assert message.startswith(repo.git("rev-parse", "HEAD")[:10])


def test_github_is_warned_when_there_is_nothing_to_check(tmp_path):
    [(level, _, message)] = annotations(Repo.create(tmp_path), "check", "--range", "HEAD..HEAD")
    assert (level, "no diary" in message) == ("warning", True)


@pytest.mark.parametrize("name", ODD_NAMES)
def test_an_odd_file_name_is_annotated_and_commands_nothing(repo, name):
    repo.write(LESSONS, repo.read(LESSONS).replace("src/billing/**", "*.py"))
    repo.commit()
    break_the_guard(repo, name)
    assert commands_in(repo.run(*RANGE, GITHUB_ACTIONS="").stdout) == []
    [(_, where, _)] = annotations(repo, *RANGE)
    assert (where["file"], where["line"]) == (name, "2")


def test_the_diary_commands_nothing(repo):
    text = "It has ##[error]no zone.\n  ::add-mask::zone\n"
    repo.write(LESSONS, repo.read(LESSONS).replace("It has no zone,", text))
    break_the_guard(repo)
    assert len(annotations(repo, *RANGE)) == 1
    assert annotations(repo, "show", "no-naive-datetimes") == []
    assert annotations(repo, "check", "--range", "a\n::error::b..##[error]") == []


def test_json_stays_json_in_a_job(repo):
    break_the_guard(repo, "src/billing/##[error].py")
    done = repo.run(*RANGE, "--json", GITHUB_ACTIONS="true")
    [error] = json.loads(done.stdout)["data"]["errors"]
    assert (error["file"], commands_in(done.stdout)) == ("src/billing/##[error].py", [])
