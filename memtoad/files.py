"""Reading files, and the only code that writes them."""

from __future__ import annotations

import contextlib
import json
import os
import stat
import time
from collections.abc import Iterator, Mapping
from typing import Any

from memtoad.errors import MemtoadError

MEGABYTE = 1024 * 1024
FILE_LIMIT = 50 * MEGABYTE
# Windows refuses to replace a file that is open elsewhere, as in a virus scanner, often briefly.
_RENAME_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)
_COARSE_CLOCK_SECONDS = 3  # FAT keeps times in steps of two seconds


def read_bytes(path: str) -> bytes | None:
    """Return a file's bytes, or None when it does not exist."""
    require_regular(path)
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > FILE_LIMIT:
                raise MemtoadError(
                    "too_large", f"{path} is over the 50 MB limit for a file. Make it smaller."
                )
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise MemtoadError(
            "unreadable", f"Cannot read {path}: {error.strerror}. Make it a readable file."
        ) from None


def require_regular(path: str) -> None:
    """Refuse a folder, a device or a pipe without opening it, which could block for ever."""
    with contextlib.suppress(OSError):  # whoever opens the path meets that error too
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise MemtoadError(
                "unreadable", f"{path} is not a regular file. Put a readable file in its place."
            )


def is_masked(path: str) -> bool:
    """Say whether a sandbox has put a device where a file is, or could be, to keep commands off."""
    try:
        return stat.S_ISCHR(os.lstat(path).st_mode)
    except OSError:
        return False


def can_write_in(folder: str) -> bool:
    """Say whether files could be made in a folder, which need not exist yet."""
    while not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return os.access(folder, os.W_OK)


def stamp(path: str) -> str:
    """Return something that changes whenever the file does."""
    try:
        status = os.stat(path)
    except OSError:
        return "missing"
    changed = status.st_ctime_ns
    has_whole_seconds = status.st_mtime_ns % 10**9 == 0
    if has_whole_seconds and abs(time.time() - status.st_mtime) < _COARSE_CLOCK_SECONDS:
        changed = time.time_ns()  # a second edit could still hide behind the same time
    return f"{status.st_size} {status.st_mtime_ns} {changed} {status.st_ino}"


def decode(data: bytes, name: str) -> str:
    """Decode UTF-8, keeping any BOM and the line endings."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise _not_text(name, data[: error.start]) from None
    if "\0" in text:  # UTF-16 without a BOM is valid UTF-8, full of NULs
        raise _not_text(name, data[: data.index(b"\0")])
    return text


def _not_text(name: str, good_part: bytes) -> MemtoadError:
    line = good_part.count(b"\n") + 1
    return MemtoadError(
        "not_utf8", f"{name}:{line}: this is not UTF-8 text. Save it as UTF-8 and try again."
    )


def read_text(path: str) -> str | None:
    """Return a UTF-8 file's exact text, or None when it does not exist."""
    data = read_bytes(path)
    return None if data is None else decode(data, path)


