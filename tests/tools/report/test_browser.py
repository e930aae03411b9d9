"""The page as a person meets it, in headless Chromium."""

import itertools

import pytest

from memtoad.diary.store import Diary
from memtoad.recall.search import Filter
from tests.support import DECISIONS, LESSONS

# The lowest ratio, as WCAG defines it, between any text and the nearest background behind it.
LOWEST_CONTRAST = """() => {
  const luminance = (colour) => {
    const [r, g, b] = colour.match(/\\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour.startsWith("rgba") ? background(element.parentElement) : colour;
  };
  return Math.min(...Array.from(document.querySelectorAll("body *"), (element) => {
    const ratio = luminance(getComputedStyle(element).color) / luminance(background(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def shown(page):
    return sorted(page.locator("article:not([hidden]) h3").all_text_contents())


@pytest.mark.parametrize(
    ("label", "value", "slugs"),
    [
        ("Search", "REFUND flóats", ["money-in-cents"]),
        ("Search", "(.*", []),
        ("Path", "./src/billing/due.py", ["no-naive-datetimes"]),
    ],
)
def test_typing_narrows_the_entries(repo, visit, label, value, slugs):
    page = visit(repo)
    page.get_by_label(label).fill(value)
    assert shown(page) == slugs


@pytest.mark.parametrize(
    ("label", "value", "slugs"),
    [
        ("Kind", "decision", ["money-in-cents", "one-database"]),
        ("Tag", "billing", ["no-naive-datetimes"]),
        ("Status", "enforced", ["no-naive-datetimes"]),
    ],
)
def test_choosing_narrows_the_entries(repo, visit, label, value, slugs):
    page = visit(repo)
    page.get_by_label(label).select_option(value)
    assert shown(page) == slugs


def test_clearing_the_filters_brings_every_entry_back(repo, visit):
    page = visit(repo)
    page.get_by_label("Search").fill("nothing has this")
    page.get_by_role("button", name="Clear the filters").click()
    page.get_by_text("3 of 3 shown").wait_for(timeout=5000)
    assert len(shown(page)) == 3


def test_the_path_filter_agrees_with_the_engine(repo, visit):
    patterns = [
        *("`src/**`", "`*.py`", "`/src`", "`build/`", "`src/*/b.py`", "`**/test_*.{py,js}`"),
        *("`src/**`, `!src/{gen,app}/`", "`!src/gen/`, `src/`", "`app/[id]/**`", "`?.[!a-o]y`"),
        *("`src/**/deep/*`", "`a\\*b`", "`[z-a`", f"`{'*a' * 30}b`"),
    ]
    for number, pattern in enumerate(patterns):
        repo.append(LESSONS, f"\n## glob-{number} (May 2026)\n\nA.\n\n**Applies to**: {pattern}\n")
    repo.append(LESSONS, "\n## cites (May 2026)\n\nSee gen/b.py, src/app/ and build/ too.\n")
    entries = Diary({LESSONS: repo.read(LESSONS)}).entries
    folders = ("", "src/", "src/gen/", "src/app/deep/", "x/build/", "app/[id]/")
    names = ("", "c.py", "test_a.js", "a*b", "a" * 60)
    page = visit(repo)
    for path in ["src/gen/b.py", *filter(None, map("".join, itertools.product(folders, names)))]:
        wanted = Filter(paths=[path, path.rstrip("/") + "/"])
        page.get_by_label("Path").fill(path)
        assert shown(page) == sorted(entry.slug for entry in entries if wanted.admits(entry)), path


def test_a_link_by_an_old_slug_reaches_an_entry_that_is_filtered_out(repo, visit):
    repo.append(DECISIONS, "\n## cites-it (May 2026)\n\nZebras need (→ money-in-cents).\n")
    repo.save(amend=[{"slug": "money-in-cents", "rename": "größe-in-cents"}])
    page = visit(repo, viewport={"width": 800, "height": 300})
    for words in ("zebras", "zebras need"):  # the second time, the address has the hash already
        page.get_by_label("Search").fill(words)
        assert shown(page) == ["cites-it"]
        page.locator("#entry-cites-it .prose a").click()
        assert 0 <= page.locator("article:target h3").bounding_box()["y"] < 300
        assert shown(page) == ["cites-it", "größe-in-cents"]


def test_a_sharp_s_is_linked_in_lower_case_and_found_in_capitals(repo, visit):
    repo.append(DECISIONS, "\n## Größe-zählt (May 2026)\n\nText.\n")
    page = visit(repo)
    page.get_by_label("Search").fill("GRÖSSE")
    assert page.locator("article:not([hidden])").get_attribute("id") == "entry-größe-zählt"


def test_slash_starts_a_search_and_is_then_an_ordinary_character(repo, visit):
    page = visit(repo)
    page.keyboard.type("/src/billing")
    assert page.get_by_label("Search").input_value() == "src/billing"


def test_the_first_tab_stop_skips_to_the_filters(repo, visit):
    page = visit(repo)
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("id") == "words"


def test_without_script_the_entries_show_and_the_filters_do_not(repo, visit):
    page = visit(repo, java_script_enabled=False)
    page.get_by_role("link", name="All entries").click()
    assert page.get_by_text("Floats drifted").is_visible()
    assert not page.get_by_label("Search").is_visible()


def test_hostile_text_neither_runs_nor_breaks_the_search_even_without_the_policy(hostile, visit):
    page = visit(hostile, bypass_csp=True)
    page.get_by_label("Search").fill("refund")
    assert page.evaluate("window.ran") is None
    assert shown(page) == ["money-in-cents"]


def test_a_phone_needs_no_sideways_scrolling(hostile, visit):
    page = visit(hostile, viewport={"width": 360, "height": 10_000})
    widest = "Math.max(...Array.from(document.querySelectorAll('article'), (a) => a.scrollWidth))"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(widest) <= 360  # an entry would clip what sticks out


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(hostile, visit, scheme):
    assert visit(hostile, color_scheme=scheme).evaluate(LOWEST_CONTRAST) >= 4.5
