"""Filling the template, with the style and the script inlined."""

import base64
import hashlib
import os
from functools import partial
from importlib import resources

import jinja2
from markupsafe import Markup

from memtoad.diary.read.unread import unread_text
from memtoad.diary.stale.survey import stale_marks
from memtoad.diary.store import Diary
from memtoad.errors import MemtoadError
from memtoad.git import GitError
from memtoad.project import Project
from memtoad.text.dates import Date, today
from memtoad.text.markdown import conflict_lines
from memtoad_tools.controls import without_controls
from memtoad_tools.report import browsing
from memtoad_tools.report.anchors import anchor, former_anchors
from memtoad_tools.report.cards import cards
from memtoad_tools.report.lineage import chains
from memtoad_tools.report.open_items import item_groups
from memtoad_tools.report.project_files import name_groups, suggested_paths
from memtoad_tools.report.prose import direction, prose
from memtoad_tools.report.timeline import axis_for
from memtoad_tools.stats import Stats, read_stats

# It runs before the body is read, so that the browser never lays out all the entries.
_HEAD_SCRIPT = 'document.documentElement.dataset.view = "overview";'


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
    all_cards = cards(diary, stats, marks)
    files = project.git.paths("ls-files", "--cached", "--others", "--exclude-standard")
    style = _resource("page.css")
    script = _resource("paths.js") + _resource("search.js") + _resource("page.js")
    template = _environment(diary).get_template("page.html.jinja")
    page = template.render(
        name=os.path.basename(project.root),
        today=today(),
        left_out=left_out,
        private=private,
        unsound=_unsound_files(diary),
        cards=all_cards,
        counted_since=stats.since and Date.of(stats.since),
        has_whole_history=has_whole_history,
        chains=all_chains,
        axis=axis_for(all_chains, today()),
        item_groups=item_groups(diary),
        areas=browsing.Areas(diary.entries),
        tags=browsing.tags(diary.entries),
        common_words=browsing.common_words(diary.entries),
        paths=suggested_paths(all_cards, files),
        name_groups=name_groups(all_cards, files),
        style=Markup(style),
        head_script=Markup(_HEAD_SCRIPT),
        script=Markup(script),
        style_hash=_hash(style),
        head_script_hash=_hash(_HEAD_SCRIPT),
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
        direction=direction,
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
