"""A range in which the diary changes its folder."""

import json

from memtoad.project import CONFIG, Project
from memtoad_tools.diff.as_json import as_json
from memtoad_tools.diff.as_markdown import as_markdown
from memtoad_tools.diff.collect import diff_range
from tests.support import Repo


def test_a_move_changes_the_config_and_no_entry(tmp_path):
    repo = Repo.with_diary(tmp_path)
    repo.git("mv", "diary", "notes")
    repo.write(CONFIG, json.dumps({"gitignore_mode": "shared", "diary_dir": "notes"}))
    repo.commit()
    diff = diff_range(Project.at(repo.root), "HEAD~..HEAD")
    assert [name for name, value in as_json(diff).items() if value] == ["range", "runs_changed"]
    assert "Changes to what runs" in as_markdown(diff)
