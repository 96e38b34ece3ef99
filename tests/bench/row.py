"""A row of the benchmark's table: two figures from the same run."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    yardstick: float
    against: str
    unit: str = "ms"
    most: float | None = None  # the target for ours / yardstick
    least: float | None = None


def timed(work: str, ours: float, yardstick: float, against: str,
          most: float | None = None) -> Row:
    return Row(work, 1000 * ours, 1000 * yardstick, against, most=most)
