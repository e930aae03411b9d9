import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from memtoad.diary.store import Diary
from memtoad.project import Project
from memtoad.recall.index import with_index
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
    listings = sorted(index.listings(), key=lambda listing: (listing.kind, listing.line))
    entries = [index.entry(listing.number) for listing in listings]
    return entries, [listing.status for listing in listings], index.count("lesson").active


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


def test_an_entrys_date_comes_back_as_a_date(project):
    entries, _, _ = with_index(project, indexed)
    assert entries[0].day.spelled() == "March 2026"


def test_the_session_is_summarised_with_the_latest_note_first(shop, project):
    later = "- **2026-04-01**: Later.\n\n## Open Items"
    shop.write(SESSION, shop.read(SESSION).replace("\n## Open Items", later))
    notes = with_index(project, lambda index: index.session()).notes
    assert [note.day.iso() for note in notes] == ["2026-04-01", "2026-03-02"]
