import pytest

from tests.engine.diary.saving import refusal, saved
from tests.support import SESSION


def with_items(items):
    return {SESSION: f"# Session\n\n## Open Items\n\n{items}\n"}


def items_after(items, **batch):
    return saved(with_items(items), **batch).texts[SESSION].partition("Items\n\n")[2].rstrip()


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("pay", "1. Pay the rent.\n2. Sleep."),
        ("the RENT", "1. Pay.\n2. Sleep."),
        ("1", "1. Pay the rent.\n2. Sleep."),
        ("3", "1. Pay.\n2. Pay the rent."),
    ],
)
def test_an_item_is_closed_by_its_text_some_words_or_its_number(name, left):
    assert items_after("1. Pay.\n2. Pay the rent.\n3. Sleep.", close_items=[name]) == left


@pytest.mark.parametrize("name", ["0", "3", "coup", "."])
def test_a_name_that_fits_no_item_closes_none(name):
    assert saved(close_items=[name, "2"]).outcomes == ["skipped", "updated"]


def test_words_that_fit_two_items_are_refused():
    assert refusal(with_items("- Pay rent.\n- Pay tax."), close_items=["pay"]).code == "ambiguous"


@pytest.mark.parametrize("items", ["1. A.\n1. B.", "1. A.\n5. B."])
def test_a_number_is_refused_where_the_list_shows_another(items):
    assert refusal(with_items(items), close_items=["2"]).code == "ambiguous"


def test_closing_the_last_item_of_a_group_keeps_the_groups_apart():
    left = items_after("1. A.\n2. B.\n3. C.\n\n### Later\n\n1. D.", close_items=["c"])
    assert left == "1. A.\n2. B.\n\n### Later\n\n1. D."


@pytest.mark.parametrize(
    ("old", "new"),
    [("* A.", "* B.\n* C."), ("9) A.", "10) B.\n11) C."), ("Prose.", "\n1. B.\n2. C.")],
)
def test_new_items_continue_the_list_in_its_style(old, new):
    assert items_after(old, open_items=["B.", "C.", "c"]) == f"{old}\n{new}"


def test_an_item_can_be_closed_and_opened_again_in_one_batch():
    assert items_after("1. A.\n2. B.", close_items=["a"], open_items=["A."]) == "1. B.\n2. A."
