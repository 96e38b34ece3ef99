#!/usr/bin/env python3
"""Writes jacksboro.png, the ground of real-relief.vtf, and prints its TERRAIN statement.

The heights are public-domain data of the Shuttle Radar Topography Mission, from the sample that
Matplotlib ships (Debian's python-matplotlib-data). They are cropped and interpolated, no more."""

import argparse
import math
import struct
import subprocess
import zipfile
from pathlib import Path

SAMPLE = Path("/usr/share/matplotlib/mpl-data/sample_data/jacksboro_fault_dem.npz")
SAMPLE_COLUMNS, SAMPLE_ROWS, SAMPLE_NORTH = 403, 344, 36.7329
STEP = 3 / 3600  # degrees between samples
METRES_A_DEGREE = 111_200

COLUMNS, ROWS = range(168, 264), range(112, 208)
FINER = 4  # pixels to a sample, so that the hills show no facets
BLACK, WHITE = 250, 1050  # metres above the sea


def greys(sample: Path) -> bytes:
    """The archive holds whole metres, row by row from the north, after a header."""
    count = SAMPLE_COLUMNS * SAMPLE_ROWS
    with zipfile.ZipFile(sample) as archive:
        heights = struct.unpack(f"<{count}h", archive.read("elevation.npy")[-2 * count:])
    crop = (heights[row * SAMPLE_COLUMNS + column] for row in ROWS for column in COLUMNS)
    return b"".join(struct.pack("<H", round(65535 * (height - BLACK) / (WHITE - BLACK)))
                    for height in crop)


def statement() -> str:
    """SIZE runs between the middles of the outer pixels."""
    southward = STEP * METRES_A_DEGREE
    latitude = SAMPLE_NORTH - STEP * (ROWS.start + ROWS.stop) / 2
    width = (len(COLUMNS) - 1 / FINER) * southward * math.cos(math.radians(latitude))
    depth = (len(ROWS) - 1 / FINER) * southward
    return f"TERRAIN jacksboro.png SIZE ({width:.0f},{WHITE - BLACK},{depth:.0f}) AT (0,{BLACK},0);"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", nargs="?", type=Path, default=SAMPLE)
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "gray16le",
                    "-s", f"{len(COLUMNS)}x{len(ROWS)}", "-i", "-",
                    "-vf", f"scale=iw*{FINER}:ih*{FINER}:flags=spline", "-pix_fmt", "gray16be",
                    "-pred", "mixed", str(Path(__file__).with_name("jacksboro.png"))],
                   input=greys(parser.parse_args().sample), check=True)
    print(statement())


if __name__ == "__main__":
    main()
