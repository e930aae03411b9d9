import datetime
import json
import os
import shutil

import pytest

from tests.support import DECISIONS, LESSONS, SESSION, Repo

TODAY = datetime.date.today()
MARCH_10 = ("--range", "2026-03-10", "2026-03-10")
WORK = {
    "note": "Moved retries out, so that checkout stays quick.",
    "decisions": [{"slug": "queue", "text": "Retries run in a queue.", "why": "Inline was slow."}],
    "lessons": [{"slug": "jitter", "rule": "Add jitter.", "why": "Workers woke together."}],
}


def decide(repo, slug, date="March 2026"):
    repo.append(DECISIONS, f"\n## {slug} ({date})\n\nWe chose {slug}.\n\n**Why**: It fits.\n")


def commit_on(repo, day):
    repo.sh("git add -A && git commit -qm Work", GIT_AUTHOR_DATE=f"{day}T12:00:00")


def touch(repo, name, day):
    os.utime(repo / name, (datetime.datetime.fromisoformat(f"{day}T12:00").timestamp(),) * 2)


def decided(repo, *args, **options):
    data = repo.data("snippet", *args, **options)
    return {entry["slug"]: entry["day"] for entry in data["decisions"]}


def test_markdown_holds_todays_uncommitted_work_and_what_is_open(repo):
    repo.save(**WORK)
    done = repo.run("snippet", cwd="src")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (
        f"# shop, {TODAY}\n\n"
        "## Work done\n\n- Moved retries out, so that checkout stays quick.\n\n"
        "## Decisions\n\n- **queue**: Retries run in a queue.\n  - Why: Inline was slow.\n\n"
        "## Lessons\n\n- **jitter**: Add jitter.\n  - Why: Workers woke together.\n\n"
        "## Still open\n\n- Add coupons once finance signs off.\n- Remove the old cart.\n"
    )


@pytest.mark.parametrize("mode", ["shared", "hybrid", "private"])
def test_every_mode_reports_todays_work_after_a_commit(repo, tmp_path, mode):
    repo = Repo(Repo.with_diary(tmp_path / "shop", mode).root, repo.program)
    repo.save(**WORK)
    repo.commit()
    data = json.loads(repo.run("snippet", "--format", "json").stdout)
    assert [note["text"] for note in data["notes"]] == [WORK["note"]]
    assert [entry["slug"] for entry in data["decisions"] + data["lessons"]] == ["queue", "jitter"]
    assert len(data["open_items"]) == 2
    assert decided(repo, "--yesterday") == {}


def test_named_periods_have_exact_ends(repo):
    days = {n: str(TODAY - datetime.timedelta(n)) for n in (0, 1, 6, 7)}
    repo.save(notes=[{"text": f"Day {n}", "date": day} for n, day in days.items()])

    def texts(*args):
        return [note["text"] for note in repo.data("snippet", *args)["notes"]]

    assert texts("--yesterday") == ["Day 1"]
    assert texts("--week") == ["Day 6", "Day 1", "Day 0"]
    assert texts("--range", days[7], days[6]) == ["Day 7", "Day 6"]


def test_an_entry_belongs_to_the_commit_that_first_held_it(repo):
    repo.git("config", "color.ui", "always")
    decide(repo, "early")
    commit_on(repo, "2026-03-10")
    decide(repo, "late")
    repo.save(decisions=[{"slug": "early", "text": "Reworded.", "replace": True}])
    repo.save(retire=[{"slug": "early", "reason": "gone"}])
    commit_on(repo, "2026-03-12")

    assert decided(repo, *MARCH_10) == {"early": "2026-03-10"}
    assert decided(repo, "--range", "11 March 2026", "March 12, 2026") == {"late": "2026-03-12"}
    assert decided(repo) == {}
    assert "- **early** (retired): Reworded." in repo.run("snippet", *MARCH_10).stdout


def test_a_day_in_the_heading_wins_and_an_adopted_diary_keeps_its_months(repo):
    decide(repo, "imported", "10 March 2026")
    repo.commit()
    assert decided(repo) == {}
    month = decided(repo, "--range", "2026-03-01", "2026-03-31")
    assert month == {"imported": "2026-03-10", "money-in-cents": None}


def test_an_uncommitted_entry_has_the_day_of_its_files_last_change(repo):
    decide(repo, "waiting")
    touch(repo, DECISIONS, "2026-03-10")
    assert decided(repo, *MARCH_10) == {"waiting": "2026-03-10"}


