import json
import shutil
import sys

import pytest

from memtoad.hosts import launch
from memtoad.install import git_commands
from memtoad.project import Project
from tests.support import SOURCE

MAIN = ".claude/memtoad/__main__.py"
ECHO = "import sys; print(sys.stdin.read(), *sys.argv[1:], end='')"
START = '{"hook_event_name": "SessionStart"}'
STUB = "#!/bin/sh\necho 'Get it from the Store.'\nexit 49\n"
REAL = f'#!/bin/sh\n[ "$1" = -3 ] && shift\nexec "{sys.executable}" "$@"\n'
HEARD = {"claude": f"{START} --hook", "codex": f"{START} --hook codex"}
needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="pwsh is not on PATH")
either_host = pytest.mark.parametrize("host", HEARD)


@pytest.fixture
def shop(repo):
    repo.write(MAIN, ECHO)
    repo.write(".claude/memtoad/hook.sh", (SOURCE / "memtoad/hook.sh").read_bytes())
    return repo


def path_with(shop, working):
    """Return a PATH on which only one name starts Python."""
    for name in ("python3", "python", "py"):
        shop.write(f"../bin/{name}", REAL if name == working else STUB).chmod(0o755)
    return f"{shop / '../bin'}:/usr/bin:/bin"


def run(shop, event=START, host="codex", private=False, shell="sh", line="", **options):
    line = line or launch.sh_line(host, private=private)
    done = shop.call([shutil.which(shell), "-c", line], event, **options)
    assert done.returncode == 0
    return done.stdout


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_every_line_is_short(host):
    lines = [launch.sh_line(host, 6, private=private) for private in (False, True)]
    assert max(map(len, [*lines, launch.powershell_line(host, 6), launch.plugin_line(6)])) <= 200


@pytest.mark.parametrize("working", ["python3", "python", "py"])
def test_the_python_that_works_gets_the_input_and_the_arguments(shop, working):
    assert run(shop, PATH=path_with(shop, working)) == HEARD["codex"]


@either_host
def test_the_script_is_found_from_a_subfolder(shop, host):
    assert run(shop, host=host, cwd="src") == HEARD[host]


def test_the_hosts_project_folder_comes_before_the_current_one(shop):
    assert run(shop, host="claude", cwd="..", CLAUDE_PROJECT_DIR=str(shop.root)) == HEARD["claude"]


def test_a_private_script_is_found_from_a_linked_work_tree(shop):
    shop.git("worktree", "add", "-q", "../linked")
    assert run(shop, host="claude", private=True, cwd="../linked/src") == HEARD["claude"]


@either_host
@pytest.mark.parametrize("private", [False, True])
def test_without_the_script_nothing_is_said(repo, host, private):
    assert run(repo, host=host, private=private) == ""


def test_without_python_the_user_is_told_at_the_start(shop):
    assert "Python 3.9" in json.loads(run(shop, PATH=path_with(shop, None)))["systemMessage"]


def test_without_python_an_ordinary_tool_call_is_silent(shop):
    assert run(shop, '{"hook_event_name": "PreToolUse"}', PATH=path_with(shop, None)) == ""


def test_a_broken_engine_is_not_blamed_on_python(shop):
    shop.write(MAIN, "print('half'); raise SystemExit(2)")
    assert "doctor" in json.loads(run(shop))["systemMessage"]


@either_host
def test_a_broken_script_blocks_nothing(shop, host):
    shop.write(".claude/memtoad/hook.sh", "<<<<<<< ours\n")
    assert run(shop, host=host) == ""


@needs_powershell
@either_host
def test_powershell_finds_the_engine_and_a_python(shop, host):
    path = path_with(shop, "python")
    shop.write("../bin/python3", "#!/bin/sh\nexit 49\n")
    options = {"cwd": "src", "PATH": path, "CLAUDE_PROJECT_DIR": str(shop / "src")}
    assert run(shop, shell="pwsh", line=launch.powershell_line(host), **options) == HEARD[host]


@needs_powershell
def test_powershell_blocks_nothing_without_the_engine(repo):
    assert run(repo, shell="pwsh", line=launch.powershell_line("codex")) == ""


@needs_powershell
@pytest.mark.parametrize("private", [False, True])
def test_claude_codes_line_for_sh_blocks_nothing_in_powershell(shop, private):
    assert "deny" not in run(shop, host="claude", private=private, shell="pwsh")


@pytest.mark.parametrize(("working", "said"), [("python", "ran"), ("py", "ran"), (None, "plain")])
def test_git_calls_the_python_that_works(shop, working, said):
    shop.write(".git/memtoad/engine/__main__.py", "print('ran')")
    command = git_commands.start_kept(Project.at(shop.root)).call("merge", otherwise="echo plain")
    assert shop.call(["sh", "-ec", command], PATH=path_with(shop, working)).stdout == f"{said}\n"
