"""Finding one's way, and the way back, among a thousand entries."""

import pytest

from tests.support import DECISIONS, LESSONS

COUNT = 500  # of each kind
FOLDERS = ("api", "billing", "jobs", "web")
TOPICS = ("cache", "queue", "login", "export", "clock")
VIEW = """() => ({
  address: location.hash,
  fields: Array.from(document.querySelectorAll("input, select"), (field) => field.value),
  names: Array.from(document.querySelectorAll("#results h3"), (name) => name.textContent),
})"""


@pytest.fixture
def large(repo):
    """Each lesson has a path and a tag, and refers to a decision, which has neither."""
    decisions = []
    lessons = []
    for n in range(COUNT):
        topic = TOPICS[n % len(TOPICS)]
        decisions.append(f"## {topic}-choice-{n} (May 2026)\n\n{'Some words. ' * (n % 40 + 1)}\n\n")
        lessons.append(
            f"## lesson-{n} (May 2026)\n\n**Rule**: Mind the {topic} (→ {topic}-choice-{n}).\n\n"
            f"**Applies to**: `src/{FOLDERS[n % len(FOLDERS)]}/**`\n\n**Tags**: c++ & {n % 2}\n\n"
        )
    repo.write(DECISIONS, "".join(decisions))
    repo.write(LESSONS, "".join(lessons))
    return repo


def follow(page, link):
    """Click a link that is far down the page, and return the view and the place that it left."""
    link.scroll_into_view_if_needed()
    left = place(page)
    assert left[1] > 0
    link.click()
    return left


def place(page):
    return page.evaluate(VIEW), page.evaluate("scrollY")


def assert_returns(page, move, left):
    move()
    for _ in range(300):  # the browser scrolls a few frames after it has arrived
        if place(page) == left:
            return
        page.evaluate("new Promise(requestAnimationFrame)")
    assert place(page) == left


def test_back_forward_and_a_reload_restore_the_filters_and_the_place(large, visit):
    page = visit(large, "")
    page.get_by_label("Search").press_sequentially("queue")
    page.get_by_label("Kind").select_option("lesson")
    page.get_by_role("link", name="Next").click()
    assert page.get_by_role("status").inner_text() == "100 of 1000 entries, page 2 of 4"
    results = follow(page, page.locator("#results .prose a").nth(20))
    entry = place(page)
    assert (entry[0]["names"], entry[1]) == (["queue-choice-226"], 0)
    assert_returns(page, page.go_back, results)
    assert_returns(page, page.go_forward, entry)
    assert_returns(page, page.go_back, results)
    assert_returns(page, page.reload, results)


@pytest.mark.parametrize(
    ("fragment", "links"),
    [("#entries?page=all", "#results dd a"), ("#entries", "#next"), ("", ".browse a")],
)
def test_back_returns_to_a_place_far_down(large, visit, fragment, links):
    page = visit(large, fragment, viewport={"width": 800, "height": 400})
    left = follow(page, page.locator(links).last)
    assert page.evaluate("scrollY") == 0
    assert_returns(page, page.go_back, left)


def test_back_returns_to_a_place_within_a_long_entry(large, visit):
    large.append(DECISIONS, "## long (May 2026)\n\n" + "Text.\n\n" * 99 + "See (→ lesson-7).\n")
    page = visit(large, "#entry-long")
    assert_returns(page, page.go_back, follow(page, page.locator("#results .prose a")))


def test_back_undoes_a_filter_and_then_a_whole_word(large, visit):
    page = visit(large)
    start = place(page)
    page.get_by_label("Search").press_sequentially("login")
    searched = place(page)
    page.get_by_label("Area").select_option("src/web/")
    assert page.get_by_role("status").inner_text() == "25 of 1000 entries"
    assert_returns(page, page.go_back, searched)
    assert_returns(page, page.go_back, start)


def test_a_shared_address_gives_the_same_view(large, visit):
    page = visit(large)
    page.get_by_label("Search").fill('"the clock"')
    page.get_by_label("Tag").select_option("c++ & 1")
    page.get_by_label("Path").fill("src/billing/a #1.py")
    view = page.evaluate(VIEW)
    assert view["names"] == [f"lesson-{n}" for n in range(9, COUNT, 20)]
    assert visit(large, view["address"]).evaluate(VIEW) == view


def test_areas_tags_and_words_lead_to_their_entries(large, visit):
    page = visit(large, "")
    for name, count in {
        "src/jobs/ 125": 125,
        "Any file": 500,
        "c++ & 0": 250,
        "export": 200,
    }.items():
        page.get_by_role("link", name="Browse").click()
        page.locator(".browse").get_by_role("link", name=name).click()
        assert page.get_by_role("status").inner_text().startswith(f"{count} of 1000 entries")


def test_the_pages_hold_each_result_once(large, visit):
    page = visit(large, "#entries?q=cache&kind=lesson&page=99")
    names = page.evaluate(VIEW)["names"]
    while page.locator("#previous").is_visible():
        page.locator("#previous").click()
        names = page.evaluate(VIEW)["names"] + names
    assert names == [f"lesson-{n}" for n in range(0, COUNT, 5)]


def test_a_link_to_a_section_of_the_overview_scrolls_there(large, visit):
    page = visit(large, viewport={"width": 800, "height": 300})
    page.get_by_role("link", name="Browse").click()
    assert 0 <= page.locator(".browse").bounding_box()["y"] < 50
