"""Runs programs and times them from outside."""
import os
import re
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

Command = list[str]


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_bytes: int


def cost_once(command: Command) -> Cost:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL,
                               env={**os.environ, "LC_ALL": "C"})
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command[:4])
    return Cost(seconds, usage.ru_maxrss * 1024)


def costs(*commands: Command, runs: int = 5) -> list[Cost]:
    """Each command's best run. They take turns, so that a slow spell falls on all alike."""
    rounds = [[cost_once(command) for command in commands] for _ in range(runs)]
    return [min(tried[i] for tried in rounds) for i in range(len(commands))]


def each(more: Command, fewer: Command, difference: int, runs: int = 5) -> float:
    """The seconds for each of the `difference` things that one command does beyond another."""
    long, short = costs(more, fewer, runs=runs)
    return (long.seconds - short.seconds) / difference


def figure(command: Command, before: str) -> float:
    """The number that a yardstick prints after these words."""
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    found = re.search(rf"{before} ([\d.]+)", output)
    if not found:
        raise ValueError(f"{command[0]} printed no '{before}': {output}")
    return float(found[1])


@dataclass(frozen=True)
class Rig:
    build: Path

    def program(self, name: str, *arguments: object) -> Command:
        folder = self.build if name == "siteplay" else self.build / "tests"
        return [str(folder / name), *map(str, arguments)]

    def trace(self, workload: Callable[..., Iterator[str]], *sizes: int | str) -> Path:
        """Written on first use, and kept in the build folder."""
        path = self.build / "workloads" / "-".join(map(str, (workload.__name__, *sizes)))
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            unfinished = path.with_suffix(".part")
            with unfinished.open("w") as out:
                out.writelines(line + "\n" for line in workload(*sizes))
            unfinished.rename(path)
        return path

    def state(self, trace: Path, times: Iterable[float], threads: int = 1) -> Command:
        ats = [word for at in times for word in ("--at", at)]
        return self.program("siteplay", "state", trace, "--threads", threads, *ats)

    def visit(self, trace: Path, first: float, times: list[float], threads: int = 1) -> float:
        """The seconds for each of `times`, visited in order after `first`."""
        return each(self.state(trace, [first, *times], threads),
                    self.state(trace, [first], threads), len(times))

    def frame(self, trace: Path, start: float, frames: int) -> float:
        """The seconds to build, draw and read back a 1280x720 frame at low quality."""
        def video(count: int) -> Command:
            return self.program("siteplay", "render", trace, "-o", "-", "--quality", "low",
                                "--size", "1280x720", "--fps", 60, "--from", start,
                                "--to", start + (count - 0.5) / 60)
        return each(video(frames + 2), video(2), frames, runs=3)
