import sys

from tests.support import Repo


def test_two_projects_share_a_repository(origin, tmp_path):
    repository = Repo.create(tmp_path / "both")
    shops = [Repo(repository / name, (sys.executable, ".claude/memtoad")) for name in "ab"]
    for shop in shops:
        repository.copier("copy", origin / "../template", shop.root, "-d", "git_hook=true")
    assert shops[1].data("doctor")["ok"]
    shops[1].data("uninstall")
    assert shops[0].data("doctor")["ok"]
