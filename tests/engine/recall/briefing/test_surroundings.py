import pytest

from memtoad.project import Project
from memtoad.recall.briefing.surroundings import look_around
from memtoad.recall.index import with_index
from tests.support import LESSONS


def around(folder, cwd=""):
    return with_index(
        Project.at(str(folder.root)), lambda index: look_around(index, str(folder / cwd))
    )


@pytest.mark.parametrize(("cwd", "count"), [("lib", 1), ("lib/a", 1), ("lib/gen", 0), ("", 0)])
def test_the_current_folder_follows_the_path_rule(shop, learn, cwd, count):
    learn("walrus", "A rule.\n\n**Applies to**: `lib/**`, `!lib/gen/`")
    assert len(around(shop, cwd).nearby) == count


def test_the_work_is_what_changed_on_the_branch_apart_from_the_diary(repo):
    repo.git("checkout", "-qb", "topic")
    repo.write("done.py", "")
    repo.commit()
    repo.write("begun.py", "")
    repo.append(LESSONS, "\n")
    assert around(repo).paths == ["begun.py", "done.py"]


def test_the_branchs_entries_follow_later_edits(repo):
    repo.git("checkout", "-qb", "topic")
    counts = []
    for slug in ("one-more", "Two-more"):
        repo.append(LESSONS, f"\n## {slug} (May 2026)\n\nA rule.\n")
        counts += [len(around(repo).from_branch), len(around(repo).from_branch)]
    assert counts == [1, 1, 2, 2]
