"""The excavator, the wheel loader and the dozer."""

from functools import partial

from catalogue.fittings import (Bars, Eye, Link, Ram, arm_eye, axle, beacon, cleats, digging_arm,
                                exhaust, glazed_cab, ladder, louvres, railing, ram, scoop, track,
                                wheel, with_backhoe_links, with_bucket_links, with_rams, work_lamp)
from kit.outline import arc, thickened
from kit.palette import CHARCOAL, RUBBER, STEEL, TAIL_LAMP, WORN_STEEL, YELLOW_PAINT
from kit.shape import X, Y, Model, Part, Shape, Vector, union
from kit.solids import beam, box, centred, pin, pipe, prism, rod

PAINT = YELLOW_PAINT
BOOM_LENGTH, STICK_LENGTH, BUCKET_LENGTH = 5.9, 3.0, 1.55
LOADER_HITCH = -0.45


def _excavator_house() -> Shape:
    deck = box(CHARCOAL, (-2.3, 1.45), (1.08, 1.28), centred(2.8), 0.03)
    plan = [(-2.0, 1.42), (-2.55, 1.36), (-2.85, 0.8), (-2.85, -0.8), (-2.55, -1.36), (-2.0, -1.42)]
    counterweight = prism(CHARCOAL, plan, (1.1, 2.2), 0.08).turned(X, -90)
    engine = box(PAINT, (-2.08, -0.45), (1.25, 2.25), centred(2.84), 0.08)
    hood = box(CHARCOAL, (-1.95, -0.85), (2.2, 2.42), centred(1.7), 0.07)
    tanks = prism(PAINT, [(-0.55, 1.25), (1.45, 1.25), (1.45, 1.65), (0.8, 1.75), (0.6, 2.15),
                          (-0.55, 2.15)], (0.55, 1.42), 0.06)
    cheeks = prism(PAINT, [(-0.6, 1.25), (1.3, 1.25), (1.25, 1.6), (0.3, 2.15), (-0.6, 2.0)],
                   (0.3, 0.38)).both_sides()
    cab = box(PAINT, (-0.4, 1.5), (1.25, 1.72), (-1.42, -0.46), 0.05)
    cab += glazed_cab(PAINT, [(-0.38, 1.68), (1.48, 1.68), (1.42, 2.4), (1.1, 3.0), (-0.38, 3.0)],
                      (-1.4, -0.48))
    trim = louvres((-1.85, -0.95), (1.5, 2.05), 1.42, PAINT)
    trim += box(TAIL_LAMP, (-2.86, -2.8), (1.8, 1.92), (0.42, 0.7))
    rail = railing(CHARCOAL, [(-0.7, 2.15, 1.32), (0.5, 2.15, 1.32), (1.3, 1.65, 1.32)], 0.55)
    return (deck + counterweight + engine + hood + tanks + cheeks + cab + trim.both_sides() + rail
            + exhaust((-1.6, 2.4, 0.55), 0.5) + beacon((-0.15, 3.08, -1.15))
            + work_lamp((1.2, 3.12, -1.2)).repeated(2, z=0.52))


def _boom() -> Shape:
    """This, the stick and the bucket are each drawn along +X from their own hinge."""
    side = [(-0.2, -0.1), (0.1, -0.2), (2.3, 0.62), (2.7, 0.68), (3.1, 0.64), (5.85, -0.17),
            (6.08, -0.05), (6.02, 0.16), (3.2, 1.3), (2.6, 1.42), (2.0, 1.28), (-0.15, 0.17)]
    lug = prism(PAINT, [(2.5, 1.35), (3.3, 1.2), (2.9, 1.72), (2.7, 1.72)], centred(0.3))
    hoses = pipe(RUBBER, [(0.2, 0.4, 0.18), (2.0, 1.32, 0.18), (2.6, 1.46, 0.18)], 0.025)
    pins = union(pin(CHARCOAL, centre, 0.11, centred(0.64))
                 for centre in ((0, 0), (BOOM_LENGTH, 0)))
    return (prism(PAINT, side, centred(0.54), 0.04) + lug + hoses.both_sides() + pins
            + pin(CHARCOAL, (2.45, 0.95), 0.06, centred(1.1), 8) + work_lamp((3.4, 0.85, -0.38)))


