import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from hypothesis import given
from hypothesis import strategies as st

from memtoad.errors import MemtoadError
from memtoad_tools.cross_project.registry import parse_registry
from tests.support import LESSONS, Repo
from tests.tools.cross_project.diaries import WEBHOOKS


def test_a_project_is_added_once_from_any_of_its_folders(repo):
    assert repo.data("projects", "add", cwd="src")["changed"] is True
    assert repo.data("projects", "add", repo.root)["changed"] is False


def test_projects_are_listed_for_programs_and_for_pipes(repo):
    repo.data("projects", "add")
    assert repo.data("projects") == [{"name": "shop", "path": str(repo.root), "missing": False}]
    assert repo.run("projects").stdout == f"shop\t{repo.root}\tok\n"


def test_a_project_is_removed_by_its_name_in_any_letter_case(repo):
    repo.data("projects", "add")
    assert repo.data("projects", "remove", "SHOP")["name"] == "shop"
    assert repo.data("projects", "list") == []


def test_the_project_itself_is_never_written_to(repo):
    before = repo.snapshot()
    repo.data("projects", "add")
    repo.data("projects", "remove", "shop")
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
    repo = repo.as_subprocess()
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


def test_a_moved_project_takes_its_name_back(repo, blog, tmp_path):
    blog.data("projects", "add")
    moved = shutil.move(blog.root, tmp_path / "archive" / "blog")
    assert repo.data("projects", "list")[0]["missing"] is True
    repo.data("projects", "add", moved)
    assert repo.data("projects", "list") == [{"name": "blog", "path": str(moved), "missing": False}]
