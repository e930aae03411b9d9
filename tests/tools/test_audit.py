"""`audit` finds drift both ways, and `--fix` stays inside its section."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.diary.read.entries import parse_entry
from memtoad.install.block import RULES_END, RULES_START, without_rules_section
from memtoad_tools.audit import instructions, paths, section
from tests.support import Repo

OLD_BLOCK = "## Project Memory\n<!-- memtoad:version:3 -->\n"
PIECES = ["\n", "\r\n", "```", "`", "<!--", "-->", RULES_START, RULES_END, "- ", "@a.md", " a/b.py"]
MARKDOWN = st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join)


def found(data, code):
    return [(f["file"], f["line"], f["subject"]) for f in data["findings"] if f["code"] == code]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_rule_is_mentioned_by_its_slug_or_in_its_words(repo, start, newline):
    lines = [
        "# Shop",
        "",
        "- We store every amount in",
        "  integer cents.",
        "<!-- one-database -->",
    ]
    repo.write("CLAUDE.md", start + newline.join(lines))
    repo.write("api/CLAUDE.md", "See @notes.md\n")
    repo.write("api/notes.md", "Mind No-Naive-Datetimes.\n")
    data = repo.data("audit", "--strict", cwd="src", code=1)
    assert [subject for _, _, subject in found(data, "unmentioned")] == ["one-database"]
    assert (data["rules"], data["mentioned"], data["coverage"]) == (3, 2, 66.6)
    assert data["files"] == ["CLAUDE.md", "api/CLAUDE.md", "api/notes.md"]


def test_dead_paths_are_told_from_other_words_with_slashes(repo):
    repo.write(".gitignore", "dist/\n")
    repo.write("src/billing/tax.py", "")
    repo.write(
        "src/CLAUDE.md",
        "Start at `app.py`, `src/app.py:3` or [the readme](../README.md#top), on `origin/main`.\n"
        "Use Node.js and/or `text/html`; see https://example.com/a/b.md and `dist/main.js`.\n"
        "```\ncat made/up.py\n```\n"
        "Then `src/gone.py`, lib/old/util.rb and [the guide](guide.md).\n"
        "Tests are in `src/spec/**/*.py`; run `python tools/check.py`.\n",
    )
    assert sorted(found(repo.data("audit"), "dead_path")) == [
        ("src/CLAUDE.md", 6, "guide.md"),
        ("src/CLAUDE.md", 6, "lib/old/util.rb"),
        ("src/CLAUDE.md", 6, "src/gone.py"),
        ("src/CLAUDE.md", 7, "src/spec/"),
        ("src/CLAUDE.md", 7, "tools/check.py"),
    ]


def test_history_old_blocks_and_unknown_slugs_are_reported(repo):
    newer = {"slug": "decimals", "text": "Amounts are stored as integer mills.", "why": "Tax."}
    repo.save(
        decisions=[{**newer, "reverses": "money-in-cents"}],
        retire=[{"slug": "one-database", "reason": "split up"}],
    )
    repo.write(
        "CLAUDE.md",
        "- Amounts are stored as integer cents.\n- Follow one-database.\n"
        f"- money-in-cents is superseded.\n- See (→ made-up).\n\n{OLD_BLOCK}",
    )
    data = repo.data("audit")
    assert found(data, "superseded") == [
        ("CLAUDE.md", 1, "money-in-cents"),
        ("CLAUDE.md", 2, "one-database"),
    ]
    assert found(data, "unknown_entry") == [("CLAUDE.md", 4, "made-up")]
    assert found(data, "old_block") == [("CLAUDE.md", 6, "version 3")]
    assert data["coverage"] == 0
    assert "CLAUDE.md:1: money-in-cents: It is superseded by decimals." in repo.run("audit").stdout


def test_fix_writes_only_its_section_and_follows_the_diary(repo):
    mine = "\ufeff# Shop\r\n\r\nFollow one-database.\r\n"
    repo.write("CLAUDE.md", mine)
    assert "(→ money-in-cents)" in repo.data("audit", "--fix", "--dry-run")["fix"]["diff"]
    assert repo.read("CLAUDE.md") == mine

    data = repo.data("audit", "--fix")
    assert data["fix"]["listed"] == ["no-naive-datetimes", "money-in-cents"]
    assert data["coverage"] == 100
    assert repo.read("CLAUDE.md").startswith(f"{mine}\r\n{RULES_START}\r\n")
    assert repo.data("audit", "--fix")["fix"]["diff"] == ""

    repo.append("CLAUDE.md", "Below.")
    repo.save(retire=[{"slug": "money-in-cents", "reason": "gone"}])
    assert repo.data("audit", "--fix")["fix"]["listed"] == ["no-naive-datetimes"]
    assert without_rules_section(repo.read("CLAUDE.md")) == mine + "Below."


def test_the_section_is_bounded_and_keeps_agents_md_loaded(repo):
    repo.write("AGENTS.md", "Be brief.\n")
    repo.save(lessons=[{"slug": f"r-{n}", "rule": f"Rule {n} " + "long " * 99} for n in range(60)])
    fix = repo.data("audit", "--fix")["fix"]
    assert len(fix["listed"]) + fix["left_out"] == 63
    assert len(repo.read("CLAUDE.md")) <= section.MOST_CHARACTERS
    assert "\n@AGENTS.md\n" in repo.read("CLAUDE.md")
    assert repo.data("audit", "--fix")["fix"]["diff"] == ""


def test_private_mode_leaves_a_tracked_file_alone(repo, tmp_path):
    private = Repo(Repo.with_diary(tmp_path / "private", "private").root, repo.program)
    private.write("CLAUDE.md", "# Ours\n")
    private.commit()
    assert private.data("audit", "--fix")["fix"]["file"] == "CLAUDE.local.md"
    assert private.read("CLAUDE.md") == "# Ours\n"
    private.commit()
    assert private.error("audit", "--fix")["code"] == "not_private"


def test_the_global_file_is_never_written_even_through_a_link(repo, home):
    personal = Repo(home).write(".claude/CLAUDE.md", "Mine.\n")
    (repo / "CLAUDE.md").symlink_to(personal)
    assert repo.error("audit", "--fix")["code"] == "outside_project"
    assert personal.read_text() == "Mine.\n"


def test_a_damaged_section_is_reported_and_not_rewritten(repo):
    repo.write("CLAUDE.md", f"{RULES_START}\nMy text.\n")
    assert len(found(repo.data("audit"), "damaged")) == 1
    assert repo.error("audit", "--fix")["message"].startswith("CLAUDE.md:1:")
    assert repo.read("CLAUDE.md") == f"{RULES_START}\nMy text.\n"


@given(MARKDOWN)
def test_any_text_is_read_with_real_line_numbers(text):
    for passage in instructions.parse("CLAUDE.md", text).passages:
        for offset, _, _ in paths.cited(passage.text):
            assert passage.line_at(offset) <= len(text.splitlines())


@given(MARKDOWN)
def test_no_rule_can_break_out_of_the_section_or_import_a_file(rule):
    entry = parse_entry("lesson", "## a-rule\n")._replace(statement=rule)
    text = section.with_section("Mine.\n", "CLAUDE.md", [entry], 0, False)
    assert without_rules_section(text) == "Mine.\n"
    parsed = instructions.parse("CLAUDE.md", text)
    assert not parsed.damage
    assert not [name for p in parsed.passages for name in instructions.imports_in(p.text)]
    assert parsed.passages[-1].text.endswith("(→ a-rule)")
