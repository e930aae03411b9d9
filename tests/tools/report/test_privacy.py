import pytest

from tests.support import DECISIONS, DIARY, LESSONS, SESSION
from tests.tools.inline_repo import InlineRepo
from tests.tools.report.reading import report


@pytest.fixture
def hybrid(tmp_path):
    return InlineRepo.with_diary(tmp_path / "shop", "hybrid")


def test_the_session_file_of_hybrid_mode_stays_out(hybrid):
    assert "takes orders" not in report(hybrid)


def test_the_page_and_the_command_say_what_was_left_out(hybrid):
    notice = f"Left out, as ignored by git: {SESSION}."
    assert notice in hybrid.run("report").stdout
    assert notice in report(hybrid)


def test_a_clone_without_the_session_file_does_not_claim_that_nothing_is_open(hybrid):
    (hybrid / SESSION).unlink()
    page = report(hybrid)
    assert "the open items are not known" in page
    assert "Nothing is open" not in page


def test_private_adds_it_with_a_warning(hybrid):
    page = report(hybrid, "--private")
    assert "takes orders" in page
    assert "Do not publish" in page


def test_the_mode_counts_even_without_its_ignore_rule(hybrid):
    hybrid.write(".gitignore", "")
    assert hybrid.data("report")["left_out"] == [SESSION]


def test_a_linked_work_tree_leaves_out_the_file_that_it_shares(hybrid, tmp_path):
    hybrid.git("worktree", "add", "-q", tmp_path / "other")
    assert InlineRepo(tmp_path / "other").data("report")["left_out"] == [SESSION]


@pytest.mark.parametrize("rules", [".gitignore", "diary/.gitignore", ".git/info/exclude"])
def test_any_rule_keeps_a_file_out_even_if_it_is_tracked(repo, rules):
    repo.write(rules, "lessons_*.md\n")
    assert repo.data("report")["left_out"] == [LESSONS]


def test_nothing_in_the_page_or_the_json_depends_on_an_ignored_file(repo):
    repo.write(".gitignore", f"{LESSONS}\n")
    repo.append(DECISIONS, "\n## cites-it (May 2026)\n\nSee (→ secret-plan).\n")
    before = (report(repo), repo.data("report"))
    repo.append(
        LESSONS,
        "\n## secret-plan (May 2020)\n\nSupersedes (→ one-database). See a/b.py.\n\n**Tags**: x\n",
    )
    assert (report(repo), repo.data("report")) == before


@pytest.mark.parametrize("place", ["ignored/lessons.md", "../outside.md"])
def test_a_link_to_text_that_git_does_not_hold_stays_out(repo, place):
    repo.write(".gitignore", "ignored/\n")
    target = repo.write(place, repo.read(LESSONS))
    repo.git("rm", "-q", LESSONS)
    (repo / LESSONS).symlink_to(target)
    assert repo.data("report")["left_out"] == [LESSONS]


def test_a_diary_folder_that_is_a_link_is_judged_by_its_target(repo):
    repo.sh("git mv diary notes && ln -s notes diary && echo notes/session* > .gitignore")
    assert repo.data("report")["left_out"] == [SESSION]


def test_a_private_diary_gets_no_page_but_the_way_to_one(tmp_path):
    repo = InlineRepo.with_diary(tmp_path / "shop", "private")
    error = repo.error("report", "--output", "page.html")
    assert (error["code"], "--private" in error["message"]) == ("private_diary", True)
    assert not (repo / "page.html").exists()
    assert repo.data("report", "--private")["private"] == list(DIARY)


def test_no_page_is_made_when_git_cannot_say_what_it_ignores(repo):
    repo.append(".git/config", "[broken\n")
    assert repo.error("report")["code"] == "git_failed"


def test_outside_git_nothing_is_ignored(repo):
    repo.sh("rm -rf .git")
    assert repo.data("report")["included"] == list(DIARY)
