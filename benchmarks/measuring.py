"""Timing whole processes, and printing the results as Markdown."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[object]


@dataclass(frozen=True)
class Bench:
    folder: Path
    repeats: int
    scale: float

    def sized(self, count: int) -> int:
        return max(2, round(count * self.scale))

    def seconds(
        self, *commands: Command, before: Callable[[], object] | None = None
    ) -> list[float]:
        """Each command's median. They take turns, so that a slow spell hits them alike."""
        times: list[list[float]] = [[] for _ in commands]
        for _ in range(self.repeats):
            for command, taken in zip(commands, times, strict=True):
                if before:
                    before()
                start = time.perf_counter()
                output_of(command)
                taken.append(time.perf_counter() - start)
        return [statistics.median(taken) for taken in times]


def gd_sql(db: Path, *arguments: object) -> Command:
    return [sys.executable, "-m", "gd_sql", *arguments, "--db", db]


def baseline(name: str, path: Path) -> Command:
    return [sys.executable, Path(__file__).with_name("baselines.py"), name, path]


def output_of(command: Command) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return done.stdout


def seconds_and_peak_mb(command: Command) -> tuple[float, float]:
    """The peak is the resident memory of all its processes together, sampled every 20 ms."""
    start, peak = time.perf_counter(), 0
    silent = subprocess.DEVNULL
    process = psutil.Popen(list(map(str, command)), stdout=silent, stderr=silent)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, peak / 1e6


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
