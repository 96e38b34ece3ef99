"""The benchmark's traces, a statement or a few to each line."""
import math
import random
from collections.abc import Iterator


def fountain(count: int, life: float = 2) -> Iterator[str]:
    """`count` particles alive once one life has passed: osg_peer.cpp's workload, turned Y up."""
    yield "FUZZYOBJECT F; PLACE F AT (0,2,0); SETSOURCE F DISC (0,0,0) (0,1,0) 0.5;"
    yield f"SETVELOCITY F SPHERE (2,3,0) 1; SETDRAG F 0.1; SETLIFE F {life}; SETSIZE F 0.037;"
    yield "ADDBOUNCE F PLANE (0,0,0) (0,1,0); ADDSINK F INSIDE PLANE (4,0,0) (1,0,0);"
    yield "CAMERA (2,2.5,8) (2,1.2,0);"
    yield f"TIME 0; SETRATE F {count / life};"
    yield "TIME 8h;"


def fleet(count: int) -> Iterator[str]:
    """`count` objects in view, all moving for 100 s."""
    columns = math.ceil(math.sqrt(count * 16 / 9))
    rows = math.ceil(count / columns)
    yield "CLASS Ball sphere SCALE 0.8;"
    yield f"CAMERA (0,{rows / 2},{1.21 * rows + 5}) (0,{rows / 2},0); TIME 0;"
    for i in range(count):
        yield (f"CREATE B{i} Ball; PLACE B{i} AT ({i % columns - columns / 2},{i // columns},0); "
               f"ROTATE B{i} HOR 5730 100; SLIDE B{i} (0.2,0.2,0) 100;")


def haulage(model: str, rate: int = 0) -> Iterator[str]:
    """50 trucks that lap at 12 m/s for 8 hours. Each raises dust, or else has this plain rate."""
    yield "CLASS Truck dump-truck; PATH Lap (0,0,0) (500,0,0) (500,0,400) (0,0,400) (0,0,0);"
    for i in range(50):
        yield f"CREATE T{i} Truck; AFTER {0.7 * i:.1f} REPEAT 200 150 MOVE T{i} Lap 150;"
        if rate:
            yield f"FUZZYOBJECT D{i}; ATTACH D{i} T{i}; SETVELOCITY D{i} SPHERE (0,0,0) 2;"
            yield f"SETLIFE D{i} 12; SETRATE D{i} {rate};"
        else:
            yield f"DUST D{i} T{i} MODEL {model};"


def shift(count: int) -> Iterator[str]:
    """About `count` statements, as a long simulation writes them, over count / 6 seconds."""
    rng, now = random.Random(1), 0.0
    trucks: dict[int, str] = {}
    yield "CLASS Truck box;"
    for road in range(20):
        yield f"PATH Road{road} (0,0,{10 * road}) (400,5,{10 * road}) (900,0,{30 * road});"
    for event in range(count // 3):
        now += rng.expovariate(2)
        yield f"TIME {now!r};"
        slot = rng.randrange(200)
        if slot in trucks and rng.random() < 0.1:
            yield f"DESTROY {trucks.pop(slot)};"
        if slot not in trucks:
            trucks[slot] = f"T{event}"
            yield f"CREATE T{event} Truck;"
        yield f"MOVE {trucks[slot]} Road{rng.randrange(20)} {rng.uniform(40, 90):.3f};"
        yield f"TGTROTATE {trucks[slot]} ROLL {rng.uniform(-3, 3):.2f} 5;"


def queue(count: int, way: str) -> Iterator[str]:
    """`count` people join one waiting line, or the queue at a path's end, and then leave it."""
    yield "CLASS W worker; SET CLASS W AFTCLEARANCE 1;"
    yield f"QUEUE Q (0,0,0) (-10,0,0); PATH P ({-2 * count},0,0) (0,0,0);"
    for i in range(count):
        joining = f"JOIN W{i} Q" if way == "line" else f"MOVESPEED W{i} P 4"
        yield f"TIME {i}; CREATE W{i} W; {joining};"
    yield from (f"TIME {2 * count + 5 * i}; DESTROY W{i};" for i in range(count))


def churn(count: int) -> Iterator[str]:
    """`count` objects made and destroyed, one a second, with ten alive."""
    yield "CLASS Load box; PATH Belt (0,0,0) (50,0,0);"
    for i in range(count):
        yield f"TIME {i}; {f'DESTROY L{i - 10};' * (i >= 10)} CREATE L{i} Load; MOVE L{i} Belt 10;"
