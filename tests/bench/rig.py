"""Runs programs and times them from outside."""
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

Command = list[str]

ROOT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "588a331"


class NoYardstick(Exception):
    """A measure has nothing to compare with. The text says why, and what to do."""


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


def figure(command: Command, before: str, given: str | None = None) -> float:
    """The number that a yardstick prints after these words. `given` is its input."""
    output = subprocess.run(command, input=given, check=True, capture_output=True, text=True).stdout
    found = re.search(rf"{before} ([\d.]+)", output)
    if not found:
        raise ValueError(f"{command[0]} printed no '{before}': {output}")
    return float(found[1])


def build_first_release(folder: Path) -> Path:
    """Builds that commit's program under `folder`, and gives its build folder."""
    source, build = folder / "source", folder / "build"
    if not source.exists():
        archive = subprocess.run(f"git archive {FIRST_RELEASE}", shell=True, cwd=ROOT,
                                 capture_output=True)
        if archive.returncode:
            raise NoYardstick(f"there is no git history here with commit {FIRST_RELEASE}. Use a "
                              "full clone, or set SITEPLAY_FIRST_BUILD to a build folder of it")
        unfinished = folder / "source.part"
        unfinished.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", unfinished], input=archive.stdout, check=True)
        unfinished.rename(source)
    for step in (["-S", str(source), "-B", str(build), "--log-level=WARNING"],
                 ["--build", str(build), "--target", "siteplay", "-j", str(os.cpu_count())]):
        subprocess.run(["cmake", *step], check=True, stdout=sys.stderr)
    return build


@dataclass(frozen=True)
class Rig:
    build: Path

    def first_release(self) -> "Rig":
        """The rig of commit 588a331: the build that SITEPLAY_FIRST_BUILD names, or a new one."""
        named = os.environ.get("SITEPLAY_FIRST_BUILD")
        build = Path(named).resolve() if named else build_first_release(self.build / FIRST_RELEASE)
        if not (build / "siteplay").is_file():
            raise NoYardstick(f"SITEPLAY_FIRST_BUILD names {build}, which has no siteplay in it")
        return Rig(build)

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
