"""Importing what the diary already says, in other units and under other names."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad_tools.importers.pipeline.overlap import Overlaps
from memtoad_tools.importers.pipeline.preparation import draft_entry
from memtoad_tools.importers.pipeline.transfer import transfer
from memtoad_tools.importers.records import Record
from tests.support import LESSONS
from tests.tools.importers.driver import nygard

SEED = "Seed the database only after every migration has run."
POLL = "Poll the warehouse no more than once a minute."
PIN = "Pin the runner image to a digest in every workflow."
SECTION = f"**Jobs**\n\n- {SEED}\n- {POLL}"


def lesson(text, **fields):
    return Record("LESSONS.md:1", "lesson", text, **fields)


def bring(repo, *records, replace=False):
    """Import as another clone would, without a ledger."""
    (repo / ".git/memtoad/imported.json").unlink(missing_ok=True)
    transfer(Project.at(str(repo.root)), repo.root, list(records), replace=replace)
    return [record.outcome for record in records]


def test_a_section_is_known_by_the_entries_that_were_cut_from_it(repo):
    bring(repo, lesson(SEED, tags=["Jobs"]), lesson(POLL, tags=["Jobs"]))
    assert bring(repo, lesson(SECTION, slug="nightly-jobs")) == ["already_there"]


def test_a_rule_is_known_within_its_section_as_either_kind(repo):
    bring(repo, lesson(SECTION))
    assert bring(repo, lesson(SEED), Record("2", "decision", f"- {POLL}")) == ["already_there"] * 2


def test_a_table_is_known_by_its_rows(repo):
    bring(repo, lesson(SEED, why="Reason: It failed twice"))
    table = f"| Rule | Reason |\n|---|---|\n| {SEED} | It failed twice |"
    assert bring(repo, lesson(table)) == ["already_there"]


def test_a_line_that_the_diary_lacks_is_named_and_replace_brings_it(repo):
    bring(repo, lesson(SEED, slug="seed-last"), lesson(POLL, slug="poll-slowly"))
    grown = lesson(f"{PIN}\n\n{SECTION}")
    assert bring(repo, grown) == ["skipped"]
    assert grown.remarks[0].endswith(f'the diary lacks "{PIN}"')
    whole = lesson(grown.text, slug="nightly-jobs")
    assert bring(repo, whole, replace=True) == ["added"]
    assert "seed-last" in whole.remarks[0]


def test_a_smaller_cut_under_the_same_name_takes_nothing_from_an_entry(repo):
    bring(repo, lesson(SECTION, slug="nightly-jobs"))
    records = [lesson(SEED, slug="nightly-jobs"), Record("2", "lesson", POLL)]
    assert transfer(Project.at(str(repo.root)), repo.root, records).diff == ""


def test_every_part_of_a_decision_record_is_compared(repo):
    text = f"Jobs\n\n**Context:** {SEED}\n\n**Decision:** {POLL}"
    bring(repo, Record("1", "decision", text))
    assert bring(repo, lesson(SEED)) == ["already_there"]
    grown = f"{text}\n\n**Consequences:** {PIN}"
    assert bring(repo, Record("1", "decision", grown)) == ["skipped"]
    assert bring(repo, Record("1", "decision", grown), replace=True) == ["updated"]


def test_files_that_an_earlier_import_lost_are_named(repo):
    bring(repo, lesson(SEED))
    scoped = lesson(SEED, applies_to=["db/**"])
    assert bring(repo, scoped) == ["skipped"]
    assert "Applies to db/**" in scoped.remarks[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (lesson(SECTION, applies_to=["api/**"]), lesson(SEED, applies_to=["web/**"])),
        (lesson(f"Don't\n\n- {SEED}\n- {POLL}"), lesson(f"Do\n\n- {SEED}")),
        (lesson(f"Do\n\n- {PIN}\n\nDon't\n\n- {SEED}"), lesson(SEED)),
        (lesson(f"Staging: {SEED}"), lesson(f"Production: {SEED}")),
        (lesson(SEED), lesson(f"Never: {SEED}")),
        (lesson("Run the tests."), lesson(f"{PIN}\nRun the tests.")),
        (
            lesson("Freeze it until 2026-03-01"),
            lesson("Freeze it until 2026-04-01"),
        ),
        (lesson(f"{SEED} {POLL}"), lesson(f"{SEED} {POLL} {PIN}", is_whole=True)),
        (lesson(SECTION, tags=["acme"]), Record("1", "fact", SEED, entity="other", is_whole=True)),
    ],
)
def test_another_rule_with_the_same_words_comes_in(repo, old, new):
    bring(repo, old)
    assert bring(repo, new) == ["added"]


def test_boilerplate_does_not_keep_a_new_record_out(repo):
    footer = "\n\nAsk the platform team before you change this, and link to their answer." * 2
    bring(repo, lesson(SEED + footer))
    assert bring(repo, lesson(SEED + footer), lesson(POLL + footer)) == ["already_there", "added"]


def test_a_changed_adr_is_known_under_the_slug_of_an_earlier_release(repo):
    text = "Use timers instead of cron jobs\n\nWe might.\n\nADR: 0001-timers.md"
    repo.save(decisions=[{"slug": "timers-cron-jobs", "text": text, "why": "Reason 1."}])
    repo.write("docs/adr/0001-timers.md", nygard(1, "Use timers instead of cron jobs"))
    assert repo.outcomes("adr") == {"skipped": 1}
    assert repo.outcomes("adr", "--replace") == {"updated": 1}


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8))
def test_however_a_list_was_cut_only_a_new_rule_is_lacking(cuts):
    rules = [f"- Keep the rule with number {number} in mind." for number in range(len(cuts))]
    groups = {cut: [rule for at, rule in enumerate(rules) if cuts[at] == cut] for cut in cuts}
    entries = [draft_entry(lesson("\n".join(group)), f"cut-{cut}") for cut, group in groups.items()]
    grown = lesson("\n".join([*rules, f"- {PIN}"]))
    diary = Diary({LESSONS: "# Lessons\n\n" + "\n\n".join(entry.text for entry in entries)})
    assert Overlaps(diary, [grown]).of(grown).lacking == [f"- {PIN}"]


LEAD_IN = "These have to be done before the shop can open:"


@pytest.mark.parametrize("kind", ["open item", "note"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"Backend: {SEED}", f"**Backend**\n\n- [ ] {SEED}"),
        (f"{LEAD_IN}\n\nAdd tests", "Add tests"),
        ("Add tests", f"{LEAD_IN}\n\n- Add `tests`"),
        (f"Recent changes:\n- {SEED}\n- {POLL}", SECTION),
    ],
)
def test_a_session_text_is_known_in_other_markup_and_without_its_lead_in(repo, kind, old, new):
    assert bring(repo, Record("1", kind, old, tags=["Next steps"])) == ["added"]
    again = [Record("1", kind, new, tags=["Progress"]), Record("2", kind, PIN)]
    assert bring(repo, *again) == ["already_there", "added"]


def test_a_note_of_another_day_comes_in_and_so_does_a_stores_item_that_a_note_names(repo):
    bring(repo, Record("1", "note", SEED, date="2026-03-01"))
    item = Record("2", "open item", SEED, is_whole=True)
    news = [Record("1", "note", SEED, date="2026-03-02"), item]
    assert bring(repo, *news) == ["added", "added"]
