"""The things that stand on a site."""

import math
from itertools import pairwise

from catalogue.fittings import railing
from kit.outline import arc
from kit.palette import (AMBER, BARK, BLUE_PAINT, BRICK_PAINT, CHARCOAL, CONCRETE, DARK_LEAF, GLASS,
                         GREEN_PAINT, LEAF_PAINT, LIMESTONE, PLYWOOD, RED_PAINT, RUBBER, RUST,
                         SHALE, STEEL, TIMBER, WHITE, WORN_STEEL, Material)
from kit.shape import X, Y, Model, Part, Shape, Vector, union
from kit.solids import Span, ball, beam, box, centred, lathe, pipe, prism, rod, spindle


def _form_panel(length: float, height: float, braces: int) -> Shape:
    """Its face is the plane z = 0, with the studs, walers and braces behind it."""
    count = round(length / 0.5)
    sheet = box(PLYWOOD, centred(length + 0.06), (0, height), (0, 0.03))
    studs = box(TIMBER, centred(0.07), (0, height + 0.04), (0.03, 0.15)).moved(-length / 2 + 0.04)
    walers = box(RED_PAINT, centred(length + 0.5), (0.22, 0.32), (0.15, 0.23))
    brace = (beam(STEEL, (0, height - 0.3, 0.2), (0, 0.05, 0.95), 0.05, 0.05)
             + box(TIMBER, centred(0.16), (0, 0.05), (0.15, 1.05)))
    spacing = length / braces
    return (sheet + studs.repeated(count + 1, x=(length - 0.08) / count)
            + walers.repeated(2, y=height - 0.52)
            + brace.moved((spacing - length) / 2).repeated(braces, x=spacing))


def formwork() -> Model:
    """For a pile cap. The inside is 6 m by 3 m, and 1.2 m deep."""
    sides = _form_panel(6, 1.2, 4).moved(z=1.5).both_sides()
    ends = _form_panel(3, 1.2, 2).moved(z=3).turned(Y, 90).both_ends()
    mat = (rod(RUST, (-2.9, 0.15, -1.25), (2.9, 0.15, -1.25), 0.016, 4).repeated(6, z=0.5)
           + rod(RUST, (-2.75, 0.18, -1.4), (-2.75, 0.18, 1.4), 0.016, 4).repeated(12, x=0.5))
    starters = rod(RUST, (0.22, 0.15, 0.22), (0.22, 1.9, 0.22), 0.018, 4).around(Y, 4)
    links = rod(RUST, (0.23, 0.5, -0.23), (0.23, 0.5, 0.23), 0.012, 4).around(Y, 4)
    cages = (starters + links.repeated(5, y=0.3)).moved(2.25).both_ends()
    return Model(sides + ends + mat + cages)


STOREY, STOREYS, BAY = 3.2, 10, 4.0


def _facade(bays: int) -> Shape:
    """Its face is the plane z = 0."""
    width, height = bays * BAY, STOREY * STOREYS
    across = centred(width - 0.2)
    storey = (box(BRICK_PAINT, across, (0, 1.0), (-0.35, -0.08))
              + box(WHITE, across, (1.0, 1.07), (-0.3, -0.03))
              + box(GLASS, across, (1.07, STOREY - 0.3), (-0.3, -0.24)))
    piers = box(BRICK_PAINT, centred(0.9), (0, height), (-0.45, -0.06)).moved(BAY - width / 2)
    mullions = box(WHITE, (0.48, 0.56), (0, height), (-0.28, -0.18)).both_ends()
    return (storey.repeated(STOREYS, y=STOREY) + piers.repeated(bays - 1, x=BAY)
            + mullions.moved((BAY - width) / 2).repeated(bays, x=BAY)
            + box(CONCRETE, across, (height, height + 0.8), (-0.35, -0.05)))


