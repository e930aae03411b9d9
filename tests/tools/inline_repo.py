import sys

from memtoad_tools.cli import COMMANDS
from tests.inline_command import run_inline
from tests.support import Repo


class InlineRepo(Repo):
    """A `Repo` that runs the installed command in the test's own process."""

    def __init__(self, root):
        super().__init__(root, (sys.executable, "-m", "memtoad_tools"))

    def run(self, *args, cwd="", **options):
        return run_inline(COMMANDS, self.root / cwd, args, **options)
