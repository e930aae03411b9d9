import datetime
import re

import pytest

from tests.support import DIARY, Repo, context


def listed(text):
    return re.findall(r"(?m)^- ([a-z][\w-]+):", text)


@pytest.fixture
def busy(repo):
    entries = [
        {"slug": f"d{n}", "text": f"Decision {n} 😀. " * 12, "date": "June 2026"} for n in range(80)
    ]
    repo.save(decisions=[{"slug": "huge", "text": "Long. " * 3000}, *entries], state="Busy. " * 900)
    repo.commit()
    return repo


def test_a_small_diary_is_given_whole_and_in_order(repo):
    text = repo.run("brief").stdout
    age = (datetime.date.today() - datetime.date(2026, 3, 2)).days
    parts = [
        f"{age} days ago",
        "takes orders",
        "Split the cart",
        "Add coupons",
        "integer cents",
        "utcnow",
    ]
    assert sorted(parts, key=text.index) == parts
    assert "Left out: nothing" in text


@pytest.mark.parametrize("budget", [1, 150, 500, 2000, 100_000])
def test_the_budget_and_the_hosts_cap_hold(busy, budget):
    briefing = busy.data("brief", "--budget", budget)
    text = briefing["text"]
    assert len(text.encode("utf-16-le")) // 2 <= min(4 * budget, 10_000)
    assert text == busy.data("brief", "--budget", budget)["text"]
    assert "huge" not in listed(text)
    assert ("no-naive-datetimes" in text) == (budget > 1)
    for slug in (slug for slug in listed(text) if slug[1:].isdigit()):
        assert text.count(f"Decision {slug[1:]} 😀.") == 12
    assert briefing["left_out"]["decision"] >= 83 - len(listed(text))


def test_nearby_entries_come_first_then_this_branchs(busy):
    busy.save(decisions=[{"slug": "web", "text": "See `web/page.ts`.", "date": "May 2020"}])
    busy.write("web/page.ts", "")
    busy.commit()
    busy.git("checkout", "-qb", "topic")
    busy.save(decisions=[{"slug": "mine", "text": "From here.", "date": "May 2021"}])
    busy.commit()
    assert listed(busy.run("brief").stdout)[:2] == ["mine", "d0"]
    assert listed(busy.run("brief", cwd="web").stdout)[:3] == ["web", "mine", "d0"]
    busy.write("web/page.ts", "changed")
    assert listed(busy.run("brief").stdout)[:3] == ["web", "mine", "d0"]


def test_explain_covers_every_entry_and_history_stays_out(busy):
    busy.data("retire", "d0")
    briefing = busy.data("brief", "--explain")
    reasons = {item["name"]: (item["included"], item["reason"]) for item in briefing["items"]}
    assert {entry["slug"] for entry in busy.data("list")} <= set(reasons)
    assert (reasons["d0"], reasons["d1"]) == ((False, "retired"), (True, "by date"))
    assert "d0" not in listed(briefing["text"])


def test_the_hook_follows_the_recall_answer(tmp_path):
    def briefing(repo):
        return context(repo.hook("recall", "SessionStart", source="startup"))

    repo = Repo.with_diary(tmp_path / "a", recall="briefing")
    assert "money-in-cents" in briefing(repo)
    assert repo.hook("recall", "UserPromptSubmit", prompt="computing a due date") is None
    assert briefing(Repo.with_diary(tmp_path / "b", recall="off")) == ""
    assert briefing(Repo.create(tmp_path / "c")) == ""
    for name in DIARY:
        repo.write(name, "# Title\n\n<!-- memtoad:uninitialized -->\n")
    assert re.fullmatch(r".*/bootstrap.*", briefing(repo))
