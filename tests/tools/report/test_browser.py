"""The page as a person meets it, in headless Chromium."""

import itertools

import pytest

from memtoad.diary.store import Diary
from memtoad.recall.search import Filter
from tests.support import DECISIONS, LESSONS, SESSION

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
    return sorted(page.locator("#results h3").all_text_contents())


@pytest.mark.parametrize(
    ("label", "value", "slugs"),
    [
        ("Search", "REFUND flóats", ["money-in-cents"]),
        ("Search", "(.*", []),
        ("Path", "./src/billing/due.py", ["no-naive-datetimes"]),
        ("Search", "deCISION redis", ["one-database"]),
        ("Search", "applies", []),
        ("Search", "coupons", ["note", "open item"]),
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


def test_a_search_goes_by_the_beginnings_of_words_and_by_phrases(repo, visit):
    texts = {
        "a": "CI is red. Don\u2019t re-run it.",
        "b": "A precise circle, so don't\nrun it.",
        "c": "请使用Redis缓存数据 ภาษาไทย",
        "d": "Café `max_retries` C++ שָׁלוֹם والتخزين",
    }
    repo.write(SESSION, "")
    repo.write(LESSONS, "")
    repo.write(DECISIONS, "".join(f"## {slug} (May 2026)\n\n{texts[slug]}\n\n" for slug in texts))
    page = visit(repo)
    expected = {
        **{"ci": "ab", '"ci"': "a", '"ci': "ab", "cise": "", '""': "abcd", "red ci": "a"},
        **{"don't": "ab", "don\u2019t": "ab", '"don\'t run"': "b", "“re run”": "a", '"red ci"': ""},
        **{"缓存": "c", "redis": "c", '"redis"': "c", "ไทย": "c", "שלום": "d", "تخزين": "d"},
        **{"cafe": "d", "retries": "d", "c++": "d", "\\ [ $": ""},
    }
    for typed, slugs in expected.items():
        page.get_by_label("Search").fill(typed)
        assert "".join(shown(page)) == slugs, typed


def test_an_entry_that_is_named_so_comes_first(repo, visit):
    repo.append(DECISIONS, "\n## refunds-wait (January 2020)\n\nText.\n")
    names = visit(repo, "#entries?q=refund").locator("#results h3").all_text_contents()
    assert names == ["refunds-wait", "money-in-cents"]


def test_an_open_item_that_is_found_names_its_group(repo, visit):
    repo.append(SESSION, "\n**Deferred:**\n\n- Sell zebras.\n")
    found = visit(repo, "#entries?q=zebra").locator("#results").inner_text()
    assert found.split() == ["Open", "item", "Deferred", "Sell", "zebras."]


@pytest.mark.parametrize(
    ("way_out", "count"), [("Search without the filters", 1), ("Show all entries", 3)]
)
def test_an_empty_result_says_so_and_has_ways_out(repo, visit, way_out, count):
    page = visit(repo, "#entries?q=floats&kind=lesson")
    assert page.get_by_text("Nothing matches").is_visible()
    page.get_by_role("link", name=way_out).click()
    assert len(shown(page)) == count
    assert not page.get_by_text("Nothing matches").is_visible()


def test_a_bare_name_finds_the_rules_of_the_files_that_have_it(repo, visit):
    repo.append(LESSONS, "\n## wide (May 2026)\n\nA.\n\n**Applies to**: `src/**`, `!src/gen/`\n")
    for file in ("src/billing/Fällig.py", "src/gen/made.py", "docs/due.py"):
        repo.write(file, "")
    page = visit(repo)
    expected = {"fällig.py": ["no-naive-datetimes", "wide"], "app.py": ["wide"], "made.py": []}
    for name, slugs in {**expected, "due.py": []}.items():
        page.get_by_label("Path").fill(name)
        assert shown(page) == slugs, name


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


@pytest.mark.parametrize("slug", ["größe-in-cents", "Größe-in-Cents", "money-in-cents"])
def test_a_link_from_outside_shows_its_entry_even_by_an_old_slug(repo, visit, slug):
    repo.save(amend=[{"slug": "money-in-cents", "rename": "größe-in-cents"}])
    page = visit(repo, f"#entry-{slug}")
    assert page.locator("article:visible h3").all_text_contents() == ["größe-in-cents"]


@pytest.mark.parametrize("slug", ["integer-cents", "integer-%e0%a4"])
def test_a_link_to_an_unknown_entry_says_so(repo, visit, slug):
    page = visit(repo, f"#entry-{slug}")
    assert page.get_by_text(f"no entry named {slug}").is_visible()
    page.get_by_role("link", name="Search for its words").click()
    assert page.get_by_label("Search").input_value() == slug.replace("-", " ")


def test_a_long_entry_is_cut_in_a_list_and_whole_by_itself(repo, visit):
    repo.append(DECISIONS, "\n## long (May 2026)\n\n" + "Some words.\n\n" * 200 + "Zebras.\n")
    page = visit(repo, "#entries?q=zebras")
    assert not page.get_by_text("Zebras.").is_visible()
    page.get_by_role("link", name="Read the whole entry").click()
    assert page.get_by_text("Zebras.").is_visible()


def test_a_sharp_s_is_linked_in_lower_case_and_found_in_capitals(repo, visit):
    repo.append(DECISIONS, "\n## Größe-zählt (May 2026)\n\nText.\n")
    page = visit(repo)
    page.get_by_label("Search").fill("GRÖSSE")
    assert page.locator("#results h3 a").get_attribute("href") == "#entry-größe-zählt"


def test_slash_starts_a_search_and_is_then_an_ordinary_character(repo, visit):
    page = visit(repo, "")
    page.keyboard.type("/src/billing")
    assert page.get_by_label("Search").input_value() == "src/billing"


def test_the_first_tab_stop_skips_to_the_filters(repo, visit):
    page = visit(repo, "")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.locator(":focus").get_attribute("id") == "kind"


def test_without_script_the_entries_show_and_the_filters_do_not(repo, visit):
    page = visit(repo, "", java_script_enabled=False)
    page.get_by_role("link", name="All entries").click()
    assert page.get_by_text("Floats drifted").is_visible()
    assert page.get_by_text("The shop takes orders").is_visible()
    assert page.locator(":is(input, select, a[href*='?']):visible").count() == 0


def test_hostile_text_neither_runs_nor_breaks_the_search_even_without_the_policy(hostile, visit):
    page = visit(hostile, bypass_csp=True)
    page.get_by_label("Search").fill("refund")
    assert page.evaluate("window.ran") is None
    assert shown(page) == ["money-in-cents"]


@pytest.mark.parametrize("fragment", ["", "#entries", "#entries?q=script", f"#entry-{'x' * 200}"])
def test_a_phone_needs_no_sideways_scrolling(hostile, visit, fragment):
    page = visit(hostile, fragment, viewport={"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(hostile, visit, scheme):
    assert visit(hostile, color_scheme=scheme).evaluate(LOWEST_CONTRAST) >= 4.5
