# ruff: noqa: PGH004, RUF100
# ruff: noqa
# fmt: off
"""Memtoad's commit gate: code is committed together with a diary update."""

import gc
import os
import sys

if __name__ == "__main__":
    gc.disable()  # a hook is over in moments, and looking for garbage would only delay it
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    from memtoad.hook import main

    main(__file__)
