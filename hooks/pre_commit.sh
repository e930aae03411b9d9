#!/bin/sh
# The entry point for the pre-commit framework. It is not shipped into projects.
[ "${MEMTOAD_SKIP:-0}" != 0 ] && exit 0
engine="$(dirname "$0")/../memtoad"
for python in python3 python "py -3"; do
    if $python "$engine" --version >/dev/null 2>&1; then
        # A hook's `args` come first, so that `[-C, FOLDER]` can name a project in a subfolder.
        exec $python "$engine" "$@" check --pre-commit --quiet
    fi
done
echo "memtoad: this commit was not checked. Install Python 3.9 or later." >&2
