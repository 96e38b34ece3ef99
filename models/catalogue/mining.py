"""The haul truck, the mining shovel and the crusher."""

import math
from functools import partial

from catalogue.fittings import (Bars, Eye, Link, Ram, arm_eye, axle, axle_beam, beacon, cleats,
                                digging_arm, exhaust, glazed_cab, ladder, louvres, railing, ram,
                                scoop, steered_axle, track, wheel, with_backhoe_links, with_rams,
                                work_lamp)
from kit.outline import arc, thickened
from kit.palette import (BLUE_PAINT, CHARCOAL, CONCRETE, GLASS, LIMESTONE, RED, RUBBER,
                         SAFETY_YELLOW, STEEL, TAIL_LAMP, WHITE, WORN_STEEL, YELLOW_PAINT, Material)
from kit.shape import X, Y, Z, Model, Part, Shape, Vector, add, between, subtract, union
from kit.solids import ball, beam, box, centred, extrusion, pin, pipe, prism, rod

PAINT = YELLOW_PAINT
TYRE_RADIUS = 1.35
BOOM_LENGTH, STICK_LENGTH, BUCKET_LENGTH = 9.2, 4.6, 3.2


def _stairs(material: Material, foot: Vector, head: Vector) -> Shape:
    """A flight 0.7 m wide with handrails. `foot` and `head` have the same z."""
    count = round((head[1] - foot[1]) / 0.25)
    treads = union(box(STEEL, centred(0.26), centred(0.04), centred(0.66))
                   .moved(*between(foot, head, (i + 0.5) / count)) for i in range(count))
    side = beam(material, foot, head, 0.2, 0.05)
    side += railing(material, [foot, between(foot, head, 0.5), head])
    return treads + side.moved(z=-0.35).repeated(2, z=0.7)


def _floodlight(centre: Vector) -> Shape:
    return work_lamp((0, 0, 0)).scaled(2, 2, 2).moved(*centre)


def _truck_front() -> Shape:
    """The deck with the cab on its left, the radiator, and the stairs across the radiator."""
    deck = box(PAINT, (2.3, 4.55), (2.82, 3.05), centred(5.3), 0.04)
    engine = box(PAINT, (2.2, 4.5), (1.1, 2.9), centred(2.5), 0.08)
    grille = louvres(centred(2.0), (1.4, 2.75), 4.5, CHARCOAL).turned(Y, 90)
    bumper = box(PAINT, (4.2, 5.25), (0.85, 1.2), centred(4.7), 0.06)
    cab = box(PAINT, (2.45, 4.2), (3.0, 3.75), (-2.35, -0.6), 0.06)
    cab += glazed_cab(PAINT, [(2.47, 3.7), (4.2, 3.7), (4.05, 4.75), (2.47, 4.75)], (-2.33, -0.62))
    filters = rod(CHARCOAL, (3.2, 3.4, 0.9), (4.2, 3.4, 0.9), 0.33, 12).repeated(2, z=0.8)
    stairs = _stairs(CHARCOAL, (-1.9, 1.2, 4.9), (0.9, 3.0, 4.9)).turned(Y, 90)
    landing = box(PAINT, (4.5, 5.25), (2.9, 3.05), (-2.0, -0.9))
    rails = railing(CHARCOAL, [(2.4, 3.05, 2.58), (3.5, 3.05, 2.58), (4.5, 3.05, 2.58),
                               (4.5, 3.05, 2.0)]).both_sides()
    rails += railing(CHARCOAL, [(4.5, 3.05, z) for z in (2.0, 0.6, -0.9)])
    rails += railing(CHARCOAL, [(4.5, 3.05, -2.0), (5.22, 3.05, -2.0), (5.22, 3.05, -0.9)])
    side = (_floodlight((4.55, 2.65, 2.25)) + _floodlight((5.2, 1.02, 1.3))
            + ladder(CHARCOAL, 0.9).moved(5.27, 0.35, 2.05)
            + box(CHARCOAL, (4.4, 4.5), (3.7, 4.4), (2.7, 3.0), 0.03)
            + rod(CHARCOAL, (4.45, 4.0, 2.55), (4.45, 4.0, 2.8), 0.03))
    return (deck + engine + grille + bumper + cab + filters + stairs + landing + rails
            + side.both_sides())


