"""The measures of deposits and water: a shift of pours, with a storm in the middle."""
import random
from collections.abc import Iterator

from rig import Rig, costs
from row import Row, timed

SHIFT = 8 * 3600
POURS = 200
MONTH = 30 * 86400


def ground() -> Iterator[str]:
    """A slope with two pits in it, and a trench from the upper to the lower."""
    yield "PATH Slope (-60,0,0) (60,-4,0); EXCAVATE PATH Slope 60 SLOPE 15 CELL 0.5;"
    yield "EXCAVATE BOX (-30,-2.5,-4) (-20,0,4); EXCAVATE BOX (20,-6,-6) (35,0,6);"
    yield "PATH Trench (-19,-1.8,0) (0,-2.8,8) (20,-3.6,0) SMOOTH; EXCAVATE PATH Trench 1;"


def pours(deposits: str) -> Iterator[str]:
    """Concrete into ten forms, dirt onto a heap and water onto the ground, in turn. With no
    deposits the particles are the same, and the soil takes all the rain."""
    kept = deposits == "kept"
    yield from ground()
    yield "SOIL PERMEABILITY 0.000002;" if kept else "SOIL PERMEABILITY 1 POROSITY 1;"
    for name, material in ("Skip", "CONCRETE"), ("Tipper", "DIRT"), ("Hose", "WATER"):
        yield f"FUZZYOBJECT {name}; {material} {name}; SETSOURCE {name} DISC (0,0,0) (0,1,0) 0.3;"
        yield f"SETVELOCITY {name} SPHERE (0,0,0) 0.4; SETSINK {name} GROUND;"
    yield "PLACE Tipper AT (-40,3,45); PLACE Hose AT (-45,1,0);"
    if kept:
        yield "DEPOSIT Tipper HEAP; DEPOSIT Hose WATER; CONTAINER Sump POND (30,0,0);"
        for form in range(10):
            yield f"CONTAINER F{form} BOX ({8 * form},0,50) ({8 * form + 6},1,56);"
            yield f"DEPOSIT Skip INTO F{form};"
    for pour in range(POURS):
        name = ("Skip", "Tipper", "Skip", "Hose")[pour % 4]
        yield f"TIME {pour * SHIFT / POURS}; PLACE Skip AT ({8 * (pour // 20) + 3},4,53);"
        yield f"SETFLOW {name} 0.04;" * kept + f"SETRATE {name} 2000; AFTER 60 SETRATE {name} 0;"
        if pour == POURS // 2:
            yield "RAIN 25; AFTER 1h RAIN 0;" + "AFTER 2h DRAIN Sump 0.02;" * kept
    yield f"TIME {SHIFT};"


def wet_month(storms: int) -> Iterator[str]:
    """Six-hour storms on the same ground, whose intensity changes every ten minutes."""
    rng = random.Random(1)
    yield from ground()
    yield "SOIL PERMEABILITY 0.000002; TIME 0;"
    for storm in range(storms):
        for spell in range(37):
            rate = rng.randrange(2, 30) * (spell < 36)
            yield f"TIME {storm * MONTH / storms + 600 * spell}; RAIN {rate};"
    yield f"TIME {MONTH};"


def water(rig: Rig) -> Iterator[Row]:
    kept, plain = rig.trace(pours, "kept"), rig.trace(pours, "none")
    shift, month = costs(rig.state(kept, [SHIFT]), rig.state(rig.trace(wet_month, 15), [MONTH]),
                         runs=3)
    yield Row("First seek to the end of a shift with 200 pours and an hour of rain", shift.seconds,
              SHIFT, "its length", "s", most=0.001)
    rng = random.Random(1)
    times = [round(rng.uniform(0, SHIFT), 2) for _ in range(400)]
    yield timed("A later seek in that shift", rig.visit(kept, SHIFT, times),
                rig.visit(plain, SHIFT, times), "the same with no deposits", most=2)
    yield Row("First seek to the end of a month with 15 storms", month.seconds, MONTH,
              "its length", "s", most=0.001)
