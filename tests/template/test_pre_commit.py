import sys

import pytest

from tests.support import LESSONS, SOURCE


@pytest.fixture(autouse=True)
def _configured(template, repo):
    template.write(".pre-commit-hooks.yaml", (SOURCE / ".pre-commit-hooks.yaml").read_text())
    template.commit()
    revision = template.git("rev-parse", "HEAD")
    config = f"repos:\n- repo: {template.root}\n  rev: '{revision}'\n  hooks:\n  - id: memtoad\n"
    repo.write(".pre-commit-config.yaml", config)
    repo.commit()


def run(repo, *options):
    return repo.call([sys.executable, "-m", "pre_commit", "run", *options])


def test_the_pre_commit_framework_applies_the_gate(repo):
    assert repo.call([sys.executable, "-m", "pre_commit", "install"]).returncode == 0
    repo.write("src/app.py", "changed")
    refused = repo.call(["git", "commit", "-am", "x"])
    assert (refused.returncode, "no diary update" in refused.stderr) == (1, True)
    repo.data("note", "Why it changed.")
    repo.git("commit", "-qam", "x")
    assert repo.git("status", "--porcelain") == ""


def test_from_ref_judges_the_range(repo):
    repo.write("src/billing/new.py", "utcnow()\n")
    repo.commit()
    done = run(repo, "--from-ref", "HEAD~", "--to-ref", "HEAD")
    assert done.returncode == 1
    assert "no diary update" in done.stdout
    assert "breaks no-naive-datetimes" in done.stdout


def test_all_files_fails_on_an_error_in_the_diary(repo):
    repo.append(LESSONS, "\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    repo.commit()
    done = run(repo, "--all-files")
    assert (done.returncode, "conflict marker" in done.stdout) == (1, True)


def test_all_files_fails_only_on_lines_that_came_after_their_guard(repo):
    repo.write("src/billing/old.py", "sleep(1)\n")
    repo.commit()
    repo.write(LESSONS, repo.read(LESSONS).replace(r"\butcnow\(", r"\bsleep\("))
    repo.commit()
    repo.write("src/billing/waived.py", "sleep(2)  # no-naive-datetimes\n")
    repo.commit()
    assert run(repo, "--all-files").returncode == 0
    repo.write("src/billing/new.py", "sleep(3)\n")
    repo.commit()
    done = run(repo, "--all-files")
    assert (done.returncode, "new.py:1" in done.stdout) == (1, True)
