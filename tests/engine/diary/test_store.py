from tests.engine.diary.untidy import UNTIDY
from tests.support import DECISIONS, SESSION


def test_show_links_both_ways_and_suggests_near_misses(repo):
    repo.write(DECISIONS, UNTIDY)
    shown = repo.data("show", "cron-jobs", cwd="src")
    assert (shown["current"], shown["references"]) == ("queue-first", ["queue-first"])
    assert shown["referenced_by"] == ["queue-first", "polling"]
    assert "lives elsewhere" in repo.run("show", "short-form").stdout
    assert "Did you mean queue-first" in repo.error("show", "queue-frist")["message"]


def test_list_filters_and_status(repo):
    def slugs(*args):
        return [entry["slug"] for entry in repo.data("list", *args)]

    assert slugs("--kind", "decision") == ["money-in-cents", "one-database"]
    assert (
        slugs("--tag", "Billing") == slugs("--path", "src/billing/a.py") == ["no-naive-datetimes"]
    )
    assert slugs("--path", "docs/a.md") == []
    (repo / SESSION).unlink()
    status = repo.data("status")
    assert (status["decisions"], status["lessons"], status["missing"]) == (2, 1, [SESSION])
