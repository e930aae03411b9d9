from tests.support import SESSION, SMALL_DIARY


def test_undo_takes_back_a_note(repo):
    repo.data("note", "Goes.")
    repo.data("undo")
    assert repo.read(SESSION) == SMALL_DIARY[SESSION]
