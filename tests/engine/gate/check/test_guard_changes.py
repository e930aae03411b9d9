import pytest

from memtoad.diary.store import Diary
from memtoad.gate.check.guard_changes import guard_losses
from tests.support import LESSONS

ENTRY = """\
## no-sleep (2026-01)
**Rule**: Do not sleep.
**Why**: It hides races.
**Applies to**: `src/**`, `*.sh`
**Forbid**: `sleep`
**Forbid command**: `^nap`
"""


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        (ENTRY, "", ["deleted"]),
        ("(2026-01)", "(2026-01) [SUPERSEDED BY: other]", ["superseded"]),
        ("`sleep`", "`sleep 9`", ["pattern_changed"]),
        ("**Forbid**: `sleep`\n", "", ["pattern_removed"]),
        ("`^nap`", "`^doze`", ["pattern_changed"]),
        ("`src/**`", "`src/api/**`", ["paths_narrowed"]),
        ("`src/**`", "`src/**/*.py`", ["paths_narrowed"]),
        ("`*.sh`", "`/*.sh`", ["paths_narrowed"]),
        ("`*.sh`", "`*.sh`, `!src/old/`", ["paths_narrowed"]),
        ("`src/**`, `*.sh`", "`**`", []),
        ("`src/**`, `*.sh`", "`*.{sh,bash}`, `src/**`, `lib/`", []),
        ("no-sleep (2026-01)", "waits-poll (2026-01, supersedes no-sleep)", []),
        ("It hides races.", "It is slow.", []),
    ],
)
def test_each_way_of_blocking_less_is_named(old, new, kinds):
    losses = guard_losses(Diary({LESSONS: ENTRY}), Diary({LESSONS: ENTRY.replace(old, new)}))
    assert [loss.kind for loss in losses] == kinds
