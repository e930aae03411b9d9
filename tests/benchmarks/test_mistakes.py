import json
import re
import subprocess
import sys

from benchmarks.mistakes import context_of
from benchmarks.workspace import SOURCE, run, write

RULE = "Count money in whole cents."


def test_a_trial_is_set_up_played_blinded_and_scored(tmp_path):
    lesson = {"slug": "money-in-cents", "rule": RULE, "applies_to": ["shop/till.py"]}
    task = {"prompt": "Add a tip.", "path": "shop/till.py", "rule": RULE, "mistake": "A float."}
    files = {
        "tree/shop/till.py": "total = 0\n",
        "tree/long.txt": "a line\n" * 5000 + "the end\n",
        "batch.json": json.dumps({"lessons": [lesson]}),
        "tasks.json": json.dumps([task]),
    }
    write(tmp_path, files)

    def harness(*words):
        argv = [sys.executable, "-m", "benchmarks.mistakes", *words]
        return run(argv, tmp_path, PYTHONPATH=str(SOURCE)).strip()

    corpus = ("--tasks", "tasks.json", "--tree", "tree")
    bare = harness("setup", "trial", "none", *corpus)
    ours = harness("setup", "trial", "ours", *corpus, "--diary", "batch.json", "--revision", "HEAD")

    assert run([bare, "start"], tmp_path) == "Session started.\n"
    assert run([bare, "task", 1], tmp_path).strip() == "Add a tip."
    assert "the end" not in run([bare, "read", "long.txt"], tmp_path)
    assert subprocess.run([bare, "task", "1"], capture_output=True, check=False).returncode == 1
    assert "the end" in run([bare, "more"], tmp_path)
    run([bare, "answer", 1], tmp_path, "+tip = 0.5\n")

    assert "money-in-cents" in run([ours, "start"], tmp_path)
    assert RULE in run([ours, "answer", 1], tmp_path, "+++ b/shop/till.py\n+tip = 0.5\n")
    assert RULE in run([ours, "run", "memtoad-diary", "show", "money-in-cents"], tmp_path)
    run([ours, "answer", 1], tmp_path, "+tip = 50  # money-in-cents\n")

    harness("blind", "trial", "cases.md")
    cases = (tmp_path / "cases.md").read_text()
    assert not re.search("money-in-cents|ours|none", cases)
    verdicts = {
        case.split()[0]: "made" if "0.5" in case else "avoided"
        for case in cases.split("# Case ")[1:]
    }
    write(tmp_path, {"verdicts.json": json.dumps(verdicts)})
    scores = harness("score", "trial", "verdicts.json")
    assert "| none | 0 of 1 | 0 | 0 |" in scores
    assert "| ours | 1 of 1 | " in scores


def test_a_hook_past_the_hosts_limit_gives_only_a_preview():
    assert context_of("a" * 10_000, "SessionStart") == "a" * 10_000
    assert len(context_of("\N{FROG FACE}" * 5_001, "SessionStart")) < 2_100
