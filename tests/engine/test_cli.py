import pytest

from memtoad import cli
from tests.support import Repo


@pytest.fixture
def repo(repo):
    return repo.as_subprocess()


def test_a_narrow_console_never_crashes(repo):
    repo.data("add", "lesson", "日本語 → 😀", "--slug", "wide")
    for args in (["list"], ["show", "wide"], ["brief"], ["search", "日本語"], ["undo"]):
        done = repo.run(*args, PYTHONIOENCODING="cp1252")
        assert (done.returncode, "wide" in done.stdout) == (0, True)


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_has_help(repo, name):
    assert cli.COMMANDS[name].help in repo.run(name, "--help").stdout


@pytest.mark.parametrize(
    "args", [[], ["nothing"], ["list", "--bogus"], ["search"], ["brief", "--budget", "-1"]]
)
def test_wrong_usage_exits_2(repo, args):
    assert repo.error(*args, code=2)["code"] == "usage"


@pytest.mark.parametrize(
    "args", [["mcp"], ["search", "x", "--semantic"], ["brief", "--all-projects"]]
)
def test_what_needs_the_installed_command_says_how_to_get_it(repo, args):
    assert "uv tool install" in repo.error(*args)["message"]


def test_a_command_outside_any_project_is_refused(tmp_path):
    assert Repo(tmp_path).error("list")["code"] == "no_diary"


def test_a_command_can_be_pointed_at_another_folder(repo, tmp_path):
    assert len(Repo(tmp_path).data("-C", repo.root, "list")) == 3


def test_the_overview_groups_the_commands_with_the_daily_ones_first(repo):
    lines = repo.run("--help").stdout.splitlines()
    assert lines[2] == "Daily work:"
    assert lines[3].split()[0] == "search"
    assert {line.split()[0] for line in lines if line.startswith("  ")} == set(cli.COMMANDS)
    assert lines[-1].startswith("The installed `memtoad` adds: init, update, ")
    assert repo.data("--help") == {name: command.help for name, command in cli.COMMANDS.items()}


@pytest.mark.parametrize(
    ("typed", "advice"),
    [("serach", "Did you mean `search`?"), ("LIST", "`list`?"), ("zzz", "--help` lists them.")],
)
def test_a_mistyped_command_gets_one_line(repo, typed, advice):
    message = repo.error(typed, code=2)["message"]
    assert message.endswith(advice)
    assert "\n" not in message


@pytest.mark.parametrize("removal", ["rm", "git rm -q"])
def test_a_deleted_diary_file_is_reported_with_a_way_back(repo, removal):
    before = repo.read("diary/lessons_learned.md")
    repo.sh(f"{removal} diary/lessons_learned.md")
    repo.write("src/keep.txt", "")
    way_back = repo.run("list", cwd="src").stderr.split("`")[1]
    repo.sh(way_back, cwd="src")
    assert repo.read("diary/lessons_learned.md") == before
    assert repo.run("list").stderr == ""


def test_an_unknown_option_is_never_saved_as_a_reason(repo):
    assert (
        "--because"
        in repo.error("retire", "money-in-cents", "--because", "Gone.", code=2)["message"]
    )
