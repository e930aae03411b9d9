import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.slugs import NEWEST_PLACES
from memtoad.diary.store import Diary
from memtoad.diary.write.changes import Occasion, SaveReport
from memtoad.diary.write.save import edited_texts
from memtoad.text.dates import today
from tests.engine.diary.saving import DIGEST, REVERSAL, refusal, saved
from tests.support import DECISIONS, LESSONS, SMALL_DIARY, SOURCE, Repo

WITH_DIGEST = {DECISIONS: SMALL_DIARY[DECISIONS] + DIGEST}


def test_new_entries_go_on_top_with_the_newest_first():
    result = saved(
        decisions=[{"text": "a1", "date": "May 2020"}, {"text": "b1", "date": "June 2020"}]
    )
    assert [entry.slug for entry in result.diary.entries][:3] == ["b1", "a1", "money-in-cents"]


def test_a_missing_file_gets_its_title():
    result = saved({LESSONS: ""}, lessons=[{"slug": "a", "rule": "A.", "date": "2026-03-02"}])
    assert result.texts[LESSONS] == "# Lessons Learned\n\n## a (2 March 2026)\n\n**Rule**: A.\n"


def test_a_starter_loses_its_placeholder():
    starter = next((SOURCE / "template").rglob("lessons_learned.md.jinja")).read_text()
    result = saved({LESSONS: starter}, lessons=[{"slug": "a", "rule": "A.", "date": "May 2026"}])
    assert result.texts[LESSONS].endswith("---\n\n## a (May 2026)\n\n**Rule**: A.\n")


def test_an_open_fence_may_not_hide_a_new_entry():
    draft = {"rule": "A.\n```\nb\n```"}
    assert refusal({LESSONS: "# Lessons\n\n```\n"}, lessons=[draft]).code == "unclosed_fence"


@pytest.mark.parametrize("below", ["---\n\nA footer.\n", "# Appendix\n\nMore.\n"])
def test_a_replacement_leaves_text_that_only_follows_the_entry(below):
    replacement = {"slug": "one-database", "text": "Two.", "why": "", "replace": True}
    result = saved({DECISIONS: f"{SMALL_DIARY[DECISIONS]}\n{below}"}, decisions=[replacement])
    assert result.texts[DECISIONS].endswith(f"Two.\n\n{below}")


def test_a_replacement_takes_fields_below_a_rule():
    text = "## a-b (May 2026)\n\nA.\n\n---\n\n**Why**: B.\n"
    result = saved({DECISIONS: text}, decisions=[{"slug": "a-b", "text": "C.", "replace": True}])
    assert result.texts[DECISIONS] == "## a-b (May 2026)\n\nC.\n\n**Why**: B.\n"


def test_folding_the_last_entry_leaves_no_rule_at_the_end():
    result = saved(
        decisions=[{**REVERSAL, "reverses": "one-database"}],
        fold=[{"slug": "one-database", "into": "money-as-decimal"}],
    )
    assert result.texts[DECISIONS].endswith("in the refund report.\n")


def test_a_digest_is_not_edited():
    assert refusal(WITH_DIGEST, retire=[{"slug": "ship-weekly"}]).code == "digest"


def test_a_digest_can_be_reversed_without_a_label():
    result = saved(WITH_DIGEST, decisions=[{**REVERSAL, "reverses": "ship-weekly"}])
    assert result.texts[DECISIONS].endswith(DIGEST)


def test_a_repeat_of_a_digest_adds_no_tags():
    repeat = {"text": "Releases go out on Mondays.", "tags": ["a"]}
    assert saved(WITH_DIGEST, decisions=[repeat]).outcomes == ["skipped"]


def decision(slug, date="May 2026"):
    return {"slug": slug, "text": f"About {slug}.", "date": date}


def added(texts, *decisions):
    return texts | edited_texts(
        texts, {"decisions": list(decisions)}, Occasion(today()), SaveReport(), by_slug=True
    )


def slugs(texts):
    return [entry.slug for entry in Diary({DECISIONS: texts[DECISIONS]}).entries]


def grown(count):
    return added(SMALL_DIARY, *(decision(f"old-rule-{number}") for number in range(count - 2)))


@given(st.integers(2, 90), st.sets(st.integers(0, 9999), min_size=1, max_size=8))
def test_new_entries_land_near_the_top_and_move_no_other(count, numbers):
    before = grown(count)
    new = [f"new-rule-{number}" for number in numbers]
    after = slugs(added(before, *map(decision, new)))
    assert [slug for slug in after if slug not in new] == slugs(before)
    assert set(new) <= set(after[:NEWEST_PLACES])


def test_placing_keeps_crlf():
    crlf = {name: text.replace("\n", "\r\n") for name, text in grown(40).items()}
    new = [decision("a-rule"), decision("z-rule")]
    expected = added(grown(40), *new)[DECISIONS].replace("\n", "\r\n")
    assert added(crlf, *new)[DECISIONS] == expected


def test_of_forty_entries_few_pairs_of_additions_conflict_without_the_driver(tmp_path):
    folder, base = Repo(tmp_path), grown(40)
    folder.write("base", base[DECISIONS])
    conflicts = 0
    for number in range(100):
        for side in ("ours", "theirs"):
            new = decision(f"{side}-rule-{number * 37}", "June 2026")  # the month's first
            folder.write(side, added(base, new)[DECISIONS])
        conflicts += bool(folder.call(["git", "merge-file", "ours", "base", "theirs"]).returncode)
    assert conflicts < 10
