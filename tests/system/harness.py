"""What the system tests share: the program, a scratch folder, and pictures."""
import importlib.util
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

ROOT = Path(__file__).resolve().parents[2]
SITEPLAY = str(Path(os.environ.get("SITEPLAY", ROOT / "build/siteplay")).resolve())
PATIENCE = 120  # seconds; only a hang should ever reach it

os.environ.pop("WAYLAND_DISPLAY", None)  # or the tests' windows would open on the user's desktop

needs_simpy = unittest.skipUnless(importlib.util.find_spec("simpy"), "SimPy is not installed")


def picture(path):
    with Image.open(path) as image:
        return image.convert("RGB")


def difference(first, second):
    """The mean difference of two pictures' channels, from 0 to 255."""
    assert first.size == second.size, (first.size, second.size)
    return sum(ImageStat.Stat(ImageChops.difference(first, second)).mean) / 3


def wait_for(condition, what):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


class Case(unittest.TestCase):
    """Each test runs the program in an empty folder of its own, `self.folder`."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="siteplay-")))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def siteplay(self, *arguments, status=0, stdin="", env=None, binary=False):
        """Runs it to its end and checks its exit status. `env` adds to the environment."""
        done = subprocess.run([SITEPLAY, *map(str, arguments)], cwd=self.folder, timeout=PATIENCE,
                              input=stdin.encode() if isinstance(stdin, str) else stdin,
                              env={**os.environ, **(env or {})}, capture_output=True)
        done.stderr = done.stderr.decode()
        done.stdout = done.stdout if binary else done.stdout.decode()
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def start(self, *arguments, env=None, **streams):
        """Starts it and returns at once. It is killed when the test ends."""
        process = self.enterContext(
            subprocess.Popen([SITEPLAY, *map(str, arguments)], cwd=self.folder,
                             env={**os.environ, **(env or {})}, **streams))
        self.addCleanup(process.kill)
        return process

    def states(self, trace, *arguments, **how):
        """What `state` prints, parsed."""
        done = self.siteplay("state", trace, *arguments, **how)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def still(self, trace, at, *arguments, size="320x180", **how):
        """What `render` draws at one time."""
        self.siteplay("render", trace, "-o", "still.png", "--at", at, "--size", size, *arguments,
                      **how)
        return picture(self.folder / "still.png")
