# SPDX-FileCopyrightText: 2026 The Memtoad authors
# SPDX-License-Identifier: MIT
# ruff: noqa: PGH004, RUF100
# flake8: noqa
# isort: skip_file
# fmt: off
"""Starts Memtoad from engine.zip, which holds its Python source and no more.

The zip must have the hash below. It is unpacked once into your cache, or
run in place where that is read-only. `memtoad verify` compares it with a
release. An update replaces this file.
"""

import os
import sys

SHA256 = "the installer writes the hash here"

HERE = os.path.dirname(os.path.realpath(__file__))
ARCHIVE = os.path.join(HERE, "engine.zip")
CACHE = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
UNPACKED = os.path.join(CACHE, "memtoad", "engines", SHA256)
CHECKED_COPY = os.path.join(UNPACKED, "engine.zip")


def read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def check(archive: bytes) -> None:
    import hashlib, json
    if hashlib.sha256(archive).hexdigest() == SHA256:
        return
    message = (f"{ARCHIVE} is missing, or does not match its hash. "
               "Restore it from git, or run `copier recopy --trust`.")
    if "--json" in sys.argv:
        error = {"code": "engine_changed", "message": message}
        print(json.dumps({"data": None, "error": error}))
    else:
        print(f"memtoad: {message}", file=sys.stderr)
    sys.exit(3 if "--hook" in sys.argv else 1)  # hook.sh explains a 3


def unpack(archive: bytes) -> None:
    import io, shutil, tempfile, zipfile
    if os.path.isdir(UNPACKED) and read(CHECKED_COPY) != archive:
        shutil.rmtree(UNPACKED)  # part of it was deleted
    engines = os.path.dirname(UNPACKED)
    os.makedirs(engines, 0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(engines)) as spare:
        folder = os.path.join(spare, "engine")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        with open(os.path.join(folder, "engine.zip"), "wb") as copy:
            copy.write(archive)
        os.rename(folder, UNPACKED)  # so that nobody sees half an engine


def find_engine() -> str:
    archive = read(ARCHIVE)
    if not archive or archive != read(CHECKED_COPY):  # quicker than a hash
        check(archive)
        try:
            unpack(archive)
        except OSError:  # a read-only cache, or another process was first
            return ARCHIVE
    return UNPACKED


def leave_no_bytecode() -> None:
    """Run as a folder, this file was compiled into your work tree."""
    if __spec__ and __spec__.cached:
        try:
            os.remove(__spec__.cached)
            os.rmdir(os.path.dirname(__spec__.cached))
        except OSError:
            pass


if __name__ == "__main__":
    if os.path.realpath(sys.path[0]) == HERE:
        del sys.path[0]  # nothing else in this folder may be imported
    leave_no_bytecode()
    engine = find_engine()
    sys.path.insert(0, engine)
    sys.dont_write_bytecode = False  # it goes into the cache
    try:
        from memtoad import build
        build.archive_hash = SHA256
        if engine == UNPACKED:
            build.prune_beside(UNPACKED)
        import memtoad.__main__
    except ImportError as error:
        if engine != UNPACKED or not str(error.name).startswith("memtoad"):
            raise
        os.remove(CHECKED_COPY)  # so the next run unpacks it afresh
        sys.exit("memtoad: its cache was damaged, and is cleared. Try again.")
