#!/usr/bin/env python3
"""Writes the hills of traces/haul-road.vtf: a 16-bit height image with a road cut into it, and the
statements that lay both out. The hills are noise, not a survey."""

import argparse
import math
import random
import struct
import zlib
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Iterator, NamedTuple

Point = tuple[float, float]  # x, z

COLUMNS, ROWS, CELL = 513, 385, 1.75
WIDTH, DEPTH, WHITE = (COLUMNS - 1) * CELL, (ROWS - 1) * CELL, 128
PLAIN = 6  # the height of the ground around the hills

# The corners of the circuit, anticlockwise from the loading place, before they are rounded.
CORNERS: list[Point] = [
    (-240, 170), (-150, 175), (-60, 125), (30, 150), (150, 140), (215, 70), (140, 30), (80, 45),
    (10, 10), (-50, 45), (-120, 50), (-200, 95), (-300, 95), (-310, 170)]
STEP = 2.0  # between the road's stations
HALF_WIDTH, SHOULDER, WINDROW = 6.0, 2.0, 0.7
CUT_GRADE, FILL_GRADE, WORKS_REACH = 1.1, 0.6, 45.0
STEEPEST_BANK = 0.09

dice = random.Random(6)
LATTICE = [[dice.uniform(-1, 1) for _ in range(64)] for _ in range(64)]


def fade(low: float, high: float, value: float) -> float:
    share = min(max((value - low) / (high - low), 0), 1)
    return share * share * (3 - 2 * share)


def noise(x: float, z: float) -> float:
    """From -1 to 1, with about one feature to a unit."""
    column, row = math.floor(x), math.floor(z)
    across, down = fade(0, 1, x - column), fade(0, 1, z - row)
    near, far = (line[column % 64] * (1 - across) + line[(column + 1) % 64] * across
                 for line in (LATTICE[row % 64], LATTICE[(row + 1) % 64]))
    return near * (1 - down) + far * down


def eroded(x: float, z: float) -> float:
    """Rounded spurs between sharp gullies, from 0 to about 1. Each octave is turned and halved."""
    total, weight = 0.0, 1.0
    for _ in range(6):
        total += weight * abs(noise(x, z))
        x, z, weight = 1.6 * x + 1.2 * z + 7, 1.6 * z - 1.2 * x + 3, 0.46 * weight
    return total


def hills(x: float, z: float) -> float:
    """A ridge along the north, which falls to the plain before the edges of the image."""
    x, z = x + 30 * noise(x / 170, z / 170 + 9), z + 30 * noise(x / 170 + 20, z / 170)
    ridge = (fade(230, -150, z) * fade(-DEPTH / 2 + 20, -150, z)
             * fade(WIDTH / 2 - 20, 130, abs(x - 30)))
    return PLAIN + ridge * 52 + (ridge * 46 + 2) * eroded(x / 210, z / 210) - 1


class Station(NamedTuple):
    x: float
    z: float
    height: float
    ahead: Point  # a unit vector
    bank: float  # the rise for each metre to the right


def centre_line() -> list[Point]:
    """Cuts the corners again and again (Chaikin's method), then takes points a STEP apart."""
    points = CORNERS
    for _ in range(8):
        points = [(a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)
                  for a, b in pairwise(points + points[:1]) for share in (0.25, 0.75)]
    steps = [int(run / STEP) for run in accumulate(map(math.dist, points, points[1:]))]
    return [point for point, (before, after) in zip(points, pairwise(steps)) if after > before]


def blurred(values: list[float], reach: int) -> list[float]:
    """Around a loop."""
    for _ in range(2):
        values = [sum(values[(i + k) % len(values)] for k in range(-reach, reach + 1))
                  / (2 * reach + 1) for i in range(len(values))]
    return values


def road() -> list[Station]:
    """It follows the hills at an even grade, and is banked into its bends."""
    line = centre_line()
    legs = list(pairwise(line + line[:1]))
    aheads = [((b[0] - a[0]) / math.dist(a, b), (b[1] - a[1]) / math.dist(a, b)) for a, b in legs]
    left_turns = [(a[1] * b[0] - a[0] * b[1]) / STEP for a, b in pairwise(aheads + aheads[:1])]
    banks = [STEEPEST_BANK * math.tanh(90 * turn) for turn in blurred(left_turns, 6)]
    heights = blurred([hills(*point) - 1.5 for point in line], 55)
    return [Station(*point, height, ahead, bank)
            for point, height, ahead, bank in zip(line, heights, aheads, banks)]