def _truck_frame() -> Shape:
    rail = prism(CHARCOAL, [(4.3, 0.95), (4.3, 1.8), (0.5, 1.9), (-2.2, 2.5), (-3.75, 2.7),
                            (-3.75, 2.2), (-1.0, 1.2)], (0.45, 0.8))
    side = (rail + ram(PAINT, (2.6, 2.9, 1.45), (2.6, 1.3, 1.45), 0.22)
            + box(PAINT, (-0.35, 0.95), (0.95, 2.2), (1.25, 2.3), 0.15)
            + box(TAIL_LAMP, (-3.8, -3.7), (2.25, 2.45), (0.48, 0.78)))
    return (side.both_sides() + pin(CHARCOAL, (-2.0, TYRE_RADIUS), 0.62, centred(2.0))
            + pin(STEEL, (-3.5, 2.55), 0.16, centred(1.9)))


def _rock_body() -> Shape:
    """With a canopy over the cab, and a raised tail in place of a gate."""
    floor, top, front, half = 2.88, 4.55, 2.15, 2.74
    bottom = [(front, floor), (-3.7, floor), (-5.35, floor + 0.6)]
    pan = prism(PAINT, thickened(bottom[::-1], 0.12), centred(2 * half))
    lining = prism(WORN_STEEL, thickened(bottom, 0.02), centred(2 * half - 0.04))
    rim = [(-5.35, floor + 0.85), (-4.4, top), (0.6, top), (1.5, 5.15), (front, 5.15)]
    keel = [(-5.35, floor + 0.55), (-3.7, floor - 0.05), (-0.8, floor - 0.1), (0.9, 2.3),
            (front, floor)]
    wall = prism(PAINT, [*keel, *rim[::-1]], (half - 0.02, half + 0.1))
    rails = union(prism(PAINT, thickened(line, 0.26), (half - 0.04, half + 0.3), 0.05)
                  for line in (rim, keel[::-1]))
    ribs = union(beam(PAINT, (x + 0.25, y, 0), (x, top - 0.1, 0), 0.3, 0.26, 0.05)
                 for x, y in ((-3.7, 2.9), (-2.3, 2.9), (-0.9, 2.85), (0.5, 2.5)))
    ribs = ribs.moved(z=half + 0.14)
    headboard = box(PAINT, (front - 0.05, front + 0.12), (floor - 0.1, 5.15),
                    centred(2 * half + 0.2))
    roof = [(front - 0.1, 5.15), (4.5, 5.25), (4.95, 5.45)]
    canopy = prism(PAINT, thickened(roof, 0.12), centred(2 * half + 0.2))
    edge = prism(PAINT, [(1.5, 5.1), (front, 4.7), (3.0, 5.05), (4.55, 5.12), (5.0, 5.36),
                         (4.95, 5.47), (1.9, 5.36)], (half, half + 0.28), 0.04)
    runner = box(CHARCOAL, (-3.7, 1.8), (2.5, floor - 0.05), (0.45, 0.8))
    return pan + lining + headboard + canopy + (wall + rails + ribs + edge + runner).both_sides()


def haul_truck() -> Model:
    tyre = wheel(PAINT, TYRE_RADIUS / 2, 0.38, lugged=True).scaled(2, 2, 2)
    bed = Part("bed", (-3.5, 2.55, 0), _rock_body(),
               (Part("load", (-1.2, 2.92, 0)), Part("lip", (-5.35, 3.52, 0))), "VERT 0 50")
    parts = (bed, steered_axle("wheels1", 2.6, tyre, TYRE_RADIUS, 4.95, "wheels2"),
             axle("wheels2", -2.0, tyre.repeated(2, z=-0.85), TYRE_RADIUS, 5.25))
    body = _truck_front() + _truck_frame() + axle_beam(2.6, TYRE_RADIUS, 4.5)
    hoist = Ram("bed", Eye("", (0.3, 1.1, 1.0)), Eye("bed", (-0.2, 2.6, 1.0)), 0.2, PAINT, 0.97,
                stages=2)
    return with_rams(Model(body, parts), hoist)


