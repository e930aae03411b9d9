import sys

import pytest

from memtoad.errors import MemtoadError
from memtoad.gate.check.report import check_project
from tests.engine.gate.agent import CODE, NOTE, project
from tests.support import LESSONS, SESSION, SOURCE, Repo

SLUG = "no-naive-datetimes"
FILE = 'src/billing/é "x".py'
FORBIDDEN = "++ b\nstart = datetime.utcnow()\n"
CONFLICT = "\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"


def findings(repo, revisions=None, staged=False):
    found = check_project(project(repo), staged=staged, revisions=revisions).findings
    return [finding for finding in found if finding.code != "dead_path"]


def codes(repo, revisions=None, staged=False):
    return {(finding.level, finding.code) for finding in findings(repo, revisions, staged)}


def staged_codes(repo):
    repo.git("add", "-A")
    return codes(repo, staged=True)


@pytest.fixture
def forbidden(repo):
    """A forbidden line is staged, with a diary update."""
    repo.write(FILE, FORBIDDEN)
    repo.sh(f"{NOTE}; git add -A")
    return repo


@pytest.mark.parametrize(
    ("gate", "levels"), [("deny", ["error"]), ("warn", ["warning"]), ("off", [])]
)
def test_staged_code_needs_an_update(tmp_path, gate, levels):
    repo = Repo.with_diary(tmp_path, commit_gate=gate)
    repo.sh(CODE)
    assert staged_codes(repo) == {(level, "no_diary_update") for level in levels}


@pytest.mark.parametrize("mode", ["shared", "hybrid"])
def test_an_update_lets_staged_code_pass(tmp_path, mode):
    repo = Repo.with_diary(tmp_path, mode)
    repo.sh(f"{CODE}; {NOTE}")
    assert staged_codes(repo) == set()


@pytest.mark.parametrize(("value", "passes"), [("1", True), ("0", False)])
def test_the_variable_skips_the_rule(repo, monkeypatch, value, passes):
    monkeypatch.setenv("MEMTOAD_SKIP", value)
    repo.sh(CODE)
    assert (staged_codes(repo) == set()) == passes


def test_the_end_of_a_merge_is_not_gated(repo):
    repo.sh(f"git switch -qc side; {CODE}; git commit -qam x; git switch -q main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    assert staged_codes(repo) == set()


def test_a_staged_line_is_reported_with_its_place_and_its_guard(forbidden):
    [found] = findings(forbidden, staged=True)
    assert (found.level, found.file, found.line, found.subject) == ("error", FILE, 2, SLUG)


def test_a_commit_that_retires_the_guard_that_it_breaks_is_told_what_ci_needs(forbidden):
    forbidden.data("retire", SLUG)
    assert staged_codes(forbidden) == {("warning", "guard"), ("warning", "guard_weakened")}
    done = forbidden.run("check", "--staged", "--quiet")
    assert (done.returncode, f"[drop guard {SLUG}]" in done.stdout) == (0, True)


def test_a_staged_line_that_names_the_slug_is_listed(repo):
    repo.write(FILE, f"utcnow()  # {SLUG}\n")
    repo.sh(NOTE)
    assert staged_codes(repo) == {("note", "line_exempt")}


def test_a_range_takes_its_guards_from_its_end(forbidden):
    forbidden.commit()
    forbidden.data("retire", SLUG)
    forbidden.commit()
    assert codes(forbidden, "HEAD~2..HEAD~") == {("error", "guard")}


def test_a_mistake_that_the_range_mends_passes(forbidden):
    forbidden.commit()
    forbidden.write(FILE, "start = now()\n")
    forbidden.commit("[skip diary]")
    assert codes(forbidden, "HEAD~2..HEAD") == {("note", "diary_skipped")}


def test_a_line_that_only_the_target_removed_is_not_the_ranges(forbidden):
    forbidden.commit()
    forbidden.sh("git switch -qc side; echo >> README.md; git commit -qam x; git switch -q main")
    forbidden.write(FILE, "")
    forbidden.commit()
    assert codes(forbidden, "main..side") == set()


@pytest.mark.parametrize(
    "message", ["[skip diary]", "Squashed commit of the following:", "x\n\nThis reverts commit 1."]
)
def test_a_message_that_waives_the_diary_waives_no_guard(forbidden, message):
    forbidden.commit(message)
    assert ("error", "guard") in codes(forbidden, "HEAD~..HEAD")


def test_the_variable_lets_a_range_pass_and_says_so(forbidden, monkeypatch):
    forbidden.commit()
    monkeypatch.setenv("MEMTOAD_SKIP", "1")
    assert codes(forbidden, "HEAD~..HEAD") == {("warning", "unchecked")}


@pytest.mark.parametrize(
    ("fault", "code"), [(CONFLICT.encode(), "conflict_marker"), (b"\xff\n", "not_utf8")]
)
def test_an_error_blocks_only_the_commit_that_brings_it_in(repo, fault, code):
    (repo / LESSONS).write_bytes((repo / LESSONS).read_bytes() + fault)
    assert staged_codes(repo) == {("error", code)}
    repo.commit()
    (repo / LESSONS).write_bytes(b"\n" + (repo / LESSONS).read_bytes())
    assert staged_codes(repo) == {("warning", code)}


@pytest.mark.parametrize(
    "damage",
    [
        f"printf '\\377' >> {SESSION}",
        f"rm {SESSION}; ln -s /dev/null {SESSION}",
        "echo '{' > .claude/memtoad/config.json",
    ],
)
def test_a_fault_outside_the_commit_is_said_and_does_not_block(tmp_path, damage):
    repo = Repo.with_diary(tmp_path, "hybrid")
    repo.sh(f"{CODE}; {NOTE}; git add -A; {damage}")
    done = repo.run("check", "--staged", "--quiet")
    assert (done.returncode, "warning" in done.stdout) == (0, True), done.stderr


def test_a_crash_in_one_part_leaves_the_guards_in_force(forbidden, monkeypatch):
    monkeypatch.setattr("memtoad.gate.check.report.lint", None)
    assert staged_codes(forbidden) == {("warning", "unchecked"), ("error", "guard")}


def test_a_guard_holds_until_its_retirement_is_staged(forbidden):
    forbidden.data("retire", SLUG)
    assert codes(forbidden, staged=True) == {("error", "guard")}


def test_renaming_a_file_adds_no_line(forbidden):
    forbidden.commit()
    forbidden.git("mv", FILE, "src/billing/due date.py")
    forbidden.sh(NOTE)
    assert staged_codes(forbidden) == set()


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (r"\butcnow\(", "(", "bad_guard"),
        (r"\butcnow\(", "(a+)+$", "bad_guard"),
        ("**Applies to**: `src/billing/**`\n", "", "idle_guard"),
    ],
)
def test_a_guard_that_cannot_work_is_a_warning(repo, old, new, code):
    repo.write(LESSONS, repo.read(LESSONS).replace(old, new))
    [found] = findings(repo)
    assert (found.level, found.code, found.subject) == ("warning", code, SLUG)


