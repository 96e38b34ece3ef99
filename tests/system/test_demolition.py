"""DEMOLISH and BLAST from outside: real models, pictures, `state` and the demos."""
from pathlib import Path

from PIL import Image

from harness import ROOT, Case, difference

HOUSE = Path("/usr/share/assimp/models/IFC/AC14-FZK-Haus.ifc")

CUBE = """mtllib cube.mtl
usemtl tiles
v -3 0 -3\nv 3 0 -3\nv 3 6 -3\nv -3 6 -3\nv -3 0 3\nv 3 0 3\nv 3 6 3\nv -3 6 3
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1
f 2/1 1/2 4/3 3/4\nf 5/1 6/2 7/3 8/4\nf 1/1 5/2 8/3 4/4
f 6/1 2/2 3/3 7/4\nf 8/1 7/2 3/3 4/4\nf 1/1 2/2 6/3 5/4
"""


class Demolition(Case):
    def scene(self, model, eye, target, before=""):
        return self.write("t.vtf", f"""CLASS C "{model}"; CREATE T C; PLACE T AT (0,0,0); {before}
            TIME 0; CAMERA {eye} {target}; TIME 1; DEMOLISH T 8 PIECES 300 DUST 0;""")

    def wrecks(self, trace, *times):
        states = self.states(trace, *(word for time in times for word in ("--at", time)))
        return [state["demolitions"] for state in states]

    def assert_same_in_pieces(self, trace):
        """A microsecond in, the fragments are drawn and have not yet moved."""
        whole, cut = (self.still(trace, at, "--quality", "high") for at in (0, 1.000001))
        self.assertLess(difference(whole, cut), 1)
        self.assertEqual(self.wrecks(trace, 1.000001)[0]["T"]["fragments"], 300)

    def test_fragments_keep_their_textures(self):
        tiles = Image.new("RGB", (2, 2))
        tiles.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)])
        tiles.resize((64, 64), Image.NEAREST).save(self.folder / "tiles.png")
        self.write("cube.mtl", "newmtl tiles\nKd 1 1 1\nmap_Kd tiles.png\n")
        self.write("cube.obj", CUBE)
        trace = self.scene("cube.obj", "(-7,9,11)", "(0,3,0)", "HORIZORIENT T 20;")
        self.assert_same_in_pieces(trace)
        self.assertAlmostEqual(self.wrecks(trace, 1)[0]["T"]["volume"], 216, delta=0.01)

    def test_the_building_looks_the_same_in_pieces(self):
        self.assert_same_in_pieces(
            self.scene("building", "(-25,18,42)", "(0,17,0)", "COLOR T teal;"))

    def test_an_ifc_house_comes_down_and_its_land_stays(self):
        self.assertTrue(HOUSE.exists(), "install assimp-testmodels")
        first, last = self.wrecks(self.scene(HOUSE, "(-4,8,11)", "(6,2,-5)"), 1, 9)
        self.assertEqual(first["T"]["fragments"], 300)
        self.assertAlmostEqual(first["T"]["top"], 6.32, delta=0.01)
        # The pile is 2.6 to 3.5 m high, by the seed and by how assimp triangulates the house.
        self.assertLess(last["T"]["top"], 0.6 * first["T"]["top"])
        # Its two floors and its roof are some 25 m³ each, and its land alone is 288 m³.
        self.assertTrue(75 < first["T"]["volume"] < 200, first)

    def test_state_is_in_the_traces_units(self):
        trace = self.write("t.vtf", """UNITS LENGTH ft; UP Z; CLASS B box SIZE (60,40,100);
            CREATE T B; PLACE T AT (0,0,5); TIME 0; TIME 1; DEMOLISH T 5 PIECES 20;
            BLAST M AT (300,0,0) VOLUME 900 PIECES 5;""")
        before, after = self.wrecks(trace, 0, 1)
        self.assertEqual(before, {})
        self.assertAlmostEqual(after["T"]["top"], 105, delta=1e-3)
        self.assertAlmostEqual(after["T"]["volume"], 240_000, delta=1)
        self.assertEqual(after["T"]["debris"], round(200 * 0.3048 / 1.6))
        self.assertAlmostEqual(after["M"]["volume"], 900, delta=0.1)
        only, = self.states(trace, "--at", 1, "--only", "M")
        self.assertEqual(list(only["demolitions"]), ["M"])

    def test_the_demos_are_sound_and_all_comes_down(self):
        for demo, tops in (("demolition", {"Tower": 12, "Chimney": 4}),
                           ("quarry", {"Shot": 9, "Muck": 2})):
            trace = ROOT / "traces" / f"{demo}.vtf"
            self.assertEqual(self.siteplay("check", trace, "--motion").stderr, "")
            wrecks, = self.wrecks(trace, 60)
            for name, top in tops.items():
                self.assertLess(wrecks[name]["top"], top, name)
