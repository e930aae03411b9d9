"""Sessions in a linked work tree, however the host came to be there."""

import json

import pytest

from tests.host.drive_host import bash, drive
from tests.host.test_mcp_server import installed_command, step  # noqa: F401
from tests.host.test_project_install import errors, install  # noqa: F401
from tests.support import SESSION

ENTER = {"name": "EnterWorktree", "input": {"name": "side"}}
COMMIT = bash("git add -A && git commit -m Change")


@pytest.mark.parametrize("way", ["flag", "tool", "git"])
def test_a_private_diary_serves_a_work_tree(client, install, tmp_path_factory, way):  # noqa: F811
    project = install(gitignore_mode="private")
    project.save(state="Moving the timers to seconds.")
    project.backdate_diary()
    folder = project.root
    steps = [bash("echo 1 > new.py"), COMMIT, bash("memtoad-diary note 'Half done.'"), COMMIT]
    if way == "git":
        folder = tmp_path_factory.mktemp("trees") / "side"
        project.git("worktree", "add", "-q", str(folder))
    if way == "tool":
        steps.insert(0, ENTER)
    args = ["--worktree", "side"] if way == "flag" else []

    result = drive(client, folder, "Work.", steps, allow=["Bash", "EnterWorktree"], args=args)

    [denial] = errors(result)
    assert "no diary update" in denial
    assert result.saw("Moving the timers to seconds.")
    assert "side`: Half done." in project.read(SESSION)


def test_the_server_follows_the_session(client, install, installed_command):  # noqa: F811
    project = install(mcp_server=True)
    drive(
        client,
        project.root,
        "Work.",
        [ENTER, step("save", note="Half done.")],
        allow=["mcp__memtoad", "EnterWorktree"],
        args=["--settings", json.dumps({"enabledMcpjsonServers": ["memtoad"]})],
        env=installed_command,
    )
    assert "side`: Half done." in project.read(SESSION)
