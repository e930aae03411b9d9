import pytest

from memtoad.recall.briefing.delivery import brief_session
from memtoad.recall.briefing.unnamed import unnamed_for_prompt
from memtoad.recall.index import with_index
from memtoad.recall.unprompted import read
from memtoad.session_facts import SessionFacts
from tests.support import LESSONS


@pytest.fixture
def ask(project):
    """Brief a session, and return what its prompts get."""

    def run(*prompts):
        shown = SessionFacts("s", "")
        brief_session(project, project.root, shown)
        return with_index(
            project,
            lambda index: [unnamed_for_prompt(index, shown, read(index, text)) for text in prompts],
        )

    return run


@pytest.fixture
def crowded(shop):
    """Add more lessons than a briefing can name. An older, longer name is left out."""
    entries = [f"\n## parcels-go-by-rail-{number} (June 2026)\n\nRail.\n" for number in range(500)]
    shop.append(LESSONS, "".join(entries))


def test_nothing_is_named_after_a_briefing_that_named_all(ask):
    assert ask("round the cents") == [""]


def test_a_prompt_gets_ten_likely_names_and_the_next_gets_the_rest(crowded, learn, ask):
    for number in range(12):
        learn(f"walrus-tank-is-cleaned-weekly-{number}", "Feed the walrus.", "May 2001")
    assert [line.count("walrus-tank") for line in ask(*["walrus"] * 3)] == [10, 2, 0]


def test_what_the_briefing_named_and_history_stay_out(crowded, learn, ask):
    learn("walrus-is-new", "Feed the walrus.", "July 2026")
    learn("walrus-is-gone", "Feed the walrus.", "May 2001; retired June 2001: left")
    learn("walrus-is-older-than-the-parcels", "Feed the walrus.", "May 2001")
    [line] = ask("walrus")
    assert line.endswith("`: walrus-is-older-than-the-parcels")