def place(column: int, row: int) -> Point:
    return column * CELL - WIDTH / 2, row * CELL - DEPTH / 2


def pixels_near(station: Station) -> Iterator[tuple[int, int]]:
    column, row = round((station.x + WIDTH / 2) / CELL), round((station.z + DEPTH / 2) / CELL)
    reach = range(-int(WORKS_REACH / CELL), int(WORKS_REACH / CELL) + 1)
    return ((column + i, row + j) for i in reach for j in reach)


def with_road(natural: float, point: Point, station: Station, following: Station) -> float:
    """The road's surface, a windrow on each shoulder, then a cut or a fill out to the hillside."""
    x, z = point[0] - station.x, point[1] - station.z
    along = (x * station.ahead[0] + z * station.ahead[1]) / STEP
    right = z * station.ahead[0] - x * station.ahead[1]
    edge = HALF_WIDTH + SHOULDER
    surface = (station.height + (following.height - station.height) * along
               + station.bank * min(max(right, -edge), edge))
    outside = max(abs(right) - edge - 2, 0) * (1 + 0.25 * noise(point[0] / 9, point[1] / 9))
    windrow = WINDROW * fade(4, 0, abs(abs(right) - edge - 2))
    return windrow + min(max(natural, surface - FILL_GRADE * outside),
                         surface + CUT_GRADE * outside)


def ground(stations: list[Station]) -> list[list[float]]:
    heights = [[hills(*place(column, row)) for column in range(COLUMNS)] for row in range(ROWS)]
    nearest: dict[tuple[int, int], tuple[float, int]] = {}
    for number, station in enumerate(stations):
        for pixel in pixels_near(station):
            offer = math.dist(place(*pixel), station[:2]), number
            nearest[pixel] = min(offer, nearest.get(pixel, offer))
    for (column, row), (distance, number) in nearest.items():
        natural = heights[row][column]
        built = with_road(natural, place(column, row), stations[number],
                          stations[(number + 1) % len(stations)])
        heights[row][column] += (built - natural) * fade(WORKS_REACH, WORKS_REACH / 2, distance)
    return heights


def png(heights: list[list[float]]) -> bytes:
    """Heights are rounded to 1.6 cm, and each row is stored less the one above: it packs better."""
    def chunk(kind: bytes, body: bytes) -> bytes:
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    rows = [struct.pack(f">{COLUMNS}H", *(8 * round(height / WHITE * 65535 / 8) for height in row))
            for row in heights]
    body = b"".join(b"\2" + bytes((byte - above) % 256 for above, byte in zip(*pair))
                    for pair in pairwise([bytes(2 * COLUMNS), *rows]))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIB4x", COLUMNS, ROWS, 16))
            + chunk(b"IDAT", zlib.compress(body, 9)) + chunk(b"IEND", b""))


def path(name: str, stations: list[Station]) -> str:
    """Its heights are left at 0, as it is draped."""
    points = [f"({station.x:.1f},0,{station.z:.1f})" for station in stations[::10]]
    lines = (" ".join(points[i:i + 5]) for i in range(0, len(points), 5))
    return (f"PATH {name}\n  " + "\n  ".join(lines) + " SMOOTH;\n"
            f"SET PATH {name} WIDTH {2 * HALF_WIDTH:g};  SET PATH {name} DRAPE;\n")


def statements(stations: list[Station]) -> str:
    top = 10 * max(range(len(stations) // 10), key=lambda i: stations[10 * i].height)
    home = stations[top:len(stations) // 10 * 10] + stations[:1]
    return ("# Written by models/relief.py.\n"
            f"TERRAIN hills.png SIZE ({WIDTH:g},{WHITE},{DEPTH:g});\n"
            + path("Climb", stations[:top + 1]) + path("Descent", home))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path,
                        default=Path(__file__).resolve().parents[1] / "traces/common",
                        help="where to write hills.png and hills.vtf (default: traces/common)")
    folder = parser.parse_args().folder
    stations = road()
    (folder / "hills.png").write_bytes(png(ground(stations)))
    (folder / "hills.vtf").write_text(statements(stations))


if __name__ == "__main__":
    main()
