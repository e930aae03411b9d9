"""A diary with more names than a short briefing holds."""

import json
import random
import re

import pytest

from memtoad.project import CONFIG, Project
from memtoad.recall.briefing.compose import Request, brief
from memtoad.recall.briefing.delivery import name_pages
from memtoad.recall.briefing.room import parts_for, size
from tests.support import HOOK, LESSONS, Repo, context


def grow(shop, count, topic="parcel", area=lambda number: ""):
    slugs = [f"{topic}-goes-by-rail-between-our-depots-{number:05}" for number in range(count)]
    text = ""
    for number, slug in enumerate(slugs):
        applies = f"\n\n**Applies to**: `{area(number)}`" if area(number) else ""
        text += f"\n## {slug} (January 2026)\n\nGo by rail.{applies}\n"
    shop.append(LESSONS, text)
    return slugs


def briefing(shop, **options):
    return brief(Project.at(str(shop.root)), Request(str(shop.root), **options))


def missing(slugs, text):
    return sorted(set(slugs) - set(re.findall(r"[\w-]+", text)))


def parts(repo, event="SessionStart", **fields):
    """Return what each of Claude Code's hooks gives."""
    payload = json.dumps({"hook_event_name": event, "cwd": str(repo.root), **fields})
    replies = [repo.call([*HOOK, str(part)], payload).stdout for part in range(7)]
    return [context(json.loads(reply or "{}")) for reply in replies]


def test_a_thousand_entries_are_all_named_by_area(shop):
    slugs = grow(shop, 1000, area=lambda number: ["", "src/web/*.ts", "src/api/**"][number % 3])
    text = briefing(shop).text
    assert (missing(slugs, text), "Left out: nothing" in text) == ([], True)
    assert missing(slugs[1::3], re.search(r"(?m)^- src/web/: .*", text)[0]) == []


def test_past_the_ceiling_entries_without_paths_stay_and_the_others_are_counted(shop):
    anywhere = grow(shop, 300, "letter")
    grow(shop, 3000, area=lambda number: f"src/part{number % 3}/**")
    text = briefing(shop).text
    assert (missing(anywhere, text), size(text) <= 60_000) == ([], True)
    assert "- src/part1/: (1000 in all)" in text


@pytest.mark.parametrize("applies_to", [[], ["src/**"]])
@pytest.mark.parametrize("slug", ["zip-files-are-checked", "archives-are-checked"])
def test_the_newest_entry_is_never_left_out(tmp_path, applies_to, slug):
    shop = Repo.with_diary(tmp_path, "hybrid", briefing_limit=6000)
    grow(shop, 400)
    lesson = {"slug": slug, "rule": "Check it.", "applies_to": applies_to, "date": "January 2026"}
    shop.save(lessons=[lesson])
    told = briefing(shop)
    assert slug in told.text
    assert told.left_out["decision"] or told.left_out["lesson"]


@pytest.mark.parametrize("seed", range(10))
def test_any_diary_keeps_any_limit_and_its_pages_hold_every_name(shop, seed):
    chance = random.Random(seed)
    limit = chance.choice([2000, 9800, 9801, 14_000, chance.randrange(2000, 60_000), 60_000])
    shop.write(CONFIG, json.dumps({"briefing_limit": limit}))
    folders = chance.choice([1, 30, 900])

    def area(number):
        return "" if number % 4 == 0 else f"src/😀{number % folders}/{'deep/' * (number % 30)}**"

    grow(shop, chance.choice([150, 400, 1200, 2000]), "x" * chance.randrange(1, 90), area)
    whole = briefing(shop)
    project = Project.at(str(shop.root))
    pages = name_pages(project)[: parts_for(limit) - 1]
    pages.append(briefing(shop, in_parts=True).text)
    assert (size(whole.text) <= limit, "Raise --budget" in whole.text) == (True, False)
    assert max(map(size, pages)) < 10_000
    assert missing(whole.named, "\n".join(pages)) == []


def test_claude_codes_hooks_give_every_name_once_in_a_context(repo):
    slugs = grow(repo, 1000)
    for event in ("SessionStart", "SubagentStart"):
        told = "\n".join(parts(repo, event, session_id=event))
        assert (missing(slugs, told), told.count(slugs[-1])) == ([], 1)
    assert parts(repo, session_id="SessionStart", source="resume") == [""] * 7
    assert missing(slugs, "\n".join(parts(repo, session_id="SessionStart", source="compact"))) == []


def test_the_pages_follow_the_diary(repo):
    grow(repo, 300)
    parts(repo)
    slugs = grow(repo, 300, "letter")
    assert missing(slugs, "\n".join(parts(repo))) == []


def test_a_small_diary_comes_through_one_hook(repo):
    assert list(map(bool, parts(repo))) == [True] + [False] * 6