def _stick() -> Shape:
    side = [*arc((0, 0), 0.76, 130, 215, 4), (0.1, -0.24), (3.02, -0.13), (3.14, 0), (3.02, 0.14),
            (0.35, 0.52)]
    lug = prism(PAINT, [(0.0, 0.5), (0.7, 0.42), (0.4, 0.78), (0.2, 0.78)], centred(0.26))
    return prism(PAINT, side, centred(0.38), 0.035) + lug


def _digging_bucket() -> Shape:
    shell = [(0.16, -0.12), (0.22, 0.42), (0.36, 0.68), (0.6, 0.82), (0.86, 0.78), (1.06, 0.6),
             (1.4, 0.16)]
    tooth = prism(STEEL, [(1.28, 0.22), (1.38, 0.29), (BUCKET_LENGTH, 0)], centred(0.11))
    ears = prism(WORN_STEEL, [(-0.14, -0.04), (0, -0.15), (0.2, -0.1), (0.3, 0.55), (0.05, 0.46),
                              (-0.1, 0.2)], (0.2, 0.26))
    return (scoop(WORN_STEEL, shell, 1.3) + tooth.moved(z=-0.58).repeated(5, z=0.29)
            + ears.both_sides() + pin(STEEL, (0, 0), 0.07, centred(0.6), 8))


def excavator() -> Model:
    hinge: Vector = (0.2, 1.9, 0)
    links = (Link("boom", _boom(), BOOM_LENGTH, 36, "VERT -125 85"),
             Link("stick", _stick(), STICK_LENGTH, -70, "VERT -46 89"),
             Link("bucket", _digging_bucket(), BUCKET_LENGTH, -115, "VERT -160 130"))
    undercarriage = (track(4.6, 0.98, (0.9, 1.5)).both_sides()
                     + box(CHARCOAL, centred(1.9), (0.45, 0.9), centred(2.0), 0.1)
                     + rod(WORN_STEEL, (0, 0.88, 0), (0, 1.1, 0), 0.75, 20))
    cab = Part("cab", (0, 1.08, 0), _excavator_house(), (digging_arm(hinge, *links),), "HOR")
    on = partial(arm_eye, hinge, links)
    joint = on("stick", (2.6, 0.55, 0)).point
    model = with_backhoe_links(Model(undercarriage, (cab, *cleats(4.6, 0.98, (0.9, 1.5)))),
                               on("stick", (2.55, 0, 0)), joint, on("bucket", (0.05, 0.4, 0)).point,
                               Bars(0.22, 0.11, 0.05), Bars(0.15, 0.12, 0.07), 0.54)
    return with_rams(
        model,
        Ram("boom", Eye("cab", (0.77, 1.55, 0.43)), on("boom", (2.45, 0.95, 0.43)), 0.1, PAINT),
        Ram("stick", on("boom", (2.8, 1.62, 0)), on("stick", (-0.64, 0.1, 0)), 0.11, PAINT, 0.68),
        Ram("bucket", on("stick", (0.3, 0.7, 0)), Eye("bucket-crank", joint), 0.085, PAINT))


def _loader_front() -> Shape:
    frame = box(CHARCOAL, (-0.3, 1.7), (0.5, 1.3), centred(1.3), 0.08)
    tower = prism(PAINT, [(0.35, 0.9), (1.6, 0.9), (1.3, 1.5), (0.8, 2.25), (0.45, 2.25)],
                  centred(0.9), 0.06)
    return (frame + tower + _loader_guard().moved(1.2).both_sides()
            + rod(CHARCOAL, (LOADER_HITCH, 0.52, 0), (LOADER_HITCH, 1.33, 0), 0.3, 12))


def _loader_guard() -> Shape:
    return prism(PAINT, thickened([(-0.85, 1.0), (-0.5, 1.72), (0.45, 1.72)], 0.05), (0.8, 1.4))


