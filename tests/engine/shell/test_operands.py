import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.shell.operands import files_used


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "src").mkdir()
    for name in ("Makefile", "src/a.py", "src/b c.py"):
        (folder / name).touch()
    return folder


def used(root, command, cwd=""):
    return [os.path.relpath(path, root) for path in files_used(command, str(root / cwd), str(root))]


@pytest.mark.parametrize(
    "command",
    [
        "cat src/a.py",
        "sed -n '1,20p' src/a.py",
        "sed -i -e 's/a/b.c/g' src/a.py",
        "head -n 5 ./src/a.py | wc -l",
        "LC_ALL=C tail -3 src/a.py 2>&1",
        "echo x >> src/a.py",
        "{ echo x; } > src/a.py",
        "cat > src/a.py <<'END'\ncat Makefile\nEND",
        "echo x | tee -a src/a.py",
        "(cd src && cat a.py)",
        'echo "$(cat src/a.py)"',
        "cat src/a*",
    ],
)
def test_a_file_that_is_read_or_changed_is_found(root, command):
    assert used(root, command) == ["src/a.py"]


@pytest.mark.parametrize(
    ("command", "ended_in"),
    [
        ("cd src && cat a.py", "src"),
        ("cat src/a.py && cd src", "src"),
        ("cd src; cat a.py; cd ..", ""),
        ("(cd ..); cat a.py", "src"),
    ],
)
def test_a_file_is_found_wherever_the_command_ended(root, command, ended_in):
    assert used(root, command, ended_in) == ["src/a.py"]


def test_names_may_have_spaces_or_no_extension(root):
    assert used(root, "cat 'src/b c.py' Makefile") == ["src/b c.py", "Makefile"]


@pytest.mark.parametrize("command", ["ls src/a.py", "cat $FILE", "cat src"])
def test_other_words_are_no_files(root, command):
    assert used(root, command) == []


@given(st.lists(st.sampled_from(["cat ", "cd ", *"a.*[~/ >|;&()'\"$\\\n\0"])).map("".join))
def test_any_text_gives_absolute_paths(root, command):
    assert all(map(os.path.isabs, files_used(command, str(root), str(root))))
