import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.read.entries import is_entry, parse_entry
from memtoad.diary.read.headings import USUAL_HEADING, read_heading


def read(heading):
    return parse_entry("decision", f"## {heading}\n\nText.")


@pytest.mark.parametrize(
    ("heading", "slug", "title", "day"),
    [
        ("D-014 — DuckDB, not Postgres", "D-014", "DuckDB, not Postgres", ""),
        (
            "D-014 — DuckDB (not Postgres) (2026-03-02)",
            "D-014",
            "DuckDB (not Postgres)",
            "2026-03-02",
        ),
        ("D-014 (March 2026) — DuckDB", "D-014", "DuckDB", "2026-03"),
        ("2026-03-02 - Cache the list", "2026-03-02", "Cache the list", "2026-03-02"),
        ("Picture handling", "picture-handling", "Picture handling", ""),
        ("use-duckdb — March 2026", "use-duckdb", "", "2026-03"),
    ],
)
def test_a_title_is_kept_apart_from_the_date(heading, slug, title, day):
    entry = read(heading)
    assert (entry.slug, entry.title, entry.day.iso()) == (slug, title, day)


@pytest.mark.parametrize(
    "heading",
    [
        "ruby-34 (June 2026; superseded our earlier pin)",
        "one-host (June 2026; retired the old machine)",
        "D-005 — Retired users keep their data",
        "D-006 — Superseded rows stay",
        "one-host (June 2026; retired `cron-box`)",
    ],
)
def test_a_verb_is_no_label(heading):
    assert read(heading).status == "active"


@pytest.mark.parametrize(
    ("label", "status"),
    [
        ("(June 2026; superseded)", "superseded"),
        ("(June 2026; superseded by b-b)", "superseded"),
        ("(June 2026) — SUPERSEDED July 2026", "superseded"),
        ("— Use cron [superseded]", "superseded"),
        ("— Use cron — **Superseded** in July", "superseded"),
        ("(June 2026; retired Nov 2026: gone)", "retired"),
        ("(retired 2026-11-02)", "retired"),
        ("— retired: gone", "retired"),
    ],
)
def test_a_label_makes_history(label, status):
    assert read(f"a-a {label}").status == status


@pytest.mark.parametrize(
    ("label", "slugs"),
    [("supersedes cron, b-b and c-c", ["cron", "b-b", "c-c"]), ("supersedes our earlier pin", [])],
)
def test_only_slugs_are_folded_into_an_entry(label, slugs):
    assert read(f"a-a (June 2026, {label})").supersedes == slugs


@given(st.from_regex(USUAL_HEADING, fullmatch=True))
def test_the_usual_heading_reads_as_it_does_the_long_way(heading):
    spaced = heading.replace("## ", "##  ")
    assert (read_heading(heading), is_entry(heading)) == (read_heading(spaced), is_entry(spaced))
