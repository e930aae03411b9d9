"""An agent's shell commands, with the hooks' handlers called in this process."""

import json
from pathlib import Path

from memtoad.events import commands
from memtoad.hosts import claude_folders
from memtoad.hosts.messages import Event
from memtoad.project import Project

CODE = "echo 'x = 1' >> src/app.py"
NOTE = "echo note >> diary/session_context.md"
DECIDE = "echo >> diary/architectural_decisions.md"


def project(repo):
    return Project.at(str(repo.root))


def event(repo, moment, cwd="", **fields):
    return Event(moment, moment, str(repo / cwd), str(repo.root), session="s", **fields)


def before(repo, command, cwd=""):
    return commands.before_command(event(repo, "before_command", cwd, command=command))


def verdict(repo, command, cwd=""):
    return "deny" if before(repo, command, cwd).denial else "allow"


def after(repo, command, **fields):
    return commands.after_command(event(repo, "after_command", command=command, **fields)).context


def runs(repo, command):
    """Run a command between the two hooks, and return what the agent is told afterwards."""
    before(repo, command)
    failed = repo.call(["bash", "-c", command]).returncode != 0
    return after(repo, command, failed=failed)


def state_file(repo, name="historian_state.json"):
    folder = Path(claude_folders.project_folder(str(repo.root)))
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


def state(repo):
    return json.loads(state_file(repo).read_text())


def count(repo):
    return state(repo)["commits_since_last_full"]
