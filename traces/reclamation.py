#!/usr/bin/python3
"""A dredger and barges reclaim land from the sea. With no options it writes reclamation.vtf.

    cd traces && ./reclamation.py --seed 2 | siteplay -

The dredger deepens a channel, and pumps the sand into a barge that lies alongside. Each barge
then moors off the new land, and sprays its load ashore. The sea is at height 0.
"""
import simpy

from filming import MINUTE, FilmedSite, Process, seed_option

BARGES, LOADS, LOAD = 3, 48, 150  # a load is 150 m³
CHANNEL = (122, 64)  # the x at which the dredger starts, and ends
SHORE, HEAD = -43, 6  # the z at which the sand first lands, and last


class Site(FilmedSite):
    def __init__(self, seed: int) -> None:
        super().__init__("common/harbour-site.vtf", seed)
        self.trace("PLAN {}; DREDGER {}", LOADS * LOAD, CHANNEL[0])
        self.dredger, self.berth = simpy.Resource(self.env), simpy.Resource(self.env)
        self.begun = 0

    @staticmethod
    def between(start: float, end: float, loads: float) -> float:
        return round(start + (end - start) * loads / LOADS, 1)

    def landing(self, number: int) -> float:
        """The first loads all land at the shore, to fill the corners there."""
        return max(SHORE, self.between(SHORE - 12, HEAD, number))

    def barge(self, name: str) -> Process:
        self.trace("BARGE {}", name)
        while self.begun < LOADS:
            self.begun += 1
            number = self.begun
            with self.dredger.request() as turn:
                yield turn
                yield from self.fetch_load(name, number)
            with self.berth.request() as turn:
                yield turn
                yield from self.discharge(name, number)
            seconds = self.about(5 * MINUTE, 7 * MINUTE)
            yield self.do(seconds + MINUTE, "SAILBACK {} {}", name, seconds)

    def fetch_load(self, name: str, number: int) -> Process:
        x = self.between(*CHANNEL, number)
        yield self.do(2 * MINUTE, "COMEALONGSIDE {} {} {}", name, x, 2 * MINUTE)
        self.announce(f"dredging {number}")
        seconds = self.about(12 * MINUTE, 17 * MINUTE)
        yield self.do(seconds + 10, "DREDGE {} {} {}", name, LOAD, seconds)
        yield self.do(3 * MINUTE, "CASTOFF {} {} {}", name, x, 3 * MINUTE)
        self.trace("STATE {} waiting", name)

    def discharge(self, name: str, number: int) -> Process:
        z = self.landing(number)
        yield self.do(3 * MINUTE, "MOOR {} {} {} {}", name, f"In{number}", z, 3 * MINUTE)
        self.announce(f"spraying {number}")
        seconds = self.about(8 * MINUTE, 12 * MINUTE)
        yield self.do(seconds + 10, "SPRAY {} {} {}", name, LOAD, seconds)
        yield self.do(2 * MINUTE, "STAT Reclaimed {}; UNMOOR {} {} {} {}", number * LOAD, name,
                      f"Out{number}", z, 2 * MINUTE)
        self.announce(f"placed {number}")

    def dozer(self) -> Process:
        yield self.news["placed 9"]
        self.trace('MARK "Dry land"; STATE Dozer working; WORK Dozer Land 1d')
        yield self.news[f"placed {LOADS}"]
        yield self.env.timeout(20 * MINUTE)
        self.trace("STOP Dozer; STATE Dozer waiting")
        self.announce("finished")

    def hurry(self, caption: str) -> None:
        self.cut_to(caption, 1200, (-112, 38, 26), (0, -10, -3))

    def film_spraying(self, number: int, caption: str) -> Process:
        yield self.news[f"spraying {number}"]
        yield self.env.timeout(MINUTE)
        z = self.landing(number)
        self.cut_to(caption, 2, (10, 12, z + 62), (-14, 3, z))
        yield self.glide(24, (-36, 17, z + 62), (-12, 2, z))

    def film(self) -> Process:
        self.cut_to("A new quay is to be won from the sea", 20, (-40, 22, 150), (50, 0, 20))
        yield self.glide(150, (-112, 38, 26), (0, -10, -3))
        x = CHANNEL[0]
        self.cut_to("The dredger cuts a channel, and pumps the sand into a barge", 3,
                    (x + 8, 13, 92), (x, 3, 55))
        yield self.glide(40, (x - 30, 13, 76), (x, 3, 55))
        self.cut_to("The barge settles as it fills", 100, (x - 30, 14, 32), (x, 2, 55))
        yield self.env.timeout(10 * MINUTE)
        self.hurry("")
        yield from self.film_spraying(6, "The barge sprays its load towards the shore")
        self.hurry("The land grows out from the beach")
        yield from self.film_spraying(34, "A dozer levels the sand behind the front")
        self.hurry("What leaves the channel arrives in the quay")
        yield self.news["finished"]
        self.cut_to(f"{LOADS * LOAD:,} m³ dredged and placed, in {LOADS} barge loads", 1,
                    (-112, 38, 26), (0, -10, -3))
        yield self.glide(12, (14, 20, 58), (-30, -2, -16))


def main() -> None:
    seed = seed_option(__doc__)
    print("# A cutter dredger and three barges reclaim land from the sea.\n"
          "# Written by reclamation.py.")
    site = Site(seed)
    for number in range(1, BARGES + 1):
        site.env.process(site.barge(f"B{number}"))
    site.env.process(site.dozer())
    site.run(site.film())


if __name__ == "__main__":
    main()
