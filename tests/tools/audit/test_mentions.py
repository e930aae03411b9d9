import pytest

from tests.tools.audit.samples import found


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_rule_is_mentioned_by_its_slug_or_in_its_words(repo, start, newline):
    repo.write(".claude/memtoad/config.json", '{"gitignore_mode": "shared", "recall": "off"}')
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
