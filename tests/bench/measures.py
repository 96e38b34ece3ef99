"""What is measured. Each measure gives rows that compare two figures from the same run."""
import random
import subprocess
from collections.abc import Callable, Iterator

from clashes import clashes
from demo_videos import demo_videos
from demolition import demolition
from lifting import lifting
from logs import logs
from long_jobs import month, tenfold
from paste import flowing_paste, paste
from rig import Rig, costs, each, figure
from row import Row, timed
from surface import surface
from water import water
from web import web
from window import allocations, drag, window
from workloads import churn, fleet, fountain, haulage, queue, shift

MILLION = 1_000_000


def play_frame(rig: Rig, count: int, frames: int, threads: int = 1) -> float:
    times = [10 + i / 60 for i in range(1, frames + 1)]
    return rig.visit(rig.trace(fountain, count), 10, times, threads)


def beside_bare_loop(rig: Rig, at: float, frames: int, name: str) -> tuple[float, float]:
    """A processor time in ms, ours and the bare loop's, both with AVX2 and the best of five turns.
    Ours is from a new process, so a seek includes getting the memory."""
    subprocess.run(["cmake", "--build", rig.build, "--target", "one_thread"], check=True,
                   stdout=subprocess.DEVNULL)
    trace = rig.trace(fountain, MILLION).read_text()
    ours, bare = zip(*((figure(rig.program("one_thread", 8, at, frames), name, trace),
                        figure(rig.program("ceiling", MILLION), name)) for _ in range(5)))
    return min(ours), min(bare)


def play(rig: Rig) -> Iterator[Row]:
    live = figure(rig.state(rig.trace(fountain, MILLION), [10]), '"live":')
    ours, bare = beside_bare_loop(rig, 10, 300, "frame_ms")
    yield Row("Playing 1,000,000 particles, one thread, AVX2", 2 * live / 1000 / ours,
              2 * MILLION / 1000 / bare, "the bare loop", "M steps/s", least=0.6)
    one, two = (2 * live / MILLION / play_frame(rig, MILLION, 300, threads) for threads in (1, 2))
    peer = figure(rig.program("osg_peer", "update", MILLION, "lean"), "wall best")
    yield Row("The same with the widest vectors", one, peer, "osgParticle", "M steps/s", least=30)
    yield Row("The same on two threads", two, one, "one thread", "M steps/s", least=1.6)


def seek(rig: Rig) -> Iterator[Row]:
    for when, at in (("second 10", 10), ("hour 8", 8 * 3600)):
        ours, bare = beside_bare_loop(rig, at, 1, "seek_ms")
        yield Row(f"A cold seek to 1,000,000 particles at {when}, AVX2", ours, bare,
                  "the bare loop", most=1.5)


def reverse(rig: Rig) -> Iterator[Row]:
    short = rig.visit(rig.trace(fountain, 100_000), 10, [20.0 + 10 * i for i in range(50)])
    rng = random.Random(1)
    for work, times, most in (
            ("Reverse play", [600 - i / 60 for i in range(1, 301)], 3),
            ("Scrubbing at random within a minute", [rng.uniform(540, 600) for _ in range(100)], 3),
            ("Jumping at random over 8 hours", [rng.uniform(60, 28800) for _ in range(30)], 3)):
        yield timed(f"{work}, 100,000 particles with a 60 s life",
                    rig.visit(rig.trace(fountain, 100_000, 60), 600, times), short,
                    "a cold seek with a 2 s life", most)


def dust(rig: Rig) -> Iterator[Row]:
    """The seeks go to and fro by more than a life, so each starts from nothing."""
    frames = [60 + i / 60 for i in range(1, 1201)]
    for model in "FORCES", "STAGES":
        dusty = rig.trace(haulage, model)
        live = figure(rig.state(dusty, [60]), '"live":')
        plain = rig.trace(haulage, "plain", round(live / 12))
        yield timed(f"A 60 Hz frame of 50 dusty trucks, `MODEL {model}`",
                    rig.visit(dusty, 60, frames), rig.visit(plain, 60, frames),
                    "as many plain particles on them", most=2)
        idle, *seeks = costs(rig.state(dusty, [0]),
                             *(rig.state(dusty, [at, at + 13] * 5) for at in (60, 8 * 3600)))
        early, late = ((cost.seconds - idle.seconds) / 10 for cost in seeks)
        yield timed("A seek to hour 8 among them", late, early, "one to minute 1", most=1.2)


