#!/usr/bin/python3
"""A road is cut through a ridge and banked across a valley. With no options it writes road-cut.vtf.

    cd traces && ./road_cut.py --seed 2 | siteplay -

The road runs along x, at height 0. The model takes off its quantities by lift and by chainage, as
for a mass-haul diagram, and so knows where the face and the front of the fill are after each load.
"""
import math
from bisect import bisect
from collections.abc import Generator
from itertools import accumulate
from typing import Any

import simpy

from filming import MINUTE, FilmedSite, Point, Process, seed_option
from landforms import ridge

TRUCKS, PASSES, BUCKET = 3, 3, 4.5  # a load is three buckets of 4.5 m³, loose
SWELL = 1.15  # loose volume over bank volume
MOUTH = 12  # the chainage at which trucks leave the turning place, for the cut or the fill
STANDOFF = 8  # from the excavator to the toe of the face


class TakeOff:
    """An earthwork's slices, 1 m thick, in the order of work. `sign` is 1 for cut, -1 for fill."""

    def __init__(self, sign: int, chainages: range, width: float, slope: float, lift: float):
        self.width, self.slope, self.lift = width, slope, lift
        across = [z / 4 for z in range(-100, 101)]
        design = [max(abs(z) - width / 2, 0) * math.tan(math.radians(slope)) for z in across]
        sections = {x: [(low, high) for z, low in zip(across, design)
                        if (high := sign * ridge(x, z)) > low] for x in chainages}
        top = max(high for section in sections.values() for _, high in section)
        self.slices = [(number, x) for number in range(math.ceil(top / lift)) for x in chainages]
        self.totals = list(accumulate(
            sum(max(min(high, top - number * lift) - max(low, top - (number + 1) * lift), 0)
                for low, high in sections[x]) / 4 for number, x in self.slices))
        self.volume = self.totals[-1]

    def front(self, share: float) -> tuple[int, int]:
        """The lift in hand and the chainage of its front, when this share of the work is done."""
        return self.slices[bisect(self.totals, share * self.volume)]


