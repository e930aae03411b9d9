"""Filling the template, with the style and the script inlined."""

import base64
import hashlib
import os
from collections import Counter
from functools import partial
from importlib import resources

import jinja2
from markupsafe import Markup

from memtoad.diary.read.links import cited_files
from memtoad.diary.read.unread import unread_text
from memtoad.diary.stale.survey import stale_marks
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.git import GitError
from memtoad.project import Project
from memtoad.text.dates import Date, today
from memtoad.text.markdown import conflict_lines
from memtoad_tools.controls import without_controls
from memtoad_tools.report.anchors import anchor, former_anchors
from memtoad_tools.report.cards import cards
from memtoad_tools.report.lineage import chains
from memtoad_tools.report.prose import prose
from memtoad_tools.report.timeline import axis_for
from memtoad_tools.stats import Stats, read_stats


def render(project: Project, diary: Diary, *, left_out: list[str], private: list[str]) -> str:
    """Return the page. Of the ignored files, `diary` lacks `left_out` and holds `private`."""
    try:
        stats = read_stats(project, diary)
    except MemtoadError:  # the page says that it has no counts, and `stats` says why
        stats = Stats()
    try:
        marks = stale_marks(project, diary.entries)
        has_whole_history = project.git.ask("rev-parse", "--is-shallow-repository") == "false"
    except GitError:  # as in a partial clone
        marks = {}
        has_whole_history = False
    all_chains = chains(diary)
    style = _resource("page.css")
    script = _resource("paths.js") + _resource("page.js")
    template = _environment(diary).get_template("page.html.jinja")
    page = template.render(
        name=os.path.basename(project.root),
        today=today(),
        left_out=left_out,
        private=private,
        unsound=_unsound_files(diary),
        cards=cards(diary, stats, marks),
        counted_since=stats.since and Date.of(stats.since),
        has_whole_history=has_whole_history,
        chains=all_chains,
        axis=axis_for(all_chains, today()),
        tags=_tags(diary),
        paths=_suggested_paths(diary),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash(style),
        script_hash=_hash(script),
    )
    return without_controls(page)


def _environment(diary: Diary) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("memtoad_tools.report", "resources"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(diary=diary)
    environment.filters.update(
        prose=partial(prose, diary),
        anchor=partial(anchor, diary),
        former_anchors=partial(former_anchors, diary),
        tag_key=str.casefold,
    )
    return environment


def _resource(name: str) -> str:
    return (resources.files("memtoad_tools.report") / "resources" / name).read_text("utf-8")


def _hash(source: str) -> str:
    """Name a style or a script as a Content-Security-Policy does."""
    digest = hashlib.sha256(source.encode()).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"


def _unsound_files(diary: Diary) -> list[str]:
    """Return the files that cannot be shown as their authors meant them."""
    texts = diary.texts.items()
    return [name for name, text in texts if unread_text(name, text) or conflict_lines(text)]


def _tags(diary: Diary) -> list[tuple[str, int]]:
    """Return each tag, whatever its letter case, with its number of entries."""
    counts: Counter[str] = Counter()
    for entry in diary.entries:
        counts.update({tag.casefold() for tag in entry.tags})
    return sorted(counts.items())


def _suggested_paths(diary: Diary) -> list[str]:
    """Return paths that the path filter would find something for. All come from the diary."""
    paths: set[str] = set()
    for entry in diary.entries:
        paths.update(cited_files(entry.body))
        for pattern in entry.applies_to:
            path = pattern.removesuffix("**")
            if set(path).isdisjoint("!*?{"):
                paths.add(path)
    return sorted(paths)
