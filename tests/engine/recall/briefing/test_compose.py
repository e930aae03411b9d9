import datetime
import random
import re

import pytest

from memtoad.project import Project
from memtoad.recall.advertised import command_for
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.briefing.room import size
from memtoad.recall.briefing.wording import age
from memtoad.text.dates import Date
from tests.support import DECISIONS, DIARY, LESSONS, SESSION, Repo


def listed(text):
    return re.findall(r"(?m)^- ([a-z][\w-]+):", text)


def briefing(folder, cwd="", **options):
    return brief(Project.at(str(folder.root)), Request(str(folder / cwd), **options))


def decide(folder, slug, text, labels="June 2026"):
    folder.append(DECISIONS, f"\n## {slug} ({labels})\n\n{text}\n")


def decide_many(folder, count, topic="parcel", text="Parcels go by rail. " * 4):
    slugs = [f"{topic}-rule-about-depots-{number:03}" for number in range(count)]
    folder.append(DECISIONS, "".join(f"\n## {slug} (June 2026)\n\n{text}\n" for slug in slugs))
    return slugs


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


@pytest.mark.parametrize("budget", [1, 150, 500, 2000, 2600])
def test_the_budget_holds(busy, budget):
    text = briefing(busy, budget=budget).text
    assert len(text.encode("utf-16-le")) // 2 <= 4 * budget


@pytest.mark.parametrize("budget", [200, 500, 2000])
def test_decisions_crowd_out_neither_the_state_nor_a_lesson(busy, budget):
    text = briefing(busy, budget=budget).text
    assert ("Busy." in text, "no-naive-datetimes" in text) == (True, True)


def test_a_statement_is_whole_or_absent(shop):
    decide(shop, "very-long-rule", "Long. " * 3000)
    text = briefing(shop).text
    assert ("very-long-rule" in text, "Long." in text) == (True, False)


def test_the_agent_is_told_how_to_open_entries(shop, project):
    assert f"`{command_for(project)} show NAME" in briefing(shop).text


def test_200_entries_are_all_named_under_the_hosts_cap(shop):
    shop.write(SESSION, shop.read(SESSION).replace("The shop takes orders.", "Busy. " * 900))
    slugs = decide_many(shop, 200)
    text = briefing(shop).text
    assert ([slug for slug in slugs if slug not in text], size(text) < 10_000) == ([], True)


def test_statements_do_not_make_the_room_grow(shop):
    decide_many(shop, 100)
    text = briefing(shop).text
    assert (len(listed(text)) > 10, size(text) <= 8000) == (True, True)


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("D-014 — DuckDB, not Postgres", "D-014 (DuckDB, not Postgres)"),
        ("d-15", "d-15 (Reports run nightly.)"),
    ],
)
def test_a_slug_that_says_little_gets_a_hint(shop, heading, name):
    decide(shop, heading, "Reports run nightly.\n\n**Why**: Load.", "May 2020")
    decide_many(shop, 200)
    assert name in briefing(shop).text


@pytest.mark.parametrize("count", [0, 250, 700])
def test_the_oldest_rule_is_in_full_when_pinned(shop, count):
    decide(shop, "stay-offline", "No network.\n\n**Why**: Ships.\n\n**Pinned**: yes", "May 2001")
    decide_many(shop, count)
    assert "## Pinned\n- stay-offline: No network.\n  Why: Ships." in briefing(shop).text


def test_too_many_pins_push_out_no_name_and_say_so(shop):
    slugs = decide_many(shop, 200)
    slugs += decide_many(shop, 40, "pin", f"{'Rule. ' * 50}\n\n**Why**: So.\n\n**Pinned**: yes")
    text = briefing(shop).text
    assert [slug for slug in slugs if slug not in text] == []
    assert "Not all pinned entries fit" in text


