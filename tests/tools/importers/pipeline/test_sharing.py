"""Sharing entries between two diaries."""

import json
from pathlib import Path

import pytest

from memtoad.diary.store import Diary
from memtoad.project import Project
from tests.support import LESSONS
from tests.tools.importers.driver import TOKEN

EXAMPLE = Path(__file__).parents[4] / "docs/example"
POLL = """## poll-slowly (March 2025)

**Rule**: Poll the ERP once a minute.

**Why**: It banned our address for a day.

**Applies to**: `src/**`

**Forbid**: `sleep\\(1\\)`

**Tags**: erp
"""
OTHER = "## back-off (May 2025)\n\n**Rule**: Double each wait. {}\n\n**Tags**: http\n"


@pytest.fixture
def source(tmp_path_factory):
    root = tmp_path_factory.mktemp("source")
    (root / "diary").mkdir()

    def write(*entries):
        (root / LESSONS).write_text("# Lessons Learned\n\n" + "\n---\n\n".join(entries))
        return str(root)

    return write


@pytest.fixture(params=["same clone", "another clone"])
def imported(request, repo, source):
    repo.data("import", "diary", source(POLL, OTHER.format("")))
    if request.param == "another clone":
        (repo / ".git/memtoad/imported.json").unlink()
    return repo


def entries(root):
    found = Diary.read(Project.at(str(root))).entries
    return {entry.slug: entry.published() | {"line": 0} for entry in found}


@pytest.mark.parametrize(("kind", "path"), [("diary", ""), ("markdown", "diary")])
def test_the_example_arrives_whole_and_once(repo, kind, path):
    for name in ("lessons_learned", "architectural_decisions"):
        repo.write(f"diary/{name}.md", "")
    repo.data("import", kind, str(EXAMPLE / path))
    assert entries(repo.root) == entries(EXAMPLE)
    assert repo.outcomes("diary", str(EXAMPLE)) == {"already_there": len(entries(EXAMPLE))}


def test_a_guard_fires_afterwards(repo, source):
    repo.data("import", "diary", source(POLL))
    repo.write("src/poll.py", "sleep(1)\n")
    repo.git("add", "-A")
    checked = repo.run("check", "--staged")
    assert (checked.returncode, "poll-slowly" in checked.stdout) == (1, True)


def test_the_folder_that_the_source_configured_is_read(repo, source):
    root = Path(source(POLL))
    (root / "diary").rename(root / "notes")
    (root / ".claude/memtoad").mkdir(parents=True)
    (root / ".claude/memtoad/config.json").write_text(json.dumps({"diary_dir": "notes"}))
    assert repo.outcomes("diary", str(root)) == {"added": 1}


def test_text_that_no_field_holds_comes_too(repo, source):
    text = POLL.replace("(March 2025)", "— The ERP is touchy (March 2025)")
    text = text.replace("**Rule**", "Found late.\n\n**Rule**").replace("`src/**`", "`src/**` (all)")
    path = source(text + "\nAsk the vendor.\n")
    repo.data("import", "diary", path)
    why = repo.data("show", "poll-slowly")["why"]
    for words in ("The ERP is touchy", "Found late.", "(all)", "Ask the vendor."):
        assert words in why
    assert repo.outcomes("diary", path) == {"already_there": 1}


def test_a_taken_slug_loses_neither_rule_and_references_follow(repo, source):
    repo.save(lessons=[{"slug": "poll-slowly", "rule": "Survey users yearly.", "date": "2025-03"}])
    path = source(POLL, OTHER.format("Supersedes (→ poll-slowly)."))
    repo.data("import", "diary", path)
    found = entries(repo.root)
    assert found["poll-slowly"]["status"] == "active"
    assert found["poll-slowly-2"]["superseded_by"] == "back-off"
    (repo / ".git/memtoad/imported.json").unlink()
    assert repo.outcomes("diary", path) == {"already_there": 2}


def test_an_entry_that_a_tag_leaves_out_is_not_referred_to(repo, source):
    repo.save(lessons=[{"slug": "poll-slowly", "rule": "Survey users yearly."}])
    path = source(POLL, OTHER.format("Supersedes (→ poll-slowly)."))
    assert repo.outcomes("diary", path, "--tag", "HTTP") == {"added": 1, "skipped": 1}
    assert entries(repo.root)["poll-slowly"]["status"] == "active"
    assert repo.run("check").returncode == 0


