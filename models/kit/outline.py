"""Flat figures, from which solids are swept."""

import math
from itertools import pairwise
from typing import Iterator, Sequence

Point = tuple[float, float]
Outline = Sequence[Point]
TOLERANCE = 1e-9


def turn(a: Point, b: Point, c: Point) -> float:
    """Above 0 where a, b, c bend to the left."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def corners(outline: Outline) -> Iterator[tuple[Point, Point, Point]]:
    """Each point of a closed outline, between its neighbours."""
    for i, point in enumerate(outline):
        yield outline[i - 1], point, outline[(i + 1) % len(outline)]


def anticlockwise(outline: Outline) -> list[Point]:
    area = sum(turn((0, 0), a, b) for a, b, _ in corners(outline))
    return list(outline if area > 0 else reversed(outline))


def outward(a: Point, b: Point) -> Point:
    """The unit normal to the right of an edge."""
    length = math.dist(a, b)
    return (b[1] - a[1]) / length, (a[0] - b[0]) / length


def mitre(point: Point, before: Point, after: Point, distance: float) -> Point:
    """Where two edges with these normals meet, once each has moved out by `distance`."""
    reach = distance / (1 + before[0] * after[0] + before[1] * after[1])
    return point[0] + (before[0] + after[0]) * reach, point[1] + (before[1] + after[1]) * reach


def inset(outline: Outline, distance: float) -> list[Point]:
    return [mitre(b, outward(a, b), outward(b, c), -distance)
            for a, b, c in corners(anticlockwise(outline))]


def thickened(line: Outline, thickness: float) -> list[Point]:
    """The outline of a plate bent along `line`, lying to the right of it."""
    normals = [outward(a, b) for a, b in pairwise(line)]
    joints = pairwise([normals[0], *normals, normals[-1]])
    far_side = [mitre(point, *joint, thickness) for point, joint in zip(line, joints)]
    return [*line, *reversed(far_side)]


def arc(centre: Point, radius: float, start: float, end: float, steps: int) -> list[Point]:
    angles = (math.radians(start + (end - start) * i / steps) for i in range(steps + 1))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def _is_ear(a: Point, b: Point, c: Point, outline: Outline) -> bool:
    def covers(p: Point) -> bool:
        return min(turn(a, b, p), turn(b, c, p), turn(c, a, p)) > -TOLERANCE

    return turn(a, b, c) > TOLERANCE and not any(covers(p) for p in outline if p not in (a, b, c))


def triangulated(outline: Outline) -> Iterator[tuple[Point, Point, Point]]:
    """Clips the ears from an anticlockwise outline."""
    left = list(outline)
    while len(left) >= 3:
        ear = next((corner for corner in corners(left) if _is_ear(*corner, left)), None)
        if ear is None:
            raise ValueError(f"the outline crosses itself: {outline}")
        left.remove(ear[1])
        yield ear
