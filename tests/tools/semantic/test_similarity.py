"""Search by meaning, with the real default model. The first run downloads it."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.project import Project
from memtoad.recall.search import Filter
from memtoad.recall.search import search as plain_search
from memtoad_tools import semantic
from memtoad_tools.semantic.passages import plain, windows
from tests.support import DECISIONS, LESSONS, Repo

pytest.importorskip("onnxruntime")
STORAGE = "which SQL engine holds our records?"
RETRIES = "Retry failed webhooks with exponential backoff."


@pytest.fixture
def project(repo):
    return Project.at(str(repo.root))


@pytest.fixture
def embedded(monkeypatch):
    """The texts that the model is given."""
    from memtoad_tools.semantic.embedder import Embedder

    seen, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, t: seen.extend(t) or embed(self, t))
    return seen


def slugs(project, query, **options):
    return [hit.entry.slug for hit in semantic.search(project, query, **options)]


def test_it_finds_an_entry_that_shares_no_word_with_the_query(repo):
    before = repo.snapshot()
    assert repo.data("search", STORAGE) == []
    done = repo.run("search", "--semantic", STORAGE)
    assert done.stdout.startswith("one-database (decision, January 2026)\n    Everything lives")
    assert (done.stderr, repo.snapshot()) == ("", before)


def test_hits_have_the_fields_of_plain_search(project):
    by_words, by_meaning = plain_search(project, "utcnow")[0], semantic.search(project, "utcnow")[0]
    assert by_meaning._replace(score=0) == by_words._replace(score=0)


@pytest.mark.parametrize("query", ["banana bread recipe", " ", "???", '"', "\udcff"])
def test_an_unrelated_or_empty_query_finds_nothing(project, query):
    assert slugs(project, query) == []


def test_filters_and_the_limit_apply(project):
    query = "cents, Postgres and timestamps"
    assert len(slugs(project, query, limit=2)) == 2
    assert slugs(project, query, only=Filter(kind="lesson")) == ["no-naive-datetimes"]
    assert slugs(project, query, only=Filter(tag="absent")) == []


def test_history_is_marked_and_ranked_down(repo, project):
    newer = {"slug": "decimals", "text": "Money is a Decimal.", "reverses": "money-in-cents"}
    repo.save(decisions=[{**newer, "why": "Some currencies have three places."}])
    hits = semantic.search(project, "how is money represented?")
    assert [(hit.entry.slug, hit.entry.status) for hit in hits[:2]] == [
        ("decimals", "active"),
        ("money-in-cents", "superseded"),
    ]


def test_a_detail_at_the_end_of_a_long_entry_is_found(repo, project):
    filler = "The build runs on every push and uploads its wheels. " * 60
    repo.append(LESSONS, f"\n## builds (May 2026)\n\n{filler}\n\nDogs may not enter the office.\n")
    assert slugs(project, "bringing a puppy to work") == ["builds"]


def test_only_changed_entries_are_embedded_again(repo, project, embedded):
    first = semantic.search(project, STORAGE)
    embedded.clear()
    assert (semantic.search(project, STORAGE), embedded) == (first, [STORAGE])
    repo.write(DECISIONS, repo.read(DECISIONS).replace("integer cents", "whole pennies"))
    embedded.clear()
    semantic.search(project, STORAGE)
    assert {"whole pennies" in text for text in embedded[1:]} == {True}


def test_a_windows_file_gives_the_same_result(repo, project):
    clean = semantic.search(project, STORAGE)
    repo.write(DECISIONS, "\ufeff" + repo.read(DECISIONS).replace("\n", "\r\n"))
    assert semantic.search(project, STORAGE) == clean


def test_a_damaged_or_unusable_cache_changes_nothing(project):
    first = semantic.search(project, STORAGE)
    folder = Path(project.cache_path(""))
    (cache,) = folder.glob("vectors*")
    cache.write_bytes(b"not a database" * 100)
    assert semantic.search(project, STORAGE) == first
    assert cache.read_bytes().startswith(b"SQLite")
    shutil.rmtree(folder)
    folder.write_text("a file in the folder's place")
    assert semantic.search(project, STORAGE) == first


def test_a_diary_without_entries_has_no_hits_and_no_twins(repo, project):
    repo.write(DECISIONS, "# Decisions\n")
    (repo / LESSONS).unlink()
    assert (slugs(project, STORAGE), semantic.saying_the_same(project, RETRIES)) == ([], None)


def test_meaning_reaches_other_projects(repo, tmp_path):
    blog = Repo(tmp_path / "blog", repo.program)
    blog.write(LESSONS, "# Lessons\n\n## no-dogs (May 2026)\n\nDogs may not enter the office.\n")
    blog.data("projects", "add")
    hit = repo.data("search", "--semantic", "--all-projects", "bringing a puppy to work")[0]
    assert (hit["slug"], hit["project"]) == ("no-dogs", "blog")


def test_a_rewording_of_an_active_entry_is_noticed(repo, project):
    repo.save(lessons=[{"slug": "back-off", "rule": RETRIES, "why": "We flooded a client."}])
    reworded = "When a webhook delivery fails, try again with increasing delays."
    assert semantic.saying_the_same(project, reworded) == "back-off"
    for distinct in ("Verify the signature of every webhook.", "Dates are stored as UTC.", ""):
        assert semantic.saying_the_same(project, distinct) is None
    repo.data("retire", "back-off", "--reason", "There are no webhooks now.")
    assert semantic.saying_the_same(project, reworded) is None


def test_statements_in_a_script_that_the_model_cannot_read_are_not_twins(repo, project):
    repo.append(LESSONS, "\n## cents-zh (May 2026)\n\n金额必须存储为整数。\n")
    assert semantic.saying_the_same(project, "金库密码必须轮换。") is None


@given(st.lists(st.sampled_from(["word", "end.", "`x`", "é", "\n", "\n\n", "\r\n", "a " * 130])))
def test_windows_lose_no_word_and_stay_short(pieces):
    body = " ".join(pieces)
    assert " ".join(windows(body)) == plain(body)
    assert all(0 < len(window.split()) <= 120 for window in windows(body))
