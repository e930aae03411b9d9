import re

from tests.engine.diary.saving import REVERSAL


def test_a_foldable_pair_is_shown_before_and_after(repo):
    repo.save(decisions=[REVERSAL])
    titles = re.findall(r"(?m)^(?:===|---) \w+", repo.run("tidy").stdout)
    assert titles == ["=== money", "--- before", "--- after"]
