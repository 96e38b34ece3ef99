"""The steel-frame demo is what its model writes, builds the frame, and needs its interlock."""
import json
import subprocess
import sys

from harness import ROOT, Case, needs_simpy

DEMO = ROOT / "traces/steel-frame.vtf"


def model(*options):
    return subprocess.check_output([sys.executable, "-B", DEMO.with_name("steel_frame.py"),
                                    *options], text=True)


class SteelFrame(Case):
    @needs_simpy
    def test_it_is_what_the_model_writes(self):
        self.assertTrue(model() == DEMO.read_text(), "run steel_frame.py > steel-frame.vtf")

    @needs_simpy
    def test_with_no_interlock_the_second_beam_into_the_middle_bay_hits_the_first(self):
        (self.folder / "common").symlink_to(DEMO.with_name("common"))
        text = model("--no-interlock")
        trace = self.write("t.vtf", text)
        clash = json.loads(self.siteplay("check", "--motion", "--json", trace).stdout)
        clash = clash["diagnostics"][0]
        first, second = (text[:text.index(f'Frame:"beam-2-{line}"')].count("\n") + 1
                         for line in "CB")
        self.assertEqual((clash["code"], clash["line"]), ("clearance", max(first, second)))
        self.assertIn("'Frame:beam-2-B'", clash["message"])
        # Both beams are 0.24 m wide and lie along Z, so they touch when that far apart in X.
        state, = self.states(trace, "--at", clash["time"])
        a, b = (state["objects"][f"Frame:beam-2-{line}"]["position"] for line in "CB")
        self.assertAlmostEqual(abs(a[0] - b[0]), 0.24, delta=0.03)
        self.assertLess(abs(a[1] - b[1]), 0.5)

    def test_every_piece_ends_in_its_place_under_the_slab(self):
        end = [line for line in DEMO.read_text().splitlines() if line.startswith("TIME")][-1]
        state, = self.states(DEMO, "--at", end[len("TIME "):-1])
        pieces = {name: part for name, part in state["objects"].items()
                  if name.startswith("Frame:")}
        self.assertEqual(sum(part["visible"] for part in pieces.values()), 2 * (8 + 10) + 3)
        for got, wanted in zip(pieces["Frame:column-2-C1"]["position"], (3, 4.3, -3.5)):
            self.assertAlmostEqual(got, wanted, delta=0.001)
        self.assertAlmostEqual(state["containers"]["Slab"]["volume"], 24, delta=0.01)
