import sys

import pytest

from tests.support import LESSONS, context
from tests.tools.cross_project.diaries import many


def test_the_briefing_puts_this_project_first_and_leaves_history_out(repo, blog):
    blog.data("projects", "add")
    own = repo.data("brief")["text"]
    data = repo.data("brief", "--all-projects", "--explain")
    assert data["text"].startswith(own)
    assert "- sign-webhooks (from blog): Verify the signature" in data["text"]
    assert "proxy" not in data["text"]
    assert data["items"][-1]["name"] == "sign-webhooks (from blog)"


@pytest.mark.parametrize("budget", [5, 60, 200, 2000, 9000])
def test_the_briefing_keeps_its_budget(repo, blog, budget):
    repo.write(LESSONS, many("crate", 200))
    blog.write(LESSONS, many("barrel", 200))
    blog.data("projects", "add")
    data = repo.data("brief", "--all-projects", "--budget", budget)
    text = data["text"]
    assert len(text) <= min(4 * budget, 9800)
    assert text.count("(from blog)") + data["left_out"]["other project's entry"] == 200
    if budget >= 2000:
        assert text.count("crate-") > text.count("- barrel-") > 10


def test_hooks_never_draw_on_other_projects(repo, blog):
    blog.data("projects", "add")
    briefing = context(repo.hook("SessionStart", source="startup"))
    assert "money-in-cents" in briefing
    assert "webhook" not in briefing
    prompt = "verify the signature of every webhook before parsing it"
    assert repo.hook("UserPromptSubmit", prompt=prompt) is None


@pytest.mark.parametrize("words", [["search", "cents"], ["brief"]])
def test_plain_recall_loads_no_library(repo, words):
    done = repo.call([sys.executable, "-S", "-m", "memtoad_tools", *words])  # no site-packages
    assert "money-in-cents" in done.stdout
