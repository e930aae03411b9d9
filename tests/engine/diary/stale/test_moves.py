import pytest


@pytest.mark.parametrize(
    ("scripts", "fate"),
    [
        (["mv src/tax.py a.py", "mv a.py b.py"], "was renamed to `b.py`"),
        (["mkdir lib && mv src lib/"], "was renamed to `lib/src/tax.py`"),
        (["mv src/tax.py a.py", "rm a.py"], "no longer exists"),
        (
            ["mv src/tax.py a.py", "mv a.py src/tax.py", "mv src/tax.py b.py"],
            "was renamed to `b.py`",
        ),
        (
            ["mv src/tax.py a.py", "echo 1 > src/tax.py", "mv src/tax.py b.py"],
            "was renamed to `a.py`",
        ),
    ],
)
def test_a_file_is_followed_to_where_it_is_today(shop, scripts, fate):
    shop.record("Round in `src/tax.py`.")
    for script in scripts:
        shop.change(script)
    assert shop.marks() == [f"`src/tax.py` {fate}"]


@pytest.mark.parametrize("command", ["mv", "git mv"])
def test_a_move_is_named_before_it_is_committed(shop, command):
    shop.record("Round in `src/tax.py`.")
    shop.sh(f"{command} src/tax.py src/cart/")
    assert shop.marks() == ["`src/tax.py` was renamed to `src/cart/tax.py`"]


@pytest.mark.parametrize(
    ("script", "fate"),
    [
        ("mv src/cart src/basket", "was renamed to `src/basket`"),
        ("mkdir a b && mv src/cart/i* a && mv src/cart/c* b && rmdir src/cart", "no longer exists"),
    ],
)
def test_a_folder_went_where_most_of_its_files_did(shop, script, fate):
    shop.record("Count first.\n\n**Applies to**: `src/cart/**`")
    shop.change(script)
    assert shop.marks() == [f"`src/cart/` {fate}"]


def test_an_earlier_file_of_the_same_name_is_not_followed(shop):
    shop.change("mv src/tax.py first.py", day="2024-02-01")
    shop.learn("Round in `src/tax.py`.", date="February 2024")
    shop.change("echo 1 > src/tax.py", day="2024-02-10")
    shop.change("mv src/tax.py second.py")
    assert shop.marks() == ["`src/tax.py` was renamed to `second.py`"]


@pytest.mark.parametrize(
    ("cited", "name"), [("src/uploads/", ".gitkeep"), ("src/uploads/__init__.py", "__init__.py")]
)
def test_one_empty_placeholder_is_not_taken_for_another(shop, cited, name):
    shop.write(f"src/uploads/{name}", "")
    shop.record(f"See `{cited}`.")
    shop.change(f"rm -r src/uploads && mkdir secrets && touch secrets/{name}")
    assert shop.marks() == [f"`{cited}` no longer exists"]


def test_an_empty_placeholder_goes_where_its_folder_did(shop):
    shop.write("src/cart/__init__.py", "")
    shop.record("Keep `src/cart/__init__.py` empty.")
    shop.change("mv src/cart src/basket && mkdir a && touch a/__init__.py")
    assert shop.marks() == ["`src/cart/__init__.py` was renamed to `src/basket/__init__.py`"]


@pytest.mark.parametrize(("name", "text"), [("__init__.py", "VERSION = 1\n"), ("rates.csv", "")])
def test_a_file_with_content_or_a_name_of_its_own_is_no_placeholder(shop, name, text):
    shop.write(f"src/lone/{name}", text)
    shop.record("See `src/lone/`.")
    shop.change("mv src/lone src/moved")
    assert shop.marks() == ["`src/lone/` was renamed to `src/moved`"]
