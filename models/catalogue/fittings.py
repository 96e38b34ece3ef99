"""What many machines have in common: wheels, tracks, rams, cabs and rails."""

import math
from itertools import pairwise
from typing import NamedTuple, Sequence

from kit.outline import Outline, arc, inset, thickened
from kit.palette import (AMBER, CHARCOAL, CHROME, GLASS, HEADLAMP, RUBBER, STEEL, WORN_STEEL,
                         Material)
from kit.shape import X, Y, Z, Model, Part, Shape, Vector, add, between, rotate, union
from kit.solids import Span, beam, box, centred, lathe, pin, pipe, prism, rod, spindle

SIDES = ("left", -1), ("right", 1)
CLEAT_HEIGHT = 0.04


def wheel(rim: Material, radius: float, width: float, lugged: bool = False) -> Shape:
    """About Z, with its outer face at z = 0. Holes in the rim show it turning."""
    bead, crown = 0.56 * radius, 0.95 * radius if lugged else radius
    tyre = lathe(RUBBER, [(bead, -0.03), (0.8 * radius, 0), (crown, -0.12 * width),
                          (crown, -0.88 * width), (0.8 * radius, -width), (bead, -width)], 20)
    dish = lathe(rim, [(0, 0.02 - width), (bead + 0.01, 0.02 - width), (bead + 0.01, -0.02),
                       (0.92 * bead, -0.02), (0.82 * bead, -0.09), (0, -0.09)], 20)
    hub = rod(CHARCOAL, (0, -0.1, 0), (0, -0.01, 0), 0.34 * bead, 10, taper=0.75)
    holes = rod(RUBBER, (0.6 * bead, -0.1, 0), (0.6 * bead, -0.08, 0), 0.13 * bead, 6).around(Y, 5)
    lug = box(RUBBER, (0.84 * radius, radius), (-0.52 * width, -0.01), centred(0.26 * radius))
    tread = (lug + lug.moved(y=0.02 - 0.48 * width).turned(Y, 15)).around(Y, 12)
    return (tyre + dish + hub + holes + (tread if lugged else Shape())).turned(X, 90)


def axle(name: str, x: float, one_wheel: Shape, radius: float, width: float) -> Part:
    shape = one_wheel.moved(z=width / 2).both_sides()
    shape += pin(CHARCOAL, (0, 0), 0.2 * radius, centred(width - 0.4), 8)
    return Part(name, (x, radius, 0), shape.moved(x, radius))


def steered_axle(name: str, x: float, one_wheel: Shape, radius: float, width: float,
                 fixed_axle: str) -> Part:
    """Two wheels that steer, each about its own middle. The beam belongs to the body."""
    middle = width / 2 + min(v.position[2] for t in one_wheel.triangles for v in t.corners) / 2
    right = one_wheel.moved(x, radius, width / 2)
    return Part(name, (x, radius, 0), children=tuple(
        Part(f"{name}-{side}", (x, radius, middle * z), right.scaled(z=z),
             joint=f"STEER {fixed_axle}") for side, z in SIDES))


def axle_beam(x: float, radius: float, width: float) -> Shape:
    return pin(CHARCOAL, (x, radius), 0.2 * radius, centred(width - 0.5), 8)


def cleats(length: float, height: float, z: Span, scale: float = 1) -> tuple[Part, ...]:
    """What runs round a `track` of the same size, and round its mirror image."""
    radius, end = height / 2, (length - height) / 2
    half_way = 2 * end + math.pi * radius
    count = round(half_way / 0.26)
    cleat = box(WORN_STEEL, centred(0.06), (radius - CLEAT_HEIGHT - 0.02, radius), z)

    def placed(along: float) -> Shape:
        """`along` is measured from the front of the loop, up and back."""
        bend = math.pi * radius / 2
        straight = min(max(along - bend, 0), 2 * end)
        return cleat.turned(Z, math.degrees((along - straight) / radius) - 90).moved(end - straight)

    half = union(placed(half_way * i / count) for i in range(count))
    loop = (half + half.turned(Z, 180)).moved(y=radius).scaled(scale, scale, scale)
    return tuple(Part(f"{side}-track", (0, radius * scale, sum(z) / 2 * scale * sign),
                      loop.scaled(z=sign), joint=f"TRACK {2 * count}") for side, sign in SIDES)


