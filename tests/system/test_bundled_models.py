"""The committed models: what the generator gives, soundly made, true to size and jointed."""
import json
import math
import struct
import subprocess
import sys
from collections import Counter
from functools import cache
from typing import NamedTuple

from harness import ROOT, Case

FOLDER = ROOT / "models"
NAMES = sorted(path.stem for path in FOLDER.glob("*.glb"))

# Length, height and width in metres, typical of each class of machine. Trucks' include mirrors.
SIZES = {
    "dump-truck": (8.4, 3.3, 2.9), "water-truck": (8.2, 3.4, 2.9), "mixer-truck": (9, 3.8, 2.9),
    "concrete-pump": (11, 3.9, 2.9), "loader": (8.3, 3.5, 3), "dozer": (5.7, 3.2, 3.3),
    "concrete-bucket": (1.6, 2.2, 1.6), "building": (24, 35, 16), "barge": (30, 4.5, 9),
    "site-cabin": (6.06, 2.59, 2.8), "girder": (10, 1.2, 0.5), "traffic-cone": (0.4, 0.75, 0.4),
    "roller": (5.8, 3, 2.3), "grader": (9.5, 3.3, 3.7), "cutter-dredger": (24, 12, 7.2),
    "haul-truck": (10.5, 5.2, 6.2), "crusher": (42, 12, 10.5),
}
CHAINS = {
    "dump-truck": "bed load", "excavator": "cab boom stick bucket teeth",
    "tower-crane": "jib trolley cable hook", "loader": "arms bucket teeth", "dozer": "blade edge",
    "mixer-truck": "chute outlet", "concrete-pump": "turret boom1 boom2 boom3 hose outlet",
    "crawler-crane": "cab boom cable hook",
    "water-truck": "cannon nozzle", "worker": "right-arm right-hand",
    "grader": "blade edge", "cutter-dredger": "ladder cutter teeth",
    "haul-truck": "bed load", "mining-shovel": "cab boom stick bucket teeth",
}


class Part(NamedTuple):
    parent: str
    pivot: tuple
    triangles: list  # of three (position from the pivot, normal)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def area_vector(triangle):
    a, b, c = (position for position, _ in triangle)
    u, v = ([q - p for p, q in zip(a, end)] for end in (b, c))
    return [(u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]) / 2 for i in range(3)]


