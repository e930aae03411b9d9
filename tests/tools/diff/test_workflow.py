"""The GitHub Actions workflow that the manual gives."""

import re
import shutil

import pytest
import yaml

from tests.support import SOURCE, TEMPLATE_PATHS, Repo

MANUAL = (SOURCE / "docs/teams.md").read_text(encoding="utf-8")
WORKFLOW = re.search(r"(?s)```yaml\n(name: Diary\n.*?)```", MANUAL)[1]
JOB = yaml.safe_load(WORKFLOW)["jobs"]["diary"]
SCRIPTS = [step for step in JOB["steps"] if "run" in step]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_it(tmp_path):
    done = Repo(tmp_path).call(["actionlint", "-"], stdin=WORKFLOW)
    assert (done.returncode, done.stdout) == (0, "")


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in SCRIPTS if "${{" in step["run"]] == []


def filled_in(text, values):
    for placeholder, value in values.items():
        assert placeholder in text
        text = text.replace(placeholder, value)
    return text


@pytest.mark.skipif(not shutil.which("uvx"), reason="installs with uv")
def test_the_summary_is_written_after_a_failed_check(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    source = tmp_path / "memtoad"
    source.mkdir()
    names = [*TEMPLATE_PATHS, "memtoad_tools", "pyproject.toml", "README.md", "LICENSE"]
    Repo(SOURCE).sh(f"cp -R {' '.join(names)} '{source}'")
    commit = Repo.create(source).git("rev-parse", "HEAD")
    repo.write("src/billing/due.py", "now = utcnow()\n")
    repo.data("retire", "one-database")
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "runner")
    event = {
        "${{ github.base_ref }}": "main",
        "${{ github.event.pull_request.head.sha }}": repo.git("rev-parse", "HEAD"),
    }
    ours = {"URL_OF_MEMTOAD": source.as_uri(), "COMMIT": commit}
    env = {
        "MEMTOAD": filled_in(JOB["env"]["MEMTOAD"], ours),
        "RANGE": filled_in(JOB["env"]["RANGE"], event),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
    }
    runner = Repo(tmp_path / "runner")
    check, diff = [runner.call(["bash", "-ec", step["run"]], **env) for step in SCRIPTS]

    assert (check.returncode, "breaks no-naive-datetimes" in check.stdout) == (1, True), check
    assert (SCRIPTS[1]["if"], diff.returncode) == ("${{ !cancelled() }}", 0)
    assert "### Retired (1)" in (tmp_path / "summary.md").read_text(encoding="utf-8")
