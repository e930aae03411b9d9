"""What holds for every kind of store."""

import pytest

from memtoad.errors import MemtoadError
from memtoad_tools.importers.stores import STORE_KINDS


@pytest.mark.parametrize("kind", STORE_KINDS)
def test_a_foreign_folder_is_refused(tmp_path, kind):
    (tmp_path / "app.py").write_text("print('hello')\n")
    with pytest.raises(MemtoadError) as refusal:
        STORE_KINDS[kind].read(tmp_path)
    assert refusal.value.code == "wrong_kind"