@cache
def parts_of(name):
    """Reads the file by the glTF specification, with none of the generator's code."""
    data = (FOLDER / f"{name}.glb").read_bytes()
    text_length, = struct.unpack_from("<I", data, 12)
    document, buffer = json.loads(data[20:20 + text_length]), data[28 + text_length:]

    def read(accessor, layout):
        view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
        return struct.iter_unpack(layout, buffer[view["byteOffset"]:][:view["byteLength"]])

    def triangles(primitive):
        vertices = list(zip(*(read(primitive["attributes"][key], "<3f")
                              for key in ("POSITION", "NORMAL"))))
        return [[vertices[i] for i in face] for face in read(primitive["indices"], "<3H")]

    def walk(index, parent, origin):
        node = document["nodes"][index]
        assert not node.keys() & {"rotation", "scale", "matrix"}, node
        pivot = tuple(map(sum, zip(origin, node.get("translation", (0, 0, 0)))))
        primitives = document["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []
        yield node.get("name", ""), Part(parent, pivot, sum(map(triangles, primitives), []))
        for child in node.get("children", []):
            yield from walk(child, node.get("name", ""), pivot)

    return dict(walk(*document["scenes"][0]["nodes"], None, (0, 0, 0)))


def bounds(*parts):
    """Low and high, for each axis."""
    points = {tuple(map(sum, zip(part.pivot, position)))
              for part in parts for triangle in part.triangles for position, _ in triangle}
    return [(min(axis), max(axis)) for axis in zip(*points)]


def solid_parts():
    return [(f"{name}:{key}", part) for name in NAMES
            for key, part in parts_of(name).items() if part.triangles]


class BundledModels(Case):
    def test_the_committed_files_are_what_the_generator_writes(self):
        subprocess.run([sys.executable, "-B", FOLDER / "generate.py", self.folder], check=True)
        self.assertEqual(sorted(path.stem for path in self.folder.iterdir()), NAMES)
        stale = [path.name for path in self.folder.iterdir()
                 if path.read_bytes() != (FOLDER / path.name).read_bytes()]
        self.assertEqual(stale, [], "run models/generate.py")

    def test_the_manual_and_the_gallery_have_each(self):
        for page in "models.md", "gallery.md":
            text = (ROOT / "docs" / page).read_text()
            self.assertEqual([name for name in NAMES if f"`{name}`" not in text], [], page)

    def test_every_edge_is_shared_so_solids_are_closed(self):
        for name, part in solid_parts():
            edges = Counter((t[i - 1][0], t[i][0]) for t in part.triangles for i in range(3))
            self.assertEqual([e for e in edges if edges[e] != edges[e[::-1]]][:3], [], name)

    def test_faces_and_their_normals_point_outward(self):
        for name, part in solid_parts():
            areas = [area_vector(triangle) for triangle in part.triangles]
            volume = sum(dot(t[0][0], area) for t, area in zip(part.triangles, areas)) / 3
            self.assertGreater(volume, 0, name)
            for triangle, area in zip(part.triangles, areas):
                for _, normal in triangle:
                    self.assertAlmostEqual(math.hypot(*normal), 1, delta=1e-3, msg=name)
                    self.assertGreater(dot(normal, area), -1e-6, name)

    def test_each_stands_on_the_ground(self):
        for name in NAMES:
            self.assertAlmostEqual(bounds(*parts_of(name).values())[1][0], 0, delta=0.01, msg=name)

    def test_sizes_are_true_and_footprints_are_centred(self):
        for name, size in SIZES.items():
            x, y, z = bounds(*parts_of(name).values())
            for (low, high), expected in zip((x, y, z), size):
                self.assertAlmostEqual((high - low) / expected, 1, delta=0.08, msg=name)
            for low, high in x, z:
                self.assertLess(abs(low + high) / (high - low), 0.15, name)
        self.assertAlmostEqual(bounds(*parts_of("worker").values())[1][1], 1.8, delta=0.05)

    def test_joints_hang_from_one_another(self):
        for name, chain in CHAINS.items():
            keys = chain.split()
            self.assertEqual([parts_of(name)[key].parent for key in keys], ["", *keys[:-1]])

    def test_wheels_touch_the_ground_and_turn_about_their_centres(self):
        wheels = [(name, part) for name, part in solid_parts() if ":wheel" in name]
        self.assertGreaterEqual(len(wheels), 15)
        for name, part in wheels:
            x, y, radius = *bounds(part)[:2], part.pivot[1]
            self.assertAlmostEqual(y[0], 0, delta=0.01, msg=name)
            self.assertAlmostEqual(y[1], 2 * radius, delta=0.01, msg=name)
            self.assertAlmostEqual(x[1] - part.pivot[0], radius, delta=0.01, msg=name)

    def test_the_bed_tips_from_the_rear_and_stays_off_the_ground(self):
        up = math.sin(math.radians(50)), math.cos(math.radians(50)), 0
        for name, overhang in ("dump-truck", 1), ("haul-truck", 2):
            bed = parts_of(name)["bed"]
            self.assertLess(bed.pivot[0] - bounds(bed)[0][0], overhang)
            lowest = min(dot(p, up) for t in bed.triangles for p, _ in t)
            self.assertGreater(bed.pivot[1] + lowest, 0.6)  # over the crusher's kerb

    def test_the_shovel_fills_either_truck_in_five_passes_throughout_its_range(self):
        for truck, volume in ("haul-truck", 60), ("dump-truck", 14):
            for distance in 10, 12.5, 15:
                passes = "".join(f"TIME {30 * i}; DIG S ({out},{y},0) T 30;" for i, (out, y) in
                                 enumerate(((9, 0), (15, 0), (11, -5), (13, 4), (12, -1))))
                trace = self.write("t.vtf", f"""CLASS S mining-shovel;  CLASS T {truck};
                    CREATE S S;  PLACE S AT (0,0,0);  CREATE T T;  PLACE T AT (0,0,{distance});
                    {passes}""")
                self.assertEqual(self.siteplay("check", "--motion", trace).stderr, "")
                state, = self.states(trace, "--at", 150)
                load = state["containers"]["T.load"]
                self.assertAlmostEqual(load["volume"] / volume, 1, delta=0.05)
                self.assertAlmostEqual(load["volume"], load["capacity"])

    def test_the_manual_s_haul_truck_tips_inside_the_crusher_s_hopper(self):
        manual = (ROOT / "docs/models.md").read_text()
        example, = (block for block in manual.split("```")[1::2] if "haul-truck" in block)
        trace = self.write("t.vtf", example + "SHOW T1:lip;  SHOW C1:hopper;")
        self.assertEqual(self.siteplay("check", "--motion", trace).stderr, "")
        state, = self.states(trace, "--at", 55)
        lip, hopper = (state["objects"][name]["position"] for name in ("T1:lip", "C1:hopper"))
        self.assertLess(math.dist(lip[::2], hopper[::2]), 2.5)
        self.assertGreater(lip[1], hopper[1] + 1)

    def test_the_excavator_reaches_ten_metres_in_one_plane(self):
        parts = parts_of("excavator")
        arm = [parts[key].pivot for key in ("boom", "stick", "bucket", "teeth")]
        self.assertEqual({z for _, _, z in arm}, {0})
        self.assertEqual(parts["cab"].pivot[::2], (0, 0))
        self.assertAlmostEqual(arm[0][0] + sum(map(math.dist, arm, arm[1:])), 10, delta=1)
        self.assertGreater(bounds(parts["bucket"])[1][0], 0.5)

    def test_the_roller_s_drum_and_wheels_roll(self):
        lines = self.siteplay("models", "roller").stdout.splitlines()
        self.assertEqual([line.split()[0] for line in lines if line.endswith("rolls")],
                         ["wheel-drum", "wheels"])

    def test_the_grader_s_blade_turns_between_its_wheels(self):
        parts = parts_of("grader")
        blade = parts["blade"]
        behind, ahead = bounds(parts["wheels2"])[0][1], bounds(parts["wheels1-left"])[0][0]
        for angle in map(math.radians, range(-45, 46, 15)):
            forward = math.cos(angle), 0, math.sin(angle)
            reach = [blade.pivot[0] + dot(p, forward) for t in blade.triangles for p, _ in t]
            self.assertGreater(min(reach), behind)
            self.assertLess(max(reach), ahead)

    def test_the_manual_s_dredger_floats_along_a_path_with_its_cutter_near_the_bed(self):
        manual = (ROOT / "docs/models.md").read_text()
        example, = (block for block in manual.split("```")[1::2] if "cutter-dredger" in block)
        trace = self.write("t.vtf", example + """PATH Cut (0,-2,0) (5,-2,0);  MOVE D1 Cut 20;
                           CLASS Mark box;  CREATE Tip Mark;  ATTACH Tip D1:teeth;""")
        state, = self.states(trace, "--at", 12)
        level, hull = state["water"]["ponds"][0]["level"], state["objects"]["D1"]["position"]
        self.assertTrue(state["water"]["objects"]["D1"]["afloat"])
        self.assertAlmostEqual(hull[0], 3)
        self.assertAlmostEqual(level - hull[1], 1.2, delta=0.01)
        self.assertAlmostEqual(state["objects"]["Tip"]["position"][1], -7, delta=0.5)

    def test_the_crane_hook_hangs_plumb_from_a_45_metre_jib(self):
        parts = parts_of("tower-crane")
        trolley, cable, hook = (parts[key].pivot for key in ("trolley", "cable", "hook"))
        self.assertEqual(parts["jib"].pivot[::2], (0, 0))
        self.assertEqual({trolley[::2], cable[::2], hook[::2]}, {(trolley[0], 0)})
        self.assertLess(hook[1], cable[1])
        self.assertAlmostEqual(trolley[1], 35, delta=1)
        self.assertAlmostEqual(bounds(parts["jib"])[0][1], 45, delta=2)
