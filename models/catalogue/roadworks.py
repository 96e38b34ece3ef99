"""The single-drum roller and the motor grader."""

from catalogue.fittings import (Eye, Ram, axle, axle_beam, beacon, exhaust, glazed_cab, ladder,
                                louvres, ram, steered_axle, wheel, with_rams, work_lamp)
from kit.outline import arc, thickened
from kit.palette import CHARCOAL, RUBBER, STEEL, TAIL_LAMP, WORN_STEEL, YELLOW_PAINT
from kit.shape import X, Y, Model, Part, Shape, Vector
from kit.solids import beam, box, centred, lathe, pin, prism, rod

PAINT = YELLOW_PAINT
DRUM_AXLE: Vector = (1.7, 0.75, 0)
CIRCLE_CENTRE: Vector = (1.55, 1.0, 0)


def _drum() -> Shape:
    """Holes in the drum's end plates show it turning."""
    radius, half = DRUM_AXLE[1], 1.065
    shell = lathe(STEEL, [(radius - 0.05, -half), (radius, -half), (radius, half),
                          (radius - 0.05, half)], 32).turned(X, 90)
    plates = pin(PAINT, (0, 0), radius - 0.04, centred(2 * half - 0.16), 32)
    holes = rod(RUBBER, (0.53, 0.07 - half, 0), (0.53, half - 0.07, 0), 0.08).around(Y, 6)
    hub = pin(CHARCOAL, (0, 0), 0.26, centred(2 * half + 0.1))
    return (shell + plates + holes.turned(X, 90) + hub).moved(*DRUM_AXLE)


def _drum_frame() -> Shape:
    cheek = prism(PAINT, [(0.62, 0.62), (1.25, 0.48), (2.15, 0.48), (2.85, 0.66), (2.85, 1.08),
                          (0.62, 1.08)], (1.1, 1.18), 0.02)
    bearing = pin(CHARCOAL, DRUM_AXLE[:2], 0.19, (1.15, 1.21))
    front = box(PAINT, (2.58, 2.86), (0.66, 1.1), centred(2.24), 0.04)
    back = box(PAINT, (0.6, 0.85), (0.62, 1.1), centred(2.24), 0.04)
    scraper = prism(CHARCOAL, [(2.38, 0.4), (2.7, 0.66), (2.6, 0.7)], centred(2.1))
    hitch = (box(CHARCOAL, (0.1, 0.65), (0.6, 0.95), centred(0.5), 0.04)
             + ram(CHARCOAL, (-0.1, 0.8, 0.42), (0.58, 0.8, 0.42), 0.06).both_sides())
    return (cheek + bearing).both_sides() + front + back + scraper + hitch


def _roller_tractor() -> Shape:
    frame = box(CHARCOAL, (-2.6, 0.25), (0.48, 1.4), centred(0.96), 0.08)
    bumper = prism(CHARCOAL, [(-2.1, 0.55), (-2.65, 0.62), (-2.92, 0.85), (-2.92, 1.2),
                              (-2.1, 1.2)], centred(1.7), 0.07)
    hood = prism(PAINT, [(-0.85, 1.15), (-2.85, 1.15), (-2.8, 1.72), (-2.35, 2.0), (-0.85, 2.2)],
                 centred(1.36), 0.12)
    grille = louvres(centred(0.95), (1.28, 1.66), 2.84, CHARCOAL).turned(Y, -90)
    cab = box(PAINT, (-0.9, 0.6), (1.35, 1.75), centred(1.56), 0.07)
    cab += glazed_cab(PAINT, [(-0.86, 1.7), (0.6, 1.7), (0.5, 2.88), (-0.78, 2.88)], centred(1.5))
    guard = prism(PAINT, thickened([(-1.95, 1.62), (-0.85, 1.62), (-0.45, 1.3)], 0.05), (0.6, 1.1))
    side = (guard + box(CHARCOAL, (-0.45, 0.45), (1.32, 1.38), (0.7, 1.08))
            + ladder(CHARCOAL, 0.9).turned(Y, 90).moved(0.05, 0.45, 1.05)
            + louvres((-2.2, -1.2), (1.68, 1.92), 0.68, PAINT) + work_lamp((0.58, 2.86, 0.55))
            + box(TAIL_LAMP, (-2.93, -2.85), (0.98, 1.1), (0.45, 0.72)))
    return (frame + bumper + hood + grille + cab + side.both_sides()
            + exhaust((-1.2, 2.1, 0.4), 0.65) + beacon((-0.58, 2.96, -0.5)))


def roller() -> Model:
    """A 12 t soil compactor. The drum's name starts with "wheel", so the drum rolls."""
    tyre = wheel(PAINT, 0.75, 0.58, lugged=True)
    rear = Part("rear-frame", (0.2, 0.75, 0), _roller_tractor(),
                (axle("wheels", -1.3, tyre, 0.75, 2.16),), "STEER 2 wheel-drum")
    return Model(_drum_frame(), (Part("wheel-drum", DRUM_AXLE, _drum()), rear))


