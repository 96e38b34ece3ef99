"""Closed solids that face outward."""

import math
from itertools import pairwise
from typing import Sequence

from kit.outline import (Outline, Point, anticlockwise, arc, corners, inset, outward,
                         triangulated, turn)
from kit.palette import Material
from kit.shape import Shape, Triangle, Vector, Vertex, Y, Z, rotate, union

Span = tuple[float, float]
CREASE = math.cos(math.radians(38))


def _skin(material: Material, rings: Sequence[Sequence[Vertex]]) -> Shape:
    """Joins each ring to the next, leaving out the triangles that have two corners as one."""
    triangles = []
    for near, far in pairwise(rings):
        for i in range(len(near)):
            for a, b, c in (near[i - 1], near[i], far[i]), (near[i - 1], far[i], far[i - 1]):
                if all(math.dist(p.position, q.position) > 1e-7 for p, q in pairwise((a, b, c, a))):
                    triangles.append(Triangle(material, (a, b, c)))
    return Shape(tuple(triangles))


def _corner_normals(a: Point, b: Point, c: Point, smooth: bool) -> tuple[Point, Point]:
    """For the edge that arrives at b, and the one that leaves it."""
    before, after = outward(a, b), outward(b, c)
    if smooth and before[0] * after[0] + before[1] * after[1] > CREASE:
        return outward(a, c), outward(a, c)
    return before, after


def prism(material: Material, outline: Outline, z: Span, bevel: float = 0,
          smooth: bool = False) -> Shape:
    """An outline in (x, y), drawn out along Z. A bevel is shaded as if it were round."""
    cap = inset(outline, bevel)
    rim: list[tuple[Point, Point, Point]] = []  # on the cap, on the side, and the side's normal
    for (a, b, c), inner in zip(corners(anticlockwise(outline)), cap):
        for n in _corner_normals(a, b, c, smooth):
            rounded = inner[0] + n[0] * bevel, inner[1] + n[1] * bevel
            rim.append((inner, rounded if turn(a, b, c) > 0 else b, n))
    sides = _skin(material, [
        [Vertex((*p, z[0]), (0, 0, -1)) for p, _, _ in rim],
        [Vertex((*p, z[0] + bevel), (*n, 0)) for _, p, n in rim],
        [Vertex((*p, z[1] - bevel), (*n, 0)) for _, p, n in rim],
        [Vertex((*p, z[1]), Z) for p, _, _ in rim]])
    end = Shape(tuple(Triangle(material, tuple(Vertex((*p, 0), Z) for p in triangle))
                      for triangle in triangulated(cap)))
    return sides + end.moved(z=z[1]) + end.scaled(z=-1).moved(z=z[0])


def extrusion(material: Material, section: Outline, x: Span, bevel: float = 0,
              smooth: bool = False) -> Shape:
    """A section in (z, y), drawn out along X."""
    return prism(material, section, (-x[1], -x[0]), bevel, smooth).turned(Y, -90)


def box(material: Material, x: Span, y: Span, z: Span, bevel: float = 0) -> Shape:
    return prism(material, [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])], z, bevel)


def lathe(material: Material, outline: Outline, sides: int = 16) -> Shape:
    """A closed outline in (radius, y), spun about Y."""
    profile = [Vertex((*b, 0), (*normal, 0))
               for a, b, c in corners(anticlockwise(outline))
               for normal in _corner_normals(a, b, c, smooth=True)]
    angles = [360 * i / sides for i in range(sides)]
    rings = [[Vertex(rotate(position, Y, angle), rotate(normal, Y, angle)) for angle in angles]
             for position, normal in profile]
    return _skin(material, [*rings, rings[0]])


def spindle(material: Material, side: Outline, sides: int = 16) -> Shape:
    """A lathe whose ends are closed flat."""
    return lathe(material, [(0, side[0][1]), *side, (0, side[-1][1])], sides)


def ball(material: Material, centre: Vector, radius: float, sides: int = 10) -> Shape:
    return lathe(material, arc((0, 0), radius, -90, 90, sides // 2), sides).moved(*centre)


def rod(material: Material, start: Vector, end: Vector, radius: float, sides: int = 8,
        taper: float = 1) -> Shape:
    side = [(radius, 0), (radius * taper, math.dist(start, end))]
    return spindle(material, side, sides).along(start, end)


def pin(material: Material, centre: Point, radius: float, z: Span, sides: int = 12) -> Shape:
    """A rod across the model."""
    return rod(material, (*centre, z[0]), (*centre, z[1]), radius, sides)


def beam(material: Material, start: Vector, end: Vector, depth: float, width: float,
         bevel: float = 0) -> Shape:
    """`width` is measured level."""
    upright = box(material, (-depth / 2, depth / 2), (0, math.dist(start, end)),
                  centred(width), bevel)
    return upright.along(start, end)


def pipe(material: Material, points: Sequence[Vector], radius: float, sides: int = 6) -> Shape:
    return union(rod(material, start, end, radius, sides) for start, end in pairwise(points))


def centred(width: float) -> Span:
    return -width / 2, width / 2
