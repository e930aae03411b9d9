import itertools
import random
import re

import pytest

from memtoad_tools.importers.readers.markdown.document import Document
from memtoad_tools.importers.readers.markdown.plan import Excerpt, FilePlan
from memtoad_tools.importers.readers.markdown.reading import read_document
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


NAMES = ["log.md", "a.md", ".claude/rules/a.md", "docs/solutions/a.md", "memory-bank/progress.md"]
FRONT = "---\ntitle: @ #@\npaths: @/*\nowner:\n  - @\nread_when: [@, @]\nroot_cause: @ @\n---\n"


def generated(seed):
    chance = random.Random(seed)
    numbers = itertools.count()
    pieces = chance.choices(PIECES, k=chance.choice([2, 6, 25]))
    shape = chance.choice(["", FRONT]) + "".join(p + chance.choice(["\n", "\n\n"]) for p in pieces)
    return re.sub("@", lambda _: f"w{next(numbers)}x", shape), chance


def lines_of(written):
    spans = [[int(line) for line in span.split("-")] for span in written.split(",")]
    return [line for span in spans for line in range(span[0], span[-1] + 1)]


def unaccounted(text, report, kept):
    lines = text.split("\n")
    for part in report:
        kept += "".join(lines[line - 1] for line in lines_of(part))
    return set(re.findall(r"w\d+x", text)) - set(re.findall(r"w\d+x", kept))


@pytest.mark.parametrize("seed", range(10))
def test_every_word_is_in_the_diary_or_reported(repo, seed):
    text, _ = generated(seed)
    repo.write("log.md", text)
    outline = repo.data("import", "markdown", "log.md", "--kind", "lesson")["outline"]
    report = re.findall(r"left out (\S+):", "\n".join(outline))
    assert unaccounted(text, report, repo.read(LESSONS)) == set()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("split", [None, "file", "sections", "items", "plan"])
def test_every_word_is_in_a_record_or_reported(name, split):
    for seed in range(100):
        text, chance = generated(seed)
        document = Document(name, text, is_in_bank=True)
        plan = FilePlan(name, split=split)
        if split == "plan":
            worded = document.worded(range(1, len(document.lines) + 1)) or [1]
            ends = [sorted(chance.choices(worded, k=2)) for _ in range(6)]
            spans = [[range(first, last + 1)] for first, last in ends]
            entries = [Excerpt(spans[0] + spans[1]), Excerpt(spans[2], why=spans[3])]
            entries += [
                Excerpt(spans[4], "note"),
                Excerpt(spans[5], "open item", when="a", tags=[]),
            ]
            plan = FilePlan(name, entries if document.worded(worded) else [])
        reading = read_document(document, plan)
        report = [reading.lines[record] for record in reading.records if record.outcome]
        kept = " ".join(
            " ".join([record.text, record.why, record.when, *record.tags, *record.applies_to])
            for record in reading.records
        )
        assert unaccounted(text, report, kept) == set(), seed


@pytest.mark.parametrize("seed", range(10))
def test_line_ends_a_bom_and_more_blank_lines_change_nothing(repo, seed):
    text, _ = generated(seed)
    repo.write("log.md", text)
    clean = repo.data("import", "markdown", "log.md", "--dry-run")
    (repo / "log.md").write_bytes(("\ufeff" + text).replace("\n", "\r\n").encode())
    assert repo.data("import", "markdown", "log.md", "--dry-run") == clean
    repo.write("log.md", "\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n")
    assert repo.data("import", "markdown", "log.md", "--dry-run")["diff"] == clean["diff"]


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
