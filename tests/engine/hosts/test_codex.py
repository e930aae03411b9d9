"""Codex's payloads, through the hook script."""

from tests.engine.hosts.calls import BAD_LINE, call, denial, patch
from tests.support import LESSONS, SESSION, Repo, context

BAD_PATCH = patch(
    "*** Add File: src/fine.py", "+a", "*** Add File: src/billing/a.py", f"+{BAD_LINE}"
)
LEDGER = (
    "\n## append-only (May 2026)\n\nAdd rows.\n\n**Why**: Audits.\n\n**Applies to**: `ledger.py`\n"
)


def before(repo, tool, command):
    return call(repo, "PreToolUse", "codex", tool_name=tool, tool_input={"command": command})


def test_any_file_of_a_patch_can_break_a_guard(repo):
    assert "src/billing/a.py" in denial(before(repo, "apply_patch", BAD_PATCH))


def test_so_can_a_patch_in_a_here_document(repo):
    command = f"apply_patch <<'EOF'\n{BAD_PATCH}EOF"
    assert "src/billing/a.py" in denial(before(repo, "Bash", command))


def test_a_moved_file_is_judged_at_its_new_place(repo):
    repo.write("a.py", "due = None\n")
    move = ["*** Update File: a.py", "*** Move to: src/billing/a.py"]
    assert denial(before(repo, "apply_patch", patch(*move, "-due = None", f"+{BAD_LINE}")))


def test_an_old_violation_in_the_context_of_a_hunk_passes(repo):
    repo.write("src/billing/a.py", f"{BAD_LINE}\n")
    text = patch("*** Update File: src/billing/a.py", "@@", f" {BAD_LINE}", "+more = 1")
    assert not denial(before(repo, "apply_patch", text))


def test_a_patch_that_mentions_a_commit_is_no_command(repo):
    repo.append("src/app.py", "more = 1\n")
    text = patch("*** Update File: README.md", " git commit -am x", "+more")
    assert before(repo, "apply_patch", text) == {}


def test_one_reply_recalls_for_all_files_of_a_patch(repo):
    repo.append(LESSONS, LEDGER)
    text = patch("*** Add File: ledger.py", "+a", "*** Add File: src/billing/a.py", "+b")
    told = context(before(repo, "apply_patch", text))
    assert told.startswith("Project memory that bears on ledger.py, src/billing/a.py ")
    assert "append-only" in told
    assert "no-naive-datetimes" in told


def test_a_denial_names_a_skill_and_no_slash_command(repo):
    repo.append("src/app.py", "more = 1\n")
    assert "run the committer skill instead" in denial(before(repo, "Bash", "git commit -am x"))


def test_so_does_the_briefing_of_a_clone_without_a_session_file(tmp_path):
    clone = Repo.with_diary(tmp_path / "shop", "hybrid")
    (clone / SESSION).unlink()
    assert "Run the session-historian skill" in context(call(clone, "SessionStart", "codex"))


def test_the_shell_of_a_claude_code_that_started_codex_is_not_advertised(repo, tmp_path):
    outer = {"CLAUDE_CODE_SESSION_ID": "outer", "CLAUDE_ENV_FILE": str(tmp_path / "env.sh")}
    assert "memtoad-diary" in context(call(repo, "SessionStart", env=outer, session_id="outer"))
    assert f"-C {repo.root} show" in context(call(repo, "SessionStart", "codex", env=outer))
