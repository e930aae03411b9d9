"""The shell commands that start a hook script, on any host and any teammate's machine."""

from __future__ import annotations

import shlex

# The host may be launched in a subfolder, and only some hosts say where. In private mode only the
# main work tree has the script, and its local settings are loaded in the linked ones too. On a
# branch without Memtoad there is no script, and nothing to say.
_IN_PROJECT = (
    'cd "${{CLAUDE_PROJECT_DIR:-.}}"; s=.claude/hooks/{script}; '
    "until [ -f $s ] || [ -e .git ] || [ . -ef .. ]; do cd -P .. || break; done; "
    '[ -f $s ] || [ ! -f .git ] || cd "$(git rev-parse --git-common-dir)/.."; '
    "[ ! -f $s ] || sh .claude/memtoad/hosts/launch.sh {words}"
)
_IN_PLUGIN = (
    'sh "${{CLAUDE_PLUGIN_ROOT}}/memtoad/hosts/launch.sh" "${{CLAUDE_PLUGIN_ROOT}}/hooks/{script}"'
)


def project_command(script: str, *arguments: str) -> str:
    """Return the command that starts a project's copy of a script, such as `memtoad_gate.py`."""
    words = " ".join(["$s", *map(shlex.quote, arguments)])
    return _never_failing(_IN_PROJECT.format(script=script, words=words))


def plugin_command(script: str) -> str:
    """Return the command that starts the plugin's copy of a script."""
    return _never_failing(_IN_PLUGIN.format(script=script))


def _never_failing(command: str) -> str:
    """Exit 1 denies the tool on Copilot, and exit 2 blocks it on every host."""
    return f"{command}; exit 0"
