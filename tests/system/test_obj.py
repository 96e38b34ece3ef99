"""`siteplay export`: the files are read back, here and by the program's own importer."""
import math
import os
import resource
import signal
import subprocess
import unittest
from collections import Counter

from harness import SITEPLAY, Case

BOX = 'CLASS Box box SIZE (2,3,4) COLOR "#ff8000"; CREATE B Box; PLACE B AT (10,1,-5);'
LUMP = """FUZZYOBJECT Grout; PLACE Grout AT {at}; SETLOOK Grout SURFACE; SETGRAVITY Grout (0,0,0);
SETSOURCE Grout SPHERE (0,0,0) 0.3; SETSIZE Grout 0.05; BURST Grout 2500;
"""


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def minus(a, b):
    return tuple(p - q for p, q in zip(a, b))


class Obj:
    """A file's groups, each a list of faces: (numbers of places, of normals, material)."""

    def __init__(self, path):
        self.places, self.normals, self.groups, self.materials = [None], [None], {}, {}
        for word, *rest in map(str.split, path.read_text().splitlines()):
            if word in ("v", "vn"):
                (self.places if word == "v" else self.normals).append(tuple(map(float, rest)))
            elif word == "g":
                assert len(rest) == 1 and rest[0] not in self.groups, rest
                faces = self.groups[rest[0]] = []
            elif word == "usemtl":
                material = self.materials[rest[0]]
            elif word == "f":
                faces.append((*zip(*(map(int, each.split("//")) for each in rest)), material))
            elif word == "mtllib":
                self.read_materials(path.with_name(*rest))
            else:
                assert word in ("#", "o"), word

    def read_materials(self, path):
        for word, *rest in map(str.split, filter(None, path.read_text().splitlines())):
            if word == "newmtl":
                material = self.materials[rest[0]] = {}
            else:
                material[word] = [round(float(each), 2) for each in rest]

    def points(self, name):
        return [self.places[i] for i in sorted({i for face in self.groups[name] for i in face[0]})]

    def bounds(self, name):
        axes = list(zip(*self.points(name)))
        return tuple(map(min, axes)), tuple(map(max, axes))

    def is_closed(self, name):
        edges = Counter((face[0][i - 1], face[0][i]) for face in self.groups[name]
                        for i in range(3))
        return all(count == 1 == edges.get((b, a)) for (a, b), count in edges.items())

    def volume(self, name):
        apex = self.places[self.groups[name][0][0][0]]
        corners = ([minus(self.places[i], apex) for i in face[0]] for face in self.groups[name])
        return sum(dot(cross(a, b), c) for a, b, c in corners) / 6

    def normals_agree(self, name):
        def agrees(places, normals, _):
            a, b, c = (self.places[i] for i in places)
            return dot(cross(minus(b, a), minus(c, a)), self.normals[normals[0]]) > 0
        return all(agrees(*face) for face in self.groups[name])


