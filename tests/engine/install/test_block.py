import pytest
from hypothesis import given

from memtoad.install import block
from tests.engine.install.strategies import users_files

FRAGMENT = "## Project Memory\n<!-- memtoad:version:4 -->\n\nOur line.\n\n<!-- memtoad:end -->\n"
OLD = ["- An old link", "Old workflow:", "1. Old step"]


@pytest.fixture
def old_lines(monkeypatch):
    """Stand-ins for the original's wording, which is recognised only by fingerprint."""
    monkeypatch.setattr(block, "_OLD_LINES", frozenset(map(block.fingerprint, OLD)))


@pytest.mark.usefixtures("old_lines")
@pytest.mark.parametrize(
    "marker", ["", "<!-- memtoad:version:2 -->\n", "<!-- memtoad:version:3 -->\n"]
)
def test_an_old_block_is_refreshed_in_place_and_the_users_text_stays(marker):
    text = (
        f"# T\n\nIntro.\n\n## Project Memory\n{marker}{OLD[0]}\n- My link\n\n{OLD[1]}\n{OLD[2]}\n"
        "\nMy rule.\n\n## Next\n\n1. Old step\n"
    )
    refreshed = block.with_block(text.replace("\n", "\r\n"), FRAGMENT, "f").replace("\r\n", "\n")
    above, _, below = refreshed.partition(block.END)
    assert above.startswith("# T\n\nIntro.\n\n" + FRAGMENT.partition(block.END)[0])
    assert below == "\n\n- My link\n\nMy rule.\n\n## Next\n\n1. Old step\n"


def test_a_users_own_section_of_that_name_is_not_a_block():
    text = "## Project Memory\n\nAsk the team.\n"
    assert block.with_block(text, FRAGMENT, "f").endswith(f"{block.END}\n\n{text}")


def test_a_renamed_heading_and_added_lines_need_no_change():
    text = block.with_block("# T\n", FRAGMENT, "f").replace("Project Memory", "Diary")
    text = text.replace("Our line.\n", "Our line.\nMine.\n")
    assert block.with_block(text, FRAGMENT, "f") == text


def test_a_rule_inside_a_fence_does_not_end_front_matter():
    text = "---\nIntro\n\n```yaml\n---\na: 1\n```\n"
    assert block.with_block(text, FRAGMENT, "f").endswith(text)


@given(users_files())
def test_adding_twice_is_adding_once(text):
    added = block.with_block(text, FRAGMENT, "f")
    assert block.with_block(added, FRAGMENT, "f") == added


@given(users_files())
def test_removing_gives_the_file_back(text):
    assert block.without_block(block.with_block(text, FRAGMENT, "f"), "f") == text


@pytest.mark.parametrize("rest", ["## Rules\n", "Rules\n-----\n", "<!-- a -->\n### Rules\n", ""])
def test_the_block_goes_below_the_introduction(rest):
    top = "# Shop\n\nAn introduction.\n\n```sh\n# no heading\n```\n\n"
    above, _, below = block.with_block(top + rest, FRAGMENT, "f").partition("## Project Memory")
    assert above == top
    assert below.partition(block.END)[2].strip() == rest.strip()


def test_a_block_above_the_introduction_stays_there():
    text = block.with_block("# Shop\n", FRAGMENT, "f") + "\nAn introduction.\n"
    assert block.with_block(text, FRAGMENT.replace("Our", "New"), "f").endswith("introduction.\n")


def test_a_rewrapped_block_needs_no_change():
    text = block.with_block("# T\n", FRAGMENT, "f").replace("Our line.", "Our\nline.")
    assert block.with_block(text, FRAGMENT, "f") == text


def test_a_rewrapped_block_leaves_nothing_behind():
    text = block.with_block("# T\n", FRAGMENT, "f").replace("Our line.", "Our\nline.")
    assert block.without_block(text, "f") == "# T\n"
