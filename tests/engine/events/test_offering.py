import pytest

from tests.support import DIARY, LESSONS, Repo, context

PROMPT = "computing a due date"


def on_prompt(repo, **fields):
    return context(repo.hook("UserPromptSubmit", prompt=PROMPT, **fields))


def on_read(repo, path="src/billing/a.py", **fields):
    tool_input = {"file_path": str(repo / path)}
    reply = repo.hook("PreToolUse", tool_name="Read", tool_input=tool_input, **fields)
    return context(reply)


def on_start(repo, source="startup"):
    return context(repo.hook("SessionStart", source=source))


def test_a_file_brings_the_rule_with_its_why(repo):
    assert "invoices moved by a day" in on_read(repo)


def test_a_file_outside_the_project_brings_nothing(repo):
    assert on_read(repo, "../src/billing/a.py") == ""


def test_what_a_prompt_brought_is_not_repeated_for_a_file(repo):
    assert on_prompt(repo)
    assert on_read(repo) == ""


def test_a_subagent_is_told_again(repo):
    assert on_read(repo)
    assert on_read(repo, agent_id="sub")


def test_entries_come_five_at_a_time(repo):
    for number in range(6):
        repo.append(LESSONS, f"\n## n-{number} (May 2026)\n\nMind `lib/a.py`.\n")
    assert [on_read(repo, "lib/a.py").count("\n- ") for _ in range(3)] == [5, 1, 0]


@pytest.mark.parametrize(("source", "repeated"), [("resume", False), ("compact", True)])
def test_an_entry_is_repeated_only_to_a_context_that_lost_it(repo, source, repeated):
    assert on_prompt(repo)
    on_start(repo, source)
    assert bool(on_prompt(repo)) == repeated


@pytest.mark.parametrize(("recall", "briefed"), [("briefing", True), ("off", False)])
def test_the_hooks_follow_the_recall_answer(tmp_path, recall, briefed):
    repo = Repo.with_diary(tmp_path, recall=recall)
    assert (bool(on_start(repo)), on_prompt(repo), on_read(repo)) == (briefed, "", "")


def test_a_repository_without_a_diary_gets_no_briefing(tmp_path):
    assert on_start(Repo.create(tmp_path)) == ""


def test_an_unfilled_diary_points_to_bootstrap(repo):
    for name in DIARY:
        repo.write(name, "# Title\n\n<!-- memtoad:uninitialized -->\n")
    assert "the bootstrap skill" in on_start(repo)


def test_the_summariser_is_told_in_plain_text(repo):
    assert "not yet recorded" in repo.hook("PreCompact")
