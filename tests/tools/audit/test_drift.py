import pytest

from tests.support import LESSONS
from tests.tools.audit.samples import found


@pytest.fixture
def with_history(repo):
    """`money-in-cents` is superseded by `decimals`, and `one-database` is retired."""
    newer = {"slug": "decimals", "text": "Amounts are stored as integer mills.", "why": "Tax."}
    repo.save(
        decisions=[{**newer, "reverses": "money-in-cents"}],
        retire=[{"slug": "one-database", "reason": "split up"}],
    )
    return repo


def test_a_restated_superseded_rule_is_reported_with_its_successor(with_history):
    with_history.write("CLAUDE.md", "- Amounts are stored as integer cents.\n")
    text = with_history.run("audit").stdout
    assert "CLAUDE.md:1: money-in-cents: It is superseded by decimals." in text


def test_the_words_of_a_superseded_rule_do_not_cover_its_successor(with_history):
    with_history.write("CLAUDE.md", "- Amounts are stored as integer cents.\n")
    assert with_history.data("audit")["coverage"] == 0


def test_history_is_reported_unless_the_passage_calls_it_that(with_history):
    with_history.write("CLAUDE.md", "- Follow one-database.\n- money-in-cents is superseded.\n")
    assert found(with_history.data("audit"), "superseded") == [("CLAUDE.md", 1, "one-database")]


def test_a_reference_to_no_entry_is_reported_in_the_published_fields(repo):
    repo.write("CLAUDE.md", "# Shop\n- See (→ made-up).\n")
    assert repo.data("audit")["findings"][-1] == {
        "code": "unknown_entry",
        "file": "CLAUDE.md",
        "line": 2,
        "subject": "made-up",
        "message": "No entry has this slug. Correct or remove the reference.",
    }


def test_an_old_block_is_reported(repo):
    repo.write("CLAUDE.md", "# Shop\n\n## Project Memory\n<!-- memtoad:version:3 -->\n")
    assert found(repo.data("audit"), "old_block") == [("CLAUDE.md", 3, "version 3")]


@pytest.mark.parametrize(("folder", "count"), [("src", 1), ("elsewhere", 30)])
def test_a_dead_path_in_the_diary_has_its_entry_as_the_subject(repo, folder, count):
    repo.write(LESSONS, "# Lessons\n")
    for number in range(count):
        repo.append(LESSONS, f"\n## gone-{number} (March 2026)\n\nMind `{folder}/gone.py`.\n")
    assert [subject for _, _, subject in found(repo.data("audit"), "dead_path")] == ["gone-0"]


def test_a_former_name_is_a_mention_of_its_entry(repo):
    repo.save(amend=[{"slug": "money-in-cents", "rename": "amounts-are-cents"}])
    repo.write("CLAUDE.md", "- Follow money-in-cents.\n")
    subjects = {finding["subject"] for finding in repo.data("audit")["findings"]}
    assert subjects.isdisjoint({"money-in-cents", "amounts-are-cents"})


@pytest.mark.parametrize("recall", ["full", "briefing", "off"])
def test_unmentioned_rules_matter_only_without_a_briefing(repo, recall):
    config = f'{{"gitignore_mode": "shared", "recall": "{recall}"}}'
    repo.write(".claude/memtoad/config.json", config)
    repo.write("CLAUDE.md", "# Shop\n")
    repo.write("src/billing/due.py", "")
    done = repo.run("audit", "--strict")
    if recall == "off":
        assert (done.returncode, "Coverage: 0%" in done.stdout) == (1, True)
    else:
        assert done.returncode == 0
        assert done.stdout == "No drift between the diary and CLAUDE.md.\n"
