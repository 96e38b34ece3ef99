"""Four bodies on one forward-control chassis."""

import math
from typing import Sequence

from catalogue.fittings import (Eye, Ram, axle, axle_beam, beacon, exhaust, ladder, railing,
                                steered_axle, wheel, with_rams)
from kit.outline import arc, thickened
from kit.palette import (AMBER, BLUE_PAINT, CHARCOAL, CHROME, GLASS, HEADLAMP, ORANGE_PAINT,
                         RED, RED_PAINT, RUBBER, STEEL, TAIL_LAMP, WHITE, WORN_STEEL, YELLOW_PAINT,
                         Material)
from kit.shape import X, Y, Z, Model, Part, Shape, Vector, add, union
from kit.solids import ball, beam, box, centred, extrusion, lathe, pin, pipe, prism, rod, spindle

WIDTH = 2.5
WHEEL_RADIUS = 0.56
DECK = 1.2
CAB_LENGTH = 2.15
PUMP_RAM = Ram("boom1", Eye("turret", (1.85, 2.35, 0.53)), Eye("boom1", (0.2, 3.6, 0.53)), 0.09,
               RED_PAINT, 0.88)


def _cab_front() -> Shape:
    screen = prism(GLASS, [(-0.075, 2.02), (-0.225, 2.8), (-0.3, 2.8), (-0.15, 2.02)],
                   centred(2.14), 0.02)
    visor = prism(CHARCOAL, [(-0.35, 2.97), (-0.05, 2.84), (-0.05, 2.8), (-0.35, 2.85)],
                  centred(2.2))
    grille = box(CHARCOAL, (-0.12, -0.05), (1.15, 1.8), centred(1.6), 0.02)
    grille += box(STEEL, (-0.1, -0.035), (1.27, 1.31), centred(1.44)).repeated(3, y=0.18)
    bumper = box(CHARCOAL, (-0.62, -0.02), (0.55, 1.08), centred(WIDTH), 0.07)
    bumper += box(STEEL, (-0.3, 0), (0.5, 0.72), centred(1.2), 0.03)
    lamps = box(HEADLAMP, (-0.1, 0), (0.8, 0.97), (0.68, 1.02))
    lamps += box(AMBER, (-0.1, 0), (0.8, 0.97), (1.04, 1.16))
    return screen + visor + grille + bumper + lamps.both_sides()


def _cab_side() -> Shape:
    window = prism(GLASS, [(-0.27, 1.95), (-0.43, 2.76), (-1.35, 2.76), (-1.35, 2.08)],
                   (1.1, 1.215))
    handle = box(CHARCOAL, (-1.33, -1.1), (1.82, 1.88), (1.1, 1.23))
    mirror = box(CHARCOAL, (-0.3, -0.2), (2.15, 2.62), (1.3, 1.48), 0.03)
    mirror += pipe(CHARCOAL, [(-0.4, 2.82, 1.15), (-0.25, 2.78, 1.39), (-0.25, 2.55, 1.39)], 0.02)
    steps = box(STEEL, (-0.8, -0.6), (0.58, 0.62), (0.9, 1.24)).repeated(2, y=0.3)
    return window + handle + mirror + steps + beacon((-0.75, 3.0, 0.8))


def _cab(paint: Material) -> Shape:
    """With its bumper at x = 0."""
    side = [(-0.08, 1.05), (-0.08, 1.95), (-0.28, 3.0), (-CAB_LENGTH, 3.0), (-CAB_LENGTH, 1.25),
            (-0.95, 1.25), (-0.75, 1.05)]
    return (prism(paint, side, centred(2.4), 0.09) + _cab_front() + _cab_side().both_sides()
            + box(GLASS, (-CAB_LENGTH - 0.01, -2), (2.2, 2.7), centred(1.4))
            + exhaust((-CAB_LENGTH - 0.13, DECK, 0.95), 1.6))


def _mudguard(first_axle: float, last_axle: float) -> Shape:
    line = [(last_axle - 0.72, 0.6), (last_axle - 0.68, 0.95), (last_axle - 0.4, 1.23),
            (first_axle + 0.4, 1.23), (first_axle + 0.68, 0.95)]
    return prism(CHARCOAL, thickened(line, 0.04), (0.6, WIDTH / 2)).both_sides()


