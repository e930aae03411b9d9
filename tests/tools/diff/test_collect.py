import pytest

from tests.support import DECISIONS, LESSONS, SMALL_DIARY, Repo
from tests.tools.inline_repo import InlineRepo

LESSON = {"slug": "keep-it-dry", "rule": "Keep the tank dry."}
SMALL_SLUGS = ["money-in-cents", "one-database", "no-naive-datetimes"]


def lists(repo, revisions="main..HEAD", **options):
    """Return the slugs in each list that has any."""
    data = repo.data("diff", revisions, **options)
    del data["range"], data["notes"], data["runs_changed"]
    return {name: [item["slug"] for item in items] for name, items in data.items() if items}


@pytest.mark.parametrize("revisions", ["main..work", "main...work"])
def test_what_only_the_base_branch_gained_does_not_show(repo, revisions):
    repo.save(lessons=[LESSON])
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.save(decisions=[{"slug": "ship-weekly", "text": "Releases go out on Mondays."}])
    repo.write("src/billing/due.py", "")
    repo.commit()
    assert lists(repo, revisions) == {"added": ["keep-it-dry"]}


def test_uncommitted_work_does_not_show(repo):
    repo.save(lessons=[LESSON])
    assert lists(repo) == {}


@pytest.mark.parametrize("command", ["rm src/billing/due.py", "mv src/billing/due.py due.py"])
def test_an_entry_applies_to_a_file_that_went_away(repo, command):
    repo.write("src/billing/due.py", "due = 1\n")
    repo.commit()
    repo.sh(f"git {command}")
    repo.commit()
    (found,) = repo.data("diff", "HEAD^..")["applicable"]
    assert (found["slug"], found["files"]) == ("no-naive-datetimes", ["src/billing/due.py"])


def test_renaming_a_guarded_folder_weakens_its_guard(repo):
    repo.write("src/billing/due.py", "due = 1\n")
    repo.commit()
    repo.git("mv", "src/billing", "src/payments")
    repo.commit("[skip diary]")
    loss = "stops covering `src/billing/due.py`, which moves to `src/payments/due.py`"
    assert loss in repo.run("diff", "HEAD^..").stdout
    assert loss in repo.run("check", "--range", "HEAD^..").stdout


@pytest.mark.parametrize(("old", "new"), [(".", "api"), ("my api", "back end"), ("api", ".")])
def test_a_project_that_moves_is_compared_with_its_former_self(repo, old, new):
    def move(source, target):
        (repo / target).mkdir(exist_ok=True)
        if source != target:
            repo.git("mv", f"{source}/diary", f"{source}/.claude", target)

    move(".", old)
    repo.git("commit", "-qm", "Before", "--allow-empty")
    move(old, new)
    moved = InlineRepo(repo / new)
    moved.write(LESSONS, moved.read(LESSONS).replace("**Forbid**", "**On error**"))
    repo.commit()
    guard = ["no-naive-datetimes"]
    assert lists(moved, "HEAD^..") == {"changed": guard, "guards_weakened": guard}
    assert "loses its Forbid" in moved.run("check", "--range", "HEAD^..").stdout


def test_a_new_project_is_not_compared_with_one_that_was_removed(repo):
    repo.sh("mkdir -p new/diary && git mv diary/session_context.md new/diary && git rm -rq diary")
    new = InlineRepo(repo / "new")
    new.save(lessons=[LESSON])
    repo.commit()
    assert lists(new) == {"added": ["keep-it-dry"]}


def test_an_ignored_diary_is_named_and_not_read(tmp_path):
    repo = InlineRepo(Repo.with_diary(tmp_path / "shop", "private").root)
    repo.write("src/billing/due.py", "")
    repo.commit()
    assert lists(repo, "HEAD^..HEAD") == {}
    assert "is ignored by git" in repo.run("diff", "HEAD^..HEAD").stdout


