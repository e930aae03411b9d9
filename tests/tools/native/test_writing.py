import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.tools.native.samples import (
    ARCHIVE,
    INDEX,
)


def test_a_dry_run_shows_the_diff_and_writes_nothing(memory, home):
    memory.note("auth")
    assert "+- [auth](auth.md)" in memory.run("cover", "--dry-run")["diff"]
    assert (memory.read("MEMORY-archive.md"), list(home.iterdir())) == (ARCHIVE, [])


def test_the_old_file_is_backed_up_outside_the_folder(memory, home):
    memory.note("auth")
    backup = Path(memory.run("cover")["backup"])
    assert backup.is_relative_to(home) and (backup / "MEMORY-archive.md").read_text() == ARCHIVE


def test_a_conflicted_index_stops_the_write(memory):
    memory.write("MEMORY.md", f"{INDEX}<<<<<<< ours\n")
    assert memory.fold({"hub-x.md": {"slugs": ["oauth"]}}, code=1)["code"] == "conflict"


def test_a_read_only_index_stops_the_whole_write(memory):
    os.chmod(memory.path / "MEMORY.md", 0o444)
    assert memory.fold({"hub-x.md": {"slugs": ["oauth"]}}, code=1)["code"] == "read_only"
    assert not (memory.path / "hub-x.md").exists()


def test_parallel_syncs_write_each_line_once(repo):
    apart = repo.as_subprocess()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: apart.data("native", "sync"), range(4)))
    assert sorted(len(run["added"]) for run in runs) == [0, 0, 0, 3]
    assert repo.data("native", "check")["warnings"] == []
