import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtoad.diary.read.unread import unread_text
from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad.recall.index import building, with_index
from memtoad.text.markdown import DIGESTS_END, DIGESTS_START
from tests.engine.diary.untidy import UNTIDY
from tests.support import DECISIONS, LESSONS, SESSION, Repo

SLUGS = st.sampled_from(["a-a", "b-b", "C-c"])
ENTRIES = st.builds(
    "## {} ({})\n\n{}\n\n".format,
    SLUGS,
    st.sampled_from(["May 2026", "2025", "May 2026; retired June 2026: gone"]),
    st.just("A rule.") | SLUGS.map("Supersedes (→ {}).".format),
)
FILES = st.lists(ENTRIES, max_size=4).map("".join)


def indexed(index):
    listings = sorted(index.listings(), key=lambda listing: (listing.kind, listing.place))
    entries = [index.entry(listing.number) for listing in listings]
    return entries, [listing.status for listing in listings], index.count("lesson")


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([DECISIONS, LESSONS]), FILES), min_size=1, max_size=4))
def test_after_any_edits_the_index_has_what_the_diary_has(edits):
    with tempfile.TemporaryDirectory() as folder:
        project = Project.at(folder)
        for name, text in edits:
            Repo(Path(folder)).write(name, f"# Title\n\n{text}")
            entries = Diary.read(project).entries
            lessons = [entry for entry in entries if entry.kind == "lesson" and entry.is_active]
            statuses = [entry.status for entry in entries]
            assert with_index(project, indexed) == (entries, statuses, len(lessons))


def everything(index):
    listings = sorted(listing[1:] for listing in index.listings())  # numbers may differ
    versions = sorted(index.versions().splitlines())
    return indexed(index), listings, versions, index.arc(), index.unread_places()


@pytest.mark.parametrize("seed", range(8))
def test_a_refreshed_index_equals_one_built_afresh(tmp_path, seed):
    rng = random.Random(seed)
    lines = UNTIDY.splitlines(keepends=True)
    oddities = ["```\n", "---\n", "### lost-entry (May 2026)\n", "# Lessons Learned\n", "- A\n"]
    for step in range(12):
        at = rng.randrange(len(lines))
        lines[at : at + rng.randrange(2)] = rng.choices(lines + oddities * 5, k=rng.randrange(3))
        text = "".join(lines)
        refreshed, afresh = tmp_path / "refreshed", tmp_path / f"afresh-{step}"
        for folder in (refreshed, afresh):
            Repo(folder).write(DECISIONS, text)
        found = with_index(Project.at(str(refreshed)), everything)
        assert found == with_index(Project.at(str(afresh)), everything)
        assert found[-1] == [f"{DECISIONS}:{each.line}" for each in unread_text(DECISIONS, text)]


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_put_on_top_the_index_equals_one_built_afresh(tmp_path, seed):
    rng = random.Random(seed)
    entries = ["## a-a (May 2026)\n\nA rule.\n\n", "## b-b (2025)\n\nSupersedes (→ a-a).\n"]
    entries += ["## c-c (2025)\n\n```\n## quoted (2025)\n```\n\n<!--\nAside\n-->\n"]
    oddities = [
        "```\n",
        "<!--\n",
        "Text",
        "- A\n",
        "## Arc\n\nSo far.\n",
        "\r\n",
        DIGESTS_START + "\n",
    ]
    pieces = [*entries, DIGESTS_END + "\n", *entries]
    for step in range(25):
        at = rng.randrange(3)
        added = rng.choices(entries * 3 + oddities, k=rng.randrange(3))
        pieces[at : at + rng.randrange(3)] = added
        refreshed, afresh = tmp_path / "refreshed", tmp_path / f"afresh-{step}"
        for folder in (refreshed, afresh):
            Repo(folder).write(DECISIONS, "# Title\n\n" + "".join(pieces))
        found = with_index(Project.at(str(refreshed)), everything)
        assert found == with_index(Project.at(str(afresh)), everything)


def test_entries_that_only_moved_are_not_read_again(shop, project, monkeypatch):
    shop.write(DECISIONS, UNTIDY)
    with_index(project, indexed)
    shop.write(DECISIONS, "\n" + UNTIDY)
    monkeypatch.delattr(building, "parse_entry")
    assert with_index(project, indexed)[0] == Diary.read(project).entries


def test_an_entrys_date_comes_back_as_a_date(project):
    entries, _, _ = with_index(project, indexed)
    assert entries[0].day.spelled() == "March 2026"


def test_the_session_is_summarised_with_the_latest_note_first(shop, project):
    later = "- **2026-04-01**: Later.\n\n## Open Items"
    shop.write(SESSION, shop.read(SESSION).replace("\n## Open Items", later))
    notes = with_index(project, lambda index: index.session()).notes
    assert [note.day.iso() for note in notes] == ["2026-04-01", "2026-03-02"]
