import pytest
import yaml

from memtoad.install import recorded_source
from memtoad.project import Project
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
    assert recorded_source.remote_with(str(clone.root), "HEAD") == recorded


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("location", ["/a b" * 40, "/it's: #1", "/zoë", "C:\\memtoad"])
def test_a_location_is_read_as_yaml_wrote_it(tmp_path, location, newline):
    answers = {"_commit": "1234567", "_src_path": location, "agents_md": False}
    text = yaml.safe_dump(answers, allow_unicode=True, line_break=newline)
    (tmp_path / ".copier-answers.yml").write_bytes(text.encode())
    assert recorded_source.read(Project.at(str(tmp_path))) == (location, "1234567")
