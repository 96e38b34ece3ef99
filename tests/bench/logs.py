"""The measure of importing: a log of a million rows, beside `sort` on the same file."""
import random
from collections.abc import Iterator
from datetime import datetime, timedelta

from rig import Rig, costs
from row import Row, timed

TRUCKS = 100
CYCLE = (("queue", "Pit", 4), ("load", "Pit", 3), ("haul", "Pit", 9), ("tip", "Dump", 1),
         ("return", "Dump", 7))  # event, place, mean minutes


def haul_log(rows: int, form: str) -> Iterator[str]:
    """A fleet's cycles, "ordered" by time, "shuffled", or ordered and "dated"."""
    rng = random.Random(1)
    events = []
    for truck in range(TRUCKS):
        minutes = 0.0
        for step in range(rows // TRUCKS):
            event, place, mean = CYCLE[step % len(CYCLE)]
            events.append((minutes, f"T{truck},{event},{place}{truck % 5}"))
            minutes += mean * rng.uniform(0.5, 1.5)
    if form == "shuffled":
        rng.shuffle(events)
    else:
        events.sort()
    yield f"{'timestamp' if form == 'dated' else 'time_min'},truck_id,event,location"
    for minutes, rest in events:
        date = datetime(2026, 3, 2) + timedelta(minutes=minutes)
        yield f"{date:%Y-%m-%d %H:%M:%S},{rest}" if form == "dated" else f"{minutes:.3f},{rest}"


def logs(rig: Rig) -> Iterator[Row]:
    for form, how in (("ordered", "in order"), ("shuffled", "in no order"),
                      ("dated", "with calendar times")):
        log = rig.trace(haul_log, 1_000_000, form)
        ours, theirs = costs(rig.program("siteplay", "import", log, "--serve", "load=LOAD",
                                         "--serve", "tip=TIP"), ["sort", str(log)])
        yield timed(f"Importing a log of 1,000,000 rows {how}", ours.seconds, theirs.seconds,
                    "`sort`", most=5)
