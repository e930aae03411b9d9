import pytest
import yaml

from memtoad.install import recorded_source
from memtoad.project import Project


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("location", ["/a b" * 40, "/it's: #1", "/zoë", "C:\\memtoad"])
def test_a_location_is_read_as_yaml_wrote_it(tmp_path, location, newline):
    answers = {"_commit": "1234567", "_src_path": location, "agents_md": False}
    text = yaml.safe_dump(answers, allow_unicode=True, line_break=newline)
    (tmp_path / ".copier-answers.yml").write_bytes(text.encode())
    assert recorded_source.read(Project.at(str(tmp_path))) == (location, "1234567")
