import json
import shutil
import sys

import pytest

from memtoad.hosts import launch
from memtoad.install.clone import git_commands
from memtoad.project import Project
from tests.support import SOURCE

SCRIPT = "memtoad_echo.py"
ECHO = "import sys; print(sys.stdin.read(), *sys.argv[1:], end='')"
START = '{"hook_event_name": "SessionStart"}'
STUB = "#!/bin/sh\necho 'Get it from the Store.'\nexit 49\n"
REAL = f'#!/bin/sh\n[ "$1" = -3 ] && shift\nexec "{sys.executable}" "$@"\n'
needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="pwsh is not on PATH")


@pytest.fixture
def shop(repo):
    repo.write(f".claude/hooks/{SCRIPT}", ECHO)
    launcher = "memtoad/hosts/launch.sh"
    repo.write(f".claude/{launcher}", (SOURCE / launcher).read_bytes())
    return repo


def path_with(shop, working):
    """Return a PATH on which only one name starts Python."""
    for name in ("python3", "python", "py"):
        shop.write(f"../bin/{name}", REAL if name == working else STUB).chmod(0o755)
    return f"{shop / '../bin'}:/usr/bin:/bin"


def run(shop, event=START, shell="sh", **options):
    command = launch.project_command(SCRIPT, "codex")
    done = shop.call([shutil.which(shell), "-c", command], event, **options)
    assert done.returncode == 0
    return done.stdout


@pytest.mark.parametrize("working", ["python3", "python", "py"])
def test_the_python_that_works_gets_the_input_and_the_arguments(shop, working):
    assert run(shop, PATH=path_with(shop, working)) == f"{START} codex"


def test_the_script_is_found_from_a_subfolder(shop):
    assert run(shop, cwd="src") == f"{START} codex"


def test_the_hosts_project_folder_comes_before_the_current_one(shop):
    assert run(shop, cwd="..", CLAUDE_PROJECT_DIR=str(shop.root)) == f"{START} codex"


def test_an_untracked_script_is_found_from_a_linked_work_tree(shop):
    shop.git("worktree", "add", "-q", "../linked")
    assert run(shop, cwd="../linked/src") == f"{START} codex"


def test_without_the_script_nothing_is_said(repo):
    assert run(repo) == ""


def test_without_python_the_user_is_told_at_the_start(shop):
    assert "Python 3.9" in json.loads(run(shop, PATH=path_with(shop, None)))["systemMessage"]


def test_without_python_an_ordinary_tool_call_is_silent(shop):
    assert run(shop, '{"hook_event_name": "PreToolUse"}', PATH=path_with(shop, None)) == ""


def test_a_broken_script_is_not_blamed_on_python(shop):
    shop.write(f".claude/hooks/{SCRIPT}", "print('half'); raise SystemExit(2)")
    assert "doctor" in json.loads(run(shop))["systemMessage"]


def test_a_broken_launcher_blocks_nothing(shop):
    shop.write(".claude/memtoad/hosts/launch.sh", "<<<<<<< ours\n")
    assert run(shop) == ""


@needs_powershell
def test_powershell_runs_the_same_line(shop):
    path = path_with(shop, "python")
    shop.write("../bin/python3", "#!/bin/sh\nexit 49\n")
    assert run(shop, shell="pwsh", cwd="src", PATH=path) == f"{START} codex"


@needs_powershell
def test_powershell_blocks_nothing_without_the_script(repo):
    assert run(repo, shell="pwsh") == ""


@pytest.mark.parametrize(("working", "said"), [("python", "ran"), ("py", "ran"), (None, "plain")])
def test_git_calls_the_python_that_works(shop, working, said):
    shop.write(".claude/memtoad/__main__.py", "print('ran')")
    command = git_commands.start(Project.at(shop.root)).call("merge", otherwise="echo plain")
    assert shop.call(["sh", "-ec", command], PATH=path_with(shop, working)).stdout == f"{said}\n"