def _chassis(paint: Material, front: float, back: float,
             axles: Sequence[Sequence[float]]) -> Model:
    """`axles` holds the steering group and the driven group, each from front to back."""
    frame = box(CHARCOAL, (back + 0.05, front - 0.3), (0.75, DECK), centred(0.9))
    tail = box(CHARCOAL, (back + 0.02, back + 0.14), (0.68, 0.9), centred(2.4))
    lamps = box(TAIL_LAMP, (back, back + 0.1), (0.72, 0.86), (0.85, 1.15))
    lamps += box(AMBER, (back, back + 0.1), (0.72, 0.86), (0.68, 0.83))
    middle = (axles[0][-1] + axles[1][0]) / 2
    tank = box(CHROME, centred(1.2), (0.5, 1.1), (0.5, 1.2), 0.12)
    tank += box(CHARCOAL, (-0.38, -0.32), (0.49, 1.11), (0.4, 1.21), 0.02).both_ends()
    body = (_cab(paint).moved(front) + frame + tail + lamps.both_sides()
            + tank.both_sides().moved(middle) + union(_mudguard(g[0], g[-1]) for g in axles))
    tyre = wheel(WHITE, WHEEL_RADIUS, 0.46)
    beams = union(axle_beam(x, WHEEL_RADIUS, WIDTH) for x in axles[0])
    first = len(axles[0]) + 1
    steered = (steered_axle(f"wheels{i}", x, tyre, WHEEL_RADIUS, WIDTH, f"wheels{first}")
               for i, x in enumerate(axles[0], 1))
    driven = (axle(f"wheels{i}", x, tyre, WHEEL_RADIUS, WIDTH)
              for i, x in enumerate(axles[1], first))
    return Model(body + beams, (*steered, *driven))


def _tipping_bed(paint: Material) -> Shape:
    """With a raised tail in place of a gate, so that tipping takes only one joint."""
    floor, top, front = 1.42, 2.75, 1.7
    bottom = [(front, floor + 0.3), (front - 0.3, floor), (-2.9, floor), (-4.15, floor + 0.5)]
    pan = prism(paint, thickened(bottom[::-1], 0.08), centred(2.3))
    lining = prism(WORN_STEEL, thickened(bottom, 0.02), centred(2.1))
    wall = prism(paint, [*bottom, (-4.15, floor + 0.62), (-3.3, top), (front, top)], (1.1, 1.17))
    rib = beam(paint, (0.1, floor, 1.18), (-0.1, top, 1.18), 0.16, 0.14, 0.03)
    rim = [(-4.15, floor + 0.66), (-3.32, top + 0.06), (front, top + 0.06)]
    rails = union(prism(paint, thickened(line, 0.15), (1.08, 1.27), 0.03)
                  for line in (rim, bottom[::-1]))
    headboard = extrusion(paint, [(1.17, floor + 0.25), (1.17, top), (0.95, 3.25), (-0.95, 3.25),
                                  (-1.17, top), (-1.17, floor + 0.25)],
                          (front - 0.04, front + 0.07))
    canopy = prism(paint, thickened([(front, 3.25), (front + 0.3, 3.36), (front + 1.2, 3.36)],
                                    0.07), centred(1.9))
    runner = box(CHARCOAL, (-3.4, front - 0.3), (DECK, floor - 0.02), (0.3, 0.45))
    runner += prism(CHARCOAL, [(-2.9, 1.3), (-3.7, 1.2), (-3.8, 1.7)], (0.3, 0.45))
    sides = wall + rib.moved(-2.8).repeated(5, x=1.0) + rails + runner
    return pan + lining + headboard + canopy + sides.both_sides()


def dump_truck() -> Model:
    chassis = _chassis(YELLOW_PAINT, 4.15, -3.75, [[2.65], [-1.25, -2.65]])
    bed = Part("bed", (-3.6, 1.3, 0), _tipping_bed(YELLOW_PAINT),
               (Part("load", (-0.9, 1.45, 0)), Part("lip", (-4.15, 1.95, 0))), "VERT 0 50")
    hinge = pin(STEEL, (-3.6, 1.3), 0.11, centred(1.1))
    hoist = Ram("bed", Eye("", (-1.5, 0.92, 0)), Eye("bed", (0, 1.25, 0)), 0.13, CHARCOAL, 0.9,
                stages=2, stowed=True)
    return with_rams(Model(chassis.body + hinge, (bed, *chassis.parts)), hoist)


def _water_tank() -> Shape:
    shell = spindle(BLUE_PAINT, [(0.35, -3.72), (0.8, -3.6), (1, -3.42), (1, 1.32), (0.8, 1.5),
                                 (0.35, 1.62)], 24)
    hoops = spindle(STEEL, [(1.015, -2.9), (1.015, -2.8)], 24).repeated(3, y=1.8)
    barrel = (shell + hoops).turned(Z, -90).scaled(y=0.86, z=1.2).moved(y=2.16)
    stripe = box(WHITE, (-3.3, 1.2), (2.05, 2.27), centred(2.42))
    saddles = extrusion(CHARCOAL, [(-0.5, DECK), (0.5, DECK), (0.98, 1.68), (-0.98, 1.68)],
                        (-2.95, -2.75)).repeated(3, x=1.8)
    hatch = spindle(STEEL, [(0.3, 2.95), (0.3, 3.14), (0.35, 3.14), (0.35, 3.19)]).moved(-1.9)
    walkway = box(STEEL, (-3.6, 0.4), (2.98, 3.05), centred(0.7))
    rails = railing(STEEL, [(x, 2.95, 0.42) for x in (-3.3, -2.1, -0.9, 0.3)], 0.45).both_sides()
    return (barrel + stripe + saddles + hatch + walkway + rails
            + ladder(STEEL, 2.1).moved(-3.78, 1.1))


