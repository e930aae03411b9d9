from tests.support import LESSONS


def test_names_lists_the_active_entries_and_explains_an_id(repo):
    repo.append(LESSONS, "\n## l-7 (May 2026)\n\nKeep tanks cold.\n")
    repo.data("retire", "one-database")
    names = repo.run("list", "--names").stdout.splitlines()
    assert names == ["money-in-cents", "no-naive-datetimes", "l-7 (Keep tanks cold.)"]
