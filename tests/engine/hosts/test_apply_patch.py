"""Reading the patches in which GPT models edit files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.hosts.apply_patch import files_in_command, files_of
from memtoad.hosts.messages import FileUse, Replacement
from tests.engine.hosts.calls import patch

ADD = patch("*** Add File: a.py", "+one")
EVERYTHING = patch(
    "*** Add File: new file.py",
    "+one",
    "+",
    "*** Update File: old.py",
    "*** Move to: moved.py",
    "@@ def f():",
    " kept",
    "",
    "-gone",
    "+come",
    "@@",
    "+last",
    "*** End of File",
    "*** Delete File: /elsewhere/dead.py",
)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_file_of_a_patch_is_read(ending):
    changes = [Replacement("kept\n\ngone\n", "kept\n\ncome\n"), Replacement("", "last\n")]
    assert files_of(EVERYTHING.replace("\n", ending), "/p") == [
        FileUse("/p/new file.py", "write", "one\n\n"),
        FileUse("/p/moved.py", "replace", replacements=changes, moved_from="/p/old.py"),
        FileUse("/elsewhere/dead.py", "replace", replacements=[]),
    ]


def test_a_heading_in_a_line_of_context_starts_no_file():
    text = patch("*** Update File: a.md", " *** Add File: b.py", "+more")
    assert [use.path for use in files_of(text, "/p")] == ["/p/a.md"]


@pytest.mark.parametrize(
    ("command", "paths"),
    [
        (f"apply_patch <<'EOF'\n{ADD}EOF", ["/p/a.py"]),
        (f"applypatch '{ADD}'", ["/p/a.py"]),
        (f"cd src && apply_patch <<EOF\n{ADD}EOF", ["/p/src/a.py"]),
        (f"mkdir 'a b'; cd 'a b' && apply_patch <<EOF\n{ADD}EOF", ["/p/a b/a.py"]),
        (f"apply_patch <<A\n{ADD}A\napply_patch <<B\n{ADD}B", ["/p/a.py", "/p/a.py"]),
        (f"cat > sample.txt <<EOF\n{ADD}EOF", []),
        (f"echo apply_patch '{ADD}'", []),
    ],
)
def test_only_a_patch_that_a_command_applies_counts(command, paths):
    assert [use.path for use in files_in_command(command, "/p")] == paths


@given(st.lists(st.text(st.characters(exclude_characters="\r\n")) | st.just("*** End Patch")))
def test_an_added_file_holds_its_lines_whatever_they_say(lines):
    [use] = files_of(patch("*** Add File: a", *(f"+{line}" for line in lines)), "/p")
    assert use.content == "".join(f"{line}\n" for line in lines)


@given(st.lists(st.sampled_from([*EVERYTHING.split("\n"), "*** Add File: \0"])))
def test_a_garbled_patch_gives_only_usable_paths(lines):
    for use in files_of("\n".join(lines), "/p"):
        assert use.path.startswith("/")
        assert "\0" not in use.path
