"""A team's rules, played through with real clones."""

import pytest

from memtoad.gate.check.report import check_project
from tests.engine.gate.agent import project
from tests.support import LESSONS, SMALL_DIARY, Repo

SLUG = "no-naive-datetimes"
DUE = "src/billing/due.py"
LINE = "due = utcnow()\n"
TAG = f"[drop guard {SLUG}]"
NO_SLEEP = """
---

## no-sleep (March 2026)

**Rule**: Never sleep in a request.

**Why**: It held a worker for a minute.

**Applies to**: `src/**`
**Forbid**: `sleep\\(`
"""
WEAKENINGS = {
    "deleted": (SMALL_DIARY[LESSONS], "# Lessons Learned\n"),
    "narrowed": ("src/billing/**", "src/billing/tax/**"),
    "changed": ("utcnow\\(", "today\\("),
}


@pytest.fixture
def repo(tmp_path):
    """A repository on a branch, in which only guards can fail a range."""
    repo = Repo.with_diary(tmp_path, commit_gate="off")
    repo.git("switch", "-qc", "work")
    return repo


def findings(repo, revisions="main..work"):
    found = check_project(project(repo), staged=False, revisions=revisions).findings
    return [finding for finding in found if finding.code not in ("dead_path", "ignored_diary")]


def codes(repo, revisions="main..work"):
    return sorted(finding.code for finding in findings(repo, revisions))


def commit(repo, branch, message="Work", *, lessons=("", ""), code=None):
    repo.git("switch", "-q", branch)
    repo.write(LESSONS, repo.read(LESSONS).replace(*lessons))
    if code is not None:
        repo.write(DUE, code)
    repo.commit(message)


def in_each_shape(repo):
    """Return the codes, which must hold for a test merge and with main merged in too."""
    plain = codes(repo)
    repo.sh("git switch -qc test-merge main && git merge -q --no-ff --no-edit work")
    assert codes(repo, "main..test-merge") == plain
    repo.sh("git switch -q work && git merge -q --no-edit main")
    assert codes(repo) == plain
    return plain


def test_a_guard_that_main_gained_applies_and_is_not_weakened(repo):
    commit(repo, "work", "Wait [drop guard no-sleep]", code="sleep(1)\n")
    commit(repo, "main", lessons=("billing, time\n", f"billing, time\n{NO_SLEEP}"))
    assert in_each_shape(repo) == ["guard", "idle_tag"]


@pytest.mark.parametrize("how", WEAKENINGS)
def test_a_guard_that_main_gave_up_does_not_fail_a_branch_that_carries_it(repo, how):
    commit(repo, "work", code=LINE)
    commit(repo, "main", lessons=WEAKENINGS[how])
    assert in_each_shape(repo) == []


@pytest.mark.parametrize("how", WEAKENINGS)
def test_breaking_a_guard_that_the_branch_weakens_needs_the_tag(repo, how):
    commit(repo, "work", lessons=WEAKENINGS[how])
    assert codes(repo) == ["guard_weakened"]
    commit(repo, "work", code=LINE)
    [error] = [finding for finding in findings(repo) if finding.level == "error"]
    assert (error.file, error.line) == (DUE, 1)
    assert all(part in error.message for part in (TAG, "Never call", "Why: It has no zone"))
    repo.commit(TAG)
    assert codes(repo) == ["guard_dropped", "guard_weakened"]


@pytest.mark.parametrize(
    "message",
    [
        f"All (#7)\n\n* Go {TAG}\r\n",
        f"All\n\n    {TAG.upper()}",
        f"All\n\n[drop guard\n  `{SLUG}`]",
    ],
)
def test_the_tag_survives_a_squash_message(repo, message):
    commit(repo, "work", message, lessons=WEAKENINGS["deleted"], code=LINE)
    assert codes(repo) == ["guard_dropped", "guard_weakened"]


