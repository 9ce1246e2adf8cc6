"""Timing whole processes, and printing the results as Markdown."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil


class Command(NamedTuple):
    """`package` is the folder that holds the gd_sql to run. `before` is not timed."""

    arguments: Sequence[object]
    package: Path | None = None
    before: Callable[[], object] | None = None

    def start(self, output: int) -> "psutil.Popen":
        environment = os.environ | ({"PYTHONPATH": str(self.package)} if self.package else {})
        arguments = [sys.executable, "-P", *map(str, self.arguments)]
        return psutil.Popen(arguments, stdout=output, stderr=output, env=environment)

    def output(self) -> str:
        process = self.start(subprocess.PIPE)
        printed, complaint = process.communicate()
        if process.returncode:
            raise SystemExit(f"{self.arguments} failed:\n{complaint.decode()}")
        return str(printed.decode())


class Timing(NamedTuple):
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Bench:
    """`ours` and `beside` hold this gd_sql, and the one to time beside it."""

    folder: Path
    repeats: int
    scale: float
    ours: Path
    beside: Path | None

    def sized(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def gd_sql(self, db: Path, *arguments: object) -> Command:
        return Command(["-m", "gd_sql", *arguments, "--db", db], self.ours)

    def other(self, db: Path, *arguments: object) -> Command | None:
        return self.gd_sql(db, *arguments)._replace(package=self.beside) if self.beside else None

    def time(self, *commands: Command) -> list[Timing]:
        """Each command's median, after a run that warms it up and gives its peak memory.

        The commands take turns, so that a slow spell hits them alike.
        """
        peaks = [once(command).peak_mb for command in commands]
        times: list[list[float]] = [[] for _ in commands]
        for _ in range(self.repeats):
            for command, taken in zip(commands, times, strict=True):
                if command.before:
                    command.before()
                start = time.perf_counter()
                command.output()
                taken.append(time.perf_counter() - start)
        return list(map(Timing, map(statistics.median, times), peaks))

    def time_call(self, call: Callable[[], object]) -> float:
        """The median in this process, after a first call."""
        times = []
        for _ in range(1 + max(self.repeats, 5)):
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
        return statistics.median(times[1:])


def once(command: Command) -> Timing:
    """The peak is the resident memory of all its processes together, sampled every 20 ms."""
    if command.before:
        command.before()
    start, peak = time.perf_counter(), 0
    process = command.start(subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{command.arguments} failed")
    return Timing(time.perf_counter() - start, peak / 1e6)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    def shown(cell: object) -> str:
        if isinstance(cell, float):
            return f"{cell:,.0f}" if cell >= 100 else f"{cell:.2f}"
        return f"{cell:,}" if isinstance(cell, int) else str(cell)

    print(f"| {' | '.join(map(shown, cells))} |", flush=True)
