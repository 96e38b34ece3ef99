"""The measures of demolition."""
from collections.abc import Iterator

from rig import Rig, costs, each
from row import Row

PLAYS_FOR = 10
PAPER_HOURS = 15


def collapse(pieces: int) -> Iterator[str]:
    yield "CLASS Flats building; CREATE Tower Flats; PLACE Tower AT (0,0,0); WIND (1,0,-2);"
    yield "TIME 0; CAMERA (-42,11,80) (6,13,0);"
    yield f"TIME 1; DEMOLISH Tower {PLAYS_FOR} PIECES {pieces};"


def generation(rig: Rig, pieces: int) -> float:
    trace = rig.trace(collapse, pieces)
    return each(rig.state(trace, [1]), rig.state(trace, [0]), 1)


def demolition(rig: Rig) -> Iterator[Row]:
    """The paper rendered on a 2 GHz Core 2 Duo of 2010, at a size that it does not give."""
    few, many = generation(rig, 1000), generation(rig, 10_000)
    yield Row("Generating the ten-storey collapse, 1,000 fragments", few, PLAYS_FOR,
              "the time that it plays for", "s", most=0.1)
    yield Row("The same with 10,000 fragments", many, 10 * few, "ten times 1,000", "s", most=1.5)
    video, = costs(rig.program("siteplay", "render", rig.trace(collapse, 1000), "-o", "-", "--size",
                               "1280x720", "--quality", "medium", "--fps", 25, "--from", 1,
                               "--to", 16.99), runs=1)
    yield Row("Generating it and rendering 400 frames at 1280×720", video.seconds,
              PAPER_HOURS * 3600, "Ali et al., in 3ds Max on a 2010 laptop", "s")