@pytest.mark.parametrize("seed", range(8))
def test_any_diary_keeps_any_budget(shop, seed):
    chance = random.Random(seed)
    shop.append(SESSION, "".join(f"- {'😀 ' * chance.randrange(300)}x\n" for _ in range(9)))
    for number in range(chance.randrange(400)):
        pin = "\n\n**Pinned**: yes" if chance.random() < 0.05 else ""
        decide(shop, f"rule-of-thumb-{number}", f"{'😀 ' * chance.randrange(200)}x{pin}")
    for budget in [None, *chance.sample(range(200, 3000), 10)]:
        text = briefing(shop, budget=budget).text
        assert size(text) <= 4 * (budget or 15_000)
        assert "Raise --budget" not in text


@pytest.mark.parametrize("name", [SESSION, DECISIONS, LESSONS])
def test_the_arc_is_shown_from_any_file(shop, name):
    shop.append(name, "\n## Arc\n\nFrom a stall to a chain.\n")
    assert "## Arc\nFrom a stall to a chain." in briefing(shop).text


def test_the_age_is_the_states_and_not_the_files(shop):
    day = datetime.date.today() - datetime.timedelta(5)
    shop.write(SESSION, shop.read(SESSION).replace("Current State", f"Current State ({day})"))
    assert "state (updated 5 days ago)" in briefing(shop).text


def test_a_fresh_hybrid_clone_gets_the_entries_and_hears_why_there_is_no_state(tmp_path):
    clone = Repo.with_diary(tmp_path, "hybrid")
    (clone / SESSION).unlink()
    text = briefing(clone).text
    assert ("money-in-cents" in text, "has none yet" in text) == (True, True)


@pytest.mark.parametrize(
    ("starters", "words"), [(DIARY, "diary is empty"), ([DECISIONS, LESSONS], "been shared yet")]
)
def test_the_advice_on_a_hybrid_diary_without_entries_fits(tmp_path, starters, words):
    clone = Repo.with_diary(tmp_path, "hybrid")
    (clone / SESSION).unlink()
    for name in starters:
        clone.write(name, "# Title\n\n<!-- memtoad:uninitialized -->\n")
    assert words in briefing(clone).text


def test_nearby_entries_come_first_then_this_branchs(repo):
    decide(repo, "web", "See `web/page.ts`.", "May 2020")
    repo.commit()
    repo.git("checkout", "-qb", "topic")
    decide(repo, "mine", "From here.", "May 2021")
    assert listed(briefing(repo, "web").text)[:3] == ["web", "mine", "money-in-cents"]


def test_this_branchs_note_outranks_other_branches_notes_about_nearby_files(repo):
    repo.git("checkout", "-qb", "topic")
    repo.save(note="Coupons wait for finance.")
    others = [{"text": f"Step {number} of web/page.ts.", "branch": "other"} for number in range(3)]
    repo.save(notes=others)
    assert "Coupons wait" in briefing(repo, "web").text


def test_an_open_item_about_this_folder_comes_first(shop):
    shop.append(SESSION, "3. Tidy web/page.ts.\n")
    assert "## Open items\n3. Tidy" in briefing(shop, "web").text


def test_history_stays_out(shop):
    decide(shop, "gone", "A rule.", "June 2026; retired July 2026: no need")
    assert "gone" not in briefing(shop).text


def test_the_explanation_covers_every_entry(shop):
    slugs = decide_many(shop, 700)
    decide(shop, "gone", "A rule.", "June 2026; retired July 2026: no need")
    reasons = {verdict.name: verdict.reason for verdict in briefing(shop, explain=True).verdicts}
    assert [reasons[slug] for slug in (slugs[-1], "gone")] == ["in the list of names", "retired"]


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
    [("The shop takes orders.", 2400), ("Split the cart", 720), ("Remove the old cart.", 600)],
)
def test_a_long_state_note_or_open_item_is_cut_to_its_share(shop, text, share):
    shop.write(SESSION, shop.read(SESSION).replace(text, "x" * 3000))
    [kept] = re.findall(r"x+… \(cut\)", briefing(shop).text)
    assert len(kept) == share


def test_the_explanation_counts_the_older_notes(shop):
    notes = "".join(f"- **2026-01-0{day}**: Older.\n" for day in range(1, 5))
    shop.write(SESSION, shop.read(SESSION).replace("\n## Open Items", f"{notes}\n## Open Items"))
    assert "2 more" in [verdict.name for verdict in briefing(shop, explain=True).verdicts]