def _shovel_house() -> Shape:
    """The engine house has a railed roof, and the cab stands on a riser to see into the truck."""
    deck = box(CHARCOAL, (-5.2, 2.7), (2.3, 2.85), centred(5.8), 0.06)
    plan = [(-4.9, 2.95), (-5.7, 2.85), (-6.2, 1.6), (-6.2, -1.6), (-5.7, -2.85), (-4.9, -2.95)]
    counterweight = prism(CHARCOAL, plan, (2.3, 5.0), 0.15).turned(X, -90)
    house = box(PAINT, (-5.0, -0.4), (2.8, 5.3), centred(5.8), 0.1)
    house += box(PAINT, (-0.5, 2.6), (2.8, 5.3), (-2.9, -1.15), 0.1)
    house += box(PAINT, (-0.5, 1.6), (2.8, 5.3), (1.4, 2.9), 0.1)
    cab = box(PAINT, (0.3, 2.9), (5.25, 5.9), (-2.95, -1.1), 0.06)
    cab += glazed_cab(PAINT, [(0.32, 5.85), (2.88, 5.85), (3.15, 7.3), (0.32, 7.3)], (-2.93, -1.12))
    cheek = prism(PAINT, [(-0.5, 2.8), (2.7, 2.8), (1.8, 4.4), (1.0, 4.6), (-0.5, 3.8)],
                  (0.72, 0.88))
    side = (cheek + louvres((-4.6, -3.0), (3.3, 4.9), 2.9, CHARCOAL).repeated(2, x=2.0)
            + exhaust((0, 0, 0), 0.9).scaled(2.4, 2, 2.4).moved(-3.9, 5.3, 1.0)
            + rod(CHARCOAL, (-1.6, 5.3, 0.5), (-1.6, 6.2, 0.5), 0.3, 10).repeated(2, z=0.8)
            + railing(CHARCOAL, [(0.2, 5.3, 2.8), (-1.5, 5.3, 2.8), (-3.2, 5.3, 2.8),
                                 (-4.9, 5.3, 2.8), (-4.9, 5.3, 1.4), (-4.9, 5.3, 0)], 1.1)
            + box(TAIL_LAMP, (-6.22, -6.1), (4.3, 4.55), (0.9, 1.4)))
    walkway = box(CHARCOAL, (-4.8, 2.7), (2.7, 2.82), (2.85, 3.65))
    walkway += railing(CHARCOAL, [(x, 2.82, 3.62) for x in (-4.75, -2.9, -1.0, 0.8, 2.65)])
    stairs = _stairs(CHARCOAL, (2.3, 2.85, 3.25), (-0.3, 5.3, 3.25))
    return (deck + counterweight + house + cab + (side + walkway + stairs).both_sides()
            + box(CHARCOAL, (-4.6, -2.4), (5.25, 5.75), centred(3.4), 0.1)
            + beacon((0.7, 7.38, -2.5)) + _floodlight((3.1, 7.52, -2.6)).repeated(3, z=0.58)
            + _floodlight((1.62, 4.9, 2.15)))


def _shovel_boom() -> Shape:
    """This, the stick and the bucket are each drawn along +X from their own hinge."""
    side = [(-0.45, -0.2), (0.2, -0.45), (3.6, 0.6), (4.2, 0.7), (4.9, 0.64), (9.1, -0.4),
            (9.6, -0.12), (9.5, 0.38), (5.0, 2.25), (4.1, 2.45), (3.1, 2.2), (-0.35, 0.4)]
    twins = (prism(PAINT, [(3.7, 2.3), (5.2, 2.1), (4.5, 3.05), (4.1, 3.05)], (0.1, 0.62))
             + pipe(RUBBER, [(0.1, 0.7, 0.25), (3.1, 2.28, 0.25), (3.9, 2.5, 0.25)], 0.07)
             .repeated(2, z=0.25) + _floodlight((5.6, 1.3, 0.88)))
    pins = union(pin(CHARCOAL, centre, 0.24, centred(width)) for centre, width
                 in (((0, 0), 1.9), ((3.9, 1.5), 2.5), ((BOOM_LENGTH, 0), 1.55)))
    return prism(PAINT, side, centred(1.35), 0.08) + twins.both_sides() + pins


