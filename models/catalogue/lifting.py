"""The cranes, and the bucket that they carry."""

import math
from itertools import pairwise
from typing import Sequence

from catalogue.fittings import beacon, cleats, exhaust, glazed_cab, ladder, louvres, railing, track
from kit.outline import arc, thickened
from kit.palette import (CHARCOAL, CONCRETE, ORANGE_PAINT, RED, RED_PAINT, RUBBER, STEEL, WHITE,
                         YELLOW_PAINT, Material)
from kit.shape import X, Y, Z, Model, Part, Shape, Vector, add, between, rotate, union
from kit.solids import beam, box, centred, lathe, pin, pipe, prism, rod

PAINT = YELLOW_PAINT
SLEWING_RING, JIB_LEVEL, APEX = 33.0, 35.0, 41.0
JIB_LENGTH, JIB_DEPTH, TAIL_LENGTH = 46.0, 1.5, 13.0
TROLLEY_RADIUS, CABLE_LENGTH = 20.0, 20.0
BOOM_FOOT: Vector = (1.4, 2.1, 0)
BOOM_LENGTH, BOOM_ANGLE = 40.0, 60.0
MAST_HEAD = rotate((8, 0, 0), Z, 72)  # as the boom is drawn, along X
LUFFING_SHEAVE: Vector = (-4.3, 3.75, 0)

Chord = tuple[Vector, Vector]


def _lacing(one: Chord, other: Chord, diagonals: int, paint: Material = PAINT) -> Shape:
    zigzag = [between(*(other if i % 2 else one), i / diagonals) for i in range(diagonals + 1)]
    return pipe(paint, zigzag, 0.055, 4)


def _truss(chords: Sequence[Chord], diagonals: int, thickness: float,
           paint: Material = PAINT) -> Shape:
    return (union(beam(paint, *chord, thickness, thickness) for chord in chords)
            + union(_lacing(a, b, diagonals, paint) for a, b in pairwise([*chords, chords[0]])))


def _tower(bottom: float, top: float, width: float, top_width: float, diagonals: int) -> Shape:
    return _truss([((x * width, bottom, z * width), (x * top_width, top, z * top_width))
                   for x, z in ((0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5))],
                  diagonals, 0.18)


def _mast() -> Shape:
    footing = box(CONCRETE, centred(6), (0, 0.6), centred(6), 0.08)
    shoes = box(CHARCOAL, (0.7, 1.2), (0.6, 0.8), (0.7, 1.2)).around(Y, 4)
    collar = box(PAINT, centred(1.9), (-0.07, 0.07), (0.89, 1.01)).around(Y, 4)
    return (footing + shoes + _tower(0.6, SLEWING_RING - 0.3, 1.9, 1.9, 16)
            + collar.moved(y=4.6).repeated(8, y=4.01) + ladder(STEEL, 32, 0.5).moved(-0.5, 0.6)
            + box(PAINT, centred(2.3), (SLEWING_RING - 0.4, SLEWING_RING), centred(2.3), 0.05))


def _counter_jib() -> Shape:
    y, tail = JIB_LEVEL, -TAIL_LENGTH
    deck = box(PAINT, (tail, 0), (y - 0.2, y + 0.15), (0.65, 0.85)).both_sides()
    deck += box(STEEL, (tail + 2.6, -0.8), (y, y + 0.08), centred(1.3))
    rails = railing(PAINT, [(-1.2 - 1.8 * i, y + 0.15, 0.8) for i in range(6)]).both_sides()
    ballast = box(CONCRETE, (tail + 0.1, tail + 0.55), (y - 2.0, y + 1.1), centred(1.28), 0.04)
    winch = (pin(CHARCOAL, (-8.2, y + 0.65), 0.45, centred(0.9))
             + pin(PAINT, (-8.2, y + 0.65), 0.58, (0.45, 0.5), 16).both_sides()
             + box(WHITE, (-6.8, -5.6), (y, y + 1.4), centred(0.9), 0.05))
    ties = rod(CHARCOAL, (0, APEX, 0.1), (tail + 2.8, y + 0.1, 0.75), 0.045, 4).both_sides()
    return deck + rails + ballast.repeated(5, x=0.49) + winch + ties


