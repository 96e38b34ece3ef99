"""The measure of the web player's engine."""
import importlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from rig import Rig
from row import Row
from workloads import fountain

sys.path.append(str(Path(__file__).parents[1] / "system"))
FRAMES = 240
ROUNDS = 3


def native_frame(rig: Rig, trace: Path, first: float) -> float:
    printed = subprocess.check_output(rig.program("one_thread", 4, first, FRAMES),
                                      input=trace.read_bytes())
    return float(printed.split()[1])


def page_frame(rig: Rig, trace: Path, first: float) -> float:
    """Milliseconds of the page's thread, with no drawing and no hash."""
    page = trace.with_name(trace.name + ".html")
    subprocess.run(rig.program("siteplay", "export", trace, "-o", page), check=True,
                   stderr=subprocess.DEVNULL)
    with importlib.import_module("browser").Browser() as browser:
        browser.open(page, "#t=0&quality=low")
        browser.send("Performance.enable", timeDomain="threadTicks")

        def thread_time() -> float:
            metrics = browser.send("Performance.getMetrics")["metrics"]
            return next(float(each["value"]) for each in metrics if each["name"] == "ThreadTime")

        times = [first + i / 60 for i in range(1, FRAMES + 1)]
        spent = []
        for _ in range(ROUNDS):
            browser.run(f"siteplay.state({first}, 0, false)")
            began = thread_time()
            browser.run(f"Promise.all({times}.map(t => siteplay.state(t, 0, false))).then(() => 0)")
            spent.append(thread_time() - began)
        return 1000 * min(spent) / FRAMES


def web(rig: Rig) -> Iterator[Row]:
    subprocess.run(["cmake", "--build", rig.build, "--target", "one_thread"], check=True,
                   stdout=subprocess.DEVNULL)
    trace = rig.trace(fountain, 200_000)
    yield Row("A page's frame of 200,000 particles, engine only", page_frame(rig, trace, 10),
              min(native_frame(rig, trace, 10) for _ in range(ROUNDS)),
              "native, 4 lanes, one thread", most=2)
