#!/usr/bin/python3
"""A working day on one site, as a SimPy model. With no options it writes working-day.vtf.

    cd traces && ./working_day.py --seed 2 | siteplay -

Times are seconds from 07:00.
"""
from collections.abc import Generator
from typing import Any

import simpy

from filming import HOUR, MINUTE, FilmedSite, Process, seed_option

TRUCKS, PASSES, BUCKET = 4, 3, 4.5  # a load is three buckets of 4.5 m³
MIXERS, SKIPS, SKIP = 3, 7, 0.9  # a mixer fills seven skips of 0.9 m³
LOADS = 86  # that the basement holds, which is more than a day's work
FIRST_STAND, LAST_STAND = 13, -14  # the x of the excavator, which backs along the basement
KEPT = 4  # one load in this many is tipped on site, for backfill
STORM, DEMOLITION = 5 * HOUR, 9 * HOUR


class Site(FilmedSite):
    def __init__(self, seed: int) -> None:
        super().__init__("common/day-site.vtf", seed)
        self.excavator, self.haul_road, self.tip, self.return_road = (
            simpy.Resource(self.env) for _ in range(4))
        self.loads = 0
        self.trace("BASEMENT {}", LOADS * PASSES * BUCKET)

    def truck(self, name: str) -> Process:
        self.trace("TRUCK {}; STATE {} waiting", name, name)
        while True:
            number = yield from self.fetch_load(name)
            if number % KEPT == 0:
                yield from self.tip_load(name, number // KEPT)
            else:
                yield self.drive(name, "Exit", 26)
                if self.env.now > DEMOLITION - HOUR:
                    break
                yield from self.cart_away(name)
            with self.return_road.request() as turn:
                yield turn
                yield self.drive(name, "Return", self.about(30, 36))
            yield self.do(8, "JOIN {} Cut 8", name)
            self.trace("STATE {} waiting", name)
        self.trace("DESTROY {}", name)

    def fetch_load(self, name: str) -> Generator[Any, Any, int]:
        with self.excavator.request() as turn:
            yield turn
            x = round(FIRST_STAND + (LAST_STAND - FIRST_STAND) * self.loads / LOADS, 1)
            yield self.do(8, "STATE {} loading; SPOT {} {} 8", name, name, x)
            self.trace("STATE Ex1 loading")
            self.announce("loading")
            for _ in range(PASSES):
                seconds = self.about(18, 26)
                yield self.do(seconds, "DIG Ex1 Basement {} {} VOLUME {}", name, seconds, BUCKET)
            number, self.loads = self.loads, self.loads + 1
            self.trace("STATE Ex1 waiting; STAT Dug {}", self.loads * PASSES * BUCKET)
            with self.haul_road.request() as clear:
                yield clear
                self.trace("STATE {} hauling", name)
                self.announce("hauling")
                seconds = self.about(12, 14)
                yield self.do(seconds, "HAUL {} {} {}", name, x, seconds)
        return number

    def tip_load(self, name: str, number: int) -> Process:
        """The heaps go in rows of five, from the back."""
        way = f"Way{number}"
        with self.tip.request() as turn:
            yield turn
            self.trace("TIPWAY {} {} {}", way, 138 + 4 * (number % 5), -22 + 3 * (number // 5))
            yield self.drive(name, "Turn", 8)
            yield self.drive(name, way, 16, " BACKWARD")
            self.announce("tipping")
            yield self.do(16, "STATE {} tipping; TIP {} 16 HEAP", name, name)
            self.trace("STATE {} returning", name)
            yield self.drive(name, way, 10, " REVERSE")
            yield self.drive(name, "Link", 5)

    def cart_away(self, name: str) -> Process:
        away = self.about(18 * MINUTE, 30 * MINUTE)
        yield self.do(away, "HIDE {}; FILL {} 0; MOVETO {} (420,0,44) {}",
                      name, f"{name}.load", name, away)
        self.trace("SHOW {}; STATE {} returning", name, name)
        yield self.drive(name, "Entry", 26)

    def water_truck(self) -> Process:
        for time in 1 * HOUR, 2 * HOUR + 30 * MINUTE, 4 * HOUR:
            yield self.until(time)
            with self.haul_road.request() as clear:
                yield clear
                yield self.drive("W1", "Standpipe", 8, " BLEND 2")
                self.announce("spraying")
                yield self.do(20, "SETRATE Spray 15000; MOVE W1 Haul 20 FROM 0.384")
                self.trace("SETRATE Spray 0")
            yield self.drive("W1", "Home", 30)

    def pour(self) -> Process:
        yield self.until(2 * HOUR)
        self.trace('MARK "The pour starts"')
        for mixer in range(MIXERS):
            name = f"M{mixer + 1}"
            self.trace("CREATE {} Mixer", name)
            yield self.drive(name, "Delivery", 35)
            yield self.drive(name, "Bay", 20, " BACKWARD")
            self.trace("ROTATE {}:drum ROLL 54000 900; ATTACH Chute {}:outlet", name, name)
            for skip in range(SKIPS):
                yield from self.place_skip(mixer * SKIPS + skip + 1)
            self.trace("STATE Crane waiting; DETACH Chute")
            yield self.drive(name, "Departure", 40)
            yield self.do(self.about(5 * MINUTE, 20 * MINUTE), "DESTROY {}", name)

    def place_skip(self, number: int) -> Process:
        x = 72.5 + 1.5 * (number % 3)
        yield self.do(self.about(40, 70), "STATE Crane loading; POUR Chute {} 20 INTO Skip", SKIP)
        self.announce(f"skip {number}")
        yield self.do(24, "STATE Crane hauling; SWINGOUT {}", x)
        yield self.do(self.about(14, 20), "STATE Crane pouring; DISCHARGE {} 12", SKIP)
        yield self.do(24, "STATE Crane returning; SWINGBACK {}; STAT Poured {}", x,
                      round(number * SKIP, 1))

    def storm(self) -> Process:
        yield self.until(STORM)
        self.trace('MARK "Rain stops work"; RAIN 12; WIND (2,0,-1)')
        with self.excavator.request() as turn:
            yield turn
            self.announce("rain")
            yield self.do(70 * MINUTE, 'STATE Ex1 "stood down"; RAIN 60')
            yield self.do(5 * MINUTE, "RAIN 0; WIND (0.4,0,-1.2)")
            self.announce("pumping")
            yield self.do(25 * MINUTE, "DRAIN Sump 0.02; SETRATE Discharge 1500")
            self.trace('DRAIN Sump 0; SETRATE Discharge 0; MARK "Work resumes"; STATE Ex1 waiting')

    def demolition(self) -> Process:
        yield self.until(DEMOLITION - 10 * MINUTE)
        self.trace('STATE Ex1 "stood down"; DESTROY Banksman; DESTROY Ganger; DESTROY Finisher')
        yield self.until(DEMOLITION)
        self.trace('MARK "Implosion"; DEMOLISH Flats 8 PIECES 900')


class Director:
    def __init__(self, site: Site) -> None:
        self.site = site

    def hurry(self, caption: str = "", ratio: float = 900) -> None:
        self.site.cut_to(caption, ratio, (186, 30, 34), (84, 0, -16))

    def follow_a_truck(self, caption: str) -> Process:
        self.site.cut_to(caption, 1.5, (34, 5, 25), (14, 2, 7))
        yield self.site.glide(11, (80, 6, 27), (92, 2, 7))

    def film(self) -> Process:
        site, news = self.site, self.site.news
        site.cut_to("07:00. Four trucks, one excavator, and a basement to dig", 2,
                    (-6, 26, 72), (-14, 8, -15))
        yield site.glide(12, (32, 13, 8), (12, 0, -3))
        yield site.do(24, 'CAPTION "Three buckets fill a truck"; VIEWRATIO 3')
        yield news["hauling"]
        yield from self.follow_a_truck("The haul road is dry")
        site.cut_to("One load in four is kept for backfill", 6, (170, 10, 8), (143, 1, -4))
        yield news["tipping"]
        site.trace("VIEWRATIO 2.5")
        yield site.glide(18, (153, 6, -24), (138, 2, -22))
        self.hurry("The rest is carted away")

        yield news["spraying"]
        site.cut_to("The water truck damps down the road", 2, (24, 4, 22), (36, 1.5, 7))
        yield site.glide(18, (88, 5, 22), (106, 1.5, 7))
        self.hurry(ratio=300)
        yield news["hauling"]
        yield from self.follow_a_truck("and the next truck raises little dust")
        self.hurry("Concrete arrives for the pile cap")

        yield news[f"skip {2 * SKIPS + 2}"]
        site.cut_to("The crane places it, bucket by bucket", 4, (74, 9, 4), (63, 4, -19))
        yield site.glide(24, (80, 6.5, -10), (73, 1.8, -19))
        yield site.do(14, 'CAPTION "The level follows from what is poured"; VIEWRATIO 2')
        self.hurry("The basement opens up, and the tip grows", 1200)

        yield news["rain"]
        site.cut_to("Noon. A storm stops the work", 1, (22, 14, 8), (5, -1, -8))
        yield site.env.timeout(4)
        site.trace('CAPTION "and floods the dig"; VIEWRATIO 600')
        yield site.glide(70 * MINUTE, (27, 12, -16), (6, -2, -8))
        yield news["pumping"]
        yield site.do(25 * MINUTE, 'CAPTION "A pump draws it down"; VIEWRATIO 300')
        self.hurry("Work resumes, 100 minutes behind", 1200)

        yield site.until(DEMOLITION - 3)
        site.cut_to("16:00. The site stands down, and the old flats go", 1,
                    (-24, 8, 24), (-60, 15, -52))
        yield site.glide(16, (-44, 10, 34), (-60, 11, -52))
        site.trace('CAPTION ""; VIEWRATIO 3')
        yield site.glide(24, (-140, 34, -8), (-45, 4, -42))
        dug = site.loads * PASSES * BUCKET
        yield site.do(4, "VIEWRATIO 1; CAPTION {}", f"One day: {dug:,.0f} m³ dug, "
                      f"{MIXERS * SKIPS * SKIP:.1f} m³ poured, and ten storeys down")


def main() -> None:
    seed = seed_option(__doc__)
    print("# A working day: digging, hauling, dust, a crane pour, a storm and a demolition.\n"
          "# Written by working_day.py.")
    site = Site(seed)
    site.trace('STAT Dug 0 UNIT "m³"; STAT Poured 0 UNIT "m³"')
    for number in range(1, TRUCKS + 1):
        site.env.process(site.truck(f"T{number}"))
    for work in site.water_truck, site.pour, site.storm, site.demolition:
        site.env.process(work())
    site.run(Director(site).film())


if __name__ == "__main__":
    main()
