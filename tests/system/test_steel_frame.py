"""The steel-frame demo is what its model writes, and builds the whole frame."""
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

    def test_every_piece_ends_in_its_place_under_the_slab(self):
        end = [line for line in DEMO.read_text().splitlines() if line.startswith("TIME")][-1]
        state, = self.states(DEMO, "--at", end[len("TIME "):-1])
        pieces = {name: part for name, part in state["objects"].items()
                  if name.startswith("Frame:")}
        self.assertEqual(sum(part["visible"] for part in pieces.values()), 2 * (8 + 10) + 3)
        for got, wanted in zip(pieces["Frame:column-2-C1"]["position"], (3, 4.3, -3.5)):
            self.assertAlmostEqual(got, wanted, delta=0.001)
        self.assertAlmostEqual(state["containers"]["Slab"]["volume"], 24, delta=0.01)
