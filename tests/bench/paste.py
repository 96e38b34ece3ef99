"""The measures of paste."""
import math
import subprocess
from collections.abc import Iterator

from rig import FIRST_RELEASE, ROOT, Rig, costs, each
from row import Row, timed

SIZE = 0.025
STEPS_A_SECOND = 480
FLOOR = "ADDBOUNCE P PLANE (0,0,0) (0,1,0);"
LAYERS, LAYER_SECONDS = 20, 6


def tub(count: int) -> Iterator[str]:
    """Ten layers deep in a square form. With SET 20, none sleeps for 2.5 s."""
    half = int(math.sqrt(count / 10)) * SIZE / 2
    yield f"FUZZYOBJECT P; PLACE P AT (0,0,0); PASTE P SET 20; SETSIZE P {SIZE}; {FLOOR}"
    for x, z in (1, 0), (-1, 0), (0, 1), (0, -1):
        yield f"ADDBOUNCE P PLANE ({x * half},0,{z * half}) ({x},0,{z});"
    yield f"SETSOURCE P BOX ({-half},0,{-half}) ({half},{15 * SIZE},{half}); BURST P {count};"


def pour(rate: int) -> Iterator[str]:
    yield f"FUZZYOBJECT P; PLACE P AT (0,0.5,0); PASTE P; SETSIZE P {SIZE}; SETLIFE P 60; {FLOOR}"
    yield f"SETSOURCE P DISC (0,0,0) (0,1,0) {0.04 * math.sqrt(rate / 150)};"
    yield f"SETVELOCITY P (0,-0.5,0); SETRATE P {rate};"


def printed_wall() -> Iterator[str]:
    """81,600 particles, in a bead that runs to and fro along 6 m."""
    yield f"FUZZYOBJECT P; PLACE P AT (0,0.04,0); PASTE P Z 140 SET 0.04; SETSIZE P 0.02; {FLOOR}"
    yield "SETLIFE P 1h; SETSOURCE P DISC (0,0,0) (1,0,0) 0.034 0.012; SETRATE P 680;"
    for layer in range(LAYERS):
        yield f"TIME {layer * LAYER_SECONDS};"
        yield f"PLACE P AT ({layer % 2 * 6},{0.04 + 0.08 * layer},0);"
        yield f"SLIDE P ({6 - layer % 2 * 12},0,0) {LAYER_SECONDS};"
    yield f"TIME {LAYERS * LAYER_SECONDS}; SETRATE P 0;"


def mass_step(rig: Rig, count: int, threads: int = 1, runs: int = 3) -> float:
    """The seconds for one step of one awake particle, once the tub has come to its level."""
    trace = rig.trace(tub, count)
    return each(rig.state(trace, [1], threads), rig.state(trace, [0.5], threads),
                count * STEPS_A_SECOND // 2, runs)


def awake_particles(rig: Rig) -> Iterator[Row]:
    count = 4000
    ours = mass_step(rig, count, runs=5)
    scalar = each(rig.program("scalar_paste", "tub", count, 1),
                  rig.program("scalar_paste", "tub", count, 0.5), count * STEPS_A_SECOND // 2)
    yield Row("Paste: awake particles that a core plays in real time", 1 / (ours * STEPS_A_SECOND),
              1 / (scalar * STEPS_A_SECOND), "a scalar loop", unit="particles", least=4)
    large = mass_step(rig, 8 * count)
    yield Row("Paste: a step of each of 32,000 awake", 1e9 * large, 1e9 * ours, "of 4,000",
              unit="ns", most=1.5)
    yield Row("Paste: the same on two threads", 1e9 * mass_step(rig, 8 * count, 2), 1e9 * large,
              "on one", unit="ns")
    poured, baseline = costs(rig.state(rig.trace(pour, 1200), [6]),
                             rig.program("scalar_paste", "pour", 1200, 6), runs=2)
    yield timed("Paste: pour 7,200 onto a floor in 6 s", poured.seconds, baseline.seconds,
                "a scalar loop")


def wall(rig: Rig) -> Iterator[Row]:
    trace = rig.trace(printed_wall)
    end = LAYERS * LAYER_SECONDS
    # Each is just short of a checkpoint, and half the wall away from the last.
    seeks = [(i * 61) % end + 0.249 for i in range(400)]
    yield timed("Paste: a far seek in a played wall of 20 layers",
                rig.visit(trace, end, seeks), 0.25, "a quarter of a second", most=1)
    frames = [end + 10 + i / 60 for i in range(20000)]
    printing = [end - 30 + i / 60 for i in range(1800)]
    yield timed("Paste: a frame of that wall asleep", rig.visit(trace, end + 10, frames),
                rig.visit(trace, end - 30, printing), "while it is printed")


def flowing_paste(rig: Rig) -> Iterator[Row]:
    trace = ROOT / "traces" / "coiling.vtf"
    ours, first = costs(rig.state(trace, [8]), rig.first_release().state(trace, [8]))
    yield timed("Paste: the first seek to second 8 of `coiling`", ours.seconds, first.seconds,
                f"commit {FIRST_RELEASE}", most=0.5)


def paste(rig: Rig) -> Iterator[Row]:
    subprocess.run(["cmake", "--build", rig.build, "--target", "scalar_paste"], check=True,
                   stdout=subprocess.DEVNULL)
    yield from awake_particles(rig)
    yield from wall(rig)