def _jib() -> Shape:
    y, ridge = JIB_LEVEL, JIB_LEVEL + JIB_DEPTH
    chords: list[Chord] = [((0.8, y, z), (JIB_LENGTH, y, z)) for z in (-0.65, 0.65)]
    lattice = union(beam(PAINT, *chord, 0.16, 0.16) for chord in chords)
    top: Chord = ((0.8, ridge, 0), (JIB_LENGTH, ridge, 0))
    lattice += beam(PAINT, top[0], between(*top, 45 / 46), 0.16, 0.16)
    lattice += _lacing(chords[0], top, 46).both_sides() + _lacing(chords[0], chords[1], 30)
    ties = union(rod(CHARCOAL, (0, APEX, 0), (x, ridge, 0), 0.045, 4) for x in (13.6, 33.2))
    head = (rod(CHARCOAL, (0, SLEWING_RING, 0), (0, SLEWING_RING + 0.35, 0), 1.1, 20)
            + box(PAINT, centred(2.0), (SLEWING_RING + 0.3, SLEWING_RING + 0.5), centred(2.0))
            + _tower(SLEWING_RING + 0.5, y, 1.7, 1.7, 1) + _tower(y, APEX, 1.7, 0.25, 5)
            + box(PAINT, centred(0.6), (APEX - 0.3, APEX + 0.15), centred(0.5), 0.05)
            + beacon((0, APEX + 0.15, 0)))
    cab = box(WHITE, (0, 1.9), (32.9, 33.5), (1.05, 2.35), 0.08)
    cab += glazed_cab(WHITE, [(0, 33.45), (1.9, 33.45), (2.2, 34.0), (1.9, 34.9), (0, 34.9)],
                      (1.07, 2.33))
    end_stop = box(RED, (JIB_LENGTH - 0.1, JIB_LENGTH + 0.1), (y - 0.3, y + 0.2), centred(1.5))
    return lattice + ties + head + cab + end_stop + _counter_jib()


def _hook() -> Shape:
    """With the bottom of its throat on the origin."""
    curve = [(0, 0.68), (0, 0.45), *arc((0, 0.17), 0.17, 140, 380, 8)]
    cheeks = prism(PAINT, [(-0.14, 0.62), (0.14, 0.62), (0.36, 1.05), (0.36, 1.6), (-0.36, 1.6),
                           (-0.36, 1.05)], centred(0.26), 0.04)
    return (prism(CHARCOAL, thickened(curve, 0.09), centred(0.1)) + cheeks
            + pin(CHARCOAL, (0, 1.25), 0.2, centred(0.3)))


def _hoist_rope(top: Vector, shortest: float) -> Part:
    x, bottom = top[0], top[1] - CABLE_LENGTH
    hook = Part("hook", (x, bottom, 0), _hook().moved(x, bottom))
    # The falls end inside the block, however far the cable is stretched.
    falls = rod(RUBBER, (0.24, top[1], 0), (0.24, bottom + 0.9, 0), 0.03, 6).both_ends()
    return Part("cable", top, falls.moved(x), (hook,), f"HOIST {shortest:g}")


def tower_crane() -> Model:
    x, top = TROLLEY_RADIUS, JIB_LEVEL - 0.5
    cable = _hoist_rope((x, top, 0), 1.6)
    carriage = (box(CHARCOAL, centred(1.6), (top, top + 0.25), centred(1.6), 0.04)
                + pin(STEEL, (0.55, JIB_LEVEL - 0.1), 0.2, (0.74, 0.84)).both_sides().both_ends()
                + pin(STEEL, (0.4, top), 0.2, centred(0.14)).both_ends())
    trolley = Part("trolley", (x, JIB_LEVEL, 0), carriage.moved(x), (cable,), "SLIDE -18.4 25.3")
    return Model(_mast(), (Part("jib", (0, SLEWING_RING, 0), _jib(), (trolley,), "HOR"),))