def building() -> Model:
    height = STOREY * STOREYS
    corner = box(CONCRETE, (11.3, 12.04), (0, height + 0.9), (7.3, 8.04))
    walls = (_facade(6).moved(z=8).both_sides() + _facade(4).moved(z=12).turned(Y, 90).both_ends()
             + corner.both_sides().both_ends())
    floors = box(CONCRETE, centred(24), (STOREY - 0.3, STOREY), centred(16))
    core = box(CONCRETE, (-5, 1), (0, height + 2.8), centred(5), 0.05)
    roof = box(WORN_STEEL, centred(23.3), (height, height + 0.05), centred(15.3))
    chiller = (box(WHITE, (4, 6), (height, height + 1.3), (-4, -2), 0.06)
               + rod(CHARCOAL, (5, height, -3), (5, height + 1.4, -3), 0.7, 12))
    porch = (box(GLASS, (11.8, 12.1), (0, 2.7), centred(4.4))
             + box(WHITE, (11.8, 12.15), (0, 2.7), (-2.25, -2.15)).repeated(5, z=1.1)
             + box(WHITE, (11.8, 13.2), (2.7, 2.95), centred(6), 0.04))
    return Model(walls + floors.repeated(STOREYS, y=STOREY) + core + roof
                 + chiller.repeated(3, z=3) + porch)


def chimney() -> Model:
    """A hollow brick shaft on an eight-sided plinth, hooped with steel."""
    height = 50.0

    def radius(y: float) -> float:
        return 2.3 - y / 50

    shaft = lathe(BRICK_PAINT, [(radius(5) - 0.6, 5), (radius(5), 5), (radius(47), 47), (1.6, 48),
                                (1.6, 48.8), (1.35, 49.3), (1.35, height), (1.0, height)], 20)
    plinth = lathe(BRICK_PAINT, [(1.7, 0), (2.9, 0), (2.9, 4.6), (1.7, 4.6)], 8)
    coping = lathe(CONCRETE, [(1.65, 4.6), (3.05, 4.6), (3.05, 4.9), (2.3, 5.4), (1.65, 5.4)], 8)
    hoops = union(lathe(CHARCOAL, [(radius(y) - 0.05, y), (radius(y) + 0.04, y),
                                   (radius(y) + 0.04, y + 0.25), (radius(y) - 0.05, y + 0.25)], 20)
                  for y in range(11, 47, 5))
    door = box(CHARCOAL, (2.6, 2.73), (0, 2.1), centred(1.1))
    return Model(shaft + hoops + (plinth + coping).turned(Y, 22.5) + door)


def _bed(material: Material, y: Span, phase: float) -> Shape:
    """One layer of rock, with a ragged edge."""
    def ragged(along: float) -> float:
        joints = 0.35 * math.sin(1.3 * along + 0.1 * phase) + 0.6 * math.sin(0.41 * along + 1)
        return joints + 0.16 * math.sin((0.3 + 0.07 * phase) * along * along + phase)

    face = [(5 - y[0] / 9 + ragged(z), z) for z in range(-20, 21, 2)]
    ends = [(x, 20 + ragged(x) / 2) for x in (2, 0, -2, -5)]
    outline = [*face, *ends, *((x, -z) for x, z in reversed(ends))]
    return prism(material, outline, (-y[1], -y[0])).turned(X, 90)


def rock_bench() -> Model:
    """A length of a quarry's bench, to build faces from and to blast."""
    levels = (0, 1.7, 2.6, 4.9, 5.5, 7.8, 9.1, 9.7, 12)
    return Model(union(_bed(SHALE if i % 3 == 1 else LIMESTONE, y, 2.4 * i)
                       for i, y in enumerate(pairwise(levels))))


