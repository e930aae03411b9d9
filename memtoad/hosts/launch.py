"""The shell commands that start a hook script, on any host and any teammate's machine."""

from __future__ import annotations

import shlex

# On Windows a host may hand the command to PowerShell, so one line has to serve both shells.
# To sh, `"\" <#"` is a string and `#>` starts a comment. To PowerShell, `<#` to `#>` is a comment.
# Both halves exit 0, because 1 denies the tool on Copilot, and 2 blocks it on every host.
_EITHER_SHELL = r'echo "\" <#" >/dev/null; {sh}; exit 0 #> | Out-Null; {powershell}; exit 0'

# The host may be launched in a subfolder, and only some hosts say where. In private mode only the
# main work tree has the script, and its local settings are loaded in the linked ones too. On a
# branch without Memtoad there is no script, and nothing to say.
_SH_IN_PROJECT = (
    'cd "${{CLAUDE_PROJECT_DIR:-.}}"; s=.claude/hooks/{script}; '
    "until [ -f $s ] || [ -e .git ] || [ . -ef .. ]; do cd -P .. || break; done; "
    '[ -f $s ] || [ ! -f .git ] || cd "$(git rev-parse --git-common-dir)/.."; '
    "[ ! -f $s ] || sh .claude/memtoad/hosts/launch.sh {words}"
)
_SH_IN_PLUGIN = (
    'sh "${{CLAUDE_PLUGIN_ROOT}}/memtoad/hosts/launch.sh" "${{CLAUDE_PLUGIN_ROOT}}/hooks/{script}"'
)
# This half has no file of its own, since Windows refuses to run a `.ps1` by default.
_POWERSHELL_IN_PROJECT = (
    "$s='.claude/hooks/{script}'; "
    "if ($env:CLAUDE_PROJECT_DIR) {{cd -LiteralPath $env:CLAUDE_PROJECT_DIR}}; "
    "if (!(Test-Path $s)) {{cd -LiteralPath (git rev-parse --show-toplevel)}}"
)
_POWERSHELL_IN_PLUGIN = "$s=$env:CLAUDE_PLUGIN_ROOT+'/hooks/{script}'"
_POWERSHELL_RUN = (
    "; foreach ($p in 'python3','python','py') "
    "{{try {{& $p -I -S {words}; if ($?) {{break}}}} catch {{}}}}"
)


def project_command(script: str, *arguments: str) -> str:
    """Return the command that starts a project's copy of a script, such as `memtoad_gate.py`."""
    return _command(_SH_IN_PROJECT, _POWERSHELL_IN_PROJECT, script, arguments)


def plugin_command(script: str) -> str:
    """Return the command that starts the plugin's copy of a script."""
    return _command(_SH_IN_PLUGIN, _POWERSHELL_IN_PLUGIN, script, ())


def _command(sh: str, powershell: str, script: str, arguments: tuple[str, ...]) -> str:
    words = " ".join(["$s", *map(shlex.quote, arguments)])
    return _EITHER_SHELL.format(
        sh=sh.format(script=script, words=words),
        powershell=(powershell + _POWERSHELL_RUN).format(script=script, words=words),
    )
