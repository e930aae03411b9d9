import json
import shutil

import pytest

from tests.support import DECISIONS, LESSONS, Repo
from tests.tools.cross_project.diaries import many


def sources(hits):
    return [(hit["slug"], hit["project"]) for hit in hits]


def test_a_diary_that_was_only_used_is_not_searched(repo, blog, registry):
    blog.data("search", "webhook")
    done = repo.run("search", "webhook", "--all-projects")
    assert "projects add" in done.stderr
    assert "sign-webhooks" not in done.stdout
    assert not registry.exists()


def test_a_plain_search_leaves_registered_diaries_out(repo, blog):
    blog.data("projects", "add")
    assert repo.data("search", "webhook") == []


def test_each_hit_names_its_project(repo, blog):
    blog.data("projects", "add")
    hits = repo.data("search", "webhook", "--all-projects")
    assert sources(hits) == [("sign-webhooks", "blog"), ("trust-the-proxy", "blog")]
    assert (hits[1]["status"], hits[0]["project_path"]) == ("retired", str(blog.root))
    assert "from blog" in repo.run("search", "webhook", "--all-projects").stdout


def test_filters_and_the_limit_hold_across_projects(repo, blog):
    blog.data("projects", "add")
    repo.data("projects", "add")
    search = ("search", "refund report", "--all-projects")
    assert sources(repo.data(*search)) == [("money-in-cents", "shop"), ("sign-webhooks", "blog")]
    assert sources(repo.data(*search, "--limit", "1")) == [("money-in-cents", "shop")]
    assert sources(repo.data(*search, "--tag", "security")) == [("sign-webhooks", "blog")]


def test_a_large_diary_does_not_outrank_a_better_match_in_a_small_one(repo, blog):
    repo.write(LESSONS, many("crate", 200) + "## stamps (May 2026)\n\n**Rule**: Verify stamps.\n")
    blog.data("projects", "add")
    assert repo.data("search", "verify signature", "--all-projects")[0]["slug"] == "sign-webhooks"


def test_another_work_tree_is_not_another_project(repo, tmp_path):
    repo.data("projects", "add")
    repo.git("worktree", "add", "-q", tmp_path / "feature")
    hits = Repo(tmp_path / "feature", repo.program).data("search", "cents", "--all-projects")
    assert sources(hits) == [("money-in-cents", "shop")]


def test_all_projects_works_outside_any_project(repo, blog, tmp_path):
    outside = Repo(tmp_path, repo.program)
    assert "projects add" in outside.error("brief", "--all-projects")["message"]
    blog.data("projects", "add")
    assert outside.data("search", "signature", "--all-projects")[0]["project"] == "blog"
    assert "sign-webhooks (from blog)" in outside.data("brief", "--all-projects")["text"]


@pytest.mark.parametrize("fault", ["moved", "not text"])
def test_another_projects_fault_is_a_warning(repo, blog, fault):
    blog.data("projects", "add")
    if fault == "moved":
        shutil.move(blog.root, blog.root.with_name("elsewhere"))
    else:
        blog.write(DECISIONS, b"\xff\xfe")
    for command in (["search", "cents"], ["brief"]):
        done = repo.run(*command, "--all-projects", "--json")
        assert (done.returncode, done.stderr.count("warning: The project 'blog'")) == (0, 1)
        assert "money-in-cents" in json.dumps(json.loads(done.stdout)["data"])