def _boom_section(start: float, end: float, near: tuple[float, float], far: tuple[float, float],
                  diagonals: int) -> Shape:
    """Along X, between two cross-sections of a depth and a width."""
    return _truss([((start, y * near[0], z * near[1]), (end, y * far[0], z * far[1]))
                   for y, z in ((0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5))],
                  diagonals, 0.15, RED_PAINT)


def _on_boom(point: Vector) -> Vector:
    return add(BOOM_FOOT, rotate(point, Z, BOOM_ANGLE))


def _lattice_boom() -> Part:
    """The pendants tie the boom's head to a live mast, which luffs with the boom."""
    full, head = (1.5, 1.5), BOOM_LENGTH
    lattice = (_boom_section(0, 6, (0.25, 1.5), full, 5)
               + _boom_section(6, head - 6, full, full, 22)
               + _boom_section(head - 6, head - 0.4, full, (0.6, 0.8), 5))
    splice = box(CHARCOAL, centred(0.16), (0.66, 0.84), centred(1.68)).around(X, 4)
    sheaves = (pin(CHARCOAL, (head, -0.3), 0.42, centred(0.5), 16)
               + pin(CHARCOAL, (head - 0.2, 0.55), 0.3, centred(0.3))
               + prism(RED_PAINT, [(head - 0.9, -0.35), (head + 0.25, -0.55), (head, 0.75),
                                   (head - 0.9, 0.35)], (0.28, 0.42)).both_sides())
    top = add(MAST_HEAD, Z, 0.5)
    mast = beam(CHARCOAL, (0, 0, 0.9), top, 0.3, 0.16).both_sides()
    mast += pin(STEEL, top[:2], 0.3, centred(1.2)) + pin(CHARCOAL, (0, 0), 0.2, centred(2.1))
    pendants = rod(CHARCOAL, top, (head - 0.4, 0.4, 0.36), 0.045, 6).both_sides()
    hoist_rope = rod(RUBBER, (0.3, 1.1, 0), (head - 0.2, 0.85, 0), 0.025, 6)
    winch = pin(CHARCOAL, (0.6, 0.7), 0.45, centred(1.1))
    shape = (lattice + splice.moved(6).repeated(3, x=14) + sheaves + mast + pendants + hoist_rope
             + winch)
    children = _hoist_rope(_on_boom((head, -0.3, 0)), 3), Part("mast-head", _on_boom(MAST_HEAD))
    return Part("boom", BOOM_FOOT, shape.turned(Z, BOOM_ANGLE).moved(*BOOM_FOOT), children,
                "VERT -42 23")


def _luffing_ropes() -> tuple[Part, ...]:
    """Four lengths that slide over one another, to span from 2.3 to 9.2 m."""
    head = _on_boom(MAST_HEAD)
    length = 2.3 / math.dist(LUFFING_SHEAVE, head)

    def piece(number: int) -> Part:
        share = number / 3
        start, end = (between(LUFFING_SHEAVE, head, share * (1 - length) + along)
                      for along in (0, length))
        falls = rod(RUBBER, start, end, 0.03, 6).moved(z=-0.36).repeated(4, z=0.24)
        return Part(f"luffing-rope{number + 1}", LUFFING_SHEAVE, falls,
                    joint=f"RAM {share:.4g} mast-head")

    return tuple(map(piece, range(4)))


