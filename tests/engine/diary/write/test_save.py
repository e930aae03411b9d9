import pytest

from memtoad import files
from memtoad.diary.model import State
from memtoad.diary.read.session import stamp_for
from memtoad.diary.store import Diary
from memtoad.diary.write.save import save
from memtoad.errors import MemtoadError
from memtoad.text import markdown
from memtoad.text.dates import today
from tests.engine.diary.saving import KEY, REVERSAL, saved
from tests.support import DECISIONS, DIARY, SESSION, SMALL_DIARY

BATCH = {
    "state": "The shop takes refunds.",
    "note": "Refunds needed exact sums.",
    "open_items": ["Tell finance."],
    "close_items": ["add coupons"],
    "decisions": [REVERSAL],
}


def test_a_batch_changes_only_what_it_names(repo, project):
    save(project, BATCH)
    day = today().iso()
    stamp = stamp_for(State("The shop takes refunds.", today()))
    assert repo.read(DECISIONS) == SMALL_DIARY[DECISIONS].replace(
        "## money-in-cents (March 2026)",
        "## money-as-decimal (May 2026)\n\nAmounts are decimals.\n\n"
        "**Why**: Yen. This reverses (→ money-in-cents).\n\n---\n\n"
        "## money-in-cents (March 2026; superseded by money-as-decimal)",
    )
    assert repo.read(SESSION) == (
        f"# Session Context\n\n**Last Updated**: {day}\n\n{stamp}\n\n## Current State\n\n"
        "The shop takes refunds.\n\n## Most Recent Sessions\n\n"
        f"- **{day}** on `main`: Refunds needed exact sums.\n\n"
        "- **2026-03-02** on `main`: Split the cart, so that coupons can be tested alone.\n\n"
        "## Open Items\n\n1. Remove the old cart.\n2. Tell finance.\n"
    )


def test_a_dry_run_writes_nothing(repo, project):
    assert save(project, BATCH, dry_run=True).diff
    assert repo.git("status", "--porcelain") == ""


def test_a_dry_run_reports_what_the_save_will(project):
    preview = save(project, BATCH, dry_run=True).published()
    assert {**preview, "dry_run": False} == save(project, BATCH).published()


def test_the_report_lists_names_by_outcome(project):
    report = save(project, {"decisions": [REVERSAL], "close_items": ["vouchers"]}).published()
    assert (report["added"], report["updated"], report["skipped"]) == (
        ["money-as-decimal"],
        ["money-in-cents"],
        ["open item: vouchers"],
    )


def test_saving_a_batch_again_changes_nothing(project):
    save(project, BATCH)
    again = save(project, BATCH).published()
    assert (again["added"], again["updated"], again["diff"]) == ([], [], "")


def test_git_can_apply_the_diff(repo, project):
    repo.call(["git", "apply", "-R"], save(project, BATCH).diff)
    assert repo.git("status", "--porcelain") == ""


def test_a_batch_that_is_refused_at_its_end_writes_nothing(repo, project):
    with pytest.raises(MemtoadError, match="No entry is called"):
        save(project, {**BATCH, "retire": [{"slug": "nothing"}]})
    assert repo.git("status", "--porcelain") == ""


def test_a_file_may_not_outgrow_its_limit(project, monkeypatch):
    monkeypatch.setattr(files, "FILE_LIMIT", 1000)
    with pytest.raises(MemtoadError, match="would pass the 50 MB limit"):
        save(project, {"note": "long " * 200})


def test_a_missing_session_file_is_made_from_its_starter(repo, project):
    (repo / SESSION).unlink()
    repo.write(".claude/memtoad/fragments.txt", "=== session_context.md\n# Sessions of the shop\n")
    save(project, {"note": "First."})
    assert repo.read(SESSION).startswith("# Sessions of the shop\n")


def test_a_missing_session_file_is_made_without_a_starter(repo, project):
    (repo / SESSION).unlink()
    save(project, {"note": "First."})
    assert [note.text for note in Diary.read(project).session.notes] == ["First."]


@pytest.mark.parametrize("name", DIARY)
def test_line_endings_and_bom_are_kept(name):
    batch = {
        **BATCH,
        "note": "a\nb",
        "lessons": [{"rule": "e\nf"}],
        "decisions": [{"slug": "one-database", "text": "g\nh", "replace": True}],
        "retire": [{"slug": "money-in-cents"}],
    }

    def from_windows(text):
        return "\ufeff" + text.replace("\n", "\r\n")

    result = saved({name: from_windows(SMALL_DIARY[name])}, **batch)
    assert result.texts[name] == from_windows(saved(**batch).texts[name])


@pytest.mark.parametrize(
    "batch",
    [
        {"note": KEY},
        {"lessons": [{"rule": KEY}]},
        {"retire": [{"slug": "one-database", "reason": KEY}]},
        {
            "decisions": [REVERSAL],
            "fold": [{"slug": "money-in-cents", "into": "money-as-decimal", "clause": KEY}],
        },
    ],
)
def test_an_allowed_secret_is_marked(batch):
    lines = "".join(saved(**batch, allow_secrets=True).texts.values()).split("\n")
    [line] = [line for line in lines if KEY in line]
    assert line.endswith(markdown.ALLOW_SECRET)