def track(length: float, height: float, z: Span) -> Shape:
    """A crawler's belt, idlers and rollers, without its `cleats`."""
    shoe = 0.07
    radius, middle = height / 2 - CLEAT_HEIGHT, height / 2
    end = (length - height) / 2
    half_loop = [(0, CLEAT_HEIGHT), *arc((end, middle), radius, -90, 90, 6), (0, middle + radius)]
    belt = prism(WORN_STEEL, thickened(half_loop[::-1], shoe), z, smooth=True)
    inner = z[0] + 0.1, z[1] - 0.1
    idler = pin(CHARCOAL, (end, middle), radius - shoe, inner, 14)
    idler += pin(STEEL, (end, middle), 0.35 * radius, (z[0] + 0.04, z[1] - 0.04))
    rollers = pin(STEEL, (0.2 * (end - 0.5), 0.21), 0.1, inner, 8).repeated(3, x=0.4 * (end - 0.5))
    frame = box(CHARCOAL, centred(2 * end), (0.24, 0.68 * height), (z[0] + 0.07, z[1] - 0.07), 0.04)
    return (belt + idler + rollers).both_ends() + frame


def ram(barrel: Material, foot: Vector, head: Vector, radius: float) -> Shape:
    """One that never extends."""
    gland = between(foot, head, 0.58)
    return (rod(barrel, foot, gland, radius)
            + rod(CHARCOAL, gland, between(foot, head, 0.61), 1.15 * radius)
            + rod(CHROME, gland, head, 0.55 * radius)
            + pin(barrel, head[:2], radius, (head[2] - radius, head[2] + radius), 8))


class Eye(NamedTuple):
    """A pin that a part carries; "" is the body."""

    part: str
    point: Vector


class Ram(NamedTuple):
    """A working ram. One that is off the centre plane has a twin on the other side."""

    name: str
    foot: Eye
    head: Eye
    radius: float
    barrel: Material
    closed: float = 0.64  # the length of the barrel and of each stage, as a share of that at rest
    stages: int = 1
    stowed: bool = False  # even the barrel is out of sight at rest

    def _shapes(self) -> list[Shape]:
        foot, head, radius = self.foot.point, self.head.point, self.radius

        def eye(at: Vector) -> Shape:
            return pin(self.barrel, at[:2], radius, (at[2] - radius, at[2] + radius), 8)

        gland = between(foot, head, self.closed)
        barrel = (rod(self.barrel, foot, gland, radius) + eye(foot)
                  + rod(CHARCOAL, between(foot, gland, 0.95), between(foot, gland, 1.004),
                        1.15 * radius))
        rods = [rod(CHROME, between(head, foot, self.closed), head,
                    radius * (1 - 0.45 * (i + 1) / self.stages)) for i in range(self.stages)]
        shapes = [barrel, *rods[:-1], rods[-1] + eye(head)]
        return [shape.both_sides() if foot[2] else shape for shape in shapes]

    def parts(self) -> list[Part]:
        def part(i: int, shape: Shape) -> Part:
            kind = "TELESCOPE" if self.stowed or (i and self.stages > 1) else "RAM"
            suffix = "ram" if i == 0 else "rod" if self.stages == 1 else f"rod{i}"
            return Part(f"{self.name}-{suffix}", (*self.foot.point[:2], 0), shape,
                        joint=f"{kind} {i / self.stages:.4g} {self.name}-lug")

        return [part(i, shape) for i, shape in enumerate(self._shapes())]


def with_rams(model: Model, *rams: Ram) -> Model:
    for one in rams:
        lug = Part(f"{one.name}-lug", (*one.head.point[:2], 0))
        model = model.carrying(one.head.part, lug).carrying(one.foot.part, *one.parts())
    return model


def with_bucket_links(model: Model, hinge: Eye, joint: Vector, ear: Vector, crank: Shape,
                      link: Shape) -> Model:
    """A crank on `hinge`, and a link from the crank's `joint` to the bucket's `ear`."""
    parts = Part("bucket-crank", hinge.point, crank,
                 (Part("bucket-link", joint, link, joint="RAM bucket-ear"),), "CRANK bucket-ear")
    return model.carrying(hinge.part, parts).carrying("bucket", Part("bucket-ear", ear))


def glazed_cab(roof: Material, outline: Outline, z: Span) -> Shape:
    """Glass in a dark frame, under a roof. `outline` is the side view."""
    frame = inset(outline, 0.04)
    edges = union(beam(CHARCOAL, (*a, 0), (*b, 0), 0.09, 0.08)
                  for a, b in pairwise([*frame, frame[0]]))
    top = max(y for _, y in outline)
    back, front = sorted(x for x, y in outline if y == top)
    post = back + 0.38 * (front - back)
    edges += box(CHARCOAL, (post - 0.035, post + 0.035), (min(y for _, y in frame), top),
                 centred(0.07))
    return (prism(GLASS, inset(outline, 0.025), (z[0] + 0.025, z[1] - 0.025))
            + edges.moved(z=z[0] + 0.04) + edges.moved(z=z[1] - 0.04)
            + box(roof, (back - 0.06, front + 0.1), (top - 0.04, top + 0.08),
                  (z[0] - 0.03, z[1] + 0.03), 0.04))