def test_the_tag_leaves_the_new_form_in_force(repo):
    commit(repo, "work", TAG, lessons=("utcnow\\(", "utc"), code=LINE)
    assert codes(repo) == ["guard", "guard_dropped", "guard_weakened"]


def test_a_line_that_breaks_both_forms_is_reported_once(repo):
    commit(repo, "work", lessons=("utcnow\\(", "utc"), code=LINE)
    assert codes(repo) == ["guard", "guard_weakened"]


def test_a_guard_follows_a_file_that_main_moved(repo):
    commit(repo, "main", code="a = 1\nb = 2\n")
    repo.git("branch", "-f", "work")
    repo.git("mv", "src/billing", "src/pay")
    commit(repo, "main", lessons=("src/billing", "src/pay"))
    commit(repo, "work", code=f"a = 1\nb = 2\n{LINE}")
    assert [(found.code, found.file, found.line) for found in findings(repo)] == [("guard", DUE, 3)]


@pytest.mark.parametrize("renamer", ["main", "work"])
def test_a_line_may_name_a_guard_as_either_side_does(repo, renamer):
    commit(repo, renamer, lessons=(SLUG, "zoned-times"))
    commit(repo, "work", code=f"a = utcnow()  # {SLUG}\nb = utcnow()  # zoned-times\n")
    assert codes(repo) == ["line_exempt", "line_exempt"]


def test_a_line_that_names_a_slug_and_matches_nothing_is_no_exception(repo):
    commit(repo, "work", code=f"due = now(UTC)  # {SLUG}\n")
    assert codes(repo) == []


def test_a_team_keeps_a_rule_until_someone_drops_it_on_purpose(tmp_path):
    start = Repo.with_diary(tmp_path / "start", "hybrid")
    start.sh("git clone -q --bare . ../hub && git clone -q ../hub ../a && git clone -q ../hub ../b")
    keeper, author = Repo(tmp_path / "a"), Repo(tmp_path / "b")

    def check(repo, revisions="origin/main..HEAD"):
        repo.git("fetch", "-q")
        done = repo.run("check", "--range", revisions)
        return done.returncode, done.stdout

    author.git("switch", "-qc", "retry")
    author.write("src/retry.py", "import time\ntime.sleep(1)\n")
    author.commit("Retry [skip diary]")
    assert check(author)[0] == 0

    keeper.append(LESSONS, NO_SLEEP)
    keeper.commit("Forbid sleeping")
    keeper.git("push", "-q")
    code, output = check(author)
    assert (code, "src/retry.py:2: error" in output, "held a worker" in output) == (1, True, True)

    # Neither clone is set up, so every merge here is plain git's, as on GitHub.
    assert "memtoad" not in author.git("config", "--list") + keeper.git("config", "--list")
    author.git("merge", "-q", "--no-edit", "origin/main")
    author.write(LESSONS, author.read(LESSONS).replace("`src/**`", "`src/web/**`"))
    author.commit("Let workers sleep")
    code, output = check(author)
    assert (code, "put [drop guard no-sleep] in" in output) == (1, True)
    author.commit("Retries run in a worker [drop guard no-sleep]")
    assert check(author)[0] == 0
    author.git("push", "-q", "origin", "retry")

    keeper.write(LESSONS, keeper.read(LESSONS).replace("by a day", "by a whole day"))
    keeper.commit("Reword a lesson")
    keeper.sh("git fetch -q && git merge -q --squash origin/retry && git commit -q --no-edit")
    code, output = check(keeper)
    assert (code, "drops the guard no-sleep" in output, "waives the diary" in output) == (
        0,
        True,
        True,
    )
    keeper.git("push", "-q")

    author.git("switch", "-qc", "poll", "origin/main")
    author.write("src/poll.py", "sleep(5)\n")
    author.commit("Poll")
    assert check(author)[0] == 0  # it still carries the wide guard, which main has given up
    author.write("src/web/view.py", "sleep(5)\n")
    author.commit("Wait [skip diary] [drop guard no-sleep]")
    assert check(author)[0] == 1
