"""The measures of long jobs: ten times the tanks, footings and stages, and a quarry's month."""
import random
from collections.abc import Iterator

from rig import Rig, costs, each
from row import Row, timed

HOUR = 3600
SHIFT, MONTH = 8, 720  # hours
FACES, TRUCKS = 8, 40
LATER_SEEKS = 200
ROUND_TRIP, FOOTING_TIME = 1200, 300  # seconds


def yard(tanks: int) -> Iterator[str]:
    """Rows of shallow tanks beside a sump. In a shift of rain they overflow at different times."""
    rng = random.Random(1)
    yield "TIME 0; EXCAVATE BOX (-25,-2,-25) (-15,0,-15);"
    for tank in range(tanks):
        z, x = (5 * place for place in divmod(tank, 30))
        rim = 0.05 + 0.002 * rng.randrange(100)
        yield f"CONTAINER Tank{tank} BOX ({x},0,{z}) ({x + 2},{rim:.3f},{z + 2}) MATERIAL WATER;"
    yield f"RAIN 50; TIME {SHIFT}h; RAIN 0; TIME {SHIFT + 1}h;"


def footings(count: int) -> Iterator[str]:
    """One hose has every footing as a target, and fills them in turn."""
    places = [(5 * (footing % 30), 5 * (footing // 30)) for footing in range(count)]
    yield "FUZZYOBJECT Hose; CONCRETE Hose; PLACE Hose AT (1,3,1);"
    yield "SETVELOCITY Hose BLOB (0,-1,0) 0.2;"
    for footing, (x, z) in enumerate(places):
        yield f"CONTAINER F{footing} BOX ({x},0,{z}) ({x + 2},1,{z + 2});"
        yield f"DEPOSIT Hose INTO F{footing};"
    for footing, (x, z) in enumerate(places):
        yield f"TIME {FOOTING_TIME * footing}; TGTSLIDE Hose ({x + 1},3,{z + 1}) 30;"
        yield "AFTER 40 POUR Hose 3.9 200;"
    yield f"TIME {FOOTING_TIME * count};"


def stages(count: int) -> Iterator[str]:
    """A basement is dug in rain, one square bay an hour."""
    yield "TIME 0; RAIN 50;"
    for bay in range(count):
        z, x = (6 * place for place in divmod(bay, 10))
        yield f"TIME {bay}h; EXCAVATE BOX ({x},-3,{z}) ({x + 6},0,{z + 6});"
    yield f"TIME {count}h;"


def quarry(hours: int, earth: str) -> Iterator[str]:
    """Trucks are loaded at the faces, and tip at scattered spots on one dump. Unless the earth is
    "moved", they make the same trips with nothing dug or heaped."""
    rng, moved = random.Random(1), earth == "moved"
    yield "CLASS Hauler dump-truck; SET CLASS Hauler AFTCLEARANCE 10; CLASS Digger excavator;"
    for face in range(FACES):
        z = 40 * face
        yield f"CREATE Digger{face} Digger; PLACE Digger{face} AT (0,0,{z - 7});"
        yield f"PATH Road{face} (0,0,{z}) (400,0,{z + 10}) (800,0,{z}) SMOOTH;"
    yield from (f"CREATE T{truck} Hauler; DUST Dust{truck} T{truck};" for truck in range(TRUCKS))
    for trip in range((hours * HOUR // ROUND_TRIP - 1) * TRUCKS):
        truck, face = f"T{trip % TRUCKS}", trip % FACES
        z, road = 40 * face, f"Road{face}"
        spot = f"({820 + 200 * rng.random():.2f},0,{z - 20 + 40 * rng.random():.2f})"
        yield f"TIME {trip * ROUND_TRIP // TRUCKS}; PLACE {truck} ON {road};"
        yield f"REPEAT 5 25 DIG Digger{face} (7,0,{z - 9}) {truck} 25;" * moved
        yield f"AFTER 130 MOVE {truck} {road} 200; AFTER 335 MOVETO {truck} {spot} 40;"
        yield f"AFTER 380 TIP {truck} 30{' HEAP' * moved};"
        yield f"AFTER 420 MOVETO {truck} (800,0,{z}) 40; AFTER 470 MOVE {truck} {road} 600 REVERSE;"
    yield f"TIME {hours}h;"


def tenfold(rig: Rig) -> Iterator[Row]:
    yards = [rig.state(rig.trace(yard, tanks), [(SHIFT + 1) * HOUR]) for tanks in (600, 60)]
    quarries = [rig.state(rig.trace(quarry, hours, "moved"), [hours * HOUR])
                for hours in (10 * SHIFT, SHIFT)]
    pours = [rig.state(rig.trace(footings, count), [FOOTING_TIME * count]) for count in (600, 60)]
    digs = [rig.state(rig.trace(stages, count), [HOUR * count]) for count in (100, 10)]
    for work, commands in (("a storm on 600 tanks", yards), ("pouring 600 footings", pours),
                           ("80 hours of a quarry", quarries), ("100 stages dug in rain", digs)):
        big, small = costs(*commands, runs=3)
        yield timed(f"First seek to the end of {work}", big.seconds, small.seconds,
                    "a tenth of that", most=12)
        yield Row("Memory for it", big.peak_bytes / 1e6, small.peak_bytes / 1e6,
                  "a tenth of that", "MB", most=12)


def later_seek(rig: Rig, hours: int) -> float:
    """The seconds for a seek to a random moment, once the end has been reached."""
    rng, end = random.Random(1), hours * HOUR
    times = [rng.uniform(ROUND_TRIP, end - ROUND_TRIP) for _ in range(LATER_SEEKS)]
    trace = rig.trace(quarry, hours, "moved")
    return each(rig.state(trace, [end, *times]), rig.state(trace, [end]), LATER_SEEKS, runs=1)


def month(rig: Rig) -> Iterator[Row]:
    seek, check = costs(rig.state(rig.trace(quarry, MONTH, "moved"), [MONTH * HOUR]),
                        rig.program("siteplay", "check", rig.trace(quarry, MONTH, "left")), runs=1)
    yield Row("First seek to the end of a month of the quarry", seek.seconds, check.seconds,
              "`check` with no earth moved", "s", most=20)
    yield Row("Memory for it", seek.peak_bytes / 1e6, 500, "the target", "MB", most=1)
    later, soon = (later_seek(rig, hours) for hours in (MONTH, SHIFT))
    yield timed("A later seek in that month", later, soon, "one in a shift", most=2)
