"""The demos of paste do what their captions say."""
from harness import ROOT, Case

COILING = ROOT / "traces/coiling.vtf"
WALL = ROOT / "traces/printed-wall.vtf"


class PasteDemos(Case):
    def test_check_motion_is_silent_on_each(self):
        for demo in COILING, WALL:
            self.assertEqual(self.siteplay("check", demo, "--motion").stderr, "")

    def test_the_spheres_are_the_surface_s_own_900_masses(self):
        fluids = self.states(COILING, "--at", 60, "--particles")[0]["fluids"]
        left, right = fluids["Surface"]["particles"], fluids["Spheres"]["particles"]
        self.assertEqual((len(left), len(right)), (900, 900))
        for one, other in zip(left, right):
            self.assertAlmostEqual(one["position"][0] + 0.7, other["position"][0])
            self.assertEqual(one["position"][1:], other["position"][1:])
            self.assertEqual(one["velocity"], [0, 0, 0])

    def test_each_layer_of_the_wall_lies_on_the_last_and_leaves_the_doorway(self):
        fluid = self.states(WALL, "--at", 26.9, "--particles")[0]["fluids"]["Concrete"]
        places = [particle["position"] for particle in fluid["particles"]]
        count = len(places) // 3
        for layer in range(3):
            heights = [y for _, y, _ in places[layer * count:(layer + 1) * count]]
            self.assertAlmostEqual(sum(heights) / count, 0.14 + 0.08 * layer, delta=0.01)
        self.assertFalse([x for x, _, z in places if z > 0 and -0.55 < x < 0.15])