def beacon(foot: Vector) -> Shape:
    lens = spindle(AMBER, [(0.075, 0.04), (0.07, 0.14), (0.04, 0.18)], 8)
    return (spindle(CHARCOAL, [(0.085, 0), (0.085, 0.04)], 8) + lens).moved(*foot)


def work_lamp(centre: Vector) -> Shape:
    """Shines toward +X."""
    return (box(CHARCOAL, centred(0.1), centred(0.13), centred(0.2))
            + box(HEADLAMP, (0, 0.06), centred(0.09), centred(0.16))).moved(*centre)


def exhaust(foot: Vector, height: float) -> Shape:
    top = add(foot, Y, height)
    return (rod(CHARCOAL, foot, between(foot, top, 0.5), 0.1)
            + pipe(STEEL, [foot, top], 0.055, 8)
            + rod(STEEL, add(top, Y, -0.03), add(top, (-0.14, 0.12, 0)), 0.055))


def louvres(x: Span, y: Span, z: float, slats: Material) -> Shape:
    """A vent in a side that faces along Z."""
    count = round((y[1] - y[0]) / 0.13)
    pitch = (y[1] - y[0]) / count
    slat = box(slats, x, centred(0.035), centred(0.05)).moved(y=y[0] + pitch)
    return (box(RUBBER, x, y, centred(0.02)) + slat.repeated(count - 1, y=pitch)).moved(z=z)


def railing(material: Material, feet: Sequence[Vector], height: float = 1.0) -> Shape:
    posts = union(rod(material, foot, add(foot, Y, height), 0.025, 4)
                  for foot in dict.fromkeys(feet))
    return posts + pipe(material, feet, 0.025, 4).moved(y=height / 2).repeated(2, y=height / 2)


def ladder(material: Material, height: float, rung_spacing: float = 0.3) -> Shape:
    """Stands on the origin, with its rungs along Z."""
    rung = rod(material, (0, rung_spacing / 2, -0.2), (0, rung_spacing / 2, 0.2), 0.02, 4)
    return (rod(material, (0, 0, 0.2), (0, height, 0.2), 0.025, 4).both_sides()
            + rung.repeated(round(height / rung_spacing), y=rung_spacing))


def scoop(material: Material, shell: Outline, width: float) -> Shape:
    """An open bucket: a plate bent along `shell`, which runs clockwise, between two cheeks."""
    return (prism(material, thickened(shell, 0.05), centred(width - 0.06), smooth=True)
            + prism(material, inset(shell, -0.01), (width / 2 - 0.05, width / 2)).both_sides())


class Link(NamedTuple):
    """A part of an arm, drawn along +X from its own hinge. `pitch` is from level, at rest."""

    name: str
    shape: Shape
    length: float
    pitch: float
    joint: str


def digging_arm(hinge: Vector, *links: Link) -> Part:
    """Hinges each link on the end of the one before, and ends in the point `teeth`."""
    if not links:
        return Part("teeth", hinge)
    name, shape, length, pitch, joint = links[0]
    rest = digging_arm(add(hinge, rotate(X, Z, pitch), length), *links[1:])
    return Part(name, hinge, shape.turned(Z, pitch).moved(*hinge), (rest,), joint)


def arm_eye(hinge: Vector, links: Sequence[Link], name: str, point: Vector) -> Eye:
    """A point of the `digging_arm`'s link of this name, given as that link is drawn."""
    link = links[0]
    if link.name == name:
        return Eye(name, add(hinge, rotate(point, Z, link.pitch)))
    return arm_eye(add(hinge, rotate(X, Z, link.pitch), link.length), links[1:], name, point)


class Bars(NamedTuple):
    """A bar on each side, `z` from the middle."""
    z: float
    depth: float
    width: float

    def between(self, start: Vector, end: Vector) -> Shape:
        return beam(CHARCOAL, add(start, Z, self.z), add(end, Z, self.z), self.depth,
                    self.width).both_sides()


def with_backhoe_links(model: Model, idler: Eye, joint: Vector, ear: Vector, crank: Bars,
                       link: Bars, pin_length: float) -> Model:
    """`with_bucket_links` of paired bars, with a pin through their joint."""
    through = pin(STEEL, joint[:2], crank.width, centred(pin_length), 8)
    return with_bucket_links(model, idler, joint, ear, crank.between(idler.point, joint) + through,
                             link.between(joint, ear))
