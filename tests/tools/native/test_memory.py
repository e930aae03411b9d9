import pytest

from tests.tools.native.samples import (
    Folder,
)


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        (".DS_Store", "", "no_memory"),
        ("MEMORY.md", "\n", "no_memory"),
        ("README.md", "# A project\n", "not_memory"),
        ("MEMORY.md", "# Memory".encode("utf-16"), "not_utf8"),
    ],
)
@pytest.mark.parametrize("action", ["check", "cover"])
def test_a_wrong_or_empty_folder_is_explained(tmp_path, capsys, action, name, content, code):
    folder = Folder(tmp_path / "other", capsys)
    folder.write(name, content)
    before = folder.snapshot()
    error = folder.run(action, code=1)
    assert (error["code"], folder.snapshot()) == (code, before)
    assert str(folder.path) in error["message"]
