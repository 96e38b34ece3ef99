"""Structures to erect, piece by piece."""

from itertools import pairwise

from kit.outline import Outline
from kit.palette import CHARCOAL, CONCRETE, STEEL, Material
from kit.shape import Y, Z, Model, Part, Shape, union
from kit.solids import box, centred, extrusion

PRIMER = Material("paint-primer", 0x9C4A36, 0.6)
# Grid lines: letters along X and numbers along Z.
LINES = {"A": -9.0, "B": -3.0, "C": 3.0, "D": 9.0}
ROWS = {"1": -3.5, "2": 3.5}
FOOTING, STOREY, STOREYS = 0.3, 4.0, 2
COLUMN, BEAM_DEPTH, BEAM_WIDTH, GAP = 0.36, 0.5, 0.24, 0.01


def _i_section(depth: float, width: float) -> Outline:
    half = [(width / 2, 0), (width / 2, 0.04), (0.02, 0.04), (0.02, depth - 0.04),
            (width / 2, depth - 0.04), (width / 2, depth)]
    return [*half, *((-z, y) for z, y in reversed(half))]


def _column() -> Shape:
    shaft = extrusion(PRIMER, _i_section(COLUMN, COLUMN), (0.04, STOREY - 0.04))
    plate = box(PRIMER, centred(COLUMN), (0, 0.04), centred(COLUMN))
    return shaft.moved(y=-COLUMN / 2).turned(Z, 90) + plate + plate.moved(y=STOREY - 0.04)


def _beam(span: float) -> Shape:
    """Between two columns' faces, with its top on the origin."""
    length = span - COLUMN - 2 * GAP
    plate = box(CHARCOAL, (length / 2 - 0.03, length / 2), (0, BEAM_DEPTH), centred(BEAM_WIDTH))
    web = extrusion(PRIMER, _i_section(BEAM_DEPTH, BEAM_WIDTH), centred(length - 0.06))
    return (web + plate.both_ends()).moved(y=-BEAM_DEPTH)


def _storey(number: int) -> list[Part]:
    def piece(kind: str, where: str, shape: Shape, x: float, y: float, z: float) -> Part:
        return Part(f"{kind}-{number}-{where}", (x, y, z), shape.moved(x, y, z))

    floor, top = FOOTING + (number - 1) * STOREY, FOOTING + number * STOREY
    columns = [piece("column", line + row, _column(), x, floor, z)
               for line, x in LINES.items() for row, z in ROWS.items()]
    across = [piece("beam", line, _beam(ROWS["2"] - ROWS["1"]).turned(Y, 90), x, top, 0)
              for line, x in LINES.items()]
    along = [piece("beam", a + b + row, _beam(LINES[b] - LINES[a]), (LINES[a] + LINES[b]) / 2,
                   top, z)
             for a, b in pairwise(LINES) for row, z in ROWS.items()]
    return columns + across + along


def _deck(west: str, east: str) -> Part:
    """One bay of ribbed roof deck, with a trim at the building's edge to hold the concrete."""
    edge, level = COLUMN / 2, FOOTING + STOREYS * STOREY
    first, last = west == min(LINES), east == max(LINES)
    x = LINES[west] - (edge if first else -GAP), LINES[east] + (edge if last else -GAP)
    z, trim = ROWS["2"] + edge, (0.0, 0.24)
    ribs = box(STEEL, x, (0.02, 0.06), centred(0.18)).moved(z=-3.4).repeated(18, z=0.4)
    shape = (box(STEEL, x, (0, 0.02), (-z, z)) + ribs
             + box(STEEL, x, trim, (z - 0.03, z)).both_sides())
    for is_end, span in (first, (x[0], x[0] + 0.03)), (last, (x[1] - 0.03, x[1])):
        shape += box(STEEL, span, trim, (-z, z)) if is_end else Shape()
    return Part(f"deck-{west}{east}", ((LINES[west] + LINES[east]) / 2, level, 0),
                shape.moved(y=level))


def steel_frame() -> Model:
    footings = union(box(CONCRETE, centred(1), (0, FOOTING), centred(1), 0.03).moved(x, 0, z)
                     for x in LINES.values() for z in ROWS.values())
    steel = (part for n in range(STOREYS) for part in _storey(n + 1))
    return Model(footings, (*steel, *(_deck(*bay) for bay in pairwise(LINES))))