def _crawler_house() -> Shape:
    deck = box(CHARCOAL, (-4.9, 1.9), (1.45, 1.8), centred(3.2), 0.05)
    deck += prism(CHARCOAL, [(0.6, 1.8), (1.9, 1.8), (1.6, 2.35), (1.2, 2.35)],
                  (1.0, 1.12)).both_sides()
    house = box(RED_PAINT, (-3.5, 0.2), (1.8, 3.2), (0.75, 1.6), 0.08)
    house += louvres((-3.1, -1.7), (2.15, 2.9), 1.6, RED_PAINT)
    house += box(WHITE, (-1.4, 0), (2.7, 2.95), (1.5, 1.61))
    winches = pin(STEEL, (-0.9, 2.4), 0.5, centred(1.4)).repeated(2, x=-1.5)
    slabs = box(CHARCOAL, (-5.1, -3.6), (1.8, 2.2), centred(4.2), 0.07).repeated(4, y=0.42)
    cab = box(RED_PAINT, (0.4, 2.6), (1.5, 2.15), (1.15, 2.2), 0.08)
    cab += glazed_cab(RED_PAINT, [(0.4, 2.1), (2.6, 2.1), (2.7, 2.6), (2.25, 3.5), (0.4, 3.5)],
                      (1.17, 2.18))
    rails = railing(STEEL, [(-3.3 + 1.1 * i, 3.2, 1.5) for i in range(4)], 0.8).both_sides()
    sheave = pin(STEEL, LUFFING_SHEAVE[:2], 0.25, centred(1.0))
    sheave += box(RED_PAINT, (-4.6, -4.0), (3.4, 4.0), (0.5, 0.6), 0.03).both_sides()
    return (deck + sheave + house.both_sides() + winches + slabs + cab + rails
            + beacon((0.7, 3.58, 1.7)) + exhaust((-2.6, 3.2, -1.1), 0.7))


def crawler_crane() -> Model:
    carbody = box(CHARCOAL, centred(3.2), (0.4, 1.15), centred(4.0), 0.08)
    carbody += rod(STEEL, (0, 1.1, 0), (0, 1.45, 0), 1.2, 20)
    cab = Part("cab", (0, 1.3, 0), _crawler_house(), (_lattice_boom(), *_luffing_ropes()), "HOR")
    return Model(carbody + track(7.0, 1.25, (1.9, 2.85)).both_sides(),
                 (cab, *cleats(7.0, 1.25, (1.9, 2.85))))


def _hoop(radius: float, y: float) -> Shape:
    return lathe(CHARCOAL, arc((radius, y), 0.04, -90, 210, 5), 20)


def concrete_bucket() -> Model:
    """Holds 1 m³, and is low enough to stand under a mixer's chute."""
    side = [(0.17, 0.3), (0.17, 0.4), (0.74, 0.95), (0.74, 1.35)]
    hopper = lathe(ORANGE_PAINT, thickened(side, 0.03), 20)
    legs = rod(CHARCOAL, (0.78, 0.04, 0), (0.78, 1.0, 0), 0.035).turned(Y, 45).around(Y, 4)
    frame = _hoop(0.78, 0.04) + _hoop(0.78, 0.98) + _hoop(0.76, 1.35) + legs
    bail = pipe(CHARCOAL, [(0, 1.0, 0.81), (0, 1.5, 0.81), (0, 2.08, 0.04)], 0.04).both_sides()
    eye = lathe(STEEL, arc((0.11, 0), 0.03, 0, 300, 5), 12).turned(X, 90).turned(Y, 90)
    hinge: Vector = (0, 0.5, 0)
    gate = (prism(STEEL, thickened(arc(hinge[:2], 0.27, 225, 315, 4), 0.025), centred(0.46))
            + prism(STEEL, [(0, 0.56), (-0.19, 0.3), (0.19, 0.3)], (0.23, 0.25)).both_sides()
            + pipe(RED, [(0, 0.5, 0.27), (0.6, 0.62, 0.27), (0.6, 0.62, -0.1)], 0.02))
    parts = Part("gate", hinge, gate), Part("outlet", (0, 0.25, 0)), Part("eye", (0, 2.2, 0))
    return Model(hopper + frame + bail + eye.moved(y=2.12), parts)
