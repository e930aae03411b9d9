"""Whole-process time and peak memory."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

FLOOR = ("python3", "-I", "-S", "-c", "pass")
# A child's peak starts at its parent's size, so a bare interpreter stands in between.
_PEAK = (
    "import os,sys;p=os.spawnvp(os.P_NOWAIT,sys.argv[1],sys.argv[1:]);"
    "u=os.wait4(p,0)[2];print();print(u.ru_maxrss/(1024**2 if sys.platform=='darwin' else 1024))"
)


@dataclass
class Job:
    """A command, and what has to happen before each run of it."""

    argv: Sequence[object]
    cwd: Path
    stdin: str = ""
    prepare: Callable[[], object] = lambda: None
    expect: str = ""

    def run(self, *wrapper: str) -> tuple[float, str]:
        """Return the seconds taken and the output."""
        self.prepare()
        env = {**os.environ, "CLAUDE_PROJECT_DIR": str(self.cwd)}
        argv = [*wrapper, *map(str, self.argv)]
        start = time.perf_counter()
        done = subprocess.run(
            argv,
            cwd=self.cwd,
            input=self.stdin,
            env=env,
            capture_output=True,
            text=True,
            check=True,
        )
        seconds = time.perf_counter() - start
        if self.expect not in done.stdout:
            raise RuntimeError(f"{argv} did not answer with {self.expect!r}: {done.stdout[:300]}")
        return seconds, done.stdout

    def peak_megabytes(self) -> float:
        """Return the largest process's peak resident memory."""
        return float(self.run(*FLOOR[:-1], _PEAK)[1].splitlines()[-1])


def interpreter_starts(job: Job, runs: int) -> float:
    """Return a job's median time, in units of a bare interpreter that is timed beside each run."""
    floor = Job(FLOOR, job.cwd)
    job.run()  # to warm up
    # A shared machine changes speed from second to second, so only neighbours are compared.
    return statistics.median(job.run()[0] / floor.run()[0] for _ in range(runs))
