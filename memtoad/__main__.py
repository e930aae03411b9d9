"""Entry point for `python3 .claude/memtoad` and `python3 -m memtoad`."""

import os
import sys

if not __package__:
    # Run as a folder, Python looks inside the package; it has to look beside it.
    _here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [os.path.dirname(_here), *(p for p in sys.path if os.path.abspath(p) != _here)]
    sys.dont_write_bytecode = False  # it is git-ignored, and compiling doubles a command's time

from memtoad.cli import main

sys.exit(main())
