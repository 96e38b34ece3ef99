"""Rain counts on the site alone, and water that reaches a survey's edge leaves."""
import math

from harness import Case
from PIL import Image

SEALED = "SOIL PERMEABILITY 0; EVAPORATION 0;"
STORM = "RAIN 50; TIME 2h; RAIN 0; TIME 4h;"  # 100 mm


class Rain(Case):
    def survey(self, side, grey, mode="I"):
        """Writes an image whose pixels are `grey` of x and z, which run from -100 to 100."""
        places = [200 * i / (side - 1) - 100 for i in range(side)]
        image = Image.new(mode, (side, side))
        image.putdata([grey(x, z) for z in places for x in places])
        image.save(self.folder / "h.png")

    def water(self, ground, events=STORM):
        self.write("t.vtf", f"TIME 0; {SEALED} {ground}; {events}")
        water = self.states("t.vtf", "--at", "4h")[0]["water"]
        self.assertAlmostEqual(sum(water[key] for key in ("standing", "flowing", "soaked", "lost")),
                               water["poured"], delta=1e-6 * water["poured"])
        return water

    def assert_sheds(self, ground, volume, within=1e-6):
        water = self.water(ground)
        self.assertAlmostEqual(water["rained"], volume, delta=within, msg=ground)
        self.assertAlmostEqual(water["runoff"], water["rained"], delta=0.01, msg=ground)

    def test_an_even_slope_sheds_all_its_rain_whatever_lies_round_it(self):
        self.survey(101, lambda x, z: round(200 * (x + 100) + 100 * (z + 100)))
        for options in ("", "LEVEL 30", "LEVEL -30", "CELL 0.23", "CELL 0.13 LEVEL 30"):
            self.assert_sheds(f"TERRAIN h.png SIZE (200,10,200) {options}", 4000)

    def test_a_survey_need_not_be_a_rectangle(self):
        self.survey(101, lambda x, z: (round(x + 100), 0 if x > 0 and z > 0 else 255), "LA")
        self.assert_sheds("TERRAIN h.png SIZE (200,10,200) LEVEL 20", 3000, 0.3)
        self.write("ramp.obj", "v 0 0 0\nv 100 10 0\nv 100 10 50\nv 0 0 50\nf 1 3 2\nf 1 4 3\n")
        self.assert_sheds("TERRAIN ramp.obj TURN 30", 500, 3)

    def test_a_hole_in_a_survey_is_part_of_it(self):
        self.survey(101, lambda x, z: (round(x + 100), 255 * (math.hypot(x, z) > 9)), "LA")
        self.assert_sheds("TERRAIN h.png SIZE (200,10,200)", 4000)

    def test_a_bowl_keeps_all_its_rain(self):
        self.survey(21, lambda x, z: round(3 * (x * x + z * z)))
        for options in ("", "CELL 0.23"):
            water = self.water(f"TERRAIN h.png SIZE (200,40,200) {options}")
            self.assertAlmostEqual(water["standing"], 4000, delta=4)

    def test_the_terraces_of_eight_bits_drain_inwards(self):
        self.survey(101, lambda x, z: int(max(abs(x), abs(z)) // 12), "L")
        water = self.water("TERRAIN h.png SIZE (200,255,200) LEVEL 0")
        self.assertGreater(water["standing"], 0.1 * 196 ** 2)

    def test_a_hollow_at_the_edge_fills_to_the_edge(self):
        self.survey(101, lambda x, z: round(100 * (max(abs(x - 90), abs(z)))))
        for options in ("LEVEL 30", "LEVEL -30", "CELL 0.23 LEVEL 30", "CELL 0.13 LEVEL -30"):
            pond, = self.water(f"TERRAIN h.png SIZE (200,65.535,200) {options}")["ponds"]
            self.assertAlmostEqual(pond["level"], 1, delta=0.001, msg=options)
            self.assertAlmostEqual(pond["volume"], 400 / 3, delta=2, msg=options)

    def test_a_cut_keeps_the_area_of_the_survey(self):
        self.survey(101, lambda x, z: round(300 * (x + 100)))
        for cut in ("EXCAVATE DISC (0,3,0) 5", "PATH P (0,3,-40) (0,6,40); TERRAIN FROMPATHS"):
            water = self.water(f"TERRAIN h.png SIZE (200,10,200); {cut}")
            self.assertAlmostEqual(water["rained"], 4000, delta=1e-6)

    def test_pits_in_level_ground_catch_what_falls_inside_their_rims(self):
        water = self.water("EXCAVATE DISC (0,-2,0) 8 SLOPE 45; EXCAVATE DISC (60,-4,9) 1 SLOPE 45")
        for key in ("rained", "standing"):
            self.assertAlmostEqual(water[key], 0.1 * math.pi * (10 ** 2 + 5 ** 2), delta=0.2)

    def test_a_pit_in_the_apron_holds_water(self):
        water = self.water("TERRAIN box SIZE (200,1,200) LEVEL 1.001 CELL 2;"
                           "EXCAVATE DISC (110,-1,0) 3 SLOPE 45 CELL 0.25")
        caught_within = math.sqrt(water["standing"] / 0.1 / math.pi)
        self.assertAlmostEqual(caught_within, 5, delta=0.25)  # the rim, to within a cell

    def test_hose_water_leaves_at_the_edge(self):
        self.survey(101, lambda x, z: round(300 * (x + 100)))
        hose = "FUZZYOBJECT F; PLACE F AT (-80,4,0); DEPOSIT F WATER; POUR F 20 100; TIME 4h;"
        for options in ("", "LEVEL 0", "LEVEL -9"):
            water = self.water(f"TERRAIN h.png SIZE (200,10,200) {options}", hose)
            self.assertAlmostEqual(water["runoff"], 20, delta=0.1)
