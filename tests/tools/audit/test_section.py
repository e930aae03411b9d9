from hypothesis import given

from memtoad.diary.read.entries import parse_entry
from memtoad.install.block import RULES_START, without_rules_section
from memtoad_tools.audit import instructions, section
from tests.tools.audit.samples import MARKDOWN, found


def test_the_section_does_not_grow_with_the_diary(repo):
    repo.write("AGENTS.md", "Be brief.\n")
    repo.save(lessons=[{"slug": f"r-{n}", "rule": f"Rule {n} " + "long " * 99} for n in range(60)])
    fix = repo.data("audit", "--fix")["fix"]
    assert len(fix["listed"]) + fix["left_out"] == 63
    assert len(repo.read("CLAUDE.md")) <= section.MOST_CHARACTERS


def test_a_damaged_section_is_reported_and_not_rewritten(repo):
    repo.write("CLAUDE.md", f"{RULES_START}\nMy text.\n")
    assert len(found(repo.data("audit"), "damaged")) == 1
    assert repo.error("audit", "--fix")["message"].startswith("CLAUDE.md:1:")
    assert repo.read("CLAUDE.md") == f"{RULES_START}\nMy text.\n"


@given(MARKDOWN)
def test_no_rule_can_break_out_of_the_section_or_import_a_file(rule):
    entry = parse_entry("lesson", "## a-rule\n")._replace(statement=rule)
    text = section.with_section("Mine.\n", "CLAUDE.md", [entry], 0, False)
    assert without_rules_section(text) == "Mine.\n"
    parsed = instructions.parse("CLAUDE.md", text)
    assert not parsed.damage
    assert not [name for p in parsed.passages for name in instructions.imports_in(p.text)]
    assert parsed.passages[-1].text.endswith("(→ a-rule)")
