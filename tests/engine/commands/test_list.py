import re

from tests.support import LESSONS


def test_names_lists_the_active_entries_and_explains_an_id(repo):
    repo.append(LESSONS, "\n## l-7 (May 2026)\n\nKeep tanks cold.\n")
    repo.data("retire", "one-database")
    names = repo.run("list", "--names").stdout.splitlines()
    assert names == ["money-in-cents", "no-naive-datetimes", "l-7 (Keep tanks cold.)"]


def test_details_give_the_fields_and_count_the_missing_when_lines(repo):
    repo.data("retire", "one-database")
    assert repo.run("list", "--details").stdout.splitlines() == [
        "money-in-cents (decision, March 2026)",
        "  Amounts are stored as integer cents.",
        "no-naive-datetimes (lesson, February 2026)",
        "  Never call `datetime.utcnow()` in billing code.",
        "  When: adding a timestamp, computing a due date",
        "  Applies to: `src/billing/**`",
        "  Forbid: `\\butcnow\\(`",
        "  Tags: billing, time",
        "2 active entries in all, 1 without a When line.",
    ]


def test_pages_of_details_fit_a_tools_output_and_hold_each_entry_once(repo):
    slugs = [f"rule-{number}" for number in range(120)]
    repo.write(LESSONS, "".join(f"## {slug}\n\n{'Long. ' * 200}\n\n" for slug in slugs))
    pages = [repo.run("list", "--kind", "lesson", "--details", page).stdout for page in "12"]
    assert max(map(len, pages)) < 30_000
    assert pages[0].endswith("Go on with --details 2.\n")
    assert re.findall(r"(?m)^rule-\d+", "".join(pages)) == slugs


def test_a_page_past_the_last_is_refused(repo):
    assert "The last is 1" in repo.error("list", "--details", "2")["message"]
