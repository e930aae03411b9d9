"""Running a real client with a wiped environment, and with loopback as its only network.

A driver calls `run_outside`, which starts the driver's module again in a new network namespace.
There it calls `start_loopback`, starts its stand-in model, and calls `run_client`.
Linux only: needs `unshare` and `ip`, and root or unprivileged user namespaces.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

INSIDE = "--inside-namespace"
_SOURCE = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class ClientRun:
    """How the client ended, and what it printed."""

    returncode: int
    timed_out: bool
    stdout: str
    stderr: str


def tool(name: str) -> str:
    """Return the path of a program, which the wiped environment could not look up."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin:/sbin")
    if path is None:
        raise RuntimeError(f"`{name}` is needed to run the client in isolation")
    return path


def scratch_home(home: Path | None, scratch: str) -> Path:
    """Create the client's HOME: the one given, or else one within `scratch`."""
    home = (home or Path(scratch, "home")).resolve()
    if home == Path.home().resolve():
        raise ValueError("home must be a scratch directory, not your real one")
    home.mkdir(parents=True, exist_ok=True)
    return home


def run_outside(module: str, job: Json, namespaces: Sequence[str] = ()) -> Json:
    """Hand a job to a driver in the namespace, and return the JSON that it prints."""
    unshare = [tool("unshare"), "--net", *namespaces]
    if os.geteuid():
        unshare.append("--map-root-user")
    inner = subprocess.run(
        [*unshare, sys.executable, "-s", "-m", module, INSIDE],
        input=json.dumps(job),
        cwd=_SOURCE,
        env={},
        capture_output=True,
        text=True,
        check=False,
    )
    if inner.returncode:
        raise RuntimeError(f"could not run the client in isolation: {inner.stderr.strip()}")
    return dict(json.loads(inner.stdout))


def start_loopback(ip: str) -> None:
    """Bring loopback up with the program `ip`. Refuses unless it is the only interface."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise RuntimeError("refusing to run: loopback is not the only network interface")
    subprocess.run([ip, "link", "set", "lo", "up"], check=True)


def run_client(
    argv: Sequence[str], cwd: str, env: Mapping[str, str], timeout: float, stdin: str | None = None
) -> ClientRun:
    """Run the client to its end. At the timeout, kill it and its children."""
    client = subprocess.Popen(
        argv,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    timed_out = False
    try:
        stdout, stderr = client.communicate(stdin, timeout=timeout)
    except subprocess.TimeoutExpired:
        timed_out = True
        os.killpg(client.pid, signal.SIGKILL)
        stdout, stderr = client.communicate()
    return ClientRun(client.returncode, timed_out, stdout, stderr)