def _shovel_stick() -> Shape:
    side = [*arc((0, 0), 1.45, 125, 215, 4), (0.2, -0.5), (4.65, -0.3), (4.9, 0), (4.65, 0.32),
            (0.6, 1.0)]
    lugs = prism(PAINT, [(-0.3, 1.0), (1.1, 0.85), (0.5, 1.6), (0.1, 1.6)], (0.1, 0.52))
    return prism(PAINT, side, centred(1.08), 0.07) + lugs.both_sides()


def _rock_bucket() -> Shape:
    shell = [(0.3, -0.25), (0.42, 0.95), (0.7, 1.55), (1.25, 1.85), (1.8, 1.78), (2.25, 1.35),
             (2.85, 0.33)]
    tooth = prism(STEEL, [(2.6, 0.48), (2.82, 0.62), (BUCKET_LENGTH, 0)], centred(0.26))
    wear_strip = prism(CHARCOAL, thickened(shell[:0:-1], 0.06), centred(0.25), smooth=True)
    ears = prism(WORN_STEEL, [(-0.32, -0.1), (0, -0.34), (0.4, -0.2), (0.6, 1.2), (0.1, 1.0),
                              (-0.24, 0.4)], (0.56, 0.72))
    return (scoop(WORN_STEEL, shell, 3.0) + tooth.moved(z=-1.35).repeated(6, z=0.54)
            + wear_strip.moved(z=-1.2).repeated(5, z=0.6) + ears.both_sides()
            + pin(STEEL, (0, 0), 0.16, centred(1.6), 8))


def mining_shovel() -> Model:
    """A backhoe of about 200 t, as DIG draws a bucket toward the machine."""
    hinge: Vector = (1.3, 4.0, 0)
    links = (Link("boom", _shovel_boom(), BOOM_LENGTH, 38, "VERT -80 30"),
             Link("stick", _shovel_stick(), STICK_LENGTH, -72, "VERT -38 85"),
             Link("bucket", _rock_bucket(), BUCKET_LENGTH, -115, "VERT -110 85"))
    undercarriage = (track(3.9, 1.0, (0.95, 1.45)).scaled(2, 2, 2).both_sides()
                     + box(CHARCOAL, centred(3.8), (0.85, 1.9), centred(4.2), 0.2)
                     + rod(WORN_STEEL, (0, 1.85, 0), (0, 2.35, 0), 1.7, 24))
    cab = Part("cab", (0, 2.3, 0), _shovel_house(), (digging_arm(hinge, *links),), "HOR")
    on = partial(arm_eye, hinge, links)
    joint = on("stick", (3.8, 1.1, 0)).point
    model = with_backhoe_links(Model(undercarriage, (cab, *cleats(3.9, 1.0, (0.95, 1.45), 2))),
                               on("stick", (3.7, 0, 0)), joint, on("bucket", (0.1, 0.85, 0)).point,
                               Bars(0.62, 0.28, 0.12), Bars(0.45, 0.3, 0.2), 1.45)
    return with_rams(
        model,
        Ram("boom", Eye("cab", (2.31, 3.27, 0.95)), on("boom", (3.9, 1.5, 0.95)), 0.25, PAINT),
        Ram("stick", on("boom", (4.3, 2.85, 0.36)), on("stick", (-1.2, 0.2, 0.36)), 0.22, PAINT,
            0.68),
        Ram("bucket", on("stick", (0.3, 1.4, 0.32)), Eye("bucket-crank", (*joint[:2], 0.32)), 0.19,
            PAINT, 0.68))


