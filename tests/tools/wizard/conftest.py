import json

import pytest

from memtoad import cli
from memtoad_tools.cli import COMMANDS
from tests.support import Repo
from tests.template.source import copy_template


@pytest.fixture
def plain(tmp_path):
    """The template as a folder without git, which a test may change."""
    return Repo(copy_template(tmp_path / "the template"))


@pytest.fixture
def template(plain):
    return Repo.create(plain.root)


@pytest.fixture
def project(tmp_path):
    return Repo.create(tmp_path / "my shop", {"CLAUDE.md": "# Shop\r\n\r\nBe brief.\r\n"})


@pytest.fixture
def memtoad(project, capfd):
    """Run a command in this process, which spares each call Copier's slow import."""

    def run(command, *args, code=0):
        argv = [command, str(project.root), *map(str, args), "--json"]
        exit_code = cli.main(argv, COMMANDS)
        answer = json.loads(capfd.readouterr().out)
        assert exit_code == code, answer
        return answer["error"] if code else answer["data"]

    return run
