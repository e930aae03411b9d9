import pytest


def test_an_update_leaves_a_crlf_clone_clean(clone):
    clone.sh("git config core.autocrlf true && git rm -rq --cached . && git reset -q --hard")
    assert "\r\n" in clone.read("CLAUDE.md")
    clone.copier("update")
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("attribute", ["linguist-generated", "linguist-vendored"])
@pytest.mark.parametrize("name", ["memtoad/hook.sh", "memtoad/engine.zip", "skills/tidy/SKILL.md"])
def test_nothing_that_runs_is_folded_away_in_a_review(origin, attribute, name):
    assert not origin.git("check-attr", attribute, f".claude/{name}").endswith(": set")