def _grader_tractor() -> Shape:
    frame = box(CHARCOAL, (-3.95, 0.2), (0.7, 1.4), centred(1.1), 0.08)
    hood = prism(PAINT, [(-1.0, 1.35), (-3.95, 1.35), (-3.9, 2.1), (-3.5, 2.35), (-1.0, 2.45)],
                 centred(1.5), 0.12)
    grille = louvres(centred(1.05), (1.5, 2.02), 3.94, CHARCOAL).turned(Y, -90)
    cab = box(PAINT, (-1.05, 0.5), (1.35, 1.8), centred(1.56), 0.07)
    cab += glazed_cab(PAINT, [(-1.0, 1.75), (0.5, 1.75), (0.35, 3.18), (-0.92, 3.18)], centred(1.5))
    tandem = box(PAINT, (-3.2, -1.2), (0.42, 0.92), (0.54, 0.78), 0.1)
    side = (tandem + box(CHARCOAL, (-1.0, 0.2), (1.38, 1.44), (0.7, 1.15))
            + ladder(CHARCOAL, 0.9).turned(Y, 90).moved(-0.42, 0.5, 1.12)
            + louvres((-3.4, -2.1), (1.6, 2.12), 0.75, PAINT) + work_lamp((0.43, 3.16, 0.55))
            + box(TAIL_LAMP, (-3.97, -3.85), (1.2, 1.32), (0.25, 0.5)))
    return (frame + hood + grille + cab + side.both_sides()
            + exhaust((-1.7, 2.38, 0.4), 0.7) + beacon((-0.72, 3.26, -0.5)))


def _grader_front_frame() -> Shape:
    """The arched frame, and the drawbar and rams that hang the circle from it."""
    arch = prism(PAINT, [(0.3, 1.3), (1.1, 1.72), (3.0, 1.62), (3.6, 1.2), (3.65, 0.55),
                         (4.25, 0.55), (4.25, 1.4), (3.25, 2.02), (1.0, 2.15), (0.3, 1.8)],
                 centred(0.4), 0.04)
    push_block = box(CHARCOAL, (4.22, 4.6), (0.6, 1.25), centred(1.0), 0.06)
    saddle = box(PAINT, (1.35, 1.65), (1.95, 2.22), centred(1.5), 0.04)
    side = (beam(PAINT, (3.65, 1.0, 0.05), (1.0, 1.18, 0.58), 0.16, 0.14, 0.02)
            + ram(CHARCOAL, (1.5, 2.9, 0.8), (1.5, 1.22, 0.62), 0.08)
            + work_lamp((4.2, 1.5, 0.32)))
    drive = (box(PAINT, (1.38, 1.62), (1.08, 1.22), centred(1.5), 0.02)
             + rod(CHARCOAL, (2.15, 1.05, 0), (2.15, 1.42, 0), 0.17, 10))
    return arch + push_block + saddle + drive + side.both_sides()


def _grader_blade() -> Shape:
    """The circle and the mouldboard, which turn together."""
    circle = lathe(CHARCOAL, [(0.6, -0.06), (0.78, -0.06), (0.78, 0.08), (0.6, 0.08)], 24)
    board = prism(PAINT, thickened(arc((2.1, 0.4), 0.5, 140, 215, 5), 0.06), centred(3.66),
                  smooth=True)
    edge = prism(STEEL, [(1.76, 0.01), (1.82, 0.01), (1.66, 0.23), (1.6, 0.19)], centred(3.7))
    arm = prism(PAINT, [(0.95, 1.0), (1.3, 1.0), (1.3, 0.72), (1.56, 0.62), (1.56, 0.25),
                        (1.1, 0.42)], (0.46, 0.58))
    rails = box(CHARCOAL, (1.48, 1.58), (0.24, 0.31), centred(2.9)).repeated(2, y=0.27)
    return circle.moved(*CIRCLE_CENTRE) + board + edge + rails + arm.both_sides()


def _grader_ripper() -> Shape:
    shank = prism(WORN_STEEL, [(-4.72, 1.15), (-4.56, 1.15), (-4.56, 0.58), (-4.35, 0.34),
                               (-4.64, 0.44), (-4.72, 0.6)], centred(0.07))
    links = beam(PAINT, (-3.9, 0.85, 0.35), (-4.6, 0.92, 0.35), 0.16, 0.1)
    return (box(PAINT, (-4.78, -4.5), (0.8, 1.04), centred(2.2), 0.04) + links.both_sides()
            + shank.moved(z=-0.96).repeated(5, z=0.48))


def grader() -> Model:
    blade = Part("blade", CIRCLE_CENTRE, _grader_blade(), (Part("edge", (1.82, 0.01, 0)),))
    tyre = wheel(PAINT, 0.66, 0.42, lugged=True)
    parts = (blade, Part("ripper", (-3.9, 0.85, 0), _grader_ripper()),
             steered_axle("wheels1", 3.9, tyre, 0.66, 2.5, "wheels2"),
             axle("wheels2", -1.44, tyre, 0.66, 2.5), axle("wheels3", -2.96, tyre, 0.66, 2.5))
    body = _grader_tractor() + _grader_front_frame() + axle_beam(3.9, 0.66, 2.5)
    return with_rams(Model(body, parts), Ram("ripper", Eye("", (-3.9, 1.38, 0.12)),
                                             Eye("ripper", (-4.6, 1.1, 0.12)), 0.05, PAINT))
