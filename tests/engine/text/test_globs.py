import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtoad.text import globs
from memtoad.text.globs import covers
from tests.support import Repo

FILES = """
    a.py gen_a.py gen_keep.py build b.txt !odd star* src/a.py src/gen_a.py src/gen_keep.py
    src/build/x.py src/deep/er/b.txt lib/build lib/src/a.py docs/a.md
""".split()
SEGMENTS = "* ** ?.py *.py [ab].* [!a].* [^a].* gen_* build src deep er lib a.py docs".split()
any_pattern = st.builds(
    lambda start, parts, end: start + "/".join(parts) + end,
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=3),
    st.sampled_from(["", "/"]),
)
file_pattern = st.builds(
    str.__add__,
    st.sampled_from(["", "!"]),
    st.sampled_from("*.py gen_*.py gen_keep.py src/*.py /a.py **/src/a.py *.txt".split()),
)


@pytest.fixture(scope="module")
def ignored_by_git(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("globs"))
    repo.git("init", "-q")
    for name in FILES:
        repo.write(name, "")

    def ask(patterns):
        repo.write(".gitignore", "\n".join(patterns))
        answer = repo.call(["git", "check-ignore", "--stdin"], "\n".join(FILES))
        return answer.stdout.split()

    return ask


def covered(patterns):
    return [name for name in FILES if covers(patterns, name)]


@pytest.mark.parametrize(
    "patterns",
    [
        ["*.py", "!gen_*.py", "gen_keep.py"],
        ["!gen_*.py", "*.py"],
        ["build/"],
        ["build"],
        ["**/build/**"],
        ["\\!odd", "star\\*"],
    ],
)
def test_patterns_cover_what_git_ignores(ignored_by_git, patterns):
    assert covered(patterns) == ignored_by_git(patterns) != []


@settings(max_examples=300)
@given(any_pattern)
def test_any_one_pattern_covers_what_git_ignores(ignored_by_git, pattern):
    assert covered([pattern]) == ignored_by_git([pattern])


@given(st.lists(file_pattern, max_size=5))
def test_the_last_pattern_that_matches_decides_as_in_git(ignored_by_git, patterns):
    assert covered(patterns) == ignored_by_git(patterns)


@pytest.mark.parametrize("exception", ["!src/build/", "!src/build/**", "!build"])
def test_unlike_in_git_a_folder_can_be_left_out_of_a_covered_one(exception):
    assert set(covered(["src/"])) - set(covered(["src/", exception])) == {"src/build/x.py"}


def test_braces_list_alternatives():
    assert covered(["{docs,lib}/**/*.{md,py}"]) == ["lib/src/a.py", "docs/a.md"]


def test_a_folder_named_in_brackets_matches_itself():
    assert covers(["app/[id]/page.tsx"], "app/[id]/page.tsx")


def test_a_folder_is_asked_for_with_a_slash():
    assert covers(["build/"], "build/")


@pytest.mark.parametrize(
    ("patterns", "area"),
    [
        (["src/billing/**"], "src/billing/"),
        (["./src/billing/due.py", "!src/gen/"], "src/billing/"),
        (["src/billing/*.py", "src/bills/"], "src/"),
        (["web/**", "api/**"], "web/"),
        (["src/{a,b}/**"], "src/"),
        (["**/tests/**"], "tests/"),
        (["**/*.py"], "*.py"),
        (["**"], ""),
        ([], ""),
    ],
)
def test_the_area_is_where_the_patterns_apply(patterns, area):
    assert globs.area(patterns) == area


def test_the_quick_search_finds_what_a_pattern_matches():
    pieces = ["a", "b", "/", "/", "*", "**", "?", ".", "[ab]", "{a,b}", "\\a", "e\u0301"]
    paths = ["a", "b/a", "a/b/a.b", "ab/.a", "\xe9/a", "a/e\u0301"]
    chance = random.Random(1)
    for _ in range(5000):
        pattern = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        expected = [path for path in paths if globs.matches(pattern, path)]
        assert list(globs.matching(pattern, paths)) == expected, pattern
