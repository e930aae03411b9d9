#!/bin/sh
# The entry point for the pre-commit framework. It is not shipped into projects.
exec python3 "$(dirname "$0")/../memtoad" "$@" check --staged --quiet
