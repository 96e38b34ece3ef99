"""A virtual screen, and a hand on its mouse and keyboard."""
import os
import re
import subprocess

from PIL import ImageGrab

from harness import Case, picture, wait_for

WIDTH, HEIGHT = 640, 400

# Where things are in a window of that size, at one pixel to the unit.
TRACK_LEFT, TRACK_WIDTH, TRACK_Y, PIN_Y = 158, 390, HEIGHT - 62, HEIGHT - 79
SCENE = (0, 38, WIDTH, HEIGHT - 86)


def xdotool(display, *words):
    env = {**os.environ, "DISPLAY": display, "LC_ALL": "C.UTF-8"}
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, encoding="utf-8",
                          env=env).stdout.strip()


class Window:
    """With no window manager, it sits at the screen's top left."""

    def __init__(self, process, display, scale):
        self.process, self.display, self.scale = process, display, scale
        self.id = wait_for(lambda: self.xdotool("search", "--all", "--pid", process.pid,
                                                "--name", r"\| siteplay$"), "the window")

    def xdotool(self, *words):
        assert self.process.poll() is None, f"siteplay ended with {self.process.returncode}"
        return xdotool(self.display, *words)

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def expect(self, pattern):
        """Waits for the title, which changes once the picture that it describes is showing."""
        try:
            return wait_for(lambda: re.search(pattern, self.title()), f"the title {pattern!r}")
        except AssertionError as error:
            raise AssertionError(f"{error}; it is {self.title()!r}") from None

    def seconds(self, state):
        """The clock, once the play state is `state`."""
        clock = self.expect(rf"\| ([\d:.]+) {state}")[1]
        return sum(float(field) * 60 ** place
                   for place, field in enumerate(reversed(clock.split(":"))))

    def press(self, *keys):
        # GLFW takes two presses of a key in one millisecond for an input method's echo.
        self.xdotool("key", "--delay", 6, *keys)

    def enter(self, text):
        self.xdotool("type", "--delay", 0, text)
        self.press("Return")

    def to(self, x, y):
        return "mousemove", round(x * self.scale), round(y * self.scale)

    def click(self, x, y, button=1, times=1):
        self.xdotool(*self.to(x, y), "click", "--repeat", times, "--delay", 0, button)

    def drag(self, start, end, button=1):
        self.xdotool(*self.to(*start), "mousedown", button, *self.to(*end), "mouseup", button,
                     *self.to(1, 1))

    def copied(self, *keys, click=None):
        """Presses keys that copy, or clicks a place, and gives the new text on the clipboard."""
        def read():
            return subprocess.run(["xclip", "-display", self.display, "-out", "-selection", "c"],
                                  capture_output=True, encoding="utf-8").stdout
        before = read()
        self.click(*click) if click else self.press(*keys)
        return wait_for(lambda: (text := read()) != before and text, "the clipboard to change")

    def region(self, box):
        return ImageGrab.grab([round(side * self.scale) for side in box], xdisplay=self.display)


def on_track(share, y=TRACK_Y):
    return TRACK_LEFT + share * TRACK_WIDTH, y


class DesktopCase(Case):
    """The tests of one class share a screen."""

    scale = 1
    quality = "--quality", "low"

    @classmethod
    def setUpClass(cls):
        server = cls.enterClassContext(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0",
             f"{(WIDTH + 160) * cls.scale}x{(HEIGHT + 100) * cls.scale}x24"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        cls.addClassCleanup(server.terminate)
        cls.display = f":{int(server.stdout.readline())}"
        subprocess.run(["xrdb", "-display", cls.display, "-nocpp", "-merge"], check=True,
                       input=f"Xft.dpi: {96 * cls.scale}\n", text=True)

    def play(self, trace, *arguments, env=None, **streams):
        # The first picture must not depend on where another test left the pointer.
        xdotool(self.display, "mousemove", self.scale, self.scale)
        process = self.start(trace, "--size", f"{WIDTH}x{HEIGHT}", *self.quality, *arguments,
                             env={"DISPLAY": self.display, **(env or {})}, **streams)
        return Window(process, self.display, self.scale)

    def open_whole(self, trace, *arguments, **how):
        """A paused window at time 0 that has read all its files. The window opens before that, and
        until then a key or a click reaches only as far as what has been read."""
        window = self.play(trace, *arguments, "--paused", **how)
        window.press("End")
        window.expect(" ended")
        window.press("Home")
        window.expect("0:00.000 paused")
        return window

    def rendered(self, trace, at, *arguments):
        return self.still(trace, at, *self.quality, *arguments,
                          size=f"{WIDTH * self.scale}x{HEIGHT * self.scale}")

    def snapshot(self, number):
        """A picture that F12 has saved."""
        return picture(wait_for(lambda: next(self.folder.glob(f"*-{number:04}.png"), None), "F12"))

    def expect_scene(self, window, trace, at):
        """Between its bars, the window shows just what `render` draws."""
        box = [side * self.scale for side in SCENE]
        wanted = self.rendered(trace, at).crop(box).tobytes()
        wait_for(lambda: window.region(SCENE).tobytes() == wanted, f"the picture for time {at}")