def _loader_rear() -> Shape:
    frame = box(CHARCOAL, (-3.7, -0.6), (0.5, 1.35), centred(1.3), 0.08)
    weight = prism(CHARCOAL, [(-3.3, 0.65), (-3.85, 0.75), (-4.1, 1.0), (-4.1, 1.45), (-3.3, 1.45)],
                   centred(2.4), 0.08)
    hood = prism(PAINT, [(-1.4, 1.3), (-3.95, 1.3), (-3.9, 2.15), (-3.5, 2.42), (-1.4, 2.55)],
                 centred(1.7), 0.12)
    grille = louvres(centred(1.2), (1.55, 2.08), 3.94, CHARCOAL).turned(Y, -90)
    cab = box(PAINT, (-1.45, 0.2), (1.35, 2.05), centred(1.6), 0.07)
    cab += glazed_cab(PAINT, [(-1.4, 2.0), (0.2, 2.0), (0.0, 3.3), (-1.3, 3.3)], centred(1.52))
    side = (_loader_guard().scaled(x=-1).moved(-2.1)
            + box(CHARCOAL, (-1.5, 0.1), (1.62, 1.68), (0.7, 1.38))
            + ladder(CHARCOAL, 1.2).turned(Y, 90).moved(-0.45, 0.45, 1.36)
            + railing(CHARCOAL, [(-2.4, 1.7, 1.35), (-1.5, 1.7, 1.35), (-0.8, 1.65, 1.35)], 0.8)
            + louvres((-3.5, -2.65), (1.6, 2.15), 0.85, PAINT) + work_lamp((0.1, 3.28, 0.55))
            + box(TAIL_LAMP, (-4.11, -4.0), (1.15, 1.3), (0.75, 1.05)))
    return (frame + weight + hood + grille + cab + side.both_sides()
            + exhaust((-2.3, 2.45, 0.4), 0.7) + beacon((-1.1, 3.38, -0.5)))


def loader() -> Model:
    shoulder: Vector = (0.6, 2.05, 0)
    wrist: Vector = (2.7, 0.45, 0)
    arm = prism(PAINT, [(0.42, 2.0), (0.58, 2.24), (1.9, 1.7), (2.86, 0.5), (2.62, 0.3),
                        (1.65, 1.25)], (0.48, 0.62), 0.025)
    arms = (arm.both_sides() + pin(CHARCOAL, shoulder[:2], 0.1, centred(1.34))
            + pin(PAINT, (2.05, 1.4), 0.14, centred(1.0)))
    shell = [(3.9, 0.06), (3.1, 0.06), (2.88, 0.22), (2.8, 0.55), (2.86, 0.95), (3.05, 1.25),
             (3.35, 1.42)]
    edge = prism(STEEL, [(3.7, 0.04), (4.0, 0.04), (3.7, 0.13)], centred(2.96))
    tooth = prism(STEEL, [(3.8, 0.03), (4.12, 0.04), (3.8, 0.16)], centred(0.12))
    pan = scoop(WORN_STEEL, shell, 2.95) + edge + tooth.moved(z=-1.4).repeated(8, z=0.4)
    pan += box(WORN_STEEL, (2.6, 2.85), (0.3, 0.85), (0.36, 0.46)).both_sides()
    bucket = Part("bucket", wrist, pan, (Part("teeth", (4.12, 0.04, 0)),), "VERT -130 45")
    tyre = wheel(PAINT, 0.78, 0.62, lugged=True)
    rear = Part("rear-frame", (LOADER_HITCH, 0.78, 0), _loader_rear(),
                (axle("wheels2", -2.1, tyre, 0.78, 2.8),), "STEER 2 wheels1")
    model = Model(_loader_front(), (Part("arms", shoulder, arms, (bucket,), "VERT -10 85"),
                                    axle("wheels1", 1.2, tyre, 0.78, 2.8), rear))
    top, joint, ear = (2.07, 2.0, 0), (2.02, 0.66, 0), (2.8, 0.75, 0)
    model = with_bucket_links(model, Eye("arms", (2.05, 1.4, 0)), joint, ear,
                              beam(PAINT, joint, top, 0.24, 0.2, 0.04),
                              beam(CHARCOAL, joint, ear, 0.12, 0.14))
    return with_rams(
        model,
        Ram("arms", Eye("", (0.75, 1.35, 0.55)), Eye("arms", (2.1, 0.95, 0.55)), 0.08, CHARCOAL,
            0.88),
        Ram("bucket", Eye("", (0.65, 2.2, 0)), Eye("bucket-crank", top), 0.1, CHARCOAL, 0.7))


