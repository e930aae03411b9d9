import pytest

from memtoad_tools.installer import answers
from tests.support import Repo


@pytest.mark.parametrize(
    ("url", "recorded"),
    [
        ("https://me:p@ss@git.example/m.git", "https://git.example/m.git"),
        ("https://token@git.example/m?key=1", "git+https://git.example/m"),
        ("ssh://git:secret@git.example:22/m", "git+ssh://git@git.example:22/m"),
        ("git@git.example:team/m.git", "git@git.example:team/m.git"),
        ("work:m", "git+work:m"),
        (".", ""),
    ],
)
def test_a_remote_is_spelled_for_copier_without_credentials(tmp_path, url, recorded):
    clone = Repo.create(tmp_path / "clone")
    clone.git("remote", "add", "origin", url)
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert answers.remote_with(str(clone.root), "HEAD") == recorded
