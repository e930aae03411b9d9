import os

import pytest

from tests.support import Repo


@pytest.mark.parametrize(
    "theirs", ["#!/bin/sh\nexec touch ran\n", "#!/usr/bin/env python3\nopen('ran', 'w')\n"]
)
def test_the_git_hook_shares_a_hooks_path(clone, theirs):
    clone.write(".git/my hooks/pre-commit", theirs).chmod(0o755)
    clone.git("config", "core.hooksPath", ".git/my hooks")
    clone.data("doctor", "--fix")
    clone.write("src/app.py", "changed")
    refused = clone.call(["git", "commit", "-am", "x"])
    assert refused.returncode == 1
    assert "src/app.py" in refused.stderr

    clone.data("note", "Why it changed.")
    clone.git("commit", "-qam", "x")
    assert (clone / "ran").exists()
    clone.write("src/app.py", "again")
    clone.git("commit", "-qa", "--amend", "--no-edit")
    clone.sh("echo more > src/app.py; ! git commit -qam y; MEMTOAD_SKIP=1 git commit -qam y")
    clone.data("uninstall")
    assert Repo(clone / ".git/my hooks").snapshot() == {"pre-commit": theirs.encode()}


def test_a_hook_that_acts_on_its_name_still_does_and_is_never_overwritten(clone):
    script = '#!/bin/sh\n[ "$(basename "$0")" != pre-commit ]\n'
    clone.write(".git/hooks/dispatch", script).chmod(0o755)
    os.symlink("dispatch", clone / ".git/hooks/pre-commit")
    clone.data("doctor", "--fix")
    assert clone.call(["git", "commit", "--allow-empty", "-m", "x"]).returncode == 1
    clone.write(".git/hooks/pre-commit", "#!/usr/bin/env python3\n")
    assert clone.error("doctor", "--fix")["code"] == "in_the_way"
    assert clone.read(".git/hooks/pre-commit.before-memtoad") == script
