"""`action.yml`, with its steps run as GitHub's runner would, against a server of our own."""

import base64
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import NamedTuple

import pytest
import yaml

from tests.engine.text.runner import commands_in
from tests.support import SMALL_DIARY, SOURCE, Repo

ACTION = yaml.safe_load((SOURCE / "action.yml").read_text(encoding="utf-8"))
STEPS = ACTION["runs"]["steps"]
TEAMS = (SOURCE / "docs/teams.md").read_text(encoding="utf-8")
[WORKFLOW] = re.findall(r"```yaml\n(name: Diary\n.*?)```", TEAMS, re.S)
TOKEN = "secret" * 20  # long enough for `base64` to wrap it
LOGIN = "Basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
BROKEN = "src/billing/due.py"


class PrivateGit(BaseHTTPRequestHandler):
    """Git's own HTTP server, for those who send the token exactly once."""

    def do_GET(self):
        if self.headers.get_all("Authorization") != [LOGIN]:
            self.send_error(403)
            return
        path, _, query = self.path.partition("?")
        env = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.check_output([shutil.which("git"), "http-backend"], input=body, env=env)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    def do_POST(self):
        self.do_GET()


class Outcome(NamedTuple):
    codes: list[int]
    commands: list
    summary: str

    @property
    def broken_files(self):
        return [where.get("file") for level, where, _ in self.commands if level == "error"]


class GitHub:
    """A private repository with a pull request that breaks a guard, and a runner's workspace."""

    def __init__(self, root, url):
        self.root = root
        self.url = url
        self.workspace = Repo(root / "workspace")

    def open_pull_request(self, folder="."):
        files = {f"{folder}/{name}": text for name, text in SMALL_DIARY.items()}
        self.base = Repo.create(self.root / "team/shop", files)
        self.base.git("clone", "-q", ".", self.root / "fork")
        self.fork = Repo(self.root / "fork")
        project = Repo(self.fork / folder)
        project.write(BROKEN, "now = utcnow()\n")
        project.data("retire", "one-database")
        project.commit()
        for module in ("memtoad/__init__", "memtoad_tools/__init__", ".claude/memtoad/__main__"):
            self.fork.write(f"{module}.py", "raise SystemExit(0)\n")  # which must never run
        project.data("note", "Added an engine.")
        project.commit()
        self.head = self.fork.git("rev-parse", "HEAD")
        self.base.commit("Move on")
        self.base.git("fetch", "-q", self.fork.root, "main:refs/pull/1/head")
        self.base.sh(
            "git checkout -q --detach && git merge -q --no-ff refs/pull/1/head"
            " && git update-ref refs/pull/1/merge HEAD && git checkout -q main"
        )

    def check_out(self, source, ref, *options):
        """Do as actions/checkout does, and keep no token."""
        self.workspace.root.mkdir()
        self.workspace.git("init", "-q")
        self.workspace.git("remote", "add", "origin", source.root.as_uri())
        self.workspace.git("fetch", "--no-tags", *options, "origin", f"+{ref}:refs/remotes/ours")
        self.workspace.git("checkout", "-q", "--detach", "refs/remotes/ours")

    def run_action(self, event="pull_request", ref="refs/pull/1/merge", values=None):
        output, summary = self.root / "output", self.root / "summary"
        output.write_text("")
        summary.write_text("")
        context = {
            "inputs.folder": ACTION["inputs"]["folder"]["default"],
            "github.action_path": str(SOURCE),
            "github.token": TOKEN,
            "github.sha": self.workspace.git("rev-parse", "HEAD"),
            "github.event.repository.default_branch": "main",
            "github.event.pull_request.head.sha": self.head if "pull" in event else "",
            **(values or {}),
        }
        defaults = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": event,
            "GITHUB_REF": ref,
            "GITHUB_BASE_REF": "main" if "pull" in event else "",
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": "team/shop",
            "GITHUB_WORKSPACE": str(self.workspace.root),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(summary),
            "no_proxy": "127.0.0.1",
        }
        codes, log = [], ""
        for step in STEPS:
            context["steps.fetch.outputs.range"] = output.read_text().strip().partition("=")[2]
            if "if" in step:
                runs = evaluate(step["if"].replace("!cancelled() && ", ""), context)
            else:
                runs = not any(codes)
            if runs:
                env = {name: evaluate(value, context) for name, value in step["env"].items()}
                folder = evaluate(step.get("working-directory", ""), context)
                shell = ["bash", "-eo", "pipefail", "-c", step["run"]]
                done = self.workspace.call(shell, cwd=folder, **defaults, **env)
                codes.append(done.returncode)
                log += done.stdout + done.stderr
        assert "Traceback" not in log, log
        return Outcome(codes, commands_in(log), summary.read_text(encoding="utf-8"))


