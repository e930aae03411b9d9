import pytest

from tests.support import LESSONS

RULE = "Round in `src/tax.py`."
MARKED = ["`src/tax.py` no longer exists"]


def test_an_entry_written_after_the_deletion_is_not_marked(shop):
    shop.change("rm src/tax.py")
    shop.record(RULE)
    assert shop.marks() == []


def test_an_entry_committed_with_the_deletion_is_not_marked(shop):
    shop.learn(RULE)
    shop.change("rm src/tax.py")
    assert shop.marks() == []


def test_a_planned_file_that_came_and_went_is_not_marked(shop):
    shop.record("Rates will go in `src/rates.py`.")
    shop.change("touch src/rates.py")
    shop.change("rm src/rates.py")
    assert shop.marks() == []


def test_a_citation_dates_from_the_edit_that_brought_it(shop):
    shop.record("Round half up.")
    shop.append(LESSONS, "See `src/rates.py`.\n")
    shop.change("touch src/rates.py")
    shop.change("rm src/rates.py")
    assert shop.marks() == ["`src/rates.py` no longer exists"]


def test_another_entry_with_the_same_line_lends_no_date(shop):
    shop.record(RULE, slug="older")
    shop.change("rm src/tax.py")
    shop.record("Round half up.")
    shop.append(LESSONS, f"{RULE}\n")
    shop.commit()
    assert shop.marks() == MARKED


@pytest.mark.parametrize(
    ("old", "new"),
    [("Round in", "Always round in"), ("round-tax-per-invoice", "rounding"), ("\n", "\r\n")],
)
def test_an_edit_that_keeps_the_citation_keeps_the_mark(shop, old, new):
    shop.record(RULE)
    shop.change("rm src/tax.py")
    shop.write(LESSONS, shop.read(LESSONS).replace(old, new))
    assert shop.marks() == MARKED
    shop.commit()
    assert shop.marks() == MARKED


def test_an_amend_that_renames_and_rewords_keeps_the_mark(shop):
    shop.record(RULE)
    shop.change("rm src/tax.py")
    change = {"rename": "tax-rounds-once", "text": "Always round in `src/tax.py`."}
    shop.save(amend=[{"slug": "round-tax-per-invoice", **change}])
    assert shop.marks() == MARKED
    shop.commit()
    assert shop.marks() == MARKED


def test_an_amend_that_corrects_the_citation_clears_the_mark(shop):
    shop.record(RULE)
    shop.change("mv src/tax.py src/vat.py")
    assert shop.marks()
    shop.save(amend=[{"slug": "round-tax-per-invoice", "text": "Round in `src/vat.py`."}])
    assert shop.marks() == []


def test_a_deletion_on_another_branch_counts_once_it_is_merged(shop):
    shop.change("git checkout -qb other && rm src/tax.py")
    shop.git("checkout", "-q", "main")
    shop.record(RULE)
    shop.git("merge", "-q", "other")
    assert shop.marks() == MARKED


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(("date", "expected"), [("February 2024", MARKED), ("April 2024", [])])
def test_an_imported_entry_goes_by_its_date(shop, committed, date, expected):
    shop.change("rm src/tax.py", day="2024-03-10")
    shop.learn(RULE, date=date)
    if committed:
        shop.commit()
    assert shop.marks() == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [(RULE, MARKED), ("Round once.\n\n**Why**: `src/tax.py` did it twice.", [])],
)
def test_a_private_entry_may_be_from_any_day_of_its_month(shop, body, expected):
    shop.change("echo /diary/ > .gitignore && rm src/tax.py", day="2024-03-10")
    shop.learn(body, date="March 2024")
    assert shop.marks() == expected
