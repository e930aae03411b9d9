import pytest


def test_an_update_leaves_a_crlf_clone_clean(clone):
    clone.sh("git config core.autocrlf true && git rm -rq --cached . && git reset -q --hard")
    assert "\r\n" in clone.read("CLAUDE.md")
    clone.copier("update")
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("attribute", ["linguist-generated", "linguist-vendored"])
@pytest.mark.parametrize(
    ("name", "state"),
    [
        (".claude/memtoad/diary/read/entries.py", "set"),
        (".claude/hooks/memtoad_gate.py", "set"),
        (".claude/hooks/mine.py", "unspecified"),
        (".claude/skills/tidy/SKILL.md", "unspecified"),
    ],
)
def test_only_copied_files_are_folded_away_in_a_review(origin, attribute, name, state):
    assert origin.git("check-attr", attribute, name).endswith(f": {state}")
