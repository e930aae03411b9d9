"""What the gate and the recorder say and store, and how they fail."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.gate.predict import shell
from memtoad.gate.screen import may_commit
from memtoad.hosts import claude_folders
from tests.support import DECISIONS, SESSION, SOURCE, Repo, context

CHANGE = "echo x >> src/app.py"
GATE = [sys.executable, "-I", "-S", str(SOURCE / "hooks/memtoad_gate.py")]


def before(repo, command):
    return repo.hook("gate", "PreToolUse", tool_input={"command": command})


def agent_runs(repo, command):
    """Run a command between the two hooks, and return what the recorder tells the agent."""
    before(repo, command)
    failed = repo.call(["bash", "-c", command]).returncode
    event = "PostToolUseFailure" if failed else "PostToolUse"
    return context(repo.hook("record", event, tool_input={"command": command}, duration_ms=50))


def state_file(repo):
    return Repo(claude_folders.project_folder(str(repo.root))) / "historian_state.json"


def count(repo):
    return json.loads(state_file(repo).read_text())["commits_since_last_full"]


def test_a_denial_is_short_and_says_what_to_do(repo):
    repo.sh(CHANGE)
    reason = before(repo, "git commit -am x")["hookSpecificOutput"]["permissionDecisionReason"]
    assert all(
        words in reason for words in ("src/app.py", "Nothing in the command ran", "/committer")
    )
    assert len(reason) < 300


def test_warn_off_wider_documentation_and_skipping(tmp_path):
    def reply(name, command="git commit -am x", **config):
        repo = Repo.with_diary(tmp_path / name, **config)
        repo.sh(CHANGE)
        return before(repo, command)

    warning = reply("warn", commit_gate="warn")
    assert "permissionDecision" not in warning["hookSpecificOutput"]
    assert "/committer" in context(warning)
    assert reply("off", commit_gate="off") is None
    assert reply("docs", extra_docs=["src/*.{py,rst}"]) is None
    assert reply("variable", "git add -A && MEMTOAD_SKIP=1 git commit -m x") is None
    assert reply("phrase", "git commit -am 'Typo [skip diary]'") is None


def test_each_real_commit_counts_once(repo):
    twice = f"{CHANGE}; git commit -qam a; {CHANGE}; git commit -qam b"
    agent_runs(repo, twice)
    assert count(repo) == 2
    for command in (
        "git commit -m nothing | cat",
        "git commit -m nothing",
        "git commit --amend -qm c",
    ):
        agent_runs(repo, command)
    agent_runs(repo, "git checkout -q HEAD~ && git checkout -q main")
    assert count(repo) == 2
    agent_runs(repo, f"{CHANGE}; git commit -qam d && false")
    assert count(repo) == 3
    agent_runs(repo, f"echo >> {DECISIONS}; git commit -qam e")
    state = json.loads(state_file(repo).read_text())
    assert (count(repo), state["last_full_run_commit"]) == (0, repo.git("rev-parse", "HEAD"))


def test_an_ignored_decision_resets_the_count(tmp_path):
    repo = Repo.with_diary(tmp_path, "private")
    assert agent_runs(repo, f"echo >> {SESSION}; {CHANGE}; git commit -qam a") == ""
    assert count(repo) == 1
    agent_runs(repo, f"echo >> {DECISIONS}; {CHANGE}; git commit -qam b")
    assert count(repo) == 0


def test_a_commit_that_the_gate_could_not_see_is_reported_once(repo):
    agent_runs(repo, "ls")
    repo.write("../ship.sh", f"{CHANGE}; git commit -qam x")
    said = agent_runs(repo, "sh ../ship.sh")
    assert "src/app.py" in said
    assert "git commit --amend" in said
    assert agent_runs(repo, "git status") == ""
    assert agent_runs(repo, f"{CHANGE}; MEMTOAD_SKIP=1 git commit -qam x") == ""
    assert agent_runs(repo, f"{CHANGE}; echo >> {SESSION}; git commit -qam x") == ""


def test_corrupt_state_starts_afresh(repo):
    Repo(state_file(repo).parent).write("historian_state.json", '{"commits_since_last_full": "x"')
    state_file(repo).with_name("memtoad_last_recorded").write_bytes(b"\xff")
    agent_runs(repo, "git commit -q --allow-empty -m x")
    assert count(repo) == 1


@pytest.mark.parametrize(
    "stdin",
    [
        "",
        "{",
        "[]",
        '{"tool_input": 3}',
        "[" * 100_000,
        '{"tool_input": {"command": "git commit \'"}}',
        " " * 11_000_000,
    ],
    ids=range(7),
)
def test_a_bad_event_lets_the_action_through(repo, stdin):
    repo.sh(f"{CHANGE}; git add -A")
    done = repo.call(GATE, stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_stdin_left_open_and_a_locked_index_do_too(repo):
    with subprocess.Popen(GATE, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0
    repo.sh(f"{CHANGE}; touch .git/index.lock")
    assert repo.gate("git commit -am x") == "allow"


def test_a_broken_hook_says_so_once(repo):
    repo.sh(CHANGE)
    repo.write(".claude/memtoad/config.json", "{")
    assert list(before(repo, "git commit -am x")) == ["systemMessage"]
    assert before(repo, "git commit -am x") is None


def test_commit_mode(repo):
    def mode():
        return repo.data("commit-mode")["mode"]

    repo.write("a.toml", "")
    assert mode() == "FULL"
    repo.commit()
    repo.append("README.md", "x")
    assert mode() == "SKIP"
    repo.append("a.toml", "x")
    assert mode() == "LIGHTWEIGHT"
    for state in ({"commits_since_last_full": 5}, {"last_full_run_date": "2020-01-01T00:00:00Z"}):
        Repo(state_file(repo).parent).write("historian_state.json", json.dumps(state))
        assert mode() == "FULL"
    repo.sh(f"{CHANGE}; git add README.md")
    assert mode() == "SKIP"
    repo.git("add", "src")
    assert "source code changed (src/app.py)" in repo.data("commit-mode")["reasons"]


TOKENS = "git| |commit|a|;|&&|\n|(|)|{ | }|'|\"|`|$(|${|$((|\\|<<E|E|>|#|"
TOKENS += "if |then |fi|for |do |done|case |in |esac|=|$'"


@given(st.lists(st.sampled_from([*TOKENS.split("|"), "|"]), max_size=25).map("".join))
def test_the_shell_parser_returns_a_tree_or_gives_up(text):
    try:
        assert shell.parse(text).kind == "list"
    except shell.UnsureError:
        assert text.strip()


@given(st.lists(st.text(st.characters(exclude_characters="\0"), max_size=8), max_size=5))
def test_quoted_words_parse_back(words):
    import shlex

    [command] = shell.parse(shlex.join(["echo", *words])).children
    assert ["".join(part.text for part in word) for word in command.words] == ["echo", *words]


def test_the_screen_passes_only_possible_commits():
    assert not any(map(may_commit, ["ls", "git status && git log", "cat .gitignore"]))
    assert all(map(may_commit, ["git ci", "/usr/bin/git -C x c", "sh -c 'git commit'"]))


def test_the_hosts_folder_names():
    assert claude_folders.project_slug("/a b/é😀") == "-a-b----"
    assert claude_folders.project_slug("a" * 201) == "a" * 200 + "-rkvsv5"


def test_a_waiver_holds_however_the_message_arrives(repo):
    repo.sh(f"{CHANGE}; echo '[skip diary]' > ../message")
    assert repo.gate("git commit -aF ../message") == "allow"
    assert repo.gate('M="[skip diary]"; git commit -am "$M"') == "allow"
    repo.git("commit", "-qaF", "../message")
    assert repo.gate("git commit --amend --no-edit") == "allow"


def test_a_reset_gives_an_ignored_update_back_and_a_revert_counts(tmp_path):
    repo = Repo.with_diary(tmp_path, "hybrid")
    agent_runs(repo, f"echo >> {SESSION}; {CHANGE}; sleep 0.02; git commit -qam a")
    agent_runs(repo, "git reset -q --soft HEAD~")
    assert repo.gate("git commit -m b") == "allow"
    assert agent_runs(repo, "git commit -qm b") == ""
    assert agent_runs(repo, "git revert --no-edit HEAD") == ""
    assert count(repo) == 3
