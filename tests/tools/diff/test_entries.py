import textwrap
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.guard_losses import guard_losses
from memtoad.diary.store import Diary
from memtoad_tools.diff.entries import EntryDiff, compare
from tests.engine.diary.saving import REVERSAL, saved
from tests.support import DECISIONS, LESSONS, SMALL_DIARY

GUARD = "no-naive-datetimes"
FOLD = {"slug": "money-in-cents", "into": "money-as-decimal"}


def diff(before, after):
    old, new = Diary({**SMALL_DIARY, **before}), Diary({**SMALL_DIARY, **after})
    return compare(old, new, guard_losses(old, new, {}))


def amended(slug, **fields):
    return saved(amend=[{"slug": slug, **fields}]).texts


def edited(name, old, new):
    assert old in SMALL_DIARY[name]
    return {name: SMALL_DIARY[name].replace(old, new)}


def filled(result):
    return {name for name, items in asdict(result).items() if items}


def slugs(entries):
    return [entry.slug for entry in entries]


def pairs(found):
    return [(old.slug, new.slug) for old, new in found]


def test_a_reversal_adds_one_entry_and_reverses_another():
    result = diff({}, saved(decisions=[REVERSAL]).texts)
    assert filled(result) == {"added", "reversed"}
    assert slugs(result.added + result.reversed) == ["money-as-decimal", "money-in-cents"]


def test_a_reversal_in_prose_alone_counts():
    by_hand = SMALL_DIARY[DECISIONS] + "\n## use-redis\n\nThis reverses (→ one-database).\n"
    assert slugs(diff({}, {DECISIONS: by_hand}).reversed) == ["one-database"]


def test_a_retired_guard_is_weakened():
    result = diff({}, saved(retire=[{"slug": GUARD}]).texts)
    assert filled(result) == {"retired", "guards_weakened"}


def test_a_guard_that_is_brought_back_is_added():
    result = diff(saved(retire=[{"slug": GUARD}]).texts, {})
    assert filled(result) == {"restored", "guards_added"}


def test_a_deleted_guard_is_weakened():
    assert filled(diff({}, {LESSONS: ""})) == {"deleted", "guards_weakened"}


@pytest.mark.parametrize(
    ("fields", "change"),
    [
        (
            {"text": "Use\nintegers."},
            ("statement", "Amounts are stored as integer cents.", "Use integers."),
        ),
        ({"why": "Drift."}, ("why", "Floats drifted in the refund report.", "Drift.")),
        ({"when": "pricing"}, ("when", "", "pricing")),
        ({"applies_to": ["a/**"]}, ("applies_to", [], ["a/**"])),
        ({"on_error": ["NaN"]}, ("on_error", [], ["NaN"])),
        ({"pinned": True}, ("pinned", False, True)),
        ({"tags": ["money"]}, ("tags", [], ["money"])),
    ],
)
def test_a_changed_field_has_its_old_and_new_value(fields, change):
    (changed,) = diff({}, amended("money-in-cents", **fields)).changed
    assert changed.fields == [change]


def test_a_remark_outside_the_fields_is_a_change():
    (changed,) = diff({}, {LESSONS: SMALL_DIARY[LESSONS] + "\nNot on Fridays.\n"}).changed
    assert changed.fields == [("other_text", "", "Not on Fridays.")]


def test_a_reference_in_the_heading_is_a_change():
    (changed,) = diff({}, edited(LESSONS, "2026)", "2026) (→ ADR-7)")).changed
    assert changed.fields == [("other_text", "", "(→ ADR-7)")]


@given(st.integers(20, 90), st.sampled_from(["\n", "\r\n"]), st.randoms())
def test_wrapping_line_endings_and_order_are_no_change(width, newline, random):
    title, *entries = SMALL_DIARY[DECISIONS].split("\n---\n")
    random.shuffle(entries)
    lines = "\n".join([title, *entries]).split("\n")
    wrapped = [line if line.startswith("#") else textwrap.fill(line, width) for line in lines]
    assert diff({}, {DECISIONS: "\n".join(wrapped).replace("\n", newline)}) == EntryDiff()


@pytest.mark.parametrize(
    ("old", "new"),
    [("February 2026", "Feb 2026"), ("**Why**:", "**why:**"), ("billing, time", "time, billing")],
)
def test_another_spelling_is_no_change(old, new):
    assert diff({}, edited(LESSONS, old, new)) == EntryDiff()


