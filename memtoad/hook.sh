# SPDX-FileCopyrightText: 2026 The Memtoad authors
# SPDX-License-Identifier: MIT
# shellcheck shell=sh
#
# Usage: sh hook.sh [AGENT | PART]
# Every hook starts here. It hands the agent's event to the engine, and never fails.

main=${0%/*}/__main__.py

# Claude Code caps each hook, so a long briefing comes in parts. A short diary starts no Python for them.
case $1 in [1-9])
    for folder in diary .diary docs/diary; do
        [ -f $folder/lessons_learned.md ] || continue
        # shellcheck disable=SC2046
        set -- "$1" $(grep -Ehs '^#|mem:diary' $folder/lessons_learned.md $folder/architectural_decisions.md | wc -lc)
        [ "$2" -lt $((60 * $1)) ] && [ "$3" -lt $((4000 * $1)) ] && exit 0
        set -- "$1"
    done
esac

answer() {
    # The reply is held back, so that a failed attempt prints nothing for the agent to parse.
    reply=$(MEMTOAD_PYTHON=$python $python -I -S "$main" --hook "$@") || return
    printf %s "$reply"
    exit 0
}

# Asking `python3` for its version first would cost everyone a second start.
python=python3
answer "$@"
status=$?

# On Windows, `python3` is often missing, or a stub. Such a failure leaves the event unread.
problem="none of python3, python and py -3 is Python 3.9 or later. Install one"
for python in python3 python "py -3"; do
    if $python -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' </dev/null >/dev/null 2>&1; then
        [ "$python" = python3 ] || answer "$@" || status=$?
        problem="its hook failed. Its doctor command can tell why"
        [ "$status" != 3 ] || problem=".claude/memtoad/engine.zip is missing or damaged. Restore it from git"
        break
    fi
done

# Said at the start of a session and around a commit, and not for every tool.
case $1 in [1-9]) exit 0 ;; esac
if grep -Eq '"[Ss]essionStart"|git[^"]* commit'; then
    printf '{"systemMessage": "Memtoad is not recalling or checking anything: %s."}' "$problem"
fi
exit 0