class Export(Case):
    def export(self, trace, *arguments, at=0, **how):
        self.said = self.siteplay("export", "-", "--at", at, "-o", "x.obj", *arguments, stdin=trace,
                                  **how).stderr
        return Obj(self.folder / "x.obj")

    def test_a_box_is_where_it_stands_at_that_time_with_its_colour(self):
        obj = self.export(BOX + "TIME 0; SLIDE B (8,0,0) 4; OPACITY B 0.6;", at=1)
        self.assertEqual(obj.bounds("B"), ((11, 1, -7), (13, 4, -3)))
        self.assertTrue(obj.is_closed("B") and obj.normals_agree("B"))
        self.assertEqual(obj.volume("B"), 24)
        material = obj.groups["B"][0][2]
        self.assertEqual((material["Kd"], material["d"]), ([1, 0.5, 0], [0.6]))

    def test_a_mirrored_box_still_faces_outward(self):
        obj = self.export(BOX + "SCALE B (-1,2,1) 0; HORIZORIENT B 30;")
        self.assertAlmostEqual(obj.volume("B"), 48, 3)
        self.assertTrue(obj.normals_agree("B"))

    def test_it_keeps_the_units_and_axes_of_the_trace(self):
        obj = self.export("UNITS LENGTH ft; UP Z;" + BOX)
        self.assertLess(max(map(math.dist, obj.bounds("B"), ((9, -0.5, -5), (11, 2.5, -1)))), 1e-5)
        self.assertTrue(obj.normals_agree("B"))

    def test_a_surface_is_closed_and_the_same_at_survey_coordinates(self):
        near = self.export(LUMP.format(at="(0,1,0)"))
        self.assertTrue(near.is_closed("Grout"))
        self.assertTrue(0.3 ** 3 < near.volume("Grout") / (4 / 3 * math.pi) < 0.35 ** 3)
        survey = (512000, 300, -5412000)
        far = self.export(LUMP.format(at="(512000,301,-5412000)"))
        self.assertIn("--origin", self.said)
        self.assertEqual(far.groups, near.groups)
        self.assertLess(max(math.dist(minus(a, survey), b)
                            for a, b in zip(far.points("Grout"), near.points("Grout"))), 3e-6)
        moved = self.export(LUMP.format(at="(512000,301,-5412000)"), "--origin",
                            "512000,300,-5412000")
        self.assertEqual((moved.places, self.said), (near.places, ""))

    def test_a_surface_keeps_its_name_when_its_object_is_gone(self):
        obj = self.export(LUMP.format(at="(0,1,0)") + "TIME 0; TIME 1; DESTROY Grout;", at=2)
        self.assertEqual(list(obj.groups), ["Grout"])

    def test_the_importer_reads_it_back(self):
        obj = self.export("CLASS Truck dump-truck; CREATE T1 Truck; PLACE T1 AT (5,0,0);"
                          + LUMP.format(at="(0,1,0)"))
        self.assertLessEqual({"T1", "T1:bed", "Grout"}, set(obj.groups))
        listing = self.siteplay("models", "x.obj").stdout
        self.assertIn(f" {sum(map(len, obj.groups.values()))} triangles", listing)
        self.assertEqual(listing.count("\nGrout"), 1)

    def test_terrain_passes_under_the_road_that_it_was_fitted_to(self):
        obj = self.export("PATH P (0,5,0) (30,5,0); TERRAIN FROMPATHS;" + BOX, "--only", "terrain")
        self.assertEqual(list(obj.groups), ["terrain"])
        under = min(obj.points("terrain"), key=lambda p: math.hypot(p[0] - 15, p[2]))
        self.assertAlmostEqual(under[1], 5, 1)
        self.assertTrue(obj.normals_agree("terrain"))

    def test_fragments_heaps_and_water_are_there(self):
        flow = ("FUZZYOBJECT {0}; PLACE {0} AT ({1},1,0); DEPOSIT {0} {2};"
                "SETRATE {0} 200; SETFLOW {0} 0.1;")
        obj = self.export(BOX + "TIME 0; DEMOLISH B 9 PIECES 12;" + flow.format("S", 40, "HEAP")
                          + flow.format("W", 80, "WATER"), at=3)
        self.assertAlmostEqual(obj.volume("B:fragment"), 2 * 3 * 4, 2)
        heap, = (name for name in obj.groups if not name.startswith(("B", "water")))
        for name, x in (heap, 40), ("water", 80):
            low, high = obj.bounds(name)
            self.assertTrue(x - 10 < low[0] < x < high[0] < x + 10, name)

    def test_names_are_single_words_and_stay_apart(self):
        names = ["a b", "a_b", "a_b.2", "a\tb", "#x\\\\", "Grúa\u2028", "%s%n"]
        obj = self.export("CLASS Box box;" + "".join(
            f'CREATE "{name}" Box; PLACE "{name}" AT (0,0,0);' for name in names))
        self.assertEqual(list(obj.groups),
                         ["a_b", "a_b.2", "a_b.2.2", "a_b.3", "_x_", "Grúa_", "%s%n"])
        self.siteplay("export", "-", "--at", 0, "-o", "my site.OBJ", stdin=BOX)
        self.assertEqual(len(Obj(self.folder / "my site.OBJ").materials), 1)

    def test_a_failure_leaves_the_old_files(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

        old = [self.write(name, "old") for name in ("x.mtl", "x.obj")]
        call = ["export", "-", "--at", "0", "-o", "x.obj"]
        full = subprocess.run([SITEPLAY, *call], cwd=self.folder, text=True, capture_output=True,
                              input=LUMP.format(at="(0,1,0)"), preexec_fn=fill_the_disk)
        self.assertEqual(full.returncode, 1)
        self.assertIn("cannot write x.obj", full.stderr)
        self.assertIn("nothing has a mesh",
                      self.siteplay(*call, stdin=BOX + "HIDE B;", status=1).stderr)
        self.assertIn("'C' has no mesh",
                      self.siteplay(*call, "--only", "C", stdin=BOX, status=1).stderr)
        self.assertEqual([path.read_text() for path in old], ["old", "old"])
        self.assertEqual(sorted(os.listdir(self.folder)), ["x.mtl", "x.obj"])

    def test_a_trace_with_errors_is_still_exported(self):
        self.assertEqual(list(self.export(BOX + "MOVE B Nowhere 1;", status=1).groups), ["B"])

    def test_wrong_calls(self):
        for arguments in (["-o", "x.obj"], ["--at", 0], ["--at", 0, "-o", "x.stl"],
                          ["--at", 0, "-o", "x.obj", "--origin", "1,2"],
                          ["--at", 0, "-o", "x.obj", "--origin", "1,,nan"]):
            self.siteplay("export", "-", *arguments, status=2)
        self.siteplay("export", "-", "--at", 0, "-o", "no/x.obj", status=1)
        self.assertEqual(os.listdir(self.folder), [])


if __name__ == "__main__":
    unittest.main()