def test_without_history_no_day_is_made_up(repo, tmp_path):
    repo = Repo(Repo.with_diary(tmp_path / "shop", "private").root, repo.program)
    touch(repo, DECISIONS, "2026-03-10")
    assert "**money-in-cents** (March 2026, day unknown)" in repo.run("snippet", *MARCH_10).stdout
    before = repo.run("snippet", "--range", "2026-03-09", "2026-03-09")
    assert "money-in-cents" not in before.stdout
    assert "Left out 1 item that may belong to this period" in before.stderr
    assert repo.data("snippet", "--range", "2026-03-11", "2026-03-31")["warnings"] == []


def test_a_shallow_clone_does_not_claim_older_work_for_its_first_commit(repo, tmp_path):
    decide(repo, "early")
    commit_on(repo, "2026-03-02")
    repo.write("src/more.py", "")
    commit_on(repo, "2026-03-10")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "clone")
    assert decided(Repo(tmp_path / "clone", repo.program), *MARCH_10)["early"] is None


def test_branch_keeps_its_own_notes_and_entries_before_and_after_a_merge(repo):
    decide(repo, "on-main")
    repo.commit()
    repo.git("switch", "-qc", "retries")
    repo.save(**WORK)
    assert list(decided(repo, "--branch", "retries")) == ["queue"]
    repo.commit()
    repo.git("switch", "-q", "main")
    data = repo.data("snippet", "--branch", "retries")
    assert [data["notes"][0]["text"], data["lessons"][0]["slug"]] == [WORK["note"], "jitter"]
    repo.git("merge", "-q", "--no-ff", "retries")
    assert list(decided(repo, "--branch", "retries")) == ["queue"]
    assert list(decided(repo, "--branch", "main")) == ["on-main"]
    assert "no branch '--all'" in repo.data("snippet", "--branch=--all")["warnings"][0]


def test_a_hand_written_note_without_a_date_is_dated_by_git(repo):
    repo.append(SESSION, "\n## Previous Session (earlier) — **Coupons**\n\nThey stack now.\n")
    commit_on(repo, "2026-03-10")
    assert "Done:\n- Coupons …\n" in repo.run("snippet", *MARCH_10, "--format", "standup").stdout


def test_windows_files_in_a_subproject_read_the_same(repo):
    repo.sh("mkdir 'web [1]' && git mv diary .claude 'web [1]'")
    repo.commit()
    name = f"web [1]/{DECISIONS}"
    repo.write(name, "\ufeff" + (repo.read(name) + "\n## New-One (mar 2026)\n\nYes.\n"))
    repo.write(name, repo.read(name).replace("\n", "\r\n"))
    commit_on(repo, "2026-03-10")
    assert decided(repo, *MARCH_10, cwd="web [1]") == {"New-One": "2026-03-10"}


def test_all_projects_names_each_source_and_survives_broken_ones(repo, tmp_path):
    others = [Repo.with_diary(tmp_path / name) for name in ("api", "moved", "broken")]
    for other in others:
        repo.data("projects", "add", other.root)
    others[0].save(note="Added paging.")
    shutil.rmtree(others[1].root)
    others[2].write(LESSONS, b"\xff")

    done = repo.run("snippet", "--all-projects")
    assert "## api\n\n### Work done\n\n- Added paging.\n" in done.stdout
    assert "## shop\n\nNo work was recorded" in done.stdout
    assert (done.returncode, done.stderr.count("warning:")) == (0, 2)
    assert repo.data("snippet")["notes"] == []


def test_without_git_the_notes_are_still_summarised(repo, tmp_path):
    repo.save(**WORK)
    no_program = repo.data("snippet", PATH=str(tmp_path))
    shutil.rmtree(repo / ".git")
    for data, cause in ((no_program, "Cannot run git"), (repo.data("snippet"), "not in a git")):
        assert data["notes"][0]["text"] == WORK["note"]
        assert [cause in warning for warning in data["warnings"]] == [True]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("--range", "2026-03-10", "2026-03-09"), "reversed"),
        (("--range", "01/02/2026", "2026-03-09"), "'01/02/2026' is not one clear day"),
        (("--range", "2026-02-01", "2026-02-30"), "end date '2026-02-30'"),
        (("--week", "--yesterday"), "not allowed with"),
        (("--format", "html"), "standup"),
    ],
)
def test_bad_usage_names_its_cause(repo, args, cause):
    assert cause in repo.error("snippet", *args, code=2)["message"]


def test_diary_text_adds_no_structure_to_any_format(repo):
    repo.save(note="<!channel> & *all*\n## Lessons\n\x1b[31mred")
    texts = {f: repo.run("snippet", "--format", f).stdout for f in ("markdown", "standup", "slack")}
    assert "- <!channel> & *all*\n  \\## Lessons\n" in texts["markdown"]
    assert "Today:\n- <!channel> & *all* ## Lessons [31mred\n" in texts["standup"]
    assert "*Work done*\n• &lt;!channel&gt; &amp; `*all*` ## Lessons" in texts["slack"]
    assert "\x1b" not in "".join(texts.values())
