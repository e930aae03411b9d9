from hypothesis import given, settings
from hypothesis import strategies as st

from memtoad.text.diff import unified
from tests.support import Repo

texts = st.lists(st.sampled_from([*"abcdefghij", "", "---"]), max_size=30).map("\n".join)


@settings(max_examples=80)
@given(texts, texts)
def test_git_applies_any_diff(tmp_path_factory, before, after):
    folder = Repo(tmp_path_factory.mktemp("diff"))
    folder.write("file", before)
    folder.call(["git", "apply"], unified("file", before, after))
    assert folder.read("file") == after


def test_a_diff_shows_three_lines_around_a_change():
    before = "".join(f"{number}\n" for number in range(1, 10))
    assert unified("f", before, before.replace("5", "five")) == (
        "--- a/f\n+++ b/f\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n"
    )
