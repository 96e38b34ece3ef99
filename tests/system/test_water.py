"""Water as `state` reports it, and the demos that show it."""
import math

from harness import ROOT, Case

FOLDER = ROOT / "traces"


class Water(Case):
    def at(self, demo, *times):
        return self.states(FOLDER / f"{demo}.vtf", *(w for t in times for w in ("--at", t)))

    def test_state_is_in_the_units_of_the_trace(self):
        self.write("pit.vtf", "UNITS LENGTH ft; UP Z; SOIL PERMEABILITY 0; EVAPORATION 0;"
                   "EXCAVATE DISC (10,20,-6) 0 SLOPE 45; CONTAINER Pit POND (10,20,0);"
                   "FILL Pit 28.274;")
        state = self.states("pit.vtf", "--at", 1)[0]
        pond, = state["water"]["ponds"]
        self.assertAlmostEqual(state["water"]["standing"], 28.274)
        self.assertAlmostEqual(state["containers"]["Pit"]["level"], pond["depth"])
        self.assertAlmostEqual(pond["level"], -3, delta=0.02)
        self.assertAlmostEqual(pond["area"], 28.274, delta=1)
        self.assertLess(math.dist(pond["bottom"], [10, 20, -6]), 0.1)  # within a cell

    def test_a_trace_with_no_water_reports_none(self):
        self.write("dry.vtf", "TIME 0; TIME 5; RAIN 1;")
        before, after = self.states("dry.vtf", "--at", 4, "--at", 5)
        self.assertNotIn("water", before)
        self.assertIn("water", after)

    def test_the_storm_floods_the_excavation_and_the_pump_empties_it(self):
        self.assertEqual(self.siteplay("check", FOLDER / "storm.vtf", "--motion").stderr, "")
        flooded, cleared = self.at("storm", "75min", "121min")
        self.assertGreater(flooded["containers"]["Sump"]["level"], 1.5)
        self.assertTrue(flooded["water"]["objects"]["Drum"]["afloat"])
        self.assertLess(cleared["containers"]["Sump"]["volume"], 2)
        self.assertFalse(cleared["water"]["objects"]["Drum"]["afloat"])
        _, height, z = cleared["objects"]["Drum"]["position"]
        floor_or_ramp = -2.6 + max(-3 - z, 0) * 3.5 / 19
        self.assertAlmostEqual(height, floor_or_ramp, delta=0.15)

    def test_the_water_truck_lays_the_dust_until_the_road_dries(self):
        wet, dry = self.at("water-truck", 40, 3609)
        self.assertAlmostEqual(wet["water"]["poured"], 0.9, delta=0.001)
        self.assertLess(5 * wet["fluids"]["T2.dust"]["live"], dry["fluids"]["T3.dust"]["live"])

    def test_the_caisson_is_pumped_down_to_the_depths_that_it_reports(self):
        for state in self.at("dewatering", 0, 21, 39):
            self.assertAlmostEqual(state["containers"]["Inside"]["level"],
                                   state["stats"]["Depth inside"], delta=0.01)
