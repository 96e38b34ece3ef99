"""The measure of finding clashes: a shift of vehicles and cranes around a building."""
import itertools
import random
from collections.abc import Iterator

from rig import Rig, costs
from row import Row, timed

TRUCKS, WORKERS, LAP, LIFT = 50, 20, 600, 300  # a lap and a lift in seconds
SITE_SPACING = 1000
FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
Point = tuple[float, float, float]
Event = tuple[float, str]


def elements() -> Iterator[tuple[Point, Point]]:
    """The foot and size of 5,000 columns, beams and slabs: 5 storeys of 25 by 10 bays of 3 m."""
    for storey, x, z in itertools.product(range(5), range(-36, 39, 3), range(-15, 15, 3)):
        y = 4 * storey
        yield (x, y, z), (0.3, 3.5, 0.3)
        yield (x + 1.5, y + 3.5, z), (3, 0.3, 0.2)
        yield (x, y + 3.5, z + 1.5), (0.2, 0.3, 3)
        yield (x + 1.5, y + 3.8, z + 1.5), (3, 0.2, 3)


def building_model() -> Iterator[str]:
    for number, ((x, y, z), (long, high, wide)) in enumerate(elements()):
        yield f"o element{number}"
        for i, j, k in itertools.product((-0.5, 0.5), (0, 1), (-0.5, 0.5)):
            yield f"v {x + i * long:g} {y + j * high:g} {z + k * wide:g}"
        yield from ("f " + " ".join(str(corner - 8) for corner in face) for face in FACES)


def lay_out(site: int, form: str) -> Iterator[str]:
    east = site * SITE_SPACING

    def points(*places: tuple[float, float]) -> str:
        return " ".join(f"({east + x},0,{z})" for x, z in places)
    ring = points((-300, 40), (-60, 26), (40, 24), (62, 10), (62, -12), (40, -26), (-60, -28),
                  (-300, -40))
    yield f"PATH In{site} {ring} SMOOTH;"
    yield f"PATH Back{site} {points((-300, -40), (-420, -30), (-420, 30), (-300, 40))} SMOOTH;"
    if form == "model":
        yield f"CREATE House{site} Building; PLACE House{site} AT ({east},0,0);"
    for number, ((x, y, z), size) in enumerate(elements() if form == "objects" else ()):
        name = f"E{site}.{number}"
        yield (f"CREATE {name} Building; PLACE {name} AT ({east + x},{y},{z}); "
               f"SCALE {name} ({size[0]},{size[1]},{size[2]}) 0;")
    for crane, side in enumerate((-1, 1)):
        name = f"K{site}.{crane}"
        yield f"CREATE {name} Crane; PLACE {name} AT ({east + side * 48},0,0);"
        yield f"HOOKTO {name} ({east + side * 48},26,-16) 0; KEEPOUT Worker UNDER {name} 3;"
    for worker in range(WORKERS):
        name = f"W{site}.{worker}"
        yield f"CREATE {name} Worker; PLACE {name} AT ({east + 2 * worker - 20},0,19);"


def lift(rng: random.Random, crane: str, east: float, side: int, start: int) -> Iterator[Event]:
    """A girder goes from a yard to the roof, and is built in before the next comes."""
    yard, roof = f"{east + side * 48},%s,-16", f"{east + side * rng.uniform(12, 30):.1f},%s,-6"
    load = f"G{crane}.{start}"
    yield start, (f"CREATE {load} Load; PLACE {load} AT ({yard % 0}); "
                  f"HOOKTO {crane} ({yard % 26}) 30;")
    for after, statement in ((30, f"HOOKTO {crane} ({yard % 2}) 30"),
                             (60, f"ATTACH {load} {crane}:hook KEEP"),
                             (90, f"HOOKTO {crane} ({yard % 26}) 30"),
                             (120, f"HOOKTO {crane} ({roof % 26}) 60"),
                             (180, f"HOOKTO {crane} ({roof % 22}) 20"), (220, f"DETACH {load}"),
                             (230, f"HOOKTO {crane} ({roof % 26}) 20"), (290, f"DESTROY {load}")):
        yield start + after, statement + ";"


def work(rng: random.Random, site: int, seconds: int) -> Iterator[Event]:
    east = site * SITE_SPACING
    for truck in range(TRUCKS):
        name, first = f"T{site}.{truck}", truck * LAP // TRUCKS
        yield first, f"CREATE {name} Truck;"
        for start in range(first, seconds - LAP, LAP):
            yield start, f"STATE {name} hauling; MOVE {name} In{site} {0.7 * LAP:g};"
            yield (start + 0.7 * LAP,
                   f"STATE {name} returning; MOVE {name} Back{site} {0.3 * LAP:g};")
        yield start + LAP, f"DESTROY {name};"
    for worker, start in itertools.product(range(WORKERS), range(0, seconds - LAP, LAP)):
        place = f"({east + 2 * worker - 20},0,{rng.uniform(17, 20):.1f})"
        yield start + 13 * worker + 1, f"MOVETO W{site}.{worker} {place} 10;"
    for (crane, side), start in itertools.product(enumerate((-1, 1)), range(0, seconds, LIFT)):
        yield from lift(rng, f"K{site}.{crane}", east, side, start)


def building_site(sites: int, hours: int, form: str) -> Iterator[str]:
    """Sites side by side, each with a building that is one "model", or 5,000 "objects"."""
    yield "CLASS Truck dump-truck; CLASS Worker worker; CLASS Crane tower-crane;"
    yield f"CLASS Load girder; CLASS Building {'building.obj' if form == 'model' else 'box'};"
    yield "CLEARANCE Truck Worker 2; CLEARANCE Truck Building 2; CLEARANCE Truck Truck 1;"
    yield "CLEARANCE Crane Crane 2;"
    rng = random.Random(1)
    events: list[Event] = []
    for site in range(sites):
        yield from lay_out(site, form)
        events += work(rng, site, 3600 * hours)
    yield from (f"TIME {time:g}; {text}" for time, text in sorted(events, key=lambda e: e[0]))


def clashes(rig: Rig) -> Iterator[Row]:
    model = rig.trace(building_model)
    model.with_name("building.obj").write_bytes(model.read_bytes())
    for form, building in (("model", "a model of 5,000 elements"), ("objects", "5,000 objects")):
        shift, wider, longer = (
            rig.program("siteplay", "check", rig.trace(building_site, *size, form))
            for size in ((1, 8), (10, 8), (1, 80)))
        load, usual, wide, long = costs(
            shift, *(command + ["--strict"] for command in (shift, wider, longer)), runs=3)
        yield timed(f"Clashes in a shift of 50 vehicles and two cranes around {building}",
                    usual.seconds, load.seconds, "loading it", most=10)
        yield timed("Ten times the objects", wide.seconds, usual.seconds, "that shift", most=12)
        yield timed("Ten times the hours", long.seconds, usual.seconds, "that shift", most=12)
