"""The registered gate command, against cases whose right verdict is known."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.diaries import diary
from benchmarks.workspace import SOURCE, Workspace, hook_command, run, table


def report(workspace: Workspace) -> None:
    """Print how many verdicts are right."""
    modes = ("shared", "hybrid", "private")
    installed = {mode: workspace.project(f"gate-{mode}", diary(4), mode) for mode in modes}
    names = ("Right", "Wrongly denied", "Left to the after-commit hook")
    rows = []
    for kind in ("cases", "forms"):
        cases = json.loads((SOURCE / f"tests/engine/gate/{kind}.json").read_text(encoding="utf-8"))
        outcomes = _outcomes(cases, workspace, installed)
        rows.append((kind, len(cases), *(outcomes[name] for name in names)))
    table("Gate", ("Set", "Commands", *names), rows)


def _outcomes(
    cases: list[dict[str, Any]], workspace: Workspace, installed: dict[str, Path]
) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for case in cases:
        root = workspace.folder / "cases" / case["name"] / "shop"
        shutil.copytree(installed[case["mode"]], root)
        verdict = _verdict(case, root)
        if case["expect"] in ("either", verdict):
            outcomes["Right"] += 1
        elif verdict == "deny":
            outcomes["Wrongly denied"] += 1
        else:
            outcomes["Left to the after-commit hook"] += 1
    return outcomes


def _verdict(case: dict[str, Any], root: Path) -> str:
    for line in case["setup"]:  # some fail on purpose, such as a merge that conflicts
        subprocess.run(["bash", "-c", line], cwd=root, capture_output=True, check=False)
    event = {
        "hook_event_name": "PreToolUse",
        "cwd": str(root / case.get("cwd", "")),
        "tool_input": {"command": case["command"]},
    }
    command = hook_command(root, "PreToolUse")
    reply = run(command, root, json.dumps(event), CLAUDE_PROJECT_DIR=str(root))
    return "deny" if '"deny"' in reply else "allow"