def water_truck() -> Model:
    chassis = _chassis(WHITE, 4.05, -3.8, [[2.55], [-1.3, -2.7]])
    bar: Vector = (-3.98, 1.0, 0)
    nozzles = rod(AMBER, add(bar, Z, -1.1), add(bar, (-0.09, -0.07, -1.1)), 0.03, 6, taper=1.8)
    feed = pipe(STEEL, [(-3.4, 1.6, 0.55), (-3.85, 1.45, 0.55), add(bar, Z, 0.55)], 0.055)
    spray = pin(STEEL, bar[:2], 0.055, centred(2.4), 8) + nozzles.repeated(6, z=0.44)
    mount: Vector = (0.9, 3.3, 0)
    barrel = ball(RED, mount, 0.11)
    barrel += rod(CHROME, mount, add(mount, X, 0.8), 0.06, taper=0.6)
    cannon = Part("cannon", mount, barrel, (Part("nozzle", add(mount, X, 0.8)),))
    body = _water_tank() + spray + feed.both_sides() + rod(STEEL, add(mount, Y, -0.35), mount, 0.06)
    return Model(chassis.body + body, (Part("spray-bar", bar), cannon, *chassis.parts))


def _drum() -> Shape:
    """About Y, from its gearbox at 0 back to its mouth. Spiral stripes show it turning."""
    sides, step = 24, 0.41
    radii = (0.72, 1.0, 1.14, 1.18, 1.18, 1.17, 1.12, 1.03, 0.93, 0.83, 0.73, 0.62, 0.52)

    def in_stripe(p: Vector) -> bool:
        return (math.atan2(-p[2], p[0]) * sides / math.tau - p[1] / step) % 6 < 3

    shell = spindle(WHITE, [(radius, step * i) for i, radius in enumerate(radii)], sides)
    ring = spindle(CHARCOAL, [(0.72, 4.3), (0.72, 4.42)], sides)
    return shell.painted(ORANGE_PAINT, in_stripe) + ring


def _mixer_tail() -> Shape:
    pedestal = extrusion(CHARCOAL, [(-0.8, DECK), (0.8, DECK), (0.55, 2.2), (-0.55, 2.2)],
                         (-3.05, -2.8), 0.03)
    funnel = lathe(ORANGE_PAINT, thickened([(0.2, 0), (0.58, 0.7), (0.58, 0.82)], 0.03), 12)
    collector = spindle(CHARCOAL, [(0.16, 1.95), (0.45, 2.45), (0.45, 2.6)], 12).moved(-3.6)
    stays = pipe(CHARCOAL, [(-2.95, 2.0, 0.55), (-3.55, 2.5, 0.58), (-3.68, 3.55, 0.62)], 0.04)
    platform = box(STEEL, (-3.85, -3.2), (2.45, 2.5), (0.6, 1.15))
    guard = railing(STEEL, [(-3.82, 2.5, 1.12), (-3.22, 2.5, 1.12), (-3.22, 2.5, 0.7)], 0.9)
    return (pedestal + funnel.turned(Z, 14).moved(-3.5, 2.85) + collector + stays.both_sides()
            + platform + guard + ladder(STEEL, 1.7).moved(-3.87, 0.9, 0.87))


def mixer_truck() -> Model:
    chassis = _chassis(WHITE, 4.5, -3.6, [[3.0], [-1.05, -2.45]])
    gearbox: Vector = (1.5, 2.55, 0)
    drum = Part("drum", gearbox, _drum().along(gearbox, add(gearbox, X, -1)))
    drive = prism(CHARCOAL, [(1.4, DECK), (2.1, DECK), (1.85, 2.75), (1.5, 2.75)],
                  centred(0.7), 0.05)
    water = pin(STEEL, (1.85, 3.0), 0.26, centred(1.3))
    swivel: Vector = (-3.6, 1.9, 0)
    trough = extrusion(STEEL, thickened(arc((0, 0.1), 0.22, 180, 360, 6), 0.025), (-0.95, 0.2),
                       smooth=True).turned(Z, 24).moved(*swivel)
    chute = Part("chute", swivel, trough, (Part("outlet", (-4.45, 1.45, 0)),))
    strut = rod(CHARCOAL, (-3.45, 1.0, 0), (-3.6, 1.78, 0), 0.06)
    return Model(chassis.body + drive + water + _mixer_tail() + strut,
                 (drum, chute, *chassis.parts))


