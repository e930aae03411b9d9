import pytest
from hypothesis import given
from hypothesis import strategies as st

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


@given(st.permutations("abcdef"), st.integers(0, 6), st.sampled_from(["May 2026", "January 2026"]))
def test_the_file_is_the_same_in_whatever_order_a_months_entries_arrive(order, split, date):
    decisions = [decision(f"{letter}-rule", date) for letter in order]
    in_two_saves = added(added(SMALL_DIARY, *decisions[:split]), *decisions[split:])
    at_once = added(SMALL_DIARY, *sorted(decisions, key=lambda each: each["slug"]))
    assert in_two_saves == at_once


def test_a_new_month_goes_on_top_and_an_old_one_stays_together():
    texts = added(SMALL_DIARY, decision("z-new"), decision("z-old", "January 2026"))
    assert slugs(texts) == ["z-new", "money-in-cents", "one-database", "z-old"]


def test_placing_keeps_crlf():
    crlf = {name: text.replace("\n", "\r\n") for name, text in SMALL_DIARY.items()}
    new = [decision("a-rule", "January 2026"), decision("z-rule", "January 2026")]
    expected = added(SMALL_DIARY, *new)[DECISIONS].replace("\n", "\r\n")
    assert added(crlf, *new)[DECISIONS] == expected


def test_in_hybrid_mode_two_branches_merge_without_the_driver(tmp_path):
    repo = Repo.with_diary(tmp_path / "shop", "hybrid")
    for slug in ("a-rule", "z-rule"):
        repo.git("checkout", "-qb", slug, "main")
        repo.save(decisions=[decision(slug, "March 2026")])
        repo.commit()
    repo.git("merge", "a-rule")
    assert slugs({DECISIONS: repo.read(DECISIONS)})[:3] == ["a-rule", "money-in-cents", "z-rule"]
