"""Triangles, the ways to move them, and the tree of parts that makes a model."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Callable, Iterable, NamedTuple

from kit.palette import Material

Vector = tuple[float, float, float]
ORIGIN: Vector = (0, 0, 0)
X: Vector = (1, 0, 0)
Y: Vector = (0, 1, 0)
Z: Vector = (0, 0, 1)


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def subtract(a: Vector, b: Vector) -> Vector:
    return add(a, b, -1)


def between(a: Vector, b: Vector, share: float) -> Vector:
    return add(a, subtract(b, a), share)


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Vector) -> Vector:
    return add(ORIGIN, a, 1 / math.hypot(*a))


def rotate(a: Vector, axis: Vector, degrees: float) -> Vector:
    """Rodrigues: a + sin(t) k x a + (1 - cos(t)) k x (k x a)."""
    angle, across = math.radians(degrees), cross(axis, a)
    return add(add(a, across, math.sin(angle)), cross(axis, across), 1 - math.cos(angle))


class Vertex(NamedTuple):
    position: Vector
    normal: Vector


class Triangle(NamedTuple):
    material: Material
    corners: tuple[Vertex, ...]  # anticlockwise seen from outside


@dataclass(frozen=True)
class Shape:
    """Any number of closed solids. They are joined with + and may overlap."""

    triangles: tuple[Triangle, ...] = ()

    def __add__(self, other: Shape) -> Shape:
        return Shape(self.triangles + other.triangles)

    def _mapped(self, change: Callable[[Vertex], Vertex], winding: int = 1) -> Shape:
        return Shape(tuple(Triangle(material, tuple(map(change, corners[::winding])))
                           for material, corners in self.triangles))

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> Shape:
        return self._mapped(lambda v: Vertex(add(v.position, (x, y, z)), v.normal))

    def turned(self, axis: Vector, degrees: float) -> Shape:
        return self._mapped(lambda v: Vertex(rotate(v.position, axis, degrees),
                                             rotate(v.normal, axis, degrees)))

    def scaled(self, x: float = 1, y: float = 1, z: float = 1) -> Shape:
        def change(vertex: Vertex) -> Vertex:
            p, n = vertex
            return Vertex((p[0] * x, p[1] * y, p[2] * z), unit((n[0] / x, n[1] / y, n[2] / z)))

        return self._mapped(change, 1 if x * y * z > 0 else -1)

    def along(self, start: Vector, end: Vector) -> Shape:
        """Puts its origin at `start` with its +Y toward `end`."""
        x, y, z = subtract(end, start)
        tilt = math.degrees(math.atan2(math.hypot(x, z), y))
        heading = math.degrees(math.atan2(-z, x)) if math.hypot(x, z) > 1e-9 else 0
        return self.turned(Z, -tilt).turned(Y, heading).moved(*start)

    def both_sides(self) -> Shape:
        """With its mirror image, left and right."""
        return self + self.scaled(z=-1)

    def both_ends(self) -> Shape:
        """With its mirror image, fore and aft."""
        return self + self.scaled(x=-1)

    def around(self, axis: Vector, count: int) -> Shape:
        return union(self.turned(axis, 360 * i / count) for i in range(count))

    def repeated(self, count: int, x: float = 0, y: float = 0, z: float = 0) -> Shape:
        return union(self.moved(x * i, y * i, z * i) for i in range(count))

    def painted(self, material: Material, where: Callable[[Vector], bool]) -> Shape:
        """Changes the triangles whose centres are `where`."""
        def change(triangle: Triangle) -> Triangle:
            a, b, c = (corner.position for corner in triangle.corners)
            centre = between(between(a, b, 1 / 2), c, 1 / 3)
            return Triangle(material, triangle.corners) if where(centre) else triangle

        return Shape(tuple(map(change, self.triangles)))

    def crumpled(self, depth: float) -> Shape:
        """Pushed about by a fixed noise and shaded flat, for foliage and earth.

        What stands on the ground stays on it.
        """
        def push(p: Vector) -> Vector:
            phase = 12.9 * p[0] + 7.8 * p[1] + 37.7 * p[2]
            lift = math.sin(2.3 * phase) if p[1] > depth else 0
            return add(p, (math.sin(phase), lift, math.sin(3.7 * phase)), depth)

        return Shape(tuple(facet(material, *(push(corner.position) for corner in corners))
                           for material, corners in self.triangles))


def facet(material: Material, a: Vector, b: Vector, c: Vector) -> Triangle:
    normal = unit(cross(subtract(b, a), subtract(c, a)))
    return Triangle(material, tuple(Vertex(p, normal) for p in (a, b, c)))


def union(shapes: Iterable[Shape]) -> Shape:
    return Shape(tuple(triangle for shape in shapes for triangle in shape.triangles))


class Part(NamedTuple):
    """A joint, or with no shape a point to attach to. All is in the model's frame, at rest."""

    name: str
    pivot: Vector
    shape: Shape = Shape()
    children: tuple[Part, ...] = ()
    joint: str = ""  # how the part moves, as in "VERT -40 85" or "RAM 1 lug"


class Model(NamedTuple):
    body: Shape
    parts: tuple[Part, ...] = ()

    def carrying(self, carrier: str, *added: Part) -> Model:
        """With more children for the part of this name; "" is the body."""
        def visit(part: Part) -> Part:
            own = added if part.name == carrier else ()
            return part._replace(children=(*map(visit, part.children), *own))

        return Model(self.body, visit(Part("", ORIGIN, children=self.parts)).children)
