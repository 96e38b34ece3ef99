#!/usr/bin/python3
"""Two cranes erect a steel frame, as a SimPy model. With no options it writes steel-frame.vtf.

    cd traces && ./steel_frame.py | siteplay -
    ./steel_frame.py --no-interlock | siteplay check --motion -

Each crane builds its own end of the frame, and both take pieces of the middle bay. An interlock
lets one crane at a time into that bay. Times are seconds from 07:00.
"""
import argparse
import random
from collections.abc import Generator
from itertools import pairwise
from typing import Any, NamedTuple

import simpy

from siteplay import Trace

Process = Generator[Any, Any, None]
Point = tuple[float, float, float]

LINES = {"A": -9, "B": -3, "C": 3, "D": 9}
ROWS = {"1": -3.5, "2": 3.5}
CLEAR_HEIGHT = 16  # at which a hook leaves the frame
SLAB, POUR_LINES = 24, (-2, 2)  # m³, and the z of each pass of the hose


class Crane(NamedTuple):
    name: str
    laydown: Point


class Piece(NamedTuple):
    name: str
    x: float
    z: float


TOWER, CRAWLER = Crane("Tower", (-26, 0, 0)), Crane("Crawler", (25, 0, -3))
BAYS = {a + b: (LINES[a] + LINES[b]) / 2 for a, b in pairwise(LINES)}


def stages() -> list[tuple[str, list[Piece]]]:
    """A stage stands on the one before it."""
    found = []
    for storey, word in (1, "first"), (2, "second"):
        columns = [Piece(f"column-{storey}-{line}{row}", x, z)
                   for line, x in LINES.items() for row, z in ROWS.items()]
        beams = [Piece(f"beam-{storey}-{line}", x, 0) for line, x in LINES.items()]
        beams += [Piece(f"beam-{storey}-{bay}{row}", x, z)
                  for bay, x in BAYS.items() for row, z in ROWS.items()]
        found += [(f"Columns of the {word} storey", columns),
                  (f"Beams of the {word} storey", beams)]
    return [*found, ("The roof deck", [Piece(f"deck-{bay}", x, 0) for bay, x in BAYS.items()])]


class Site:
    def __init__(self, seed: int, interlocked: bool) -> None:
        self.env = simpy.Environment()
        self.trace = Trace(self.env, "INCLUDE common/frame-site.vtf")
        self.random = random.Random(seed)
        self.middle_bay = simpy.Resource(self.env, 1 if interlocked else 2)
        self.erected = 0

    def do(self, seconds: float, statements: str, *values: Any) -> simpy.Event:
        """Writes the statements, and gives the moment at which the work is done."""
        self.trace(statements, *values)
        return self.env.timeout(seconds)

    def erect(self, crane: Crane, piece: Piece) -> Process:
        seconds = round(self.random.triangular(180, 260))
        yield self.do(seconds, "STATE {} lifting; ERECT {} Frame:{} FROM {} {}",
                      crane.name, crane.name, piece.name, crane.laydown, seconds)
        self.erected += 1
        self.trace("STAT Erected {}", self.erected)

    def withdraw(self, crane: Crane, piece: Piece) -> Process:
        yield self.do(15, "STATE {} returning; HOOKTO {} {} 15",
                      crane.name, crane.name, (piece.x, CLEAR_HEIGHT, piece.z))
        yield self.do(30, "HOOKTO {} {} 30",
                      crane.name, (crane.laydown[0], CLEAR_HEIGHT, crane.laydown[2]))

    def work(self, crane: Crane, own: list[Piece], shared: list[Piece]) -> Process:
        for piece in own:
            yield from self.erect(crane, piece)
        while shared:
            piece = shared.pop()
            with self.middle_bay.request() as turn:
                self.trace("STATE {} waiting", crane.name)
                yield turn
                yield from self.erect(crane, piece)
                yield from self.withdraw(crane, piece)
        self.trace("STATE {} waiting", crane.name)

    def build(self, pieces: list[Piece]) -> simpy.Event:
        shared = [piece for piece in pieces if abs(piece.x) <= 3]
        return self.env.all_of([
            self.env.process(self.work(TOWER, [p for p in pieces if p.x < -3], shared)),
            self.env.process(self.work(CRAWLER, [p for p in pieces if p.x > 3], shared))])

    def park(self) -> Process:
        yield self.do(20, "HOOKTO Tower (-6,20,0) 20; HOOKTO Crawler (6,20,0) 20")
        yield self.do(40, "HOOKTO Tower (-30,25,-5) 40; HOOKTO Crawler (27,15,0) 40")
        self.trace("STATE Tower idle; STATE Crawler idle")

    def pour(self) -> Process:
        yield self.do(25, "CREATE Pump Pump; ATTACH Pour Pump:outlet; MOVE Pump Approach 25")
        self.trace('CAPTION "The pump sets its legs and unfolds"; VIEWRATIO 12')
        self.trace("CREATE Mixer Mixer; HORIZORIENT Mixer 180; PLACE Mixer AT (-70,0,14);"
                   "TGTSLIDE Mixer (-12.4,0,14) 60")
        yield self.do(120, 'STATE Pump "setting up"; HOOKTO Pump (-7.5,9.7,-2) 120')
        self.trace("PUT Hoseman Concreter (-6.9,8.4,-2) 180; VERTORIENT Hoseman:right-arm 95")
        self.trace('MARK "The pour"; CAPTION "and pours the roof slab"; VIEWRATIO 100;'
                   "CAMERA (-21,19,31) (-1,5,6) 300; STATE Pump pumping;"
                   "ROTATE Mixer:drum ROLL 72000 1200; POUR Pour {} 1200 INTO Slab", SLAB)
        for direction, z in zip((1, -1), POUR_LINES):
            for x in -4.5, -1.5, 1.5, 4.5, 7.5:
                hose, hoseman = (direction * x, 9.7, z), (direction * (x + 0.6), 8.4, z)
                yield self.do(120, "HOOKTO Pump {} 120; TGTSLIDE Hoseman {} 120;"
                              "TGTROTATE Hoseman HOR {} 20", hose, hoseman, 90 + 90 * direction)
        yield self.do(4, "STATE Pump idle; VIEWRATIO 1; CAPTION {}",
                      f"{self.erected} pieces erected, and {SLAB} m³ poured")

    def shift(self) -> Process:
        self.trace("STAT Erected 0; VIEWRATIO 25; CAMERA (-6,24,80) (0,17,0)")
        for number, (title, pieces) in enumerate(stages()):
            self.trace("MARK {}; CAPTION {}", title, title)
            stage = self.build(pieces)
            if number == 0:
                yield self.do(220, "CAMERA (-5,22,62) (0,14,0) 220")
                self.trace("VIEWRATIO 120")
            yield stage
        self.trace('CAPTION ""; VIEWRATIO 20; CAMERA (-24,15,46) (-1,6,5) 80')
        yield from self.park()
        yield from self.pour()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-interlock", action="store_true",
                        help="let both cranes into the middle bay at once")
    options = parser.parse_args()
    print("# Two cranes erect a steel frame piece by piece, and a pump pours its slab.\n"
          "# Written by steel_frame.py.")
    site = Site(options.seed, not options.no_interlock)
    site.env.run(site.env.process(site.shift()))
    site.trace.tick()


if __name__ == "__main__":
    main()
