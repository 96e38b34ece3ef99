"""Real files of each format, from Debian's assimp-testmodels, and damaged ones."""
import gzip
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import SITEPLAY, Case

MODELS = Path("/usr/share/assimp/models")
TRIANGLE = "v 0 0 0\nv 8300 0 0\nv 0 2 0\nf 1 2 3\n"


@unittest.skipUnless(MODELS.is_dir(), "assimp-testmodels is not installed")
class RealFiles(Case):
    def measure(self, name):
        """Its extents, smallest first, and its triangles, having checked that it loads silently."""
        done = self.siteplay("models", MODELS / name)
        self.assertEqual(done.stderr, "")
        words = done.stdout.partition(": ")[2].split()
        return sorted(map(float, words[0:5:2])), int(words[6])

    def test_one_model_is_the_same_in_each_format(self):
        lines = (MODELS / "OBJ/WusonOBJ.obj").read_text().splitlines()
        points = [map(float, line.split()[1:]) for line in lines if line.startswith("v ")]
        extents = sorted(round(max(axis) - min(axis), 2) for axis in zip(*points))
        faces = sum(line.startswith("f ") for line in lines)
        for name in ["OBJ/WusonOBJ.obj", "STL/Wuson.stl", "WRL/Wuson.wrl"]:
            self.assertEqual(self.measure(name), (extents, faces), name)

    def test_embedded_textures_and_odd_encodings_load(self):
        for name in ["FBX/embedded_ascii/box_embedded_texture_fragmented.fbx",
                     "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "OBJ/box_UTF16BE.obj",
                     "Collada/cube_UTF16LE.dae"]:
            self.assertEqual(self.measure(name), ([1, 1, 1], 12), name)
        self.assertEqual(self.measure("STL/triangle_with_empty_solid.stl")[1], 1)

    def test_an_ifc_house_has_each_window_as_a_part_of_its_storey(self):
        house = MODELS / "IFC/AC14-FZK-Haus.ifc"
        parts = [line.split() for line in self.siteplay("models", house).stdout.splitlines()[4:]]
        parents = [words[1].split("_")[0] for words in parts if words[0].startswith("IfcWindow")]
        self.assertEqual(parents, ["IfcBuildingStorey"] * house.read_bytes().count(b"IFCWINDOW("))

    def test_damaged_files_cost_a_warning_each(self):
        names = [MODELS / "invalid/OutOfMemory.off", MODELS / "invalid/malformed.obj"]
        for whole in ["FBX/box.fbx", "Collada/sphere.dae", "STL/Spider_binary.stl", "WRL/Wuson.wrl",
                      "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb"]:
            content = (MODELS / whole).read_bytes()
            names.append(self.write(Path(whole).name, content[:len(content) // 2]))
        trace = "".join(f'CLASS c{i} "{name}"; CREATE o{i} c{i};' for i, name in enumerate(names))
        capped = os.environ.get("ASAN_OPTIONS", "") + ":max_allocation_size_mb=1000"
        done = self.siteplay("check", "-", stdin=trace, env={"ASAN_OPTIONS": capped})
        self.assertEqual(done.stderr.count("warning: "), len(names), done.stderr)
        # Under AddressSanitizer, that ends the importer first.
        self.assertRegex(done.stderr, r"Memory.off': .*(than the limit of 1000 MB|status 99)")


class OwnFiles(Case):
    def test_a_model_in_millimetres_is_doubted_until_it_is_scaled(self):
        self.write("truck.obj", TRIANGLE)
        self.assertIn("SCALE 0.001", self.siteplay("check", "-", stdin="CLASS T truck.obj;").stderr)
        self.assertEqual(self.siteplay("check", "-", stdin="CLASS T truck.obj SCALE 1;").stderr, "")

    def test_an_unknown_vrml_node_loads_no_library_of_its_name(self):
        self.write("odd.c", """#include <stdio.h>
            __attribute__((constructor)) static void mark(void) { fopen("loaded", "w"); }""")
        subprocess.run("cc -shared -fPIC odd.c -o Odd.so".split(), cwd=self.folder, check=True)
        done = self.siteplay("models", self.write("odd.wrl", "#VRML V2.0 utf8\nOdd {}"), status=1,
                             env={"LD_LIBRARY_PATH": str(self.folder)})
        self.assertIn("not recognized", done.stderr)
        self.assertFalse((self.folder / "loaded").exists())

    def test_gzipped_vrml_is_read_unless_it_is_cut_short(self):
        packed = gzip.compress(b"#VRML V2.0 utf8\nShape { geometry Box { size 1 2 3 } }")
        whole = self.write("whole.wrl", packed)
        self.assertIn("1.00 x 2.00 x 3.00", self.siteplay("models", whole).stdout)
        cut = self.write("cut.wrl", packed[:-4])
        self.assertIn("damaged", self.siteplay("models", cut, status=1).stderr)

    def test_only_the_importer_links_assimp(self):
        self.assertNotIn("assimp", subprocess.check_output(["ldd", SITEPLAY], text=True))

    def test_the_program_copes_with_no_importer_or_one_that_fails(self):
        self.write("truck.obj", TRIANGLE)
        alone = shutil.copy(SITEPLAY, self.folder)

        def report(name="truck.obj"):
            return subprocess.run([alone, "models", name], cwd=self.folder, text=True,
                                  env={"PATH": "/nowhere"}, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT).stdout

        self.assertIn("siteplay-import, which is neither beside", report())
        self.assertIn("triangles", report("excavator"))
        for act, said in [("ulimit -c 0; kill -XCPU $$", "takes longer to read than the limit"),
                          ("ulimit -c 0; kill -SEGV $$", "its reader died (Segmentation fault)"),
                          ("echo other", "is not of this release"), ("exit 3", "status 3")]:
            self.write("siteplay-import", f"#!/bin/sh\n{act}\n").chmod(0o755)
            self.assertIn(said, report())
