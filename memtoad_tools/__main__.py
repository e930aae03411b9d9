"""Entry point for `python -m memtoad_tools`."""

import sys

from memtoad_tools.cli import main

sys.exit(main())