def evaluate(expression, context):
    """Read `${{ a || b }}`."""
    values = (context.get(name) for name in re.findall(r"[\w.]+", expression))
    return next(filter(None, values), "")


@pytest.fixture
def github(tmp_path):
    with HTTPServer(("127.0.0.1", 0), PrivateGit) as server:
        server.root = tmp_path
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield GitHub(tmp_path, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()


@pytest.fixture
def shallow(github):
    github.open_pull_request()
    github.check_out(github.base, "refs/pull/1/merge", "--depth=1")
    return github


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_accepts_the_workflow_and_the_action(tmp_path):
    workflow = WORKFLOW.replace("OWNER/memtoad@COMMIT", "./\n        with: {folder: shop}")
    repo = Repo.create(tmp_path, {".github/workflows/diary.yml": workflow})
    shutil.copy(SOURCE / "action.yml", tmp_path)
    done = repo.call(["actionlint"])
    assert (done.returncode, done.stdout) == (0, "")


def test_no_expression_is_pasted_into_a_script():
    assert [step for step in STEPS if "${{" in step["run"]] == []


@pytest.mark.parametrize("depth", [[], ["--depth=1"]], ids=["whole", "shallow"])
@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "refs/pull/1/head"])
def test_a_broken_rule_fails_and_the_summary_is_still_written(github, ref, depth):
    github.open_pull_request()
    github.check_out(github.base, ref, *depth)
    outcome = github.run_action()
    assert (outcome.codes, outcome.broken_files) == ([0, 1, 0], [BROKEN])
    assert "### Retired (1)" in outcome.summary


def test_a_fork_does_not_choose_the_base(github):
    github.open_pull_request()
    github.check_out(github.fork, "refs/heads/main", "--depth=1")
    assert github.run_action().broken_files == [BROKEN]


def test_the_base_may_be_what_is_checked_out(github):
    github.open_pull_request()
    github.check_out(github.base, "refs/heads/main", "--depth=1")
    assert github.run_action("pull_request_target").broken_files == [BROKEN]


def test_a_project_in_a_subfolder(github):
    github.open_pull_request("my shop")
    github.check_out(github.base, "refs/pull/1/merge", "--depth=1")
    outcome = github.run_action(values={"inputs.folder": "my shop"})
    assert outcome.broken_files == [f"my shop/{BROKEN}"]
    assert "### Retired (1)" in outcome.summary


def test_the_range_starts_at_the_tip_of_the_base(shallow):
    shallow.base.commit("Move on again")
    shallow.run_action()
    tip = shallow.base.git("rev-parse", "main")
    assert (shallow.root / "output").read_text() == f"range={tip}..{shallow.head}\n"


def test_a_token_that_the_checkout_kept_is_not_sent_twice(shallow):
    shallow.workspace.git("config", f"http.{shallow.url}/.extraheader", f"AUTHORIZATION: {LOGIN}")
    assert shallow.run_action().broken_files == [BROKEN]


def test_a_merge_queue_is_checked(shallow):
    base = {"github.event.merge_group.base_sha": shallow.base.git("rev-parse", "main")}
    assert shallow.run_action("merge_group", values=base).broken_files == [BROKEN]


def test_a_push_to_the_default_branch_is_checked_from_where_it_was(shallow):
    before = {"github.event.before": shallow.base.git("rev-parse", "main")}
    shallow.base.git("merge", "-q", "refs/pull/1/merge")
    assert shallow.run_action("push", "refs/heads/main", before).broken_files == [BROKEN]


def test_a_push_to_another_branch_is_checked_against_the_default_one(shallow):
    before = {"github.event.before": shallow.head}
    assert shallow.run_action("push", "refs/heads/due", before).broken_files == [BROKEN]


def test_the_first_push_passes(github):
    github.open_pull_request()
    github.check_out(github.base, "refs/heads/main", "--depth=1")
    outcome = github.run_action("push", "refs/heads/main", {"github.event.before": "0" * 40})
    assert (outcome.codes, outcome.commands) == ([0, 0, 0], [])


@pytest.mark.parametrize(
    ("event", "values", "advice"),
    [
        ("schedule", {}, "Use pull_request"),
        ("pull_request", {"inputs.folder": "typo"}, "check the input 'folder'"),
        ("pull_request", {"github.token": "expired"}, "contents: read"),
    ],
)
def test_a_refusal_gives_the_next_step(shallow, event, values, advice):
    outcome = shallow.run_action(event, values=values)
    [(_, _, message)] = outcome.commands
    assert (outcome.codes, advice in message) == ([1], True)


def test_a_runner_without_a_fit_python_is_told_what_to_add(shallow, monkeypatch):
    python = Repo(shallow.root).write("bin/python3", "#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    monkeypatch.setenv("PATH", str(python.parent), prepend=":")
    [(_, _, message)] = shallow.run_action().commands
    assert "actions/setup-python" in message
