import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import MemtoadError
from memtoad_tools.cross_project.registry import parse_registry
from tests.support import DECISIONS, LESSONS, Repo, context

WEBHOOKS = """# Lessons Learned

## sign-webhooks (April 2026)

**Rule**: Verify the signature of every webhook before parsing it.

**Why**: A forged call once refunded an order.

**Tags**: security

## trust-the-proxy (May 2025; retired June 2025: the proxy is gone)

**Rule**: The proxy checks each webhook.
"""


def many(prefix, count):
    entry = "## {0}-{1} (May 2026)\n\n**Rule**: Keep {0} number {1} away from the cold store.\n\n"
    return "# Lessons\n\n" + "".join(entry.format(prefix, number) for number in range(count))


@pytest.fixture
def blog(repo, tmp_path):
    made = Repo(tmp_path / "blog", repo.program)
    made.write(LESSONS, WEBHOOKS)
    return made


@pytest.fixture
def registry(home):
    return home / ".config" / "memtoad" / "projects.json"


def sources(hits):
    return [(hit["slug"], hit["project"]) for hit in hits]


def test_a_project_is_added_from_any_of_its_folders_listed_and_removed(repo):
    before = repo.snapshot()
    assert repo.data("projects", "add", cwd="src")["changed"] is True
    assert repo.data("projects", "add", repo.root)["changed"] is False
    assert repo.data("projects", "list") == [
        {"name": "shop", "path": str(repo.root), "missing": False}
    ]
    assert repo.run("projects").stdout == f"shop\t{repo.root}\tok\n"
    assert repo.data("projects", "remove", "SHOP")["name"] == "shop"
    assert repo.data("projects", "list") == []
    assert repo.snapshot() == before


def test_two_folders_of_one_name_stay_apart(repo, tmp_path):
    twin = Repo(tmp_path / "client" / "shop")
    twin.write(LESSONS, WEBHOOKS)
    repo.data("projects", "add")
    assert repo.data("projects", "add", twin.root)["name"] == "client/shop"
    assert repo.error("projects", "add", twin.root, "--name", "Shop")["code"] == "name_taken"
    assert repo.data("projects", "add", twin.root, "--name", "[b]café")["name"] == "[b]café"
    repo.data("projects", "remove", ".")
    assert [row["name"] for row in repo.data("projects", "list")] == ["[b]café"]


def test_mistakes_are_explained(repo, tmp_path):
    assert repo.error("projects", "add", tmp_path)["code"] == "no_diary"
    assert repo.error("projects", "add", tmp_path / "absent")["code"] == "not_found"
    assert "projects list" in repo.error("projects", "remove", "blog")["message"]
    for words in (["remove"], ["add", "--name", "a\nb"], ["list", "x"], ["list", "--name", "x"]):
        assert repo.error("projects", *words, code=2)["code"] == "usage"


def test_parallel_additions_all_survive(repo, tmp_path):
    for name in "abcd":
        Repo(tmp_path / name).write(LESSONS, WEBHOOKS)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: repo.data("projects", "add", tmp_path / name), "abcd"))
    assert [row["name"] for row in repo.data("projects", "list")] == list("abcd")


def test_a_damaged_list_is_reported_and_kept(repo, registry):
    repo.data("projects", "add")
    registry.write_text('{\n"shop": ')
    assert "projects.json:2" in repo.error("projects", "add")["message"]
    assert registry.read_text() == '{\n"shop": '
    assert repo.data("search", "cents")[0]["slug"] == "money-in-cents"


@given(st.dictionaries(st.text(), st.from_regex(r"/[\w /]*", fullmatch=True), max_size=4))
def test_the_list_reads_the_same_after_a_windows_editor(known):
    text = "\ufeff" + json.dumps(known, indent=2).replace("\n", "\r\n") + "\r\n\r\n"
    assert parse_registry(text, "projects.json") == known


@given(
    st.text() | st.recursive(st.none() | st.text(), st.lists).map(lambda v: json.dumps({"a": v}))
)
def test_any_other_text_is_read_or_refused_by_name(text):
    try:
        assert all(isinstance(path, str) for path in parse_registry(text, "the-list").values())
    except MemtoadError as error:
        assert error.message.startswith("the-list")


def test_a_folder_whose_name_is_not_text_can_be_listed():
    assert parse_registry('{"a": "/caf\\udce9"}', "projects.json") == {"a": "/caf\udce9"}


def test_search_draws_only_on_registered_diaries_and_only_when_asked(repo, blog, registry):
    blog.data("search", "webhook")
    done = repo.run("search", "webhook", "--all-projects")
    assert "projects add" in done.stderr
    assert "sign-webhooks" not in done.stdout
    assert not registry.exists()
    blog.data("projects", "add")
    assert repo.data("search", "webhook") == []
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


def test_a_moved_project_takes_its_name_back(repo, blog, tmp_path):
    blog.data("projects", "add")
    moved = shutil.move(blog.root, tmp_path / "archive" / "blog")
    assert repo.data("projects", "list")[0]["missing"] is True
    repo.data("projects", "add", moved)
    assert repo.data("projects", "list") == [{"name": "blog", "path": str(moved), "missing": False}]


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
    assert len(text) <= min(4 * budget, 9500)
    assert text.count("(from blog)") + data["left_out"]["other project's entry"] == 200
    if budget >= 2000:
        assert text.count("- crate-") > text.count("- barrel-") > 10


def test_hooks_never_draw_on_other_projects(repo, blog):
    blog.data("projects", "add")
    briefing = context(repo.hook("recall", "SessionStart", source="startup"))
    assert "money-in-cents" in briefing
    assert "webhook" not in briefing
    prompt = "verify the signature of every webhook before parsing it"
    assert repo.hook("recall", "UserPromptSubmit", prompt=prompt) is None


@pytest.mark.parametrize("words", [["search", "cents"], ["brief"]])
def test_plain_recall_loads_no_library(repo, words):
    done = repo.call([sys.executable, "-S", "-m", "memtoad_tools", *words])  # no site-packages
    assert "money-in-cents" in done.stdout
