"""Print gate accuracy, recall, cost, speed and memory as markdown."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import conflicts, cost, gate_accuracy, install_speed, recall, speed
from benchmarks.diaries import generated_diaries, real_diaries
from benchmarks.workspace import Workspace

PARTS = ("gate", "conflicts", "recall", "cost", "speed", "install")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "corpus",
        nargs="?",
        type=Path,
        help="a folder with queries.jsonl and NAME/diary/ for recall",
    )
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1000, 10_000], metavar="N")
    parser.add_argument("--runs", type=int, default=11, help="timed runs per figure (default: 11)")
    parser.add_argument("--semantic", action="store_true", help="also measure search by meaning")
    args = parser.parse_args()
    if args.corpus and not (args.corpus / "queries.jsonl").is_file():
        parser.error(f"{args.corpus} has no queries.jsonl; docs/benchmarks.md gives the format")
    print(f"Python {platform.python_version()}, {sys.platform}, {os.cpu_count()} cores")
    diaries = real_diaries(args.corpus) | generated_diaries(args.sizes)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        if "gate" in args.only:
            gate_accuracy.report(workspace)
        if "conflicts" in args.only:
            conflicts.report(workspace)
        if "recall" in args.only and args.corpus:
            recall.report(args.corpus, semantic=args.semantic)
        if "cost" in args.only:
            cost.report(workspace, diaries)
        if "speed" in args.only:
            speed.report(workspace, diaries, args.runs)
        if "install" in args.only:
            install_speed.report(workspace, args.runs)


main()
