"""`copier copy` and `copier update`, against a template that holds only the answers file."""

import os
import shutil
import statistics
from dataclasses import replace
from pathlib import Path

from benchmarks.timing import Job
from benchmarks.workspace import COPIER, QUIETLY, Workspace, commit, run, table, write

_EMPTY = {
    "copier.yml": "_subdirectory: template\n",
    "template/{{ _copier_conf.answers_file }}.jinja": "{{ _copier_answers | to_nice_yaml }}\n",
}


def report(workspace: Workspace, runs: int) -> None:
    """Print the CPU seconds that each takes, and the ratio."""
    empty = workspace.folder / "empty"
    write(empty, _EMPTY)
    commit(empty)
    rows = []
    for name, make_job, answer in (
        ("`copier copy`", _copy, "gitignore_mode=hybrid"),
        ("`copier update`", _update, "gitignore_mode=hybrid"),
        ("`copier update`, private", _update, "gitignore_mode=private"),
        ("`copier copy`, plugin delivery", _copy, "delivery=plugin"),
        ("`copier update`, plugin delivery", _update, "delivery=plugin"),
    ):
        empty_job = make_job(empty, "-d", answer)
        our_job = make_job(workspace.template, "-d", answer)
        # They take turns, so that a busy moment slows both alike.
        pairs = [(_cpu_seconds(empty_job), _cpu_seconds(our_job)) for _ in range(runs)]
        base, ours = map(statistics.median, zip(*pairs, strict=True))
        rows.append((name, f"{base:.2f} s", f"{ours:.2f} s", f"{ours / base:.2f}"))
    table("Copier, CPU time", ("", "Empty template", "Memtoad", "Ratio"), rows)


def _cpu_seconds(job: Job) -> float:
    """Return what a command and its children use, without its preparation."""
    job.prepare()
    before = _children_cpu()
    replace(job, prepare=lambda: None).run()
    return _children_cpu() - before


def _children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _copy(template: Path, *options: str) -> Job:
    root = template.with_name(f"from-{template.name}")

    def fresh() -> None:
        shutil.rmtree(root, ignore_errors=True)
        write(root, {"CLAUDE.md": "# Shop\n"})
        commit(root)

    return Job(
        [*COPIER, "copy", *QUIETLY, *options, template, root], template.parent, prepare=fresh
    )


def _update(template: Path, *options: str) -> Job:
    _copy(template, *options).run()
    root = template.with_name(f"from-{template.name}")

    def release() -> None:
        commit(root)
        run(["git", "commit", "-q", "--allow-empty", "-m", "Release"], template)

    return Job([*COPIER, "update", *QUIETLY], root, prepare=release)
