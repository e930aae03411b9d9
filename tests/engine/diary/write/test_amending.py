import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.diary.saving import KEY, REVERSAL, refusal, saved
from tests.engine.strategies import user_text
from tests.support import LESSONS

SLUG = "keep-zones"
HAND_WRITTEN = (
    "# Lessons\n\n## keep-zones (May 2026)\n\n**Rule:** Keep zones.\n\n- __Why__ - It broke.\n\n"
    "**Seen by**: support\n\n**when:** dates\n**Forbid**: `now`\nA remark.\n\n**TAGS**: time\n\n"
    "An afterthought.\n\n---\n\n## other-rule\n\nOther.\n"
)
LAYOUTS = [
    HAND_WRITTEN,
    HAND_WRITTEN.replace("\n", "\r\n"),
    "## keep-zones\n\nKeep zones. **Why**: It broke.\n",
    "## keep-zones\nKeep zones.\n**Why**\nIt broke.\n**Applies to**:\n- `a`\n- `b`\n",
]
_line = user_text.map(lambda text: " ".join(text.split())).filter(bool)
_FIELDS = st.fixed_dictionaries(
    {},
    optional={
        "text": user_text.filter(lambda text: ". **Why" not in text),
        "why": user_text,
        "when": st.sampled_from(["", "adding a date"]),
        "applies_to": st.lists(st.sampled_from(["src/**", "a, b"]), unique=True),
        "forbid": st.sampled_from(["", "a`b", r"\butc\("]),
        "on_error": st.lists(_line, max_size=2),
        "pinned": st.booleans(),
        "tags": st.lists(st.sampled_from(["a", "b, c"]), unique=True),
    },
)


def amended(diary, **fields):
    return saved({LESSONS: diary}, amend=[{"slug": SLUG, **fields}])


@given(st.sampled_from(LAYOUTS), _FIELDS)
def test_given_fields_read_back_and_the_others_stay(layout, fields):
    old = amended(layout).diary.get(SLUG)
    new = amended(layout, **fields).diary.get(SLUG)
    assert new.statement == fields.get("text", old.statement)
    assert new.why.startswith(fields.get("why", old.why))
    for name in ("when", "applies_to", "forbid", "on_error", "pinned", "tags"):
        assert getattr(new, name) == fields.get(name, getattr(old, name))


@given(st.sampled_from(LAYOUTS), _FIELDS)
def test_amending_again_changes_nothing(layout, fields):
    once = amended(layout, **fields).texts[LESSONS]
    again = amended(once, **fields)
    assert (again.outcomes, again.texts[LESSONS]) == (["skipped"], once)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("fields", "old", "new"),
    [
        ({"rule": "Use UTC."}, "Keep zones.", "Use UTC."),
        ({"why": "Late.\nTwice."}, "It broke.", "Late.\nTwice."),
        ({"when": ""}, "**when:** dates\n", ""),
        ({"forbid": "utc"}, "`now`", "`utc`"),
        ({"tags": []}, "**TAGS**: time\n\n", ""),
        ({"add_tags": ["Time", "dst"]}, ": time", ": time, dst"),
        ({"pinned": True}, "afterthought.", "afterthought.\n\n**Pinned**: yes"),
        ({"rename": "use-utc"}, "keep-zones (May 2026", "use-utc (May 2026, supersedes keep-zones"),
    ],
)
def test_no_other_byte_changes(fields, old, new, newline):
    result = amended(HAND_WRITTEN.replace("\n", newline), **fields)
    assert result.texts[LESSONS] == HAND_WRITTEN.replace(old, new).replace("\n", newline)


def test_a_decision_record_keeps_its_paragraphs():
    record = "## keep-zones\n\n**Context.** It broke.\n\n**Decision.** Keep.\n\n**Cost.** Low.\n"
    entry = amended(record, text="Use UTC.", pinned=True).diary.get(SLUG)
    assert (entry.statement, entry.why, "Low." in entry.text) == ("Use UTC.", "It broke.", True)


def test_a_new_context_ends_at_the_decision_below_it():
    record = "## keep-zones\n\nContext: it broke.\nDecision: keep.\nConsequences: few.\n"
    assert amended(record, why="Late.").texts[LESSONS] == record.replace("it broke.", "Late.")


def test_a_new_why_keeps_the_reversal():
    texts = saved(decisions=[REVERSAL]).texts
    result = saved(texts, amend=[{"slug": "money-as-decimal", "why": "Dinars."}])
    assert result.diary.get("money-as-decimal").reverses == ["money-in-cents"]


@pytest.mark.parametrize(
    ("heading", "slug"),
    [
        ("D-014 — Zones", "D-014"),
        ("`misc` (May 2026)", "misc"),
        ("Some Zones (2026-05)", "some-zones"),
    ],
)
def test_the_old_slug_leads_to_a_renamed_entry(heading, slug):
    batch = {"amend": [{"slug": slug, "rename": SLUG}]}
    result = saved({LESSONS: f"## {heading}\n\nKeep zones.\n"}, **batch)
    entry = result.diary.get(slug)
    assert (entry.slug, entry.status) == (SLUG, "active")
    assert saved(result.texts, **batch).outcomes == ["skipped"]


def test_a_renamed_entry_still_takes_in_what_it_reversed():
    renamed = saved(decisions=[REVERSAL], amend=[{"slug": "money-as-decimal", "rename": "no-ints"}])
    result = saved(renamed.texts, fold=[{"slug": "money-in-cents", "into": "no-ints"}])
    assert result.diary.get("money-in-cents").slug == "no-ints"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"slug": "unknown"}, "not_found"),
        ({"rename": "other-rule"}, "slug_exists"),
        ({"rule": ""}, "invalid_batch"),
        ({"rule": "A.", "text": "B."}, "invalid_batch"),
        ({"forbid": "("}, "invalid_batch"),
        ({"on_error": [KEY]}, "secret"),
        ({"rule": "long " * 8000, "why": "long " * 8000}, "too_large"),
    ],
)
def test_a_bad_amendment_is_refused(fields, code):
    assert refusal({LESSONS: HAND_WRITTEN}, amend=[{"slug": SLUG, **fields}]).code == code