def load(rig: Rig) -> Iterator[Row]:
    trace = rig.trace(shift, 3 * MILLION)
    ours, counting = costs(rig.program("siteplay", "check", trace), ["wc", "-w", str(trace)])
    yield timed("Loading `shift 3000000`", ours.seconds, counting.seconds, "`wc -w`", most=1.5)
    yield Row("Memory for it", ours.peak_bytes / (3 * MILLION), 64, "the target",
              "bytes a statement", most=1)


def long_trace(rig: Rig) -> Iterator[Row]:
    rng = random.Random(1)
    long, short = (rig.visit(rig.trace(shift, count), 0,
                             [round(rng.uniform(0.1, 0.9) * count / 6, 2) for _ in range(8000)])
                   for count in (3 * MILLION, 100_000))
    yield timed("A seek in `shift 3000000`", long, short, "one in `shift 100000`", most=1.5)

    def last_frames(count: int, frames: int) -> float:
        command = rig.program("siteplay", "state", rig.trace(churn, count), "--to", count,
                              "--every", 500 / frames, "--from")
        return each([*command, str(count - 500)], [*command, str(count)], frames)

    yield timed("A frame after 1,000,000 objects have come and gone", last_frames(MILLION, 100_000),
                last_frames(1000, 100_000), "after 1,000", most=1.2)


def first_picture(rig: Rig) -> Iterator[Row]:
    huge, small = costs(*(rig.program("siteplay", "render", rig.trace(shift, count), "--at", 100,
                                      "-o", "-")
                          for count in (40 * MILLION, 1000)))
    yield timed("First picture of a 1 GB trace", huge.seconds, small.seconds, "a 25 kB one", most=2)


def peer_frame(rig: Rig, *arguments: object) -> float:
    screen = ["xvfb-run", "--auto-servernum", "--server-args", "-screen 0 1280x720x24"]
    return figure(screen + rig.program("osg_peer", *arguments), "wall best") / 1000


def draw(rig: Rig) -> Iterator[Row]:
    peer = min(peer_frame(rig, "objects", 10_000, way) for way in ("vbo", "dlist"))
    yield timed("A frame of 10,000 moving objects", rig.frame(rig.trace(fleet, 10_000), 1, 40),
                peer, "OpenSceneGraph", most=0.5)
    yield timed("A frame of 100,000 particles", rig.frame(rig.trace(fountain, 100_000), 10, 40),
                peer_frame(rig, "draw", 100_000, "point"), "osgParticle's points", most=1)


def growth(rig: Rig) -> Iterator[Row]:
    """Ten times each job. The targets leave a fifth for noise and for larger caches missing."""
    smaller = "a tenth of that"
    yield timed("Playing 10,000,000 particles", play_frame(rig, 10 * MILLION, 30),
                play_frame(rig, MILLION, 300), smaller, most=12)
    seeks = [rig.state(rig.trace(fountain, count), [10]) for count in (10 * MILLION, MILLION)]
    loads = [rig.program("siteplay", "check", rig.trace(shift, count))
             for count in (30 * MILLION, 3 * MILLION)]
    for work, commands in (("A cold seek to 10,000,000 particles", seeks),
                           ("Loading `shift 30000000`", loads)):
        big, small = costs(*commands, runs=3)
        yield timed(work, big.seconds, small.seconds, smaller, most=12)
        yield Row("Memory for it", big.peak_bytes / 1e6, small.peak_bytes / 1e6, smaller, "MB",
                  most=12)
    for work, more, fewer, start in (
            ("100,000 moving objects", rig.trace(fleet, 100_000), rig.trace(fleet, 10_000), 1),
            ("1,000,000 particles", rig.trace(fountain, MILLION), rig.trace(fountain, 100_000), 9)):
        yield timed(f"A frame of {work}", rig.frame(more, start, 8), rig.frame(fewer, start, 40),
                    smaller, most=12)


def queues(rig: Rig) -> Iterator[Row]:
    for way, name in (("line", "A waiting line of 30,000"), ("path", "A path's queue of 30,000")):
        for options in (list[str](), ["--motion"]):
            big, small = costs(*(rig.program("siteplay", "check", rig.trace(queue, count, way),
                                             *options) for count in (30_000, 3000)), runs=3)
            yield timed(name + ", with `--motion`" * len(options), big.seconds, small.seconds,
                        "a tenth of that", most=15)
            yield Row("Memory for it", big.peak_bytes / 1e6, small.peak_bytes / 1e6,
                      "a tenth of that", "MB", most=15)


MEASURES: list[Callable[[Rig], Iterator[Row]]] = [
    play, seek, web, reverse, dust, load, long_trace, first_picture, draw, growth, queues, water,
    paste, flowing_paste, surface, demolition, tenfold, month, logs, clashes, lifting,
    window, drag, allocations,
    demo_videos]
