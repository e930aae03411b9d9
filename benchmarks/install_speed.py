"""`copier copy` and `copier update`, against a template that holds only the answers file."""

import shutil
from pathlib import Path

from benchmarks.timing import Job, medians
from benchmarks.workspace import COPIER, QUIETLY, Workspace, commit, run, table, write

_EMPTY = {
    "copier.yml": "_subdirectory: template\n",
    "template/{{ _copier_conf.answers_file }}.jinja": "{{ _copier_answers | to_nice_yaml }}\n",
}


def report(workspace: Workspace, runs: int) -> None:
    """Print the seconds that each takes, and the ratio."""
    empty = workspace.folder / "empty"
    write(empty, _EMPTY)
    commit(empty)
    templates = (empty, workspace.template)
    rows = [
        (name, medians([job(template, "-d", answer) for template in templates], runs))
        for name, job, answer in (
            ("`copier copy`", _copy, "gitignore_mode=hybrid"),
            ("`copier update`", _update, "gitignore_mode=hybrid"),
            ("`copier update`, private", _update, "gitignore_mode=private"),
            ("`copier copy`, plugin delivery", _copy, "delivery=plugin"),
            ("`copier update`, plugin delivery", _update, "delivery=plugin"),
        )
    ]
    table(
        "Copier",
        ("", "Empty template", "Memtoad", "Ratio"),
        (
            (name, f"{base:.2f} s", f"{ours:.2f} s", f"{ours / base:.2f}")
            for name, (base, ours) in rows
        ),
    )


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
