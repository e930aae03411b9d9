#!/bin/sh
# The entry point for the pre-commit framework. It is not shipped into projects.
[ "${MEMTOAD_SKIP:-0}" != 0 ] && exit 0
# A hook's `args` come before the command, so that `[-C, FOLDER]` can name a project in a subfolder.
exec python3 "$(dirname "$0")/../memtoad" "$@" check --pre-commit --quiet
