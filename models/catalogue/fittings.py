"""What many machines have in common: wheels, tracks, rams, cabs and rails."""

from itertools import pairwise
from typing import NamedTuple, Sequence

from kit.outline import Outline, arc, inset, thickened
from kit.palette import (AMBER, CHARCOAL, CHROME, GLASS, HEADLAMP, RUBBER, STEEL, WORN_STEEL,
                         Material)
from kit.shape import X, Y, Z, Part, Shape, Vector, add, between, rotate, union
from kit.solids import Span, beam, box, centred, lathe, pin, pipe, prism, rod, spindle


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


def track(length: float, height: float, z: Span) -> Shape:
    """A crawler with its cleats, idlers and rollers."""
    cleat_height, shoe = 0.04, 0.07
    radius, middle = height / 2 - cleat_height, height / 2
    end = (length - height) / 2
    half_loop = [(0, cleat_height), *arc((end, middle), radius, -90, 90, 6), (0, middle + radius)]
    belt = prism(WORN_STEEL, thickened(half_loop[::-1], shoe), z, smooth=True)
    cleat = box(WORN_STEEL, centred(0.06), (radius - 0.02, middle), z)
    count = round(end / 0.26)
    row = cleat.moved(end / count / 2).repeated(count, x=end / count)
    cleats = row + row.scaled(y=-1)
    cleats += union(cleat.turned(Z, -15 - 30 * i).moved(end) for i in range(6))
    inner = z[0] + 0.1, z[1] - 0.1
    idler = pin(CHARCOAL, (end, middle), radius - shoe, inner, 14)
    idler += pin(STEEL, (end, middle), 0.35 * radius, (z[0] + 0.04, z[1] - 0.04))
    rollers = pin(STEEL, (0.2 * (end - 0.5), 0.21), 0.1, inner, 8).repeated(3, x=0.4 * (end - 0.5))
    frame = box(CHARCOAL, centred(2 * end), (0.24, 0.68 * height), (z[0] + 0.07, z[1] - 0.07), 0.04)
    return (belt + cleats.moved(y=middle) + idler + rollers).both_ends() + frame


def ram(barrel: Material, foot: Vector, head: Vector, radius: float) -> Shape:
    gland = between(foot, head, 0.58)
    return (rod(barrel, foot, gland, radius)
            + rod(CHARCOAL, gland, between(foot, head, 0.61), 1.15 * radius)
            + rod(CHROME, gland, head, 0.55 * radius)
            + pin(barrel, head[:2], radius, (head[2] - radius, head[2] + radius), 8))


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
