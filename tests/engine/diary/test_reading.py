import pytest
from hypothesis import given

from memtoad.diary.read import session
from memtoad.diary.read.links import references
from memtoad.diary.store import Diary
from memtoad.text import dates, markdown
from memtoad.text.dates import Date
from tests.engine.strategies import file_text
from tests.support import DECISIONS, DIARY, LESSONS, SESSION, SMALL_DIARY

UNTIDY = """# Architectural Decisions

## Arc

Last full review: June 2026

<!-- memstore:digests:start -->

**Index**
- short-form

**Digests**

**short-form** (April 2026) Kept in brief. mem:1234

<!-- memstore:digests:end -->

## queue-first (November 18, 2026) (→ ADR-0006)

Jobs go through a queue. Supersedes (→ `Cron-Jobs`).

**WHY**: It qualifies rather than reverses (→ small-images), and a → b is no reference.
## small-images (prior session)

Images stay small.

```md
## quoted-heading (May 2026)
```

**Why:** Pulls were slow (→ queue-first has the figures).

The file's preamble, in the middle.

---

## Cron-Jobs (June 2026)

Jobs run from cron.

## polling (May 2026) — SUPERSEDED July 2026

**Superseded by (→ Cron-Jobs).** We poll.

## old-cache (March 2025; retired Nov 2026: superseded by nothing)

Gone.

## new-api (March 2026, supersedes old-api, older-api)

One API.
"""


def test_departures_from_the_format_are_read():
    diary = Diary({DECISIONS: UNTIDY})
    assert [(e.slug, e.status, e.superseded_by, e.day) for e in diary.entries] == [
        ("short-form", "active", None, Date(2026, 4)),
        ("queue-first", "active", None, Date(2026, 11, 18)),
        ("small-images", "active", None, Date()),
        ("Cron-Jobs", "superseded", "queue-first", Date(2026, 6)),
        ("polling", "superseded", "Cron-Jobs", Date(2026, 5)),
        ("old-cache", "retired", None, Date(2025, 3)),
        ("new-api", "active", None, Date(2026, 3)),
    ]
    assert diary.get("small-images").why.startswith("Pulls were slow")
    assert diary.get("older-api").slug == "new-api"
    assert diary.current(diary.get("polling")).slug == "queue-first"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n\n", "\n\n\n").rstrip(),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("**Why**:", "**WHY:**").replace("Open Items", "OPEN ITEMS"),
        lambda text: text.replace("March 2026", "mar 2026").replace(
            "2026-03-02", "2 March 2026", 1
        ),
    ],
)
def test_ordinary_variations_read_like_a_clean_file(change):
    def meaning(diary):
        fields = [
            (e.slug, e.day, e.statement, e.why, e.forbid, e.applies_to, e.tags)
            for e in diary.entries
        ]
        return fields, diary.session

    varied = Diary({name: change(text) for name, text in SMALL_DIARY.items()})
    assert meaning(varied) == meaning(Diary(SMALL_DIARY))


def test_a_forgotten_fence_does_not_swallow_later_entries():
    text = "## a-b (May 2026)\n\n```py\nx\n\n## c-d (May 2026)\n\n```sh\ny\n```\n\n## e-f\n"
    assert [e.slug for e in Diary({LESSONS: text}).entries] == ["a-b", "c-d", "e-f"]


def test_a_session_file_with_its_own_headings():
    found = session.parse_session(
        "# S\n\n## Current State (July 2026)\n\nFine.\n\n"
        "## Previous Session (July 14, 2026) — import\n\n### Part\n\nText.\n\n"
        "## Open Items for Next Session\n\n**Soon:**\n\n- One\n  continued\n- Two\n"
    )
    assert (found.state, found.updated) == ("Fine.", Date(2026, 7, 14))
    assert [note.day for note in found.notes] == [Date(2026, 7, 14)]
    assert found.open_items == ["One\ncontinued", "Two"]


def test_only_real_references_can_dangle():
    text = "(→ a-b, → c-d) (→ e-f, g-h) (→ ADR-0006) (→ the table) x → y (→ docs/a-b.md) `(→ i-j)`"
    certain = [slug for slug, is_certain in references(text) if is_certain]
    assert certain == ["a-b", "c-d", "e-f", "g-h", "i-j"]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-03-02T10:00:00Z", Date(2026, 3, 2)),
        ("Sept. 3rd, 2026", Date(2026, 9, 3)),
        ("25/12/2026", Date(2026, 12, 25)),
        ("12/25/2026", Date(2026, 12, 25)),
        ("02.03.2026", Date(2026, 3, 2)),
        ("01/02/2026", Date(2026)),
        ("2026-02-30", Date()),
    ],
)
def test_date_spellings(text, day):
    assert dates.read_date(text) == day


@given(file_text)
def test_any_text_parses_and_joins_back_to_the_same_bytes(text):
    assert len(markdown.mask(text)) == len(text)
    assert "".join(markdown.sections(text)) == text
    assert "".join(markdown.split_gap(text)) == text
    assert "".join(session.note_pieces(text)) == "".join(session.item_pieces(text)) == text
    diary = Diary(dict.fromkeys(DIARY, text))
    assert all(entry.published()["slug"] for entry in diary.entries)
    assert all(isinstance(item, str) for item in diary.session.open_items)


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