def test_a_renamed_guard_is_only_renamed():
    result = diff({}, amended(GUARD, rename="keep-zones"))
    assert (filled(result), pairs(result.renamed)) == ({"renamed"}, [(GUARD, "keep-zones")])


def test_an_entry_may_be_renamed_and_reworded_at_once():
    after = amended("one-database", rename="only-postgres", text="Only Postgres.")
    assert filled(diff({}, after)) == {"renamed", "changed"}


def test_a_rename_by_hand_is_known_by_the_statement():
    result = diff({}, edited(DECISIONS, "one-database", "only-postgres"))
    assert pairs(result.renamed) == [("one-database", "only-postgres")]


def test_a_guard_that_is_renamed_by_hand_is_neither_lost_nor_new():
    assert filled(diff({}, edited(LESSONS, GUARD, "dates-have-zones"))) == {"renamed"}


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("```\nfor r in rows:\n    save(r)\n    commit()\n```", ["code_layout"]),
        ("  ```\n  for r in rows:\n      save(r)\n  commit()\n  ```", []),
        ("```\nfor r in rows:  \r\n    save(r)\ncommit()\n```", []),
    ],
)
def test_an_indent_counts_in_fenced_code(code, fields):
    entry = "## commit-once\n\nWrite it so:\n\n{}\n"
    before = entry.format("```\nfor r in rows:\n    save(r)\ncommit()\n```")
    changed = diff({DECISIONS: before}, {DECISIONS: entry.format(code)}).changed
    assert [change.field for one in changed for change in one.fields] == fields


def test_renaming_a_successor_does_not_change_what_it_reversed():
    before = saved(decisions=[REVERSAL]).texts
    after = saved(before, amend=[{"slug": "money-as-decimal", "rename": "use-decimals"}]).texts
    assert filled(diff(before, after)) == {"renamed"}


def test_a_fold_is_neither_a_deletion_nor_a_rename():
    before = saved(decisions=[REVERSAL]).texts
    result = diff(before, saved(before, fold=[FOLD]).texts)
    assert filled(result) == {"folded", "changed"}
    assert pairs(result.folded) == [("money-in-cents", "money-as-decimal")]


def test_an_entry_may_be_reversed_and_folded_in_one_range():
    result = diff({}, saved(decisions=[REVERSAL], fold=[FOLD]).texts)
    assert filled(result) == {"added", "reversed", "folded"}


def test_a_second_entry_with_a_slug_is_added_and_the_first_is_unchanged():
    twin = {DECISIONS: "## one-database\n\nUse Redis.\n\n" + SMALL_DIARY[DECISIONS]}
    result = diff({}, twin)
    assert (filled(result), result.added[0].statement) == ({"added"}, "Use Redis.")
    assert filled(diff(twin, {})) == {"deleted"}


@pytest.mark.parametrize(
    ("fields", "how"),
    [
        ({"forbid": ""}, "pattern_removed"),
        ({"forbid": "now"}, "pattern_changed"),
        ({"forbid_command": ""}, "pattern_removed"),
        ({"forbid_command": "date -u"}, "pattern_changed"),
        ({"applies_to": ["src/billing/due/**"]}, "paths_narrowed"),
    ],
)
def test_a_weakened_guard_is_not_also_added(fields, how):
    before = amended(GUARD, forbid_command="date")
    result = diff(before, saved(before, amend=[{"slug": GUARD, **fields}]).texts)
    assert ([loss.kind for loss in result.guards_weakened], result.guards_added) == ([how], [])


def test_wider_paths_are_only_a_change():
    assert filled(diff({}, amended(GUARD, applies_to=["src/**"]))) == {"changed"}


def test_a_second_kind_of_guard_is_added():
    (guard,) = diff({}, amended(GUARD, forbid_command="date")).guards_added
    assert (guard.field, guard.pattern) == ("Forbid command", "date")


def test_a_pattern_is_no_guard_until_it_has_paths():
    idle = amended("one-database", forbid="redis")
    assert diff({}, idle).guards_added == []
    assert diff(idle, amended("one-database", forbid="redis", applies_to=["src/"])).guards_added


@pytest.mark.parametrize("after", [{}, {LESSONS: ""}, saved(retire=[{"slug": GUARD}]).texts])
def test_a_rule_that_leaves_the_briefing_is_unpinned(after):
    assert slugs(diff(amended(GUARD, pinned=True), after).unpinned) == [GUARD]
