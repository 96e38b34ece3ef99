"""Containers and heaps as `state`, the demos, the pictures and the window show them."""
import math

from desktop import DesktopCase
from harness import ROOT, Case, difference

TRACES = ROOT / "traces"
TANK = """CONTAINER Tank BOX (-2,0,-2) (2,3,2) MATERIAL DIRT; CAMERA (0,6,14) (0,1,0);
TIME 0; FILL Tank 40 10;"""


class Demos(Case):
    def at(self, demo, *times):
        return self.states(TRACES / f"{demo}.vtf", *(w for t in times for w in ("--at", t)))

    def test_the_slab_rises_by_what_the_bucket_loses(self):
        for bucket, state in enumerate(self.at("concrete-pour", *range(22, 182, 36))):
            slab, skip = (state["containers"][name] for name in ("Slab", "Skip"))
            self.assertAlmostEqual(skip["volume"], 0.6 * 3 / 6.7)
            in_the_air = 0.6 * (bucket + 1) - skip["volume"] - slab["volume"]
            self.assertTrue(0.02 < in_the_air < 0.05, in_the_air)
            low, high = state["fluids"]["Pour"]["bounds"]
            self.assertAlmostEqual(low[1], 0.03 + slab["level"], delta=0.02)
            self.assertLess(max(-low[0], high[0], -low[2] + 1, high[2] + 1), 2.5)
        self.assertAlmostEqual(self.at("concrete-pour", 182)[0]["containers"]["Slab"]["level"], 0.2)

    def test_the_trench_gains_all_that_is_pumped(self):
        panel = self.at("slurry", 48)[0]["containers"]["Panel"]
        self.assertAlmostEqual(panel["volume"], 3.8 + 30 * 0.2)
        self.assertEqual(panel["overflowed"], 0)

    def test_what_the_trucks_carry_ends_on_the_tip(self):
        loaded, end = self.at("dumping", 44, 88)
        self.assertAlmostEqual(loaded["containers"]["T1.load"]["volume"], 13.5)
        self.assertAlmostEqual(end["containers"]["T1.load"]["volume"], 0)
        self.assertAlmostEqual(end["heaps"]["volume"], 27)

    def test_the_stockpile_is_a_cone_until_the_stacker_slews(self):
        self.assertEqual(self.siteplay("check", TRACES / "stockpile.vtf", "--motion").stderr, "")
        cone, end = self.at("stockpile", 2700, 8708)
        height = (3 * 540 * math.tan(math.radians(33)) ** 2 / math.pi) ** (1 / 3)
        self.assertAlmostEqual(cone["heaps"]["top"], height, delta=0.15)
        self.assertAlmostEqual(end["heaps"]["volume"], 1740 + 5 * 14)


class Output(Case):
    def test_state_speaks_the_units_of_the_trace(self):
        trace = self.write("feet.vtf", """UNITS LENGTH ft; UP Z;
            CONTAINER A BOX (0,0,0) (10,4,2); CONTAINER B CYLINDER (20,0,0) (20,0,5) 1;
            FILL A 50; DRAIN A 2;""")
        containers = self.states(trace, "--at", 5, "--only", "A")[0]["containers"]
        self.assertEqual(list(containers), ["A"])
        for key, value in ("volume", 40), ("level", 1), ("capacity", 80), ("overflowed", 0):
            self.assertAlmostEqual(containers["A"][key], value)

    def test_more_contents_fill_more_of_the_picture(self):
        trace = self.write("tank.vtf", TANK)
        empty, half, full = (self.still(trace, at, "--quality", "low") for at in (0, 5, 10))
        self.assertTrue(0.5 < difference(empty, half) < 0.8 * difference(empty, full))


class Inspector(DesktopCase):
    def test_a_container_is_found_by_its_name(self):
        window = self.play(self.write("tank.vtf", TANK), "--paused", "--at", 5)
        window.expect("paused")
        window.enter("/tank")
        window.expect(r"\| Tank \|")
