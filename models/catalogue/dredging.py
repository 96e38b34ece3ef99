"""The cutter suction dredger."""

from catalogue.fittings import beacon, exhaust, glazed_cab, ladder, louvres, railing, work_lamp
from kit.outline import arc
from kit.palette import BLUE_PAINT, CHARCOAL, RED, RUBBER, STEEL, WHITE, WORN_STEEL, YELLOW_PAINT
from kit.shape import X, Y, Z, Model, Part, Shape, Vector, add, rotate, union
from kit.solids import ball, beam, box, centred, lathe, pin, pipe, prism, rod, spindle

DECK = 1.9
SPUD_LENGTH = 12.0
SPUD_X, SPUD_Z = -10.5, 1.5
HINGE: Vector = (-0.6, 2.1, 0)
CUTTER_RING: Vector = (10.3, 2.1, 0)
OUTLET: Vector = (-12.0, 2.5, 0)


def _pontoon() -> Shape:
    """Two side pontoons reach past the middle one, and leave a well for the ladder."""
    hull = prism(CHARCOAL, [(-9.5, 0), (5.6, 0), (7, 0.9), (7, DECK), (-10, DECK), (-10, 0.5)],
                 (1.3, 3.5), 0.08)
    strake = box(BLUE_PAINT, (-10.05, 7.05), (1.3, DECK - 0.04), (1.25, 3.55), 0.04)
    plating = box(WORN_STEEL, (-9.9, 6.9), (DECK - 0.1, DECK + 0.02), (1.4, 3.4))
    fender = lathe(RUBBER, arc((0.3, 0), 0.12, 0, 288, 4), 10).turned(X, 90).moved(-7.5, 1.5, 3.64)
    rail = railing(WHITE, [(-9.7 + 2.05 * i, DECK, 3.35) for i in range(9)])
    winch = (pin(STEEL, (3.2, DECK + 0.45), 0.28, (1.8, 2.6), 10)
             + pin(BLUE_PAINT, (3.2, DECK + 0.42), 0.44, (1.72, 1.82), 10).repeated(2, z=0.86))
    side = hull + strake + plating + fender.repeated(3, x=6) + rail + winch
    return side.both_sides() + box(WORN_STEEL, (-10, -1.3), (0, DECK + 0.01), centred(2.8))


def _deckhouse() -> Shape:
    """The engine room, with the control cabin on top."""
    roof = DECK + 2.2
    room = (box(WHITE, (-7.8, -1.5), (DECK, roof), centred(4.2), 0.08)
            + box(BLUE_PAINT, (-7.9, -1.4), (roof, roof + 0.1), centred(4.4), 0.04))
    side = (louvres((-7.2, -5.4), (DECK + 1.1, DECK + 1.75), 2.1, WHITE)
            + box(BLUE_PAINT, (-4.7, -3.9), (DECK + 0.1, DECK + 1.95), (2.05, 2.13))
            + work_lamp((-1.3, roof + 2.3, 0.85))
            + railing(WHITE, [(x, roof + 0.1, 2.1) for x in (-7.7, -5.9, -4.1)]))
    lifebuoy = lathe(RED, arc((0.28, 0), 0.07, 0, 270, 3), 10).turned(X, 90)
    side += lifebuoy.moved(-3.1, DECK + 1.4, 2.16)
    cabin = box(WHITE, (-4.0, -1.5), (roof, roof + 1.0), centred(2.6), 0.06)
    cabin += glazed_cab(WHITE, [(-3.96, roof + 0.95), (-1.54, roof + 0.95), (-1.3, roof + 2.3),
                                (-3.96, roof + 2.3)], centred(2.52))
    steps = ladder(CHARCOAL, 2.4).turned(Y, 90).moved(-2.1, DECK, 2.24)
    return (room + side.both_sides() + cabin + steps + beacon((-3.3, roof + 2.38, 0))
            + exhaust((-6.8, roof + 0.1, 0.9), 1.7).both_sides())


def _gantry() -> Shape:
    """The hoist ropes end under the waterline, so they seem to hold the ladder at any depth."""
    head: Vector = (7.6, 6.6, 0.55)
    side = (beam(BLUE_PAINT, (6.2, DECK - 0.1, 1.9), head, 0.32, 0.28, 0.03)
            + rod(BLUE_PAINT, (1.2, DECK - 0.1, 1.7), head, 0.09)
            + rod(CHARCOAL, (7.75, 6.4, 0.12), (7.75, 1.1, 0.12), 0.03, 4))
    return (side.both_sides() + pin(BLUE_PAINT, head[:2], 0.22, centred(1.5))
            + pin(CHARCOAL, (7.55, 6.35), 0.36, centred(0.4))
            + beam(BLUE_PAINT, (6.95, 4.4, -1.15), (6.95, 4.4, 1.15), 0.2, 0.2))


