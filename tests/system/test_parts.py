"""A model's parts from outside: listed for scripts, named in a trace, clicked, and exported."""
import json
import math
import re
from pathlib import Path

from PIL import ImageChops

from desktop import HEIGHT, WIDTH, DesktopCase
from harness import ROOT, Case, wait_for

HOUSE = Path("/usr/share/assimp/models/IFC/AC14-FZK-Haus.ifc")
DOOR = "IfcDoor_Front:1_2O2Fr$t4X7Zf8NOew3FLOH"

# Two squares of 2 m that face +Z.
WALL = f"""o pier
v -5 0 0\nv -3 0 0\nv -3 2 0\nv -5 2 0\nf 1 2 3 4
o {DOOR}
v -2 0 0\nv 0 0 0\nv 0 2 0\nv -2 2 0\nf 5 6 7 8
"""


class Listing(Case):
    def listed(self, *name):
        return json.loads(self.siteplay("models", *name, "--json").stdout)

    def test_a_file_s_parts_have_their_bounds_and_ids(self):
        model = self.listed(self.write("wall.obj", WALL))
        self.assertEqual((model["bounds"], model["triangles"]), ([[-5, 0, 0], [0, 2, 0]], 4))
        self.assertEqual(model["parts"], [
            {"name": "pier", "parent": None, "pivot": [0, 0, 0],
             "bounds": [[-5, 0, 0], [-3, 2, 0]]},
            {"name": DOOR, "parent": None, "pivot": [0, 0, 0], "bounds": [[-2, 0, 0], [0, 2, 0]],
             "class": "IfcDoor", "globalId": "2O2Fr$t4X7Zf8NOew3FLOH"}])

    def test_the_bundled_models_are_listed_with_their_joints(self):
        models = {model["name"]: model for model in self.listed()}
        self.assertEqual(set(models), {path.stem for path in ROOT.glob("models/*.glb")})
        parts = {part["name"]: part for part in models["dump-truck"]["parts"]}
        self.assertEqual(parts["bed"]["joint"], {"kind": "VERT", "low": 0, "high": 50})
        self.assertEqual((parts["load"]["parent"], parts["load"]["bounds"]), ("bed", None))
        self.assertEqual(parts["wheels1-left"]["linkage"], "STEER")

    def test_the_ids_of_an_ifc_file_name_its_elements_in_a_trace(self):
        ids = re.findall(r"IFCWINDOW\('(.{22})'", HOUSE.read_text(encoding="latin-1"))
        windows = [part for part in self.listed(HOUSE)["parts"] if part.get("class") == "IfcWindow"]
        self.assertCountEqual([part["globalId"] for part in windows], ids)
        trace = self.write("t.vtf", f'CLASS H "{HOUSE}"; CREATE H H; PLACE H AT (0,0,0); HIDE H:*;'
                           + "".join(f"SHOW H:{id};" for id in ids) + "HOSE Line H (9,1,0);")
        self.siteplay("export", trace, "--at", 0, "-o", self.folder / "t.obj")
        names = re.findall(r"^o (.*)", (self.folder / "t.obj").read_text(), re.M)
        self.assertIn("Line", names)
        self.assertEqual(sum("IfcWindow" in name for name in names), len(ids))
        self.assertEqual(sum("Ifc" in name for name in names), len(ids))


class Clicking(DesktopCase):
    def test_a_click_highlights_one_element_and_its_name_can_be_copied(self):
        self.write("wall.obj", WALL)
        window = self.play(self.write("t.vtf", """CLASS W wall.obj;  CREATE W W;
            PLACE W AT (0,0,0);  CAMERA (0,1,12) (0,1,0);"""), "--paused")
        window.expect("ended")
        metre = HEIGHT / 2 / math.tan(math.radians(20)) / 12
        pier, door = ((WIDTH / 2 + x * metre, HEIGHT / 2) for x in (-4, -1))

        def seen(x, y):
            return window.region((x - 9, y + 9, x + 9, y + 27))

        before = seen(*pier), seen(*door)
        window.click(*door)
        wait_for(lambda: ImageChops.difference(seen(*door), before[1]).getbbox(), "a highlight")
        self.assertEqual(seen(*pier), before[0])
        name = window.copied(click=(WIDTH - 140, 138))
        self.assertEqual(name, f'W:"{DOOR}"')
        self.assertEqual(self.siteplay("check", self.write(
            "u.vtf", f"CLASS W wall.obj; CREATE W W; HIDE {name};")).stderr, "")
