from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.diary.write.report import Report
from memtoad.diary.write.save import edited_texts
from tests.support import DECISIONS, SMALL_DIARY, Repo


def decision(slug, date="May 2026"):
    return {"slug": slug, "text": f"About {slug}.", "date": date}


def added(texts, *decisions):
    return texts | edited_texts(texts, {"decisions": list(decisions)}, "", Report(), by_slug=True)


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
