import os
import shutil
import sys

import pytest

from memtoad.install.clone import plan_clone, write_clone
from memtoad.project import CONFIG, Project
from tests.support import Repo

pytestmark = pytest.mark.usefixtures("shared_engines")
HOOK = ".git/hooks/pre-commit"
PYTHON_HOOK = "#!/usr/bin/env python3\nopen('ran', 'w')\n"
RELEASED_HOOK = r"""#!/bin/sh
# Memtoad
python3 .claude/memtoad check --staged --quiet || exit 1
# End Memtoad
old="$0.before-memtoad"
[ -x "$old" ] || exit 0
grep -qE 'basename|0##|argv\[0\]' "$old" || exec "$old" "$@"
# That hook acts on its own name, so it is called by that name.
link=$(mktemp -d)/pre-commit
ln -s "$(cd "$(dirname "$old")" && pwd)/pre-commit.before-memtoad" "$link" && "$link" "$@"
status=$?
rm -r "$(dirname "$link")"
exit $status
"""
MANAGERS = {
    "husky": (["husky"], ".husky/pre-commit", "touch ran"),
    "lefthook": (
        ["lefthook", "install", "--force"],
        "lefthook.yml",
        "# Ours\npre-commit:\n    jobs:\n        - run: touch ran\n",
    ),
    "pre-commit": (
        [sys.executable, "-m", "pre_commit", "install"],
        ".pre-commit-config.yaml",
        "repos:\n-   repo: local\n    hooks:\n"
        "    -   {id: a, name: a, entry: touch ran, language: system}\n",
    ),
}


def set_up(repo, installed=True):
    project = Project.at(str(repo.root))
    edits = plan_clone(project, [], installed=installed)
    write_clone(project, edits)
    return edits


def is_gated(repo):
    repo.append("src/app.py", "changed\n")
    done = repo.call(["git", "commit", "-am", "x"])
    return done.returncode == 1 and "no diary update" in done.stdout + done.stderr


@pytest.fixture(params=MANAGERS)
def manager(request, clone):
    """The clone has a manager's file. Returns its install command, the file and its text."""
    install, name, text = MANAGERS[request.param]
    if not shutil.which(install[0]):
        pytest.skip(f"{install[0]} is not on PATH")
    clone.write(name, text)
    clone.commit()
    return install, name, text


@pytest.mark.parametrize("installed_first", [True, False])
def test_the_gate_survives_a_managers_install(clone, manager, installed_first):
    install, _, _ = manager
    if installed_first:
        clone.call(install)
    set_up(clone)
    assert clone.call(install).returncode == 0
    assert is_gated(clone)


def test_a_managers_own_hooks_still_run(clone, manager):
    clone.call(manager[0])
    set_up(clone)
    clone.sh("echo more >> src/app.py; MEMTOAD_SKIP=1 git commit -qam x")
    assert (clone / "ran").exists()


def test_uninstall_gives_a_managers_file_back(clone, manager):
    install, name, text = manager
    clone.call(install)
    set_up(clone)
    assert set_up(clone).hook.edits == []
    assert clone.read(name) != text
    set_up(clone, installed=False)
    assert clone.read(name) == text


def test_private_mode_says_what_to_add_to_a_managers_file(clone, manager):
    install, name, text = manager
    clone.call(install)
    clone.write(CONFIG, clone.read(CONFIG).replace('"hybrid"', '"private"'))
    [advice] = set_up(clone).hook.advice
    assert (name in advice, clone.read(name)) == (True, text)


@pytest.mark.parametrize("theirs", ["#!/bin/sh\nexec true\n", "#!/bin/sh\n"])
def test_a_shell_hook_gains_the_gate_and_is_given_back(clone, theirs):
    clone.write(".git/my hooks/pre-commit", theirs).chmod(0o755)
    clone.git("config", "core.hooksPath", ".git/my hooks")
    clone.data("doctor", "--fix")
    assert is_gated(clone)
    clone.data("uninstall")
    assert Repo(clone / ".git/my hooks").snapshot() == {"pre-commit": theirs.encode()}


def test_a_linked_hook_is_left_as_it_is(clone):
    clone.write("scripts/hook", "#!/bin/sh\n").chmod(0o755)
    os.symlink("../../scripts/hook", clone / HOOK)
    assert set_up(clone).hook.advice
    assert ((clone / HOOK).is_symlink(), clone.read(HOOK)) == (True, "#!/bin/sh\n")


def test_doctor_fails_until_another_kind_of_hook_has_the_call(clone):
    clone.write(HOOK, PYTHON_HOOK).chmod(0o755)
    findings = clone.data("doctor", "--fix", code=1)["findings"]
    [message] = [finding["message"] for finding in findings if finding["code"] == "git_hook"]
    clone.append(HOOK, f"import os; exit(bool(os.system('{message.rpartition(': ')[2]}')))\n")
    assert (clone.data("doctor")["ok"], is_gated(clone)) == (True, True)


@pytest.mark.parametrize("installed", [True, False])
def test_a_hook_that_the_release_moved_comes_back(clone, installed):
    clone.write(HOOK, RELEASED_HOOK).chmod(0o755)
    clone.write(f"{HOOK}.before-memtoad", PYTHON_HOOK).chmod(0o755)
    set_up(clone, installed)
    assert (clone.read(HOOK), (clone / f"{HOOK}.before-memtoad").exists()) == (PYTHON_HOOK, False)


def test_the_releases_own_script_is_updated_and_then_removed(clone):
    clone.write(HOOK, RELEASED_HOOK).chmod(0o755)
    set_up(clone)
    assert (is_gated(clone), "before-memtoad" in clone.read(HOOK)) == (True, False)
    set_up(clone, installed=False)
    assert not (clone / HOOK).exists()


def test_uninstall_leaves_a_shared_hooks_folder_to_the_others(clone, origin, tmp_path):
    origin.git("clone", "-q", ".", tmp_path / "other")
    other = Repo(tmp_path / "other")
    for repo in (clone, other):
        repo.git("config", "core.hooksPath", tmp_path / "hooks")
        set_up(repo)
    set_up(clone, installed=False)
    assert (is_gated(clone), is_gated(other)) == (False, True)


def test_the_variable_gets_past_an_engine_that_crashes(ready):
    ready.write(".git/memtoad/engine/__main__.py", "import sys; sys.exit('check' in sys.argv)")
    ready.append("CLAUDE.md", "More.\n")
    ready.sh("! git commit -qam x && MEMTOAD_SKIP=1 git commit -qam x")
    assert ready.git("status", "--porcelain") == ""
