"""The road-cut and reclamation demos are what their models write, and their volumes add up."""
import itertools
import math
import re
import subprocess
import sys

from harness import ROOT, Case, needs_simpy


class EitherDemo:
    def setUp(self):
        super().setUp()
        self.trace = ROOT / "traces" / f"{self.name}.vtf"
        self.text = self.trace.read_text()

    def model(self, *options):
        script = self.trace.with_name(self.name.replace("-", "_") + ".py")
        return subprocess.check_output([sys.executable, "-B", script, *options], text=True)

    def throughout(self, count):
        end = float(re.findall(r"^TIME (\S+);", self.text, re.M)[-1])
        times = (end * i / count for i in range(count + 1))
        return self.states(self.trace, *(word for time in times for word in ("--at", time)))

    def assert_balance(self, states, cut, bank, volume):
        for material in (state["material"] for state in states if "material" in state):
            self.assertAlmostEqual(material["dug"], sum(
                material[key] for key in ("held", "airborne", "placed")), delta=1e-6)
            self.assertAlmostEqual(material["supplied"] + material["removed"], 0, delta=1e-6)
        for name in cut, bank:
            self.assertEqual(states[0]["earthworks"][name]["done"], 0)
            self.assertAlmostEqual(states[-1]["earthworks"][name]["planned"], volume, delta=1e-6)
            self.assertAlmostEqual(states[-1]["earthworks"][name]["done"], volume, delta=1e-6)

    @needs_simpy
    def test_it_is_what_the_model_writes(self):
        self.assertTrue(self.model() == self.text, f"run the model into {self.trace.name}")

    @needs_simpy
    def test_another_day_moves_soundly(self):
        (self.folder / "common").symlink_to(self.trace.with_name("common"))
        done = self.siteplay("check", "--motion", "-", stdin=self.model("--seed", "2"))
        self.assertEqual(done.stderr, "")


class RoadCut(EitherDemo, Case):
    name = "road-cut"

    def test_the_cut_becomes_the_bank_and_the_plant_keeps_out_of_the_trucks_way(self):
        states = self.throughout(200)
        self.assert_balance(states, "Cutting", "Bank", 13.5 * self.text.count("TIPAT"))
        gaps = [math.dist(*(state["objects"][name]["position"] for name in pair))
                for pair in itertools.product(("Dozer", "Roller", "Grader"), ("T1", "T2", "T3"))
                for state in states]
        self.assertLessEqual(sum(gap < 3 for gap in gaps), 2)


class Reclamation(EitherDemo, Case):
    name = "reclamation"

    def test_the_channel_becomes_land_and_a_barge_settles_with_its_load(self):
        states = self.throughout(20)
        self.assert_balance(states, "Channel", "Land", 150 * self.text.count("SPRAY"))
        self.assertAlmostEqual(states[-1]["objects"]["Dozer"]["position"][1], 1.2, delta=0.1)
        for state in states:
            self.assertAlmostEqual(state["objects"]["Dredger"]["position"][1], -1.2, delta=0.01)
            sinking = 1.6 * state["containers"]["B1.hold"]["volume"] / (30 * 9)
            self.assertAlmostEqual(state["objects"]["B1"]["position"][1], -0.5 - sinking,
                                   delta=0.01 + 0.15 * sinking)
