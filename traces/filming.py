"""What the SimPy models behind the demos share.

The work knows nothing of the camera. A director waits for what the work announces, cuts to it, and
hurries through the time between. Times are seconds.
"""
import argparse
import random
from collections import defaultdict
from collections.abc import Generator
from typing import Any, Optional

import simpy

from siteplay import Trace

Process = Generator[Any, Any, None]
Point = tuple[float, float, float]

MINUTE, HOUR = 60, 3600


def seed_option(description: Optional[str]) -> int:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    return int(parser.parse_args().seed)


class FilmedSite:
    def __init__(self, layout: str, seed: int) -> None:
        self.env = simpy.Environment()
        self.trace = Trace(self.env, f"INCLUDE {layout}")
        self.random = random.Random(seed)
        self.news: dict[str, simpy.Event] = defaultdict(self.env.event)

    def announce(self, what: str) -> None:
        self.news.pop(what, self.env.event()).succeed()

    def until(self, time: float) -> simpy.Event:
        return self.env.timeout(max(0, time - self.env.now))

    def about(self, least: int, most: int) -> int:
        return round(self.random.triangular(least, most))

    def do(self, seconds: float, statements: str, *values: Any) -> simpy.Event:
        """Writes the statements, and gives the moment at which the work is done."""
        self.trace(statements, *values)
        return self.env.timeout(seconds)

    def drive(self, name: str, path: str, seconds: int, how: str = "") -> simpy.Event:
        return self.do(seconds, "MOVE {} {} {}" + how, name, path, seconds)

    def cut_to(self, caption: str, ratio: float, eye: Point, target: Point) -> None:
        self.trace("CAPTION {}; VIEWRATIO {}; CAMERA {} {}", caption, ratio, eye, target)

    def glide(self, seconds: float, eye: Point, target: Point) -> simpy.Event:
        return self.do(seconds, "CAMERA {} {} {}", eye, target, seconds)

    def run(self, film: Process) -> None:
        self.env.run(self.env.process(film))
        self.trace.tick()