@pytest.mark.parametrize("tags", [[], ["--tag", "erp"]])
@pytest.mark.parametrize(
    "label", ["retired Jun 2025: gone", "superseded by back-off", "superseded"]
)
def test_history_never_arrives_as_a_rule(repo, source, label, tags):
    path = source(POLL.replace("2025)", f"2025; {label})"), OTHER.format(""))
    repo.data("import", "diary", path, *tags)
    assert entries(repo.root)["poll-slowly"]["status"] != "active"


def test_only_replace_overwrites_a_local_edit(imported, source):
    imported.save(amend=[{"slug": "poll-slowly", "rule": "Use webhooks."}])
    path = source(POLL, OTHER.format(""))
    assert imported.outcomes("diary", path) == {"already_there": 1, "skipped": 1}
    assert imported.outcomes("diary", path, "--replace") == {"already_there": 1, "updated": 1}
    assert entries(imported.root)["poll-slowly"] == entries(path)["poll-slowly"]


def test_what_was_retired_here_stays_so(imported, source):
    imported.data("retire", "poll-slowly")
    path = source(POLL.replace("a minute", "an hour"), OTHER.format(""))
    assert imported.outcomes("diary", path, "--replace") == {"already_there": 2}


def test_a_retirement_in_the_source_is_reported_and_replace_takes_it(imported, source):
    path = source(POLL.replace("2025)", "2025; retired Jun 2025: gone)"))
    assert "since retired" in imported.data("import", "diary", path)["skipped"][0]["reason"]
    imported.data("import", "diary", path, "--replace")
    assert entries(imported.root)["poll-slowly"]["retired"] == "Jun 2025: gone"


def test_replace_takes_away_a_guard_that_the_source_dropped(imported, source):
    path = source(POLL.replace("**Forbid**: `sleep\\(1\\)`\n\n", ""))
    imported.data("import", "diary", path, "--replace")
    assert entries(imported.root)["poll-slowly"]["forbid"] == ""


@pytest.mark.parametrize(
    "bad",
    [
        POLL.replace("sleep\\(1\\)", "sleep("),
        POLL.replace("a day", TOKEN),
        POLL.replace("poll-slowly", "project-profile"),
    ],
)
def test_a_broken_guard_a_secret_and_the_profile_are_skipped_alone(repo, source, bad):
    assert repo.outcomes("diary", source(bad, OTHER.format(""))) == {"added": 1, "skipped": 1}


@pytest.mark.parametrize("args", [["."], ["diary"], [".git"], [str(EXAMPLE), "--tag", "typo"]])
def test_a_wrong_path_or_tag_is_refused(repo, args):
    before = repo.snapshot()
    assert repo.run("import", "diary", *args).returncode == 1
    assert repo.snapshot() == before


def test_replace_mends_an_entry_as_release_1_1_imported_it(repo, source):
    rule = "poll-slowly\n\n_Rule:_ Poll the ERP once a minute."
    repo.save(lessons=[{"slug": "poll-erp", "rule": rule}])
    assert repo.outcomes("diary", source(POLL)) == {"skipped": 1}
    repo.data("import", "diary", source(POLL), "--replace")
    assert entries(repo.root)["poll-erp"]["forbid"] == r"sleep\(1\)"


def test_text_outside_any_entry_is_reported(repo, source):
    report = repo.data("import", "diary", source("- Never deploy on Fridays.\n", POLL))
    assert [record["source"] for record in report["skipped"]] == ["lessons_learned.md:3"]


def test_an_entry_that_was_deleted_here_stays_out(repo, source):
    path = source(OTHER.format(""), POLL)
    repo.data("import", "diary", path)
    repo.write(LESSONS, repo.read(LESSONS).replace(POLL, ""))
    assert repo.outcomes("diary", path) == {"already_there": 1, "skipped": 1}


def test_a_slug_that_the_source_uses_twice_gives_two_entries_once(repo, source):
    path = source(POLL, POLL.replace("once a minute", "at night"))
    assert repo.outcomes("diary", path) == {"added": 2}
    assert repo.outcomes("diary", path) == {"already_there": 2}
    (repo / ".git/memtoad/imported.json").unlink()
    assert repo.outcomes("diary", path) == {"already_there": 2}


def test_every_field_arrives(repo, source):
    more = "**When**: syncing\n\n**Forbid command**: `curl .*erp`\n\n**On error**: `a, b`\n\n"
    text = POLL.replace("**Tags**", f"{more}**Pinned**: yes\n\n**Tags**")
    path = source(text.replace("`src/**`", "`src/**` except `src/gen/**`"))
    repo.data("import", "diary", path)
    assert entries(repo.root)["poll-slowly"] == entries(path)["poll-slowly"]
