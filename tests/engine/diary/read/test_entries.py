import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from memtoad.text.dates import Date
from tests.engine.diary.saving import saved
from tests.engine.diary.untidy import UNTIDY
from tests.engine.strategies import file_text
from tests.support import DECISIONS, DIARY, LESSONS, SMALL_DIARY

COMPACTED = """# Architectural Decisions

---

<!-- memstore:digests:start -->

**Index** (newest first)

- Money in cents
- **Floats (superseded)**

**Digests**

- **Money in cents (March 2026).** Amounts are **integers**, in
  every table. → `mem:diary/architectural_decisions#money-in-cents`

- **Floats (January 2026; superseded by money-in-cents).** Quick. → `mem:diary/x#floats`

<!-- memstore:digests:end -->

## one-database (April 2026)

One is enough.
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


def test_an_old_slug_leads_to_the_entry_that_took_it_in():
    assert Diary({DECISIONS: UNTIDY}).get("older-api").slug == "new-api"


def test_supersession_is_followed_to_the_latest_entry():
    diary = Diary({DECISIONS: UNTIDY})
    assert diary.current(diary.get("polling")).slug == "queue-first"


def test_labels_that_form_a_circle_end_somewhere():
    diary = Diary({DECISIONS: "## a-a (superseded by b-b)\n\n## b-b (superseded by a-a)\n"})
    assert diary.current(diary.get("a-a")).slug == "b-b"


@given(file_text)
def test_any_text_parses_into_entries_with_slugs(text):
    assert all(entry.slug for entry in Diary(dict.fromkeys(DIARY, text)).entries)


OPENINGS = ["Anti-patterns, failure modes", "Design principles and the reasoning"]
PREAMBLE = "Anti-patterns, failure modes, and hard-won rules. Most recent at top."
PROSE = st.lists(
    st.sampled_from([*OPENINGS, PREAMBLE, "# Lessons Learned", "**Why**: x", "---", "Words."]),
    min_size=1,
    max_size=5,
).map("\n".join)


def only_lesson(body):
    [entry] = Diary({LESSONS: f"## a-lesson (May 2026)\n\n**Rule**: Do.\n{body}\n"}).entries
    return entry


@pytest.mark.parametrize("line", [*OPENINGS, PREAMBLE])
def test_a_line_like_a_preamble_hides_no_guard(line):
    assert only_lesson(f"{line}\n\n**Forbid**: `eval`").forbid == "eval"


@pytest.mark.parametrize("opening", OPENINGS)
def test_a_stray_preamble_is_told_from_a_line_that_opens_like_one(opening):
    why = f"We list\n{opening} in one place."
    assert only_lesson(f"\n**Why**: {why}\n{PREAMBLE}").why == why


@given(st.sampled_from([("decisions", "text"), ("lessons", "rule")]), PROSE, PROSE)
def test_saved_text_reads_back_whole(names, text, why):
    kind, field = names
    diary = saved(**{kind: [{"slug": "new-one", field: f"New.\n{text}", "why": why}]}).diary
    [entry] = [entry for entry in diary.entries if entry.slug == "new-one"]
    assert (entry.statement, entry.why) == (f"New.\n{text}", why)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_compacted_diary_is_read(newline):
    entries = Diary({DECISIONS: COMPACTED.replace("\n", newline)}).entries
    assert [(e.slug, e.day.iso(), e.status, e.digest, e.line, e.statement) for e in entries] == [
        (
            "money-in-cents",
            "2026-03",
            "active",
            True,
            14,
            "Amounts are **integers**, in every table.",
        ),
        ("floats", "2026-01", "superseded", True, 17, "Quick."),
        ("one-database", "2026-04", "active", False, 21, "One is enough."),
    ]


def test_only_a_digest_without_a_pointer_is_reported():
    broken = COMPACTED.replace(" → `mem:diary/x#floats`", "")
    reported = [[found.line for found in unread_text(DECISIONS, t)] for t in (COMPACTED, broken)]
    assert reported == [[], [17]]
