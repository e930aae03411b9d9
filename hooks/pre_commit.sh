#!/bin/sh
# The entry point for the pre-commit framework. It is not shipped into projects.
# A hook's `args` come before the command, so that `[-C, FOLDER]` can name a project in a subfolder.
exec python3 "$(dirname "$0")/../memtoad" "$@" check --staged --quiet
