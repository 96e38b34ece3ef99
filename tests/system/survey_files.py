"""Writers of small survey and map files, and a projection that owes nothing to PROJ."""
import math
import struct
import sys

from harness import ROOT

EXAMPLE = ROOT / "docs/examples/survey"
sys.path.append(str(EXAMPLE))
from ridge import dxf, dxf_polyline, geotiff, landxml, landxml_surface  # noqa: E402, F401

US_FOOT = 1200 / 3937


def ascii_grid(rows, west, south, cell):
    return (f"ncols {len(rows[0])}\nnrows {len(rows)}\nxllcorner {west}\nyllcorner {south}\n"
            f"cellsize {cell}\nNODATA_value -9999\n"
            + "".join(" ".join(f"{height:.3f}" for height in row) + "\n" for row in rows))


def dxf_faces(layer, sides):
    """One face between two sides of two points each."""
    (a, b), (d, c) = sides
    return f"0\n3DFACE\n8\n{layer}\n" + "".join(
        f"1{i}\n{x}\n2{i}\n{y}\n3{i}\n{z}\n" for i, (x, y, z) in enumerate((a, b, c, d)))


def shapefile(points):
    """The .shp of one polyline."""
    xs, ys = zip(*points)
    box = struct.pack("<4d", min(xs), min(ys), max(xs), max(ys))
    line = (struct.pack("<i", 3) + box + struct.pack("<3i", 1, len(points), 0)
            + b"".join(struct.pack("<2d", *point) for point in points))
    return (struct.pack(">i20xi", 9994, 54 + len(line) // 2) + struct.pack("<2i", 1000, 3) + box
            + bytes(32) + struct.pack(">2i", 1, len(line) // 2) + line)


def utm(longitude, latitude, zone=33):
    """Krüger's series, good to a millimetre."""
    n = 1 / (2 * 298.257223563 - 1)
    radius = 0.9996 * 6378137 / (1 + n) * (1 + n**2 / 4)
    terms = [n / 2 - 2 * n**2 / 3 + 5 * n**3 / 16, 13 * n**2 / 48 - 3 * n**3 / 5, 61 * n**3 / 240]
    e, sine = 2 * math.sqrt(n) / (1 + n), math.sin(math.radians(latitude))
    t = math.sinh(math.atanh(sine) - e * math.atanh(e * sine))
    turn = math.radians(longitude - (6 * zone - 183))
    xi, eta = math.atan2(t, math.cos(turn)), math.atanh(math.sin(turn) / math.hypot(1, t))
    return (500_000 + radius * (eta + sum(a * math.cos(2 * j * xi) * math.sinh(2 * j * eta)
                                          for j, a in enumerate(terms, 1))),
            radius * (xi + sum(a * math.sin(2 * j * xi) * math.cosh(2 * j * eta)
                               for j, a in enumerate(terms, 1))))
