import sys

from tests.support import SOURCE


def test_the_pre_commit_framework_applies_the_gate(template, repo):
    template.write(".pre-commit-hooks.yaml", (SOURCE / ".pre-commit-hooks.yaml").read_text())
    template.commit()
    revision = template.git("rev-parse", "HEAD")
    config = f"repos:\n- repo: {template.root}\n  rev: '{revision}'\n  hooks:\n  - id: memtoad\n"
    repo.write(".pre-commit-config.yaml", config)
    repo.commit()
    assert repo.call([sys.executable, "-m", "pre_commit", "install"]).returncode == 0

    repo.write("src/app.py", "changed")
    refused = repo.call(["git", "commit", "-am", "x"])
    assert (refused.returncode, "no diary update" in refused.stderr) == (1, True)
    repo.data("note", "Why it changed.")
    repo.git("commit", "-qam", "x")
    assert repo.git("status", "--porcelain") == ""