def _dozer_body() -> Shape:
    hull = box(CHARCOAL, (-1.75, 1.6), (0.4, 1.2), centred(1.4), 0.08)
    hood = prism(PAINT, [(-0.1, 1.1), (1.8, 1.1), (1.8, 2.0), (-0.1, 2.2)], centred(1.2), 0.09)
    grille = louvres(centred(0.85), (1.25, 1.85), 1.8, CHARCOAL).turned(Y, 90)
    cab = box(PAINT, (-1.8, 0.0), (1.12, 1.8), centred(2.0), 0.07)
    cab += glazed_cab(PAINT, [(-1.45, 1.75), (0.05, 1.75), (-0.15, 3.0), (-1.35, 3.0)],
                      centred(1.5))
    tank = box(PAINT, (-1.9, -1.42), (1.5, 2.15), centred(1.7), 0.08)
    side = (track(3.7, 1.05, (0.72, 1.3)) + louvres((0.4, 1.4), (1.4, 1.9), 0.6, PAINT)
            + work_lamp((-0.05, 2.98, 0.55)) + work_lamp((1.65, 2.1, 0.4))
            + box(TAIL_LAMP, (-1.92, -1.8), (1.85, 1.97), (0.5, 0.72)))
    return (hull + hood + grille + cab + tank + side.both_sides()
            + exhaust((0.9, 2.05, 0.3), 0.85) + beacon((-1.15, 3.08, -0.5)))


def _dozer_blade() -> Shape:
    face = arc((3.65, 0.75), 1.15, 215, 145, 6)
    board = prism(PAINT, thickened(face[::-1], 0.12), centred(3.3), smooth=True)
    edge = prism(STEEL, [(2.7, 0.02), (2.8, 0.02), (2.62, 0.3), (2.55, 0.28)], centred(3.34))
    side = (prism(PAINT, [(2.35, 0.1), (2.8, 0.04), (2.84, 0.8), (2.74, 1.43), (2.35, 1.3)],
                  (1.62, 1.68))
            + beam(PAINT, (-0.2, 0.5, 1.44), (2.45, 0.4, 1.44), 0.24, 0.18, 0.03)
            + pin(CHARCOAL, (-0.2, 0.5), 0.17, (1.2, 1.56))
            + ram(PAINT, (1.2, 0.55, 1.44), (2.42, 1.1, 1.44), 0.06))
    stiffeners = box(PAINT, (2.28, 2.48), (0.3, 0.52), centred(3.24), 0.03).repeated(2, y=0.62)
    return board + edge + stiffeners + side.both_sides()


def dozer() -> Model:
    shank = prism(WORN_STEEL, [(-2.8, 1.35), (-2.55, 1.35), (-2.55, 0.5), (-2.25, 0.18),
                               (-2.68, 0.32), (-2.8, 0.55)], centred(0.09))
    links = beam(PAINT, (-1.7, 0.7, 0.45), (-2.65, 0.95, 0.45), 0.2, 0.14, 0.03)
    ripper = (box(PAINT, (-2.85, -2.5), (0.85, 1.15), centred(2.0), 0.04) + links.both_sides()
              + shank.moved(z=-0.8).repeated(3, z=0.8))
    blade = Part("blade", (-0.2, 0.5, 0), _dozer_blade(), (Part("edge", (2.8, 0.02, 0)),))
    parts = blade, Part("ripper", (-1.7, 0.7, 0), ripper), *cleats(3.7, 1.05, (0.72, 1.3))
    return with_rams(
        Model(_dozer_body(), parts),
        Ram("blade", Eye("", (1.45, 2.2, 0.7)), Eye("blade", (2.35, 0.75, 0.7)), 0.08, PAINT, 0.6),
        Ram("ripper", Eye("", (-1.75, 1.35, 0.45)), Eye("ripper", (-2.6, 1.18, 0.45)), 0.07, PAINT))
