import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.project import Project
from memtoad.recall.search import search
from memtoad.text import globs
from tests.support import DECISIONS, LESSONS, Repo

RULES = {
    "cpp": "Build the C++ runtime without a cache.",
    "c": "The C compiler retries twice.",
    "names": "Café names need NFC. Don't compare bytes.",
    "chinese": "数据库连接池最多二十个连接",
    "code": "Call parseInvoiceDate from src/util/date_tools.py with --no-verify.",
    "tmp": "Keep scratch output in one directory.",
}


def slugs(repo, *args, **options):
    return [hit["slug"] for hit in repo.data("search", *args, **options)]


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("c++", "cpp"),
        ("retry", "c"),
        ("cafe", "names"),
        ("don't", "names"),
        ("连接池", "chinese"),
        ("parse invoice", "code"),
        ("src/util/date_tools.py", "code"),
        ("--no-verify", "code"),
        ("which folder", "tmp"),
        ('"NEAR( floats* OR', "money-in-cents"),
    ],
)
def test_any_kind_of_word_finds_its_entry(repo, query, slug):
    repo.save(lessons=[{"slug": slug, "rule": rule} for slug, rule in RULES.items()])
    assert slugs(repo, query)[0] == slug


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.at(str(Repo.with_diary(tmp_path_factory.mktemp("search")).root))


@given(st.text(max_size=30))
def test_any_text_is_a_valid_query(project, text):
    assert "money-in-cents" in [hit["slug"] for hit in search(project, f"{text} cents")]


def test_the_passage_is_the_part_that_matched(repo):
    repo.data("add", "lesson", "Long. " + "Filler words here. " * 40 + "The walrus escaped.")
    assert "The walrus escaped." in repo.data("search", "walrus")[0]["passage"]


def test_history_is_marked_and_ranked_down(repo):
    repo.append(DECISIONS, "\n## decimals (May 2026)\n\nNo cents. Supersedes (→ money-in-cents).\n")
    assert slugs(repo, "cents") == ["decimals", "money-in-cents"]
    assert "superseded by decimals" in repo.run("search", "cents").stdout
    repo.git("checkout", "-q", ".")
    assert [(h["slug"], h["status"]) for h in repo.data("search", "cents")] == [
        ("money-in-cents", "active")
    ]


def test_filters_and_limits(repo):
    query = "cents invoices postgres"
    assert len(slugs(repo, query, "--limit", "2")) == 2
    for option in (("--kind", "lesson"), ("--tag", "time"), ("--path", "src/billing/x.py")):
        assert slugs(repo, query, *option) == ["no-naive-datetimes"]
    assert repo.error("search", "x" * 11_000)["code"] == "too_large"


def test_the_cache_follows_edits_and_survives_damage(repo, home):
    assert slugs(repo, "invoices") == ["no-naive-datetimes"]
    repo.write(LESSONS, repo.read(LESSONS).replace("invoices", "receipts"))
    assert slugs(repo, "invoices") == []
    [cache] = home.rglob("*.sqlite")
    with sqlite3.connect(cache) as db:
        db.execute("DROP TABLE texts")
    assert slugs(repo, "receipts") == ["no-naive-datetimes"]
    cache.write_bytes(b"junk" * 500)
    assert slugs(repo, "receipts") == ["no-naive-datetimes"]
    assert slugs(repo, "receipts", XDG_CACHE_HOME=str(cache)) == ["no-naive-datetimes"]
    assert repo.git("status", "--porcelain") == f"M {LESSONS}"


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("src/billing/**", "src/billing/a/b.py", "src/billing2/a.py"),
        ("*.py", "a/b.py", "a/b.pyc"),
        ("src/*.py", "src/a.py", "src/a/b.py"),
        ("src/**/*.{ts,tsx}", "src/a.tsx", "lib/src/a.ts"),
        ("./docs/", "docs/a/b", "mydocs/a"),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/x/page.tsx"),
    ],
)
def test_path_patterns(pattern, yes, no):
    assert (globs.matches(pattern, yes), globs.matches(pattern, no)) == (True, False)
