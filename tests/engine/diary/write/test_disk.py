import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import DIARY, LESSONS, SESSION, SMALL_DIARY, SOURCE, Repo


@pytest.mark.parametrize(
    ("text", "code"),
    [("<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "conflict_markers"), (b"caf\xe9", "not_utf8")],
)
def test_a_damaged_diary_is_not_written(repo, text, code):
    repo.write(LESSONS, text)
    before = repo.snapshot()
    assert repo.error("note", "x")["code"] == code
    assert repo.snapshot() == before


def test_twelve_parallel_saves_all_land(repo):
    repo = repo.as_subprocess()
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda n: repo.save(note=f"n{n}", lessons=[{"rule": f"r{n}"}]), range(12)))
    assert (repo.data("status")["lessons"], repo.data("status")["notes"]) == (13, 13)


@pytest.mark.parametrize("on_limit", ["SIG_IGN", "SIG_DFL"], ids=["full disk", "kill"])
def test_a_write_that_is_cut_short_leaves_the_old_files(repo, on_limit):
    limited = (
        "import resource, signal, sys; sys.path.insert(0, sys.argv[1]); "
        "from memtoad.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)); "
        f"signal.signal(signal.SIGXFSZ, signal.{on_limit}); sys.exit(main(['save']))"
    )
    batch = json.dumps({"decisions": [{"text": "Small."}], "note": "long " * 4000})
    done = repo.call([sys.executable, "-B", "-c", limited, SOURCE], batch)
    assert done.returncode != 0
    assert "ImportError" not in done.stderr
    assert {name: repo.read(name) for name in DIARY} == SMALL_DIARY
    repo.data("note", "Later.")
    assert repo.git("status", "--porcelain") == f"M {SESSION}"


def test_private_text_is_not_saved_to_a_tracked_file(tmp_path):
    hybrid = Repo.with_diary(tmp_path / "shop", "hybrid")
    hybrid.git("add", "-f", SESSION)
    before = hybrid.snapshot()
    assert hybrid.error("note", "Mine alone.")["code"] == "tracked"
    assert hybrid.snapshot() == before
    hybrid.git("rm", "--cached", SESSION)
    assert hybrid.save(note="Mine alone.")["added"]
