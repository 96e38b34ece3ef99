"""The window, with default settings at 1280x720, on a virtual screen and so with no GPU."""
import contextlib
import ctypes
import os
import re
import subprocess
import time
from collections.abc import Iterator

from rig import FIRST_RELEASE, ROOT, Rig
from row import Row, timed

DEMOS = "working-day", "water-truck", "demolition"
PLAYING_SECONDS = 6
DRAG_FROM, DRAG_TO, TRACK_Y = 200, 1100, 720 - 62  # on the timeline


@contextlib.contextmanager
def running(command: list[str], display: str = "") -> Iterator["subprocess.Popen[str]"]:
    env = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
    with subprocess.Popen(command, env={**env, "DISPLAY": display}, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def screen() -> Iterator[str]:
    with running(["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0",
                  "1280x720x24"]) as server:
        assert server.stdout
        yield f":{int(server.stdout.readline())}"


def await_picture(display: str) -> int:
    """Gives the window's id. The window gets this title with its first picture."""
    for _ in range(1200):
        found = subprocess.run(["xdotool", "search", "--name", r"\| siteplay$"], text=True,
                               capture_output=True, env={**os.environ, "DISPLAY": display}).stdout
        if found:
            return int(found)
        time.sleep(0.05)
    raise TimeoutError("the window showed no picture")


def frame_rate(rig: Rig, demo: str, display: str) -> float:
    command = rig.program("siteplay", "demo", demo, "--size", "1280x720", "--stats")
    with running(command, display) as player:
        await_picture(display)
        time.sleep(PLAYING_SECONDS)
        player.terminate()
        stats = player.communicate()[1]
    presented = re.search(r"^present .* (\d+) times", stats, re.MULTILINE)
    if not presented:
        raise ValueError(f"--stats printed no count of frames: {stats}")
    return (int(presented[1]) - 1) / PLAYING_SECONDS


def window(rig: Rig) -> Iterator[Row]:
    first = rig.first_release()
    with screen() as display:
        for demo in DEMOS:
            yield Row(f"The window on `{demo}`, with no GPU", frame_rate(rig, demo, display),
                      frame_rate(first, demo, display), FIRST_RELEASE, "frames/s", least=3)


class Mouse:
    """Moves the pointer and reads the title, much faster than a new xdotool could."""

    def __init__(self, display: str, window_id: int) -> None:
        self.xlib, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(display.encode()))
        self.window = ctypes.c_ulong(window_id)

    def close(self) -> None:
        self.xlib.XCloseDisplay(self.display)

    def move(self, x: int, y: int) -> None:
        self.xtest.XTestFakeMotionEvent(self.display, -1, x, y, ctypes.c_ulong(0))

    def hold(self, down: bool) -> None:
        self.xtest.XTestFakeButtonEvent(self.display, 1, down, ctypes.c_ulong(0))

    def title(self) -> bytes | None:
        name = ctypes.c_char_p()
        self.xlib.XFetchName(self.display, self.window, ctypes.byref(name))
        title = name.value
        self.xlib.XFree(name)
        return title


def click(mouse: Mouse, x: int) -> bytes | None:
    """Presses on the timeline and holds, and gives the title that follows."""
    before = mouse.title()
    mouse.hold(False)
    mouse.move(x, TRACK_Y)
    mouse.hold(True)
    for _ in range(6000):
        if (title := mouse.title()) != before:
            return title
        time.sleep(0.01)
    raise TimeoutError("the window ignored a click on the timeline")


def drag_once(mouse: Mouse, last_title: bytes | None) -> tuple[float, float]:
    """The seconds from the last move to its picture, and for a frame. The title, which has the
    time, changes once each picture is on the screen."""
    title, changes = click(mouse, DRAG_FROM), [time.perf_counter()]
    x, last_move = DRAG_FROM, changes[0]
    while title != last_title:
        if x < DRAG_TO:
            x, last_move = x + 1, time.perf_counter()
            mouse.move(x, TRACK_Y)
        if (shown := mouse.title()) != title:
            title = shown
            changes.append(time.perf_counter())
        if time.perf_counter() > last_move + 60:
            raise TimeoutError("the window never showed the end of the drag")
        time.sleep(0.001)
    last = changes[-6:]  # as some times of the trace take longer to draw than others
    return last[-1] - last_move, (last[-1] - last[0]) / (len(last) - 1)


def drag(rig: Rig) -> Iterator[Row]:
    command = rig.program("siteplay", "demo", DEMOS[0], "--size", "1280x720", "--paused")
    with screen() as display, running(command, display), contextlib.ExitStack() as stack:
        mouse = stack.enter_context(contextlib.closing(Mouse(display, await_picture(display))))
        last_title = click(mouse, DRAG_TO)
        for _ in range(os.cpu_count() or 1):
            stack.enter_context(running(["sha256sum", "/dev/zero"]))
        drags = [drag_once(mouse, last_title) for _ in range(7)]
    yield timed("From the last move of a drag on the timeline to its picture, every core busy",
                *sorted(drags, key=lambda pair: pair[0] / pair[1])[3],
                "one of the drag's last five frames", most=2)


def allocations(rig: Rig) -> Iterator[Row]:
    """tests/allocations.c has the method."""
    subprocess.run(["cmake", "--build", rig.build, "--target", "allocations"], check=True,
                   stdout=subprocess.DEVNULL)
    counts = subprocess.run(rig.program("allocations"), cwd=ROOT, capture_output=True, text=True)
    calls = re.findall(r"(\d+) in a steady frame", counts.stdout)
    yield Row(f"Allocations in a steady frame, the most in {len(calls)} demos",
              max(map(int, calls)), 1, "one", "calls", most=0)
