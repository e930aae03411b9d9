#!/bin/sh
# Usage: launch.sh SCRIPT [ARGUMENT...]
# Runs a hook script with a Python that works on this machine. On Windows, `python3` is often
# missing, or a stub that points to the Store. Such a failure leaves standard input unread.

answer() {
    # The reply is held back, so that a failed attempt prints nothing for the host to parse.
    reply=$(MEMTOAD_PYTHON=$python $python -I -S "$@") || return
    printf %s "$reply"
    exit 0
}

# Asking `python3` for its version first would cost everyone a second start.
python=python3
answer "$@"
for python in python3 python "py -3"; do
    if $python -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' </dev/null >/dev/null 2>&1; then
        [ "$python" = python3 ] || answer "$@"
        problem="its hook failed. Its doctor command can tell why"
        break
    fi
    problem="none of python3, python and py -3 is Python 3.9 or later. Install one"
done

# Said at the start of a session and around a commit, and not for every tool.
if grep -Eq '"[Ss]essionStart"|git[^"]* commit'; then
    printf '{"systemMessage": "Memtoad is not recalling or checking anything: %s."}' "$problem"
fi
exit 0
