"""Measures a model file as siteplay draws it, through `siteplay export`."""
import os
from collections import namedtuple
from unittest import mock

from harness import Case

Shape = namedtuple("Shape", "low high volume colors said")


def signed_volume(a, b, c):
    return sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3)) / 6


def colors_in(materials):
    """Each material's red, green, blue and opacity."""
    for material in materials.split("newmtl")[1:]:
        rows = {words[0]: words[1:] for words in map(str.split, material.splitlines()) if words}
        yield tuple(round(float(x), 2) for x in rows["Kd"] + rows.get("d", [1]))


class ShapeCase(Case):
    """Each test has an empty cache, and its coordinates have Z up."""

    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "cache")))

    def shape(self, model, before="", quiet=True):
        """`model` is the rest of a CLASS statement."""
        trace = f"UP Z; {before} CLASS M {model}; CREATE A M; PLACE A AT (0,0,0);"
        done = self.siteplay("export", "-", "--at", 0, "--only", "A", "-o", "out.obj", stdin=trace)
        said = "".join(line for line in done.stderr.splitlines(True) if "CLASS" in line)
        self.assertEqual(bool(said), not quiet, said)
        rows = [line.split() for line in (self.folder / "out.obj").read_text().splitlines()]
        points = [list(map(float, row[1:4])) for row in rows if row[:1] == ["v"]]
        low, high = [list(map(end, zip(*points))) for end in (min, max)]
        near = [[x - least for x, least in zip(point, low)] for point in points]
        volume = sum(signed_volume(*(near[int(corner.split("/")[0]) - 1] for corner in row[1:]))
                     for row in rows if row[:1] == ["f"])
        return Shape(low, high, volume, set(colors_in((self.folder / "out.mtl").read_text())), said)

    def assert_bounds(self, model, low, high, delta=3e-4, **how):
        shape = self.shape(model, **how)
        for found, wanted in zip(shape.low + shape.high, [*low, *high]):
            self.assertAlmostEqual(found, wanted, delta=delta, msg=f"{model}: {shape}")
        return shape
