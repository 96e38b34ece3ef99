#!/usr/bin/python3
"""Two excavators load a fleet of trucks, which haul to a tip. Excavators break down at random.

    traces/earthmoving.py | siteplay -
    traces/earthmoving.py --live | siteplay -

Times are minutes. The trace goes to standard output, and the results to standard error.
"""
import argparse
import math
import random
import sys
import time
from collections.abc import Generator
from typing import Any

import simpy

from siteplay import Trace

Process = Generator[Any, Any, None]

PASSES = 5  # buckets in a load
BUCKET = 3.6  # tonnes
WORK_BETWEEN_FAILURES = 35.0
HEADWAY = 0.1  # the least time between two trucks on one road
VIEW_RATIO = 0.1  # minutes shown in a second

LAYOUT = """
CLASS Excavator excavator;  CLASS Truck dump-truck COLOR "#3572b0";
CLASS Heap stockpile;  CLASS Tree tree;  CLASS Cabin site-cabin;  CLASS Dozer dozer;
CLASS Worker worker;
SET CLASS Truck RGP 3;  SET CLASS Truck MAXSPEED 700;
SET CLASS Truck FORECLEARANCE 5.5;  SET CLASS Truck AFTCLEARANCE 5.5;

QUEUE Cut (-24,0,0) (-95,0,0);
PATH Approach (-95,0,0) (-24,0,0);
PATH Ex1.in (-24,0,0) (-19,0,0) (-6,0,-6) (0,0,-6) (6,0,-6) SMOOTH;
PATH Ex1.out (6,0,-6) (14,0,-6) (26,0,-5) (40,0,0) (46,0,0) SMOOTH;
PATH Ex2.in (-24,0,0) (-19,0,0) (-6,0,6) (8,0,6) (20,0,6) SMOOTH;
PATH Ex2.out (20,0,6) (27,0,6) (40,0,0) (46,0,0) SMOOTH;
PATH Haul (46,0,0) (55,0,0) (80,0,-12) (105,0,-4) (122,0,0) (132,0,0) SMOOTH;
PATH Turn (132,0,0) (140,0,0) (149,0,5) (152,0,14) (152,0,20) SMOOTH;
PATH Backing (152,0,20) (152,0,-12);
PATH Return (152,0,-12) (152,0,4) (151,0,24) (134,0,37) (70,0,33) (10,0,40) (-60,0,32)
            (-100,0,28) (-114,0,14) (-104,0,1) (-95,0,0) SMOOTH;

STATECOLOR loading "#f2b01e";  STATECOLOR hauling "#2f9d5b";  STATECOLOR tipping "#e8691f";
STATECOLOR returning "#2a6cb0";  STATECOLOR waiting "#8a9096";  STATECOLOR broken "#d6302b";
STATECOLOR spotting "#8e6bbf";

VIEWPOINT Cut (-22,17,42) (4,1,0);
VIEWPOINT Tip (178,13,22) (150,2,-8);
VIEWPOINT Site (20,125,205) (20,0,10);
CAMERA (-66,27,44) (-2,0,-2);

DEFINE STAND name class at heading size=1 {
  CREATE $name $class;  PLACE $name AT $at;  HORIZORIENT $name $heading;
  TGTSCALE $name ($size,$size,$size) 0;
}
STAND Fill Heap (152,0,-22) 0 0.3;  STAND D1 Dozer (137,0,-25) 15;
STAND Banksman Worker (164,0,-6) 170;  STAND Foreman Worker (-16,0,-9) -40;
STAND Office Cabin (-34,0,-14) 0;  STAND Canteen Cabin (-42,0,-14) 0;
"""
ROADS = "Approach Ex1.in Ex1.out Ex2.in Ex2.out Haul Turn Backing Return".split()


class Road:
    """A single lane: a slow truck holds up those behind it."""

    def __init__(self, env: simpy.Environment) -> None:
        self.env = env
        self.last_arrival = -math.inf

    def travel_time(self, unhindered: float) -> float:
        minutes: float = max(unhindered, self.last_arrival + HEADWAY - self.env.now)
        self.last_arrival = self.env.now + minutes
        return minutes


class Excavator:
    def __init__(self, site: "Site", name: str, x: float, side: int) -> None:
        self.site, self.name = site, name
        self.face = (x + 7, 0.3, side * 15.5)
        self.work_to_failure = site.random.expovariate(1 / WORK_BETWEEN_FAILURES)
        self.worked = self.down = 0.0
        site.trace("STAND {} Excavator {} 0", name, (x, 0, side * 13))
        site.trace("LABEL {} {}; STATE {} waiting", name, name, name)
        site.trace("STAND {} Heap {} 70 1.3", f"{name}.topsoil", (x - 2, 0, side * 29))

    def load(self, truck: str) -> Process:
        trace = self.site.trace
        trace("STATE {} loading; STATE {} loading", self.name, truck)
        for _ in range(PASSES):
            minutes = self.site.random.triangular(0.3, 0.5, 0.36)
            trace("DIG {} {} {} {}", self.name, self.face, truck, minutes)
            yield from self.work(minutes, truck)
        trace("STATE {} waiting", self.name)

    def work(self, minutes: float, truck: str) -> Process:
        self.worked += minutes
        while self.work_to_failure < minutes:
            yield self.site.env.timeout(self.work_to_failure)
            minutes -= self.work_to_failure
            self.work_to_failure = self.site.random.expovariate(1 / WORK_BETWEEN_FAILURES)
            yield from self.break_down(truck)
        self.work_to_failure -= minutes
        yield self.site.env.timeout(minutes)

    def break_down(self, truck: str) -> Process:
        name, trace = self.name, self.site.trace
        repair = self.site.random.lognormvariate(math.log(5), 0.5)
        self.down += repair
        trace("PAUSE {}; STATE {} broken; STATE {} waiting", name, name, truck)
        trace("MARK {}", f"{name} breaks down")
        yield self.site.env.timeout(repair)
        trace("RESUME {}; STATE {} loading; STATE {} loading", name, name, truck)


