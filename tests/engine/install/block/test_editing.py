import pytest
from hypothesis import given

from memtoad.install.block import editing, markers, reading
from tests.engine.install.strategies import users_files

FRAGMENT = "## Project Memory\n<!-- memtoad:version:4 -->\n\nOur line.\n\n<!-- memtoad:end -->\n"
OLD = ["- An old link", "Old workflow:", "1. Old step"]


@pytest.fixture
def old_lines(monkeypatch):
    """Stand-ins for the original's wording, which is recognised only by fingerprint."""
    monkeypatch.setattr(reading, "_OLD_LINES", frozenset(map(reading.fingerprint, OLD)))


@pytest.mark.usefixtures("old_lines")
@pytest.mark.parametrize(
    "marker", ["", "<!-- memtoad:version:2 -->\n", "<!-- memtoad:version:3 -->\n"]
)
def test_an_old_block_is_refreshed_in_place_and_the_users_text_stays(marker):
    text = (
        f"# T\n\nIntro.\n\n## Project Memory\n{marker}{OLD[0]}\n- My link\n\n{OLD[1]}\n{OLD[2]}\n"
        "\nMy rule.\n\n## Next\n\n1. Old step\n"
    )
    refreshed = editing.with_block(text.replace("\n", "\r\n"), FRAGMENT, "f").replace("\r\n", "\n")
    above, _, below = refreshed.partition(markers.END)
    assert above.startswith("# T\n\nIntro.\n\n" + FRAGMENT.partition(markers.END)[0])
    assert below == "\n\n- My link\n\nMy rule.\n\n## Next\n\n1. Old step\n"


def test_a_users_own_section_of_that_name_is_not_a_block():
    text = "## Project Memory\n\nAsk the team.\n"
    assert editing.with_block(text, FRAGMENT, "f").endswith(f"{markers.END}\n\n{text}")


def test_a_renamed_heading_and_added_lines_need_no_change():
    text = editing.with_block("# T\n", FRAGMENT, "f").replace("Project Memory", "Diary")
    text = text.replace("Our line.\n", "Our line.\nMine.\n")
    assert editing.with_block(text, FRAGMENT, "f") == text


def test_a_rule_inside_a_fence_does_not_end_front_matter():
    text = "---\nIntro\n\n```yaml\n---\na: 1\n```\n"
    assert editing.with_block(text, FRAGMENT, "f").endswith(text)


@given(users_files())
def test_adding_twice_is_adding_once(text):
    added = editing.with_block(text, FRAGMENT, "f")
    assert editing.with_block(added, FRAGMENT, "f") == added


@given(users_files())
def test_removing_gives_the_file_back(text):
    assert editing.without_block(editing.with_block(text, FRAGMENT, "f"), "f") == text


@pytest.mark.parametrize("rest", ["## Rules\n", "Rules\n-----\n", "<!-- a -->\n### Rules\n", ""])
def test_the_block_goes_below_the_introduction(rest):
    top = "# Shop\n\nAn introduction.\n\n```sh\n# no heading\n```\n\n"
    above, _, below = editing.with_block(top + rest, FRAGMENT, "f").partition("## Project Memory")
    assert above == top
    assert below.partition(markers.END)[2].strip() == rest.strip()


def test_a_block_above_the_introduction_stays_there():
    text = editing.with_block("# Shop\n", FRAGMENT, "f") + "\nAn introduction.\n"
    assert editing.with_block(text, FRAGMENT.replace("Our", "New"), "f").endswith("introduction.\n")


def test_a_rewrapped_block_needs_no_change():
    text = editing.with_block("# T\n", FRAGMENT, "f").replace("Our line.", "Our\nline.")
    assert editing.with_block(text, FRAGMENT, "f") == text


def test_a_rewrapped_block_leaves_nothing_behind():
    text = editing.with_block("# T\n", FRAGMENT, "f").replace("Our line.", "Our\nline.")
    assert editing.without_block(text, "f") == "# T\n"
