import pytest

from tests.support import SESSION


@pytest.fixture
def noted(repo):
    repo.save(note="Tried a walrus for the invoiceTotal.", open_items=["Feed the walrus"])
    return repo


def test_the_text_marks_notes_and_open_items(noted):
    text = noted.run("search", "walrus").stdout
    assert "(open item)\n    Feed the walrus" in text
    assert "(note, 20" in text


def test_the_json_holds_only_entries_unless_notes_are_asked_for(noted):
    assert noted.data("search", "walrus") == []
    kinds = {hit["kind"] for hit in noted.data("search", "walrus", "--notes")}
    assert kinds == {"note", "open_item"}


def test_a_filter_leaves_notes_out(noted):
    assert "walrus" not in noted.run("search", "walrus", "--kind", "lesson").stdout


def test_a_part_of_a_name_finds_the_note_as_written(noted):
    assert "for the invoiceTotal." in noted.run("search", "total").stdout


def test_a_deleted_item_is_no_longer_found(noted):
    assert "Feed" in noted.run("search", "walrus").stdout
    noted.write(SESSION, noted.read(SESSION).replace("Feed the walrus", "Rest"))
    assert "Feed" not in noted.run("search", "walrus").stdout


def test_the_end_of_an_old_long_note_is_found(repo):
    repo.save(note="Much happened. " * 300 + "Then a narwhal came.")
    repo.save(notes=[{"text": f"Routine job {number}."} for number in range(60)])
    assert "Then a narwhal came." in repo.run("search", "narwhal").stdout


@pytest.mark.parametrize("query", ['"', "*", "NOT (", "text: ^x"])
def test_a_query_is_never_read_as_syntax(noted, query):
    assert "walrus" not in noted.run("search", query).stdout