class Site:
    def __init__(self, trucks: int, shift: float, seed: int) -> None:
        self.env = simpy.Environment()
        self.trace = Trace(self.env, "UNITS TIME min")
        self.random = random.Random(seed)
        self.shift = shift
        self.loads = 0
        self.lay_out()
        self.excavators = [Excavator(self, "Ex1", 5, -1), Excavator(self, "Ex2", 19, 1)]
        self.free_excavators = simpy.Store(self.env)
        for excavator in self.excavators:
            self.free_excavators.put(excavator)
        self.head_of_line = simpy.Resource(self.env)
        self.junction = simpy.Resource(self.env)
        self.tip = simpy.Resource(self.env)
        self.haul_road, self.return_road = Road(self.env), Road(self.env)
        for number in range(1, trucks + 1):
            self.env.process(self.truck(f"T{number}"))

    def lay_out(self) -> None:
        self.trace("VIEWRATIO {}", VIEW_RATIO)
        self.trace(LAYOUT)
        for road in ROADS:
            self.trace("SET PATH {} WIDTH 6", road)
        scatter = random.Random(0)
        for i in range(26):
            at = (11 * i - 100, 0, round(scatter.uniform(-55, -36)))
            self.trace("STAND Tree{} Tree {} {} {}", i, at, 50 * i, scatter.randint(9, 13) / 10)
        self.trace('STAT Tipped 0 UNIT "t"')

    def truck(self, name: str) -> Process:
        self.trace("CREATE {} Truck; LABEL {} {}; JOIN {} Cut", name, name, name, name)
        self.trace("STATE {} waiting", name)
        while self.env.now < self.shift:
            yield from self.fetch_load(name)
            yield from self.drive(name, "Haul", self.haul_road, 0.25, 0.4)
            yield from self.tip_load(name)
            yield from self.drive(name, "Return", self.return_road, 0.65, 0.95)
            self.trace("JOIN {} Cut 0.2", name)
            yield self.env.timeout(0.2)
            self.trace("STATE {} waiting", name)

    def fetch_load(self, name: str) -> Process:
        with self.head_of_line.request() as turn:
            yield turn
            excavator = yield self.free_excavators.get()
            self.trace("STATE {} spotting", name)
            self.trace("MOVE {} {} 0.25 BLEND 0.1", name, f"{excavator.name}.in")
            yield self.env.timeout(HEADWAY)
        yield self.env.timeout(0.25 - HEADWAY)
        yield from excavator.load(name)
        self.trace("STATE {} waiting", name)
        with self.junction.request() as turn:
            yield turn
            self.trace("STATE {} hauling; MOVE {} {} 0.15", name, name, f"{excavator.name}.out")
            self.free_excavators.put(excavator)
            yield self.env.timeout(0.15)

    def drive(self, name: str, path: str, road: Road, least: float, most: float) -> Process:
        minutes = road.travel_time(self.random.triangular(least, most))
        self.trace("MOVE {} {} {}", name, path, minutes)
        yield self.env.timeout(minutes)

    def tip_load(self, name: str) -> Process:
        self.trace("STATE {} waiting", name)
        with self.tip.request() as turn:
            yield turn
            self.trace("STATE {} tipping; MOVE {} Turn 0.12 BLEND 0.06", name, name)
            self.trace("AFTER 0.12 MOVE {} Backing 0.18 BACKWARD", name)
            yield self.env.timeout(0.3)
            minutes = self.random.triangular(0.3, 0.6, 0.4)
            self.loads += 1
            self.trace("TIP {} {}", name, minutes)
            self.trace("TGTSCALE Fill {} {}", [min(0.3 * self.loads ** (1 / 3), 1.4)] * 3, minutes)
            yield self.env.timeout(minutes)
            self.trace("STAT Tipped {}; STATE {} returning", self.loads * PASSES * BUCKET, name)

    def keep_pace(self) -> Process:
        """Holds the model to the speed of the picture, for as long as it is watched."""
        while self.trace.watched and self.env.peek() < math.inf:
            time.sleep(0.05)
            yield self.env.timeout(0.05 * VIEW_RATIO)
            self.trace.tick()

    def report(self) -> str:
        now = self.env.now
        lines = [f"{self.loads} loads in {now:.3f} min"]
        lines += [f"{each.name}: loading {each.worked / now:.3%}, broken {each.down / now:.3%}"
                  for each in self.excavators]
        return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trucks", type=int, default=6, choices=range(1, 8))
    parser.add_argument("--minutes", type=float, default=120, help="the length of the shift")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--live", action="store_true", help="run no faster than the picture")
    arguments = parser.parse_args()
    if not 0 < arguments.minutes < math.inf:
        parser.error("--minutes must be above 0")
    site = Site(arguments.trucks, arguments.minutes, arguments.seed)
    if arguments.live:
        site.env.process(site.keep_pace())
    site.env.run()
    print(site.report(), file=sys.stderr)


if __name__ == "__main__":
    main()
