"""The registered gate command, against cases whose right verdict is known."""

import json
import shutil
import subprocess
from collections import Counter

from benchmarks.diaries import diary
from benchmarks.workspace import SOURCE, Workspace, hook_command, run, table


def report(workspace: Workspace) -> None:
    """Print how many verdicts are right."""
    cases = json.loads((SOURCE / "tests/engine/gate/cases.json").read_text(encoding="utf-8"))
    bases = {
        mode: workspace.project(f"gate-{mode}", diary(4), mode)
        for mode in {c["mode"] for c in cases}
    }
    outcomes: Counter[str] = Counter()
    for case in cases:
        root = shutil.copytree(
            bases[case["mode"]], workspace.folder / "cases" / case["name"] / "shop"
        )
        for line in case["setup"]:
            subprocess.run(["bash", "-c", line], cwd=root, capture_output=True, check=False)
        event = {
            "hook_event_name": "PreToolUse",
            "cwd": str(root / case.get("cwd", "")),
            "tool_input": {"command": case["command"]},
        }
        command = hook_command(root, "PreToolUse", "gate")
        denied = '"deny"' in run(command, root, json.dumps(event), CLAUDE_PROJECT_DIR=str(root))
        right = case["expect"] in ("either", "deny" if denied else "allow")
        outcomes["Right" if right else "Wrongly denied" if denied else "Missed"] += 1
    names = ("Right", "Wrongly denied", "Missed")
    table("Gate", ("Cases", *names), [(len(cases), *(outcomes[name] for name in names))])
