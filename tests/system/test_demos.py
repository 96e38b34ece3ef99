"""The demos read cleanly, move soundly, and their materials go where their captions say."""
import json
import math
import shutil

from harness import ROOT, Case

FOLDER = ROOT / "traces"
RELEASED = ROOT / "tests/system/released/demos-588a331.tar.gz"  # every .vtf of that commit's traces


class Demos(Case):
    def at(self, demo, *times):
        return self.states(FOLDER / f"{demo}.vtf", *(w for t in times for w in ("--at", t)))

    def bounds(self, demo, time, fluid):
        fluid = self.at(demo, time)[0]["fluids"][fluid]
        self.assertGreater(fluid["live"], 100)
        return fluid["bounds"]

    def test_check_motion_is_silent_on_each(self):
        for demo in FOLDER.glob("*.vtf"):
            with self.subTest(demo.stem):
                self.assertEqual(self.siteplay("check", demo, "--motion").stderr, "")

    def test_the_demos_of_the_first_release_play_unedited(self):
        shutil.unpack_archive(RELEASED, self.folder)
        shutil.copy(FOLDER / "common/hills.png", self.folder / "common")
        demos = list(self.folder.glob("*.vtf"))
        self.assertEqual(len(demos), 17)
        for demo in demos:
            with self.subTest(demo.stem):
                report = json.loads(self.siteplay("check", demo, "--motion", "--json").stdout)
                # That working day hoists its bucket through the mixer's chute.
                self.assertEqual({(found["code"], found["objects"][0])
                                  for found in report["diagnostics"]},
                                 {("passes-through", "Bucket")} if "day" in demo.stem else set())
                self.assertTrue(self.states(demo, "--at", 4)[0]["objects"])

    def test_dust_grows_with_speed_and_soil_and_is_laid_by_water(self):
        usual, fast, thin, dense, _, damp = (state["fluids"]["Dust"]["live"]
                                             for state in self.at("dust", *range(20, 240, 40)))
        self.assertAlmostEqual(fast / usual, 2, delta=0.2)
        self.assertTrue(4 * damp < usual < dense and 2 * thin < dense)

    def test_the_banksman_stands_clear_of_a_tipping_truck_that_might_fall_over(self):
        objects = self.at("dumping", 68)[0]["objects"]
        self.assertGreater(objects["T1:bed"]["pitch"], 40)
        truck, banksman = (objects[name]["position"] for name in ("T1", "Banksman"))
        self.assertGreater(math.dist(truck, banksman), 10)

    def test_the_spray_stays_on_the_road(self):
        low, high = self.bounds("water-truck", 20, "Spray")
        self.assertGreaterEqual(low[1], 0)
        self.assertLess(max(-low[2], high[2]), 4.5)

    def test_the_discharge_clears_the_barge_and_lands_where_it_splashes(self):
        low, high = self.bounds("dewatering", 20, "Stream")
        splash = self.at("dewatering", 20)[0]["objects"]["Splash"]["position"]
        self.assertTrue(low[2] < splash[2] < high[2])
        self.assertAlmostEqual(low[1], 0.1, delta=0.05)

    def test_shotcrete_reaches_the_face_and_goes_no_further(self):
        self.assertAlmostEqual(self.bounds("shotcrete", 10, "Jet")[0][2], 0.08, delta=0.05)

    def test_nothing_moves_while_rained_off(self):
        stopped, later, resumed = self.at("rain-delay", 40, "20min", 2743)
        for name in "T2", "Ex1:bucket":
            self.assertEqual(stopped["objects"][name]["position"],
                             later["objects"][name]["position"])
            self.assertNotEqual(later["objects"][name]["position"],
                                resumed["objects"][name]["position"])
        self.assertGreater(later["fluids"]["Rain"]["live"], 0)
        self.assertEqual(resumed["objects"]["Ex1"]["timeInState"]["rained off"], 45 * 60)
