"""Workers, each dressed for a job."""

from typing import NamedTuple

from catalogue.fittings import SIDES
from kit.outline import arc, thickened
from kit.palette import (AMBER, BARK, CANVAS, CHARCOAL, CHROME, DENIM, GLASS, GREEN_RUBBER, LEATHER,
                         RED, RUBBER, SAFETY_YELLOW, SKIN, TIMBER, VEST_PAINT, VISOR, WHITE,
                         Material)
from kit.shape import X, Y, Z, Model, Part, Shape, Vector, add, between, union
from kit.solids import ball, box, centred, lathe, pipe, prism, rod, spindle

SHOULDER_HEIGHT = 1.42


class Clothes(NamedTuple):
    cloth: Material = DENIM
    gloves: Material = TIMBER
    boots: Material = BARK
    sealed: bool = False  # with gauntlets and knee boots


def _limb(clothes: Clothes, shoulder: Vector, elbow: Vector, hand: Vector) -> Shape:
    cloth = clothes.cloth
    arm = (ball(cloth, shoulder, 0.066) + rod(cloth, shoulder, elbow, 0.062, taper=0.8)
           + ball(cloth, elbow, 0.05) + rod(cloth, elbow, hand, 0.05, taper=0.75)
           + ball(clothes.gloves, hand, 0.055))
    cuff = rod(clothes.gloves, between(elbow, hand, 0.4), hand, 0.06, taper=0.72)
    return arm + cuff if clothes.sealed else arm


def _arm(clothes: Clothes, name: str, side: float) -> Part:
    shoulder: Vector = (0, SHOULDER_HEIGHT, 0.23 * side)
    hand: Vector = (0.06, 0.86, 0.27 * side)
    return Part(f"{name}-arm", shoulder, _limb(clothes, shoulder, (-0.01, 1.14, 0.27 * side), hand),
                (Part(f"{name}-hand", hand),), f"WALK {-18 * side}")


def _leg(clothes: Clothes, name: str, side: float) -> Part:
    """Legs of 0.92 m that swing by 23 degrees take the steps of a walker 1.8 m tall."""
    z = 0.1 * side
    trousers = spindle(clothes.cloth, [(0.062, 0.12), (0.072, 0.5), (0.095, 0.85), (0.07, 0.97)],
                       10)
    boot = prism(clothes.boots, [(-0.09, 0), (0.18, 0), (0.18, 0.07), (0.06, 0.12), (0.06, 0.17),
                                 (-0.08, 0.17)], centred(0.12), 0.02)
    shin = (spindle(clothes.boots, [(0.07, 0.1), (0.086, 0.44)], 10) if clothes.sealed
            else spindle(CHROME, [(0.072, 0.3), (0.074, 0.35)], 10))
    return Part(f"{name}-leg", (0, 0.92, z), (trousers + shin + boot).moved(z=z),
                joint=f"WALK {23 * side}")


def _trunk(clothes: Clothes) -> Shape:
    vest = spindle(VEST_PAINT, [(0.19, 0.96), (0.185, 1.12), (0.212, 1.36), (0.19, 1.47),
                                (0.08, 1.52)], 12)
    bands = (spindle(WHITE, [(0.193, 1.05), (0.191, 1.1)], 12)
             + spindle(WHITE, [(0.2, 1.2), (0.206, 1.25)], 12))
    hips = spindle(clothes.cloth, [(0.18, 0.84), (0.185, 0.98)], 12)
    return (vest + bands + hips).scaled(x=0.66)


def _head() -> Shape:
    """In a hard hat and safety glasses."""
    helmet = lathe(WHITE, [(0, 1.69), *arc((0, 1.69), 0.118, 0, 90, 4)], 12)
    helmet += spindle(WHITE, [(0.132, 1.68), (0.125, 1.7)], 12).scaled(x=1.15).moved(0.025)
    return (ball(SKIN, (0, 0, 0), 0.098, 12).scaled(y=1.2, z=0.9).moved(0.005, 1.645) + helmet
            + rod(SKIN, (0, 1.48, 0), (0, 1.58, 0), 0.052)
            + box(CHARCOAL, (0.04, 0.108), (1.635, 1.668), centred(0.15), 0.012))


def _person(clothes: Clothes, head: Shape, worn: Shape = Shape(),
            arms: tuple[Part, ...] = ()) -> Model:
    arms = arms or tuple(_arm(clothes, *side) for side in SIDES)
    legs = (_leg(clothes, *side) for side in SIDES)
    return Model(_trunk(clothes) + worn, (Part("head", (0, 1.52, 0), head), *arms, *legs))


def worker() -> Model:
    return _person(Clothes(), _head())


