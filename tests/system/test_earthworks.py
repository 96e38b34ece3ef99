"""The exported ground gains and loses what the ledger says, on random earthmoving jobs."""
import random

from harness import Case

PLANT = """
TIME 0; CLASS Digger excavator; CLASS Loader loader; CLASS Truck dump-truck;
SET CLASS Truck DRAPE; SET CLASS Digger DRAPE; SET CLASS Loader DRAPE;
CREATE E Digger; PLACE E AT (0,0,0); CREATE L Loader; PLACE L AT (0,0,-62); CREATE T Truck;
FUZZYOBJECT Belt; SAND Belt; PLACE Belt AT (7,12,3); DEPOSIT Belt HEAP;
"""
STEP = 40


def job(seed):
    """Returns a trace whose ground is first changed at time 1, and the trace's length."""
    dice = random.Random(seed)

    def some(low, high):
        return round(dice.uniform(low, high), 2)

    floors = [f"BOX (12,-{some(1, 4)},-5) (24,0,{some(0, 9)})",
              f"DISC (16,-{some(1, 4)},0) {some(3, 7)}",
              f"POLYGON (12,-2,-6) (26,-{some(1, 3)},0) (14,-2,{some(4, 9)})", "PATH Ramp 5"]
    actions = [
        lambda: f"PLACE T AT (1,0,-6.5); REPEAT 3 9 DIG E Pit T 9 VOLUME {some(1, 9)};",
        lambda: f"PLACE T AT (1,0,-6.5); REPEAT 3 9 DIG E (7,0,{some(0, 4)}) T 9;",
        lambda: f"PLACE T AT (1,0,-46); DIG L (14,0,-{some(60, 66)}) T 30 VOLUME 3;",
        lambda: f"PLACE T AT (-{some(15, 30)},0,{some(-9, 9)}); TIP T 10 INTO Bank;",
        lambda: f"PLACE T AT ({some(-9, 20)},0,{some(9, 20)}); TIP T 10 HEAP;",
        lambda: f"TRANSFER {some(10, 150)} {some(0, 70)} FROM Pit INTO Bank;",
        lambda: f"TRANSFER {some(10, 50)} {some(0, 70)} FROM Pit;",
        lambda: f"POUR Belt {some(5, 30)} {some(1, 30)};"]
    lines = [PLANT, "PATH Ramp (12,-1,0) (30,-3,4) (40,-3,-9) SMOOTH;",
             f"TERRAIN sphere SIZE (70,{some(1, 4)},60) AT (5,0,0) CELL 1 LEVEL 0;" * (seed % 2),
             f"CUT Pit {floors[seed % 4]} SLOPE {some(30, 70)} LIFT {some(0.5, 2)};",
             f"EMBANK Bank BOX (-32,0,-8) (-18,{some(3, 5)},8) SLOPE {some(25, 50)};"]
    lines += [f"TIME {1 + STEP * step}; {dice.choice(actions)()}" for step in range(12)]
    return "\n".join(lines), 1 + STEP * 13


def volume_of_terrain(path):
    """The volume between height 0 and the triangles of an OBJ file's terrain."""
    points, volume, in_terrain = [], 0, False
    for kind, *words in filter(None, map(str.split, path.read_text().splitlines())):
        if kind == "v":
            points.append([float(word) for word in words[:3]])
        elif kind == "o":
            in_terrain = words == ["terrain"]
        elif kind == "f" and in_terrain:
            a, b, c = (points[int(word.split("/")[0]) - 1] for word in words)
            area = abs((b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2])) / 2
            volume += area * (a[1] + b[1] + c[1]) / 3
    return volume


class Earthworks(Case):
    def ground_at(self, trace, time):
        self.siteplay("export", trace, "--at", time, "-o", "site.obj")
        return volume_of_terrain(self.folder / "site.obj")

    def test_the_exported_ground_follows_the_ledger(self):
        for seed in range(4):
            text, length = job(seed)
            trace = self.write("job.vtf", text + f"\nTIME {length};")
            before = self.ground_at(trace, 0)
            for time in (length * 0.41, length):
                with self.subTest(seed=seed, time=time):
                    moved = self.states(trace, "--at", time)[0]["material"]
                    self.assertGreater(moved["dug"] + moved["placed"], 5)
                    self.assertAlmostEqual(self.ground_at(trace, time) - before,
                                           moved["placed"] - moved["dug"],
                                           delta=0.005 * max(moved["dug"], moved["placed"]))
