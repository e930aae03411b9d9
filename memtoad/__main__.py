"""Where commands and hooks start, from a project's launcher or straight from the source."""

import gc
import os
import sys

if not __package__:
    # Run as a folder, Python looks inside the package; it has to look beside it.
    _here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [os.path.dirname(_here), *(p for p in sys.path if os.path.abspath(p) != _here)]
    sys.dont_write_bytecode = False  # it is git-ignored, and compiling doubles a command's time

if sys.argv[1:2] == ["--hook"]:
    gc.disable()  # a hook is over in moments, and looking for garbage would only delay it
    from memtoad import hook

    hook.main(sys.argv[2:])
else:
    from memtoad import cli, interpreter, project

    words = [os.path.basename(sys.executable), sys.argv[0]]
    if words == [interpreter.USUAL, project.ENGINE] and "-C" not in sys.argv:
        interpreter.typed = " ".join(words)
    sys.exit(cli.main())
