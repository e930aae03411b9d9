import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad import exclude
from memtoad.project import Project
from tests.support import SESSION, Repo

FILE = ".git/info/exclude"
RULE = f"/{SESSION}"


@pytest.fixture
def hybrid(tmp_path):
    return Repo.with_diary(tmp_path / "shop", "hybrid")


def at(folder):
    return Project.at(str(folder))


@given(lines=st.lists(st.sampled_from([b"*.log\n", b"caf\xe9\r\n", b"\n", b"/diary/\n", b"# x\n"])))
def test_the_users_lines_come_back_byte_for_byte(tmp_path_factory, lines):
    root = tmp_path_factory.mktemp("clone")
    path = Repo(root).write(FILE, b"".join(lines))
    exclude.write_rules(at(root), [RULE])
    assert exclude.read_rules(at(root)) == [RULE]
    exclude.write_rules(at(root), [])
    assert path.read_bytes() == b"".join(lines)


@pytest.mark.parametrize(
    "theirs", ["*.log", "\ufeff*.log\r\n", "# Memtoad\n*.log\n# End Memtoad\n"]
)
def test_the_users_rule_works_beside_ours(repo, theirs):
    repo.write(FILE, theirs)
    exclude.write_rules(at(repo.root), [RULE])
    assert (repo.is_ignored("a.log"), repo.is_ignored(SESSION)) == (True, True)


def test_each_project_of_a_repository_has_its_own_block(repo):
    shutil.rmtree(repo / ".git/info")
    for folder in ("", "a [1]", "b"):
        (repo / folder).mkdir(exist_ok=True)
        exclude.write_rules(at(repo / folder), [RULE])
    exclude.write_rules(at(repo.root), [])
    ignored = [repo.is_ignored(folder + SESSION) for folder in ("", "a [1]/", "b/")]
    assert ignored == [False, True, True]


def test_a_save_hides_the_notes_on_every_branch(hybrid):
    hybrid.data("note", "Mine alone.")
    (hybrid / ".gitignore").unlink()
    assert hybrid.is_ignored(SESSION)


def test_a_rule_that_hides_a_shared_session_file_goes(repo):
    exclude.write_rules(at(repo.root), [RULE])
    repo.git("rm", "-q", "--cached", SESSION)
    exclude.follow_mode(at(repo.root))
    assert not repo.is_ignored(SESSION)


def test_a_visit_to_a_shared_branch_keeps_the_rule(repo):
    exclude.write_rules(at(repo.root), [RULE])
    exclude.follow_mode(at(repo.root))
    assert repo.is_ignored(SESSION)