@pytest.mark.parametrize(("name", "level"), [(SESSION, "warning"), (LESSONS, "error")])
def test_only_a_fault_in_a_tracked_file_stops_a_commit(tmp_path, name, level):
    repo = Repo.with_diary(tmp_path, "hybrid")
    repo.append(name, CONFLICT)
    assert staged_codes(repo) == {(level, "conflict_marker")}


def test_a_range_names_the_commit_that_missed(repo):
    repo.sh(f"{CODE}; git commit -qam a; {CODE}; {NOTE}; git commit -qam b")
    [found] = findings(repo, "HEAD~2..HEAD")
    assert (found.code, found.file) == ("no_diary_update", repo.git("rev-parse", "HEAD~")[:10])


def test_a_range_passes_waived_and_reverting_commits(repo):
    repo.sh(f"{CODE}; git commit -qam '[skip diary]'; git revert --no-edit HEAD")
    assert codes(repo, "HEAD~2..HEAD") == {("note", "diary_skipped")}


def test_a_range_says_that_it_cannot_see_an_ignored_diary(tmp_path):
    repo = Repo.with_diary(tmp_path, "hybrid")
    repo.sh(f"{CODE}; git commit -qam a; echo >> README.md; git commit -qam b; rm {SESSION}")
    [found] = findings(repo, "HEAD~2..HEAD")
    assert (found.level, f"({SESSION}), so 1 code" in found.message) == ("note", True)


@pytest.mark.parametrize("revisions", ["nothing..HEAD", "HEAD"])
def test_anything_but_a_range_is_refused(repo, revisions):
    with pytest.raises(MemtoadError, match="is not a range"):
        findings(repo, revisions)


def test_outside_git_there_is_nothing_staged(repo):
    repo.sh("rm -rf .git")
    with pytest.raises(MemtoadError, match="outside git"):
        findings(repo, staged=True)


@pytest.mark.parametrize(("change", "code"), [("true", 0), ("echo y >> src/app.py", 1)])
def test_an_amend_answers_only_for_what_it_brings_in(repo, change, code):
    repo.sh("echo x >> src/app.py && git commit -qam Bare")
    hook = f"#!/bin/sh\nexec '{sys.executable}' '{SOURCE}/memtoad' check --staged\n"
    repo.write(".git/hooks/pre-commit", hook).chmod(0o755)
    amend = repo.call(["bash", "-c", f"{change}; git commit -a --amend -m Reworded"])
    assert amend.returncode == code
