"""Terrain from files, felt with posts that stand on it."""
import struct
import zlib

from harness import ROOT, Case
from PIL import Image

# The plane y = x / 10 + z / 5, over 100 by 50 m.
RAMP = "v 0 0 0\nv 100 10 0\nv 100 20 50\nv 0 10 50\nf 1 3 2\nf 1 4 3\n"


class Terrain(Case):
    def image(self, name, mode, rows):
        image = Image.new(mode, (len(rows[0]), len(rows)))
        image.putdata([pixel for row in rows for pixel in row])
        image.save(self.folder / name)

    def assert_heights(self, terrain, expected, within=1e-4):
        posts = "".join(f"CREATE P{i} Post; PLACE P{i} AT ({x},0,{z});"
                        for i, (x, z) in enumerate(expected))
        self.write("t.vtf", f"TERRAIN {terrain}; CLASS Post box; SET CLASS Post DRAPE UPRIGHT;"
                   + posts)
        objects = self.states("t.vtf", "--at", 0)[0]["objects"]
        for i, (place, height) in enumerate(expected.items()):
            self.assertAlmostEqual(objects[f"P{i}"]["position"][1], height, delta=within, msg=place)

    def test_sixteen_bits_are_all_used_and_the_top_row_is_at_the_lower_z(self):
        self.image("h.png", "I", [[0, 1, 2], [1000, 30001, 65535]])
        self.assert_heights("h.png SIZE (20,655.35,8) AT (500000,1200,-4000000) LEVEL 1190", {
            (499990, -4000004): 1200, (500000, -4000004): 1200.01, (500005, -4000004): 1200.015,
            (499990, -3999996): 1210, (500010, -3999996): 1855.35, (0, 0): 1190})

    def test_an_image_is_a_metre_a_pixel_and_a_tenth_as_high(self):
        self.image("h.png", "L", [[0] * 20 + [255]] * 3)
        self.assert_heights("h.png", {(10, 0): 2, (9.5, 1): 1, (-10, 0): 0})
        self.assert_heights("h.png SCALE 3", {(30, 0): 6})

    def test_smooth_takes_the_steps_out_of_eight_bits(self):
        self.image("h.png", "L", [[round(x / 5) for x in range(101)]] * 41)
        self.assert_heights("h.png SIZE (100,255,40)", {(1, 0): 10, (2, 0): 10, (3, 0): 11})
        self.assert_heights("h.png SIZE (100,255,40) SMOOTH",
                            {(x, 0): 10 + x / 5 for x in range(5)}, 0.02)

    def test_a_transparent_pixel_is_filled_from_its_neighbours(self):
        self.image("h.png", "LA", [[(0, 0) if x == z == 2 else (100 + 10 * x, 255)
                                    for x in range(5)] for z in range(5)])
        self.assert_heights("h.png SIZE (4,255,4)", {(0, 0): 120})

    def test_a_mesh_keeps_its_heights_and_the_ground_beyond_is_the_mean_of_its_edge(self):
        self.write("ramp.obj", RAMP)
        inside = {(x, z): x / 10 + z / 5 for x in (0, 33.3, 100) for z in (0, 16.65, 41, 50)}
        self.assert_heights("ramp.obj", {**inside, (900, 0): 10})
        self.assert_heights("ramp.obj CELL 7", inside)
        self.assert_heights("ramp.obj SCALE 2 TURN 90 AT (0,5,0)", {(40, -60): 5 + 6 + 8})

    def test_a_road_is_cut_into_an_image_whose_cells_are_not_square(self):
        self.image("h.png", "L", [[255] * 201] * 101)
        plateau = "h.png SIZE (200,20,200); PATH P {}; SET PATH P WIDTH 20;" \
            "TERRAIN FROMPATHS SLOPE 45 BENCH 0 CELL 2"
        section = {0: 10, 12: 10, 16: 14, 20: 18, 24: 20, 90: 20}
        self.assert_heights(plateau.format("(-60,10,0) (60,10,0)"),
                            {(0, z): y for z, y in section.items()})
        self.assert_heights(plateau.format("(0.5,10,-60) (0.5,10,60)"),
                            {(-x, 0): y for x, y in section.items()})

    def test_a_mesh_may_have_z_up(self):
        self.write("ramp.obj", "v 0 0 0\nv 100 0 10\nv 0 100 20\nf 1 2 3\n")
        self.assert_heights("ramp.obj UP Z", {(30, -20): 3 + 4})

    def test_the_top_of_a_mesh_is_the_ground(self):
        self.write("deck.obj", RAMP + "v 10 30 10\nv 30 30 10\nv 10 30 30\nf 5 6 7\n")
        self.assert_heights("deck.obj", {(15, 15): 30, (25, 25): 7.5})

    def test_bad_images_are_warned_of_and_leave_the_ground_alone(self):
        self.image("dot.png", "L", [[7]])
        self.image("good.png", "L", [[x * z % 251 for x in range(64)] for z in range(64)])
        good = (self.folder / "good.png").read_bytes()
        header = b"IHDR" + struct.pack(">IIB4x", 30000, 30000, 8)
        self.write("huge.png", good[:12] + header + struct.pack(">I", zlib.crc32(header))
                   + good[33:])
        self.write("cut.png", good[:200])
        self.write("empty.png", "")
        for name, words in {"dot": "1 by 1", "huge": "30000 by 30000", "cut": "damaged",
                            "empty": "is empty", "absent": "no such file"}.items():
            done = self.siteplay("check", "-", stdin=f"TERRAIN {name}.png;")
            self.assertRegex(done.stderr, f"<stdin>:1:9: warning: TERRAIN.*{words}.*stays as it is")

    def test_an_image_with_nothing_in_it_is_an_error(self):
        self.image("clear.png", "LA", [[(9, 0)] * 4] * 4)
        done = self.siteplay("check", "-", stdin="TERRAIN clear.png;", status=1)
        self.assertIn("no ground in it", done.stderr)

    def test_the_demo_trucks_climb_and_lean_at_angles_that_a_truck_can(self):
        demo = ROOT / "traces/haul-road.vtf"
        self.assertEqual(self.siteplay("check", demo, "--motion").stderr, "")
        poses = [state["objects"]["T1"] for state
                 in self.states(demo, "--from", 0, "--to", 110, "--every", 2, "--only", "T1")]
        heights = [pose["position"][1] for pose in poses]
        self.assertGreater(max(heights) - min(heights), 25)
        for angle in "pitch", "roll":
            self.assertTrue(3 < max(abs(pose[angle]) for pose in poses) < 10, angle)

    def test_the_demo_wind_carries_dust_off_the_road(self):
        dust = self.states(ROOT / "traces/haul-road.vtf", "--at", 24)[0]["fluids"]["T1.dust"]
        self.assertGreater(dust["bounds"][1][2], 147 + 6 + 5)  # the road's middle and half width
