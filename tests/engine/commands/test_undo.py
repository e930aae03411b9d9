from tests.support import SESSION, SMALL_DIARY


def test_undo_takes_back_a_note(repo):
    repo.data("note", "Goes.")
    repo.data("undo")
    assert repo.read(SESSION) == SMALL_DIARY[SESSION]


def test_undo_says_when_the_save_is_still_staged(repo):
    repo.data("note", "--stage", "Goes.")
    assert f"git add -- {SESSION}" in repo.run("undo").stdout


def test_undo_says_nothing_of_an_earlier_save_that_is_staged(repo):
    repo.data("note", "--stage", "Stays.")
    repo.data("note", "Goes.")
    assert "git add" not in repo.run("undo").stdout
