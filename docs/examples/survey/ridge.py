#!/usr/bin/env python3
"""Writes the files of the example in docs/survey.md: a ridge, and a road that is cut through it."""

import math
import struct
import sys
from collections.abc import Sequence
from pathlib import Path

Point = tuple[float, float, float]  # east, north, up

WEST, SOUTH, CELL = 452_600, 5_411_400, 2  # metres, in UTM zone 33 north
COLUMNS, ROWS = 120, 80
SHORT, LONG, DOUBLE, TEXT = (3, "H"), (4, "I"), (12, "d"), (2, "B")


def geotiff(rows: Sequence[Sequence[float]], west: float, north: float, cell: float,
            keys: dict[int, int], no_data: str = "") -> bytes:
    """One strip of 32-bit heights. `keys` are GeoTIFF's, such as 3072 for a grid's EPSG code."""
    cells = b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows)
    directory = [1, 1, 0, len(keys)] + [n for key in sorted(keys) for n in (key, 0, 1, keys[key])]
    tags: list[tuple[int, tuple[int, str], Sequence[float]]] = [
        (256, LONG, [len(rows[0])]), (257, LONG, [len(rows)]), (258, SHORT, [32]),
        (262, SHORT, [1]), (273, LONG, [8]), (278, LONG, [len(rows)]), (279, LONG, [len(cells)]),
        (339, SHORT, [3]), (33550, DOUBLE, [cell, cell, 0]),
        (33922, DOUBLE, [0, 0, 0, west, north, 0]), (34735, SHORT, directory)]
    tags += [(42113, TEXT, no_data.encode() + b"\0")] if no_data else []
    entries = b""
    for tag, (kind, code), values in tags:
        packed = struct.pack(f"<{len(values)}{code}", *values)
        if len(packed) > 4:
            cells, packed = cells + packed, struct.pack("<I", 8 + len(cells))
        entries += struct.pack("<HHI4s", tag, kind, len(values), packed)
    return (b"II*\0" + struct.pack("<I", 8 + len(cells)) + cells + struct.pack("<H", len(tags))
            + entries + bytes(4))


def dxf_polyline(layer: str, points: Sequence[Point]) -> str:
    corners = "".join(f"0\nVERTEX\n8\n{layer}\n10\n{x:.3f}\n20\n{y:.3f}\n30\n{z:.3f}\n70\n32\n"
                      for x, y, z in points)
    return f"0\nPOLYLINE\n8\n{layer}\n66\n1\n70\n8\n{corners}0\nSEQEND\n"


def dxf(entities: str, unit: int = 6) -> str:
    """`unit` is a code of $INSUNITS: 6 for metres."""
    return (f"0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n{unit}\n0\nENDSEC\n"
            f"0\nSECTION\n2\nENTITIES\n{entities}0\nENDSEC\n0\nEOF\n")


def landxml_surface(name: str, sections: Sequence[Sequence[Point]]) -> str:
    """Joins each cross-section to the next with triangles."""
    width = len(sections[0])
    points = "".join(f'<P id="{i + 1}">{y:.3f} {x:.3f} {z:.3f}</P>\n'
                     for i, (x, y, z) in enumerate(p for section in sections for p in section))
    faces = "".join(f"<F>{i} {i + 1} {i + width + 1}</F><F>{i} {i + width + 1} {i + width}</F>\n"
                    for i in range(1, width * (len(sections) - 1)) if i % width)
    return (f'<Surfaces><Surface name="{name}"><Definition surfType="TIN">\n<Pnts>\n{points}'
            f"</Pnts>\n<Faces>\n{faces}</Faces>\n</Definition></Surface></Surfaces>\n")


def landxml(body: str, unit: str = "meter") -> str:
    system = "Metric" if unit.endswith("meter") else "Imperial"
    return ('<?xml version="1.0"?>\n<LandXML xmlns="http://www.landxml.org/schema/LandXML-1.2" '
            f'version="1.2">\n<Units><{system} linearUnit="{unit}"/></Units>\n{body}</LandXML>\n')


def ground(x: float, y: float) -> float:
    """The height at a place that counts from the south-west corner."""
    ridge = math.exp(-((x - 125 - 0.2 * (y - 80)) / 30) ** 2)
    return round(310 + ridge * (8 + 0.02 * (y - 80) + 0.6 * math.sin(y / 11)), 2)


def road(x: float, aside: float = 0, rise: float = 0) -> Point:
    return WEST + x, SOUTH + 70 + aside + ((x - 120) / 30) ** 2, 310 + rise


def main(folder: Path) -> None:
    heights = [[ground(CELL * (column + 0.5), CELL * (ROWS - row - 0.5))
                for column in range(COLUMNS)] for row in range(ROWS)]
    (folder / "ground.tif").write_bytes(
        geotiff(heights, WEST, SOUTH + CELL * ROWS, CELL, {1024: 1, 1025: 1, 3072: 32633}))
    (folder / "road.dxf").write_text(
        dxf(dxf_polyline("Centreline", [road(x) for x in range(10, 231, 10)])))
    sections = [[road(x, -21, 10), road(x, -6), road(x, 6), road(x, 21, 10)]
                for x in range(50, 201, 15)]
    (folder / "design.xml").write_text(landxml(landxml_surface("Formation", sections)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
