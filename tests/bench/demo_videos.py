"""The measure of rendering the demos at medium quality."""
from collections.abc import Iterator
from pathlib import Path

from rig import Command, Rig, costs
from row import Row, timed

FRAMES = 200


def video(rig: Rig, trace: Path, seconds: int) -> Command:
    return rig.program("siteplay", "render", trace, "-o", "-", "--size", "1280x720", "--quality",
                       "medium", "--to", seconds, "--speed", 1, "--fps", FRAMES // seconds)


def demo_videos(rig: Rig) -> Iterator[Row]:
    """Frames from all through the action, as its cost changes from shot to shot."""
    traces = Path(__file__).parents[2] / "traces"
    for name, seconds in (("water-truck", 40), ("demolition", 50)):
        trace = traces / f"{name}.vtf"
        ours, first = costs(video(rig, trace, seconds), video(rig.first_release(), trace, seconds),
                            runs=2)
        yield timed(f"`render --quality medium` of `{name}`, a frame", ours.seconds / FRAMES,
                    first.seconds / FRAMES, "commit 588a331", most=0.5)
