import sys

from tests.support import SOURCE, Repo


def test_the_task_loads_without_any_library(tmp_path):
    task = SOURCE / "memtoad_tools/installer/copier_task.py"
    done = Repo(tmp_path).call([sys.executable, "-ISB", task, "copy", "answers.yml", "A refusal."])
    assert done.stderr.startswith("Memtoad stopped: A refusal.")