def read_loosely(path: str) -> str:
    """Return any file as an edit tool shows it: with LF and no BOM. A missing one is empty."""
    return (read_bytes(path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")


def read_state(path: str) -> dict[str, Any]:
    """Return the JSON object in a file that we can live without. Damage reads as empty."""
    try:
        value = json.loads(read_bytes(path) or b"{}")
    except (ValueError, RecursionError, MemtoadError):
        return {}
    return value if isinstance(value, dict) else {}


def write_state(path: str, value: Mapping[str, Any], *, durable: bool = False) -> None:
    """Store a JSON object that `read_state` can read."""
    write_all({path: json.dumps(value, indent=2) + "\n"}, durable=durable)


def require_writable(path: str) -> None:
    """Refuse a read-only file. The mode is checked too, because root may write anywhere."""
    require_regular(path)
    if os.path.exists(path) and not (os.stat(path).st_mode & 0o200 and os.access(path, os.W_OK)):
        raise MemtoadError(
            "read_only", f"{path} is read-only. Make it writable (chmod u+w) and try again."
        )


def write_all(
    changes: Mapping[str, str | bytes | None], *, durable: bool = True, writer: str = ""
) -> None:
    """Replace files, or delete those mapped to None, keeping symlinks and permissions.

    Every new file is complete on disk before the first old one is replaced, so a kill or a full
    disk leaves the old files whole. `durable` also waits for the disk. A `writer` that never runs
    twice at once names itself, so that its next run reuses the spare files of a killed one.
    """
    staged: dict[str, str] = {}
    path = ""
    try:
        for path in changes:
            require_writable(path)
        for path, content in changes.items():
            if content is not None:
                target = os.path.realpath(path)
                staged[target] = spare_name(target, writer or os.urandom(4).hex())
                write_spare(staged[target], target, content, durable=durable)
        for path in list(staged):
            move(staged[path], path)
            del staged[path]
        for path, content in changes.items():
            if content is None and os.path.lexists(path):
                os.remove(path)
    except OSError as error:
        raise write_failed(path, error) from None
    finally:
        for spare in staged.values():
            remove(spare)


def write_failed(path: str, error: OSError) -> MemtoadError:
    """Explain a write that the system refused."""
    return MemtoadError(
        "write_failed", f"Cannot write {path}: {error.strerror}. Fix that and try again."
    )


def spare_name(target: str, token: str) -> str:
    """Name a temporary file. `tempfile` would make it private, where it should follow the umask."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name}.{token}.memtoad-tmp")


def write_spare(spare: str, target: str, content: str | bytes, *, durable: bool) -> None:
    """Write the file that is to replace `target`, with the same permissions."""
    make_folder(os.path.dirname(spare))
    with open(spare, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    if os.path.exists(target):
        os.chmod(spare, os.stat(target).st_mode)


def remove_spares(folder: str) -> None:
    """Delete the half-written files of a killed writer. Call it only under that writer's lock."""
    if not os.path.isdir(folder):
        return
    for name in os.listdir(folder):
        if name.endswith(".memtoad-tmp"):
            remove(os.path.join(folder, name))


def make_folder(path: str, *, private: bool = False) -> None:
    """Create a folder and its parents."""
    os.makedirs(path, 0o700 if private else 0o777, exist_ok=True)


def create(path: str) -> bool:
    """Create an empty file, and say whether this process was the one that did."""
    make_folder(os.path.dirname(path))
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return False
    return True


def make_executable(path: str) -> None:
    """Set the run bits."""
    os.chmod(path, os.stat(path).st_mode | 0o111)


def move(source: str, target: str) -> None:
    """Rename a file or a symlink."""
    for pause in _RENAME_PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(source, target)


def link(path: str, second_name: str) -> None:
    """Give a file a second name, if it exists and the file system has hard links."""
    with contextlib.suppress(OSError):
        os.link(path, second_name)


def append(path: str, data: bytes) -> None:
    """Add to the end of a file, without disturbing others who do the same."""
    with open(path, "ab") as file:
        file.write(data)


def remove_empty_folders(path: str, stop: str) -> None:
    """Delete `path` and then its parents below `stop`, while they are empty."""
    while path != stop and os.path.isdir(path) and not os.path.islink(path):
        if os.listdir(path):
            return
        os.rmdir(path)
        path = os.path.dirname(path)


def remove(path: str) -> None:
    """Delete a file or a whole folder of ours, as far as that is possible."""
    if os.path.isdir(path) and not os.path.islink(path):
        import shutil  # it loads three compressors, which few hooks should pay for

        shutil.rmtree(path, ignore_errors=True)
    else:
        with contextlib.suppress(OSError):
            os.remove(path)


@contextlib.contextmanager
def locked(path: str, seconds: float = 60) -> Iterator[None]:
    """Keep other processes and threads out.

    This borrows SQLite's file lock, which works on every platform and dies with its owner.
    """
    import sqlite3  # a hook with nothing to do takes no lock, and should not load it

    with contextlib.ExitStack() as cleanup:
        try:
            make_folder(os.path.dirname(path))
            connection = sqlite3.connect(path, timeout=seconds, isolation_level=None)
            cleanup.callback(connection.close)
            connection.execute("PRAGMA journal_mode = MEMORY")  # so no second file appears
            connection.execute("BEGIN IMMEDIATE")
        except (sqlite3.Error, OSError) as error:
            raise MemtoadError(
                "locked",
                f"Cannot take the lock {path}: {error}. "
                "Try again; if no other memtoad command is running, delete that file.",
            ) from None
        yield
