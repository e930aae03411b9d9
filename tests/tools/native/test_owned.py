import sys
from pathlib import Path

from memtoad.hosts.claude_folders import project_folder
from memtoad_tools.native.notes import read_notes
from tests.support import SOURCE, Repo
from tests.tools.native.samples import (
    declare,
)


def test_all_keeps_to_the_scope_and_goes_on_past_a_broken_folder(repo, home):
    projects = Repo(home / ".claude/projects")
    for slug in ("-a-bad", "-a-good", "-a-never", "-a-worktrees-1", "-b"):
        projects.write(f"{slug}/memory/MEMORY.md", b"\xff" if slug == "-a-bad" else "# Memory\n")
        projects.write(f"{slug}/memory/note.md", "Text.")
    projects.write("-a-none/session.jsonl", "")
    nodes = {"Lab": {"owns": ["-a-*"]}}
    declare(home, never=["-a-never"], never_glob=["*-worktrees-*"], nodes=nodes)
    bad, good = repo.data("native", "cover", "--all", "--machine", "lab.local", code=1)["folders"]
    assert (bad["error"]["code"], good["covered"]) == ("not_utf8", ["note.md"])
    written = [path for path in projects.snapshot() if "archive" in path]
    assert written == ["-a-good/memory/MEMORY-archive.md"]


def test_cron_syncs_every_project_silently_from_a_bare_environment(repo, home, tmp_path):
    other = Repo.with_diary(tmp_path / "my app.v2")
    other.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/moved"}')
    for project in (repo, other):
        Path(project_folder(str(project.root))).mkdir(parents=True)
    declare(home, nodes={"lab": {"owns": "*"}})
    cron = ["env", "-i", f"HOME={home}", f"PYTHONPATH={SOURCE}", "MACHINE_KEY=lab", sys.executable]
    for action in ("sync", "cover", "check"):
        done = Repo(home).call([*cron, "-m", "memtoad_tools", "native", action, "--all", "--quiet"])
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert repo.data("native", "check")["notes"] == len(read_notes(home / "moved")) == 3