def test_a_diary_may_be_absent_at_either_end(repo):
    repo.git("rm", "-rq", "diary", ".claude")
    repo.commit()
    assert lists(repo)["deleted"] == SMALL_SLUGS
    repo.git("revert", "--no-edit", "HEAD")
    assert lists(repo, "HEAD^..HEAD")["added"] == SMALL_SLUGS


def test_a_repository_without_a_diary_says_so(tmp_path):
    repo = InlineRepo(Repo.create(tmp_path / "shop").root)
    assert "no committed diary" in repo.run("diff", "HEAD..HEAD").stdout


def test_a_project_in_a_subfolder_sees_only_its_own_files(tmp_path):
    diary = {f"web/{name}": text for name, text in SMALL_DIARY.items()}
    repo = InlineRepo(Repo.create(tmp_path / "shop", diary).root)
    repo.write("src/billing/other.py", "")
    repo.write("web/src/billing/due.py", "")
    repo.append(f"web/{LESSONS}", "\n## keep-it-dry\n\nKeep the tank dry.\n")
    repo.commit()
    data = repo.data("diff", "HEAD^..HEAD", cwd="web/src")
    assert data["added"][0]["slug"] == "keep-it-dry"
    assert data["applicable"][0]["files"] == ["src/billing/due.py"]


def test_a_byte_order_mark_is_no_change(repo):
    repo.write(DECISIONS, "## first-entry\n\nText.\n")
    repo.commit()
    repo.write(DECISIONS, "\ufeff## first-entry\r\n\r\nText.\r\n")
    repo.commit()
    assert lists(repo, "HEAD^..HEAD") == {}


def test_a_file_that_cannot_be_read_is_not_taken_for_empty(repo):
    repo.write(LESSONS, SMALL_DIARY[LESSONS].encode("utf-16"))
    repo.commit()
    repo.git("switch", "-q", "main")
    assert f"Cannot read {LESSONS}" in repo.error("diff", "main..work")["message"]


@pytest.mark.parametrize("revisions", ["main", "main..nowhere", "main..--output=x", ""])
def test_a_bad_range_is_refused(repo, revisions):
    assert repo.error("diff", revisions)["code"] == "bad_range"


def test_a_range_that_is_given_backwards_says_so(repo):
    repo.commit()
    assert "The range has no commits" in repo.run("diff", "work..main").stdout


def test_memtoads_own_files_bring_no_entry(repo):
    repo.save(amend=[{"slug": "one-database", "applies_to": ["*.py"]}])
    repo.write(".claude/memtoad/cli.py", "")
    repo.commit()
    assert repo.data("diff", "main..work")["applicable"] == []


def test_a_shallow_clone_without_the_merge_base_is_refused(repo, tmp_path):
    repo.commit()
    repo.git("clone", "-q", "--depth=1", "--no-single-branch", repo.root.as_uri(), tmp_path / "ci")
    error = InlineRepo(tmp_path / "ci").error("diff", "origin/main..origin/work")
    assert "fetch the whole history" in error["message"]


def test_a_folder_outside_git_is_refused(tmp_path):
    assert InlineRepo(tmp_path).error("diff", "a..b")["code"] == "no_git"


def test_every_exception_is_listed_as_check_lists_it(repo):
    repo.write("src/billing/due.py", "a = utcnow()  # no-naive-datetimes\n")
    repo.commit("Ask @someone [skip diary]")
    repo.write(LESSONS, repo.read(LESSONS).replace("src/billing/**", "src/billing/due.py"))
    repo.commit("Narrow it [drop guard no-naive-datetimes]")
    kinds = [waiver["kind"] for waiver in repo.data("diff", "main..")["exceptions"]]
    assert kinds == ["guard_dropped", "line_exempt", "diary_skipped"]
    checked = repo.data("check", "--range", "main..")
    assert set(kinds) <= {found["code"] for found in checked["warnings"] + checked["notes"]}
    text = repo.run("diff", "main..").stdout
    assert all(part in text for part in ("Exceptions (3)", "`src/billing/due.py:1`", "`@someone`"))