def barge() -> Model:
    """A deck barge with a walled cargo bay."""
    deck = 2.2
    hull = prism(CHARCOAL, [(-12.5, 0), (11.5, 0), (15, 1.5), (15, deck), (-15, deck), (-15, 1.2)],
                 centred(9), 0.12)
    plating = box(WORN_STEEL, centred(29.6), (deck - 0.1, deck + 0.02), centred(8.6))
    strake = box(BLUE_PAINT, centred(30.1), (1.7, 2.05), centred(9.1), 0.05)
    wall = box(BLUE_PAINT, (-10, 12), (deck, deck + 1.1), (3.4, 3.55))
    wall += prism(BLUE_PAINT, [(0, deck), (0.4, deck), (0.08, deck + 1.1), (0, deck + 1.1)],
                  centred(0.1)).turned(Y, -90).moved(-9.9, 0, 3.55).repeated(11, x=2.18)
    bulkheads = box(BLUE_PAINT, (-10, -9.85), (deck, deck + 1.1), centred(6.8)).repeated(2, x=21.85)
    fender = lathe(RUBBER, arc((0.38, 0), 0.15, 0, 300, 5), 12).turned(X, 90).moved(-10, 1.5, 4.65)
    bollard = spindle(AMBER, [(0.13, deck), (0.13, deck + 0.45), (0.2, deck + 0.5),
                              (0.2, deck + 0.56)], 8).moved(13.4, 0, 3.8).repeated(2, x=0.6)
    house = (box(WHITE, (-13.8, -11.2), (deck, deck + 2.3), centred(3.2), 0.08)
             + box(GLASS, (-13.82, -11.18), (deck + 1.3, deck + 1.95), centred(2.6))
             + box(GLASS, (-13.3, -11.7), (deck + 1.3, deck + 1.95), centred(3.24))
             + box(BLUE_PAINT, (-13.95, -11.05), (deck + 2.3, deck + 2.42), centred(3.5), 0.04))
    rail = railing(WHITE, [(-14.7, deck, z) for z in (-4, -2, 0, 2, 4)])
    side = wall + fender.repeated(5, x=5) + bollard.both_ends()
    return Model(hull + plating + strake + bulkheads + house + rail + side.both_sides(),
                 (Part("deck", (1, deck + 0.02, 0)), Part("waterline", (0, 0.5, 0))))


def tree() -> Model:
    trunk = spindle(BARK, [(0.36, 0), (0.24, 0.5), (0.19, 2.6), (0.1, 5.5)], 8)
    clumps: list[tuple[Vector, float]] = [
        ((0, 6.3, 0), 1.75), ((1.5, 4.9, 0.4), 1.5), ((-1.4, 5.1, -0.6), 1.6),
        ((-0.4, 4.5, 1.6), 1.4), ((0.5, 4.6, -1.6), 1.4), ((-0.9, 6.0, 1.0), 1.2),
        ((1.1, 6.1, -0.8), 1.15)]
    boughs = union(rod(BARK, (0, 2.3, 0), centre, 0.12, 6, taper=0.4) for centre, _ in clumps[1:5])
    crown = union(ball(DARK_LEAF if i in (2, 3, 4) else LEAF_PAINT, centre, radius).crumpled(0.14)
                  for i, (centre, radius) in enumerate(clumps))
    return Model(trunk + boughs + crown)


def _cabin_window(x: Span) -> Shape:
    middle = (x[0] + x[1]) / 2
    return (box(WHITE, x, (1.15, 2.15), (1.15, 1.24), 0.015)
            + box(GLASS, (x[0] + 0.07, middle - 0.03), (1.22, 2.08), (1.2, 1.25))
            + box(GLASS, (middle + 0.03, x[1] - 0.07), (1.22, 2.08), (1.2, 1.25)))


def site_cabin() -> Model:
    """A 20 ft unit. They stack."""
    shell = box(GREEN_PAINT, centred(5.96), (0.15, 2.52), centred(2.34))
    rib = box(GREEN_PAINT, centred(0.12), (0.2, 2.45), centred(0.06))
    ribs = (rib.moved(-2.7, 0, 1.17).repeated(19, x=0.3).both_sides()
            + rib.turned(Y, 90).moved(2.98, 0, -0.9).repeated(7, z=0.3).both_ends())
    frame = (box(WHITE, (2.87, 3.03), (0, 2.59), (1.06, 1.22), 0.015).both_sides().both_ends()
             + box(CHARCOAL, centred(6.02), (0.04, 0.2), centred(2.42))
             + box(WHITE, centred(6.02), (2.43, 2.57), centred(2.42), 0.02))
    windows = (_cabin_window((-2.4, -1.0)) + _cabin_window((-0.5, 0.9))).both_sides()
    door = (box(WHITE, (1.45, 2.45), (0.2, 2.3), (1.15, 1.24), 0.015)
            + box(GLASS, (1.7, 2.2), (1.45, 2.05), (1.2, 1.25))
            + pipe(CHARCOAL, [(1.57, 1.15, 1.2), (1.57, 1.15, 1.29), (1.72, 1.15, 1.29)], 0.018)
            + box(STEEL, (1.35, 2.55), (0, 0.17), (1.2, 1.6), 0.02))
    return Model(shell + ribs + frame + windows + door)
