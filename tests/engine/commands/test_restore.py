import pytest

from tests.support import LESSONS, SESSION, Repo


@pytest.fixture
def hybrid(tmp_path):
    """The session file has two versions: before this note, and after it."""
    repo = Repo.with_diary(tmp_path / "shop", "hybrid")
    repo.data("note", "Coupons wait for finance.")
    return repo


def test_versions_are_listed_oldest_first(hybrid):
    listed = hybrid.data("restore")["versions"]
    assert [(row["file"], row["version"]) for row in listed] == [(SESSION, 1), (SESSION, 2)]


def test_latest_takes_nothing_back_from_a_file_that_is_whole(hybrid):
    hybrid.git("clean", "-xdf")
    assert hybrid.data("restore", "session", "latest")["diff"] == ""


def test_latest_passes_over_a_version_that_is_the_damage_itself(hybrid):
    hybrid.write(SESSION, "Oops.\n")
    hybrid.hook("SessionStart")
    hybrid.data("restore", "session", "latest")
    assert "Coupons wait" in hybrid.read(SESSION)


def test_newer_text_is_kept_byte_for_byte(hybrid):
    newer = b"\xef\xbb\xbfBy hand\r\n\xff"
    hybrid.write(SESSION, newer)
    replaced = hybrid.data("restore", SESSION, "1")["replaced"]
    assert "Split the cart" in hybrid.read(SESSION)
    hybrid.data("restore", "session", replaced["version"])
    assert (hybrid / SESSION).read_bytes() == newer


@pytest.mark.parametrize("option", ["--dry-run", "--show"])
def test_a_preview_writes_nothing(hybrid, option):
    before = hybrid.snapshot()
    assert "Split the cart" in hybrid.run("restore", "session", "1", option).stdout
    assert hybrid.snapshot() == before


def test_a_save_that_a_forced_checkout_dropped_can_be_restored(repo):
    repo.data("add", "lesson", "Rinse the sensor first.", "--why", "Salt.")
    repo.git("checkout", "-f")
    repo.data("restore", "lessons", "latest")
    assert "Rinse the sensor" in repo.read(LESSONS)


def test_ignored_text_is_not_put_into_a_tracked_file(hybrid):
    hybrid.git("add", "-f", SESSION)
    assert hybrid.error("restore", "session", "1")["code"] == "tracked"


def test_an_unknown_version_is_refused(hybrid):
    assert hybrid.error("restore", "session", "9")["code"] == "no_version"


@pytest.mark.parametrize("args", [["3"], ["session", "soon"], ["session", "0"], ["--show"]])
def test_wrong_usage_is_explained(hybrid, args):
    assert hybrid.error("restore", *args, code=2)["code"] == "usage"
