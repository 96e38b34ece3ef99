"""Takes a picture of the real window, on a virtual screen."""

import contextlib
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageGrab

SIZE = "1280x720"


@contextlib.contextmanager
def virtual_screen() -> Iterator[str]:
    """Gives the display's name."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen",
                           "0", f"{SIZE}x24"], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def still_picture(display: str) -> Image.Image:
    """The screen, once it has not changed for a second."""
    last = ImageGrab.grab(xdisplay=display)
    for _ in range(60):
        time.sleep(1)
        picture = ImageGrab.grab(xdisplay=display)
        if picture.tobytes() == last.tobytes():
            return picture
        last = picture
    raise TimeoutError("the window never stood still")


def live_window(program: Path, trace: bytes, at: float, actions: Sequence[str]) -> Image.Image:
    """Pipes the trace in, and leaves the pipe open. Each action is a command of xdotool."""
    with virtual_screen() as display:
        env = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        env["DISPLAY"] = display
        with subprocess.Popen([str(program), "-", "--at", str(at), "--paused", "--size", SIZE,
                               "--quality", "high"], stdin=subprocess.PIPE, env=env) as window:
            try:
                assert window.stdin
                window.stdin.write(trace)
                window.stdin.flush()
                for action in ["search --sync --name paused", *actions]:
                    subprocess.run(["xdotool", *action.split()], env=env, check=True, timeout=60,
                                   stdout=subprocess.DEVNULL)
                    picture = still_picture(display)
                return picture
            finally:
                window.terminate()
