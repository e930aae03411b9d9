"""How GitHub's runner reads a step's output: `ActionCommand.cs` in actions/runner."""

import re
from urllib.parse import unquote

NAMES = """
    add-mask add-matcher add-path debug echo endgroup error group notice remove-matcher save-state
    set-env set-output stop-commands warning
""".split()


def commands_in(output):
    """Return the name, the properties and the message of each command that it would obey."""
    commands = []
    for line in re.split(r"\r\n|\r|\n", output):
        newer = re.match(r"::(.*?)::(.*)", line.lstrip())
        older = re.search(r"##\[(.*?)\](.*)", line)
        for found in filter(None, (newer, older)):
            name, _, rest = found[1].partition(" ")
            if name.lower() in NAMES:
                pairs = (pair.partition("=") for pair in rest.strip().split(",") if pair)
                properties = {key: unquote(value) for key, _, value in pairs}
                commands.append((name, properties, unquote(found[2])))
                break
    return commands