class Site(FilmedSite):
    def __init__(self, seed: int) -> None:
        super().__init__("common/road-site.vtf", seed)
        self.cut = TakeOff(1, range(0, -125, -1), width=10, slope=55, lift=3.3)
        self.fill = TakeOff(-1, range(MOUTH, 130), width=13, slope=32, lift=0.5)
        self.loads = round(SWELL * self.cut.volume / (PASSES * BUCKET))
        self.volume = self.loads * PASSES * BUCKET
        self.begun = 0
        self.face = self.cut.front(0)[1]
        self.cutting, self.bank = simpy.Resource(self.env), simpy.Resource(self.env)
        for statement, work in ("CUT Cutting PATH Ridge", self.cut), ("EMBANK Bank PATH Valley",
                                                                      self.fill):
            self.trace(statement + " {} SLOPE {} LIFT {} VOLUME {}",
                       work.width, work.slope, work.lift, self.volume)
        self.trace("PUT Ex1 Excavator {} 180", (self.face + STANDOFF, 0, 0))

    def truck(self, name: str) -> Process:
        self.trace("TRUCK {}", name)
        while self.begun < self.loads:
            self.begun += 1
            number = self.begun
            with self.cutting.request() as turn:
                yield turn
                yield from self.fetch_load(name, number)
            yield from self.tip_load(name, number)
            seconds = self.about(34, 38)
            yield self.do(seconds + 6, "COMEBACK {} {}", name, seconds)

    def follow_face(self, number: int) -> Generator[Any, Any, float]:
        """Tracks the excavator to the face, and gives the chainage at which it is to stand."""
        face = self.cut.front((number - 1) / self.loads)[1]
        if face > self.face + 10:
            face += 3  # to take in the thin edge at which a bench starts
            yield self.do(60, 'MARK "Second bench"; STATE Ex1 moving; TRACKTO {} 60',
                          face + STANDOFF)
        elif face != self.face:
            self.trace("TRACKTO {} 12", face + STANDOFF)
        self.face = face
        return face + STANDOFF

    def fetch_load(self, name: str, number: int) -> Process:
        """The cutting has room for one truck, which turns at its mouth and backs in."""
        x = (yield from self.follow_face(number)) + 8
        seconds = round((MOUTH - x) / 4) + self.about(3, 7)
        yield self.do(10 + seconds, "BACKIN {} {} {}", name, x, seconds)
        self.announce(f"loading {number}")
        seconds = self.about(17, 23)
        yield self.do(PASSES * seconds, "LOAD {} {} {} {}", name, PASSES, seconds, BUCKET)
        seconds = round((MOUTH - x) / 7) + 2
        yield self.do(seconds, "HAULOUT {} {} {}", name, x, seconds)
        if number == self.loads:
            self.announce("cut through")

    def tip_load(self, name: str, number: int) -> Process:
        """Trucks change sides at each lift, so that the plant can work the side that they left."""
        lift, front = self.fill.front((number - 0.5) / self.loads)
        lane, x = "Left" if lift % 2 else "Right", max(front + 5, 30)
        with self.bank.request() as turn:
            yield turn
            seconds = round((x - MOUTH) / 6) + 2
            yield self.do(seconds, "DRIVEON {} {} {} {}", name, lane, x, seconds)
            self.announce(f"tipping {number}")
            seconds = round((134 - x) / 6) + 2
            yield self.do(16 + seconds, "TIPAT {} {} {} {}; STAT Placed {}", name, lane, x, seconds,
                          number * PASSES * BUCKET)
        self.announce(f"placed {number}")

    def plant(self, name: str, first_load: int, finishing: int, parking: Point) -> Process:
        """A machine starts once there is room on the fill, and stays on after the last load."""
        yield self.news[f"placed {first_load}"]
        self.trace("STATE {} working; WORK {} Bank 1d", name, name)
        yield self.news[f"placed {self.loads}"]
        yield self.env.timeout(finishing)
        yield self.do(2 * MINUTE, "STOP {}; PARK {} {} {}", name, name, 126, parking)
        self.announce(f"{name} parked")

    def hurry(self, caption: str) -> None:
        self.cut_to(caption, 900, (128, 34, 58), (34, -10, 2))

    def film_loading(self, number: int, caption: str, height: float) -> Process:
        yield self.news[f"loading {number}"]
        x = self.face
        self.cut_to(caption, 3, (x + 30, height + 12, -18), (x + 9, height + 2, 0))
        yield self.glide(40, (x + 16, height + 13, -23), (x + 8, height + 1, 0))

    def film_tipping(self, number: int, caption: str) -> Process:
        yield self.news[f"tipping {number}"]
        x = self.fill.front((number - 0.5) / self.loads)[1]
        self.cut_to(caption, 3, (x + 24, 7, 22), (x - 2, -1, 0))
        yield self.glide(40, (x + 6, 11, 32), (x - 4, -1, 0))

    def film(self) -> Process:
        self.cut_to("A road is to cross this ridge, and the valley beside it", 5,
                    (40, 16, 110), (0, 2, 0))
        yield self.glide(40, (128, 34, 58), (34, -10, 2))
        self.hurry("The ridge comes down in two benches")
        yield from self.film_loading(36, "The excavator works the face of the top bench", 3)
        yield from self.film_tipping(36, "Each load goes into the lift in hand")
        self.hurry("The bank rises in lifts of half a metre")
        yield from self.film_loading(190, "The second bench goes down to formation level", 0)
        yield from self.film_tipping(190, "A dozer, a roller and a grader work beside the trucks")
        self.hurry("What leaves the cut arrives in the bank")
        yield self.news["cut through"]
        self.trace('MARK "Cut through"; PARK Ex1 -112 (-126,0,-12)')
        self.trace('CAPTION "The plant trims and rolls the formation"')
        yield self.news["Roller parked"]
        self.trace('MARK "Surfaced"; SURFACE')
        self.cut_to(f"{self.loads} loads of {PASSES * BUCKET} m³ cut, hauled and placed", 1,
                    (128, 34, 58), (34, -10, 2))
        yield self.glide(8, (20, 22, 36), (-40, -2, 0))
        yield self.glide(8, (-104, 20, 9), (-20, -4, 0))


def main() -> None:
    seed = seed_option(__doc__)
    print("# A road is cut through a ridge, hauled, and built up as an embankment.\n"
          "# Written by road_cut.py.")
    site = Site(seed)
    for number in range(1, TRUCKS + 1):
        site.env.process(site.truck(f"T{number}"))
    site.env.process(site.plant("Dozer", 24, 2 * MINUTE, (136, 0, -16)))
    site.env.process(site.plant("Roller", 60, 30 * MINUTE, (146, 0, -9)))
    site.env.process(site.plant("Grader", 130, 15 * MINUTE, (146, 0, -16)))
    site.run(site.film())


if __name__ == "__main__":
    main()
