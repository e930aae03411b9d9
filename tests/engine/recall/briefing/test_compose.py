import datetime
import re

import pytest

from memtoad.project import Project
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.briefing.wording import age
from memtoad.text.dates import Date
from tests.support import DECISIONS, LESSONS, SESSION


def listed(text):
    return re.findall(r"(?m)^- ([a-z][\w-]+):", text)


def briefing(folder, cwd="", **options):
    return brief(Project.at(str(folder.root)), Request(str(folder / cwd), **options))


def decide(folder, slug, text, labels="June 2026"):
    folder.append(DECISIONS, f"\n## {slug} ({labels})\n\n{text}\n")


@pytest.fixture
def busy(shop):
    decide(shop, "huge", "Long. " * 3000)
    for number in range(80):
        decide(shop, f"d{number}", f"Decision {number} 😀. " * 12)
    shop.write(SESSION, shop.read(SESSION).replace("The shop takes orders.", "Busy. " * 900))
    return shop


def test_a_small_diary_is_given_whole_and_in_order(shop):
    parts = ["takes orders", "Split the cart", "1. Add coupons", "cents", "utcnow", "out: nothing"]
    assert sorted(parts, key=briefing(shop).text.index) == parts


@pytest.mark.parametrize("budget", [1, 150, 500, 2000, 100_000])
def test_the_budget_and_the_hosts_cap_hold(busy, budget):
    text = briefing(busy, budget=budget).text
    assert len(text.encode("utf-16-le")) // 2 <= min(4 * budget, 10_000)


@pytest.mark.parametrize("budget", [150, 500, 2000])
def test_decisions_do_not_crowd_out_a_lesson(busy, budget):
    assert "no-naive-datetimes" in listed(briefing(busy, budget=budget).text)


def test_an_entry_is_whole_or_absent(busy):
    text = briefing(busy).text
    assert ("Long." in text, text.count("😀")) == (False, 12 * text.count("\n- d"))


def test_what_is_left_out_is_counted(busy):
    text = briefing(busy).text
    decisions = len(listed(text)) - 1
    assert f"Left out: {83 - decisions} decisions." in text


def test_nearby_entries_come_first_then_this_branchs(repo):
    decide(repo, "web", "See `web/page.ts`.", "May 2020")
    repo.commit()
    repo.git("checkout", "-qb", "topic")
    decide(repo, "mine", "From here.", "May 2021")
    assert listed(briefing(repo, "web").text)[:3] == ["web", "mine", "money-in-cents"]


def test_an_open_item_about_this_folder_comes_first(shop):
    shop.append(SESSION, "3. Tidy web/page.ts.\n")
    assert "## Open items\n3. Tidy" in briefing(shop, "web").text


def test_history_stays_out(shop):
    decide(shop, "gone", "A rule.", "June 2026; retired July 2026: no need")
    assert "gone" not in briefing(shop).text


def test_the_explanation_covers_every_entry(busy):
    decide(busy, "gone", "A rule.", "June 2026; retired July 2026: no need")
    reasons = {verdict.name: verdict.reason for verdict in briefing(busy, explain=True).verdicts}
    assert [reasons[slug] for slug in ("d0", "huge", "one-database", "gone")] == [
        "by date",
        "by date; no room was left",
        "older than those that were weighed",
        "retired",
    ]


def test_conflict_markers_are_mentioned(shop):
    shop.append(LESSONS, "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    assert "conflict markers" in briefing(shop).text


@pytest.mark.parametrize(("days", "words"), [(0, "today"), (1, "1 day ago"), (2, "2 days ago")])
def test_the_states_age_is_given_in_days(days, words):
    assert age(Date.of(datetime.date.today() - datetime.timedelta(days))) == f"updated {words}"


def test_a_full_briefing_wastes_less_room_than_an_entry_takes(busy):
    assert len(briefing(busy).text.encode("utf-16-le")) // 2 > 8000 - 250


@pytest.mark.parametrize(
    ("text", "share"),
    [("The shop takes orders.", 2400), ("Split the cart", 640), ("Remove the old cart.", 400)],
)
def test_a_long_state_note_or_open_item_is_cut_to_its_share(shop, text, share):
    shop.write(SESSION, shop.read(SESSION).replace(text, "x" * 3000))
    [kept] = re.findall(r"x+… \(cut\)", briefing(shop).text)
    assert len(kept) == share - 1


def test_the_explanation_counts_the_older_notes(shop):
    notes = "".join(f"- **2026-01-0{day}**: Older.\n" for day in range(1, 5))
    shop.write(SESSION, shop.read(SESSION).replace("\n## Open Items", f"{notes}\n## Open Items"))
    assert "2 more" in [verdict.name for verdict in briefing(shop, explain=True).verdicts]
