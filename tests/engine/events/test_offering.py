import re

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


def add_rules(repo, name, count, scope, statement="A rule."):
    entry = "\n## {}-{} (May 2026)\n\n{}\n\n**Applies to**: `{}`\n"
    repo.append(LESSONS, "".join(entry.format(name, n, statement, scope) for n in range(count)))
    return [f"{name}-{number}" for number in range(count)]


def in_full(said):
    return re.findall(r"(?m)^- (\S+) \(lesson\)", said)


def named(said):
    return re.findall(r"(?m)^\S+-\d+$", said)


def test_a_files_own_rule_comes_first_and_all_others_are_named_once(repo):
    package = add_rules(repo, "rule-for-the-package", 30, "lib/**")
    own = add_rules(repo, "rule-for-the-file", 1, "lib/a.py")
    said = on_read(repo, "lib/a.py")
    assert (in_full(said), named(said)) == (own + package[:4], package[4:])
    assert on_read(repo, "lib/a.py") == ""


def test_an_entry_that_was_named_comes_in_full_where_it_is_the_closest(repo):
    add_rules(repo, "rule-for-the-file", 5, "lib/a.py")
    package = add_rules(repo, "rule-for-the-package", 2, "lib/**")
    assert named(on_read(repo, "lib/a.py")) == package
    said = on_read(repo, "lib/b.py")
    assert (in_full(said), named(said)) == (package, [])


@pytest.mark.parametrize("statement", ["A rule.", "Long. " * 190, "🐸" * 1190], ids=len)
def test_names_that_do_not_fit_are_counted_and_come_with_the_next_use(repo, statement):
    rules = add_rules(repo, "größere-regel-für-das-paket", 400, "lib/**", statement)
    replies = [on_read(repo, "lib/a.py")]
    left_out = len(rules) - len(in_full(replies[0]) + named(replies[0]))
    assert re.search(rf"\n{left_out} more .* list --names --path lib/a.py`", replies[0])
    while replies[-1]:
        replies.append(on_read(repo, "lib/a.py"))
    assert max(len(reply.encode()) for reply in replies) <= 9500
    said = "\n".join(replies)
    assert set(in_full(said) + named(said)) == set(rules)
    assert len(named(said)) == len(set(named(said)))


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
