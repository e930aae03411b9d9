import sys

from memtoad.install import engine_copy
from tests.support import SOURCE, Repo


def test_a_changed_launcher_is_named_and_not_run(repo):
    for name, data in engine_copy.packaged(str(SOURCE / "memtoad")).items():
        repo.write(name, data)
    tool = Repo(repo.root, (sys.executable, "-m", "memtoad_tools"))
    assert tool.data("verify", PYTHONPATH=str(SOURCE))["ok"]
    repo.write(engine_copy.LAUNCHER, "open('ran', 'w')\n")
    answer = tool.data("verify", code=1, PYTHONPATH=str(SOURCE))
    assert (answer["differences"], (repo / "ran").exists()) == ([engine_copy.LAUNCHER], False)
