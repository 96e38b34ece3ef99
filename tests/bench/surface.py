"""Extracting the surface of a wall of beads, which tests/bench/extraction.c times."""
import subprocess
import sys
from collections.abc import Iterator

from rig import Rig
from row import Row


def extract(rig: Rig, particles: int, threads: int = 1) -> dict[str, float]:
    words = subprocess.check_output(rig.program("extraction", particles, threads),
                                    text=True).split()
    return dict(zip(words[::2], map(float, words[1::2])))


def per_voxel(figures: dict[str, float]) -> float:
    return 1e6 * figures["fresh_ms"] / figures["voxels"]


def surface(rig: Rig) -> Iterator[Row]:
    subprocess.run(["cmake", "--build", rig.build, "--target", "extraction"], check=True,
                   stdout=sys.stderr)
    small, middling, large = (extract(rig, count) for count in (10_000, 100_000, 1_000_000))
    for count, figures in ("100,000", middling), ("1,000,000", large):
        yield Row(f"The surface of {count} particles, one thread", per_voxel(figures),
                  per_voxel(small), "that of 10,000", "ns an occupied voxel", most=1.3)
    shared = extract(rig, 1_000_000, threads=2)
    yield Row("The same on two threads", 1000 / per_voxel(shared), 1000 / per_voxel(large),
              "one thread", "M voxels/s", least=1.6)
    yield Row("The surface of 100,000 particles again, when 12 are added", middling["grown_ms"],
              middling["fresh_ms"], "building it afresh", most=0.1)
