import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.git import Git
from memtoad.guards import patches
from memtoad.guards.patches import FilePatch

LINES = st.lists(st.sampled_from(["a", "b", "c", ""]), min_size=1, max_size=8)


@pytest.mark.parametrize("name", ["a.py", "due date.py", 'é "x".py'])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_gits_patch_is_read_back(repo, name, newline):
    repo.write(name, newline.join(["one", "-- two", "three", ""]))
    repo.commit()
    repo.write(name, newline.join(["one", "three", "++ four", "@@ -1 +9 @@", ""]))
    expected = FilePatch(name, {3: "++ four", 4: "@@ -1 +9 @@"}, ["-- two"])
    assert patches.uncommitted(Git(str(repo.root))) == [expected]


@given(LINES, LINES)
def test_a_patch_accounts_for_every_line(before, after):
    patch = patches.between("a", "\r\n".join(before), "\n".join(after))
    assert sorted([*before, *patch.added.values()]) == sorted([*after, *patch.removed])