def _rocks(start: Vector, end: Vector, count: int, radius: float, spread: float) -> Shape:
    """Lumps of uneven size, strewn along a line."""
    def lump(i: int) -> Shape:
        centre = add(between(start, end, i / (count - 1)), Z, spread * math.sin(2.4 * i))
        return ball(LIMESTONE, centre, radius * (1 + 0.3 * math.sin(1.7 * i)), 6)

    return union(map(lump, range(count))).crumpled(0.2 * radius)


def _trestle(top: Vector, width: float) -> Shape:
    """Two braced legs on a footing."""
    x, y, half = top[0], top[1], width / 2
    leg = beam(STEEL, (x, 0.3, half + 0.1 * y), (x, y, half), 0.25, 0.25)
    brace = rod(STEEL, (x, 0.4, half + 0.1 * y), (x, y - 0.2, -half), 0.07, 6)
    return ((leg + brace).both_sides()
            + box(CONCRETE, (x - 0.5, x + 0.5), (0, 0.4), centred(width + 0.2 * y + 1)))


def _dump_hopper() -> Shape:
    """Open toward -X over a kerb, so that a truck tips into it from level ground."""
    slab = box(CONCRETE, (-21, -13), (0, 0.2), centred(8.6))
    kerb = box(SAFETY_YELLOW, (-21, -20.5), (0.1, 0.55), centred(7.6))
    kerb += box(RUBBER, (-21.02, -20.48), (0.2, 0.57), (-3.3, -2.7)).repeated(6, z=1.2)
    flare = [(3.7, 0.2), (3.7, 1.8), (4.9, 4.6)]
    wall = extrusion(BLUE_PAINT, thickened(flare, 0.15), (-20.5, -13.5))
    wall += extrusion(WORN_STEEL, thickened(flare[::-1], 0.03), (-20.45, -13.5))
    wall += extrusion(BLUE_PAINT, [(3.8, 0.2), (4.25, 0.2), (5.2, 4.5), (5.0, 4.5), (3.8, 1.8)],
                      (-20.5, -20.25)).repeated(5, x=1.7)
    wall += box(BLUE_PAINT, (-20.55, -13.3), (4.45, 4.7), (4.8, 5.25))
    wall += extrusion(BLUE_PAINT, [(1.4, 0.2), *flare, (1.4, 4.6)], (-13.6, -13.35))
    lintel = box(BLUE_PAINT, (-13.65, -13.3), (3.9, 4.7), centred(9.7))
    lining = box(WORN_STEEL, (-20.5, -13.5), (0.1, 0.25), centred(7.4))
    return slab + kerb + wall.both_sides() + lintel + lining


def _apron_feeder() -> Shape:
    """Carries boulders from the hopper's floor up to the jaws."""
    tail: Vector = (-16, 0.4, 0)
    head: Vector = (-3.6, 8.6, 0)
    length = math.dist(tail, head)
    pans = box(WORN_STEEL, (-0.12, 0.25), (0, length), centred(2.6))
    pans += box(CHARCOAL, (-0.22, 0), (0.3, 0.42), centred(2.5)).repeated(18, y=0.8)
    skirt = box(BLUE_PAINT, (-0.65, 0.45), (0, length), (1.3, 1.45))
    skirt += box(BLUE_PAINT, (-0.65, 0.45), (4, 4.15), (1.4, 1.58)).repeated(8, y=1.5)
    return ((pans + skirt.both_sides()).along(tail, head)
            + pin(CHARCOAL, head[:2], 0.6, centred(3.5)) + _trestle((-8.5, 5.0, 0), 2.6)
            + _rocks(add(between(tail, head, 0.1), Y, 0.6), add(head, Y, 0.6), 12, 0.55, 0.6))


