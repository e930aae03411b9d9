"""How often two branches that each add an entry conflict, when no merge driver runs."""

import random
import subprocess

from benchmarks.workspace import Workspace, table, write
from memtoad.diary.write.changes import Occasion, SaveReport
from memtoad.diary.write.save import edited_texts
from memtoad.project import USUAL_FILES
from memtoad.text.dates import today

_SIZES = (10, 20, 40, 200)
_TRIALS = 300


def report(workspace: Workspace) -> None:
    """Print the share of pairs that conflict, with entries on top and placed by slug."""
    rows = []
    for size in _SIZES:
        rates = [_rate(workspace, size, by_slug=by_slug) for by_slug in (False, True)]
        rows.append((size, *(f"{rate:.0%}" for rate in rates)))
    table("Conflicts without the merge driver", ("Entries in the file", "On top", "By slug"), rows)


def _rate(workspace: Workspace, size: int, *, by_slug: bool) -> float:
    """Each branch adds the first entry of a new month."""
    chance = random.Random(size)
    folder = workspace.folder / "conflicts"
    base = _added("", chance, size, "April 2026", by_slug=by_slug)
    conflicts = 0
    for _ in range(_TRIALS):
        sides = {"base": base}
        for side in ("ours", "theirs"):
            sides[side] = _added(base, chance, 1, "May 2026", by_slug=by_slug)
        write(folder, sides)
        merge = ["git", "merge-file", "--quiet", "ours", "base", "theirs"]
        if subprocess.run(merge, cwd=folder, check=False).returncode:
            conflicts += 1
    return conflicts / _TRIALS


def _added(text: str, chance: random.Random, count: int, month: str, *, by_slug: bool) -> str:
    decisions = []
    for _ in range(count):
        slug = f"rule-{chance.getrandbits(40):010x}"
        decisions.append(
            {"slug": slug, "text": f"Do {slug}.", "why": f"For {slug}.", "date": month}
        )
    batch = {"decisions": decisions}
    return edited_texts(
        {USUAL_FILES.decisions: text}, batch, Occasion(today()), SaveReport(), by_slug=by_slug
    ).get(USUAL_FILES.decisions, text)
