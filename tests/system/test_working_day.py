"""The flagship demo is what its model writes, and its site does what its captions say."""
import re
import subprocess
import sys

from harness import ROOT, Case, needs_simpy

DAY = ROOT / "traces/working-day.vtf"


def model(*options):
    return subprocess.check_output([sys.executable, "-B", DAY.with_name("working_day.py"),
                                    *options], text=True)


class WorkingDay(Case):
    def after(self, caption, *delays):
        before = DAY.read_text().split(caption)[0]
        time = float(re.findall(r"^TIME (\S+);", before, re.M)[-1])
        return self.states(DAY, *(word for delay in delays for word in ("--at", time + delay)))

    @needs_simpy
    def test_it_is_what_the_model_writes(self):
        self.assertTrue(model() == DAY.read_text(), "run working_day.py > working-day.vtf")

    @needs_simpy
    def test_other_days_move_soundly(self):
        (self.folder / "common").symlink_to(DAY.with_name("common"))
        for seed in "123":
            done = self.siteplay("check", "--motion", "-", stdin=model("--seed", seed))
            self.assertEqual(done.stderr, "")

    def test_the_water_truck_lays_the_dust(self):
        dry, wet = (sum(each["live"] for name, each in self.after(caption, 11)[0]["fluids"].items()
                        if name.endswith(".dust"))
                    for caption in ("The haul road is dry", "raises little dust"))
        self.assertLess(wet, 0.6 * dry)

    def test_the_pump_empties_what_the_storm_left(self):
        full, empty = (state["containers"]["Sump"]["volume"]
                       for state in self.after("A pump draws it down", 0, 1500))
        self.assertGreater(full, 15 * 6.5 * 0.06)  # an hour's rain on half of the floor alone
        self.assertLess(empty, 0.02 * full)

    def test_the_basement_starts_undug_and_gives_every_bucket(self):
        start, end = self.states(DAY, "--at", 0, "--at", 32400)
        self.assertEqual(start["earthworks"]["Basement"]["done"], 0)
        self.assertAlmostEqual(end["earthworks"]["Basement"]["done"],
                               4.5 * DAY.read_text().count("DIG Ex1 Basement"), delta=1e-6)

    def test_the_day_adds_up(self):
        end, = self.after("One day", 0)
        self.assertAlmostEqual(end["containers"]["PileCap"]["volume"], 3 * 7 * 0.9, delta=0.001)
        self.assertAlmostEqual(end["heaps"]["volume"], 13.5 * DAY.read_text().count(" HEAP"),
                               delta=0.1)
        self.assertLess(end["demolitions"]["Flats"]["top"], 32 / 3)
