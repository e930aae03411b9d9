"""The outline that an agent reads, and the plan that it answers with."""

import itertools
import json

import pytest

from memtoad.diary.store import Diary
from memtoad.project import Project
from tests.support import LESSONS
from tests.tools.importers.driver import TOKEN

LOG = """# Lessons

## Tax

Round tax once.

Lines drifted by a cent.

## Never

- Push to main
- Skip the backup

| Option | Cost |
|---|---|
| Queue server | High |
| Cron job | Low |
"""


def plan(repo, *files):
    repo.write("plan.json", json.dumps({"files": files}))
    return ["import", "markdown", "--plan", "plan.json"]


def diary_after(repo, *entries, text=LOG):
    repo.write("log.md", text)
    repo.data(*plan(repo, {"path": "log.md", "entries": entries}))
    return Diary.read(Project.at(str(repo.root)))


def test_a_plan_names_and_scopes_the_lines_that_it_takes(repo):
    fields = {"kind": "decision", "when": "summing", "applies_to": ["tax/**"]}
    entry = {
        "lines": "5",
        "why": "7",
        "tags": ["vat"],
        "slug": "tax-once",
        "date": "2025-03",
        **fields,
    }
    found = diary_after(repo, entry).by_key["tax-once"]
    assert (found.statement, found.why) == ("Round tax once.", "Lines drifted by a cent.")
    assert {name: getattr(found, name) for name in fields} == fields
    assert (found.date, found.tags) == ("March 2025", ["Tax", "vat"])


def test_each_line_that_a_plan_leaves_out_is_reported(repo):
    repo.write("log.md", LOG)
    report = repo.data(*plan(repo, {"path": "log.md", "entries": [{"lines": "3-7,12"}]}))
    assert [part["source"] for part in report["skipped"]] == ["log.md:1,9-11,14-17"]


@pytest.mark.parametrize("lines", ["11", "9,11"])
def test_a_bullet_keeps_the_sense_of_its_heading_once(repo, lines):
    entry = diary_after(repo, {"lines": lines}).by_key["never-push-main"]
    assert entry.statement == "Never: Push to main"


@pytest.mark.parametrize("lines", ["17", "14-15,17"])
def test_a_row_is_labelled_by_its_columns(repo, lines):
    entry = diary_after(repo, {"lines": lines, "slug": "cheap-cron"}).by_key["cheap-cron"]
    assert "**Option:** Cron job\n\n**Cost:** Low" in entry.statement


def test_a_later_plan_does_not_overwrite_another_part_of_a_section(repo):
    diary_after(repo, {"lines": "3-5", "slug": "round-once"})
    diary = diary_after(repo, {"lines": "3,7", "slug": "lines-drift"})
    assert "Round tax" in diary.by_key["round-once"].statement
    assert "drifted" in diary.by_key["lines-drift"].statement


def test_history_notes_and_open_items(repo):
    diary = diary_after(
        repo,
        {"lines": "5", "slug": "tax-once", "retired": "the law changed"},
        {"lines": "7", "kind": "note"},
        {"lines": "12", "kind": "open item"},
    )
    assert diary.by_key["tax-once"].retired.endswith("the law changed")
    assert "Lines drifted by a cent." in [note.text for note in diary.session.notes]
    assert any("Skip the backup" in item for item in diary.session.open_items)


def test_an_item_of_front_matter_can_be_an_entry(repo):
    text = "---\nglobs: *.sql\ntraps:\n  - action: a\n    warning: Locks\n  - action: b\n---\nX\n"
    entry = diary_after(repo, {"lines": "4-5", "slug": "it-locks"}, text=text).by_key["it-locks"]
    assert (entry.statement, entry.applies_to) == ("action: a\nwarning: Locks", ["*.sql"])
    assert "4-5 - action: a" in repo.run("import", "markdown", "log.md", "--dry-run").stdout


def test_a_file_of_the_plan_wins_over_its_folder(repo):
    repo.write("old/a.md", "Count cents.\n")
    repo.write("old/deep/er/b.md", "Pin images.\n")
    report = repo.data(*plan(repo, {"path": "old/a.md", "entries": []}, {"path": "old"}))
    assert [record["name"] for record in report["added"]] == ["pin-images"]


@pytest.mark.parametrize(
    ("entry", "place"),
    [
        ({"lines": "9-3"}, "lines"),
        ({"lines": "0"}, "lines"),
        ({"lines": "3-18"}, "lines"),
        ({"lines": "4"}, "lines"),
        ({"kind": "lesson"}, "lines"),
        ({"lines": "5", "why": "Because."}, "why"),
        ({"lines": "5", "text": "Mine."}, "text"),
        ({"lines": "5", "kind": "fact"}, "kind"),
        ({"lines": "5", "slug": "Two words"}, "slug"),
        ({"lines": "5", "date": "soon"}, "date"),
    ],
)
def test_a_bad_plan_is_refused_whole(repo, entry, place):
    repo.write("log.md", LOG)
    before = repo.read(LESSONS)
    error = repo.error(*plan(repo, {"path": "log.md", "entries": [{"lines": "5"}, entry]}))
    assert f"entries[1].{place}:" in error["message"]
    assert repo.read(LESSONS) == before


def test_a_plan_for_a_missing_file_is_refused(repo):
    assert (
        "gone.md: there is no such file" in repo.error(*plan(repo, {"path": "gone.md"}))["message"]
    )


def test_the_outline_shows_ranges_and_what_the_diary_holds(repo):
    diary_after(repo, {"lines": "3-7", "slug": "tax-once"})
    outline = repo.run("import", "markdown", "log.md", "--dry-run").stdout
    assert "log.md (17 lines)" in outline
    assert "3-7 ## Tax => already there: lesson tax-once" in outline
    assert "11-12 list of 2" in outline


def test_the_outline_hides_a_secret(repo):
    repo.write("log.md", f"---\nkey: {TOKEN}\n---\n## Use {TOKEN}\n\nAlways.\n")
    for form in ([], ["--json"]):
        shown = repo.run("import", "markdown", "log.md", "--dry-run", *form).stdout
        assert TOKEN[4:20].lower() not in shown.lower()


def test_a_long_outline_comes_in_pages(repo):
    repo.write("log.md", "".join(f"## Check the valve v{n}x daily\n\nA.\n\n" for n in range(350)))
    first = repo.run("import", "markdown", "log.md", "--dry-run").stdout
    second = repo.run("import", "markdown", "log.md", "--dry-run", "--page", "2").stdout
    assert len(first) < 25_000
    assert first.rstrip().endswith("--page 2")
    assert (first + second).count("=> would add") == 350


KINDS = ["lesson", "note", "open item", "state", "profile"]


@pytest.mark.parametrize(("first", "second"), list(itertools.permutations(KINDS, 2)))
def test_lines_that_came_in_as_one_kind_do_not_come_again_as_another(repo, first, second):
    diary_after(repo, {"lines": "3-7", "kind": first})
    again = {"path": "log.md", "entries": [{"lines": "3-7", "kind": second}]}
    report = repo.data(*plan(repo, again))
    assert (len(report["already_there"]), report["diff"]) == (1, "")