def _discharge_pipe() -> Shape:
    """Rises from the pump, runs aft over the engine room, and ends between the spuds."""
    bends: list[Vector] = [(-4.8, 4.75, 0), (-8.3, 4.75, 0), (-9.6, OUTLET[1], 0)]
    flange = rod(STEEL, OUTLET, add(OUTLET, X, 0.1), 0.36, 12).repeated(2, x=1.9)
    bore = rod(RUBBER, add(OUTLET, X, -0.01), OUTLET, 0.21, 12)
    return (pipe(RED, [(-4.8, 4.0, 0), *bends, add(OUTLET, X, 0.05)], 0.25, 10) + flange + bore
            + union(ball(RED, bend, 0.26) for bend in bends)
            + box(CHARCOAL, (-9.95, -9.75), (DECK, OUTLET[1]), centred(0.4)))


def _spud_guides() -> Shape:
    collar = box(BLUE_PAINT, (SPUD_X - 0.42, -9.7), (1.3, 1.75), centred(0.84), 0.04)
    post = box(BLUE_PAINT, (-10.0, -9.7), (DECK - 0.2, 4.4), centred(0.5), 0.03)
    stay = rod(BLUE_PAINT, (-8.2, DECK, 0), (-9.8, 4.2, 0), 0.08)
    return (collar.repeated(2, y=2.7) + post + stay).moved(z=SPUD_Z).both_sides()


def _spud(name: str, z: float) -> Part:
    """Raised, with its point level with the keel."""
    pile = spindle(WORN_STEEL, [(0.04, 0), (0.28, 0.8), (0.28, SPUD_LENGTH - 0.05)], 12)
    cap = spindle(YELLOW_PAINT, [(0.31, SPUD_LENGTH - 0.7), (0.31, SPUD_LENGTH)], 12)
    return Part(name, (SPUD_X, 0, z), (pile + cap).moved(SPUD_X, 0, z))


def _ladder() -> Shape:
    """A truss round the suction pipe, with the cutter's motor at its end."""
    x, y, _ = HINGE
    chord = box(YELLOW_PAINT, (x, 8.6), (y - 0.52, y - 0.3), (0.55, 0.77)).repeated(2, y=0.82)
    web = pipe(YELLOW_PAINT, [(x + 1.1 * i, y + 0.41 * (-1) ** i, 0.66) for i in range(9)], 0.08, 4)
    heel = pin(YELLOW_PAINT, (x, y), 0.56, (0.52, 0.8))
    ties = box(YELLOW_PAINT, (0.4, 0.6), (y + 0.32, y + 0.5), centred(1.2)).repeated(4, x=2)
    nose = prism(YELLOW_PAINT, [(7.3, y - 0.55), (10.0, y - 0.5), (10.0, y + 0.35), (8.6, y + 0.55),
                                (7.3, y + 0.55)], centred(1.6), 0.06)
    suction = pipe(CHARCOAL, [(x, y, 0), (7.0, y - 0.75, 0), (9.4, y - 0.75, 0),
                              (10.25, y - 0.45, 0)], 0.27, 10)
    motor = rod(CHARCOAL, (8.3, y + 0.5, 0), (9.5, y + 0.4, 0), 0.3, 10)
    sheave = pin(CHARCOAL, (7.75, y + 0.65), 0.28, centred(0.36))
    return ((chord + web + heel).both_sides() + ties + nose + suction + motor + sheave
            + pin(CHARCOAL, (x, y), 0.22, centred(2.9))
            + rod(STEEL, (9.9, y, 0), CUTTER_RING, 0.45, 12))


def _cutter() -> Shape:
    """A crown of toothed spiral arms. Its axis is level, so that one ROLL turns it."""
    profile = [(0.8, 0.05), (0.86, 0.5), (0.74, 0.95), (0.48, 1.3), (0.14, 1.45)]
    spiral = [rotate((radius, y, 0), Y, 17 * i) for i, (radius, y) in enumerate(profile)]
    teeth = union(rod(STEEL, p, add(add(p, rotate((p[0], 0, p[2]), Y, 50), 0.42), Y, 0.18),
                      0.09, 4, taper=0.2) for p in spiral[:4])
    ring = lathe(RED, [(0.62, 0), (0.9, 0), (0.9, 0.14), (0.62, 0.14)], 18)
    hub = spindle(CHARCOAL, [(0.42, 0), (0.2, 0.6), (0.24, 1.52)], 10)
    crown = (pipe(RED, spiral, 0.12, 5) + teeth).around(Y, 6) + ring + hub
    return crown.turned(Z, -90).moved(*CUTTER_RING)


def cutter_dredger() -> Model:
    """The keel is at y = 0, and nothing hangs below it at rest."""
    cutter = Part("cutter", CUTTER_RING, _cutter(), (Part("teeth", add(CUTTER_RING, X, 1.5)),))
    return Model(_pontoon() + _deckhouse() + _gantry() + _discharge_pipe() + _spud_guides(),
                 (Part("ladder", HINGE, _ladder(), (cutter,)), _spud("left-spud", -SPUD_Z),
                  _spud("right-spud", SPUD_Z), Part("outlet", OUTLET),
                  Part("deck", (-8.9, DECK, 0)), Part("waterline", (0, 1.2, 0))))
