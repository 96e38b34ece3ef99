"""Small plant, and what dresses a site."""

from catalogue.fittings import axle, exhaust, ladder, louvres, wheel
from kit.outline import arc, thickened
from kit.palette import (AMBER, BLUE_PAINT, CHARCOAL, CHROME, EARTH_PAINT, ORANGE_PAINT, RED,
                         RUBBER, RUST_PAINT, STEEL, WATER_PAINT, WHITE, YELLOW_PAINT, Material)
from kit.shape import X, Y, Model, Part, Vector, add
from kit.solids import ball, beam, box, centred, extrusion, lathe, pipe, prism, rod, spindle


def _trailer(paint: Material) -> Model:
    canopy = prism(paint, [(-0.9, 0.5), (0.9, 0.5), (0.9, 1.15), (0.65, 1.4), (-0.9, 1.4)],
                   centred(1.1), 0.08)
    bed = box(CHARCOAL, (-1.6, 0.95), (0.38, 0.52), centred(1.12), 0.02)
    drawbar = (beam(STEEL, (0.9, 0.44, 0.35), (1.6, 0.44, 0), 0.07, 0.06).both_sides()
               + rod(CHARCOAL, (1.45, 0, 0), (1.45, 0.75, 0), 0.035))
    guard = prism(CHARCOAL, thickened(arc((-0.2, 0.3), 0.36, 10, 170, 4), 0.025), (0.55, 0.78))
    sides = guard + louvres((-0.7, 0.3), (0.8, 1.2), 0.55, paint)
    return Model(canopy + bed + drawbar + sides.both_sides() + exhaust((-0.6, 1.35, 0.25), 0.3),
                 (axle("wheels", -0.2, wheel(WHITE, 0.3, 0.2), 0.3, 1.54),))


def water_pump() -> Model:
    trailer = _trailer(BLUE_PAINT)
    inlet: Vector = (-1.6, 0.85, 0)
    outlet: Vector = (-1.2, 1.5, 0.75)
    volute = spindle(RED, [(0.2, -0.3), (0.33, -0.12), (0.33, 0.12), (0.14, 0.2), (0.14, 0.4)], 12)
    elbow = add(outlet, (0, 0, -0.55))
    delivery = (pipe(STEEL, [(-1.2, 0.9, 0.2), elbow, outlet], 0.1, 8) + ball(STEEL, elbow, 0.1, 8)
                + rod(CHARCOAL, add(outlet, (0, 0, -0.06)), add(outlet, (0, 0, 0.01)), 0.14))
    return Model(trailer.body + volute.along((-1.2, 0.85, 0), inlet) + delivery,
                 (Part("inlet", inlet), Part("outlet", outlet), *trailer.parts))


def compressor() -> Model:
    """With a pressure pot, for blasting or spraying."""
    trailer = _trailer(YELLOW_PAINT)
    pot = spindle(RED, [(0.06, 0.52), (0.28, 0.8), (0.28, 1.35), (0.2, 1.45), (0.08, 1.48)], 12)
    outlet: Vector = (-1.62, 0.6, 0)
    return Model(trailer.body + pot.moved(-1.25) + rod(STEEL, (-1.25, 0.6, 0), outlet, 0.04),
                 (Part("outlet", outlet), *trailer.parts))


def lance() -> Model:
    """A hand-held nozzle, on the end of its hose."""
    shape = (rod(RUBBER, (-0.5, 0, 0), (0.1, 0, 0), 0.04)
             + rod(CHROME, (0.05, 0, 0), (0.17, 0, 0), 0.05)
             + rod(AMBER, (0.17, 0, 0), (0.5, 0, 0), 0.045, taper=0.55))
    return Model(shape.moved(y=0.05), (Part("nozzle", (0.5, 0.05, 0)),))


def caisson() -> Model:
    """A ring of sheet piles, 8 m across and 2.5 m high."""
    trough = [(3.9, -0.44), (3.92, -0.26), (4.12, -0.16), (4.12, 0.16), (3.92, 0.26), (3.9, 0.44)]
    piles = prism(RUST_PAINT, thickened(trough, 0.03), (0, 2.5)).turned(X, -90).around(Y, 28)
    waling = lathe(CHARCOAL, [(3.6, 2.05), (3.92, 2.05), (3.92, 2.25), (3.6, 2.25)], 28)
    return Model(piles + waling + ladder(AMBER, 3.4).moved(4.2).turned(Y, -90))


def girder() -> Model:
    """A plate girder, 10 m long and 1.2 m deep."""
    half = [(0.25, 0), (0.25, 0.05), (0.015, 0.05), (0.015, 1.15), (0.25, 1.15), (0.25, 1.2)]
    section = half + [(-z, y) for z, y in reversed(half)]
    return Model(extrusion(RUST_PAINT, section, centred(10)))


def stockpile() -> Model:
    """Earth at its angle of repose, 8 m across."""
    slope = [(4, 0), (3.4, 0.25), (2.8, 0.65), (2.2, 1.08), (1.6, 1.52), (0.85, 2.05)]
    return Model(lathe(EARTH_PAINT, [(0, 0), *slope, (0, 2.35)], 20).crumpled(0.09))


def truck_load() -> Model:
    """Earth that fills the dump truck's bed, heaped above the sides."""
    slope = [(2.5, 0), (2.45, 0.6), (2.4, 1.2), (1.9, 1.5), (1.35, 1.72), (0.7, 1.9)]
    heap = lathe(EARTH_PAINT, [(0, 0), *slope, (0, 2)], 18)
    return Model(heap.crumpled(0.08).scaled(z=0.43))


def still_water() -> Model:
    """A glossy sheet, to stretch into a river or a pond."""
    return Model(box(WATER_PAINT, centred(10), (0, 0.1), centred(10)))


def fence() -> Model:
    """One 3.5 m panel of temporary fencing, along X."""
    frame = pipe(STEEL, [(-1.72, 0, 0), (-1.72, 2, 0), (1.72, 2, 0), (1.72, 0, 0)], 0.025, 4)
    mesh = (rod(STEEL, (-1.43, 0.2, 0), (-1.43, 2, 0), 0.008, 3).repeated(11, x=0.286)
            + rod(STEEL, (-1.72, 0.2, 0), (1.72, 0.2, 0), 0.008, 3).repeated(4, y=0.45))
    banner = box(BLUE_PAINT, centred(3.3), (0.3, 1.3), centred(0.03))
    feet = box(AMBER, (1.55, 1.75), (0, 0.13), centred(0.7), 0.03).both_ends()
    return Model(frame + mesh + banner + feet)


def traffic_cone() -> Model:
    cone = spindle(ORANGE_PAINT, [(0.15, 0.04), (0.03, 0.75)], 12)
    sleeve = spindle(WHITE, [(0.106, 0.33), (0.068, 0.55)], 12)
    return Model(box(RUBBER, centred(0.42), (0, 0.05), centred(0.42), 0.015) + cone + sleeve)
