"""The engine on a Windows Python. It runs without git, of which Wine has no Windows build."""

import json
import os
import shutil
import subprocess
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import LESSONS, SESSION, SMALL_DIARY, SOURCE, Repo, context

PYTHON = os.environ.get("MEMTOAD_TEST_WINDOWS_PYTHON", "")
pytestmark = pytest.mark.skipif(
    not PYTHON or not shutil.which("wine"), reason="needs Wine and MEMTOAD_TEST_WINDOWS_PYTHON"
)
LESSON = {"slug": "cafe", "rule": "Write café → 日本語 as it is.", "why": "It was garbled."}
HOLD_OPEN = "import sys; file = open(sys.argv[1]); print(flush=True); sys.stdin.read()"


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """The words that start the Windows Python, in a Wine prefix of its own."""
    folder = Path(PYTHON).parent
    env = [
        "env",
        f"WINEPREFIX={tmp_path_factory.mktemp('wine')}",
        "WINEDEBUG=-all",
        "WINEDLLOVERRIDES=mscoree=;mshtml=",  # or Wine offers to download them
        f"WINEPATH={windows(folder)};{windows(folder / 'Library/bin')}",
    ]
    # Wine's background processes inherit the streams of whoever starts them, and a test would
    # wait for those to close. So they are started here, and kept.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "timeout": 300}
    subprocess.run([*env, "wineserver", "--persistent=120"], check=True, **quiet)
    subprocess.run([*env, "wineboot", "--init"], check=True, **quiet)
    yield [*env, "wine", PYTHON]
    subprocess.run([*env, "wineserver", "--kill"], check=False, **quiet)
    shutil.rmtree(env[1].removeprefix("WINEPREFIX="), ignore_errors=True)  # it is very large


@pytest.fixture
def shop(tmp_path, python):
    project = Repo(tmp_path / "shop", [*python, windows(SOURCE / "memtoad")])
    for name, text in SMALL_DIARY.items():
        project.write(name, text)
    return project


def before_write(shop, path, content="now = datetime.utcnow()", cwd=None):
    payload = {
        "hook_event_name": "PreToolUse",
        "session_id": shop.root.parent.name,
        "cwd": cwd or windows(shop.root),
        "tool_name": "Write",
        "tool_input": {"file_path": path, "content": content},
    }
    argv = [*shop.program[:-1], "-I", "-S", windows(SOURCE / "memtoad"), "--hook"]
    return json.loads(shop.call(argv, json.dumps(payload, ensure_ascii=False)).stdout or "{}")


def evaluate(shop, python, program):
    done = shop.call([*python, "-"], textwrap.dedent(program), PYTHONPATH=windows(SOURCE))
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def is_denied(reply):
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_text_goes_in_and_comes_out_as_utf8(shop):
    shop.data("save", stdin=json.dumps({"lessons": [LESSON]}, ensure_ascii=False))
    assert LESSON["rule"] in shop.run("search", "café").stdout


def test_errors_are_utf8(shop):
    assert "日本語" in shop.run("日本語").stderr


def test_a_guard_holds_in_another_letter_case(shop):
    assert not is_denied(before_write(shop, windows(shop / "SRC/Cart/new.py").upper()))
    assert is_denied(before_write(shop, windows(shop / "src/billing/new.py").upper()))


def test_a_cited_file_is_recalled_in_another_letter_case(shop):
    shop.save(lessons=[{**LESSON, "rule": "Keep `src/Menu/Prices.py` sorted."}])
    assert "sorted" in context(before_write(shop, windows(shop / "SRC/menu/prices.py"), "x"))


def test_a_guard_holds_for_git_bash_paths(shop):
    root = f"/z{shop.root}"
    assert is_denied(before_write(shop, f"{root}/src/billing/new.py", cwd=root))


def test_a_runaway_pattern_is_stopped_and_the_next_guard_holds(shop):
    runaway = (
        "\n## slow (May 2026)\n\n**Rule**: No.\n\n**Applies to**: `**`\n**Forbid**: `(a+)+$`\n"
    )
    shop.append(LESSONS, runaway)
    reply = before_write(shop, windows(shop / "src/billing/a.py"), "a" * 60 + "!\nutcnow()")
    assert is_denied(reply)
    assert "slow" in json.dumps(reply)


def test_parallel_saves_all_arrive(shop):
    notes = [f"Writer {number} was here." for number in range(4)]
    with ThreadPoolExecutor(len(notes)) as pool:
        list(pool.map(lambda note: shop.save(note=note), notes))
    assert [note for note in notes if note not in shop.read(SESSION)] == []


def test_undo_takes_back_a_save(shop):
    shop.save(lessons=[LESSON], note="Tried it.")
    shop.data("undo")
    assert shop.snapshot() == {name: text.encode() for name, text in SMALL_DIARY.items()}


def test_a_kept_version_reads_back(shop, python):
    shop.write(".git/HEAD", "")  # versions are kept in the git folder
    program = """
        from memtoad.diary import versions
        from memtoad.project import Project
        project = Project.at(".")
        versions.add(project, project.diary.session, b"Worth keeping.", "ignored")
        print(versions.versions_of(project, project.diary.session)[0].read().decode())
    """
    assert evaluate(shop, python, program) == "Worth keeping."


@pytest.mark.parametrize("name", [SESSION, LESSONS])
def test_a_save_changes_nothing_while_a_file_is_open_elsewhere(shop, python, name):
    before = shop.snapshot()
    argv = [*python, "-c", HOLD_OPEN, windows(shop / name)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(argv, **pipes) as holder:
        holder.stdout.readline()
        error = shop.error("save", stdin=json.dumps({"lessons": [LESSON], "note": "Tried it."}))
    assert error["code"] == "write_failed"
    assert {name: (shop / name).read_bytes() for name in before} == before
    shop.save(note="Tried again.")  # this clears the second name that the open file was given
    assert shop.snapshot().keys() == before.keys()


def test_the_suggested_python_is_one_that_exists(shop, python):
    program = "from memtoad import interpreter; print(interpreter.command())"
    assert evaluate(shop, python, program) == "python"
