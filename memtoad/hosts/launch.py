"""The lines with which a host starts the hook script. Reviewers read them, so they stay plain.

Each exits 0, because 1 denies the tool on Copilot, and 2 blocks it on every host. On a branch
without Memtoad there is no script, and nothing to say. Codex asks for approval again whenever a
line changes, so none holds a version.
"""

from __future__ import annotations

from memtoad.hosts import table
from memtoad.hosts.claude_settings import HOOK_SCRIPT
from memtoad.project import ENGINE


def plugin_line(part: int = 0) -> str:
    """Return the plugin's line. `part` is that of a long briefing, after the first."""
    return f'sh "${{CLAUDE_PLUGIN_ROOT}}/memtoad/hook.sh"{_argument(part)}; exit 0'


def sh_line(host: str, part: int = 0, *, private: bool) -> str:
    """Return the line for sh. A host may have been launched in a subfolder."""
    if host != table.DEFAULT:
        upwards = "until test -f $f || test -e .git || test . -ef ..; do cd -P .. || break; done"
        return f"f={HOOK_SCRIPT}; {upwards}; test -f $f && sh $f {host}; exit 0"
    # On Windows, Copilot gives this line to PowerShell, which could not parse `[` or a loop, and
    # would then deny every tool.
    steps = ['cd "${CLAUDE_PROJECT_DIR:-.}"', f"f={HOOK_SCRIPT}"]
    steps.append('test -f $f || cd "$(git rev-parse --show-toplevel)"')
    if private:  # only the main work tree has the script, and the linked ones load its settings
        steps.append('test -f $f || cd "$(git rev-parse --git-common-dir)/.."')
    run = "sh $f" if private else "test -f $f && sh $f"
    return "; ".join([*steps, run + _argument(part), "exit 0"])


def powershell_line(host: str, part: int = 0) -> str:
    """Return the line for PowerShell. It has no script, since Windows refuses to run a `.ps1`."""
    start, argument = "", f" {host}"
    if host == table.DEFAULT:  # other hosts run these too, so the hook works out who is calling
        start, argument = "cd -Lit $env:CLAUDE_PROJECT_DIR; ", _argument(part)
    return (
        f"{start}$f='{ENGINE}'; if (!(Test-Path $f)) {{cd (git rev-parse --show-toplevel)}}; "
        f"foreach ($p in 'python3','python','py') {{& $p -IS $f --hook{argument}; "
        "if($?){break}}; exit 0"
    )


def _argument(part: int) -> str:
    return f" {part}" if part else ""