def _jaw_crusher() -> Shape:
    """On a steel tower, with its flywheels, a rock breaker and a control room."""
    column = box(STEEL, (-4.2, -3.85), (0.3, 4.2), (2.9, 3.25)).repeated(2, x=6.5)
    column += union(rod(STEEL, (a, 0.4, 3.07), (b, 4.0, 3.07), 0.08, 6)
                    for a, b in ((-4, 2.5), (2.5, -4)))
    column += railing(SAFETY_YELLOW, [(x, 4.4, 3.9) for x in (-4.4, -2.6, -0.8, 1.0, 2.9)], 1.1)
    column += railing(SAFETY_YELLOW, [(2.9, 4.4, z) for z in (0, 1.5, 3.0)], 1.1)
    tower = (column.both_sides() + box(CONCRETE, (-4.8, 3.3), (0, 0.35), centred(7.6))
             + box(STEEL, (-4.5, 3.0), (4.1, 4.4), centred(8)))
    frame = prism(BLUE_PAINT, [(-3.2, 4.4), (1.6, 4.4), (1.6, 6.2), (0.4, 7.6), (-3.2, 7.6)],
                  centred(2.8), 0.08)
    mouth = prism(WORN_STEEL, [(-3.1, 7.5), (-0.7, 7.5), (0, 9.7), (-3.7, 9.7), (-3.7, 8.4)],
                  (1.45, 1.55))
    mouth = mouth.both_sides() + beam(WORN_STEEL, (-0.75, 7.5, 0), (-0.05, 9.7, 0), 0.1, 3.0)
    flywheel = pin(RED, (0.1, 6.6), 1.45, (1.55, 2.0), 24)
    flywheel += pin(CHARCOAL, (0.1, 6.6), 0.35, (1.3, 2.15))
    flywheel += pin(RUBBER, (0.85, 0), 0.27, (1.9, 2.02), 10).around(Z, 6).moved(0.1, 6.6)
    chute = prism(WORN_STEEL, [(-2.6, 4.2), (0.6, 4.2), (-0.4, 2.0), (-1.6, 1.8)], centred(1.4))
    arm: list[Vector] = [(2.2, 4.4, -2.9), (2.2, 8.6, -2.9), (0.6, 12.0, -1.8), (-1.7, 11.6, -0.3)]
    breaker = pipe(SAFETY_YELLOW, arm, 0.24, 8) + union(ball(CHARCOAL, p, 0.34) for p in arm[1:])
    breaker += rod(CHARCOAL, arm[-1], add(arm[-1], Y, -1.3), 0.26)
    breaker += rod(STEEL, arm[-1], add(arm[-1], Y, -2.1), 0.09)
    room = box(WHITE, (-4.4, -1.8), (4.4, 7.0), (-3.8, -1.9), 0.06)
    room += box(GLASS, (-4.42, -2.2), (5.6, 6.6), (-3.82, -2.1))
    return (tower + frame + mouth + flywheel.both_sides() + chute + breaker + room
            + _stairs(SAFETY_YELLOW, (7.6, 0.1, 3.5), (3.0, 4.4, 3.5)))


def _conveyor(tail: Vector, head: Vector) -> Shape:
    """A belt of crushed stone on a lattice girder."""
    bays = 12
    bay = math.dist(tail, head) / bays
    chord = box(BLUE_PAINT, centred(0.16), (0, bays * bay), centred(0.12))
    lacing = pipe(BLUE_PAINT, [(0, 0, 0), (0.85, bay / 2, 0), (0, bay, 0)], 0.055, 4)
    truss = (chord.repeated(2, x=0.85) + lacing.repeated(bays, y=bay)).moved(0.12, 0, 0.85)
    belt = box(RUBBER, (-0.05, 0.1), (0, bays * bay), centred(1.5))
    stone = _rocks(add(between(tail, head, 0.2), Y, 0.15), add(head, Y, 0.15), 44, 0.22, 0.3)
    legs = union(_trestle(subtract(between(tail, head, share), (0, 0.95, 0)), 1.7)
                 for share in (0.42, 0.68))
    return ((truss.both_sides() + belt).along(tail, head) + stone + legs
            + pin(CHARCOAL, (head[0], head[1] - 0.3), 0.4, centred(2.0)))


def crusher() -> Model:
    head: Vector = (20.5, 9.0, 0)
    body = _dump_hopper() + _apron_feeder() + _jaw_crusher() + _conveyor((-2.6, 1.3, 0), head)
    return Model(body, (Part("hopper", (-18, 0.25, 0)), Part("outlet", add(head, (0.5, -0.2, 0)))))
