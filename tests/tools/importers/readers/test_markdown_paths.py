import itertools
import random
import re

import pytest

from memtoad_tools.importers.readers.log.outline import parse_outline
from memtoad_tools.importers.readers.log.shapes import cut_passages
from tests.support import DECISIONS, LESSONS
from tests.tools.importers.driver import TOKEN

LOG = "## Count cents\n\nFloats drift.\n\n## Pin images\n\nTags move.\n"
PIECES = [
    *(f"{'#' * level} @ @" for level in range(1, 5)),
    *("## 2026-03-02 @", "### D-7: @", "### Fix", "### Why", "## Template", "@\n===", "@\n---"),
    *("@ @.", "**@.** @", "**Why:** @", "**Rule**: @", "Tags: @, @\n@", "**Date:** @", "> @"),
    *("- @ @", "- **@**: @\n  - @", "1. @ @", "- ~~@~~ @", "- [@](#a)", "---", "<!-- @ -->"),
    *("```\n## @\n```", "    @", "[@]: @", "\n| a | b |\n|-|-|\n| @ | @ | @ |\n"),
]


@pytest.mark.parametrize("seed", range(40))
def test_every_word_is_in_the_diary_or_in_a_skipped_passage(repo, seed):
    chance = random.Random(seed)
    numbers = itertools.count()
    shape = "".join(piece + chance.choice(["\n", "\n\n"]) for piece in chance.choices(PIECES, k=25))
    text = re.sub("@", lambda _: f"w{next(numbers)}x", shape)
    repo.write("log.md", text)
    report = repo.data("import", "markdown", "log.md", "--kind", "lesson")
    reported = {record["source"] for record in report["skipped"]}
    kept = repo.read(LESSONS)
    for passage in cut_passages(parse_outline(text)):
        if f"log.md:{passage.line}" in reported:
            kept += f"\n{passage.heading}\n{passage.body}"
    assert set(re.findall(r"w\d+x", text)) - set(re.findall(r"w\d+x", kept)) == set()


def test_a_second_run_adds_only_what_the_file_gained_on_top(repo):
    repo.write("log.md", LOG)
    repo.outcomes("markdown", "log.md")
    repo.write("log.md", f"## Count cents\n\nRound last.\n\n{LOG}")
    assert repo.outcomes("markdown", "log.md") == {"added": 1, "already_there": 2}


def test_an_edit_in_the_file_updates_its_entry(repo):
    repo.write("log.md", LOG)
    repo.outcomes("markdown", "log.md")
    repo.write("log.md", "\n\n" + LOG.replace("move", "wander"))
    assert repo.outcomes("markdown", "log.md") == {"updated": 1, "already_there": 1}


def test_several_files_each_get_their_kind(repo):
    repo.write("LESSONS.md", "- Count cents\n")
    repo.write("DECISIONS.md", "- Pin images\n")
    report = repo.data("import", "markdown", "LESSONS.md", "DECISIONS.md")
    assert [record["kind"] for record in report["added"]] == ["lesson", "decision"]


def test_a_superseded_entry_names_its_successor(repo):
    repo.write(
        "DECISIONS.md", "## D-1: Use floats (superseded by D-2)\nA\n## D-2: Count cents\nB\n"
    )
    repo.outcomes("markdown", "DECISIONS.md")
    assert "superseded by d-2-count-cents" in repo.read(DECISIONS)


@pytest.mark.parametrize("body", [TOKEN, "long " * 20_000], ids=["secret", "too large"])
def test_an_entry_that_cannot_be_saved_is_reported(repo, body):
    repo.write("log.md", f"{LOG}\n## Keep out\n\n{body}\n")
    assert repo.outcomes("markdown", "log.md") == {"added": 2, "skipped": 1}


def test_the_diary_itself_is_refused_with_a_next_step(repo):
    repo.write(LESSONS, "- Count cents\n")
    assert "into a new file" in repo.run("import", "markdown", LESSONS, "--json").stdout


def test_a_rule_label_within_an_entry_needs_no_escape(repo):
    repo.write("log.md", "## Count cents\n\nFloats drifted.\n\n**Rule:** Use integers.\n")
    repo.outcomes("markdown", "log.md")
    assert "\n_Rule:_ Use integers." in repo.read(LESSONS)
