from memtoad_tools.native.folder import memory_folder
from tests.support import Repo


def test_work_trees_share_the_folder_and_settings_move_it(repo, mirror, home, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    assert memory_folder(str(tmp_path / "tree")) == str(mirror.root)
    Repo(home).write(".claude/settings.json", '{"autoMemoryDirectory": "~/all"}')
    assert memory_folder(str(repo.root)) == str(home / "all")
    repo.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/shop/"}')
    assert memory_folder(str(tmp_path / "tree")) == str(home / "shop")
