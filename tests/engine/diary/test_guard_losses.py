import pytest

from memtoad.diary.guard_losses import guard_losses
from memtoad.diary.store import Diary
from tests.support import LESSONS

ENTRY = """\
## no-sleep (2026-01)
**Rule**: Do not sleep.
**Why**: It hides races.
**Applies to**: `src/**`, `*.sh`
**Forbid**: `sleep`
**Forbid command**: `^nap`
"""


def kinds_of_loss(later_text, **renames):
    losses = guard_losses(Diary({LESSONS: ENTRY}), Diary({LESSONS: later_text}), renames)
    return [loss.kind for loss in losses]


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
        ("no-sleep", "waits-poll", []),
        ("It hides races.", "It is slow.", []),
    ],
)
def test_each_way_of_blocking_less_is_named(old, new, kinds):
    assert kinds_of_loss(ENTRY.replace(old, new)) == kinds


@pytest.mark.parametrize(
    ("paths", "renames", "kinds"),
    [
        ("src/**", {"src/a.py": "lib/a.py"}, ["files_moved"]),
        ("{src,lib}/**", {"src/a.py": "lib/a.py"}, []),
        ("src/**", {"src/a.py": "src/b.py", "docs/a.md": "b.md"}, []),
    ],
)
def test_a_file_that_moves_out_from_under_a_guard_weakens_it(paths, renames, kinds):
    assert kinds_of_loss(ENTRY.replace("src/**", paths), **renames) == kinds
