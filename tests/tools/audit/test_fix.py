import pytest

from memtoad.install.block import RULES_START, without_rules_section
from tests.support import Repo
from tests.tools.inline_repo import InlineRepo

MINE = "\ufeff# Shop\r\n\r\nFollow one-database.\r\n"


def test_a_dry_run_shows_the_diff_and_writes_nothing(repo):
    repo.write("CLAUDE.md", MINE)
    assert "(→ money-in-cents)" in repo.data("audit", "--fix", "--dry-run")["fix"]["diff"]
    assert repo.read("CLAUDE.md") == MINE


def test_fix_lists_the_rules_that_nothing_mentions(repo):
    repo.write("CLAUDE.md", MINE)
    data = repo.data("audit", "--fix")
    assert (data["fix"]["listed"], data["coverage"]) == (
        ["no-naive-datetimes", "money-in-cents"],
        100,
    )


def test_the_section_goes_at_the_end_with_the_files_line_endings(repo):
    repo.write("CLAUDE.md", MINE)
    repo.data("audit", "--fix")
    assert repo.read("CLAUDE.md").startswith(f"{MINE}\r\n{RULES_START}\r\n")


def test_a_second_fix_changes_nothing(repo):
    repo.write("CLAUDE.md", MINE)
    assert repo.data("audit", "--fix")["fix"]["diff"]
    assert repo.data("audit", "--fix")["fix"]["diff"] == ""


def test_only_the_section_changes_when_a_rule_is_retired(repo):
    repo.write("CLAUDE.md", MINE)
    repo.data("audit", "--fix")
    repo.append("CLAUDE.md", "Below.")
    repo.save(retire=[{"slug": "money-in-cents", "reason": "gone"}])
    assert repo.data("audit", "--fix")["fix"]["listed"] == ["no-naive-datetimes"]
    assert without_rules_section(repo.read("CLAUDE.md")) == MINE + "Below."


def test_a_new_file_keeps_agents_md_loaded_through_every_run(repo):
    repo.write("AGENTS.md", "Be brief.\n")
    for _ in range(2):
        repo.data("audit", "--fix")
        assert "\n@AGENTS.md\n" in repo.read("CLAUDE.md")


def test_beside_nested_agents_files_the_section_joins_the_block(repo):
    repo.write("api/AGENTS.md", "Be brief.\n")
    repo.write(".claude/rules/memtoad.md", "## Project Memory\n")
    assert repo.data("audit", "--fix")["fix"]["file"] == ".claude/rules/memtoad.md"
    assert not (repo / "CLAUDE.md").exists()


@pytest.fixture
def private(tmp_path):
    """A private diary, beside a CLAUDE.md that git tracks."""
    repo = InlineRepo.with_diary(tmp_path / "private", "private")
    repo.write("CLAUDE.md", "# Ours\n")
    repo.commit()
    return repo


def test_private_mode_leaves_a_tracked_file_alone(private):
    assert private.data("audit", "--fix")["fix"]["file"] == "CLAUDE.local.md"
    assert private.read("CLAUDE.md") == "# Ours\n"


def test_private_mode_refuses_when_both_files_are_tracked(private):
    private.write("CLAUDE.local.md", "# Also ours\n")
    private.commit()
    assert private.error("audit", "--fix")["code"] == "not_private"


def test_the_global_file_is_never_written_even_through_a_link(repo, home):
    personal = Repo(home).write(".claude/CLAUDE.md", "Mine.\n")
    (repo / "CLAUDE.md").symlink_to(personal)
    assert repo.error("audit", "--fix")["code"] == "outside_project"
    assert personal.read_text() == "Mine.\n"


def test_a_link_checked_out_as_text_leads_to_its_target(repo):
    repo.write("AGENTS.md", "Use tabs.\n")
    (repo / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit()
    repo.sh("git config core.symlinks false && rm CLAUDE.md && git checkout -q CLAUDE.md")
    repo.run("audit", "--fix")
    assert (repo.read("CLAUDE.md"), RULES_START in repo.read("AGENTS.md")) == ("AGENTS.md", True)
