"""The window under Wayland, on a compositor that shows only its newest window."""
import os
import shutil
import subprocess
import unittest

from desktop import DesktopCase
from harness import PATIENCE, wait_for

SITE = "CLASS Block box; TIME 0; CREATE A Block; PLACE A AT (0,0,0); SLIDE A (9,0,0) 9999;"


def has_wayland():
    return (shutil.which("weston") and
            subprocess.run(["pkg-config", "--atleast-version=3.4", "glfw3"]).returncode == 0)


@unittest.skipUnless(has_wayland(), "needs Weston, and GLFW 3.4 or later")
class Wayland(DesktopCase):
    """Weston runs on the virtual screen, as GLFW cannot start with no mouse and keyboard."""

    def setUp(self):
        super().setUp()
        self.desktop = {"XDG_RUNTIME_DIR": str(self.folder), "WAYLAND_DISPLAY": "screen",
                        "XDG_SESSION_TYPE": "wayland"}
        weston = self.enterContext(subprocess.Popen(
            ["weston", "--backend=x11", "--renderer=pixman", "--shell=kiosk", "--no-config",
             "--socket=screen", "--width=320", "--height=200"],
            env={**os.environ, **self.desktop, "DISPLAY": self.display}, stderr=subprocess.DEVNULL))
        self.addCleanup(weston.terminate)
        wait_for((self.folder / "screen").exists, "Weston")

    def play(self, name):
        """Starts a viewer. Gives it, and a function that counts the pictures it has presented."""
        log = self.folder / f"{name}.log"
        with log.open("w") as requests:
            viewer = self.start(self.write("site.vtf", SITE), "--size", "320x200", "--quality",
                                "low", stderr=requests,
                                env={**self.desktop, "WAYLAND_DEBUG": "client"})
        return viewer, lambda: log.read_text().count(".attach(wl_buffer")

    def test_a_hidden_window_plays_on_and_obeys_a_signal(self):
        hidden, hidden_pictures = self.play("hidden")
        wait_for(lambda: hidden_pictures() > 10, "the first window")
        _, front_pictures = self.play("front")
        wait_for(lambda: front_pictures() > 10, "the second window")
        when_covered = hidden_pictures()
        wait_for(lambda: hidden_pictures() > when_covered + 10, "the hidden window to play on")
        hidden.terminate()
        self.assertEqual(hidden.wait(PATIENCE), 0)