def concreter() -> Model:
    """In rubber boots and gauntlets, as wet cement burns the skin."""
    return _person(Clothes(gloves=RED, boots=GREEN_RUBBER, sealed=True), _head())


def deckhand() -> Model:
    """In a life jacket, for work over water."""
    front = (box(RED, (0.1, 0.21), (1.1, 1.49), (0.015, 0.17), 0.035)
             + box(RED, (-0.12, 0.14), (1.45, 1.55), (0.07, 0.17), 0.03)
             + box(WHITE, (0.2, 0.215), (1.36, 1.42), (0.05, 0.135)))
    back = box(RED, (-0.19, -0.08), (1.18, 1.58), centred(0.34), 0.04)
    belt = box(CHARCOAL, (-0.135, 0.216), (1.14, 1.175), centred(0.41), 0.01)
    return _person(Clothes(), _head(), front.both_sides() + back + belt)


def _arms_with_nozzle(clothes: Clothes, nozzle: Material, radius: float) -> Part:
    """Both arms and the nozzle are one part, so the grip holds however it is aimed. The hose
    leaves over the shoulder, where aiming hardly moves it."""
    def at(x: float) -> Vector:
        return x, 1.16, 0.12

    inlet: Vector = (-0.26, 1.38, 0.19)
    arms = (_limb(clothes, (0, SHOULDER_HEIGHT, 0.23), (-0.02, 1.16, 0.3), (0.28, 1.15, 0.14))
            + _limb(clothes, (0, SHOULDER_HEIGHT, -0.23), (0.21, 1.22, -0.14), (0.43, 1.15, 0.1)))
    bends: list[Vector] = [at(0.28), (0.21, 1.19, 0.13), (0.18, 1.28, 0.15), (0.18, 1.44, 0.18),
                           (0.11, 1.53, 0.19), (0, 1.56, 0.19), (-0.13, 1.53, 0.19),
                           (-0.21, 1.47, 0.19), inlet]
    whip = pipe(RUBBER, bends, radius, 8) + union(ball(RUBBER, p, radius, 8) for p in bends)
    barrel = (rod(RUBBER, at(0.28), at(0.52), radius) + rod(CHROME, at(0.5), at(0.6), 1.3 * radius)
              + rod(nozzle, at(0.6), at(0.9), 1.15 * radius, taper=0.55))
    return Part("arms", (0, SHOULDER_HEIGHT, 0), arms + whip + barrel,
                (Part("nozzle", at(0.9)), Part("inlet", inlet)))


def nozzleman() -> Model:
    """For shotcrete: a visor over a respirator, and ear defenders."""
    clothes = Clothes(WHITE, RED, GREEN_RUBBER, sealed=True)
    visor = prism(VISOR, thickened(arc((0.01, 0), 0.125, -75, 75, 6), 0.008), (1.62, 1.69),
                  smooth=True).turned(X, -90)
    cartridge = rod(SAFETY_YELLOW, (0.09, 1.575, 0.035), (0.125, 1.56, 0.08), 0.033)
    muff = rod(RED, (0, 1.635, 0.08), (0, 1.635, 0.125), 0.048, 10)
    mask = ball(CHARCOAL, (0.075, 1.585, 0), 0.058) + (cartridge + muff).both_sides()
    return _person(clothes, _head() + visor + mask,
                   arms=(_arms_with_nozzle(clothes, AMBER, 0.035),))


def blaster() -> Model:
    """For abrasive blasting: an air-fed hood with a cape, over a heavy suit."""
    clothes = Clothes(CANVAS, LEATHER, RUBBER, sealed=True)
    hood = spindle(SAFETY_YELLOW, [(0.14, 1.5), *arc((0, 1.68), 0.15, 0, 75, 4)], 14)
    window = (box(CHARCOAL, (0.09, 0.165), (1.585, 1.715), centred(0.2), 0.015)
              + box(GLASS, (0.15, 0.171), (1.603, 1.697), centred(0.16)))
    cape = spindle(LEATHER, [(0.33, 1.3), (0.33, 1.43), (0.27, 1.51), (0.17, 1.54)], 14)
    cape = cape.scaled(x=0.56)
    belt: Vector = (-0.15, 1.0, 0.08)
    air_line = pipe(GREEN_RUBBER, [(-0.13, 1.66, 0), (-0.22, 1.56, 0), (-0.22, 1.2, 0.05), belt],
                    0.02)
    air_line += rod(CHROME, add(belt, Y, 0.04), add(add(belt, Y, -0.08), Z, 0.02), 0.03)
    return _person(clothes, hood + window, cape + air_line,
                   (_arms_with_nozzle(clothes, CHARCOAL, 0.028),))
