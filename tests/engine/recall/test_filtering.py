from argparse import Namespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtoad.commands._filtering import filter_of
from memtoad.diary.store import Diary
from memtoad.recall.search import Filter, search
from memtoad.text import globs
from tests.support import LESSONS


def listed(project, only):
    return {entry.slug for entry in Diary.read(project).entries if only.admits(entry)}


def searched(project, only):
    return {hit.entry.slug for hit in search(project, "walrus cents invoices", only=only)}


@pytest.mark.parametrize("passing", [listed, searched])
@pytest.mark.parametrize(
    ("body", "path", "expected"),
    [
        ("**Applies to**: `lib/**`, `!lib/gen/**`", "lib/a.py", True),
        ("**Applies to**: `lib/**`, `!lib/gen/**`", "lib/gen/a.py", False),
        ("**Applies to**: `lib/**`, `!lib/gen/**`", "lib/gen", False),
        ("**Applies to**: `lib/**`, `!lib/gen/**`", "lib", True),
        ("**Applies to**: `*.py`, `!gen_*.py`, `gen_keep.py`", "gen_keep.py", True),
        ("**Applies to**: `lib/gen/*.py`, `!lib/gen/`", "lib/gen/", False),
        ("**Applies to**: `{lib,app}/deep/a.py`", "app", True),
        ("**Applies to**: `/lib/deep/a.py`", "lib/", True),
        ("**Applies to**: `./lib/a.py`", "lib/", True),
        ("**Applies to**: `app/lib/a.py`", "lib/", False),
        ("**Applies to**: `build/`", "build", False),  # a plain file here
        ("**Applies to**: `out/`", "out", True),
        ("See `lib/db/pool.py`.", "lib/db", True),
        ("See `db/pool.py`.", "lib/db/pool.py", True),
        ("See `db/pool.py`.", "lib/mydb/pool.py", False),
        ("See lib/db/ for it.", "lib/db/pool.py", True),
        ("See lib/ for it.", "lib/pool.py", False),
        ("See `db/pool.py`.", ".", True),
    ],
)
def test_which_paths_an_entry_is_about(
    shop, project, learn, monkeypatch, passing, body, path, expected
):
    learn("walrus", f"A walrus.\n\n{body}")
    shop.write("build", "")
    shop.write("lib/gen/a.py", "")
    monkeypatch.chdir(shop.root)
    only = filter_of(Namespace(kind=None, tag=None, path=path), project)
    assert ("walrus" in passing(project, only)) == expected


@pytest.mark.parametrize("passing", [listed, searched])
@pytest.mark.parametrize(
    ("only", "expected"),
    [
        (Filter(kind="lesson"), {"no-naive-datetimes"}),
        (Filter(tag="TIME"), {"no-naive-datetimes"}),
        (Filter(kind="decision", tag="time"), set()),
    ],
)
def test_kind_and_tag(project, passing, only, expected):
    assert passing(project, only) == expected


PARTS = st.lists(st.sampled_from(["a", "b", "*", "**", "{a,b}", "?"]), min_size=1, max_size=3)
PATTERNS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "!", "/"]),
    PARTS.map("/".join),
    st.sampled_from(["", "/"]),
)
FILES = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join)


@settings(max_examples=60)
@given(st.lists(PATTERNS, min_size=1, max_size=4), FILES)
def test_list_and_search_follow_the_patterns_alike(shop, project, patterns, file):
    quoted = ", ".join(f"`{pattern}`" for pattern in patterns)
    shop.write(LESSONS, f"## walrus (May 2026)\n\nA walrus.\n\n**Applies to**: {quoted}\n")
    by_file, by_folder = Filter(paths=[file]), Filter(paths=[f"{file}/"])
    expected = {"walrus"} if globs.covers(patterns, file) else set()
    assert listed(project, by_file) == searched(project, by_file) == expected
    assert listed(project, by_folder) == searched(project, by_folder)