def _boom_section(heel: Vector, tip: Vector, depth: float) -> Shape:
    """A tapering box girder, with the delivery line along its side."""
    x0, y0, x1 = heel[0], heel[1], tip[0]
    side = [(x0, y0 + depth / 2), (x1, y0 + depth / 2), (x1, y0 - depth / 5), (x0, y0 - depth / 2)]
    girder = prism(RED_PAINT, side, centred(depth), 0.04)
    knuckle = beam(RED_PAINT, (x1, y0 + depth / 2, 0), tip, 0.3, depth + 0.08, 0.03)
    hinges = union(pin(CHARCOAL, p[:2], 0.17, centred(depth + 0.16)) for p in (heel, tip))
    line = pipe(STEEL, [add(p, Z, 0.36) for p in (heel, (x1, y0, 0), tip)], 0.065, 8)
    elbows = union(pin(STEEL, p[:2], 0.08, (0, 0.44), 8) for p in (heel, (x1, y0, 0), tip))
    return girder + knuckle + hinges + line + elbows


def _placing_boom() -> Part:
    """Folded for the road, each section under the one before."""
    joints: list[Vector] = [(2.2, 3.65, 0), (-5.1, 3.2, 0), (1.45, 2.8, 0), (-4.75, 2.6, 0)]
    limits = "-95 0", "-170 0", "0 310"
    end = add(joints[-1], Y, -1.0)
    part = Part("hose", joints[-1], rod(RUBBER, joints[-1], end, 0.075), (Part("outlet", end),))
    for i in reversed(range(3)):
        section = _boom_section(joints[i], joints[i + 1], 0.46 - 0.08 * i)
        if i == 0:
            section += pin(CHARCOAL, PUMP_RAM.head.point[:2], 0.07, centred(1.1))
        part = Part(f"boom{i + 1}", joints[i], section, (part,), f"VERT {limits[i]}")
    column = prism(RED_PAINT, [(1.8, 2.1), (2.7, 2.1), (2.5, 3.85), (2.0, 3.85)], (0.24, 0.32))
    column = column.both_sides() + rod(RED_PAINT, (2.25, 1.95, 0), (2.25, 2.45, 0), 0.55, 16, 0.85)
    column += pin(CHARCOAL, PUMP_RAM.foot.point[:2], 0.07, centred(1.1))
    return Part("turret", (2.25, 1.95, 0), column, (part,), "HOR")


def _outriggers(name: str, side: float) -> Part:
    leg = (box(RED_PAINT, centred(0.3), (1.3, 1.62), (-1.0, 1.1), 0.03)
           + box(WHITE, centred(0.26), (0.85, 1.75), (0.98, 1.24), 0.03)
           + rod(CHROME, (0, 0.35, 1.11), (0, 0.9, 1.11), 0.07)
           + rod(CHARCOAL, (0, 0.3, 1.11), (0, 0.37, 1.11), 0.22, 10))
    legs = leg.moved(1.0 + 0.16 * side) + leg.moved(-4.05 + 0.16 * side)
    return Part(name, (0, 1.45, side), legs.scaled(z=side))


def concrete_pump() -> Model:
    chassis = _chassis(WHITE, 5.4, -4.5, [[3.9, 2.2], [-1.5, -2.85]])
    deck = box(WHITE, (-3.65, 0.6), (1.28, 1.9), centred(2.44), 0.05)
    deck += box(RED_PAINT, (-3.5, 0.45), (1.5, 1.66), centred(2.46))
    pedestal = box(CHARCOAL, (-4.4, 2.95), (DECK, 1.95), centred(1.3), 0.06)
    hopper = lathe(RED_PAINT, thickened([(0.3, 0.6), (0.8, 1.25), (0.8, 1.45)], 0.05), 4)
    hopper += spindle(CHARCOAL, [(0.3, 0.55), (0.76, 1.27)], 4)
    rest = box(CHARCOAL, (-3.2, -3.05), (1.9, 3.45), (0.48, 0.58)).both_sides()
    body = deck + pedestal + rest + hopper.turned(Y, 45).scaled(0.8, 1, 1.4).moved(-4.92)
    parts = (_placing_boom(), _outriggers("left-legs", -1), _outriggers("right-legs", 1),
             Part("hopper", (-4.92, 1.45, 0)), *chassis.parts)
    return with_rams(Model(chassis.body + body, parts), PUMP_RAM)
